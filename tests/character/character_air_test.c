// Jumping, falling, crouching, ladders, one-way platforms, and the options that change how it feels.
#include "support/yard.h"

static void follows_the_parabola_at_any_rate(void **state) {
    (void)state;
    static const float rates[] = {20, 60, 500};
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_at_rate(rates[i]);
        yard_floor(&yard);
        thud_character_def def = thud_character_defaults();
        def.gravity_scale = 0.5F;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        assert_vec3_near(yard_run(&yard, jumping(2, 0), 1.5F), thud_xyz(3, 7.5F - 9.81F * 2.25F / 4, 0), AIR);
        assert_vec3_near(hero_state(&yard).velocity, thud_xyz(2, 5 - 9.81F * 0.75F, 0), 0.002F);
        while (!hero_state(&yard).grounded) run_steps(yard.world, 1);
        assert_near(hero_state(&yard).landing_speed, 5, 0.01);
        run_steps(yard.world, 1);
        assert_true(hero_state(&yard).landing_speed == 0);
        yard_close(&yard);
    }
}

static void lands_on_a_sheet_from_any_height(void **state) {
    (void)state;
    Yard yard = yard_at_rate(10);
    yard_profile(&yard, (float[]){-1, 0, 1, 0}, 2);
    yard_hero(&yard, 0, 20000, 0);
    assert_vec3_near(yard_wait(&yard, 70), thud_xyz(0, 0, 0), AIR);
    yard_close(&yard);
}

static void bumps_its_head_and_drops_at_once(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    yard_block(&yard, thud_xyz(-2, 2.3F, -2), thud_xyz(9, 2.4F, 2));
    yard_hero(&yard, 0, 0, 0);
    assert_vec3_near(yard_run(&yard, jumping(2, 0), 0.5F), thud_xyz(1, 0, 0), AIR);
    assert_between(yard.range.max.y, 0.5 - AIR, 0.5);
    yard_close(&yard);
}

static void lands_on_a_crate_only_if_it_jumps_high_enough(void **state) {
    (void)state;
    for (int reaches = 0; reaches < 2; reaches++) {
        Yard yard = yard_with_floor(false);
        float top = reaches ? 1.25F : 1.4F;
        yard_block(&yard, thud_xyz(1, 0, -2), thud_xyz(30, top, 2));
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, jumping(4, 0), 2);
        assert_between(yard.range.max.y, JUMP_HEIGHT, JUMP_HEIGHT + (reaches ? 0.05 : AIR));
        assert_near(hero_feet(&yard).y, reaches ? top : 0, AIR);
        yard_close(&yard);
    }
}

static void jumps_late_only_within_its_coyote_time(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_at_rate(60);
        yard_block(&yard, thud_xyz(-9, -9, -9), thud_xyz(1, 0, 9));
        thud_character_def def = thud_character_defaults();
        def.coyote_time = i == 0 ? 0 : 0.15F;
        yard_character(&yard, def, thud_xyz(0, 0, 0));
        yard_wait(&yard, 0.1F);
        while (hero_state(&yard).grounded) yard_run(&yard, going(4, 0), 1.F / 60);
        yard_run(&yard, going(4, 0), 0.1F * (float)i);
        yard_run(&yard, jumping(4, 0), 1.F / 60);
        assert_int_equal(hero_state(&yard).velocity.y > 0, i == 1);
        yard_run(&yard, jumping(4, 0), 1.F / 60);
        assert_true(hero_state(&yard).velocity.y < 4.7F);
        yard_close(&yard);
    }
}

static void remembers_an_early_jump_only_within_its_buffer(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        Yard yard = yard_with_floor(false);
        thud_character_def def = thud_character_defaults();
        def.jump_buffer = i == 0 ? 0 : 0.15F;
        yard_character(&yard, def, thud_xyz(0, 9.81F / 2, 0));
        yard_wait(&yard, i == 2 ? 0.8F : 0.9F);
        yard_run(&yard, jumping(0, 0), 0.5F);
        assert_int_equal(hero_state(&yard).grounded, i != 1);
        yard_close(&yard);
    }
}

