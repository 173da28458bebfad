// Reading a body, and pushing it.
#include "shapes/mass.h"
#include "thud/character.h"
#include "world/world.h"

// Newtons, newton metres or newton seconds: the heaviest body at the highest speed.
static const float MAX_PUSH = 1e20F;

bool thud_body_exists(const thud_world *world, thud_body body) {
    return world && space_find(&world->space, body) != NO_INDEX;
}

static Body *body_or_error(const thud_world *world, thud_body handle) {
    uint32_t index = world_find_body(world, handle, "body");
    return index == NO_INDEX ? NULL : space_body(&world->space, index);
}

thud_body_state thud_body_get_state(const thud_world *world, thud_body handle) {
    const Body *body = body_or_error(world, handle);
    if (!body) return (thud_body_state){0};
    Vec3 velocity = body->type == THUD_CHARACTER ? thud_character_get_state(world, (thud_character){handle}).velocity
                                                 : body->velocity;
    return (thud_body_state){.type = world_type_of(world, (uint32_t)handle.id),
                             .position = body->transform.position,
                             .rotation = body->transform.rotation,
                             .scale = body->transform.scale,
                             .velocity = velocity,
                             .spin = body->angular_velocity,
                             .centre = body->centre,
                             .mass = body->mass,
                             .user_data = body->user_data,
                             .awake = body->flags & BODY_AWAKE,
                             .enabled = !(body->flags & BODY_DISABLED)};
}

static void write_symmetric(Vec3 columns[3], Symmetric m, float scale) {
    columns[0] = v3_scale(v3(m.xx, m.xy, m.xz), scale);
    columns[1] = v3_scale(v3(m.xy, m.yy, m.yz), scale);
    columns[2] = v3_scale(v3(m.xz, m.yz, m.zz), scale);
}

thud_mass_properties thud_body_get_mass(const thud_world *world, thud_body handle) {
    const Body *body = body_or_error(world, handle);
    thud_mass_properties properties = {0};
    if (!body) return properties;
    properties.centre = body->local_centre;
    if (!(body->mass > 0) || body->type == THUD_CHARACTER) return properties;
    properties.mass = body->mass;
    Vec3 given = thud_body_get_def(world, handle).inertia;
    FloatMode mode = float_mode_enter();
    if (!v3_is_zero(given))
        write_symmetric(properties.inertia, (Symmetric){given.x, given.y, given.z, 0, 0, 0}, 1);
    else if (shape_is_convex(&body->shape) || body->shape.kind == THUD_SHAPE_COMPOUND)
        write_symmetric(properties.inertia, shape_mass_properties(&body->shape, body->transform.scale).inertia,
                        body->mass);
    write_symmetric(properties.inverse_inertia, body->inverse_inertia, 1);
    float_mode_leave(mode);
    return properties;
}

thud_transform thud_body_transform(const thud_world *world, thud_body handle) {
    const Body *body = body_or_error(world, handle);
    return body ? body->transform : (Transform){0};
}

thud_transform thud_body_draw_transform(const thud_world *world, thud_body handle) {
    const Body *body = body_or_error(world, handle);
    if (!body) return (Transform){0};
    Transform between = transform_interpolate(&body->previous, &body->transform, world->clock.blend);
    if (world->clock.blend >= 1 || body->type != THUD_DYNAMIC) return between;
    // It is the centre of mass that goes straight, and the origin may be far from it.
    Vec3 start = v3_add(body->previous.position, quat_rotate(body->previous.rotation, body->local_centre));
    between.position =
        v3_sub(v3_lerp(start, body->centre, world->clock.blend), quat_rotate(between.rotation, body->local_centre));
    return between;
}

thud_vec3 thud_body_velocity_at(const thud_world *world, thud_body handle, thud_vec3 point) {
    thud_error error;
    if (!check_point(point, "point", &error)) {
        world_fail(world, &error);
        return v3_splat(0);
    }
    thud_body_state state = thud_body_get_state(world, handle);
    return v3_add(state.velocity, v3_cross(state.spin, v3_sub(point, state.centre)));
}

thud_result thud_body_set_user_data(thud_world *world, thud_body handle, uint64_t user_data) {
    Body *body = body_or_error(world, handle);
    if (!body) return THUD_ERROR_HANDLE;
    if (!world_prepare_edit(world, (uint32_t)handle.id))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for what the snapshots need of the body");
    body->user_data = user_data;
    return THUD_OK;
}

static bool check_moves_by(const Body *body, uint32_t types, const char *what, thud_error *error) {
    static const char *const names[] = {"static", "kinematic", "dynamic", "a projectile", "a character"};
    if (types >> body->type & 1) return true;
    if (body->flags & BODY_DISABLED)
        return refuse(error, THUD_ERROR_ARGUMENT, "body is switched off, so it takes no %s: see thud_body_set_enabled",
                      what);
    return refuse(error, THUD_ERROR_ARGUMENT, "body is %s, so it takes no %s: %s", names[body->type], what,
                  body->type == THUD_CHARACTER ? "use thud_character_push" : "make it dynamic with thud_body_set_type");
}

