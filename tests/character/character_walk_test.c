// A character on level ground, among walls, and on slopes.
#include "support/yard.h"

static void stands_still_then_walks_at_its_speed(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_with_floor(meshes);
        yard_hero(&yard, 0, 0, 0);
        assert_between(yard_wait(&yard, 0.1F).y, 0, AIR);
        yard_wait(&yard, 1);
        assert_true(yard.travel == 0);
        assert_vec3_near(yard_run(&yard, going(3, 4), 5), thud_xyz(15, 0, 20), AIR);
        assert_int_equal(yard.aloft, 0);
        assert_vec3_near(hero_state(&yard).velocity, thud_xyz(3, 0, 4), 0.001F);
        yard_close(&yard);
    }
}

static void stops_at_a_thin_wall_at_any_speed(void **state) {
    (void)state;
    static const float speeds[] = {0.5F, 30, 500, THUD_MAX_SPEED};
    for (int i = 0; i < 4; i++) {
        Yard yard = yard_with_floor(true);
        yard_profile(&yard, (float[]){0.6F, -1, 0.6F, 4}, 2);
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, going(speeds[i], 0), i < 2 ? 1 : 0.1F);
        assert_between(yard.range.max.x, 0.3 - AIR, 0.3);
        yard_close(&yard);
    }
}

static void crosses_seams_of_floor_and_wall_at_full_speed(void **state) {
    (void)state;
    for (int meshes = 0; meshes < 2; meshes++) {
        Yard yard = yard_at_rate(60);
        yard.meshes = meshes;
        for (int i = -1; i < 14; i++) {
            yard_block(&yard, thud_xyz((float)i, -1, -1), thud_xyz((float)i + 1, 0, 1));
            yard_block(&yard, thud_xyz((float)i, 0, 0.32F), thud_xyz((float)i + 1, 3, 1));
        }
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, going(5, 2), 0.2F);
        yard_run(&yard, going(5, 2), 2);
        assert_near(yard.slowest, 5, 0.001);
        assert_near(yard.range.max.y - yard.range.min.y + yard.range.max.z - yard.range.min.z, 0, 1e-4);
        yard_close(&yard);
    }
}

static void rests_in_any_corner_and_leaves_it(void **state) {
    (void)state;
    for (int angle = 6; angle < 180; angle += 17) {
        Yard yard = yard_with_floor(false);
        float half = DEGREES(angle) / 2;
        for (int i = 0; i < 2; i++) {
            float side = i ? 1 : -1;
            thud_body_def wall = def_of(thud_plane(), thud_xyz(8, 0, 0));
            wall.rotation = thud_quat_about(thud_xyz(cosf(half), 0, -side * sinf(half)), -side * THUD_PI / 2);
            yard_add(&yard, wall);
        }
        yard_hero(&yard, 0, 0, 0);
        float end = yard_run(&yard, going(5, 0.01F), 3).x;
        assert_between(end, 8 - (0.3 + AIR) / sinf(half), 8 - 0.3 / sinf(half));
        yard_run(&yard, going(5, 0.01F), 1);
        assert_near(yard.travel, 0, 1e-4);
        assert_near(yard_run(&yard, going(-2, 0), 1).x, end - 2, 0.001);
        yard_close(&yard);
    }
}

static void keeps_to_the_bounds(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    assert_ok(thud_world_set_bounds(yard.world, 10, -25, 14, -20));
    yard_hero(&yard, 12, 30, -23);
    assert_vec3_near(yard_run(&yard, going(300, 150), 3), thud_xyz(13.7F, 0, -20.3F), 2 * AIR);
    yard_close(&yard);
}

static void slides_round_shapes_of_every_kind_and_scale(void **state) {
    (void)state;
    thud_vec3 prism[24];
    for (int i = 0; i < 24; i++)
        prism[i] = thud_xyz(cosf(DEGREES(15 * (i & ~1))) / 2, i & 1 ? 1 : -1, sinf(DEGREES(15 * (i & ~1))) / 2);
    thud_part parts[2] = {{.shape = thud_sphere(0.5F), .transform = thud_transform_at(thud_xyz(0, 0, 0))},
                          {.shape = thud_box(0.4F, 2, 0.4F), .transform = thud_transform_at(thud_xyz(0, 0, 0))}};
    static const thud_vec3 scales[] = {{2, 2, 2}, {-3, 1.5F, 2}};
    for (int i = 0; i < 8; i++) {
        Yard yard = yard_with_floor(false);
        thud_shape shape = i / 2 == 0   ? thud_sphere(0.5F)
                           : i / 2 == 1 ? thud_capsule(0.5F, 3)
                           : i / 2 == 2 ? thud_hull_create(prism, 24, NULL, NULL)
                                        : thud_compound_create(parts, 2, NULL, NULL);
        thud_body_def def = def_of(shape, thud_xyz(3, 1, 0));
        def.scale = scales[i % 2];
        yard_add(&yard, def);
        yard_hero(&yard, 0, 0, 0.4F);
        assert_true(yard_run(&yard, going(3, 0), 3).x > 6);
        assert_between(yard.range.max.z, 1.26, 1.33);
        assert_int_equal(yard.aloft, 0);
        yard_close(&yard);
    }
}

