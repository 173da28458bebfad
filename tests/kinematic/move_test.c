#include "support/motion_kit.h"

static thud_body add_mover(thud_world *world, thud_vec3 position) {
    return add(world, body_of(THUD_KINEMATIC, thud_box(1, 2, 0.1F), position));
}

static thud_vec3 front_of(const thud_world *world, thud_body body) {
    return thud_frame_from_transform(thud_body_transform(world, body)).front;
}

static void arrives_exactly_at_any_rate(void **state) {
    (void)state;
    const float rates[] = {10, 30, 60, 240, 1000};
    for (size_t i = 0; i < 5; i++) {
        for (int tenths = 1; tenths <= 9; tenths += 2) {
            thud_world *world = make_world(rates[i], GRAVITY);
            thud_body body = add_mover(world, V(1, 2, 3));
            thud_move_def def = move_to(V(9.1, 2, -1.3), (float)tenths / 10);
            def.to_rotation = def.to_scale = true;
            def.rotation = thud_quat_about(V(1, 2, 3), 2);
            def.scale = V(2, 3, 0.7);
            def.ease = tenths % 3 ? THUD_EASE_STEADY : THUD_EASE_SMOOTH;
            start(world, body, def);
            thud_event event = await_event(world, THUD_EVENT_ARRIVED, 1000);
            assert_int_equal(event.step, (int)rates[i] * tenths / 10);
            assert_int_equal(event.a.id, body.id);
            assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 3), 0);
            thud_transform end = thud_body_transform(world, body), wanted = {def.position, def.rotation, def.scale};
            assert_memory_equal(&end, &wanted, sizeof end);
            assert_vec3_near(velocity_of(world, body), V(0, 0, 0), 0);
            thud_world_destroy(world);
        }
    }
}

static void eases_and_tells_its_progress(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body body = add_mover(world, V(0, 0, 0));
    thud_move_def def = move_to(V(8, 0, 0), 2);
    def.ease = THUD_EASE_SMOOTH;
    start(world, body, def);
    run_seconds(world, 0.5F);
    assert_near(position_of(world, body).x, 8 * 0.15625, 1e-5);
    thud_move_state move = thud_move_get_state(world, body);
    assert_true(move.moving);
    assert_near(move.progress, 0.25, 1e-6);
    assert_near(move.seconds_left, 1.5, 1e-6);
    assert_vec3_near(move.target.position, V(8, 0, 0), 0);
    run_seconds(world, 0.5F);
    assert_near(velocity_of(world, body).x, 6, 0.01);
    run_seconds(world, 1);
    assert_false(thud_move_get_state(world, body).moving);
    thud_world_destroy(world);
}

static void turns_as_a_frame_does(void **state) {
    (void)state;
    Chance chance = {3};
    for (int i = 0; i < 40; i++) {
        thud_world *world = make_world(60, 0);
        thud_body_def body_def = body_of(i % 2 ? THUD_KINEMATIC : THUD_PROJECTILE, thud_box(1, 1, 1), V(1, 2, 3));
        body_def.rotation = chance_rotation(&chance);
        thud_body body = add(world, body_def);
        thud_vec3 turn = chance_vector(&chance, 15), way = chance_vector(&chance, 5);
        thud_move_def def = thud_move_defaults();
        def.seconds = 1;
        def.yaw = turn.x, def.pitch = turn.y, def.roll = turn.z;
        def.front = way.x, def.right = way.y, def.up = way.z;
        def.axis = chance_vector(&chance, 1);
        def.angle = 7;
        thud_frame frame = thud_frame_from_transform(thud_body_transform(world, body));
        start(world, body, def);
        run_seconds(world, 0.25F);
        thud_frame_move(&frame, way.x / 4, way.y / 4, way.z / 4, NULL);
        thud_frame_yaw(&frame, turn.x / 4, NULL);
        thud_frame_pitch(&frame, turn.y / 4, NULL);
        thud_frame_roll(&frame, turn.z / 4, NULL);
        thud_frame_turn(&frame, def.axis, def.angle / 4, NULL);
        assert_vec3_near(position_of(world, body), frame.position, 1e-5);
        assert_vec3_near(front_of(world, body), frame.front, 1e-5);
        thud_world_destroy(world);
    }
}