static void note_new_velocity(thud_world *world, thud_body handle) {
    StepContext sim = world_simulation(world);
    space_request_wake(&world->space, space_find(&world->space, handle));
    dynamics_wake_requested(&sim);
}

thud_result thud_body_set_velocity(thud_world *world, thud_body handle, thud_vec3 velocity, thud_vec3 spin) {
    Body *body = body_or_error(world, handle);
    thud_error error;
    if (!body) return THUD_ERROR_HANDLE;
    if (body->flags & BODY_DISABLED) {
        thud_body_def def = thud_body_get_def(world, handle);
        def.velocity = velocity;
        def.spin = spin;
        return thud_body_set_def(world, handle, &def);
    }
    if (!check_moves_by(body, 1 << THUD_KINEMATIC | 1 << THUD_DYNAMIC | 1 << THUD_PROJECTILE, "velocity", &error) ||
        !check_vector(velocity, THUD_MAX_SPEED, "velocity", &error) ||
        !check_vector(spin, THUD_MAX_SPIN, "spin", &error))
        return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    if (body->type != THUD_DYNAMIC) motion_interrupt(&world->motion, &world->space, space_find(&world->space, handle));
    body->velocity = velocity;
    body->angular_velocity = spin;
    note_new_velocity(world, handle);
    float_mode_leave(mode);
    return THUD_OK;
}

// A force or an impulse: straight at `point` (NULL for the centre), or turning.
typedef struct AppliedLoad {
    const char *name;
    Vec3 amount;
    const Vec3 *point;
    bool turning, lasting;
} AppliedLoad;

static void apply_load(thud_world *world, thud_body handle, Body *body, AppliedLoad load) {
    uint32_t index = space_find(&world->space, handle);
    Vec3 straight = load.turning ? v3_splat(0) : load.amount;
    Vec3 turning = load.turning ? load.amount
                   : load.point ? v3_cross(v3_sub(*load.point, body->centre), straight)
                                : v3_splat(0);
    if (load.lasting) {
        StepContext sim = world_simulation(world);
        dynamics_add_force(&sim, index, straight, turning);
        return;
    }
    if (body->type == THUD_PROJECTILE) {
        Vec3 velocity = v3_clamp(v3_add_scaled(body->velocity, straight, 1 / body->mass), THUD_MAX_SPEED);
        motion_interrupt(&world->motion, &world->space, index);
        body->velocity = velocity;
    } else {
        body->velocity = v3_add(body->velocity, v3_mul(body->inverse_mass, straight));
        body->angular_velocity = v3_add(body->angular_velocity, symmetric_apply(&body->inverse_inertia, turning));
    }
    note_new_velocity(world, handle);
}

static thud_result add_load(thud_world *world, thud_body handle, AppliedLoad load) {
    Body *body = body_or_error(world, handle);
    thud_error error;
    if (!body) return THUD_ERROR_HANDLE;
    if (!check_moves_by(body, 1U << THUD_DYNAMIC | (load.lasting || load.turning ? 0 : 1U << THUD_PROJECTILE),
                        load.name, &error) ||
        !check_vector(load.amount, MAX_PUSH, load.name, &error) ||
        (load.point && !check_point(*load.point, "point", &error)))
        return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    if (!v3_is_zero(load.amount)) apply_load(world, handle, body, load);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_body_add_force(thud_world *world, thud_body body, thud_vec3 force) {
    return add_load(world, body, (AppliedLoad){"force", force, NULL, false, true});
}

thud_result thud_body_add_force_at(thud_world *world, thud_body body, thud_vec3 force, thud_vec3 point) {
    return add_load(world, body, (AppliedLoad){"force", force, &point, false, true});
}

thud_result thud_body_add_torque(thud_world *world, thud_body body, thud_vec3 torque) {
    return add_load(world, body, (AppliedLoad){"torque", torque, NULL, true, true});
}

thud_result thud_body_add_impulse(thud_world *world, thud_body body, thud_vec3 impulse) {
    return add_load(world, body, (AppliedLoad){"impulse", impulse, NULL, false, false});
}

thud_result thud_body_add_impulse_at(thud_world *world, thud_body body, thud_vec3 impulse, thud_vec3 point) {
    return add_load(world, body, (AppliedLoad){"impulse", impulse, &point, false, false});
}

thud_result thud_body_add_angular_impulse(thud_world *world, thud_body body, thud_vec3 impulse) {
    return add_load(world, body, (AppliedLoad){"angular impulse", impulse, NULL, true, false});
}

thud_result thud_body_wake(thud_world *world, thud_body body) {
    if (!body_or_error(world, body)) return THUD_ERROR_HANDLE;
    FloatMode mode = float_mode_enter();
    note_new_velocity(world, body);
    float_mode_leave(mode);
    return THUD_OK;
}
