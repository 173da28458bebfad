// Walking one's own level: finding a floor, warnings of size, and reloading as the files change.
#include "app/harness.h"
#include "game/hud.h"

#include "window/numbers.h"

#include <utime.h>

static void write_room(const char *path, float width, float height, float depth, float y) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    print_room(file, "room", (thud_aabb){{0, y, 0}, {width, y + height, depth}});
    fclose(file);
}

static void assert_stands_at(Harness *harness, float y) {
    pass_seconds(harness, 1.5f);
    assert_true(player_of(harness).grounded);
    assert_near(player_of(harness).position.y, y, 0.03);
}

static void a_model_starts_on_its_floor_and_not_its_roof(void **state) {
    (void)state;
    write_room("room.obj", 20, 3, 30, -7);
    Harness harness;
    open_game(&harness, "room.obj");
    assert_int_equal(harness.session.stage, STAGE_PLAYING);
    assert_string_equal(harness.session.warning, "");
    assert_stands_at(&harness, -7);
    thud_vec3 start = player_of(&harness).position;
    hold(&harness, GLFW_KEY_W, 1);
    assert_true(thud_length(thud_sub(player_of(&harness).position, start)) > 4);

    assert_ok(thud_character_teleport(world_of(&harness), harness.session.game.player, thud_xyz(-5, 0, 0)));
    pass_seconds(&harness, 3);
    assert_vec3_near(player_of(&harness).position, start, 0.03f); // Back from the fall.
    session_free(&harness.session);
    remove("room.obj");
}

// Gives where the player comes to stand, in a hall whose floor is at y = 10.
static thud_vec3 start_by_marker(const thud_aabb *marker) {
    FILE *file = fopen("marked.obj", "w");
    assert_non_null(file);
    print_room(file, "hall", (thud_aabb){{10, 10, 10}, {70, 16, 70}});
    if (marker)
        print_box_facing(file, "Spawn", *marker, marker->max.x > 70);
    else
        fputs("o spawn\n", file);
    fclose(file);
    Harness harness;
    open_game(&harness, "marked.obj");
    pass_seconds(&harness, 1.5f);
    assert_true(player_of(&harness).grounded);
    assert_int_equal(spawn_notice(&harness.session) == NULL, marker != NULL);
    thud_vec3 start = player_of(&harness).position;
    hold(&harness, GLFW_KEY_W, 1);
    assert_true(thud_length(thud_sub(player_of(&harness).position, start)) > 2);
    session_free(&harness.session);
    remove("marked.obj");
    return start;
}

static void an_obj_starts_at_the_triangles_named_spawn(void **state) {
    (void)state;
    thud_aabb pad = {{19, 10, 59}, {21, 10.2f, 61}}, block = {{19.5f, 10, 59.5f}, {20.5f, 12, 60.5f}},
              floating = {{19.9f, 11, 59.9f}, {20.1f, 11.2f, 60.1f}}, room = {{96, 0, 96}, {104, 3, 104}};
    assert_vec3_near(start_by_marker(&pad), thud_xyz(20, 10.2f, 60), 1);
    assert_vec3_near(start_by_marker(&block), thud_xyz(20, 10, 60), 2.5f);
    assert_vec3_near(start_by_marker(&floating), thud_xyz(20, 10, 60), 2);
    thud_vec3 inside = start_by_marker(&room);
    assert_vec3_near(inside, thud_xyz(100, 0, 100), 4);
    assert_near(inside.y, 0, 0.03);
    assert_near(start_by_marker(NULL).y, 10, 0.03);
}

static void an_empty_node_gives_the_place_and_the_heading(void **state) {
    (void)state;
    // One triangle, from (0, 0, 0) to 16 m along x and along z, and a marker that is turned a quarter to the left.
    write_file("marked.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}], \"nodes\": [{\"mesh\": 0},"
               "{\"name\": \"spawn\", \"translation\": [3, 0, 4], \"rotation\": [0, 0.7071068, 0, 0.7071068]}],"
               "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, \"uri\":"
               "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIBBAACAQQAAAAAAAAAA\"}]}");
    Harness harness;
    open_game(&harness, "marked.gltf");
    assert_stands_at(&harness, 0);
    assert_vec3_near(player_of(&harness).position, thud_xyz(3, 0, 4), 0.03f);
    assert_near(player_of(&harness).yaw, THUD_PI / 2, 1e-4);
    session_free(&harness.session);
    remove("marked.gltf");
}

static bool box_holds(thud_aabb box, thud_vec3 point) {
    return point.x > box.min.x && point.x < box.max.x && point.y > box.min.y && point.y < box.max.y &&
           point.z > box.min.z && point.z < box.max.z;
}