static void speeds_up_no_faster_than_it_may(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(9, 0, -9), thud_xyz(10, 9, 9));
    thud_character_def def = thud_character_defaults();
    def.ground_acceleration = 10, def.air_acceleration = 2;
    yard_character(&yard, def, thud_xyz(0, 0, 0));
    yard_wait(&yard, 0.1F);
    yard_run(&yard, going(6, 0), 0.3F);
    assert_near(hero_state(&yard).velocity.x, 3, 0.01);
    yard_run(&yard, jumping(3, 0), 0.1F);
    yard_run(&yard, going(-6, 0), 0.5F);
    assert_near(hero_state(&yard).velocity.x, 2, 0.01);
    // A wall takes its speed away, so it starts back from rest.
    yard_run(&yard, going(6, 0), 3);
    yard_run(&yard, going(-6, 0), 0.1F);
    assert_near(hero_state(&yard).velocity.x, -1, 0.01);
    yard_close(&yard);
}

static void keeps_a_push_until_the_ground_wears_it_off(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(6, 9.81F, 0)));
    assert_vec3_near(yard_run(&yard, going(-1, 2), 1), thud_xyz(5, 9.81F / 2, 2), AIR);
    assert_between(yard_wait(&yard, 2).x, 11.5, 13);
    yard_wait(&yard, 0.1F);
    assert_true(yard.travel == 0);
    yard_close(&yard);
}

static void crouches_and_rises_only_with_room(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_with_floor(meshes);
        yard_block(&yard, thud_xyz(1, 1.2F, -3), thud_xyz(5, 1.21F, 3));
        yard_block(&yard, thud_xyz(-9, 0, 0.305F), thud_xyz(19, 3, 1));
        yard_hero(&yard, 0, 0, 0);
        assert_near(yard_run(&yard, going(2, 1), 1).x, 0.7, AIR);
        yard_run(&yard, (thud_input){.move = {2, 0, 1}, .crouch = true}, 1.F / 60);
        assert_between(thud_character_eye(yard.world, yard.hero).position.y, 1.4, 1.6);
        yard_run(&yard, (thud_input){.move = {2, 0, 1}, .crouch = true}, 1);
        assert_near(thud_character_eye(yard.world, yard.hero).position.y, 0.85, AIR);
        yard_run(&yard, jumping(2, 1), 1);
        assert_true(hero_state(&yard).crouched && hero_state(&yard).height == 1 && yard.range.max.y < 0.2F);
        yard_run(&yard, going(2, 1), 0.5F);
        assert_true(!hero_state(&yard).crouched && hero_state(&yard).height == 1.8F);
        yard_close(&yard);
    }
}

static void crouches_in_the_air_to_jump_through_a_window(void **state) {
    (void)state;
    for (int crouch = 0; crouch < 2; crouch++) {
        Yard yard = yard_with_floor(false);
        yard_block(&yard, thud_xyz(2, 0, -9), thud_xyz(2.2F, 1, 9));
        yard_block(&yard, thud_xyz(2, 2.4F, -9), thud_xyz(2.2F, 9, 9));
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, jumping(4, 0), 0.2F);
        assert_int_equal(yard_run(&yard, (thud_input){.move = {4, 0, 0}, .crouch = crouch}, 1).x > 4.7F, crouch);
        assert_near(yard.range.max.y, JUMP_HEIGHT, AIR);
        yard_close(&yard);
    }
}

// A ladder up the side of a block 4 m high, standing out from it by `depth`.
static Yard yard_with_ladder(float depth, thud_body *ladder) {
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(1, 0, -9), thud_xyz(20, 4, 9));
    thud_body_def def = block_def(&yard, thud_xyz(1 - depth, 0, -0.4F), thud_xyz(1.05F, 4, 0.4F));
    def.ladder = true;
    *ladder = yard_add(&yard, def);
    yard_hero(&yard, 0.6F - depth, 0, 0);
    return yard;
}

static void climbs_a_ladder_up_down_and_over_the_top(void **state) {
    (void)state;
    for (int i = 0; i < 6; i++) {
        thud_body ladder;
        Yard yard = yard_with_ladder(i & 1 ? 0.1F : 0, &ladder);
        assert_near(yard_run(&yard, going(2, 0), 1).y, 1.9, 0.05);
        yard_wait(&yard, 1);
        assert_true(yard.travel == 0 && hero_state(&yard).footing == THUD_ON_LADDER);
        assert_true(hero_state(&yard).ground.id == ladder.id);
        thud_vec3 end = yard_run(&yard, going(-2, 0), 1.5F);
        assert_true(end.x < 0 && end.y < AIR && hero_state(&yard).grounded);
        float speed = i < 2 ? 0.7F : i < 4 ? 3 : 8;
        end = yard_run(&yard, going(speed, 0), 8 / speed);
        assert_true(end.x > 2);
        assert_near(end.y, 4, AIR);
        assert_between(yard.range.max.y, 4, 4.15);
        yard_close(&yard);
    }
}

