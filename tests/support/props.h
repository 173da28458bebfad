// Random dynamic bodies, and the energy and momentum of a set of them.
#ifndef SUPPORT_PROPS_H
#define SUPPORT_PROPS_H

#include "support/bodies.h"

// As likely in any one decade as in another.
static inline float chance_ratio(Chance *chance, float low, float high) {
    return low * powf(high / low, chance_between(chance, 0, 1));
}

// It lies within `reach` of its origin.
static inline thud_body_def random_prop(Chance *chance, float reach, thud_vec3 at) {
    float x = chance_between(chance, 0.15F, 0.55F) * reach;
    float y = chance_between(chance, 0.15F, 0.55F) * reach;
    const thud_shape shapes[] = {thud_box(2 * x, 2 * y, reach), thud_sphere(x), thud_capsule(x / 2, 2 * reach),
                                 thud_cylinder(x, 2 * y)};
    thud_body_def def = body_def(THUD_DYNAMIC, shapes[chance_below(chance, 4)], at.x, at.y, at.z);
    def.rotation = chance_rotation(chance);
    return def;
}

typedef struct Totals {
    double mass, energy; // kinetic and of height
    thud_vec3 momentum, angular_momentum;
} Totals;

static inline Totals totals_of(const thud_world *world, const thud_body *bodies, int count, thud_vec3 gravity) {
    Totals sum = {0};
    for (int i = 0; i < count; i++) {
        thud_body_state state = thud_body_get_state(world, bodies[i]);
        thud_mass_properties own = thud_body_get_mass(world, bodies[i]);
        thud_vec3 spin = thud_rotate(thud_quat_inverse(state.rotation), state.spin);
        thud_vec3 turning =
            thud_xyz(thud_dot(own.inertia[0], spin), thud_dot(own.inertia[1], spin), thud_dot(own.inertia[2], spin));
        thud_vec3 centre = thud_add(state.position, thud_rotate(state.rotation, own.centre));
        thud_vec3 momentum = thud_scale(state.velocity, own.mass);
        sum.mass += own.mass;
        sum.energy += (thud_dot(momentum, state.velocity) + thud_dot(turning, spin)) / 2;
        sum.energy -= own.mass * thud_dot(gravity, centre);
        sum.momentum = thud_add(sum.momentum, momentum);
        sum.angular_momentum = thud_add(sum.angular_momentum, thud_rotate(state.rotation, turning));
        sum.angular_momentum = thud_add(sum.angular_momentum, thud_cross(centre, momentum));
    }
    return sum;
}

// Steps the world, and fails if the bodies ever have more energy than at the start, but for `allowance` joules.
static inline void run_without_gain(thud_world *world, const thud_body *bodies, int count, int steps,
                                    double allowance) {
    thud_vec3 gravity = thud_world_gravity(world);
    double start = totals_of(world, bodies, count, gravity).energy;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        assert_between(totals_of(world, bodies, count, gravity).energy - start, -INFINITY, allowance);
    }
}

// How deep a body is in a placed shape; zero if it is clear.
static inline float overlap_depth(const thud_world *world, thud_body body, thud_shape target, thud_transform place) {
    thud_hit hit;
    thud_shape shape = thud_body_get_def(world, body).shape;
    return thud_shape_overlap(target, place, shape, thud_body_transform(world, body), &hit, NULL) ? -hit.distance : 0;
}

static inline float gap_of(const thud_world *world, thud_joint joint) {
    thud_joint_state state = thud_joint_get_state(world, joint);
    return thud_length(thud_sub(state.anchor_a, state.anchor_b));
}

static inline thud_joint_def joint_def(thud_joint_type type, thud_body a, thud_body b, thud_vec3 anchor) {
    thud_joint_def def = thud_joint_defaults();
    def.type = type;
    def.a = a;
    def.b = b;
    def.anchor = anchor;
    return def;
}

static inline thud_body add_weighed(thud_world *world, thud_shape shape, thud_vec3 at, float mass) {
    thud_body_def def = body_def(THUD_DYNAMIC, shape, at.x, at.y, at.z);
    def.mass = mass;
    return add_body(world, def);
}

#define NO_BODY ((thud_body){0})

#endif
