#include "dynamics/inertia.h"

#include "dynamics/graph.h"
#include "shapes/mass.h"

// A needle's moment about its own axis is raised to this share of its largest, which floats can still invert.
static const double MIN_MOMENT_FRACTION = 1e-5;

static Symmetric invert_inertia(Symmetric *inertia) {
    float least = (float)MIN_MOMENT_FRACTION * max_f(inertia->xx, max_f(inertia->yy, inertia->zz));
    inertia->xx += least;
    inertia->yy += least;
    inertia->zz += least;
    double xx = inertia->xx, yy = inertia->yy, zz = inertia->zz, xy = inertia->xy, xz = inertia->xz, yz = inertia->yz;
    double x = yy * zz - yz * yz, y = xz * yz - xy * zz, z = xy * yz - xz * yy;
    double k = 1 / (xx * x + xy * y + xz * z);
    return (Symmetric){
        (float)(k * x), (float)(k * (xx * zz - xz * xz)), (float)(k * (xx * yy - xy * xy)), (float)(k * y),
        (float)(k * z), (float)(k * (xy * xz - xx * yz))};
}

static void measure_core(const Body *body, Rigid *rigid) {
    Transform unplaced = {v3_splat(0), quat_identity(), body->transform.scale};
    Aabb box = shape_bounds(&body->shape, &unplaced);
    Vec3 scale = v3_abs(unplaced.scale);
    bool round = body->shape.kind == THUD_SHAPE_SPHERE || body->shape.kind == THUD_SHAPE_CAPSULE;
    rigid->rounding =
        round && v3_min_component(scale) == v3_max_component(scale) ? v3_min_component(aabb_half(box)) : 0;
    rigid->core_centre = v3_sub(aabb_centre(box), body->local_centre);
    rigid->core_half = v3_sub(aabb_half(box), v3_splat(rigid->rounding));
}

// The axis of least inertia, by power iteration, if the body is slender.
static Vec3 find_long_axis(const Rigid *rigid) {
    enum { ITERATIONS = 12 };
    const Symmetric *m = &rigid->inverse_inertia, *inertia = &rigid->inertia;
    Vec3 axis = m->xx >= m->yy && m->xx >= m->zz ? v3(1, 0, 0) : m->yy >= m->zz ? v3(0, 1, 0) : v3(0, 0, 1);
    float trace = inertia->xx + inertia->yy + inertia->zz;
    for (uint32_t i = 0; i < ITERATIONS; i++) axis = v3_normalize(v3_scale(symmetric_apply(m, axis), trace));
    float least = v3_dot(axis, symmetric_apply(inertia, axis));
    return least < SLENDER_FRACTION * (trace - least) / 2 && !(rigid->locks & THUD_LOCK_TURN) ? axis : v3_splat(0);
}

void set_mass_properties(Body *body, Rigid *rigid) {
    MassProperties properties = shape_mass_properties(&body->shape, body->transform.scale);
    float shift = v3_length(v3_sub(body->local_centre, properties.centre));
    rigid->inner_radius = properties.inner_radius;
    rigid->outer_radius = properties.outer_radius + shift;
    rigid->rotation_radius = properties.rotation_radius + shift;
    rigid->inertia = properties.inertia;
    Vec3 given = v3_scale(rigid->given_inertia, 1 / body->mass);
    if (!v3_is_zero(given)) rigid->inertia = (Symmetric){given.x, given.y, given.z, 0, 0, 0};
    rigid->inverse_inertia = invert_inertia(&rigid->inertia);
    rigid->long_axis = find_long_axis(rigid);
    measure_core(body, rigid);
    float inverse = 1 / body->mass;
    body->inverse_mass =
        v3(rigid->locks & THUD_LOCK_MOVE_X ? 0 : inverse, rigid->locks & THUD_LOCK_MOVE_Y ? 0 : inverse,
           rigid->locks & THUD_LOCK_MOVE_Z ? 0 : inverse);
    body->inverse_inertia = world_inverse_inertia(body, rigid);
}

// What is left of an inverse inertia when a torque about one axis keeps it from turning about that axis.
static void lock_axis(float m[3][3], uint32_t axis) {
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t k = 0; k < 3; k++)
            if (i != axis && k != axis) m[i][k] -= m[i][axis] * m[axis][k] / m[axis][axis];
    for (uint32_t i = 0; i < 3; i++) m[i][axis] = m[axis][i] = 0;
}

Symmetric world_inverse_inertia(const Body *body, const Rigid *rigid) {
    Mat3 back = mat3_from_quat(quat_inverse(body->transform.rotation));
    const Vec3 axes[3] = {back.x, back.y, back.z};
    float m[3][3];
    for (uint32_t i = 0; i < 3; i++)
        for (uint32_t k = 0; k < 3; k++)
            m[i][k] = v3_dot(axes[i], symmetric_apply(&rigid->inverse_inertia, axes[k])) / body->mass;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (rigid->locks & (uint32_t)THUD_LOCK_TURN_X << axis) lock_axis(m, axis);
    return (Symmetric){m[0][0], m[1][1], m[2][2], m[0][1], m[0][2], m[1][2]};
}

static Vec3 limit_speed(Vec3 velocity, float limit) {
    if (v3_length_squared(velocity) <= limit * limit) return velocity;
    float largest = v3_max_component(v3_abs(velocity));
    return v3_within(velocity, FLT_MAX) ? v3_scale(v3_normalize(v3_scale(velocity, 1 / largest)), limit) : v3_splat(0);
}

Aabb bounds_for_next_step(const Body *body, const BodyMotion *motion) {
    Aabb box =
        aabb_expanded(shape_bounds(&body->shape, &body->transform), SPECULATIVE_DISTANCE + motion->next_rotation);
    return aabb_swept(box, motion->next_translation);
}

void predict_motion(const StepContext *sim, uint32_t index) {
    Body *body = space_body(sim->space, index);
    const Rigid *rigid = rigid_of(sim, index);
    BodyMotion *motion = &sim->dynamics->motions.items[index];
    body->velocity = limit_speed(without_locked(body->velocity, rigid->locks), THUD_MAX_SPEED);
    body->angular_velocity =
        limit_speed(without_locked(body->angular_velocity, rigid->locks / THUD_LOCK_TURN_X), THUD_MAX_SPIN);
    motion->next_translation = v3_scale(body->velocity, sim->step.seconds);
    motion->next_rotation = min_f(v3_length(body->angular_velocity) * sim->step.seconds, 1) * rigid->rotation_radius;
    Aabb needed = bounds_for_next_step(body, motion);
    if (!aabb_contains(&body->bounds, &needed)) space_set_box(sim->space, index, aabb_expanded(needed, BOUNDS_MARGIN));
}
