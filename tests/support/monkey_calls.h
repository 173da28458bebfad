// The calls that a monkey makes. Each makes one call that may change the world, and gives its result.
#ifndef SUPPORT_MONKEY_CALLS_H
#define SUPPORT_MONKEY_CALLS_H

#include "support/monkey_extras.h"

static inline void vary_place(Monkey *monkey, thud_body_def *def) {
    thud_transform place = any_transform(monkey);
    def->position = place.position, def->rotation = place.rotation, def->scale = place.scale;
}

static inline thud_result call_create_character(Monkey *monkey, thud_body *slot) {
    thud_character_def def = thud_character_defaults();
    def.position = any_point(monkey);
    vary_character(monkey, &def);
    *slot = thud_character_create(monkey->world, or_null(monkey, &def)).body;
    return result_of_creating(monkey, slot->id);
}

static inline thud_result call_create_or_destroy(Monkey *monkey) {
    thud_body *slot = &monkey->bodies[any_below(monkey, MONKEY_BODIES)];
    if (thud_body_exists(monkey->world, *slot)) return thud_body_destroy(monkey->world, *slot);
    if (one_in(monkey, 10)) return call_create_character(monkey, slot);
    thud_body_def def = thud_body_defaults();
    def.type = any_type(monkey), def.shape = any_shape(monkey), def.user_data = monkey->calls;
    vary_place(monkey, &def);
    vary_body(monkey, &def);
    if (def.type != THUD_STATIC && one_in(monkey, 3))
        def.velocity = any_vector(monkey, def.type == THUD_KINEMATIC ? 1 : 20), def.spin = any_vector(monkey, 5);
    *slot = thud_body_create(monkey->world, or_null(monkey, &def));
    return result_of_creating(monkey, slot->id);
}

static inline thud_result call_change_body(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_body body = any_body(monkey);
    uint32_t layers = any_layers(monkey, 1);
    switch (any_below(monkey, 8)) {
    case 0:
        return thud_body_set_type(world, body, any_type(monkey));
    case 1:
        return thud_body_teleport(world, body, any_transform(monkey));
    case 2:
        return thud_body_set_layers(world, body, layers, any_layers(monkey, UINT32_MAX));
    case 3:
        return one_in(monkey, 2) ? thud_body_wake(world, body) : thud_body_set_user_data(world, body, layers);
    case 4:
        return thud_body_destroy(world, body);
    default:
        break;
    }
    thud_body_def def = thud_body_get_def(world, body);
    if (one_in(monkey, 3)) def.type = any_type(monkey);
    if (one_in(monkey, 3)) def.shape = any_shape(monkey);
    if (one_in(monkey, 3)) vary_place(monkey, &def);
    if (one_in(monkey, 2)) vary_body(monkey, &def);
    return thud_body_set_def(world, body, or_null(monkey, &def));
}

static inline thud_result call_push_body(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_body body = one_in(monkey, 2) ? any_body(monkey) : any_body_of(monkey, THUD_DYNAMIC);
    thud_vec3 amount = any_vector(monkey, 1000), point = any_point(monkey);
    switch (any_below(monkey, 7)) {
    case 0:
        return thud_body_add_force(world, body, amount);
    case 1:
        return thud_body_add_force_at(world, body, amount, point);
    case 2:
        return thud_body_add_torque(world, body, amount);
    case 3:
        return thud_body_add_impulse(world, body, amount);
    case 4:
        return thud_body_add_impulse_at(world, body, amount, point);
    case 5:
        return thud_body_add_angular_impulse(world, body, amount);
    default:
        return thud_body_set_velocity(world, body, any_vector(monkey, 4), point);
    }
}

