// Flush pieces are one floor to what slides, rolls or is buried there, whatever those are and whichever way is up.
#include "support/props.h"

enum { BOXES, HULLS, MESHES, ONE_MESH, ONE_COMPOUND, MOVING_BOXES, LOOSE_BOXES, FLOOR_KINDS };
enum { COLUMNS = 6, ROWS = 3, TILES = COLUMNS * ROWS, BOX_CORNERS = 36 };

static thud_vec3 tile_centre(int tile, float size) {
    int column = tile % COLUMNS, row = tile / COLUMNS;
    return thud_xyz((float)column * size, -0.25F, (float)row * size);
}

static thud_shape tile_shape(int kind, float size) {
    thud_shape box = thud_box(size, 0.5F, size);
    thud_triangle triangles[BOX_CORNERS / 3];
    thud_vec3 corners[TILES * BOX_CORNERS];
    thud_part parts[TILES];
    thud_shape_triangles(box, triangles, BOX_CORNERS / 3);
    for (int i = 0; i < TILES * BOX_CORNERS; i++) {
        thud_vec3 centre = kind == ONE_MESH ? tile_centre(i / BOX_CORNERS, size) : thud_xyz(0, 0, 0);
        corners[i] = thud_add(centre, triangles[i % BOX_CORNERS / 3].corners[i % 3]);
    }
    for (int i = 0; i < TILES; i++) parts[i] = (thud_part){box, thud_transform_at(tile_centre(i, size)), 0};
    if (kind == HULLS) return thud_hull_create(corners, BOX_CORNERS, NULL, NULL);
    if (kind == ONE_COMPOUND) return thud_compound_create(parts, TILES, NULL, NULL);
    if (kind != MESHES && kind != ONE_MESH) return box;
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = corners;
    def.vertex_count = kind == MESHES ? BOX_CORNERS : TILES * BOX_CORNERS;
    def.triangle_count = def.vertex_count / 3;
    return thud_mesh_create(&def, NULL, NULL);
}

static void lay_floor(thud_world *world, int kind, float size, thud_quat tilt) {
    thud_body_def def = thud_body_defaults();
    def.rotation = tilt;
    if (kind == LOOSE_BOXES) {
        def.shape = thud_plane();
        def.position = thud_rotate(tilt, thud_xyz(0, -0.5F, 0));
        thud_body_create(world, &def);
    }
    def.type = kind == LOOSE_BOXES ? THUD_DYNAMIC : kind == MOVING_BOXES ? THUD_KINEMATIC : THUD_STATIC;
    def.shape = tile_shape(kind, size);
    bool whole = kind == ONE_MESH || kind == ONE_COMPOUND;
    for (int i = 0; i < (whole ? 1 : TILES); i++) {
        def.position = whole ? thud_xyz(0, 0, 0) : thud_rotate(tilt, tile_centre(i, size));
        assert_true(thud_body_create(world, &def).id);
    }
    thud_shape_release(&def.shape);
}

// Each is 0.4 m high as it lies.
static thud_shape slider_shape(int kind) {
    thud_part runners[] = {{thud_box(0.4F, 0.1F, 0.5F), thud_transform_at(thud_xyz(0, -0.2F, 0)), 0},
                           {thud_box(0.4F, 0.1F, 0.5F), thud_transform_at(thud_xyz(0, 0.2F, 0)), 0}};
    return kind == 0   ? thud_box(0.4F, 0.4F, 0.4F)
           : kind == 1 ? thud_sphere(0.2F)
           : kind == 2 ? thud_capsule(0.2F, 0.8F)
           : kind == 3 ? thud_cylinder(0.2F, 0.5F)
                       : thud_compound_create(runners, 2, NULL, NULL);
}

