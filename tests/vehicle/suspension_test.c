// What a vehicle stands on, lands on and sleeps on.
#include "support/car.h"

#include <stdlib.h>

static void loads_balance_about_the_centre_of_mass(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    def.body.custom_centre = true;
    def.body.centre = thud_xyz(0, 0, -0.65F);
    thud_vehicle car = add_car(world, def);
    for (int round = 0; round < 2; round++) {
        run_steps(world, 90);
        float weight = (round ? 3 : 1) * CAR_MASS * GRAVITY;
        assert_false(is_awake(world, car.body));
        assert_vec3_near(position_of(world, car.body), thud_xyz(0, CAR_HEIGHT, 0), 0.003F);
        assert_near(thud_vehicle_get_wheel(world, car, FRONT_LEFT).load, 0.375F * weight, 0.005F * weight);
        assert_near(thud_vehicle_get_wheel(world, car, REAR_RIGHT).load, 0.125F * weight, 0.005F * weight);
        assert_vec3_near(thud_vehicle_get_wheel(world, car, REAR_RIGHT).transform.position, thud_xyz(0.8F, 0.35F, 1.3F),
                         0.003F);
        assert_ok(thud_body_set_mass(world, car.body, 3 * CAR_MASS));
    }
    thud_world_destroy(world);
}

static void cargo_sinks_it_by_hookes_law(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    for (int i = 0; i < 4; i++) def.wheels[i].frequency = 2;
    thud_vehicle car = add_car(world, def);
    thud_body_def cargo = crate_def(0, 1.35F, 0);
    cargo.mass = 600;
    add_body(world, cargo);
    run_steps(world, 180);
    float sag = 600 * GRAVITY / (CAR_MASS * 16 * THUD_PI * THUD_PI);
    assert_near(position_of(world, car.body).y, CAR_HEIGHT - sag, 0.002);
    assert_near(thud_vehicle_get_wheel(world, car, 0).compression, sag, 0.002);
    thud_world_destroy(world);
}

static void overloaded_it_stands_and_brakes_on_its_bump_stops(void **state) {
    (void)state;
    thud_world *world = world_with_road(0.25F);
    thud_vehicle car = add_car(world, car_def());
    thud_joint_def strap = thud_joint_defaults();
    strap.type = THUD_JOINT_FIXED;
    strap.a = car.body;
    thud_body_def cargo = body_def(THUD_DYNAMIC, thud_box(1.6F, 0.3F, 4), 0, CAR_HEIGHT, 0);
    cargo.mass = 5 * CAR_MASS;
    strap.b = add_body(world, cargo);
    strap.anchor = cargo.position;
    add_joint(world, strap);
    drive(world, car, (thud_vehicle_input){.brake = 1}, 120);
    assert_near(position_of(world, car.body).y, CAR_HEIGHT - 0.21F, 0.01);
    float load = 0;
    for (size_t i = 0; i < 4; i++) load += thud_vehicle_get_wheel(world, car, i).load;
    assert_near(load / (6 * CAR_MASS * GRAVITY), 1, 0.02);
    assert_ok(thud_body_set_velocity(world, car.body, thud_xyz(0, 0, -10), ZERO));
    assert_ok(thud_body_set_velocity(world, strap.b, thud_xyz(0, 0, -10), ZERO));
    run_steps(world, 60);
    assert_near(speed_of(world, car), 10 - 0.85F * 0.5F * GRAVITY, 0.4);
    thud_world_destroy(world);
}

static float roll_in_a_turn(float anti_roll) {
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    def.vehicle.anti_roll = anti_roll;
    def.body.velocity.z = -10;
    thud_vehicle car = add_car(world, def);
    drive(world, car, (thud_vehicle_input){.steer = 0.1F}, 120);
    float roll = thud_vehicle_get_wheel(world, car, FRONT_RIGHT).compression;
    thud_world_destroy(world);
    return roll;
}

// A bar as stiff as the springs acts on twice the compression, so it triples the stiffness in roll.
static void an_anti_roll_bar_stiffens_it_in_roll(void **state) {
    (void)state;
    assert_near(roll_in_a_turn(0) / roll_in_a_turn(1), 3, 0.3);
}

static void a_hard_landing_ends_on_the_bump_stops(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    CarDef def = car_def();
    def.body.position.y = 30;
    thud_vehicle car = add_car(world, def);
    float lowest = 30, rebound = 0;
    for (int step = 0; step < 400; step++) {
        run_steps(world, 1);
        lowest = fminf(lowest, position_of(world, car.body).y);
        if (lowest < CAR_HEIGHT) rebound = fmaxf(rebound, position_of(world, car.body).y);
    }
    assert_near(lowest, CAR_HEIGHT - 0.21F, 0.02);
    assert_between(rebound, CAR_HEIGHT, CAR_HEIGHT + 0.2F);
    assert_false(is_awake(world, car.body));
    thud_world_destroy(world);
}

