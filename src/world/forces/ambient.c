// Gravity from fields, and buoyancy and drag from water, for each awake body.
//
// Buoyancy is a force that stays the same through the step, so it is exact at rest. Drag is one too while that is
// stable. For a body that is light for its size it becomes dampers in the solver, which are implicit.
#include "space/rules/volumes.h"
#include "world/forces/forces.h"

// Per second, on the displaced mass: what brings a slow body to rest, as viscosity alone would take minutes to do. It
// fades above the speed, in m/s, so that it doesn't hold back a boat.
static const float LINEAR_WATER_DRAG = 0.5F, LINEAR_DRAG_SPEED = 0.5F;
// The drag coefficient along a slender body. It is 1 across, and falls with the square of width over length.
static const float MIN_DRAG_COEFFICIENT = 0.2F;
// The damping ratio of bobbing, which stands for the waves that it would make.
static const float WAVE_DAMPING = 0.3F;
// The most of a speed that each kind of drag may take off in a step as a plain force.
static const float MAX_EXPLICIT_DRAG = 0.4F;
enum { MAX_WATER_ROWS = 7, AMBIENTS_IN_RUN = 32 };

static Vec3 extents_of(const Body *body) { return v3_abs(v3_mul(body->shape.size, body->transform.scale)); }

// N s/m along the body's axes. Pressure drag is half the displaced mass times the speed squared, over the extent.
static Vec3 water_damping(const Body *body, const Immersion *water, float speed, float acceleration, float seconds) {
    Vec3 size = extents_of(body);
    Vec3 stoutness = v3_div(v3(max_f(size.y, size.z), max_f(size.z, size.x), max_f(size.x, size.y)), size);
    Vec3 coefficients = v3_max(v3_min(v3_mul(stoutness, stoutness), v3_splat(1)), v3_splat(MIN_DRAG_COEFFICIENT));
    Vec3 per_speed = v3_div(v3_scale(coefficients, water->drag * water->mass / 2), size);
    float linear = LINEAR_WATER_DRAG * LINEAR_DRAG_SPEED / max_f(speed, LINEAR_DRAG_SPEED);
    // The speed that it would reach in this step, up to its terminal one.
    float least = v3_min_component(per_speed);
    if (least > 0) speed = max_f(speed, min_f(acceleration * seconds, sqrtf(acceleration * body->mass / least)));
    return v3_add_scaled(v3_splat(water->drag * water->mass * linear), per_speed, speed);
}

// About each of its axes it is two paddles, of length a and thickness b: the torque is mass * spin^2 * a^3 / (64 b).
static Vec3 spin_drag(const Body *body, const Immersion *water, float seconds) {
    Vec3 size = extents_of(body), spin = quat_unrotate(body->transform.rotation, body->angular_velocity);
    Mat3 axes = mat3_from_quat(body->transform.rotation);
    const Vec3 world_axes[3] = {axes.x, axes.y, axes.z};
    Vec3 torque = v3_splat(0);
    for (uint32_t i = 0; i < 3; i++) {
        float a = v3_axis(size, (i + 1) % 3), b = v3_axis(size, (i + 2) % 3), rate = v3_axis(spin, i);
        float damping = water->drag * water->mass *
                        (LINEAR_WATER_DRAG * (a * a + b * b) / 12 + fabsf(rate) * (a * a * a / b + b * b * b / a) / 64);
        float inverse = v3_dot(world_axes[i], symmetric_apply(&body->inverse_inertia, world_axes[i]));
        if (inverse > 0) damping = min_f(damping, MAX_EXPLICIT_DRAG / (inverse * seconds));
        torque = v3_add_scaled(torque, world_axes[i], -damping * rate);
    }
    return torque;
}

static float trace_of_product(const Symmetric *a, const Symmetric *b) {
    return a->xx * b->xx + a->yy * b->yy + a->zz * b->zz + 2 * (a->xy * b->xy + a->xz * b->xz + a->yz * b->yz);
}

// Bobbing and rocking are springs whose force is a step late, which feeds them. A damper of their stiffness times a
// step outweighs that.
static void add_waves(WaterForces *forces, const Body *body, const Immersion *water, float gravity, float seconds) {
    float stiffness = water->waterplane * gravity;
    float lag =
        seconds + (stiffness > 0 ? 2 * WAVE_DAMPING * min_f(4 * water->drag, 1) * sqrtf(water->mass / stiffness) : 0);
    float pendulum = gravity * v3_length(water->moment) * seconds, scale = gravity * lag;
    Vec3 n = water->normal;
    const Symmetric *tilt = &water->tilt;
    forces->heave = stiffness * lag;
    forces->rocking =
        (Symmetric){scale * tilt->xx + pendulum * (1 - n.x * n.x), scale * tilt->yy + pendulum * (1 - n.y * n.y),
                    scale * tilt->zz + pendulum * (1 - n.z * n.z), scale * tilt->xy - pendulum * n.x * n.y,
                    scale * tilt->xz - pendulum * n.x * n.z,       scale * tilt->yz - pendulum * n.y * n.z};
    forces->stiff = max_f(max_f(v3_max_component(forces->damping), forces->heave) / body->mass,
                          trace_of_product(&forces->rocking, &body->inverse_inertia)) *
                        seconds >
                    MAX_EXPLICIT_DRAG;
}

