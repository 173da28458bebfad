#include "world/events/moving_sensors.h"

#include "space/rules/keyed.h"

void moving_sensors_update(MovingSensors *sensors, Space *space, uint32_t body, thud_body parent) {
    Body *own = space_body(space, body);
    uint32_t carrier = own->type == THUD_STATIC ? space_find(space, parent) : NO_INDEX;
    if (!(own->flags & BODY_SENSOR) || (carrier == NO_INDEX && own->type != THUD_DYNAMIC)) {
        if (own->flags & BODY_MOVING_SENSOR) KEYED_REMOVE(*sensors, body);
        own->flags &= ~(uint32_t)BODY_MOVING_SENSOR;
        return;
    }
    own->flags |= BODY_MOVING_SENSOR;
    Transform frame = carrier == NO_INDEX ? own->transform : space_body(space, carrier)->transform;
    *(MovingSensor *)KEYED_INSERT(*sensors, body) =
        (MovingSensor){body, quat_unrotate(frame.rotation, v3_sub(own->transform.position, frame.position)),
                       quat_mul(quat_inverse(frame.rotation), own->transform.rotation), space_handle(space, carrier)};
}

thud_body moving_sensor_parent(const MovingSensors *sensors, const Space *space, uint32_t body) {
    const MovingSensor *sensor = KEYED_FIND(*sensors, body);
    return space_handle(space, sensor ? space_find(space, sensor->parent) : NO_INDEX);
}

bool moving_sensor_follow(const MovingSensor *sensor, Space *space) {
    Body *body = space_body(space, sensor->body);
    if (body->type == THUD_DYNAMIC) return body->flags & BODY_AWAKE;
    bool moved_before = !transform_equal(&body->previous, &body->transform);
    body->previous = body->transform;
    uint32_t parent = space_find(space, sensor->parent);
    if (parent == NO_INDEX) return moved_before;
    const Transform *frame = &space_body(space, parent)->transform;
    Vec3 position = v3_add(frame->position, quat_rotate(frame->rotation, sensor->offset));
    Transform pose = {v3_clamp(position, THUD_MAX_COORDINATE),
                      quat_normalize(quat_mul(frame->rotation, sensor->rotation)), body->transform.scale};
    if (transform_equal(&pose, &body->transform)) return moved_before;
    body_set_transform(body, &pose);
    if (!(body->flags & BODY_DISABLED)) space_fit(space, sensor->body, shape_bounds(&body->shape, &pose));
    return true;
}