static void fits_a_doorway_only_if_it_is_wide_enough(void **state) {
    (void)state;
    for (int fits = 0; fits < 2; fits++) {
        Yard yard = yard_with_floor(false);
        float half = fits ? 0.31F : 0.295F;
        yard_block(&yard, thud_xyz(1, 0, half), thud_xyz(1.2F, 3, 4));
        yard_block(&yard, thud_xyz(1, 0, -4), thud_xyz(1.2F, 3, -half));
        yard_hero(&yard, 0, 0, 0.1F);
        assert_int_equal(yard_run(&yard, going(3, 0), 2).x > 4, fits);
        yard_run(&yard, going(3, 0), 1);
        assert_near(yard.travel, 3 * fits, 0.001);
        yard_close(&yard);
    }
}

static void keeps_its_speed_and_heading_on_slopes(void **state) {
    (void)state;
    for (int angle = 10; angle <= 50; angle += 20) {
        Yard yard = yard_at_rate(60);
        float top = 20 * tanf(DEGREES(angle));
        yard_profile(&yard, (float[]){-20, -top, 20, top}, 2);
        yard_hero(&yard, 0, 0.5F, 0);
        yard_wait(&yard, 1);
        yard_wait(&yard, 1);
        assert_true(yard.travel == 0);
        thud_vec3 normal = thud_xyz(-sinf(DEGREES(angle)), cosf(DEGREES(angle)), 0);
        assert_vec3_near(hero_state(&yard).ground_normal, normal, 1e-4F);
        for (int heading = 0; heading < 360; heading += 45) {
            thud_vec3 from = hero_feet(&yard);
            thud_vec3 wish = thud_xyz(9 * cosf(DEGREES(heading)), 0, 9 * sinf(DEGREES(heading)));
            thud_vec3 move = thud_sub(yard_run(&yard, going(wish.x, wish.z), 0.5F), from);
            assert_vec3_near(thud_xyz(2 * move.x, 0, 2 * move.z), wish, 0.002F);
            assert_int_equal(yard.aloft, 0);
        }
        yard_close(&yard);
    }
}

static void follows_hills_with_or_without_a_step_height(void **state) {
    (void)state;
    static float heights[64][64];
    for (int i = 0; i < 64 * 64; i++)
        heights[i / 64][i % 64] = 0.6F * sinf((float)(i % 64) / 2) * cosf((float)(i >> 6) / 3);
    for (int steps = 0; steps < 2; steps++) {
        thud_height_field_def field = thud_height_field_defaults();
        field.heights = heights[0];
        field.rows = field.columns = 64;
        field.spacing_x = field.spacing_z = 0.5F;
        Yard yard = yard_at_rate(60);
        yard_add(&yard, def_of(thud_height_field_create(&field, NULL, NULL), thud_xyz(0, 0, 0)));
        thud_character_def def = thud_character_defaults();
        def.step_height *= (float)steps;
        yard_character(&yard, def, thud_xyz(2, 1, 2));
        yard_wait(&yard, 1);
        yard_run(&yard, going(8, 6), 2.5F);
        assert_int_equal(yard.aloft, 0);
        assert_near(yard.slowest, 10, 0.01);
        yard_close(&yard);
    }
}

static void cannot_walk_or_hop_up_a_steep_slope(void **state) {
    (void)state;
    for (int angle = 51; angle < 90; angle += 9) {
        Yard yard = yard_with_floor(true);
        yard_profile(&yard, (float[]){1, 0, 1 + 20 / tanf(DEGREES(angle)), 20}, 2);
        yard_hero(&yard, 0, 0, 0);
        yard_run(&yard, going(5, 1), 2);
        assert_between(yard.range.max.y, 0, AIR);
        assert_near(hero_state(&yard).velocity.z, 1, 0.001);
        for (int i = 0; i < 200; i++) assert_between(yard_run(&yard, jumping(5, 1), 1.F / 60).y, 0, JUMP_HEIGHT + AIR);
        yard_close(&yard);
    }
}

static void slides_down_a_steep_slope_without_friction(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    float top = 20 * tanf(DEGREES(60));
    thud_body slope = yard_profile(&yard, (float[]){-20, -top, 20, top}, 2);
    yard_hero(&yard, 0, 0.31F, 0);
    assert_near(yard_run(&yard, going(3, 0), 1).y, 0.31 - YARD_GRAVITY * 0.75 / 2, 0.01);
    assert_int_equal(hero_state(&yard).footing, THUD_ON_STEEP);
    assert_true(hero_state(&yard).ground.id == slope.id);
    yard_close(&yard);
}

static void walks_along_a_crease_and_jumps_out(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard_profile(&yard, (float[]){-1, 3, 0, 0, 1, 3}, 3);
    yard_hero(&yard, 0.1F, 1.5F, 0);
    float bottom = yard_wait(&yard, 1.5F).y;
    assert_near(yard_run(&yard, going(1, 3), 1).z, 3, 0.001);
    assert_int_equal(yard.aloft, 0);
    yard_run(&yard, jumping(0, 0), 1);
    assert_near(yard.range.max.y - bottom, JUMP_HEIGHT, 0.002);
    yard_close(&yard);
}

