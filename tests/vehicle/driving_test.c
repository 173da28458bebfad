// Speeding up, braking and cornering, against the laws of friction and power.
#include "support/car.h"

static thud_vehicle add_moving_car(thud_world *world, CarDef def, float speed) {
    def.body.velocity.z = -speed;
    return add_car(world, def);
}

static void it_speeds_up_by_its_grip_and_then_by_its_power(void **state) {
    (void)state;
    for (int icy = 0; icy < 2; icy++) {
        thud_world *world = world_with_road(icy ? 0.01F : 1);
        CarDef def = car_def();
        def.vehicle.power = 60000;
        def.vehicle.air_drag = 0;
        thud_vehicle car = add_car(world, def);
        drive(world, car, (thud_vehicle_input){.throttle = 1}, 300);
        float speed = speed_of(world, car);
        if (icy) assert_between(speed / (0.1F * GRAVITY * 5), 0.8, 1);
        if (!icy) assert_between(CAR_MASS * speed * speed / 2 / (60000 * 5), 0.75, 1);
        assert_near(position_of(world, car.body).x, 0, 0.05);
        drive(world, car, (thud_vehicle_input){.throttle = -1}, 900);
        assert_between(speed_of(world, car), -40, -5);
        thud_world_destroy(world);
    }
}

static void its_top_speed_is_where_drag_takes_all_the_power(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    def.vehicle.power = 20000;
    def.vehicle.air_drag = 10;
    thud_vehicle car = add_moving_car(world, def, 19);
    drive(world, car, (thud_vehicle_input){.throttle = 1}, 1200);
    float speed = speed_of(world, car), air = 10 * 0.3F * 1.6F * 0.5F * speed * speed;
    assert_near((air + 0.012F * CAR_MASS * GRAVITY) * speed, 20000, 400);
    thud_world_destroy(world);
}

static void it_brakes_as_the_road_allows(void **state) {
    (void)state;
    static const float FRICTIONS[] = {0.04F, 0.5F, 1.4F};
    for (int i = 0; i < 6; i++) {
        thud_world *world = world_with_road(FRICTIONS[i / 2]);
        CarDef def = car_def();
        def.vehicle.anti_lock = i % 2;
        thud_vehicle car = add_moving_car(world, def, 15);
        drive(world, car, (thud_vehicle_input){.brake = 1}, 45);
        float slip = thud_vehicle_get_wheel(world, car, FRONT_LEFT).slip_ratio;
        assert_between(slip, i % 2 ? -0.25 : -1, i % 2 ? -0.02 : -1);
        run_steps(world, 700);
        float least = 15 * 15 / (2 * sqrtf(FRICTIONS[i / 2]) * GRAVITY);
        assert_between(-position_of(world, car.body).z / least, 0.98, 1.22);
        assert_false(is_awake(world, car.body));
        thud_world_destroy(world);
    }
}

static void a_light_brake_slows_it_evenly_to_a_stop(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    thud_vehicle car = add_moving_car(world, car_def(), 5);
    drive(world, car, (thud_vehicle_input){.brake = 0.2F}, 60);
    assert_near(speed_of(world, car), 5 - (0.2F * 1.3F + 0.012F) * GRAVITY / 1.04F, 0.1);
    for (int step = 0; step < 240; step++) {
        run_steps(world, 1);
        assert_between(speed_of(world, car), -0.05, 3);
    }
    assert_false(is_awake(world, car.body));
    thud_world_destroy(world);
}

static void it_turns_about_ackermanns_centre(void **state) {
    (void)state;
    for (int rear = 0; rear < 2; rear++) {
        thud_world *world = world_with_road(1);
        CarDef def = car_def();
        for (int i = 0; i < 4; i++) def.wheels[i].steers = (i >= 2) == rear;
        thud_vehicle car = add_moving_car(world, def, 2);
        drive(world, car, (thud_vehicle_input){.steer = 25 * THUD_DEGREE}, 120);
        float radius = 2.6F / tanf(25 * THUD_DEGREE);
        assert_near(speed_of(world, car) / spin_of(world, car.body).y, radius, 0.03 * radius);
        thud_wheel_state inner = thud_vehicle_get_wheel(world, car, rear ? REAR_LEFT : FRONT_LEFT);
        assert_near(inner.steer, (rear ? -1.F : 1.F) * atan2f(2.6F, radius - 0.8F), 1e-4);
        assert_near(inner.slip_angle, 0, 0.015);
        thud_world_destroy(world);
    }
}

