// Menus, keys, mouse and gamepad, with injected input.
#include "app/harness.h"

#include "render/font.h"

static float speed_of(const Harness *harness) {
    thud_vec3 velocity = player_of(harness).velocity;
    return hypotf(velocity.x, velocity.z);
}

static void keys_walk_sprint_crouch_and_jump(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    hold(&harness, GLFW_KEY_A, 0.3f);
    assert_int_equal(harness.session.stage, STAGE_TITLE);
    assert_near(player_of(&harness).position.x, 0, 1e-4);
    tap(&harness, GLFW_KEY_ENTER);
    hold(&harness, GLFW_KEY_W, 0.3f);
    assert_vec3_near(player_of(&harness).velocity, thud_xyz(0, 0, -WALK_SPEED), 0.01f);
    input_set_button(&harness.input, GLFW_KEY_LEFT_SHIFT, true);
    hold(&harness, GLFW_KEY_D, 0.3f);
    assert_vec3_near(player_of(&harness).velocity, thud_xyz(SPRINT_SPEED, 0, 0), 0.01f);
    input_set_button(&harness.input, GLFW_KEY_S, true);
    hold(&harness, GLFW_KEY_C, 0.4f);
    assert_true(player_of(&harness).crouched);
    assert_near(speed_of(&harness), CROUCH_SPEED, 0.01);
    tap(&harness, GLFW_KEY_SPACE);
    assert_true(player_of(&harness).velocity.y > 5);
    session_free(&harness.session);
}

static void pausing_stops_time_and_restart_resets_it(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    const Game *game = &harness.session.game;
    uint64_t start = thud_world_hash(world_of(&harness));
    pass_seconds(&harness, 2);
    tap(&harness, GLFW_KEY_ENTER);
    hold(&harness, GLFW_KEY_W, 1.5f);
    tap(&harness, GLFW_KEY_ESCAPE);
    pass_seconds(&harness, 1);
    assert_near(game_seconds(game), 1.5, 0.02);
    tap(&harness, GLFW_KEY_ESCAPE);
    assert_int_equal(harness.session.stage, STAGE_PLAYING);
    harness.input.lost_focus = true;
    pass_frame(&harness, FRAME);
    assert_int_equal(harness.session.stage, STAGE_PAUSED);
    assert_int_equal(game_gems_taken(game), 1);
    tap(&harness, GLFW_KEY_DOWN);
    tap(&harness, GLFW_KEY_ENTER);
    assert_int_equal(harness.session.stage, STAGE_PLAYING);
    assert_true(thud_world_hash(world_of(&harness)) == start);
    session_free(&harness.session);
}

static void click_row(Harness *harness, int row, float fraction_across) {
    const Overlay *overlay = &harness->session.picture.overlay;
    Area area = menu_row(overlay, row);
    harness->input.pointer_x = (area.x + area.width * fraction_across) / overlay->width;
    harness->input.pointer_y = (area.y + area.height / 2) / overlay->height;
    tap(harness, MOUSE(LEFT));
}

static void the_mouse_sets_sensitivity_and_looks(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    for (int i = 0; i < 10; i++) click_row(&harness, 2, 0.95f);
    assert_near(harness.session.look.sensitivity, 2, 1e-5);
    click_row(&harness, 3, 0.5f);
    click_row(&harness, 0, 0.5f);
    assert_int_equal(arrlen(harness.session.game.balls), 0);
    harness.input.motion_x = 100;
    harness.input.motion_y = 50;
    pass_frame(&harness, 0.001f); // Too short for a step: looking doesn't wait for one.
    assert_near(player_of(&harness).yaw, -0.44, 1e-4);
    assert_near(player_of(&harness).pitch, 0.22, 1e-4); // Inverted.
    session_free(&harness.session);
}

static const GLFWgamepadstate pad_at_rest = {.axes = {0.1f, -0.08f, -0.12f, 0.05f, -1, -1}};