static void a_door_swings_about_its_hinge(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body door = add_mover(world, V(0.5, 1, 0));
    thud_move_def def = thud_move_defaults();
    def.seconds = 1;
    def.about_pivot = true;
    def.angle = THUD_PI / 2;
    start(world, door, def);
    for (int step = 1; step <= 60; step++) {
        run_steps(world, 1);
        float angle = def.angle * (float)step / 60;
        assert_vec3_near(position_of(world, door), V(0.5F * cosf(angle), 1, -0.5F * sinf(angle)), 1e-6);
        assert_vec3_near(thud_body_velocity_at(world, door, V(0, 1, 0)), V(0, 0, 0), 1e-5);
        assert_vec3_near(thud_body_get_state(world, door).spin, V(0, THUD_PI / 2, 0), 1e-5);
    }
    thud_world_destroy(world);
}

static void is_taken_over_cancelled_and_started_part_way(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body body = add_mover(world, V(0, 0, 0));
    start(world, body, move_to(V(8, 0, 0), 2));
    run_seconds(world, 1);
    start(world, body, move_to(V(4, 6, 0), 1));
    assert_vec3_near(position_of(world, body), V(4, 0, 0), 1e-5);
    run_seconds(world, 0.5F);
    assert_ok(thud_move_cancel(world, body));
    assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 90), 0);
    assert_vec3_near(position_of(world, body), V(4, 3, 0), 1e-5);

    thud_move_def def = move_to(V(4, 3, 8), 2);
    def.elapsed = 1.5F;
    start(world, body, def);
    assert_near(position_of(world, body).z, 6, 1e-5);
    run_steps(world, 1);
    assert_vec3_near(velocity_of(world, body), V(0, 0, 4), 1e-4);
    assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 29), 1);

    start(world, body, move_to(V(0, 0, 0), 0));
    assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 1), 1);
    assert_vec3_near(position_of(world, body), V(0, 0, 0), 0);
    thud_world_destroy(world);
}

static void a_constant_velocity_never_drifts(void **state) {
    (void)state;
    thud_world *world = make_world(64, 0);
    thud_body body = add_mover(world, V(5000, 0, 0));
    // Each step alone is less than a float can show this far out.
    assert_ok(thud_body_set_velocity(world, body, V(0.01, 0, 0), V(0, 3, 0)));
    run_seconds(world, 500);
    assert_near(position_of(world, body).x, 5005, 0.001);
    assert_vec3_near(front_of(world, body), V(-sin(1500), 0, -cos(1500)), 1e-5);
    thud_world_destroy(world);
}

static void a_slow_far_move_has_a_steady_velocity(void **state) {
    (void)state;
    thud_world *world = make_world(240, 0);
    thud_body body = add(world, body_of(THUD_KINEMATIC, tiled_sheet(40), V(8000, 0, 0)));
    thud_move_def def = move_to(V(8001, 0, 0), 100);
    def.yaw = 0.01F;
    start(world, body, def);
    for (int step = 0; step < 100; step++) {
        run_steps(world, 1);
        assert_vec3_near(velocity_of(world, body), V(0.01, 0, 0), 1e-7);
        assert_vec3_near(thud_body_get_state(world, body).spin, V(0, 1e-4, 0), 1e-9);
    }
    thud_world_destroy(world);
}

static void steers_by_its_own_axes(void **state) {
    (void)state;
    thud_world *world = make_world(1000, 0);
    thud_body ship = add(world, body_of(THUD_PROJECTILE, thud_box(1, 1, 2), V(0, 0, 0)));
    for (int step = 0; step < 1000; step++) {
        assert_ok(thud_body_steer(world, ship, (thud_steering){.front = 5 * THUD_PI, .yaw = THUD_PI}));
        run_steps(world, 1);
    }
    assert_vec3_near(position_of(world, ship), V(-10, 0, 0), 0.02);
    assert_vec3_near(front_of(world, ship), V(0, 0, 1), 1e-3);
    thud_world_destroy(world);
}

