// Steps, stairs and ledges, for characters of several builds.
#include "support/yard.h"

typedef struct Build {
    float radius, height, step_height;
} Build;

static const Build BUILDS[] = {{0.3F, 1.8F, 0.35F}, {0.3F, 1.8F, 0.55F}, {0.15F, 1, 0.4F},
                               {0.5F, 2, 0.1F},     {1, 3, 0.25F},       {0.4F, 0.8F, 0.2F}};
enum { BUILD_COUNT = sizeof BUILDS / sizeof *BUILDS };

static void add_built(Yard *yard, Build build, thud_vec3 position) {
    thud_character_def def = thud_character_defaults();
    def.radius = build.radius, def.height = build.height, def.step_height = build.step_height;
    yard_character(yard, def, position);
}

static void check_step(Build build, float speed, float angle, bool climbs, bool meshes) {
    Yard yard = yard_with_floor(meshes);
    float height = build.step_height + (climbs ? 0 : 0.005F), forward = speed * cosf(angle);
    yard_block(&yard, thud_xyz(build.radius + 0.02F, 0, -70), thud_xyz(70, height, 70));
    add_built(&yard, build, thud_xyz(0, 0, 0));
    float seconds = ceilf((build.radius + 0.1F) / forward * 4) / 4;
    thud_vec3 end = yard_run(&yard, going(forward, speed * sinf(angle)), seconds);
    if (fabsf(end.y - (climbs ? height : 0)) > AIR || yard.aloft > 0 || (climbs && yard.slowest < 0.99F * speed))
        fail_msg("radius %g, a step of %g at %g m/s and %g radians: y is %g, slowest %g, %d steps aloft", build.radius,
                 height, speed, angle, end.y, yard.slowest, yard.aloft);
    assert_near(end.z, speed * sinf(angle) * seconds, 0.01);
    yard_close(&yard);
}

static void step_height_is_exact_at_any_speed_and_angle(void **state) {
    (void)state;
    static const float speeds[] = {0.3F, 3, 20};
    for (int i = 0; i < BUILD_COUNT * 3 * 2 * 2; i++)
        check_step(BUILDS[i / 12], speeds[i / 4 % 3], i & 2 ? DEGREES(75) : 0, i & 1, (i / 4) & 1);
}

static void a_step_at_the_head_of_a_ramp_is_measured_from_the_ramp(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        Yard yard = yard_with_floor(false);
        float ramp = i & 2 ? 1 : 2, top = ramp + (i & 1 ? 0.345F : 0.36F), speed = i & 4 ? 1 : 8;
        yard_profile(&yard, (float[]){1, 0, 3, ramp, 3, top, 9, top}, 4);
        yard_hero(&yard, 0, 0, 0);
        assert_int_equal(yard_run(&yard, going(speed, 0), 4 / speed).x > 3.99F, i & 1);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
}

static void follows_down_only_what_it_could_step_up(void **state) {
    (void)state;
    for (int i = 0; i < 2 * BUILD_COUNT; i++) {
        Yard yard = yard_with_floor(false);
        float height = BUILDS[i / 2].step_height + (i & 1 ? 0.05F : 0);
        yard_block(&yard, thud_xyz(-9, 0, -9), thud_xyz(1, height, 9));
        add_built(&yard, BUILDS[i / 2], thud_xyz(0, height, 0));
        assert_vec3_near(yard_run(&yard, going(2, 0), 2), thud_xyz(4, 0, 0), AIR);
        if ((yard.aloft > 0) != (i & 1)) fail_msg("case %d is aloft for %d steps", i, yard.aloft);
        yard_close(&yard);
    }
}

