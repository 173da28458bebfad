// Characters on belts and ice, in water, among ignored bodies, and far from the origin.
#include "support/yard.h"

static thud_body add_surface(Yard *yard, thud_body_type type, float from, float to, float traction, float speed) {
    thud_material_def material = thud_material_defaults();
    material.traction = traction;
    material.velocity.x = speed;
    assert_ok(thud_world_set_material(yard->world, 4, &material));
    thud_body_def def = block_def(yard, thud_xyz(from, -1, -30), thud_xyz(to, 0, 30));
    def.type = type;
    def.material = 4;
    return yard_add(yard, def);
}

static void a_belt_carries_it_through_a_jump_and_lets_it_off(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    add_surface(&yard, THUD_STATIC, -5, 10, INFINITY, 2);
    yard_block(&yard, thud_xyz(10, -1, -30), thud_xyz(20, 0, 30));
    yard_hero(&yard, 0, 0, 0);
    float start = yard_wait(&yard, 0.1F).x;
    assert_near(yard_run(&yard, going(-0.5F, 0), 1).x - start, 1.5, 1e-3);
    assert_vec3_near(hero_state(&yard).ground_velocity, thud_xyz(2, 0, 0), 1e-5F);
    assert_vec3_near(hero_state(&yard).velocity, thud_xyz(1.5F, 0, 0), 1e-3F);
    yard_run(&yard, jumping(0, 0), 1.5F);
    assert_true(yard.aloft > 50 && yard.slowest > 1.99F && yard.fastest < 2.01F);
    assert_between(yard_wait(&yard, 4).x, 10, 10.1);
    yard_close(&yard);
}

static void traction_bounds_starting_stopping_and_pushes(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    add_surface(&yard, THUD_STATIC, -5, 50, 2, 0);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    assert_near(yard_run(&yard, going(4, 0), 2).x, 4, 0.05);
    assert_near(yard_wait(&yard, 3).x, 8, 0.05);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(6, 0, 0)));
    assert_near(yard_wait(&yard, 4).x, 8 + 9, 0.1);
    yard_close(&yard);
}

// The deck, or the belt, goes at 4 m/s from the start. It slips back by v^2 / 2a before it has caught up.
static void an_icy_deck_or_belt_leaves_it_behind(void **state) {
    (void)state;
    for (int belt = 0; belt < 2; belt++) {
        Yard yard = yard_at_rate(60);
        thud_body deck = add_surface(&yard, THUD_KINEMATIC, -50, 50, 2, belt ? 4 : 0);
        yard_hero(&yard, 0, 0.005F, 0);
        yard_wait(&yard, 1.F / 60);
        if (!belt) assert_ok(thud_body_set_velocity(yard.world, deck, thud_xyz(4, 0, 0), thud_xyz(0, 0, 0)));
        assert_near(yard_wait(&yard, 3).x, 12 - 4, 0.05);
        yard_close(&yard);
    }
}

// Its surface is at y = 0, from x = -20 to 20.
static Yard yard_with_pool(float flow) {
    Yard yard = yard_at_rate(60);
    yard_block(&yard, thud_xyz(-20, -9, -20), thud_xyz(20, -8, 20));
    thud_body_def def = block_def(&yard, thud_xyz(-20, -8, -20), thud_xyz(20, 0, 20));
    def.sensor = true;
    thud_water_def water = thud_water_defaults();
    water.flow.z = flow;
    assert_ok(thud_body_set_water(yard.world, yard_add(&yard, def), &water));
    return yard;
}

static void dives_swims_with_the_flow_and_rests_at_the_surface(void **state) {
    (void)state;
    Yard yard = yard_with_pool(0.5F);
    yard_hero(&yard, 0, 2, 0);
    // It falls until its chest, 1.26 m up, is under, and then slows at 15 m/s^2.
    thud_vec3 start = yard_wait(&yard, 2);
    assert_near(start.y, -1.26 - 3.26 * YARD_GRAVITY / 15, 0.15);
    assert_int_equal(hero_state(&yard).footing, THUD_IN_WATER);
    assert_vec3_near(thud_sub(yard_run(&yard, (thud_input){.move = {1, -2, 0}}, 1), start), thud_xyz(1, -2, 0.5F),
                     1e-3F);
    yard_run(&yard, (thud_input){.move = {0, 3, 0}}, 2);
    yard_run(&yard, (thud_input){.move = {0, 3, 0}}, 1);
    assert_true(yard.range.min.y > -1.3F && yard.range.max.y - yard.range.min.y < 1e-4F);
    assert_int_equal(hero_state(&yard).footing, THUD_IN_WATER);
    yard_close(&yard);
}