static inline thud_result call_move(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_body body = any_body_of(monkey, one_in(monkey, 3) ? THUD_PROJECTILE : THUD_KINEMATIC);
    thud_vec3 along = any_vector(monkey, 2), about = any_vector(monkey, 2);
    if (one_in(monkey, 6)) return thud_move_cancel(world, body);
    if (one_in(monkey, 6))
        return thud_body_steer(world, body, (thud_steering){along.x, along.y, along.z, about.x, about.y, about.z});
    thud_move_def def = thud_move_defaults();
    thud_transform target = any_transform(monkey);
    def.seconds = any_float(monkey, 0, 1), def.elapsed = now_and_then(monkey, 0, 0, 0.5F);
    def.ease = (thud_ease)any_below(monkey, goes_wild(monkey) ? 3 : 2);
    def.to_position = one_in(monkey, 2), def.to_rotation = one_in(monkey, 3), def.to_scale = one_in(monkey, 4);
    if (def.to_position || goes_wild(monkey)) def.position = target.position;
    if (def.to_rotation) def.rotation = target.rotation;
    if (def.to_scale) def.scale = target.scale;
    if (one_in(monkey, 4)) def.about_pivot = true, def.pivot = any_point(monkey);
    if (one_in(monkey, 3)) def.front = along.x, def.right = along.y, def.up = along.z;
    if (one_in(monkey, 3)) def.yaw = about.x, def.pitch = about.y, def.roll = about.z;
    if (one_in(monkey, 4)) def.axis = along, def.angle = about.x;
    return thud_move_start(world, body, or_null(monkey, &def));
}

static inline thud_result call_create_joint(Monkey *monkey, thud_joint *slot) {
    thud_joint_def def = thud_joint_defaults();
    def.type = (thud_joint_type)any_below(monkey, goes_wild(monkey) ? 11 : THUD_JOINT_PULLEY + 1);
    if (!one_in(monkey, 4)) def.a = any_body(monkey);
    def.b = one_in(monkey, 4) ? any_body(monkey) : any_body_of(monkey, THUD_DYNAMIC);
    def.anchor = thud_add(thud_body_transform(monkey->world, def.b).position, any_vector(monkey, 1));
    if (def.type == THUD_JOINT_PULLEY) def.pulley_a = def.pulley_b = any_point(monkey);
    if (def.type == THUD_JOINT_FREE) def.drive = any_drive(monkey);
    if (def.type >= THUD_JOINT_GEAR) def.ratio = any_float(monkey, 0.3F, 3);
    if (def.type == THUD_JOINT_DISTANCE || def.type == THUD_JOINT_PULLEY)
        def.anchor_b = thud_add(def.anchor, any_vector(monkey, 1));
    if (def.type == THUD_JOINT_BALL) def.cone_angle = now_and_then(monkey, THUD_PI, 0, 2);
    def.axis = any_vector(monkey, 1), def.collide = one_in(monkey, 3);
    if (one_in(monkey, 2)) def.limits = any_limits(monkey);
    if (one_in(monkey, 3)) def.motor = any_motor(monkey);
    if (one_in(monkey, 3)) def.spring = any_spring(monkey);
    def.break_force = now_and_then(monkey, 0, 0, 1e4F), def.break_torque = now_and_then(monkey, 0, 0, 1e4F);
    *slot = thud_joint_create(monkey->world, or_null(monkey, &def));
    return result_of_creating(monkey, slot->id);
}

static inline thud_result call_joint(Monkey *monkey) {
    thud_joint *slot = &monkey->joints[any_below(monkey, MONKEY_JOINTS)];
    if (!thud_joint_exists(monkey->world, *slot)) return call_create_joint(monkey, slot);
    thud_world *world = any_world(monkey);
    thud_joint joint = one_in(monkey, 4) ? any_joint(monkey) : *slot;
    thud_joint_axis axis = (thud_joint_axis)any_below(monkey, goes_wild(monkey) ? 8 : THUD_AXIS_COUNT);
    switch (any_below(monkey, 6)) {
    case 3:
        return thud_joint_set_axis(world, joint, axis, any_axis(monkey));
    case 4:
        return thud_joint_set_drive(world, joint, any_drive(monkey));
    case 0:
        return thud_joint_set_limits(world, joint, any_limits(monkey));
    case 1:
        return thud_joint_set_motor(world, joint, any_motor(monkey));
    case 2:
        return thud_joint_set_spring(world, joint, any_spring(monkey));
    default:
        return thud_joint_destroy(world, joint);
    }
}