static void takes_stairs_both_ways_at_full_speed(void **state) {
    (void)state;
    static const float rates[] = {30, 60, 240}, speeds[] = {1, 9, 6};
    for (int i = 0; i < 3 * BUILD_COUNT; i++) {
        Yard yard = yard_at_rate(rates[i % 3]);
        yard.meshes = i & 1;
        float rise = BUILDS[i / 3].step_height * 0.8F, speed = speeds[i % 3], seconds = speed == 1 ? 4 : 1;
        yard_floor(&yard);
        yard_stairs(&yard, 8, rise, 0.3F);
        yard_block(&yard, thud_xyz(-9, 0, BUILDS[i / 3].radius + 0.005F), thud_xyz(30, 9, 3));
        add_built(&yard, BUILDS[i / 3], thud_xyz(0, 0, 0));
        assert_vec3_near(yard_run(&yard, going(speed, 1), seconds), thud_xyz(speed * seconds, 8 * rise, 0), 0.02F);
        assert_int_equal(yard.aloft, 0);
        assert_vec3_near(yard_run(&yard, going(-speed, 1), seconds), thud_xyz(0, 0, 0), 0.02F);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
}

static void stands_still_anywhere_on_a_stair(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_stairs(&yard, 3, 0.34F, 0.4F);
    yard_hero(&yard, 0.6F, 0, 0);
    for (int i = 0; i < 120; i++) {
        yard_run(&yard, going(i < 60 ? 1 : -1, 0), 1.F / 60);
        yard_wait(&yard, 0.1F);
        assert_true(yard.travel == 0 && yard.aloft == 0);
    }
    assert_vec3_near(hero_feet(&yard), thud_xyz(0.6F, 0, 0), AIR);
    yard_close(&yard);
}

static void climbs_spiral_stairs(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_add(&yard, def_of(thud_capsule(0.2F, 20), thud_xyz(0, 0, 0)));
    for (int i = 1; i <= 30; i++) {
        thud_body_def tread = def_of(thud_box(1.6F, 0.04F, 0.5F), thud_xyz(0, 0, 0));
        tread.rotation = thud_quat_about(thud_xyz(0, 1, 0), DEGREES(24 * i));
        tread.position = thud_rotate(tread.rotation, thud_xyz(0.8F, 0.2F * (float)i - 0.02F, 0));
        yard_add(&yard, tread);
    }
    yard_hero(&yard, 0.7F, 0, 0.5F);
    for (int way = 1; way >= -1; way -= 2) {
        int steps = 0;
        for (; way > 0 ? hero_feet(&yard).y < 5.79F : hero_feet(&yard).y > 0.01F; steps++) {
            thud_vec3 out = thud_normalize(thud_xyz(hero_feet(&yard).x, 0, hero_feet(&yard).z));
            float speed = 3 * (float)way, in = 4 * (thud_dot(out, hero_feet(&yard)) - 0.75F);
            yard_run(&yard, going(speed * out.z - in * out.x, -speed * out.x - in * out.z), 1.F / 60);
            if (yard.aloft || yard.slowest < 2.9F || steps > 400)
                fail_msg("%g m/s and %d aloft at a height of %g", yard.slowest, yard.aloft, hero_feet(&yard).y);
        }
        assert_true(steps > 100);
    }
    yard_close(&yard);
}

static void passes_a_low_doorway_on_stairs(void **state) {
    (void)state;
    // Lintels all along one tread, each with 3 cm to spare over the highest that the head comes under it.
    for (int i = 0; i < 12; i++) {
        Yard yard = yard_with_floor(i & 1);
        yard_stairs(&yard, 6, 0.3F, 0.4F);
        float x = 1.8F + 0.4F * (float)(i >> 1) / 6, head = 0;
        yard_hero(&yard, 0, 0, 0);
        for (int step = 0; step < 800; step++) {
            thud_vec3 feet = yard_run(&yard, going(0.3F, 0), 1.F / 60);
            float aside = fmaxf(fabsf(feet.x - x) - 0.05F, 0);
            if (aside < 0.3F) head = fmaxf(head, feet.y + 1.5F + sqrtf(0.09F - aside * aside));
        }
        yard_block(&yard, thud_xyz(x - 0.05F, head + 0.03F, -9), thud_xyz(x + 0.05F, 9, 9));
        assert_between(yard_run(&yard, going(-3, 0), 1.5F).x, -0.51, -0.3);
        assert_between(yard_run(&yard, going(3, 0), 2).y, 1.8, 1.8 + AIR);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
}

static void steps_over_things_with_no_flat_top(void **state) {
    (void)state;
    for (int i = 0; i < 16; i++) {
        Yard yard = yard_with_floor(true);
        float top = i & 1 ? 0.33F : 0.45F, speed = i & 2 ? 0.5F : 6;
        thud_body_def log = def_of(thud_capsule(top / 2, 9), thud_xyz(1, top / 2, 0));
        log.rotation = thud_quat_about(thud_xyz(1, 0, 0), THUD_PI / 2);
        if (i / 4 == 0) yard_profile(&yard, (float[]){1, 0, 1, top}, 2);
        if (i / 4 == 1) yard_profile(&yard, (float[]){0.9F, 0, 1, top, 1.1F, 0}, 3);
        if (i / 4 == 2) yard_profile(&yard, (float[]){0.8F, 0, 1, top, 1.5F, top, 1.7F, 0}, 4);
        if (i / 4 == 3) yard_add(&yard, log);
        yard_hero(&yard, 0, 0, 0);
        float end = yard_run(&yard, going(speed, 0), 3 / speed).x;
        if (i & 1 ? fabsf(end - 3) > 0.02F || yard.aloft : end > 0.8F)
            fail_msg("case %d ends at %g, with %d steps aloft", i, end, yard.aloft);
        yard_close(&yard);
    }
}

static void does_not_climb_a_wall_of_narrow_ledges(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_with_floor(meshes);
        yard_stairs(&yard, 12, 0.25F, 0.02F);
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, going(4, 1), 2);
        assert_between(yard.range.max.y, 0, AIR);
        yard_close(&yard);
    }
}