static void leaves_a_ladder_by_jumping_or_sideways(void **state) {
    (void)state;
    for (int jumps = 0; jumps < 2; jumps++) {
        thud_body ladder;
        Yard yard = yard_with_ladder(0.1F, &ladder);
        yard_run(&yard, going(2, 0), 1);
        thud_vec3 end = yard_run(&yard, jumps ? jumping(0, 0) : going(0, 1), 2);
        assert_true(end.y < AIR && (jumps ? end.x < -1 : end.z > 1));
        yard_close(&yard);
    }
}

static thud_body add_one_way(Yard *yard, thud_body_type type, float top, float thickness) {
    thud_body_def def = block_def(yard, thud_xyz(-2, top - thickness, -2), thud_xyz(2, top, 2));
    def.type = type;
    def.one_way = true;
    return yard_add(yard, def);
}

static void passes_a_one_way_platform_but_from_above(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_with_floor(meshes);
        thud_body first = add_one_way(&yard, THUD_STATIC, 1, meshes ? 0.01F : 0.5F);
        add_one_way(&yard, THUD_STATIC, 2.35F, meshes ? 0.01F : 0.5F);
        yard_hero(&yard, -3, 0, 0);
        assert_vec3_near(yard_run(&yard, going(3, 0), 1), thud_xyz(0, 0, 0), AIR);
        assert_near(yard_run(&yard, jumping(0, 0), 1).y, 1, AIR);
        assert_near(yard.range.max.y, JUMP_HEIGHT, AIR);
        assert_true(hero_state(&yard).ground.id == first.id);
        assert_near(yard_run(&yard, jumping(0, 0), 1.2F).y, 1, AIR);
        assert_near(yard_run(&yard, going(2.2F, 0), 1).y, 1, AIR);
        assert_int_equal(yard.aloft, 0);
        assert_near(yard_run(&yard, going(2, 0), 1).y, 0, AIR);
        yard_close(&yard);
    }
}

static void is_picked_up_by_a_rising_one_way_platform(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_body lift = add_one_way(&yard, THUD_KINEMATIC, 3, 0.2F);
    yard_hero(&yard, 0, 0, 0);
    yard_send(&yard, lift, thud_xyz(0, -5, 0), 0.5F);
    assert_near(yard_wait(&yard, 0.5F).y, 0, AIR);
    assert_true(hero_state(&yard).crushed_by.id == 0);
    yard_send(&yard, lift, thud_xyz(0, 12, 0), 0.5F);
    assert_near(yard_wait(&yard, 1).y, 10, AIR);
    yard_close(&yard);
}

// It may end a step near enough to touch, and land only in the next.
static void its_touch_begins_at_the_speed_of_its_fall(void **state) {
    (void)state;
    for (int i = 0; i < 100; i++) {
        Yard yard = yard_at_rate(30);
        thud_body floor = yard_floor(&yard);
        float height = 1 + 0.003F * (float)i;
        yard_hero(&yard, 0, height, 0);
        thud_event begin = {0};
        for (int left = 30; left > 0 && !count_events(&yard, THUD_EVENT_BEGIN, floor, &begin); left--)
            run_steps(yard.world, 1);
        assert_near(begin.speed, sqrt(2 * YARD_GRAVITY * (double)height), 0.04);
        yard_close(&yard);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_parabola_at_any_rate),
        cmocka_unit_test(lands_on_a_sheet_from_any_height),
        cmocka_unit_test(bumps_its_head_and_drops_at_once),
        cmocka_unit_test(lands_on_a_crate_only_if_it_jumps_high_enough),
        cmocka_unit_test(jumps_late_only_within_its_coyote_time),
        cmocka_unit_test(remembers_an_early_jump_only_within_its_buffer),
        cmocka_unit_test(speeds_up_no_faster_than_it_may),
        cmocka_unit_test(keeps_a_push_until_the_ground_wears_it_off),
        cmocka_unit_test(crouches_and_rises_only_with_room),
        cmocka_unit_test(crouches_in_the_air_to_jump_through_a_window),
        cmocka_unit_test(climbs_a_ladder_up_down_and_over_the_top),
        cmocka_unit_test(leaves_a_ladder_by_jumping_or_sideways),
        cmocka_unit_test(passes_a_one_way_platform_but_from_above),
        cmocka_unit_test(is_picked_up_by_a_rising_one_way_platform),
        cmocka_unit_test(its_touch_begins_at_the_speed_of_its_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
