// Sensors that the simulation moves: dynamic ones, and those attached to another body.
#ifndef WORLD_EVENTS_MOVING_SENSORS_H
#define WORLD_EVENTS_MOVING_SENSORS_H

#include "space/space.h"

typedef struct MovingSensor {
    uint32_t body;
    Vec3 offset; // along the parent's axes
    Quat rotation;
    thud_body parent; // null or stale if it has none
} MovingSensor;

// Keyed, with one for each body that has BODY_MOVING_SENSOR.
typedef ARRAY(MovingSensor) MovingSensors;

// Brings the list up to date with a body that was made or changed, and keeps its present pose against `parent`, which
// may be null. There must be room for one more.
INTERNAL void moving_sensors_update(MovingSensors *sensors, Space *space, uint32_t body, thud_body parent);
// Null if it has none.
INTERNAL thud_body moving_sensor_parent(const MovingSensors *sensors, const Space *space, uint32_t body);
// Puts an attached sensor where its parent has taken it. Gives whether a sensor of either kind moved in this step.
INTERNAL bool moving_sensor_follow(const MovingSensor *sensor, Space *space);

#endif