// Blocks that overlap, stand on, or sink into a floor: a thin one, a slab as high as a room, or a room's.
static void a_guessed_start_is_never_inside_a_block(void **state) {
    (void)state;
    for (uint32_t seed = 0, draws = 0; seed < 6; seed++) {
        thud_aabb blocks[6] = {{{-20, seed % 3 == 1 ? -4 : -0.2f, -20}, {20, 0, 20}}};
        FILE *file = fopen("blocks.obj", "w");
        assert_non_null(file);
        if (seed % 3 == 2)
            print_room(file, "hall", (thud_aabb){{-20, 0, -20}, {20, 12, 20}});
        else
            print_block(file, "floor", blocks[0]);
        for (size_t i = 1; i < COUNT_OF(blocks); i++, draws += 4) {
            float x = i == 1 ? 0 : lerp(-12, 12, hash_unit(draws)),
                  z = i == 1 ? 0 : lerp(-12, 12, hash_unit(draws + 1));
            float half = i == 1 ? 6 : lerp(2, 6, hash_unit(draws + 2)), height = lerp(3, 8, hash_unit(draws + 3));
            blocks[i] = (thud_aabb){{x - half, i % 2 ? 0 : -0.1f, z - half}, {x + half, height, z + half}};
            print_block(file, "block", blocks[i]);
        }
        fclose(file);
        Harness harness;
        open_game(&harness, "blocks.obj");
        assert_non_null(spawn_notice(&harness.session));
        thud_vec3 waist = raised(player_of(&harness).position, 0.9f);
        for (size_t i = 0; i < COUNT_OF(blocks); i++) assert_false(box_holds(blocks[i], waist));
        assert_true(waist.y < 12);
        session_free(&harness.session);
    }
    remove("blocks.obj");
}

static void a_furnished_cube_is_a_room(void **state) {
    (void)state;
    FILE *file = fopen("cube.obj", "w");
    assert_non_null(file);
    print_block(file, "room", (thud_aabb){{0, 0, 0}, {12, 4, 12}});
    print_block(file, "table", (thud_aabb){{2, 0, 2}, {4, 0.8f, 3}});
    fclose(file);
    Harness harness;
    open_game(&harness, "cube.obj");
    assert_stands_at(&harness, 0);
    session_free(&harness.session);
    remove("cube.obj");
}

// A hall with a flight of stairs.
static void write_hall(float length, float height, float riser) {
    FILE *file = fopen("sized.obj", "w");
    assert_non_null(file);
    print_room(file, "hall", (thud_aabb){{0, 0, 0}, {length, height, length}});
    for (int i = 1; i <= 4; i++)
        print_block(
            file, "stair",
            (thud_aabb){{0, 0, 2 * riser * (float)i}, {8 * riser, riser * (float)i, 2 * riser * (float)(i + 1)}});
    fclose(file);
}

static void assert_advice(const char *advice, float scale, thud_up up) {
    Options options = options_defaults();
    options.path = "sized.obj";
    Harness harness;
    open_game_with(&harness, &options);
    assert_non_null(strstr(harness.session.warning, advice));
    session_free(&harness.session);
    options.model.scale = scale;
    options.model.up = up;
    open_game_with(&harness, &options);
    assert_string_equal(harness.session.warning, "");
    pass_seconds(&harness, 0.5f);
    assert_true(player_of(&harness).grounded);
    session_free(&harness.session);
    remove("sized.obj");
}

static void an_unlikely_size_gets_advice_that_works(void **state) {
    (void)state;
    write_room("sized.obj", 2000, 300, 3000, 0);
    assert_advice("--scale 0.01", 0.01f, THUD_UP_AUTO);
    write_room("sized.obj", 2, 0.3f, 3, 0);
    assert_advice("larger --scale", 10, THUD_UP_AUTO);
    write_room("sized.obj", 20, 30, 3, 0);
    assert_advice("--up z", 1, THUD_UP_Z);
    write_hall(512, 128, 16);
    assert_advice("as TrenchBroom exports: try --scale 0.03125", 0.03125f, THUD_UP_AUTO);
    write_hall(4096, 256, 8);
    assert_advice("as TrenchBroom exports: try --scale 0.03125", 0.03125f, THUD_UP_AUTO);
    write_hall(256, 64, 2);
    assert_advice("--scale 0.125 for Cube's", 0.125f, THUD_UP_AUTO);
    write_hall(800, 300, 20);
    assert_advice("--scale 0.01", 0.01f, THUD_UP_AUTO);

    write_hall(600, 50, 0.2f); // Large, but in metres.
    Harness harness;
    open_game(&harness, "sized.obj");
    assert_string_equal(harness.session.warning, "");
    session_free(&harness.session);
    remove("sized.obj");
}