static void stops_under_a_sloping_ceiling(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    yard_profile(&yard, (float[]){12, 0, 0, 2.6F}, 2);
    yard_hero(&yard, 0, 0, 0);
    float end = yard_run(&yard, going(6, 0), 2).x;
    yard_run(&yard, going(6, 0), 1);
    assert_near(yard.travel, 0, 1e-4);
    assert_near(yard_run(&yard, going(0, 2), 1).x, end, 0.001);
    assert_near(yard_run(&yard, going(-3, 0), 1).x, end - 3, 0.001);
    yard_close(&yard);
}

static void rests_where_a_ramp_meets_a_beam_beside_a_wall(void **state) {
    (void)state;
    Yard yard = yard_with_floor(true);
    yard_profile(&yard, (float[]){0, 0, 8, 4}, 2);
    yard_block(&yard, thud_xyz(-9, 0, 0.31F), thud_xyz(9, 9, 1));
    thud_body_def beam = def_of(thud_capsule(0.05F, 4), thud_xyz(3, 3.2F, 0));
    beam.rotation = thud_quat_about(thud_xyz(1, 0, -0.4F), THUD_PI / 2);
    yard_add(&yard, beam);
    yard_hero(&yard, -1, 0, 0);
    assert_between(yard_run(&yard, going(5, 7), 1.5F).x, 2, 3);
    yard_run(&yard, going(5, 7), 1);
    assert_near(yard.travel, 0, 1e-4);
    yard_close(&yard);
}

static void creeps_as_exactly_far_from_the_origin(void **state) {
    (void)state;
    Yard yard = yard_at_rate(240);
    yard_block(&yard, thud_xyz(19990, -1, -20010), thud_xyz(20010, 0, -19990));
    yard_hero(&yard, 20000, 0, -20000);
    // Each step is a fifth of the distance between two floats out here.
    assert_vec3_near(yard_run(&yard, going(0.1F, 0), 5), thud_xyz(20000.5F, 0, -20000), AIR);
    yard_close(&yard);
}

static void finds_its_way_out_of_where_it_was_put(void **state) {
    (void)state;
    static const thud_vec3 starts[] = {
        {0, -0.15F, 0}, {0.5F, 0, 0}, {1.5F, 0.1F, 0}, {-3, -0.7F, 0}, {2.1F, -0.5F, 0.3F}};
    for (int i = 0; i < 5; i++) {
        Yard yard = yard_with_floor(false);
        yard_block(&yard, thud_xyz(0.15F, -1, -9), thud_xyz(2, 5, 9));
        yard_block(&yard, thud_xyz(2, -1, -9), thud_xyz(4, 5, 9));
        yard_character(&yard, thud_character_defaults(), starts[i]);
        thud_vec3 feet = yard_wait(&yard, 1.5F);
        assert_true(feet.x <= -0.15F || feet.x >= 4.3F);
        assert_between(feet.y, 0, AIR);
        assert_true(hero_state(&yard).grounded);
        yard_close(&yard);
    }
}

static void sees_the_level_change_round_it(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    yard.meshes = true;
    thud_body floor = yard_floor(&yard);
    yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.1F);
    thud_body wall = yard_block(&yard, thud_xyz(0.4F, 0, -2), thud_xyz(1, 3, 2));
    assert_near(yard_run(&yard, going(3, 0), 0.5F).x, 0.1, AIR);
    assert_ok(thud_body_set_layers(yard.world, wall, 2, 2));
    assert_near(yard_run(&yard, going(3, 0), 1).x, 3.1, AIR);
    assert_ok(thud_body_destroy(yard.world, floor));
    assert_true(yard_wait(&yard, 1).y < -4);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stands_still_then_walks_at_its_speed),
        cmocka_unit_test(stops_at_a_thin_wall_at_any_speed),
        cmocka_unit_test(crosses_seams_of_floor_and_wall_at_full_speed),
        cmocka_unit_test(rests_in_any_corner_and_leaves_it),
        cmocka_unit_test(keeps_to_the_bounds),
        cmocka_unit_test(slides_round_shapes_of_every_kind_and_scale),
        cmocka_unit_test(fits_a_doorway_only_if_it_is_wide_enough),
        cmocka_unit_test(keeps_its_speed_and_heading_on_slopes),
        cmocka_unit_test(follows_hills_with_or_without_a_step_height),
        cmocka_unit_test(cannot_walk_or_hop_up_a_steep_slope),
        cmocka_unit_test(slides_down_a_steep_slope_without_friction),
        cmocka_unit_test(walks_along_a_crease_and_jumps_out),
        cmocka_unit_test(stops_under_a_sloping_ceiling),
        cmocka_unit_test(rests_where_a_ramp_meets_a_beam_beside_a_wall),
        cmocka_unit_test(creeps_as_exactly_far_from_the_origin),
        cmocka_unit_test(finds_its_way_out_of_where_it_was_put),
        cmocka_unit_test(sees_the_level_change_round_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
