// Loose bodies slide over seams and come to rest, whatever the ground is built from.
#include "support/bodies.h"

enum { BOX_TILE, HULL_TILE, MESH_TILE, TILE_KINDS };

static thud_shape unit_tile(int kind) {
    thud_triangle triangles[12];
    thud_vec3 corners[36];
    assert_int_equal(thud_shape_triangles(thud_box(1, 1, 1), triangles, 12), 12);
    for (int i = 0; i < 36; i++) corners[i] = triangles[i / 3].corners[i % 3];
    if (kind == BOX_TILE) return thud_box(1, 1, 1);
    if (kind == HULL_TILE) return thud_hull_create(corners, 36, NULL, NULL);
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners, def.vertex_count = 36, def.triangle_count = 12;
    return thud_mesh_create(&def, NULL, NULL);
}

// Half a metre high.
static thud_shape eight_sided_drum(void) {
    thud_vec3 corners[16];
    for (int i = 0; i < 16; i++) {
        float angle = THUD_PI / 8 * (float)(i - i % 2);
        corners[i] = thud_xyz(0.3F * cosf(angle), i % 2 ? 0.25F : -0.25F, 0.3F * sinf(angle));
    }
    return thud_hull_create(corners, 16, NULL, NULL);
}

static void assert_glides(thud_shape tile, thud_shape shape, float speed) {
    thud_world *world = thud_world_create(NULL, NULL);
    for (int x = 0; x < 9; x++)
        for (int z = 0; z < 5; z++) add_body(world, body_def(THUD_STATIC, tile, (float)x, -0.5F, (float)z));
    thud_body_def def = body_def(THUD_DYNAMIC, shape, -0.1F, 0.25F, -0.1F);
    if (shape.kind == THUD_SHAPE_CAPSULE) def.rotation = thud_quat_about(thud_xyz(0, 0, 1), THUD_PI / 2);
    def.friction = 0, def.velocity = thud_xyz(speed, 0, 0.4F * speed);
    thud_body slider = add_body(world, def);
    for (long left = lroundf(7 / speed / STEP_SECONDS); left > 0; left--) {
        run_steps(world, 1);
        assert_near(position_of(world, slider).y, 0.25, 0.003);
    }
    assert_vec3_near(velocity_of(world, slider), def.velocity, 0.02F * speed);
    thud_world_destroy(world);
}

static void nothing_trips_on_its_way_across_separate_tiles(void **state) {
    (void)state;
    thud_shape sliders[] = {eight_sided_drum(), thud_box(0.5F, 0.5F, 0.5F), thud_sphere(0.25F), thud_capsule(0.25F, 1)};
    for (int kind = 0; kind < TILE_KINDS; kind++) {
        thud_shape tile = unit_tile(kind);
        for (int i = 0; i < 12; i++) assert_glides(tile, sliders[i % 4], (float[]){0.3F, 2, 10}[i / 4]);
        thud_shape_release(&tile);
    }
    thud_shape_release(&sliders[0]);
}

static void a_ball_rests_in_the_crack_between_two_tiles(void **state) {
    (void)state;
    for (int kind = 0; kind < TILE_KINDS; kind++) {
        thud_shape tile = unit_tile(kind);
        for (int i = 1; i < 10; i++) {
            float half = 0.008F * (float)i;
            thud_world *world = thud_world_create(NULL, NULL);
            add_body(world, body_def(THUD_STATIC, tile, -0.5F - half, -0.5F, 0));
            add_body(world, body_def(THUD_STATIC, tile, 0.5F + half, -0.5F, 0));
            thud_body ball = add_body(world, ball_def(0.25F, 0, 0.25F, 0.1F));
            run_steps(world, 120);
            assert_false(is_awake(world, ball));
            assert_near(position_of(world, ball).y, sqrtf(0.25F * 0.25F - half * half), 0.002);
            thud_world_destroy(world);
        }
        thud_shape_release(&tile);
    }
}

// Five of its corners come near the ground at once, which is more than a contact holds.
static void a_pebble_rocks_to_rest(void **state) {
    (void)state;
    static const thud_vec3 corners[12] = {
        {0.045F, -0.290F, -0.070F}, {-0.000F, -0.171F, 0.051F}, {0.197F, -0.017F, 0.025F},  {-0.186F, -0.295F, -0.017F},
        {-0.150F, 0.079F, -0.240F}, {-0.028F, 0.010F, 0.170F},  {-0.269F, 0.234F, -0.208F}, {0.251F, 0.187F, 0.234F},
        {0.255F, -0.250F, -0.083F}, {0.055F, -0.101F, 0.096F},  {0.222F, -0.178F, -0.109F}, {0.223F, -0.102F, -0.251F}};
    thud_shape shape = thud_hull_create(corners, 12, NULL, NULL);
    Chance chance = {1};
    for (int i = 0; i < 100; i++) {
        thud_world *world = world_with_floor();
        thud_body_def def = body_def(THUD_DYNAMIC, shape, 0, 0.6F, 0);
        def.rotation = chance_rotation(&chance);
        thud_body pebble = add_body(world, def);
        run_steps(world, 600);
        assert_false(is_awake(world, pebble));
        thud_world_destroy(world);
    }
    thud_shape_release(&shape);
}

// The planes of the rims just touch the top of it.
static void a_marble_rolls_down_a_narrow_groove(void **state) {
    (void)state;
    static const float profile[6][2] = {{-0.05F, 0.0178F}, {-0.012F, 0.0178F}, {-0.012F, 0},
                                        {0.012F, 0},       {0.012F, 0.0178F},  {0.05F, 0.0178F}};
    thud_vec3 corners[5 * 6];
    for (int i = 0; i < 5 * 6; i++) {
        const float *at = profile[i / 6 + (i % 6 == 2 || i % 6 >= 4)];
        corners[i] = thud_xyz(at[0], at[1], i % 6 == 0 || i % 6 == 3 || i % 6 == 5 ? -1 : 1);
    }
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = corners;
    mesh.vertex_count = 30;
    mesh.triangle_count = 10;
    thud_world *world = thud_world_create(NULL, NULL);
    assert_ok(thud_world_set_gravity(world, thud_xyz(0, -GRAVITY, 2)));
    thud_body_def groove = body_def(THUD_STATIC, thud_mesh_create(&mesh, NULL, NULL), 0, 0, 0);
    add_body(world, groove);
    thud_shape_release(&groove.shape);
    thud_body marble = add_body(world, ball_def(0.009F, 0.001F, 0.009F, 0.1F));
    run_steps(world, 30);
    assert_near(velocity_of(world, marble).z, 2 * 0.5 * 5 / 7, 0.02);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_marble_rolls_down_a_narrow_groove),
        cmocka_unit_test(nothing_trips_on_its_way_across_separate_tiles),
        cmocka_unit_test(a_ball_rests_in_the_crack_between_two_tiles),
        cmocka_unit_test(a_pebble_rocks_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
