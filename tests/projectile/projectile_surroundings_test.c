// Projectiles in fields and water, on materials, and far from the origin; following a pose.
#include "support/motion_kit.h"

static thud_body add_sensor(thud_world *world, thud_shape shape, thud_vec3 position) {
    thud_body_def def = body_of(THUD_STATIC, shape, position);
    def.sensor = true;
    return add(world, def);
}

static void falls_by_the_field_and_wakes_when_that_changes(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add(world, body_of(THUD_STATIC, thud_box(1, 20, 20), V(5.5, 0, 0)));
    thud_body zone = add_sensor(world, thud_box(40, 40, 40), V(0, 0, 0));
    thud_field_def field = thud_field_defaults();
    field.gravity = V(4, 0, 0);
    assert_ok(thud_body_set_field(world, zone, &field));
    thud_body shot = add(world, shot_of(thud_sphere(0.1F), V(0, 0, 0), V(0, 0, 0), 0));
    run_seconds(world, 1);
    assert_vec3_near(position_of(world, shot), V(2, 0, 0), 1e-4F);
    run_seconds(world, 2);
    assert_false(thud_body_get_state(world, shot).awake);
    assert_ok(thud_body_teleport(world, zone, thud_transform_at(V(100, 0, 0))));
    run_seconds(world, 1);
    assert_near(position_of(world, shot).y, -GRAVITY / 2, 1e-3);
    thud_world_destroy(world);
}

static void floats_or_sinks_by_its_density_and_drifts_with_the_flow(void **state) {
    (void)state;
    static const struct {
        float radius, density, height;
    } cases[] = {{0.5F, 250, 0.1736F}, {0.1F, 500, 0}, {0.005F, 28, 0.004F}, {0.1F, 8000, -2.899F}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        thud_world *world = make_world(60, GRAVITY);
        add(world, body_of(THUD_STATIC, thud_plane(), V(0, -3, 0)));
        thud_water_def water = thud_water_defaults();
        water.flow = V(0.3, 0, 0);
        assert_ok(thud_body_set_water(world, add_sensor(world, thud_box(40, 4, 40), V(0, -2, 0)), &water));
        thud_body_def def = shot_of(thud_sphere(cases[i].radius), V(0, 1, 0), V(0, 0, 0), 0);
        def.density = cases[i].density;
        thud_body shot = add(world, def);
        run_seconds(world, 15);
        assert_near(position_of(world, shot).y, cases[i].height, 0.002);
        assert_near(velocity_of(world, shot).x, cases[i].density < 1000 ? 0.3 : 0, 0.01);
        thud_world_destroy(world);
    }
}

static void takes_friction_and_a_belt_from_the_material(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    thud_body_def floor = body_of(THUD_STATIC, tiled_sheet(100), V(0, 0, 0));
    floor.material = 3;
    add(world, floor);
    thud_material_def material = thud_material_defaults();
    material.friction = 0.02F; // with its own, 0.1
    assert_ok(thud_world_set_material(world, 3, &material));
    thud_body shot = add(world, shot_of(thud_sphere(0.1F), V(0, 0.101, 0), V(3, 0, 0), 0));
    run_seconds(world, 4);
    assert_near(position_of(world, shot).x, 3 * 3 / (2 * 0.1F * GRAVITY), 0.02);
    assert_false(thud_body_get_state(world, shot).awake);
    material.velocity = V(0, 0, 1);
    assert_ok(thud_world_set_material(world, 3, &material));
    run_seconds(world, 5);
    assert_near(position_of(world, shot).z, 5 - 1 / (2 * 0.1F * GRAVITY), 0.02);
    material.velocity = V(0, 0, 0);
    material.friction_combine = THUD_COMBINE_MINIMUM;
    assert_ok(thud_world_set_material(world, 3, &material));
    run_seconds(world, 1);
    assert_near(thud_body_get_state(world, shot).velocity.z, 1 - 0.02F * GRAVITY, 0.01);

    thud_world_destroy(world);
}

static void passes_through_what_it_ignores(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    thud_body floor = add_floor(world), shot = add(world, shot_of(thud_sphere(0.1F), V(0, 0.2, 0), V(0, 0, 0), 0));
    run_seconds(world, 1);
    assert_ok(thud_body_set_ignored(world, floor, shot, true));
    run_seconds(world, 1);
    assert_near(position_of(world, shot).y, 0.1F - GRAVITY / 2, 0.01);
    thud_world_destroy(world);
}

static void a_slow_one_keeps_moving_far_out(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body shot = add(world, shot_of(thud_sphere(0.1F), V(20000, 0, 0), V(0.05, 0, 0), 0));
    run_seconds(world, 10);
    assert_near(position_of(world, shot).x - 20000, 0.5, 0.002);
    thud_world_destroy(world);
}