static void it_parks_on_a_hill_with_any_way_up(void **state) {
    (void)state;
    Chance chance = {4};
    for (int round = 0; round < 8; round++) {
        thud_quat up = chance_rotation(&chance);
        thud_vec3 across = chance_vector(&chance, 1);
        thud_quat lean = thud_quat_multiply(up, thud_quat_about(thud_xyz(across.x, 0, across.z), 20 * THUD_DEGREE));
        thud_world_def world_def = thud_world_defaults();
        world_def.gravity = thud_rotate(up, world_def.gravity);
        thud_world *world = thud_world_create(&world_def, NULL);
        thud_body_def hill = body_def(THUD_STATIC, thud_plane(), 0, 0, 0);
        hill.rotation = lean;
        hill.friction = 1;
        add_body(world, hill);
        CarDef def = car_def();
        def.body.rotation = lean;
        def.body.position = thud_rotate(lean, def.body.position);
        thud_vehicle car = add_car(world, def);
        drive(world, car, (thud_vehicle_input){.brake = round % 2 ? 0 : 0.5F, .handbrake = round % 2}, 240);
        assert_false(is_awake(world, car.body));
        assert_vec3_near(position_of(world, car.body), def.body.position, 0.06F);
        drive(world, car, (thud_vehicle_input){0}, 120);
        thud_vec3 front = thud_rotate(thud_body_get_state(world, car.body).rotation, thud_xyz(0, 0, -1));
        assert_near(speed_of(world, car), 2 * thud_dot(world_def.gravity, front) / 1.04F, 0.4);
        thud_world_destroy(world);
    }
}

static void it_shares_momentum_with_a_raft_on_ice(void **state) {
    (void)state;
    thud_world *world = world_with_road(0);
    thud_body_def deck = body_def(THUD_DYNAMIC, thud_box(6, 0.4F, 40), 0, 0.2F, 0);
    deck.mass = 2 * CAR_MASS;
    deck.friction = 1;
    thud_body raft = add_body(world, deck);
    CarDef def = car_def();
    def.body.position.y += 0.4F;
    def.vehicle.air_drag = 0;
    thud_vehicle car = add_car(world, def);
    run_steps(world, 120);
    assert_int_equal(thud_world_stats(world).awake, 0);
    thud_contact floor;
    assert_int_equal(thud_body_contacts(world, raft, &floor, 1), 1);
    assert_near(floor.impulse / STEP_SECONDS, 3 * CAR_MASS * GRAVITY, 300);
    drive(world, car, (thud_vehicle_input){.throttle = 0.5F}, 60);
    assert_between(speed_of(world, car), 3, 5);
    assert_near(2 * velocity_of(world, raft).z, -velocity_of(world, car.body).z, 0.01);
    thud_world_destroy(world);
}

static void it_wakes_when_its_ground_moves_or_goes(void **state) {
    (void)state;
    for (int how = 0; how < 5; how++) {
        thud_world *world = world_with_road(1);
        thud_body_type type = how == 0 ? THUD_KINEMATIC : how == 1 ? THUD_DYNAMIC : THUD_STATIC;
        thud_body deck = add_body(world, body_def(type, thud_box(6, 1, 6), 0, 0.5F, 0));
        CarDef def = car_def();
        def.body.position.y += 1;
        thud_vehicle car = add_car(world, def);
        run_steps(world, 120);
        assert_false(is_awake(world, car.body));
        if (how < 2) assert_ok(thud_body_set_velocity(world, deck, thud_xyz(how ? 3 : 1, 0, 0), ZERO));
        if (how == 2) assert_ok(thud_body_destroy(world, deck));
        if (how == 3) assert_ok(thud_body_set_enabled(world, deck, false));
        if (how == 4) assert_ok(thud_body_set_ignored(world, deck, car.body, true));
        run_steps(world, 150);
        if (how < 2) assert_between(position_of(world, car.body).x, 0.1, position_of(world, deck).x);
        if (how >= 2) assert_near(position_of(world, car.body).y, CAR_HEIGHT, 0.01);
        thud_world_destroy(world);
    }
}

static void a_wide_wheel_bridges_a_gap_that_a_ray_falls_into(void **state) {
    (void)state;
    for (int wide = 0; wide < 2; wide++) {
        thud_world *world = thud_world_create(NULL, NULL);
        add_body(world, body_def(THUD_STATIC, thud_box(9, 2, 10), 0, -1, -6.4F));
        add_body(world, body_def(THUD_STATIC, thud_box(9, 2, 10), 0, -1, 3.8F));
        CarDef def = car_def();
        for (int i = 0; i < 4; i++) def.wheels[i].width = wide ? 0.2F : 0;
        thud_vehicle car = add_car(world, def);
        drive(world, car, (thud_vehicle_input){.brake = 1}, 20);
        assert_int_equal(thud_vehicle_get_state(world, car).wheels_grounded, wide ? 4 : 2);
        if (wide)
            assert_near(thud_vehicle_get_wheel(world, car, 0).transform.position.y, sqrtf(0.35F * 0.35F - 0.01F), 0.01);
        thud_world_destroy(world);
    }
}