static void a_scene_reloads_and_outlives_a_broken_file(void **state) {
    (void)state;
    write_file("edited.json", "{\"bodies\": [{\"box\": [40, 2, 40]}]}");
    Harness harness;
    open_game(&harness, "edited.json");
    hold(&harness, GLFW_KEY_W, 0.5f);
    assert_stands_at(&harness, 1);
    thud_vec3 stood = player_of(&harness).position;

    write_file("edited.json", "{\"bodies\": [{\"box\": [40, 2, 40], \"weight\": 1}]}");
    assert_stands_at(&harness, 1);
    assert_non_null(strstr(harness.session.watch.error.message, "weight"));
    pass_seconds(&harness, 20);
    session_draw(&harness.session, 640, 360);
    assert_int_equal(harness.session.picture.overlay.quads[2].colour, INK_RED); // Still shown, after the crosshair.
    remove("edited.json");
    assert_stands_at(&harness, 1);
    assert_error(harness.session.watch.error, THUD_ERROR_SYSTEM, "edited.json");

    write_file("edited.json", "{\"bodies\": [{\"box\": [40, 1, 40]}]}");
    assert_stands_at(&harness, 0.5f);
    assert_int_equal(harness.session.watch.error.code, THUD_OK);
    assert_near(player_of(&harness).position.x, stood.x, 1e-3);
    assert_near(player_of(&harness).position.z, stood.z, 1e-3);
    session_free(&harness.session);
    remove("edited.json");
}

static void a_model_reloads_alone_or_in_a_scene(void **state) {
    (void)state;
    const char *paths[] = {"edited.obj", "holder.json"};
    write_file("holder.json", "{\"bodies\": [{\"mesh\": \"edited.obj\"}]}");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        write_room("edited.obj", 20, 4, 20, 0);
        Harness harness;
        open_game(&harness, paths[i]);
        write_file("edited.obj", "");
        assert_stands_at(&harness, 0);
        assert_int_not_equal(harness.session.watch.error.code, THUD_OK);
        write_room("edited.obj", 20, 5, 20, -1);
        assert_stands_at(&harness, -1);
        session_free(&harness.session);
    }
    remove("holder.json");
    remove("edited.obj");
}

static void write_floor_buffer(float y) {
    const float corners[] = {-16, y, -16, -16, y, 32, 32, y, -16};
    FILE *file = fopen("floor.bin", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(corners, sizeof corners, 1, file), 1);
    fclose(file);
}

static void a_gltf_reloads_when_only_its_buffer_changes(void **state) {
    (void)state;
    write_file("floor.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
               "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
               "\"buffers\": [{\"byteLength\": 36, \"uri\": \"floor.bin\"}]}");
    write_floor_buffer(0);
    assert_int_equal(utime("floor.bin", &(struct utimbuf){1, 1}), 0); // Or both writes might get one time.
    Harness harness;
    open_game(&harness, "floor.gltf");
    assert_stands_at(&harness, 0);
    write_floor_buffer(-1);
    assert_stands_at(&harness, -1);
    session_free(&harness.session);
    remove("floor.gltf");
    remove("floor.bin");
}

static void a_model_brings_its_props_and_hides_its_colliders(void **state) {
    (void)state;
    FILE *file = fopen("props.obj", "w");
    assert_non_null(file);
    print_block(file, "floor", (thud_aabb){{-9, -1, -9}, {9, 0, 9}});
    print_block(file, "fence-colonly", (thud_aabb){{8, 0, -9}, {9, 3, 9}});
    print_block(file, "crate-rigid", (thud_aabb){{-8, 2, -8}, {-7, 3, -7}});
    fclose(file);
    Harness harness;
    open_game(&harness, "props.obj");
    pass_seconds(&harness, 1.5f);
    session_draw(&harness.session, 640, 360);
    float top = -INFINITY;
    size_t corners = 0;
    const Surface *surfaces = harness.session.picture.surfaces;
    for (size_t i = 0; i < arrlenu(surfaces); i++) {
        assert_non_null(surfaces[i].mesh);
        const Vertex *vertices = surfaces[i].mesh->vertices;
        for (size_t k = 0; k < arrlenu(vertices); k++, corners++)
            top = fmaxf(top, thud_transform_point(surfaces[i].solid.transform, vertices[k].position).y);
    }
    assert_int_equal(corners, 2 * 36);
    assert_near(top, 1, 0.02); // The crate is drawn where it fell.
    assert_true(thud_cast_ray_any(world_of(&harness), thud_ray_between(thud_xyz(7, 2, 0), thud_xyz(8.5f, 2, 0)), NULL));
    session_free(&harness.session);
    remove("props.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_starts_on_its_floor_and_not_its_roof),
        cmocka_unit_test(an_obj_starts_at_the_triangles_named_spawn),
        cmocka_unit_test(an_empty_node_gives_the_place_and_the_heading),
        cmocka_unit_test(a_guessed_start_is_never_inside_a_block),
        cmocka_unit_test(a_furnished_cube_is_a_room),
        cmocka_unit_test(a_gltf_reloads_when_only_its_buffer_changes),
        cmocka_unit_test(a_model_brings_its_props_and_hides_its_colliders),
        cmocka_unit_test(an_unlikely_size_gets_advice_that_works),
        cmocka_unit_test(a_scene_reloads_and_outlives_a_broken_file),
        cmocka_unit_test(a_model_reloads_alone_or_in_a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
