// Short ways to change one thing about a body.
#include "space/rules/filter.h"
#include "thud/motion.h"
#include "world/body_def.h"

// For a definition from thud_body_get_def, which has kept the error if it has no tag.
static thud_result set_edited(thud_world *world, thud_body body, const thud_body_def *def) {
    return def->tag ? thud_body_set_def(world, body, def) : THUD_ERROR_HANDLE;
}

thud_result thud_body_set_type(thud_world *world, thud_body body, thud_body_type type) {
    thud_body_def def = thud_body_get_def(world, body);
    def.type = type;
    if (type == THUD_STATIC) def.velocity = def.spin = v3_splat(0);
    return set_edited(world, body, &def);
}

thud_result thud_body_set_shape(thud_world *world, thud_body body, thud_shape shape) {
    thud_body_def def = thud_body_get_def(world, body);
    def.shape = shape;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_friction(thud_world *world, thud_body body, float friction) {
    thud_body_def def = thud_body_get_def(world, body);
    def.friction = friction;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_bounce(thud_world *world, thud_body body, float bounce) {
    thud_body_def def = thud_body_get_def(world, body);
    def.bounce = bounce;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_material(thud_world *world, thud_body body, uint32_t material) {
    thud_body_def def = thud_body_get_def(world, body);
    def.material = material;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_gravity_scale(thud_world *world, thud_body body, float gravity_scale) {
    thud_body_def def = thud_body_get_def(world, body);
    def.gravity_scale = gravity_scale;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_damping(thud_world *world, thud_body body, float linear, float angular) {
    thud_body_def def = thud_body_get_def(world, body);
    def.linear_damping = linear;
    def.angular_damping = angular;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_locks(thud_world *world, thud_body body, uint32_t locks) {
    thud_body_def def = thud_body_get_def(world, body);
    def.locks = locks;
    return set_edited(world, body, &def);
}

thud_result thud_body_set_mass(thud_world *world, thud_body body, float mass) {
    float before = thud_body_exists(world, body) ? thud_body_get_state(world, body).mass : 0;
    bool scales = before > 0 && mass > 0 && mass < THUD_MASS_FROM_DENSITY;
    thud_body_def def = thud_body_get_def(world, body);
    def.mass = mass;
    if (scales) def.inertia = v3_scale(def.inertia, mass / before);
    return set_edited(world, body, &def);
}

thud_result thud_body_set_enabled(thud_world *world, thud_body body, bool enabled) {
    thud_body_def def = thud_body_get_def(world, body);
    if (!def.tag) return THUD_ERROR_HANDLE;
    if (def.disabled != enabled) return THUD_OK;
    // A timed move's velocity ends with it.
    if (def.type == THUD_KINEMATIC && thud_move_get_state(world, body).moving) def.velocity = def.spin = v3_splat(0);
    def.disabled = !enabled;
    return thud_body_set_def(world, body, &def);
}

thud_result thud_body_set_position(thud_world *world, thud_body body, thud_vec3 position) {
    if (world_find_body(world, body, "body") == NO_INDEX) return THUD_ERROR_HANDLE;
    Transform transform = thud_body_transform(world, body);
    transform.position = position;
    return thud_body_teleport(world, body, transform);
}

thud_result thud_body_set_rotation(thud_world *world, thud_body body, thud_quat rotation) {
    if (world_find_body(world, body, "body") == NO_INDEX) return THUD_ERROR_HANDLE;
    Transform transform = thud_body_transform(world, body);
    transform.rotation = rotation;
    return thud_body_teleport(world, body, transform);
}

thud_result thud_body_set_ignored(thud_world *world, thud_body a, thud_body b, bool ignored) {
    uint32_t first = world_find_body(world, a, "a");
    uint32_t second = first == NO_INDEX ? NO_INDEX : world_find_body(world, b, "b");
    if (second == NO_INDEX) return THUD_ERROR_HANDLE;
    if (first == second) return world_refuse(world, THUD_ERROR_ARGUMENT, "a and b are the same body: name two");
    Space *space = &world->space;
    if (space_pair_is_ignored(space, first, second) == ignored) return THUD_OK;
    if (!space_reserve_ignored(space) || !ARRAY_RESERVE_MORE(&world->allocator, space->reports.pending, 1) ||
        !world_prepare_edit(world, first) || !world_prepare_edit(world, second))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another ignored pair");
    FloatMode mode = float_mode_enter();
    space_set_ignored(space, first, second, ignored);
    world_filter_changed(world, first, second);
    float_mode_leave(mode);
    return THUD_OK;
}

bool thud_body_is_ignored(const thud_world *world, thud_body a, thud_body b) {
    uint32_t first = world_find_body(world, a, "a");
    uint32_t second = first == NO_INDEX ? NO_INDEX : world_find_body(world, b, "b");
    return second != NO_INDEX && space_pair_is_ignored(&world->space, first, second);
}

thud_result thud_body_attach(thud_world *world, thud_body sensor, thud_body parent) {
    uint32_t index = world_find_body(world, sensor, "sensor");
    uint32_t carrier = index != NO_INDEX && parent.id ? world_find_body(world, parent, "parent") : NO_INDEX;
    if (index == NO_INDEX || (parent.id && carrier == NO_INDEX)) return THUD_ERROR_HANDLE;
    Space *space = &world->space;
    if (!(space_body(space, index)->flags & BODY_SENSOR) || world_type_of(world, index) != THUD_STATIC)
        return world_refuse(
            world, THUD_ERROR_ARGUMENT,
            "sensor must be a static sensor, which only its parent moves: join solids with a fixed joint");
    if (parent.id && (space_body(space, carrier)->flags & BODY_SENSOR))
        return world_refuse(world, THUD_ERROR_ARGUMENT, "parent is a sensor: attach both to the same solid body");
    if (!ARRAY_RESERVE_MORE(&world->allocator, world->queue.sensors.moving, 1) || !world_prepare_edit(world, index))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another attached sensor");
    FloatMode mode = float_mode_enter();
    space_body(space, index)->previous = space_body(space, index)->transform;
    moving_sensors_update(&world->queue.sensors.moving, space, index, parent);
    sensors_notice(&world->queue, space, index);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_body thud_body_parent(const thud_world *world, thud_body sensor) {
    uint32_t index = world_find_body(world, sensor, "sensor");
    return index == NO_INDEX ? (thud_body){0}
                             : moving_sensor_parent(&world->queue.sensors.moving, &world->space, index);
}