static void steps_up_beside_a_kerb_that_is_too_high(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_block(&yard, thud_xyz(1, 0, -9), thud_xyz(9, 0.3F, 9));
    yard_block(&yard, thud_xyz(-9, 0, 0.31F), thud_xyz(0.9F, 0.4F, 9));
    yard_hero(&yard, -1, 0, 0);
    thud_vec3 end = yard_run(&yard, going(2, 1), 2);
    assert_near(end.x, 3, 0.1);
    assert_between(end.y, 0.3, 0.3 + AIR);
    yard_close(&yard);
}

static void keeps_its_full_height_to_the_very_edge_of_a_cliff(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    thud_body cliff = yard_block(&yard, thud_xyz(-9, -9, -9), thud_xyz(0, 0, 9));
    yard_hero(&yard, -0.22F, 0, 0);
    assert_vec3_near(yard_run(&yard, going(0.5F, 0), 1), thud_xyz(0.28F, 0, 0), AIR);
    yard_wait(&yard, 1);
    assert_true(yard.travel == 0 && yard.aloft == 0 && hero_state(&yard).ground.id == cliff.id);
    assert_vec3_near(yard_run(&yard, going(-1, 0), 1), thud_xyz(-0.72F, 0, 0), AIR);
    assert_true(yard_run(&yard, going(1, 0), 2).y < -3);
    yard_close(&yard);
}

static void eye_is_smooth_on_stairs_and_true_on_ramps(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_stairs(&yard, 10, 0.34F, 0.5F);
    yard_profile(&yard, (float[]){7, 3.4F, 17, 8.4F}, 2);
    yard_hero(&yard, 0, 0, 0);
    float eye = yard_wait(&yard, 0.5F).y + 1.65F, steepest_feet = 0;
    assert_near(thud_character_eye(yard.world, yard.hero).position.y, eye, 1e-5);
    for (int i = 0; i < 360; i++) {
        yard_run(&yard, going(2, 0), 1.F / 60);
        float now = thud_character_eye(yard.world, yard.hero).position.y;
        assert_between(now - eye, -0.001, 0.06);
        steepest_feet = fmaxf(steepest_feet, yard.range.max.y - yard.range.min.y);
        eye = now;
    }
    assert_between(steepest_feet, 0.09, 0.34);
    assert_near(eye - hero_feet(&yard).y, 1.65, 0.001);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_height_is_exact_at_any_speed_and_angle),
        cmocka_unit_test(a_step_at_the_head_of_a_ramp_is_measured_from_the_ramp),
        cmocka_unit_test(follows_down_only_what_it_could_step_up),
        cmocka_unit_test(takes_stairs_both_ways_at_full_speed),
        cmocka_unit_test(stands_still_anywhere_on_a_stair),
        cmocka_unit_test(climbs_spiral_stairs),
        cmocka_unit_test(passes_a_low_doorway_on_stairs),
        cmocka_unit_test(steps_over_things_with_no_flat_top),
        cmocka_unit_test(does_not_climb_a_wall_of_narrow_ledges),
        cmocka_unit_test(steps_up_beside_a_kerb_that_is_too_high),
        cmocka_unit_test(keeps_its_full_height_to_the_very_edge_of_a_cliff),
        cmocka_unit_test(eye_is_smooth_on_stairs_and_true_on_ramps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
