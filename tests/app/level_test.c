// Walking one's own level: finding a floor, warnings of size, and reloading as the files change.
#include "app/harness.h"

// A closed box, as OBJ text.
static void print_box(FILE *file, const char *name, thud_aabb box) {
    fprintf(file, "o %s\n", name);
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %g %g %g\n", i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                i & 4 ? box.max.z : box.min.z);
    fputs("f -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -6 -2 -4\nf -7 -5 -1 -3\n", file);
}

static void write_room(const char *path, float width, float height, float depth, float y) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    print_box(file, "room", (thud_aabb){{0, y, 0}, {width, y + height, depth}});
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
    print_box(file, "hall", (thud_aabb){{10, 10, 10}, {70, 16, 70}});
    if (marker)
        print_box(file, "spawn", *marker);
    else
        fputs("o spawn\n", file);
    fclose(file);
    Harness harness;
    open_game(&harness, "marked.obj");
    pass_seconds(&harness, 1.5f);
    assert_true(player_of(&harness).grounded);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_starts_on_its_floor_and_not_its_roof),
        cmocka_unit_test(an_obj_starts_at_the_triangles_named_spawn),
        cmocka_unit_test(an_empty_node_gives_the_place_and_the_heading),
        cmocka_unit_test(an_unlikely_size_gets_advice_that_works),
        cmocka_unit_test(a_scene_reloads_and_outlives_a_broken_file),
        cmocka_unit_test(a_model_reloads_alone_or_in_a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
