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

void set_mass_properties(Body *body, Rigid *rigid) {
    MassProperties bulk = shape_mass_properties(&body->shape, body->transform.scale);
    float shift = v3_length(v3_sub(body->local_centre, bulk.centre));
    rigid->inner_radius = bulk.inner_radius;
    rigid->outer_radius = bulk.outer_radius + shift;
    rigid->rotation_radius = bulk.rotation_radius + shift;
    rigid->inertia = bulk.inertia;
    Vec3 given = v3_scale(rigid->given_inertia, 1 / body->mass);
    if (!v3_is_zero(given)) rigid->inertia = (Symmetric){given.x, given.y, given.z, 0, 0, 0};
    rigid->inverse_inertia = invert_inertia(&rigid->inertia);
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