static void nothing_trips_on_a_seam(void **state) {
    (void)state;
    Chance chance = {1};
    for (int round = 0; round < 4 * 5 * FLOOR_KINDS; round++) {
        int floor = round % FLOOR_KINDS, slider = round / FLOOR_KINDS % 5;
        float size = chance_between(&chance, 1, 1.5F), speed = powf(2, chance_between(&chance, 0, 3.5F));
        thud_quat tilt = chance_rotation(&chance);
        thud_vec3 up = thud_rotate(tilt, thud_xyz(0, 1, 0));
        thud_world_def settings = thud_world_defaults();
        settings.gravity = thud_scale(up, -9.81F);
        thud_world *world = thud_world_create(&settings, NULL);
        lay_floor(world, floor, size, tilt);

        thud_body_def def = thud_body_defaults();
        def.type = THUD_DYNAMIC;
        def.shape = slider_shape(slider);
        def.friction = 0;
        def.position = thud_rotate(tilt, thud_xyz(0, 0.2F, 0));
        thud_quat yaw = thud_quat_about(thud_xyz(0, 1, 0), round % 2 ? chance_between(&chance, 0, 6) : 0);
        def.rotation =
            thud_quat_multiply(thud_quat_multiply(tilt, yaw), thud_quat_about(thud_xyz(0, 0, 1), THUD_PI / 2));
        def.velocity =
            thud_rotate(tilt, thud_xyz(speed, 0, speed * (round % 3 ? chance_between(&chance, 0, 0.4F) : 0.33334F)));
        thud_body body = thud_body_create(world, &def);
        for (long left = lroundf(60 * 4 * size / speed); left > 0; left--) {
            run_steps(world, 1);
            float height = thud_dot(up, thud_body_transform(world, body).position);
            if (fabsf(height - 0.2F) > 0.003F) fail_msg("in round %d, the height is %g", round, height);
        }
        float lost = thud_length(thud_sub(thud_body_get_state(world, body).velocity, def.velocity)) / speed;
        if (lost > 0.02F) fail_msg("in round %d, %g of the speed is lost", round, lost);
        thud_shape_release(&def.shape);
        thud_world_destroy(world);
    }
}

// The reference is one box in the tiles' place, which lets go of them all.
static void what_is_made_in_a_seam_gets_out(void **state) {
    (void)state;
    Chance chance = {2};
    const int floors[] = {BOXES, HULLS, ONE_COMPOUND};
    for (int round = 0; round < 200; round++) {
        float size = chance_between(&chance, 0.4F, 1);
        thud_quat tilt = chance_rotation(&chance);
        thud_world *world = weightless_world();
        lay_floor(world, floors[round % 3], size, tilt);
        thud_vec3 at = thud_xyz(2.5F * size + chance_between(&chance, -0.03F, 0.03F), chance_between(&chance, -0.2F, 0),
                                chance_between(&chance, 0.4F, 1.6F) * size);
        thud_body_def def = random_prop(&chance, chance_between(&chance, 0.05F, 0.2F), thud_rotate(tilt, at));
        thud_body body = add_body(world, def);
        run_steps(world, 60);
        thud_transform whole = {thud_rotate(tilt, thud_xyz(2.5F * size, -0.25F, size)), tilt, thud_xyz(1, 1, 1)};
        float depth = overlap_depth(world, body, thud_box(COLUMNS * size, 0.5F, ROWS * size), whole);
        if (depth > 0.005F) fail_msg("in round %d, it is still %g deep", round, depth);
        thud_world_destroy(world);
    }
}

// The smaller of a pair is its second body, so the compound takes both places.
static void a_plank_in_the_seam_of_a_loose_beam_gets_out(void **state) {
    (void)state;
    Chance chance = {3};
    for (int round = 0; round < 40; round++) {
        thud_world *world = weightless_world();
        float piece = round % 2 ? 0.1F : 0.4F;
        thud_part parts[] = {{thud_box(piece, 0.07F, 0.07F), thud_transform_at(thud_xyz(-piece / 2, 0, 0)), 0},
                             {thud_box(piece, 0.07F, 0.07F), thud_transform_at(thud_xyz(piece / 2, 0, 0)), 0}};
        thud_shape shape = thud_compound_create(parts, 2, NULL, NULL);
        thud_body beam = add_body(world, body_def(THUD_DYNAMIC, shape, 0, 0, 0));
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.02F, 0.4F, 0.3F),
                                     chance_between(&chance, -0.005F, 0.005F), chance_between(&chance, 0.1F, 0.2F), 0);
        def.rotation = thud_quat_about(thud_xyz(1, 0, 0), chance_between(&chance, -0.5F, 0.5F));
        thud_body plank = add_body(world, def);
        run_steps(world, 60);
        assert_between(overlap_depth(world, plank, thud_box(2 * piece, 0.07F, 0.07F), thud_body_transform(world, beam)),
                       0, 0.005F);
        thud_shape_release(&shape);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_trips_on_a_seam),
                                       cmocka_unit_test(what_is_made_in_a_seam_gets_out),
                                       cmocka_unit_test(a_plank_in_the_seam_of_a_loose_beam_gets_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