static inline thud_result call_character(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_character character = any_character(monkey);
    thud_character_def def = thud_character_get_def(world, character);
    thud_vec3 vector = any_vector(monkey, 3);
    float seconds = any_float(monkey, 0, 0.05F);
    switch (any_below(monkey, 12)) {
    case 0:
        return thud_character_move(world, character, any_input(monkey), seconds);
    case 1:
        return thud_character_replay(world, character, any_input(monkey), seconds);
    case 2:
        return thud_character_teleport(world, character, any_point(monkey));
    case 3:
        return thud_character_push(world, character, vector);
    case 4:
        return (one_in(monkey, 2) ? thud_character_turn : thud_character_look)(world, character, vector.x, vector.y);
    case 5:
        return thud_character_save(world, character, &monkey->saved_character);
    case 6:
        return thud_character_restore(world, character, or_null(monkey, &monkey->saved_character));
    case 7:
        vary_character(monkey, &def);
        return thud_character_set_def(world, character, or_null(monkey, &def));
    case 8:
        return thud_character_set_velocity(world, character, vector, any_vector(monkey, 3));
    default:
        return thud_character_steer(world, character, any_input(monkey));
    }
}

static inline thud_result call_world(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_vec3 low = any_between(monkey, -6, -2), high = any_between(monkey, 2, 6);
    switch (any_below(monkey, 5)) {
    case 0:
        return thud_world_set_gravity(world, thud_xyz(0, low.x - high.x, now_and_then(monkey, 0, -3, 3)));
    case 1:
        return thud_world_clear_bounds(world);
    case 2:
        return thud_world_set_events(world, any_below(monkey, 256) | THUD_EVENT_BEGIN | THUD_EVENT_END);
    default:
        return thud_world_set_bounds(world, low.x, low.z, high.x, high.z);
    }
}

static inline void draw_nothing(void *context, thud_vec3 from, thud_vec3 to, uint32_t colour) {
    (void)context, (void)from, (void)to, (void)colour;
}

// What is found goes into the digest, so that it too must repeat.
static inline thud_result call_query(Monkey *monkey) {
    const thud_world *world = any_world(monkey);
    thud_filter filter = {.kinds = any_below(monkey, 128)};
    filter.ignore = any_body(monkey);
    thud_transform place = any_transform(monkey);
    thud_shape shape = any_shape(monkey);
    thud_vec3 way = any_vector(monkey, 5);
    thud_ray ray = {place.position, way, any_float(monkey, 0, 20)};
    thud_hit hits[4] = {0};
    size_t found = thud_cast_ray(world, ray, &filter, &hits[0]);
    found += thud_cast_ray_any(world, ray, &filter);
    found += thud_cast_ray_all(world, ray, &filter, &hits[1], 1);
    found += thud_cast_rays(world, &ray, 1, &filter, &hits[1]);
    found += thud_sweep(world, shape, place, way, &filter, &hits[2]);
    found += thud_overlap(world, shape, place, &filter, NULL, 0);
    found += thud_closest_point(world, place.position, ray.length, &filter, &hits[3]);
    thud_body body = any_body(monkey);
    thud_contact contacts[4];
    found += thud_body_contacts(world, body, contacts, LENGTH_OF(contacts));
    found += thud_world_water_at(world, place.position, NULL) + (thud_body_submerged(world, body) > 0.5F);
    for (uint32_t i = 0; i < LENGTH_OF(hits); i++) monkey->digest = monkey->digest * 31 + hits[i].body.id + found;
    if (!one_in(monkey, 8)) return THUD_OK;
    return thud_world_draw(world, &(thud_draw){.line = draw_nothing, .flags = THUD_DRAW_ALL});
}

static inline thud_result call_step(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    if (one_in(monkey, 2)) return thud_world_step(world);
    return thud_world_advance(world, any_float(monkey, 0, 6 * thud_world_step_seconds(monkey->world)));
}

typedef struct MonkeyCall {
    const char *name;
    thud_result (*make)(Monkey *monkey);
    uint32_t weight;
} MonkeyCall;

static inline const MonkeyCall *any_call(Monkey *monkey) {
    static const MonkeyCall calls[] = {{"step", call_step, 30},
                                       {"create or destroy", call_create_or_destroy, 22},
                                       {"change a body", call_change_body, 14},
                                       {"push a body", call_push_body, 7},
                                       {"move", call_move, 5},
                                       {"joint", call_joint, 8},
                                       {"character", call_character, 8},
                                       {"world", call_world, 2},
                                       {"query", call_query, 4},
                                       {"edit a body", call_edit_body, 8},
                                       {"surroundings", call_surroundings, 7},
                                       {"vehicle", call_vehicle, 5}};
    const MonkeyCall *call = calls;
    for (uint32_t lot = any_below(monkey, 120); lot >= call->weight; call++) lot -= call->weight;
    return call;
}

#endif