static void hold_pad(Harness *harness, GLFWgamepadstate pad, float seconds) {
    input_set_gamepad(&harness->input, &pad);
    pass_seconds(harness, seconds);
    input_set_gamepad(&harness->input, &pad_at_rest);
}

static GLFWgamepadstate pad_button(int button) {
    GLFWgamepadstate pad = pad_at_rest;
    pad.buttons[button] = GLFW_PRESS;
    return pad;
}

static GLFWgamepadstate pad_axis(int axis, float value) {
    GLFWgamepadstate pad = {.axes = {0, 0, 0, 0, -1, -1}};
    pad.axes[axis] = value;
    return pad;
}

static void a_gamepad_does_everything(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    const Game *game = &harness.session.game;
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_LEFT_Y, 1), 0.5f);
    assert_int_equal(harness.session.menu.selected, 1);
    hold_pad(&harness, pad_button(GLFW_GAMEPAD_BUTTON_DPAD_UP), FRAME);
    hold_pad(&harness, pad_button(GLFW_GAMEPAD_BUTTON_A), 0.2f);
    assert_int_equal(harness.session.stage, STAGE_PLAYING);
    assert_true(harness.session.prefers_gamepad);
    hold_pad(&harness, pad_at_rest, 0.5f);
    assert_true(speed_of(&harness) == 0 && player_of(&harness).yaw == 0 && player_of(&harness).grounded);

    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_LEFT_Y, -0.59f), 0.3f);
    assert_near(speed_of(&harness), WALK_SPEED / 2, 0.02);
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_LEFT_Y, -1), 1.2f);
    assert_int_equal(game_gems_taken(game), 1);
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_RIGHT_X, 1), 0.25f);
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_RIGHT_Y, -1), 0.25f);
    assert_near(player_of(&harness).yaw, -0.85, 0.01);
    assert_near(player_of(&harness).pitch, 0.55, 0.01);
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER, 1), 0.2f);
    assert_int_equal(arrlen(game->balls), 1);
    hold_pad(&harness, pad_button(GLFW_GAMEPAD_BUTTON_B), 0.2f);
    assert_true(player_of(&harness).crouched);
    hold_pad(&harness, pad_button(GLFW_GAMEPAD_BUTTON_A), 0.1f);
    assert_false(player_of(&harness).grounded);
    hold_pad(&harness, pad_axis(GLFW_GAMEPAD_AXIS_LEFT_TRIGGER, 1), 2);
    assert_int_equal(game_gems_taken(game), 0);
    hold_pad(&harness, pad_button(GLFW_GAMEPAD_BUTTON_START), 0.2f);
    assert_int_equal(harness.session.stage, STAGE_PAUSED);
    session_free(&harness.session);
}

static void an_unplugged_gamepad_lets_go(void **state) {
    (void)state;
    Input input = {0};
    GLFWgamepadstate pad = {.buttons = {[GLFW_GAMEPAD_BUTTON_B] = GLFW_PRESS}, .axes = {1, -1, 1, 1, 1, 1}};
    input_set_gamepad(&input, &pad);
    Controls held = controls_read(&input, (LookSettings){1, false}, FRAME);
    assert_near(hypotf(held.forward, held.right), 1, 1e-5);
    assert_true(held.crouch && held.rewind);
    input_set_gamepad(&input, NULL);
    Controls after = controls_read(&input, (LookSettings){1, false}, FRAME);
    assert_true(after.forward == 0 && after.right == 0 && after.turn == 0 && !after.crouch && !after.rewind);
}