// Whichever wheels drive it, a slalom at full lock and full throttle neither spins it nor rolls it.
static void it_runs_wide_at_the_limit(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        float friction = i < 3 ? 1 : 0.16F;
        thud_world *world = world_with_road(friction);
        CarDef def = car_def();
        for (int k = 0; k < 4; k++) def.wheels[k].drives = i % 3 == 2 || k / 2 == i % 3;
        thud_vehicle car = add_moving_car(world, def, 25);
        float hardest = 0;
        for (int step = 0; step < 360; step++) {
            thud_vec3 before = velocity_of(world, car.body);
            drive(world, car, (thud_vehicle_input){.throttle = 1, .steer = step / 90 % 2 ? 0.3F : -0.3F}, 1);
            thud_body_state body = thud_body_get_state(world, car.body);
            hardest = fmaxf(hardest, thud_length(thud_sub(body.velocity, before)) / STEP_SECONDS);
            assert_between(speed_of(world, car) / thud_length(body.velocity), 0.95, 1.001);
            assert_between(thud_rotate(body.rotation, thud_xyz(0, 1, 0)).y, 0.98, 1.001);
        }
        assert_between(hardest / (sqrtf(friction) * GRAVITY), 0.7, 1.2);
        thud_world_destroy(world);
    }
}

static void the_handbrake_locks_the_rear_and_swings_it_round(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    thud_vehicle car = add_moving_car(world, car_def(), 20);
    drive(world, car, (thud_vehicle_input){.steer = 0.3F, .handbrake = true}, 60);
    assert_near(thud_vehicle_get_wheel(world, car, REAR_LEFT).spin, 0, 0);
    assert_between(thud_vehicle_get_wheel(world, car, REAR_LEFT).slide_speed, 10, 20);
    assert_between(speed_of(world, car) / thud_length(velocity_of(world, car.body)), -1, 0.8);
    thud_world_destroy(world);
}

static void without_traction_control_the_wheels_spin(void **state) {
    (void)state;
    thud_world *world = world_with_road(0.09F);
    CarDef def = car_def();
    def.vehicle.traction_control = false;
    thud_vehicle car = add_car(world, def);
    drive(world, car, (thud_vehicle_input){.throttle = 1}, 120);
    assert_between(thud_vehicle_get_wheel(world, car, REAR_LEFT).slip_ratio, 1, 10);
    assert_near(speed_of(world, car), 2 * 0.85F * 0.3F * GRAVITY, 0.1);
    thud_world_destroy(world);
}

static void gears_change_up_and_down_or_hold(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    memcpy(def.vehicle.gears, (const float[]){10, 18, 28}, 3 * sizeof(float));
    thud_vehicle car = add_car(world, def);
    drive(world, car, (thud_vehicle_input){.throttle = 1, .gear = 1}, 240);
    assert_between(speed_of(world, car), 9.6, 10);
    drive(world, car, (thud_vehicle_input){.throttle = 1}, 600);
    assert_int_equal(thud_vehicle_get_state(world, car).gear, 3);
    assert_between(speed_of(world, car), 27, 28);
    assert_between(thud_vehicle_get_state(world, car).revs, 0.97, 1);
    drive(world, car, (thud_vehicle_input){.brake = 0.5F}, 400);
    assert_int_equal(thud_vehicle_get_state(world, car).gear, 1);
    thud_world_destroy(world);
}

static void tyres_feel_the_material(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    thud_body road;
    thud_world_bodies(world, &road, 1);
    assert_ok(thud_body_set_material(world, road, 4));
    thud_vehicle car = add_car(world, car_def());
    drive(world, car, (thud_vehicle_input){.brake = 1}, 120);
    assert_false(is_awake(world, car.body));
    assert_int_equal(thud_vehicle_get_wheel(world, car, 0).material, 4);
    thud_material_def belt = thud_material_defaults();
    belt.velocity = thud_xyz(3, 0, -4);
    belt.friction = 0.04F;
    assert_ok(thud_world_set_material(world, 4, &belt));
    run_steps(world, 60);
    assert_near(thud_length(velocity_of(world, car.body)), 0.85F * 0.2F * GRAVITY, 0.1);
    run_steps(world, 240);
    assert_vec3_near(velocity_of(world, car.body), belt.velocity, 0.02F);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_speeds_up_by_its_grip_and_then_by_its_power),
        cmocka_unit_test(its_top_speed_is_where_drag_takes_all_the_power),
        cmocka_unit_test(it_brakes_as_the_road_allows),
        cmocka_unit_test(a_light_brake_slows_it_evenly_to_a_stop),
        cmocka_unit_test(it_turns_about_ackermanns_centre),
        cmocka_unit_test(it_runs_wide_at_the_limit),
        cmocka_unit_test(the_handbrake_locks_the_rear_and_swings_it_round),
        cmocka_unit_test(without_traction_control_the_wheels_spin),
        cmocka_unit_test(gears_change_up_and_down_or_hold),
        cmocka_unit_test(tyres_feel_the_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
