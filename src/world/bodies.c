// Bodies come, go and change, in every module at once.
#include "dynamics/graph.h"
#include "dynamics/joints/joints.h"
#include "dynamics/sleep.h"
#include "space/rules/materials.h"
#include "space/rules/volumes.h"
#include "thud/motion.h"
#include "world/body_def.h"

static bool belongs_to_motion(uint32_t type) { return type == THUD_KINEMATIC || type == THUD_PROJECTILE; }

uint32_t world_find_body(const thud_world *world, thud_body body, const char *name) {
    uint32_t index = world ? space_find(&world->space, body) : NO_INDEX;
    if (index == NO_INDEX)
        world_refuse(world, THUD_ERROR_HANDLE, "%s is %s", name,
                     body.id ? "a stale handle: what it named is destroyed, or in another world" : "a null handle");
    return index;
}

// The slots that the next bodies will take.
static bool prepare_free_slots(thud_world *world, uint32_t count) {
    const Space *space = &world->space;
    for (uint32_t next = space->free_body, fresh = space->bodies.count; count > 0; count--) {
        if (!world_prepare_edit(world, next == NO_INDEX ? fresh++ : next)) return false;
        if (next != NO_INDEX) next = space_body(space, next)->slot;
    }
    return true;
}

thud_result world_reserve_bodies(thud_world *world, uint32_t more) {
    Space *space = &world->space;
    if (space->living + more > THUD_MAX_BODIES)
        return world_refuse(world, THUD_ERROR_LIMIT, "the world already holds %d bodies, the most that it can",
                            THUD_MAX_BODIES);
    uint32_t count = max_u32(space->bodies.count, space->living + more);
    if (space_reserve(space, more) && dynamics_reserve(&world->dynamics, &world->allocator, count) &&
        history_reserve(&world->history, &world->allocator, count + more) && prepare_free_slots(world, more))
        return THUD_OK;
    return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another body");
}

static thud_result reserve_motion(thud_world *world, uint32_t type) {
    return !belongs_to_motion(type) || motion_reserve(&world->motion, &world->allocator)
               ? THUD_OK
               : world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another moving body");
}

thud_result world_reserve_body(thud_world *world, thud_body_type type) {
    thud_result result = world_reserve_bodies(world, 1);
    return result ? result : reserve_motion(world, type);
}

// For the lists that only some bodies are in.
static thud_result reserve_for_body(thud_world *world, const Body *body) {
    if (((body->flags & BODY_DISABLED) && !ARRAY_RESERVE_MORE(&world->allocator, world->disabled, 1)) ||
        ((body->flags & BODY_OWN_FLOTATION) &&
         !ARRAY_RESERVE_MORE(&world->allocator, world->space.rules.flotations, 1)) ||
        ((body->flags & BODY_SENSOR) && !ARRAY_RESERVE_MORE(&world->allocator, world->queue.sensors.moving, 1)))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another body");
    return reserve_motion(world, body->type);
}

// What its definition has that a Body has no room for.
static void list_extras(thud_world *world, uint32_t index, const thud_body_def *def) {
    Body *body = space_body(&world->space, index);
    if (body->flags & BODY_OWN_FLOTATION)
        *(Flotation *)KEYED_INSERT(world->space.rules.flotations, index) =
            (Flotation){index, def->buoyancy, def->water_drag};
    else
        KEYED_REMOVE(world->space.rules.flotations, index);
    if (!(body->flags & BODY_DISABLED)) return;
    body->slot = world->disabled.count++;
    world->disabled.items[body->slot] = (DisabledBody){index, def->type, def->slide, 0, def->owner};
}

static void unlist_disabled(thud_world *world, uint32_t index) {
    const Body *body = space_body(&world->space, index);
    if (!(body->flags & BODY_DISABLED)) return;
    DisabledBody last = world->disabled.items[--world->disabled.count];
    world->disabled.items[body->slot] = last;
    space_body(&world->space, last.body)->slot = body->slot;
}

void world_wake_within(thud_world *world, Aabb box) {
    StepContext sim = world_simulation(world);
    space_request_wakes_within(&world->space, box);
    dynamics_wake_requested(&sim);
    world->space.static_version++;
}

// A body came or went. This wakes what it affects without a contact: what is in its water or field, or has a wheel on
// it.
static void wake_dependents(thud_world *world, const Body *body) {
    if (body->flags & (BODY_WATER | BODY_FIELD)) world_wake_within(world, body->bounds);
    if (!world->vehicles.all.count || body->type > THUD_DYNAMIC || (body->flags & (BODY_SENSOR | BODY_DISABLED)))
        return;
    StepContext sim = world_simulation(world);
    vehicles_request_wakes(&world->vehicles, &world->space, body->bounds);
    dynamics_wake_requested(&sim);
}

static uint32_t add_defined_body(thud_world *world, const Body *body, const thud_body_def *def) {
    StepContext sim = world_simulation(world);
    uint32_t index = space_add(&world->space, body);
    dynamics_add_body(&sim, index, def);
    if (belongs_to_motion(body->type)) motion_add(&world->motion, &world->space, index, def);
    if (def) list_extras(world, index, def);
    moving_sensors_update(&world->queue.sensors.moving, &world->space, index, (thud_body){0});
    sensors_notice(&world->queue, &world->space, index);
    wake_dependents(world, space_body(&world->space, index));
    return index;
}

