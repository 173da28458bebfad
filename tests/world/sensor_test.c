#include "support/motion_kit.h"

static thud_body add_sensor(thud_world *world, thud_body_type type, thud_shape shape, thud_vec3 position) {
    thud_body_def def = body_of(type, shape, position);
    def.sensor = true;
    return add(world, def);
}

static int count_sensed(thud_world *world, uint32_t kinds, int steps) {
    int count = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++) count += events.items[i].sensor && (events.items[i].kind & kinds);
    }
    return count;
}

static thud_body add_runner(thud_world *world, thud_body_type type, float speed) {
    if (type != THUD_CHARACTER) {
        thud_body_def def = body_of(type, thud_sphere(0.3F), V(0, 1, 0));
        def.velocity = V(speed, 0, 0);
        def.gravity_scale = 0;
        return add(world, def);
    }
    thud_character_def def = thud_character_defaults();
    thud_character hero = thud_character_create(world, &def);
    assert_ok(thud_character_steer(world, hero, (thud_input){.move = V(speed, 0, 0)}));
    return hero.body;
}

static void sees_everything_enter_and_leave_on_time(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        float speed = i < 4 ? 3 : 130;
        thud_world *world = make_world(60, GRAVITY);
        thud_body gate = add_sensor(world, THUD_STATIC, thud_box(0.02F, 4, 4), V(3.02, 1, 0));
        thud_body_def floor = body_of(THUD_STATIC, thud_plane(), V(0, 0, 0));
        add(world, floor);
        thud_body runner = add_runner(world, (thud_body_type)(THUD_KINEMATIC + i % 4), speed);
        run_steps(world, 1);
        thud_event begin = await_event(world, THUD_EVENT_BEGIN, 100), end = await_event(world, THUD_EVENT_END, 100);
        assert_true(begin.sensor && begin.a.id == gate.id && begin.b.id == runner.id);
        assert_true(end.sensor && end.a.id == gate.id && end.b.id == runner.id);
        assert_int_equal(begin.step, i < 4 ? 55 : 2);
        assert_int_equal(end.step, i < 4 ? 67 : 3);
        assert_vec3_near(begin.normal, V(-1, 0, 0), 1e-3);
        assert_near(begin.speed, speed, 0.01);
        assert_near(velocity_of(world, runner).x, speed, 0.01);
        thud_world_destroy(world);
    }
}

static void follows_a_path_that_bounces_within_a_step(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add_floor(world);
    thud_body on_the_way = add_sensor(world, THUD_STATIC, thud_sphere(0.1F), V(3, 1, 0));
    add_sensor(world, THUD_STATIC, thud_sphere(0.1F), V(2, 2, 0));
    add(world, shot_of(thud_sphere(0.01F), V(0, 2, 0), V(240, -240, 0), 1));
    assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN, 1), 1);
    assert_int_equal(thud_world_events(world).items[1].a.id, on_the_way.id);
    thud_world_destroy(world);
}

static void a_moving_sensor_finds_what_is_idle(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        thud_world *world = make_world(60, GRAVITY);
        add_floor(world);
        add_runner(world, (thud_body_type)(THUD_KINEMATIC + i % 4), 0);
        thud_body blade = add_sensor(world, THUD_KINEMATIC, i < 4 ? tiled_sheet(4) : thud_box(4, 0.01F, 4), V(0, 5, 0));
        assert_int_equal(count_sensed(world, THUD_EVENTS_ALL, 120), 0);
        start(world, blade, move_to(V(0, -5, 0), 0));
        assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN, 1), 1);
        assert_int_equal(count_sensed(world, THUD_EVENT_END, 1), 1);
        assert_int_equal(count_sensed(world, THUD_EVENTS_ALL, 5), 0);
        thud_world_destroy(world);
    }
}