static void a_shift_of_the_origin_keeps_sleep_and_moves(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add_floor(world);
    thud_body shelf = add(world, body_of(THUD_STATIC, thud_box(1, 1, 1), V(5, 3, 0)));
    thud_body lying = add(world, shot_of(thud_sphere(0.1F), V(0, 0.2, 0), V(0, 0, 0), 0));
    thud_body falling = add(world, shot_of(thud_sphere(0.1F), V(5, 3.7, 0), V(0, 0, 0), 0));
    thud_body flying = add(world, shot_of(thud_sphere(0.1F), V(0, 5, 0), V(0, 0, 0), 0));
    thud_body_def def = body_of(THUD_KINEMATIC, thud_box(1, 1, 1), V(0, 9, 0));
    def.velocity = V(1, 0, 0);
    thud_body drifting = add(world, def);
    start(world, flying, move_to(V(0, 5, 8), 2));
    run_seconds(world, 1);
    assert_ok(thud_body_destroy(world, shelf));
    assert_ok(thud_world_shift_origin(world, V(100.3, 0, 0)));
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        assert_false(thud_body_get_state(world, lying).awake);
    }
    assert_near(position_of(world, falling).y, 0.1, 0.002);
    assert_vec3_near(position_of(world, flying), V(-100.3, 5, 8), 1e-4F);
    assert_vec3_near(position_of(world, drifting), V(-98.3, 9, 0), 1e-4F);
    thud_world_destroy(world);
}

static void follows_an_animation_with_its_velocity_and_no_events(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    thud_body bodies[] = {add(world, body_of(THUD_KINEMATIC, thud_box(1, 1, 1), V(0, 0, 0))),
                          add(world, shot_of(thud_sphere(0.1F), V(0, 5, 0), V(0, 0, 0), 0))};
    thud_transform end = {V(6, 0, 0), thud_quat_about(V(0, 1, 0), 3), V(1, 1, 1)};
    for (int step = 1; step <= 60; step++) {
        thud_transform pose = thud_transform_lerp(thud_transform_at(V(0, 0, 0)), end, (float)step / 60);
        assert_ok(thud_body_follow(world, bodies[0], pose, 0));
        pose.position.y = 5;
        assert_ok(thud_body_follow(world, bodies[1], pose, 0));
        assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 1), 0);
        assert_vec3_near(position_of(world, bodies[1]), pose.position, 0);
        assert_vec3_near(velocity_of(world, bodies[0]), V(6, 0, 0), 1e-3F);
        assert_vec3_near(thud_body_get_state(world, bodies[0]).spin, V(0, 3, 0), 1e-3F);
    }
    assert_int_equal(thud_body_follow(world, add_floor(world), end, 0), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "static");
    thud_world_destroy(world);
}

static void slerp_turns_evenly_the_short_way(void **state) {
    (void)state;
    Chance chance = {3};
    for (int i = 0; i < 200; i++) {
        thud_quat from = chance_rotation(&chance);
        thud_vec3 axis = chance_vector(&chance, 1), point = V(1, 2, 3);
        float angle = chance_between(&chance, -3.1F, 3.1F), fraction = chance_between(&chance, -0.5F, 1.5F);
        thud_quat to = thud_quat_multiply(thud_quat_about(axis, angle + (i & 1 ? 2 * THUD_PI : 0)), from);
        assert_vec3_near(thud_rotate(thud_quat_slerp(from, to, fraction), point),
                         thud_rotate(thud_quat_about(axis, angle * fraction), thud_rotate(from, point)), 1e-4F);
    }
}

// The panel alone could take only 10 N s of the shell's 5,000. The weld takes 2,000 N for a step, and then breaks.
static void a_joint_feels_all_of_its_momentum(void **state) {
    (void)state;
    for (int strong = 0; strong < 2; strong++) {
        thud_world *world = make_world(60, 0);
        thud_body_def panel = body_of(THUD_DYNAMIC, thud_box(0.1F, 1, 1), V(0, 0, 0));
        panel.mass = 0.1F;
        thud_joint_def weld = thud_joint_defaults();
        weld.type = THUD_JOINT_FIXED;
        weld.b = add(world, panel);
        weld.break_force = strong ? 1e8F : 2000;
        thud_joint joint = thud_joint_create(world, &weld);
        thud_body_def def = shot_of(thud_sphere(0.2F), V(-2, 0, 0), V(100, 0, 0), 0);
        def.mass = 50;
        thud_body shell = add(world, def);
        run_seconds(world, 0.2F);
        assert_true(thud_joint_exists(world, joint) == strong);
        assert_near(velocity_of(world, shell).x, strong ? 0 : 99, 1);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(falls_by_the_field_and_wakes_when_that_changes),
        cmocka_unit_test(floats_or_sinks_by_its_density_and_drifts_with_the_flow),
        cmocka_unit_test(takes_friction_and_a_belt_from_the_material),
        cmocka_unit_test(passes_through_what_it_ignores),
        cmocka_unit_test(a_slow_one_keeps_moving_far_out),
        cmocka_unit_test(a_shift_of_the_origin_keeps_sleep_and_moves),
        cmocka_unit_test(follows_an_animation_with_its_velocity_and_no_events),
        cmocka_unit_test(slerp_turns_evenly_the_short_way),
        cmocka_unit_test(a_joint_feels_all_of_its_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
