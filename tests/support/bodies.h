// Short ways to set up rigid bodies and joints, and to read them.
#ifndef SUPPORT_BODIES_H
#define SUPPORT_BODIES_H

#include "support/check.h"

#define GRAVITY 9.81F
#define STEP_SECONDS (1.0F / 60)
#define ZERO thud_xyz(0, 0, 0)

static inline thud_body_def body_def(thud_body_type type, thud_shape shape, float x, float y, float z) {
    thud_body_def def = thud_body_defaults();
    def.type = type, def.shape = shape, def.position = thud_xyz(x, y, z);
    return def;
}

static inline thud_body add_body(thud_world *world, thud_body_def def) {
    thud_body body = thud_body_create(world, &def);
    if (!body.id) fail_msg("%s", thud_world_error(world).message);
    return body;
}

static inline thud_joint add_joint(thud_world *world, thud_joint_def def) {
    thud_joint joint = thud_joint_create(world, &def);
    if (!joint.id) fail_msg("%s", thud_world_error(world).message);
    return joint;
}

// A cube of one metre and 1,000 kg.
static inline thud_body_def crate_def(float x, float y, float z) {
    return body_def(THUD_DYNAMIC, thud_box(1, 1, 1), x, y, z);
}
static inline thud_body_def ball_def(float radius, float x, float y, float z) {
    return body_def(THUD_DYNAMIC, thud_sphere(radius), x, y, z);
}
// Its top is at y = 0.
static inline thud_body_def floor_def(void) { return body_def(THUD_STATIC, thud_box(200, 2, 200), 0, -1, 0); }

static inline thud_world *world_with_floor(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    add_body(world, floor_def());
    return world;
}

static inline thud_world *weightless_world(void) {
    thud_world_def def = thud_world_defaults();
    def.gravity = ZERO, def.sleep = false;
    return thud_world_create(&def, NULL);
}

static inline thud_vec3 position_of(const thud_world *world, thud_body body) {
    return thud_body_get_state(world, body).position;
}
static inline thud_vec3 velocity_of(const thud_world *world, thud_body body) {
    return thud_body_get_state(world, body).velocity;
}
static inline thud_vec3 spin_of(const thud_world *world, thud_body body) {
    return thud_body_get_state(world, body).spin;
}
static inline bool is_awake(const thud_world *world, thud_body body) { return thud_body_get_state(world, body).awake; }

// The first of this kind in the queue, or NULL.
static inline const thud_event *find_event(const thud_world *world, thud_event_kind kind) {
    thud_events events = thud_world_events(world);
    for (size_t i = 0; i < events.count; i++)
        if (events.items[i].kind == kind) return &events.items[i];
    return NULL;
}

static inline thud_event step_until(thud_world *world, thud_event_kind kind, int most_steps) {
    for (int i = 0; i < most_steps; i++) {
        run_steps(world, 1);
        const thud_event *event = find_event(world, kind);
        if (event) return *event;
    }
    fail_msg("no event of kind %d in %d steps", (int)kind, most_steps);
    return (thud_event){0};
}

// Of a body whose moments about its own axes are `inertia`, about its centre.
static inline thud_vec3 angular_momentum(thud_body_state state, thud_vec3 inertia) {
    thud_vec3 own = thud_rotate(thud_quat_inverse(state.rotation), state.spin);
    return thud_rotate(state.rotation, thud_xyz(own.x * inertia.x, own.y * inertia.y, own.z * inertia.z));
}

static inline float kinetic_energy(thud_body_state state, thud_vec3 inertia) {
    return (state.mass * thud_dot(state.velocity, state.velocity) +
            thud_dot(state.spin, angular_momentum(state, inertia))) /
           2;
}

static inline thud_vec3 box_inertia(float mass, thud_vec3 size) {
    float x = size.x * size.x, y = size.y * size.y, z = size.z * size.z;
    return thud_scale(thud_xyz(y + z, x + z, x + y), mass / 12);
}

#endif