static void many_movers_come_and_go(void **state) {
    (void)state;
    enum { COUNT = 40 };
    Chance chance = {4};
    thud_world *world = make_world(60, 0);
    thud_body bodies[COUNT] = {{0}};
    thud_vec3 targets[COUNT];
    for (int round = 0; round < 1000; round++) {
        uint32_t i = chance_below(&chance, COUNT);
        if (bodies[i].id && chance_below(&chance, 3) == 0) {
            assert_ok(thud_body_destroy(world, bodies[i]));
            bodies[i].id = 0;
        }
        thud_vec3 home = V(20 * i, 0, 0);
        if (!bodies[i].id)
            bodies[i] = add(world, body_of(i % 2 ? THUD_KINEMATIC : THUD_PROJECTILE, thud_sphere(1), home));
        targets[i] = thud_add(home, chance_vector(&chance, 5));
        start(world, bodies[i], move_to(targets[i], chance_between(&chance, 0, 0.5F)));
        run_steps(world, 1);
    }
    run_seconds(world, 0.5F);
    for (size_t i = 0; i < COUNT; i++) assert_vec3_near(position_of(world, bodies[i]), targets[i], 0);
    thud_world_destroy(world);
}

static void a_runaway_is_stopped_once(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        thud_world *world = make_world(60, GRAVITY);
        thud_body_def def = body_of(i ? THUD_KINEMATIC : THUD_PROJECTILE, thud_sphere(1), V(0, -999000, 0));
        def.velocity = V(0, -20000, 0);
        thud_body body = add(world, def);
        assert_int_equal(count_over(world, THUD_EVENT_RUNAWAY, 200), 1);
        assert_between(position_of(world, body).y, -THUD_MAX_COORDINATE, -999000);
        assert_vec3_near(velocity_of(world, body), V(0, 0, 0), 0);
        thud_world_destroy(world);
    }
}

static void assert_refused(thud_world *world, thud_body body, thud_move_def def, const char *words) {
    assert_int_equal(thud_move_start(world, body, &def), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, words);
}

static void bad_moves_change_nothing(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body body = add_mover(world, V(0, 5, 0));
    thud_move_def good = move_to(V(1, 5, 0), 1), bad = good;
    start(world, body, good);
    assert_refused(world, add_floor(world), good, "static");
    assert_refused(world, add(world, body_of(THUD_DYNAMIC, thud_sphere(1), V(9, 9, 9))), good, "dynamic");
    assert_refused(world, body, (thud_move_def){0}, "thud_move_defaults");
    assert_refused(world, body, move_to(V(1, 0, 0), -1), "seconds");
    assert_refused(world, body, move_to(V(NAN, 0, 0), 1), "position");
    assert_refused(world, body, move_to(V(900000, 0, 0), 0), "too short");
    bad.axis = V(0, 0, 0);
    assert_refused(world, body, bad, "axis");
    bad = good, bad.to_scale = true, bad.scale = V(1, 0, 1);
    assert_refused(world, body, bad, "scale");
    bad.scale = V(1, -1, 1);
    assert_refused(world, body, bad, "sign");
    bad = good, bad.elapsed = 2;
    assert_refused(world, body, bad, "elapsed");
    bad = good, bad.seconds = 100, bad.up = 1.5e6F;
    assert_refused(world, body, bad, "end of the move");
    assert_int_equal(thud_move_start(world, body, NULL), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_move_start(world, (thud_body){0}, &good), THUD_ERROR_HANDLE);
    assert_int_equal(thud_body_steer(world, body, (thud_steering){.yaw = NAN}), THUD_ERROR_ARGUMENT);
    assert_int_not_equal(thud_move_cancel(NULL, body), THUD_OK);
    assert_false(thud_move_get_state(NULL, body).moving);
    run_seconds(world, 1);
    assert_vec3_near(position_of(world, body), V(1, 5, 0), 0);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrives_exactly_at_any_rate),
        cmocka_unit_test(eases_and_tells_its_progress),
        cmocka_unit_test(turns_as_a_frame_does),
        cmocka_unit_test(a_door_swings_about_its_hinge),
        cmocka_unit_test(is_taken_over_cancelled_and_started_part_way),
        cmocka_unit_test(a_constant_velocity_never_drifts),
        cmocka_unit_test(a_slow_far_move_has_a_steady_velocity),
        cmocka_unit_test(steers_by_its_own_axes),
        cmocka_unit_test(many_movers_come_and_go),
        cmocka_unit_test(a_runaway_is_stopped_once),
        cmocka_unit_test(bad_moves_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
