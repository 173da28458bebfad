// Finds what is in each sensor. Only what moves is looked at, so idle sensors and sleeping bodies cost nothing.
#ifndef WORLD_EVENTS_SENSORS_H
#define WORLD_EVENTS_SENSORS_H

#include "world/events/moving_sensors.h"
#include "world/motion.h"

typedef ARRAY(uint64_t) SortKeys;

// All zero is empty.
typedef struct Sensors {
    MovingSensors moving;
    Indices changed;      // bodies that the game has made or changed since the last step
    uint32_t all_changed; // memory ran out, so this many steps look at everything

    // Not simulated state.
    Indices examined;  // a bit for each body that was looked at in this step; empty if none was
    SortKeys pairs;    // visitor, then sensor
    SortKeys segments; // body, then place among the reports
    SortKeys spare;
    bool postponed; // memory ran out in this step, so the path segments are kept for the next
} Sensors;

INTERNAL void sensors_release(Sensors *sensors, Allocator *allocator);

// Whether the last sensors_step reported all the overlaps of this body.
static inline bool sensors_looked_at(const Sensors *sensors, uint32_t body) {
    return body / 32 < sensors->examined.count && (sensors->examined.items[body / 32] >> body % 32 & 1);
}

#endif