static void sleep_ends_nothing_but_changes_are_seen(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        thud_world *world = make_world(60, 0);
        thud_body sleeper = add_runner(world, (thud_body_type)(THUD_KINEMATIC + i), 0);
        run_seconds(world, 2);
        thud_body zone = add_sensor(world, THUD_STATIC, thud_box(4, 4, 4), V(0, 0, 0));
        assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN, 1), 1);
        assert_int_equal(count_sensed(world, THUD_EVENT_STAY, 100), 100);
        assert_ok(thud_body_set_layers(world, sleeper, 2, 2));
        assert_int_equal(count_sensed(world, THUD_EVENT_END, 1), 1);
        assert_ok(thud_body_set_layers(world, zone, 2, 2));
        assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN, 100), 1);
        assert_ok(thud_body_teleport(world, zone, thud_transform_at(V(9, 0, 0))));
        assert_int_equal(count_sensed(world, THUD_EVENT_END, 1), 1);
        // A teleport trips nothing on the way.
        assert_ok(thud_body_teleport(world, sleeper, thud_transform_at(V(20, 0, 0))));
        assert_int_equal(count_sensed(world, THUD_EVENTS_ALL, 2), 0);
        assert_ok(thud_body_teleport(world, sleeper, thud_transform_at(V(9, 0, 0))));
        assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN, 100), 1);
        assert_ok(thud_body_destroy(world, zone));
        assert_int_equal(count_sensed(world, THUD_EVENT_END, 1), 1);
        thud_world_destroy(world);
    }
}

static void sees_moves_by_hand_but_not_replays(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add_floor(world);
    add_sensor(world, THUD_STATIC, thud_sphere(0.2F), V(2, 1, 0));
    thud_character_def def = thud_character_defaults();
    def.manual = true;
    thud_character hero = thud_character_create(world, &def);
    run_steps(world, 1);
    // There and back between two steps.
    assert_ok(thud_character_move(world, hero, (thud_input){.move = V(40, 0, 0)}, 0.1F));
    assert_ok(thud_character_move(world, hero, (thud_input){.move = V(-40, 0, 0)}, 0.1F));
    assert_int_equal(count_sensed(world, THUD_EVENT_BEGIN | THUD_EVENT_END, 3), 2);
    assert_ok(thud_character_replay(world, hero, (thud_input){.move = V(40, 0, 0)}, 0.1F));
    assert_int_equal(count_sensed(world, THUD_EVENTS_ALL, 3), 0);
    assert_ok(thud_character_teleport(world, hero, V(0, 0, 0)));
    assert_int_equal(count_sensed(world, THUD_EVENTS_ALL, 3), 0);
    thud_world_destroy(world);
}

static void agrees_with_an_overlap_query(void **state) {
    (void)state;
    enum { COUNT = 30 };
    Chance chance = {1};
    thud_world *world = make_world(60, GRAVITY);
    add(world, body_of(THUD_STATIC, box_mesh(6, 6, 6), V(0, 0, 0)));
    thud_shape shape = thud_capsule(1, 5);
    thud_body zone = add_sensor(world, THUD_KINEMATIC, shape, V(0, -2, 0));
    for (int i = 0; i < COUNT; i++) {
        thud_vec3 position = chance_vector(&chance, 2);
        add(world, body_of(i % 2 ? THUD_DYNAMIC : THUD_PROJECTILE, thud_box(0.5F, 0.5F, 0.5F), position));
    }
    int inside = 0, most = 0;
    for (int step = 0; step < 600; step++) {
        if (step % 100 == 0)
            assert_ok(thud_body_set_velocity(world, zone, V(0, 0, 0), chance_vector(&chance, step % 200 ? 0 : 1)));
        run_steps(world, 1);
        thud_events events = thud_world_events(world);
        for (size_t i = 0; i < events.count; i++)
            if (events.items[i].sensor)
                inside += (events.items[i].kind == THUD_EVENT_BEGIN) - (events.items[i].kind == THUD_EVENT_END);
        thud_filter loose = {.kinds = THUD_FIND_DYNAMIC | THUD_FIND_PROJECTILES};
        int overlapping = (int)thud_overlap(world, shape, thud_body_transform(world, zone), &loose, NULL, 0);
        // What only brushed it during the step is counted too.
        assert_between(inside, overlapping, step % 100 == 99 ? overlapping : overlapping + 2);
        most = inside > most ? inside : most;
    }
    assert_true(most >= 3);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sees_everything_enter_and_leave_on_time),
        cmocka_unit_test(follows_a_path_that_bounces_within_a_step),
        cmocka_unit_test(a_moving_sensor_finds_what_is_idle),
        cmocka_unit_test(sleep_ends_nothing_but_changes_are_seen),
        cmocka_unit_test(sees_moves_by_hand_but_not_replays),
        cmocka_unit_test(agrees_with_an_overlap_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