uint32_t world_add_body(thud_world *world, const Body *body) { return add_defined_body(world, body, NULL); }

void world_disturb(thud_world *world, uint32_t body) {
    StepContext sim = world_simulation(world);
    dynamics_disturb(&sim, body);
    sensors_notice(&world->queue, &world->space, body);
}

typedef struct MaterialSearch {
    const Space *space;
    uint32_t id;
    bool found;
} MaterialSearch;

static void look_for_material(void *context, const Touch *touch) {
    MaterialSearch *search = context;
    search->found |= body_material_at(space_body(search->space, touch->a), touch->feature_a) == search->id ||
                     body_material_at(space_body(search->space, touch->b), touch->feature_b) == search->id;
}

// Contacts keep what they took from a material, so those on it must be found anew.
void world_material_changed(thud_world *world, uint32_t id) {
    StepContext sim = world_simulation(world);
    vehicles_request_wakes_on(&world->vehicles, &world->space, id);
    dynamics_wake_requested(&sim);
    world->space.static_version++;
    for (uint32_t i = 0; i < world->space.bodies.count; i++) {
        MaterialSearch search = {&world->space, id, false};
        if (space_body(&world->space, i)->type == THUD_DYNAMIC)
            dynamics_visit_touches(&world->dynamics, &world->space, i, look_for_material, &search);
        if (search.found) dynamics_disturb(&sim, i);
    }
}

// One end is enough for their pair, and the level would wake all that lies on it.
void world_filter_changed(thud_world *world, uint32_t a, uint32_t b) {
    if (space_body(&world->space, a)->type != THUD_DYNAMIC) SWAP(uint32_t, a, b);
    StepContext sim = world_simulation(world);
    if (space_body(&world->space, a)->type == THUD_DYNAMIC) dynamics_disturb(&sim, a);
    wake_island(&sim, b);
    sensors_notice(&world->queue, &world->space, a);
    sensors_notice(&world->queue, &world->space, b);
}

// The last thing that can fail before a body changes: room for its parting events, and a keeper for its shape.
static thud_result prepare_parting(thud_world *world, uint32_t body, bool touches_end) {
    uint32_t pairs = world->dynamics.rigids.items[body].pair_count;
    if (ARRAY_RESERVE_MORE(&world->allocator, world->space.reports.pending, pairs) && world_prepare_edit(world, body) &&
        (!touches_end || queue_forget_body(&world->queue, &world->space, body, pairs)))
        return THUD_OK;
    return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the events of a body that changes or goes");
}

thud_result world_remove_body(thud_world *world, uint32_t index) {
    thud_result result = prepare_parting(world, index, true);
    if (result) return result;
    StepContext sim = world_simulation(world);
    Body before = *space_body(&world->space, index);
    uint32_t type = before.type;
    joints_destroy_of_body(&sim, index);
    dynamics_remove_body(&sim, index, false);
    if (belongs_to_motion(type)) motion_remove(&world->motion, &world->space, index);
    if (type == THUD_CHARACTER) characters_remove(&world->characters, &world->space, index);
    unlist_disabled(world, index);
    if (before.flags & BODY_VEHICLE) vehicle_remove(&world->vehicles, &world->space, index);
    if (before.flags & BODY_MOVING_SENSOR) KEYED_REMOVE(world->queue.sensors.moving, index);
    space_remove(&world->space, index);
    wake_dependents(world, &before);
    return THUD_OK;
}

static thud_body create_body(thud_world *world, thud_body_def def) {
    Body body;
    thud_error error;
    if (!body_from_def(world, &def, &body, &error)) {
        world_fail(world, &error);
        return (thud_body){0};
    }
    if (world_reserve_bodies(world, 1) || reserve_for_body(world, &body)) return (thud_body){0};
    return space_handle(&world->space, add_defined_body(world, &body, &def));
}

thud_body thud_body_create(thud_world *world, const thud_body_def *def) {
    if (!world || !def) {
        world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL");
        return (thud_body){0};
    }
    FloatMode mode = float_mode_enter();
    thud_body body = create_body(world, *def);
    float_mode_leave(mode);
    return body;
}

// For calls that would break a character or a wall.
static uint32_t find_own_body(thud_world *world, thud_body handle, bool characters_too, thud_result *result) {
    uint32_t index = world_find_body(world, handle, "body");
    *result = THUD_ERROR_HANDLE;
    if (index == NO_INDEX) return NO_INDEX;
    const Body *body = space_body(&world->space, index);
    if (body->flags & BODY_BOUNDS)
        *result =
            world_refuse(world, THUD_ERROR_ARGUMENT,
                         "body is one of the world's walls: use thud_world_set_bounds or thud_world_clear_bounds");
    else if (body->type == THUD_CHARACTER && !characters_too)
        *result = world_refuse(world, THUD_ERROR_ARGUMENT,
                               "body is a character: use thud_character_set_def or thud_character_teleport");
    else
        return index;
    return NO_INDEX;
}