static thud_shape rough_ground(Chance *chance, float size) {
    enum { SIDE = 24 };
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = chance_between(chance, -0.3F, 0.3F) * size;
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights;
    def.rows = def.columns = SIDE;
    def.spacing_x = def.spacing_z = 4 * size;
    return thud_height_field_create(&def, NULL, NULL);
}

// From toys to trucks, thrown at rough ground with the engine off.
static void a_coasting_vehicle_gains_no_energy_and_comes_to_rest(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        Chance chance = {seed};
        float size = powf(10, chance_between(&chance, -1, 0.5F));
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body_def ground = body_def(THUD_STATIC, rough_ground(&chance, size), -46 * size, 0, -46 * size);
        add_body(world, ground);
        thud_shape_release(&ground.shape);
        CarDef def = car_def();
        thud_vec3 extents = thud_scale(def.body.shape.size, size);
        def.body.shape = thud_box(extents.x, extents.y, extents.z);
        def.body.mass *= size * size * size;
        def.body.position.y = 2.5F * size;
        def.body.velocity = thud_scale(chance_vector(&chance, 5), sqrtf(size));
        def.body.spin = thud_scale(chance_vector(&chance, 1), 1 / sqrtf(size));
        for (int i = 0; i < 4; i++) {
            def.wheels[i].position = thud_scale(def.wheels[i].position, size);
            def.wheels[i].radius *= size;
            def.wheels[i].width = seed % 3 ? 0 : 0.2F * size;
        }
        thud_vehicle car = add_car(world, def);
        float least = INFINITY, steer = chance_between(&chance, -0.5F, 0.5F);
        for (int step = 0; step < 600; step++) {
            drive(world, car, (thud_vehicle_input){.steer = steer, .brake = step < 180 ? 0 : 1}, 1);
            thud_body_state body = thud_body_get_state(world, car.body);
            float height =
                body.centre.y + kinetic_energy(body, box_inertia(body.mass, extents)) / (body.mass * GRAVITY);
            // The springs and the wheels' spin hold some, and give it back.
            assert_between(height, -size, least + 0.35F * size);
            least = fminf(least, height);
        }
        assert_false(is_awake(world, car.body));
        thud_world_destroy(world);
    }
}

static void bad_vehicles_are_refused(void **state) {
    (void)state;
    thud_world *world = world_with_road(1);
    thud_vehicle car = add_car(world, car_def());
    thud_wheel_def wheels[4];
    thud_vehicle_def def = thud_vehicle_get_def(world, car, wheels, 4);
    uint64_t hash = thud_world_hash(world);
    wheels[2].radius = 0;
    assert_int_equal(thud_vehicle_create(world, &def).body.id, 0);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "wheels[2].radius is 0: give the wheel one");
    wheels[2].radius = 0.35F;
    thud_world_bodies(world, &def.body, 1);
    assert_int_equal(thud_vehicle_create(world, &def).body.id, 0);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "must be dynamic");
    assert_int_equal(thud_vehicle_set_input(world, (thud_vehicle){def.body}, &(thud_vehicle_input){0}),
                     THUD_ERROR_HANDLE);
    assert_int_equal(thud_vehicle_set_input(world, car, &(thud_vehicle_input){.steer = 20}), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_vehicle_set_input(world, car, &(thud_vehicle_input){.gear = 1}), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_world_hash(world), hash);
    assert_ok(thud_vehicle_destroy(world, car));
    assert_int_equal(thud_world_vehicles(world, NULL, 0), 0);
    run_steps(world, 60);
    assert_near(position_of(world, car.body).y, 0.25, 0.01);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_balance_about_the_centre_of_mass),
        cmocka_unit_test(cargo_sinks_it_by_hookes_law),
        cmocka_unit_test(overloaded_it_stands_and_brakes_on_its_bump_stops),
        cmocka_unit_test(an_anti_roll_bar_stiffens_it_in_roll),
        cmocka_unit_test(a_hard_landing_ends_on_the_bump_stops),
        cmocka_unit_test(it_parks_on_a_hill_with_any_way_up),
        cmocka_unit_test(it_shares_momentum_with_a_raft_on_ice),
        cmocka_unit_test(it_wakes_when_its_ground_moves_or_goes),
        cmocka_unit_test(a_wide_wheel_bridges_a_gap_that_a_ray_falls_into),
        cmocka_unit_test(a_coasting_vehicle_gains_no_energy_and_comes_to_rest),
        cmocka_unit_test(bad_vehicles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
