// Walking one's own level: finding a floor, warnings of size, and reloading as the files change.
#include "app/sitting.h"

// A closed box with its floor at y, as OBJ text.
static void write_room(const char *path, float width, float height, float depth, float y) {
    char text[1024];
    int length = 0;
    for (int i = 0; i < 8; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "v %g %g %g\n", i & 1 ? width : 0,
                           i & 2 ? y + height : y, i & 4 ? depth : 0);
    snprintf(text + length, sizeof text - (size_t)length,
             "f 1 2 6 5\nf 3 4 8 7\nf 1 2 4 3\nf 5 6 8 7\nf 1 3 7 5\nf 2 4 8 6\n");
    write_file(path, text);
}

static void assert_stands_at(Sitting *sitting, float y) {
    pass_seconds(sitting, 1.5f);
    assert_true(player_of(sitting).grounded);
    assert_near(player_of(sitting).position.y, y, 0.03);
}

static void a_model_starts_on_its_floor_and_not_its_roof(void **state) {
    (void)state;
    write_room("room.obj", 20, 3, 30, -7);
    Sitting sitting;
    sit(&sitting, "room.obj");
    assert_int_equal(sitting.session.stage, STAGE_PLAYING);
    assert_string_equal(sitting.session.warning, "");
    assert_stands_at(&sitting, -7);
    thud_vec3 start = player_of(&sitting).position;
    hold(&sitting, GLFW_KEY_W, 1);
    assert_true(thud_length(thud_sub(player_of(&sitting).position, start)) > 4);

    assert_ok(thud_character_teleport(world_of(&sitting), sitting.session.game.player, thud_xyz(-5, 0, 0)));
    pass_seconds(&sitting, 3);
    assert_vec3_near(player_of(&sitting).position, start, 0.03f); // Back from the fall.
    session_free(&sitting.session);
    remove("room.obj");
}

static void assert_advice(const char *advice, float scale, thud_up up) {
    WindowOptions options = window_options_defaults();
    options.source.path = "sized.obj";
    Sitting sitting;
    sit_with(&sitting, &options);
    assert_non_null(strstr(sitting.session.warning, advice));
    session_free(&sitting.session);
    options.source.model.scale = scale;
    options.source.model.up = up;
    sit_with(&sitting, &options);
    assert_string_equal(sitting.session.warning, "");
    pass_seconds(&sitting, 0.5f);
    assert_true(player_of(&sitting).grounded);
    session_free(&sitting.session);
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
    Sitting sitting;
    sit(&sitting, "edited.json");
    hold(&sitting, GLFW_KEY_W, 0.5f);
    assert_stands_at(&sitting, 1);
    thud_vec3 stood = player_of(&sitting).position;

    write_file("edited.json", "{\"bodies\": [{\"box\": [40, 2, 40], \"weight\": 1}]}");
    assert_stands_at(&sitting, 1);
    assert_non_null(strstr(sitting.session.watch.error.message, "weight"));
    pass_seconds(&sitting, 20);
    session_draw(&sitting.session, 640, 360);
    assert_int_equal(sitting.session.picture.overlay.quads[2].colour, INK_RED); // Still shown, after the crosshair.
    remove("edited.json");
    assert_stands_at(&sitting, 1);
    assert_error(sitting.session.watch.error, THUD_ERROR_SYSTEM, "edited.json");

    write_file("edited.json", "{\"bodies\": [{\"box\": [40, 1, 40]}]}");
    assert_stands_at(&sitting, 0.5f);
    assert_int_equal(sitting.session.watch.error.code, THUD_OK);
    assert_near(player_of(&sitting).position.x, stood.x, 1e-3);
    assert_near(player_of(&sitting).position.z, stood.z, 1e-3);
    session_free(&sitting.session);
    remove("edited.json");
}

static void a_model_reloads_alone_or_in_a_scene(void **state) {
    (void)state;
    const char *paths[] = {"edited.obj", "holder.json"};
    write_file("holder.json", "{\"bodies\": [{\"mesh\": \"edited.obj\"}]}");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        write_room("edited.obj", 20, 4, 20, 0);
        Sitting sitting;
        sit(&sitting, paths[i]);
        write_file("edited.obj", "");
        assert_stands_at(&sitting, 0);
        assert_int_not_equal(sitting.session.watch.error.code, THUD_OK);
        write_room("edited.obj", 20, 5, 20, -1);
        assert_stands_at(&sitting, -1);
        session_free(&sitting.session);
    }
    remove("holder.json");
    remove("edited.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_starts_on_its_floor_and_not_its_roof),
        cmocka_unit_test(an_unlikely_size_gets_advice_that_works),
        cmocka_unit_test(a_scene_reloads_and_outlives_a_broken_file),
        cmocka_unit_test(a_model_reloads_alone_or_in_a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
