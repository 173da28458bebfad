// The scene of vehicles, water, fields, explosions and the origin's shift.
#include "one_result/stage.h"

enum { CARS = 6, FLOATS = 24 };

static void add_car(Stage *stage, uint32_t index) {
    thud_body_def chassis = body_at(THUD_DYNAMIC, thud_box(0.8F, 0.25F, 2), 3 * (float)index - 8, 2, 8);
    chassis.mass = 150;
    thud_wheel_def wheels[4];
    for (uint32_t i = 0; i < 4; i++) {
        wheels[i] = thud_wheel_defaults();
        wheels[i].position = thud_xyz(i % 2 ? 0.4F : -0.4F, -0.15F, i < 2 ? -0.65F : 0.65F);
        wheels[i].radius = 0.2F;
        wheels[i].width = index % 3 == 1 ? 0.1F : 0;
        wheels[i].steers = i < 2;
        wheels[i].drives = i >= 2 || index % 2;
    }
    thud_vehicle_def def = thud_vehicle_defaults();
    def.body = add_body(stage, chassis);
    def.wheels = wheels;
    def.wheel_count = 4;
    def.anti_lock = index == 2;
    def.traction_control = index != 3;
    for (uint32_t i = 0; i < 3 && index == 4; i++) def.gears[i] = 2 * (float)(i + 1);
    thud_vehicle_create(stage->world, &def);
}

static thud_body add_sensor(Stage *stage, thud_shape shape, float x, float y, float z) {
    thud_body_def def = body_at(THUD_STATIC, shape, x, y, z);
    def.sensor = true;
    return add_body(stage, def);
}

static void build_action(Stage *stage) {
    for (uint32_t i = 0; i < CARS; i++) add_car(stage, i);
    for (uint32_t i = 0; i < FLOATS; i++) {
        uint32_t row = i / 6;
        thud_body_def def =
            body_at(THUD_DYNAMIC, any_solid(stage, i), 1.5F * (float)(i % 6) - 4, 3, -2 - 1.5F * (float)row);
        def.density = i % 4 ? 500 : 8;
        def.rotation = chance_rotation(&stage->chance);
        add_owner(stage, def);
    }
    add_owner(stage, body_at(THUD_STATIC, terrain(stage), -12, 0, -12));
    thud_water_def water = thud_water_defaults();
    water.flow = thud_xyz(0.5F, 0, 0);
    for (uint32_t i = 0; i < 2; i++)
        thud_body_set_water(stage->world, add_sensor(stage, thud_box(10, 4, 10), i ? 5 : -5, 0.5F, -5), &water);
    thud_field_def field = thud_field_defaults();
    field.pull = 6;
    thud_body_set_field(stage->world, add_sensor(stage, thud_sphere(2.5F), 4, 3, -3), &field);
    thud_body_attach(stage->world, add_sensor(stage, thud_sphere(1), -8, 2, 7), stage->bodies[0]);
    thud_body_set_ignored(stage->world, stage->bodies[0], stage->bodies[1], true);
    thud_world_set_bounds(stage->world, -11, -11, 11, 11);
}

static void drive_action(Stage *stage, uint32_t step) {
    for (uint32_t i = 0; i < CARS; i++) {
        thud_vehicle car = {stage->bodies[i]};
        thud_vec3 controls = chance_vector(&stage->chance, 0.5F);
        thud_vehicle_input input = {0.5F + controls.x, step > 150 ? 1.F : 0.F, controls.z, controls.y > 0.4F, 0};
        if (step % 20 == 0) thud_vehicle_set_input(stage->world, car, &input);
        thud_wheel_state wheel = thud_vehicle_get_wheel(stage->world, car, step % 4);
        see_bytes(stage, &wheel.transform, sizeof wheel.transform);
    }
    thud_explosion_def blast = thud_explosion_defaults();
    blast.centre = thud_xyz(0, 3, -3);
    blast.max_speed = 8;
    if (step == 90) thud_world_explode(stage->world, &blast, NULL, 0, NULL);
    if (step == 120) thud_world_shift_origin(stage->world, thud_xyz(1.3F, 0, -0.7F));
    if (step % 30 == 0) thud_body_set_enabled(stage->world, stage->bodies[CARS], step % 60 == 0);
}

const Scene ACTION = {"action", build_action, drive_action, THUD_EVENT_BEGIN | THUD_EVENT_END};
