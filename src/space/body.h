// What every module knows of a body. Characters and projectiles are bodies too.
#ifndef SPACE_BODY_H
#define SPACE_BODY_H

#include "collision/cast.h"
#include "thud/body.h"

enum {
    BODY_ALIVE = 1 << 0,
    BODY_AWAKE = 1 << 1, // every body that is neither static nor a sleeping dynamic one
    BODY_SENSOR = 1 << 2,
    BODY_LADDER = 1 << 3,
    BODY_ONE_WAY = 1 << 4,
    BODY_SMOOTH = 1 << 5,
    BODY_BOUNDS = 1 << 6, // one of the world's four walls
    BODY_GHOST = 1 << 7,
    BODY_CAN_SLEEP = 1 << 9, // old saves may have bit 8, which now means nothing
    BODY_CUSTOM_CENTRE = 1 << 10,
    BODY_WAKE_REQUESTED = 1 << 11,
    BODY_DISABLED = 1 << 16, // it is held as a static body that is in no tree
    BODY_IGNORES = 1 << 17,  // it is in an ignored pair, or once was
    BODY_WATER = 1 << 18,
    BODY_FIELD = 1 << 19,
    BODY_MOVING_SENSOR = 1 << 20, // a dynamic sensor, or one that is attached to another body
    BODY_VEHICLE = 1 << 21,
    BODY_OWN_FLOTATION = 1 << 22,
    // Those that no definition sets, and that outlast a new one.
    BODY_KEPT_FLAGS = BODY_IGNORES | BODY_WATER | BODY_FIELD | BODY_MOVING_SENSOR | BODY_VEHICLE
};

// The solver loads runs of four floats from the first half, so the order of those members matters.
typedef struct Body {
    Transform transform; // a character's is the middle of its capsule
    Transform previous;  // at the start of the last step
    Vec3 centre;         // of mass, in the world; a mesh's is its origin
    float mass;          // zero for static and kinematic bodies
    Vec3 velocity;       // of the centre; a character's is that of its ground, which is all that the solver should see
    float gravity_scale;
    Vec3 angular_velocity;
    float friction;
    Vec3 local_centre; // scaled, along the body's axes
    float restitution;
    Vec3 inverse_mass;         // along each world axis, zero where locked; all zero unless dynamic
    Symmetric inverse_inertia; // in the world, likewise
    float rolling_resistance;

    Aabb bounds;   // the broad phase's: round the body, with room to move
    Shape shape;   // holds a reference
    uint32_t type; // a thud_body_type
    uint32_t flags;
    uint32_t generation;
    uint32_t slot; // the index of its other record, in the module that moves it; in a dead body, the next free one
    uint32_t layers, mask;
    uint32_t material;
    uint32_t events;
    uint64_t user_data;
} Body;

static inline PlacedShape body_placed_shape(const Body *body) { return (PlacedShape){&body->shape, &body->transform}; }
// By their layers alone: see space_bodies_collide.
static inline bool bodies_collide(const Body *a, const Body *b) {
    return (a->layers & b->mask) && (b->layers & a->mask);
}
static inline Vec3 body_velocity_at(const Body *body, Vec3 point) {
    return v3_add(body->velocity, v3_cross(body->angular_velocity, v3_sub(point, body->centre)));
}

// Sets the pose, and the centre with it. The broad phase hears of it only through space_fit.
static inline void body_set_transform(Body *body, const Transform *transform) {
    body->local_centre = v3_mul(body->local_centre, v3_div(transform->scale, body->transform.scale));
    body->transform = *transform;
    body->centre = v3_add(transform->position, quat_rotate(transform->rotation, body->local_centre));
}

// The change in speed along a unit direction that a unit impulse along it gives at a point.
static inline float body_inverse_effective_mass(const Body *body, Vec3 point, Vec3 direction) {
    Vec3 arm = v3_cross(v3_sub(point, body->centre), direction);
    return v3_dot(direction, v3_mul(body->inverse_mass, direction)) +
           v3_dot(arm, symmetric_apply(&body->inverse_inertia, arm));
}

// Changes only dynamic bodies. Call space_request_wake too.
static inline void body_apply_impulse(Body *body, Vec3 point, Vec3 impulse) {
    body->velocity = v3_add(body->velocity, v3_mul(body->inverse_mass, impulse));
    body->angular_velocity =
        v3_add(body->angular_velocity,
               symmetric_apply(&body->inverse_inertia, v3_cross(v3_sub(point, body->centre), impulse)));
}

#endif
