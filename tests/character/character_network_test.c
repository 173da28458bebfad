// Moves by hand, as a server makes them, and one character saved, restored and replayed, as a client does.
#include "support/yard.h"

static thud_character add_manual(Yard *yard, thud_vec3 position) {
    thud_character_def def = thud_character_defaults();
    def.manual = true;
    return yard_character(yard, def, position);
}

static thud_body add_sensor(Yard *yard, thud_vec3 position) {
    thud_body_def def = def_of(thud_sphere(0.1F), position);
    def.sensor = true;
    return yard_add(yard, def);
}

static void a_move_by_hand_takes_the_place_of_the_next_step(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    assert_ok(thud_character_steer(yard.world, yard.hero, going(0, 6)));
    assert_ok(thud_character_move(yard.world, yard.hero, jumping(2, 0), 0.1F));
    assert_ok(thud_character_move(yard.world, yard.hero, going(2, 0), 0.4F));
    thud_vec3 moved = hero_feet(&yard);
    assert_vec3_near(moved, thud_xyz(1, 2.5F - 9.81F / 8, 0), AIR);
    run_steps(yard.world, 1);
    assert_vec3_near(hero_feet(&yard), moved, 0);
    run_steps(yard.world, 1);
    assert_near(hero_feet(&yard).z, 0.1, 1e-5);
    yard_close(&yard);
}

static void a_manual_character_waits_for_its_packets(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    add_manual(&yard, thud_xyz(0, 3, 0));
    assert_vec3_near(yard_run(&yard, going(1, 0), 1), thud_xyz(0, 3, 0), 0);
    assert_ok(thud_character_move(yard.world, yard.hero, going(1, 0), 2));
    assert_vec3_near(hero_feet(&yard), thud_xyz(2, 0, 0), AIR);
    assert_near(hero_state(&yard).landing_speed, sqrt(6 * YARD_GRAVITY), 0.02);
    yard_close(&yard);
}

static void one_long_move_is_as_good_as_many_short_ones(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(1, 0, -9), thud_xyz(9, 0.8F, 9));
    add_manual(&yard, thud_xyz(0, 0, 0));
    assert_ok(thud_character_move(yard.world, yard.hero, jumping(3, 0), 1.5F));
    assert_vec3_near(hero_feet(&yard), thud_xyz(4.5F, 0.8F, 0), 0.1F);
    yard_close(&yard);
}

static void rides_a_lift_whenever_its_packets_come(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body lift = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-3, -0.2F, -3), thud_xyz(3, 0, 3));
    add_manual(&yard, thud_xyz(0, 0, 0));
    assert_ok(thud_character_move(yard.world, yard.hero, going(0, 0), 0.01F));
    yard_send(&yard, lift, thud_xyz(8, -6, 0), 2);
    for (int i = 0; i < 120; i++) {
        for (int packet = 0; packet < (i % 4 == 0 ? 3 : i % 4 == 2); packet++)
            assert_ok(thud_character_move(yard.world, yard.hero, going(0, 1), 1.F / 60));
        run_steps(yard.world, 1);
        assert_true(hero_state(&yard).grounded);
    }
    assert_vec3_near(hero_feet(&yard), thud_xyz(8, -6, 2), AIR);
    yard_close(&yard);
}

static void trips_the_sensors_on_its_path_but_not_in_a_replay_or_teleport(void **state) {
    (void)state;
    for (int way = 0; way < 3; way++) {
        Yard yard = yard_with_floor(false);
        thud_body corner = add_sensor(&yard, thud_xyz(3, 1, 0)), inside = add_sensor(&yard, thud_xyz(1.5F, 1, 1.5F));
        add_manual(&yard, thud_xyz(0, 0, 0));
        run_steps(yard.world, 1);
        for (int leg = 0; leg < 2; leg++) {
            thud_input input = leg ? going(0, 3) : going(3, 0);
            assert_ok(way == 0 ? thud_character_move(yard.world, yard.hero, input, 1)
                      : way == 1
                          ? thud_character_replay(yard.world, yard.hero, input, 1)
                          : thud_character_teleport(yard.world, yard.hero, thud_add(hero_feet(&yard), input.move)));
        }
        run_steps(yard.world, 1);
        assert_vec3_near(hero_feet(&yard), thud_xyz(3, 0, 3), AIR);
        assert_int_equal(count_events(&yard, THUD_EVENT_BEGIN, corner, NULL), way == 0);
        assert_int_equal(count_events(&yard, THUD_EVENT_BEGIN, inside, NULL), 0);
        yard_close(&yard);
    }
}