static void winning_shows_the_time_and_plays_again(void **state) {
    (void)state;
    write_file("one_gem.json", "{\"bodies\": [{\"plane\": true}, {\"sphere\": 0.5, \"position\": [0, 1, -3], "
                               "\"sensor\": true, \"properties\": {\"pickup\": true}}], \"characters\": [{}]}");
    Harness harness;
    open_game(&harness, "one_gem.json");
    tap(&harness, GLFW_KEY_ENTER);
    hold(&harness, GLFW_KEY_W, 1);
    tap(&harness, GLFW_KEY_SPACE);
    assert_int_equal(harness.session.stage, STAGE_WON);
    assert_near(harness.session.best, 2.2 / WALK_SPEED, 0.04);
    pass_seconds(&harness, 1);
    tap(&harness, GLFW_KEY_ENTER);
    assert_int_equal(harness.session.stage, STAGE_PLAYING);
    assert_int_equal(game_gems_taken(&harness.session.game), 0);
    session_free(&harness.session);
    remove("one_gem.json");
}

static void assert_all_on_screen(Harness *harness, int width, int height) {
    session_draw(&harness->session, width, height);
    const Overlay *overlay = &harness->session.picture.overlay;
    assert_near(overlay->width / overlay->height, (double)width / height, 1e-4);
    assert_true(arrlen(overlay->quads) > 20);
    for (const Quad *quad = overlay->quads; quad < overlay->quads + arrlen(overlay->quads); quad++) {
        assert_between(quad->area.x, 0, overlay->width - quad->area.width + 0.01f);
        assert_between(quad->area.y, 0, overlay->height - quad->area.height + 0.01f);
    }
}

static void every_screen_fits_any_window(void **state) {
    (void)state;
    const int sizes[][2] = {{1280, 720}, {3840, 2160}, {320, 240}, {600, 1400}, {3440, 600}};
    const int keys[] = {GLFW_KEY_X, GLFW_KEY_ENTER, GLFW_KEY_ESCAPE, PAD(X)};
    Harness harness;
    open_game(&harness, NULL);
    for (size_t key = 0; key < COUNT_OF(keys); key++) {
        hold(&harness, keys[key], 1.5f);
        for (size_t i = 0; i < COUNT_OF(sizes); i++) assert_all_on_screen(&harness, sizes[i][0], sizes[i][1]);
    }
    session_free(&harness.session);
}

static void a_key_cycles_debug_drawing(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    hold(&harness, GLFW_KEY_ENTER, 1.5f);
    for (int press = 1; press <= 4; press++) {
        tap(&harness, GLFW_KEY_G);
        session_draw(&harness.session, 640, 360);
        assert_int_equal(arrlen(harness.session.picture.lines) > 0, press < 4);
    }
    session_free(&harness.session);
}

static void the_font_has_each_printable_character(void **state) {
    (void)state;
    static uint8_t atlas[FONT_ATLAS_HEIGHT][FONT_ATLAS_WIDTH];
    const int width = FONT_CELL_WIDTH * FONT_TEXELS, height = FONT_CELL_HEIGHT * FONT_TEXELS;
    font_paint((uint8_t *)atlas);
    for (int character = ' '; character <= '~'; character++) {
        int cell = font_cell((char)character), nearest = 255;
        for (int i = 0; i < width * height; i++) {
            int texel = atlas[cell / FONT_COLUMNS * height + i / width][cell % FONT_COLUMNS * width + i % width];
            if (texel < nearest) nearest = texel;
        }
        assert_int_equal(nearest < 20, character != ' ');
    }
    assert_int_equal(font_cell((char)0xe9), font_cell('?'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_walk_sprint_crouch_and_jump),
        cmocka_unit_test(pausing_stops_time_and_restart_resets_it),
        cmocka_unit_test(the_mouse_sets_sensitivity_and_looks),
        cmocka_unit_test(a_gamepad_does_everything),
        cmocka_unit_test(an_unplugged_gamepad_lets_go),
        cmocka_unit_test(winning_shows_the_time_and_plays_again),
        cmocka_unit_test(every_screen_fits_any_window),
        cmocka_unit_test(a_key_cycles_debug_drawing),
        cmocka_unit_test(the_font_has_each_printable_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
