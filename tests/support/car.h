// A car of 1,200 kg that faces -z, with 2.6 m between its axles and 1.6 m between the wheels of each.
#ifndef SUPPORT_CAR_H
#define SUPPORT_CAR_H

#include "support/bodies.h"

#define CAR_MASS 1200.F
#define CAR_HEIGHT 0.6F // of its origin at rest
enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT };

typedef struct CarDef {
    thud_body_def body;
    thud_wheel_def wheels[4];
    thud_vehicle_def vehicle;
} CarDef;

static inline CarDef car_def(void) {
    CarDef def = {.body = body_def(THUD_DYNAMIC, thud_box(1.6F, 0.5F, 4), 0, CAR_HEIGHT, 0),
                  .vehicle = thud_vehicle_defaults()};
    def.body.mass = CAR_MASS;
    for (int i = 0; i < 4; i++) {
        def.wheels[i] = thud_wheel_defaults();
        def.wheels[i].position = thud_xyz(i % 2 ? 0.8F : -0.8F, -0.25F, i < 2 ? -1.3F : 1.3F);
        def.wheels[i].radius = 0.35F;
        def.wheels[i].steers = i < 2;
        def.wheels[i].drives = true;
    }
    def.vehicle.wheel_count = 4;
    return def;
}

static inline thud_vehicle add_car(thud_world *world, CarDef def) {
    def.vehicle.body = add_body(world, def.body);
    def.vehicle.wheels = def.wheels;
    thud_vehicle car = thud_vehicle_create(world, &def.vehicle);
    if (!car.body.id) fail_msg("%s", thud_world_error(world).message);
    return car;
}

static inline thud_world *world_with_road(float friction) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def road = body_def(THUD_STATIC, thud_plane(), 0, 0, 0);
    road.friction = friction;
    add_body(world, road);
    return world;
}

static inline void drive(thud_world *world, thud_vehicle car, thud_vehicle_input input, int steps) {
    assert_ok(thud_vehicle_set_input(world, car, &input));
    run_steps(world, steps);
}

static inline float speed_of(const thud_world *world, thud_vehicle car) {
    return thud_vehicle_get_state(world, car).speed;
}

#endif