// How far a crate that is too heavy to keep up with goes in a second.
static float push_crate(int way) {
    Yard yard = yard_with_floor(false);
    thud_body_def def = def_of(thud_box(1.6F, 1, 1.6F), thud_xyz(1.105F, 0.5F, 0));
    def.type = THUD_DYNAMIC, def.mass = 80;
    thud_body crate = yard_add(&yard, def);
    yard_hero(&yard, 0, 0, 0);
    for (int i = 0; i < 60; i++) {
        if (way == 0) assert_ok(thud_character_steer(yard.world, yard.hero, going(3, 0)));
        for (int packet = 0; packet < 2 && way > 0; packet++)
            assert_ok((way == 1 ? thud_character_move : thud_character_replay)(yard.world, yard.hero, going(3, 0),
                                                                               1.F / 120));
        run_steps(yard.world, 1);
    }
    float pushed = thud_body_transform(yard.world, crate).position.x - 1.105F;
    yard_close(&yard);
    return pushed;
}

static void shoves_a_crate_by_hand_as_in_a_step_but_not_in_a_replay(void **state) {
    (void)state;
    assert_near(push_crate(0), (500. / 80 - 0.5 * YARD_GRAVITY) / 2, 0.05);
    assert_near(push_crate(1), push_crate(0), 0.05);
    assert_near(push_crate(2), 0, 0.001);
}

static thud_input scripted(int step) {
    return (thud_input){.move = {3, 0, step % 50 < 25 ? 2 : -2}, .jump = step % 70 == 20, .crouch = step % 90 > 60};
}

static void a_replay_in_another_world_gives_the_same_bits(void **state) {
    (void)state;
    Yard yards[2];
    for (int i = 0; i < 2; i++) {
        yards[i] = yard_with_floor(true);
        yard_stairs(&yards[i], 12, 0.3F, 0.6F);
        thud_character_def def = thud_character_defaults();
        def.ground_acceleration = 30, def.jump_buffer = 0.1F, def.manual = true;
        yard_character(&yards[i], def, thud_xyz(0, 0, 5 * (float)i));
    }
    thud_character_snapshot sent, ends[2];
    for (int step = 0; step < 200; step++) {
        if (step == 30) assert_ok(thud_character_save(yards[0].world, yards[0].hero, &sent));
        assert_ok(thud_character_move(yards[0].world, yards[0].hero, scripted(step), 0.017F));
    }
    assert_ok(thud_character_restore(yards[1].world, yards[1].hero, &sent));
    for (int step = 30; step < 200; step++)
        assert_ok(thud_character_replay(yards[1].world, yards[1].hero, scripted(step), 0.017F));
    for (int i = 0; i < 2; i++) assert_ok(thud_character_save(yards[i].world, yards[i].hero, &ends[i]));
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
    assert_true(hero_feet(&yards[1]).x > 8);
    for (int i = 0; i < 2; i++) yard_close(&yards[i]);
}

static void a_replay_starts_from_where_the_lift_now_is(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body lift = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-3, -0.2F, -3), thud_xyz(3, 0, 3));
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_body_set_velocity(yard.world, lift, thud_xyz(5, 4, 0), thud_xyz(0, 0, 0)));
    thud_character_snapshot saved;
    thud_vec3 then = yard_wait(&yard, 0.5F);
    assert_ok(thud_character_save(yard.world, yard.hero, &saved));
    thud_vec3 now = yard_run(&yard, going(0, 2), 0.5F);
    assert_ok(thud_character_restore(yard.world, yard.hero, &saved));
    assert_vec3_near(hero_feet(&yard), then, 0);
    for (int i = 0; i < 30; i++) assert_ok(thud_character_replay(yard.world, yard.hero, going(0, 2), 1.F / 60));
    assert_vec3_near(hero_feet(&yard), now, 1e-4F);
    yard_close(&yard);
}

static void refuses_a_snapshot_with_any_byte_changed(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    yard_run(&yard, going(1, 0), 0.2F);
    thud_character_snapshot saved;
    assert_ok(thud_character_save(yard.world, yard.hero, &saved));
    uint64_t before = thud_world_hash(yard.world);
    for (size_t i = 0; i < sizeof saved.bytes; i++) {
        saved.bytes[i] ^= 0x10;
        assert_int_equal(thud_character_restore(yard.world, yard.hero, &saved), THUD_ERROR_DATA);
        saved.bytes[i] ^= 0x10;
    }
    assert_int_equal(thud_character_restore(yard.world, yard.hero, &(thud_character_snapshot){{0}}), THUD_ERROR_DATA);
    assert_true(thud_world_hash(yard.world) == before);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_by_hand_takes_the_place_of_the_next_step),
        cmocka_unit_test(a_manual_character_waits_for_its_packets),
        cmocka_unit_test(one_long_move_is_as_good_as_many_short_ones),
        cmocka_unit_test(rides_a_lift_whenever_its_packets_come),
        cmocka_unit_test(trips_the_sensors_on_its_path_but_not_in_a_replay_or_teleport),
        cmocka_unit_test(shoves_a_crate_by_hand_as_in_a_step_but_not_in_a_replay),
        cmocka_unit_test(a_replay_in_another_world_gives_the_same_bits),
        cmocka_unit_test(a_replay_starts_from_where_the_lift_now_is),
        cmocka_unit_test(refuses_a_snapshot_with_any_byte_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