static void add_water(WaterForces *forces, const Body *body, const Immersion *water, float buoyancy, float seconds) {
    Ambient *ambient = &forces->ambient;
    Vec3 gravity = v3_scale(ambient->gravity, body->gravity_scale), through = v3_sub(body->velocity, water->flow);
    Vec3 lift = v3_scale(gravity, -buoyancy);
    float acceleration = v3_length(v3_add_scaled(gravity, lift, water->mass / body->mass));
    ambient->force = v3_scale(lift, water->mass);
    ambient->torque = v3_add(v3_cross(water->moment, lift), spin_drag(body, water, seconds));
    forces->flow = water->flow;
    forces->normal = water->normal;
    forces->damping = water_damping(body, water, v3_length(through), acceleration, seconds);
    add_waves(forces, body, water, v3_length(lift), seconds);
    if (forces->stiff) return;
    Vec3 drag = quat_rotate(body->transform.rotation,
                            v3_mul(quat_unrotate(body->transform.rotation, through), forces->damping));
    drag = v3_add_scaled(drag, water->normal, forces->heave * v3_dot(body->velocity, water->normal));
    ambient->force = v3_sub(ambient->force, drag);
    ambient->torque = v3_sub(ambient->torque, symmetric_apply(&forces->rocking, body->angular_velocity));
}

static void find_ambients(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const thud_world *world = context;
    const Space *space = &world->space;
    const Step *step = &world->settings.step;
    for (uint32_t slot = begin; slot < end; slot++) {
        uint32_t index = world->dynamics.awake.items[slot];
        const Body *body = space_body(space, index);
        WaterForces *forces = &world->water_forces.items[slot];
        *forces = (WaterForces){.ambient.gravity = step->gravity};
        if (body->type != THUD_DYNAMIC) continue;
        // At the mean of where the substeps start, or an orbit would gain or lose energy.
        float ahead = step->seconds * (1 - 1 / (float)world->settings.substeps) / 2;
        Vec3 middle = v3_add_scaled(body->centre, body->velocity, ahead);
        forces->acts = space_field_at(space, index, middle, &forces->ambient.gravity);
        Immersion water;
        if (!find_immersion(space, index, forces->ambient.gravity, &water)) continue;
        forces->acts = true;
        Flotation flotation = space_flotation(space, index);
        water.drag *= flotation.drag;
        add_water(forces, body, &water, flotation.buoyancy, step->seconds);
    }
}

static void add_damper(Space *space, uint32_t body, Vec3 arm, Vec3 direction, float speed, float damping) {
    thud_body handle = space_handle(space, body);
    if (!(damping > 0)) return;
    space->rows.items[space->rows.count++] = (Row){.b = handle,
                                                   .by = handle,
                                                   .arm = arm,
                                                   .direction = direction,
                                                   .speed = speed,
                                                   .min_force = -FLT_MAX,
                                                   .max_force = FLT_MAX,
                                                   .damping = damping};
}

// Three along its axes. Then four along the normal, whose arms are the Cholesky factor of `rocking`.
static void add_water_rows(Space *space, uint32_t index, const WaterForces *forces) {
    const Body *body = space_body(space, index);
    Mat3 turned = mat3_from_quat(body->transform.rotation);
    const Vec3 axes[3] = {turned.x, turned.y, turned.z};
    for (uint32_t i = 0; i < 3; i++)
        add_damper(space, index, v3_splat(0), axes[i], v3_dot(forces->flow, axes[i]), v3_axis(forces->damping, i));
    Vec3 n = forces->normal, u = v3_perpendicular(n), v = v3_cross(n, u),
         about_u = symmetric_apply(&forces->rocking, u);
    float uu = v3_dot(u, about_u), uv = v3_dot(v, about_u), vv = v3_dot(v, symmetric_apply(&forces->rocking, v));
    if (!(uu > 0)) return;
    float total = max_f(forces->heave, (uu + vv) / v3_length_squared(extents_of(body))), scale = sqrtf(2 / total);
    float first = sqrtf(uu), second = sqrtf(max_f(vv - uv * uv / uu, 0));
    const Vec3 levers[2] = {v3_add_scaled(v3_scale(u, first), v, uv / first), v3_scale(v, second)};
    for (uint32_t i = 0; i < 4; i++)
        add_damper(space, index, v3_scale(v3_cross(n, levers[i / 2]), i % 2 ? -scale : scale), n, 0, total / 4);
}

bool apply_ambients(thud_world *world) {
    Space *space = &world->space;
    const Indices *awake = &world->dynamics.awake;
    if (!space_has_volumes(space)) return true;
    if (!ARRAY_RESERVE(space->allocator, world->water_forces, awake->count)) return false;
    tasks_for(space->tasks, awake->count, AMBIENTS_IN_RUN, find_ambients, world);
    StepContext sim = world_simulation(world);
    for (uint32_t slot = 0; slot < awake->count; slot++) {
        const WaterForces *forces = &world->water_forces.items[slot];
        if (forces->acts && !dynamics_set_ambient(&sim, awake->items[slot], &forces->ambient)) return false;
        if (!forces->stiff) continue;
        if (!ARRAY_RESERVE_MORE(space->allocator, space->rows, MAX_WATER_ROWS)) return false;
        add_water_rows(space, awake->items[slot], forces);
    }
    return true;
}