static void leaves_the_water_by_steps_a_slope_a_ladder_or_a_jump(void **state) {
    (void)state;
    for (int way = 0; way < 4; way++) {
        Yard yard = yard_with_pool(0);
        thud_body_def bank = block_def(&yard, thud_xyz(6, -8, -9), thud_xyz(30, 0.2F, 9));
        bank.ladder = way == 2;
        yard_add(&yard, bank);
        for (int i = 0; i < 8 && way == 0; i++)
            yard_block(&yard, thud_xyz(2 + 0.5F * (float)i, -8, -9), thud_xyz(6, -2.2F + 0.3F * (float)i, 9));
        if (way == 1) yard_profile(&yard, (float[]){0, -3, 6, 0.2F}, 2);
        yard_hero(&yard, 0, -1.3F, 0);
        yard_run(&yard, going(2, 0), 4);
        yard_run(&yard, way == 3 ? jumping(2, 0) : going(2, 0), 2);
        assert_near(hero_feet(&yard).y, 0.2, AIR);
        assert_true(hero_state(&yard).grounded);
        yard_close(&yard);
    }
}

static void walks_through_what_it_ignores_and_others_do_not(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    thud_body wall = yard_block(&yard, thud_xyz(1, 0, -9), thud_xyz(1.2F, 3, 9));
    yard_hero(&yard, 0, 0, 0);
    thud_character other = yard_hero(&yard, 0, 0, 1), ahead = yard_hero(&yard, 3, 0, 0);
    assert_ok(thud_character_steer(yard.world, other, going(2, 0)));
    assert_near(yard_run(&yard, going(2, 0), 1).x, 0.7, AIR);
    assert_ok(thud_body_set_ignored(yard.world, yard.hero.body, wall, true));
    assert_ok(thud_body_set_ignored(yard.world, yard.hero.body, ahead.body, true));
    assert_vec3_near(yard_run(&yard, going(2, 0), 2), thud_xyz(4.7F, 0, 0), 2 * AIR);
    assert_near(thud_character_get_state(yard.world, other).position.x, 0.7, AIR);
    yard_close(&yard);
}

static void creeps_far_out_and_rides_on_through_a_shift_of_the_origin(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_vec3 far = {20000, 0, -20000}, origin = {20000.25F, 3.5F, -19999.75F};
    thud_body deck =
        yard_typed_block(&yard, THUD_KINEMATIC, thud_add(far, thud_xyz(-4, -1, -4)), thud_add(far, thud_xyz(4, 0, 4)));
    yard_hero(&yard, far.x, 0.005F, far.z);
    assert_near(yard_run(&yard, going(0.02F, 0), 5).x - far.x, 0.1, 0.002);
    yard_send(&yard, deck, thud_xyz(0, 2, 4), 2);
    yard_wait(&yard, 1);
    assert_ok(thud_world_shift_origin(yard.world, origin));
    assert_vec3_near(hero_feet(&yard), thud_xyz(-0.15F, -2.495F, 1.75F), 0.003F);
    assert_vec3_near(yard_wait(&yard, 1), thud_xyz(-0.15F, -1.495F, 3.75F), 0.003F);
    assert_int_equal(yard.aloft, 0);
    yard_close(&yard);
}

