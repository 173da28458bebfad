// The monkey's calls on materials, water, fields, explosions, vehicles and the short forms for bodies.
#ifndef SUPPORT_MONKEY_EXTRAS_H
#define SUPPORT_MONKEY_EXTRAS_H

#include "support/monkey.h"

static inline thud_body any_sensor(Monkey *monkey) {
    thud_body body = any_body(monkey);
    for (int tries = 0; tries < 12 && !thud_body_get_def(monkey->world, body).sensor; tries++) body = any_body(monkey);
    return body;
}

// The corner at the field's origin stays, since the checks look for the body there.
static inline thud_result call_edit_field(Monkey *monkey) {
    thud_body body = any_body(monkey);
    for (int tries = 0; tries < 12 && thud_body_get_def(monkey->world, body).shape.kind != THUD_SHAPE_HEIGHT_FIELD;
         tries++)
        body = any_body(monkey);
    float height = any_float(monkey, -0.5F, 0.5F);
    thud_height_field_edit edit = {
        .column = 2, .row = any_below(monkey, 4), .columns = 1, .rows = 1, .heights = &height};
    return thud_body_edit_height_field(monkey->world, body, &edit);
}

static inline thud_result call_edit_body(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_body body = any_body(monkey), other = any_body(monkey);
    bool yes = !one_in(monkey, 3);
    switch (any_below(monkey, 9)) {
    case 8:
        return call_edit_field(monkey);
    case 0:
    case 1:
        return thud_body_set_enabled(world, body, yes);
    case 2:
    case 3:
        return thud_body_set_ignored(world, body, other, yes);
    case 4:
        return thud_body_attach(world, any_sensor(monkey), yes ? other : (thud_body){0});
    case 5:
        return thud_body_set_mass(world, body, any_float(monkey, 1, 1000));
    case 6:
        return thud_body_set_material(world, body, any_below(monkey, 4));
    default:
        return thud_body_follow(world, body, any_transform(monkey), 0.2F);
    }
}

static inline thud_result call_material(Monkey *monkey) {
    thud_material_def def = thud_material_defaults();
    def.friction = now_and_then(monkey, THUD_FROM_BODY, 0, 2);
    def.bounce = now_and_then(monkey, THUD_FROM_BODY, 0, 1);
    def.traction = now_and_then(monkey, INFINITY, 0, 10);
    def.velocity = any_vector(monkey, 1);
    def.friction_combine = (thud_combine)any_below(monkey, goes_wild(monkey) ? 7 : 5);
    uint32_t id = any_below(monkey, 4);
    return thud_world_set_material(monkey->world, id, one_in(monkey, 5) ? NULL : &def);
}

static inline thud_result call_surroundings(Monkey *monkey) {
    thud_world *world = any_world(monkey);
    thud_body sensor = any_sensor(monkey);
    thud_vec3 vector = any_vector(monkey, 3);
    float amount = any_float(monkey, 0, 10);
    bool removes = one_in(monkey, 6);
    thud_water_def water = thud_water_defaults();
    thud_field_def field = thud_field_defaults();
    thud_explosion_def blast = thud_explosion_defaults();
    switch (any_below(monkey, 8)) {
    case 0:
    case 1:
        water.flow = vector;
        water.density = 300 * amount;
        water.drag = now_and_then(monkey, 1, 0, 5);
        return thud_body_set_water(world, sensor, removes ? NULL : &water);
    case 2:
    case 3:
        field.gravity = vector;
        field.pull = amount;
        return thud_body_set_field(world, sensor, removes ? NULL : &field);
    case 4:
        blast.centre = vector;
        blast.impulse = 100 * amount;
        blast.radius = now_and_then(monkey, 3, 0, 9);
        return thud_world_explode(world, &blast, NULL, 0, NULL);
    case 5:
        return thud_world_shift_origin(world, thud_scale(vector, 0.1F));
    default:
        return call_material(monkey);
    }
}

static inline thud_result call_create_vehicle(Monkey *monkey) {
    thud_wheel_def wheels[6];
    thud_vehicle_def def = thud_vehicle_defaults();
    def.body = any_body_of(monkey, THUD_DYNAMIC);
    def.wheels = wheels;
    def.wheel_count = any_below(monkey, LENGTH_OF(wheels) + 1);
    def.power = now_and_then(monkey, def.power, 0, 1e5F);
    def.anti_roll = now_and_then(monkey, def.anti_roll, 0, 2);
    def.gears[0] = now_and_then(monkey, 0, 1, 5);
    def.gears[1] = 2 * def.gears[0];
    def.anti_lock = one_in(monkey, 2);
    def.traction_control = one_in(monkey, 2);
    for (size_t i = 0; i < def.wheel_count; i++) {
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = any_vector(monkey, 0.8F);
        wheels[i].radius = any_float(monkey, 0.2F, 0.8F);
        wheels[i].width = now_and_then(monkey, 0, 0.05F, 0.4F);
        wheels[i].travel = now_and_then(monkey, 0, 0.05F, 0.4F);
        wheels[i].frequency = now_and_then(monkey, 0, 0.5F, 5);
        wheels[i].friction = now_and_then(monkey, 1, 0, 2);
        wheels[i].steers = one_in(monkey, 2);
        wheels[i].drives = one_in(monkey, 2);
    }
    return result_of_creating(monkey, thud_vehicle_create(monkey->world, or_null(monkey, &def)).body.id);
}

static inline thud_result call_vehicle(Monkey *monkey) {
    thud_vehicle vehicles[MONKEY_BODIES];
    uint32_t count = (uint32_t)thud_world_vehicles(monkey->world, vehicles, MONKEY_BODIES);
    if (!count || one_in(monkey, 3)) return call_create_vehicle(monkey);
    thud_vehicle vehicle = vehicles[any_below(monkey, count)];
    if (one_in(monkey, 8)) return thud_vehicle_destroy(monkey->world, vehicle);
    thud_vec3 controls = any_vector(monkey, 1);
    thud_vehicle_input input = {controls.x, controls.y > 0 ? controls.y : 0, controls.z, one_in(monkey, 5), 0};
    return thud_vehicle_set_input(any_world(monkey), vehicle, &input);
}

#endif