thud_result thud_body_destroy(thud_world *world, thud_body body) {
    thud_result result = THUD_OK;
    uint32_t index = find_own_body(world, body, true, &result);
    if (index == NO_INDEX) return result;
    FloatMode mode = float_mode_enter();
    result = world_remove_body(world, index);
    float_mode_leave(mode);
    return result;
}

static thud_result redefine_body(thud_world *world, uint32_t index, thud_body_def def, bool jumps) {
    Space *space = &world->space;
    Body body, before = *space_body(space, index);
    thud_error error;
    def.asleep = false;
    if (!body_from_def(world, &def, &body, &error)) return world_fail(world, &error);
    const char *needs = volume_needs(&body, before.flags);
    if (needs)
        return world_refuse(world, THUD_ERROR_ARGUMENT,
                            "body holds water or a field, so it must be %s: remove that first", needs);
    if (def.type == THUD_PROJECTILE && world->dynamics.rigids.items[index].first_joint != NO_INDEX)
        return world_refuse(world, THUD_ERROR_ARGUMENT,
                            "type is THUD_PROJECTILE, which no joint can hold: destroy the body's joints first");
    // Otherwise its contacts go on, and the event queue hears of no change.
    bool same_role = body.type == before.type && !((body.flags ^ before.flags) & (BODY_SENSOR | BODY_DISABLED));
    bool same_module = body.type == before.type;
    thud_result result = reserve_for_body(world, &body);
    if (result || (result = prepare_parting(world, index, !same_role)) != THUD_OK) return result;

    StepContext sim = world_simulation(world);
    jumps |= !transform_equal(&body.transform, &before.transform) || ((body.flags ^ before.flags) & BODY_DISABLED);
    dynamics_remove_body(&sim, index, same_role);
    if (belongs_to_motion(before.type) && !same_module) motion_remove(&world->motion, space, index);
    bool steered = jumps || !v3_equal(body.velocity, v3_clamp(before.velocity, THUD_MAX_SPEED)) ||
                   !v3_equal(body.angular_velocity, v3_clamp(before.angular_velocity, THUD_MAX_SPIN));
    if (belongs_to_motion(before.type) && same_module && steered) motion_interrupt(&world->motion, space, index);
    if (same_module && belongs_to_motion(body.type)) body.slot = space_body(space, index)->slot;
    unlist_disabled(world, index);
    space_replace(space, index, &body);
    list_extras(world, index, &def);
    if (jumps || !same_role) {
        MovingSensors *sensors = &world->queue.sensors.moving;
        moving_sensors_update(sensors, space, index, moving_sensor_parent(sensors, space, index));
    }
    if (!jumps && body.type != THUD_STATIC) space_body(space, index)->previous = before.previous;
    dynamics_add_body(&sim, index, &def);
    if (belongs_to_motion(body.type)) (same_module ? motion_redefine : motion_add)(&world->motion, space, index, &def);
    if (before.flags & BODY_VEHICLE) vehicle_balance(&world->vehicles, space, vehicle_of(&world->vehicles, index));
    world_disturb(world, index);
    wake_dependents(world, &before);
    wake_dependents(world, space_body(space, index));
    return THUD_OK;
}

static thud_result change_body(thud_world *world, thud_body body, const thud_body_def *def, bool jumps) {
    thud_result result = THUD_OK;
    uint32_t index = find_own_body(world, body, false, &result);
    if (index == NO_INDEX) return result;
    if (!def) return world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL");
    FloatMode mode = float_mode_enter();
    result = redefine_body(world, index, *def, jumps);
    float_mode_leave(mode);
    return result;
}

thud_result thud_body_set_def(thud_world *world, thud_body body, const thud_body_def *def) {
    return change_body(world, body, def, false);
}

thud_result thud_body_teleport(thud_world *world, thud_body body, thud_transform transform) {
    thud_body_def def = thud_body_get_def(world, body);
    if (!def.tag) return THUD_ERROR_HANDLE;
    // A timed move's velocity ends with it.
    if (def.type == THUD_KINEMATIC && thud_move_get_state(world, body).moving) def.velocity = def.spin = v3_splat(0);
    def.position = transform.position;
    def.rotation = transform.rotation;
    def.scale = transform.scale;
    return change_body(world, body, &def, true);
}

thud_result thud_body_set_layers(thud_world *world, thud_body body, uint32_t layers, uint32_t mask) {
    thud_result result = THUD_OK;
    uint32_t index = find_own_body(world, body, true, &result);
    if (index == NO_INDEX) return result;
    FloatMode mode = float_mode_enter();
    if (space_body(&world->space, index)->type == THUD_CHARACTER) {
        space_body(&world->space, index)->layers = layers;
        space_body(&world->space, index)->mask = mask;
        world_disturb(world, index);
        result = THUD_OK;
    } else {
        thud_body_def def = thud_body_get_def(world, body);
        def.layers = layers;
        def.mask = mask;
        result = redefine_body(world, index, def, false);
    }
    float_mode_leave(mode);
    return result;
}