static void a_cylinder_is_a_step_by_its_height_and_has_a_flat_top(void **state) {
    (void)state;
    for (int high = 0; high < 2; high++) {
        Yard yard = yard_with_floor(false);
        yard_add(&yard, def_of(thud_cylinder(2, high ? 0.72F : 0.68F), thud_xyz(3, 0, 0)));
        yard_hero(&yard, 0, 0, 0);
        assert_vec3_near(yard_run(&yard, going(2, 0), 1), high ? thud_xyz(0.7F, 0, 0) : thud_xyz(2, 0.34F, 0), AIR);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
    Yard yard = yard_at_rate(60);
    yard_add(&yard, def_of(thud_cylinder(1, 2), thud_xyz(0, -1, 0)));
    yard_hero(&yard, 0, 0, 0);
    assert_vec3_near(yard_run(&yard, going(1.2F, 0), 1), thud_xyz(1.2F, 0, 0), AIR);
    assert_true(hero_state(&yard).grounded);
    yard_close(&yard);
}

// It comes down on the flat in the first part of a step, and ends that step over the slope beyond.
static void a_landing_just_before_a_crest_is_a_landing(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard_profile(&yard, (float[]){-9, 0, 0, 0, 20, -12}, 3);
    yard_hero(&yard, -0.2F, 0.015F, 0);
    assert_ok(thud_character_push(yard.world, yard.hero, thud_xyz(0, -3, 0)));
    yard_run(&yard, going(30, 0), 1.F / 60);
    assert_true(hero_state(&yard).grounded && hero_state(&yard).landing_speed > 3);
    yard_close(&yard);
}

// Among them are floors that rise to meet a ceiling, which must stop it as a wall does.
static void never_shakes_among_random_slabs(void **state) {
    (void)state;
    for (uint64_t seed = 400; seed < 700; seed++) {
        Chance chance = {seed * 7919 + 1};
        Yard yard = yard_at_rate(60);
        thud_body_def def = def_of(thud_plane(), thud_xyz(0, 0, 0));
        thud_vec3 axis = chance_vector(&chance, 1);
        def.rotation = thud_quat_about(thud_xyz(axis.x, 0, axis.z), chance_between(&chance, 0, 0.7F));
        yard_add(&yard, def);
        for (int i = 0; i < 4; i++) {
            thud_vec3 size = chance_vector(&chance, 1), at = chance_vector(&chance, 1.5F);
            def = def_of(thud_box(2.1F + 2 * size.x, 1.1F + size.y, 3.1F + 2 * size.z),
                         thud_xyz(4 + at.x, (float)(i & 1) * 2 + at.y / 2, at.z));
            float angle = chance_between(&chance, 0, 1.5F);
            def.rotation = thud_quat_about(chance_vector(&chance, 1), angle);
            yard_add(&yard, def);
        }
        yard_hero(&yard, 0, 0.2F, 0);
        thud_vec3 feet = yard_wait(&yard, 0.3F), last = {0, 0, 0};
        float speed = chance_between(&chance, 0.5F, 6), heading = chance_between(&chance, -0.5F, 0.5F);
        int reversals = 0;
        for (int step = 0; step < (int)(300 / speed) + 40; step++) {
            thud_vec3 move =
                thud_sub(yard_run(&yard, going(speed * cosf(heading), speed * sinf(heading)), 1.F / 60), feet);
            reversals += !yard.aloft && thud_length(move) > 3e-4F &&
                         thud_dot(thud_normalize(move), thud_normalize(last)) < -0.9F;
            feet = hero_feet(&yard);
            last = move;
        }
        assert_between(reversals, 0, 8);
        yard_close(&yard);
    }
}

// It walks down the foot of a steep bank, on a kerb so low that it hangs a little above the floor, into a bend.
static void slides_on_along_a_bank_that_bends_towards_it(void **state) {
    (void)state;
    static const thud_vec3 corners[] = {
        {-0.142F, 0.348F, -1.627F}, {-0.406F, 0.344F, -0.054F}, {-0.23F, 0.1F, -0.03F},     {-0.23F, 0.1F, -0.03F},
        {0.067F, 0.104F, -1.573F},  {-0.142F, 0.348F, -1.627F}, {-0.539F, 0.344F, 1.368F},  {-0.324F, 0.1F, 1.177F},
        {-0.23F, 0.1F, -0.03F},     {-0.406F, 0.344F, -0.054F}, {-0.539F, 0.344F, 1.368F},  {-0.23F, 0.1F, -0.03F},
        {-0.142F, 5, -1.627F},      {-0.406F, 5, -0.054F},      {-0.406F, 0.344F, -0.054F}, {-0.406F, 0.344F, -0.054F},
        {-0.142F, 0.348F, -1.627F}, {-0.142F, 5, -1.627F},      {-0.406F, 5, -0.054F},      {-0.539F, 5, 1.368F},
        {-0.539F, 0.344F, 1.368F},  {-0.406F, 5, -0.054F},      {-0.539F, 0.344F, 1.368F},  {-0.406F, 0.344F, -0.054F}};
    Yard yard = yard_at_rate(60);
    yard_add(&yard, def_of(thud_plane(), thud_xyz(0, -0.012F, 0)));
    yard_add(&yard, def_of(soup_shape(corners, 8), thud_xyz(0, 0, 0)));
    yard_hero(&yard, 0.2F, 0, -0.5F);
    assert_between(yard_run(&yard, going(-0.401F, 0.299F), 3).z, 0.4, 0.6);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_belt_carries_it_through_a_jump_and_lets_it_off),
        cmocka_unit_test(traction_bounds_starting_stopping_and_pushes),
        cmocka_unit_test(an_icy_deck_or_belt_leaves_it_behind),
        cmocka_unit_test(dives_swims_with_the_flow_and_rests_at_the_surface),
        cmocka_unit_test(leaves_the_water_by_steps_a_slope_a_ladder_or_a_jump),
        cmocka_unit_test(walks_through_what_it_ignores_and_others_do_not),
        cmocka_unit_test(creeps_far_out_and_rides_on_through_a_shift_of_the_origin),
        cmocka_unit_test(a_cylinder_is_a_step_by_its_height_and_has_a_flat_top),
        cmocka_unit_test(a_landing_just_before_a_crest_is_a_landing),
        cmocka_unit_test(never_shakes_among_random_slabs),
        cmocka_unit_test(slides_on_along_a_bank_that_bends_towards_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
