// The built-in course can be finished with a player's controls, and makes the player use all of it.
#include "app/harness.h"

static thud_vec3 position_of(const Harness *harness, const char *name) {
    return thud_body_transform(world_of(harness), named(harness, name)).position;
}

static void sit_with_bot(Harness *harness) {
    open_game(harness, NULL);
    session_start_playing(&harness->session, true);
}

static void watch_until_gem(Harness *harness, size_t gems, float frame) {
    const Session *session = &harness->session;
    for (float deadline = session->seconds + 400; game_gems_taken(&session->game) < gems;) {
        if (session->seconds > deadline) fail_msg("the bot is stuck on leg %zu", session->bot.leg);
        pass_frame(harness, frame);
    }
}

static void bot_finishes_at_any_frame_rate(void **state) {
    (void)state;
    const float rates[] = {30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Harness harness;
        sit_with_bot(&harness);
        watch_until_gem(&harness, 20, 1 / rates[i]);
        assert_int_equal(harness.session.stage, STAGE_WON);
        assert_near(player_of(&harness).position.y, 16.5, 1.5);
        assert_between(harness.session.won_in, 30, 150);
        assert_true(harness.session.best == 0);
        session_free(&harness.session);
    }
}

static void the_way_up_uses_every_obstacle(void **state) {
    (void)state;
    Harness harness;
    sit_with_bot(&harness);
    const char *floors[] = {"crate", "seesaw", "turntable", "high ramp", "lift"};
    bool stood[COUNT_OF(floors)] = {0}, crouched = false, climbed = false;
    float door = 0, seesaw = 1;
    thud_vec3 crate = position_of(&harness, "crate"), block = position_of(&harness, "block 13");
    while (harness.session.stage == STAGE_PLAYING && harness.session.seconds < 400) {
        pass_frame(&harness, FRAME);
        thud_character_state player = player_of(&harness);
        for (size_t i = 0; i < COUNT_OF(floors); i++) stood[i] |= player.ground.id == named(&harness, floors[i]).id;
        crouched |= player.crouched;
        climbed |= player.footing == THUD_ON_LADDER;
        door = fmaxf(door, fabsf(thud_body_transform(world_of(&harness), named(&harness, "left door")).rotation.y));
        seesaw = fminf(seesaw, thud_body_transform(world_of(&harness), named(&harness, "seesaw")).rotation.z);
    }
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        if (!stood[i]) fail_msg("the bot never stood on the %s", floors[i]);
    assert_true(crouched);
    assert_true(climbed);
    assert_true(door > sinf(15 * THUD_DEGREE));
    assert_true(seesaw < 0); // It starts tipped the other way.
    assert_true(position_of(&harness, "crate").z < crate.z - 4);
    assert_true(position_of(&harness, "block 13").y < block.y - 0.5f);
    assert_true(arrlen(harness.session.game.balls) > 0);
    session_free(&harness.session);
}

static void the_ledge_is_too_high_without_the_crate(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    tap(&harness, GLFW_KEY_ENTER);
    assert_ok(thud_character_teleport(world_of(&harness), harness.session.game.player, thud_xyz(-16, 1.6f, -6)));
    input_set_button(&harness.input, GLFW_KEY_W, true);
    input_set_button(&harness.input, GLFW_KEY_LEFT_SHIFT, true);
    for (int i = 0; i < 20; i++) hold(&harness, GLFW_KEY_SPACE, 0.2f);
    assert_between(player_of(&harness).position.z, -9.85, -9.6);
    session_free(&harness.session);
}

static void bot_rewinds_out_of_a_fall(void **state) {
    (void)state;
    Harness harness;
    sit_with_bot(&harness);
    watch_until_gem(&harness, 8, FRAME);
    int rewinds = harness.session.bot.rewinds;
    assert_ok(thud_character_push(world_of(&harness), harness.session.game.player, thud_xyz(0, 3, 12)));
    watch_until_gem(&harness, 10, FRAME);
    assert_true(harness.session.bot.rewinds > rewinds);
    session_free(&harness.session);
}

static void rewinding_undoes_gems_balls_and_time(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    tap(&harness, GLFW_KEY_ENTER);
    const Game *game = &harness.session.game;
    uint64_t start = thud_world_hash(world_of(&harness));
    hold(&harness, GLFW_KEY_W, 1.5f);
    tap(&harness, MOUSE(LEFT));
    pass_seconds(&harness, 0.5f);
    assert_int_equal(game_gems_taken(game), 1);
    assert_int_equal(arrlen(game->balls), 1);

    hold(&harness, GLFW_KEY_R, 0.4f);
    assert_near(game_seconds(game), 1.2, 0.07); // Twice as fast as it went forward.
    assert_int_equal(game_gems_taken(game), 1);
    assert_int_equal(arrlen(game->balls), 0);
    hold(&harness, GLFW_KEY_R, 3);
    assert_int_equal(game_gems_taken(game), 0);
    assert_true(thud_world_hash(world_of(&harness)) == start);

    hold(&harness, GLFW_KEY_W, 1.5f);
    assert_int_equal(game_gems_taken(game), 1);
    session_free(&harness.session);
}

static void balls_bounce_and_the_oldest_go(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    tap(&harness, GLFW_KEY_ENTER);
    const Game *game = &harness.session.game;
    assert_ok(thud_character_look(world_of(&harness), game->player, 0, -1.2f));
    tap(&harness, MOUSE(LEFT));
    thud_body first = game->balls[0];
    pass_seconds(&harness, 0.5f);
    assert_true(thud_body_get_state(world_of(&harness), first).position.y > 2);
    for (int i = 0; i < 30; i++) hold(&harness, MOUSE(LEFT), 0.1f);
    assert_int_equal(arrlen(game->balls), 16);
    assert_false(thud_body_exists(world_of(&harness), first));
    hold(&harness, GLFW_KEY_R, 1.1f);
    assert_true(game->balls[0].id == first.id);
    session_free(&harness.session);
}

static void mash_buttons(Harness *harness, Chance *random_between) {
    const int buttons[] = {GLFW_KEY_W,          GLFW_KEY_W, GLFW_KEY_A,  GLFW_KEY_D,  GLFW_KEY_SPACE,
                           GLFW_KEY_LEFT_SHIFT, GLFW_KEY_C, MOUSE(LEFT), MOUSE(LEFT), GLFW_KEY_R};
    int button = buttons[chance_below(random_between, COUNT_OF(buttons))];
    input_set_button(&harness->input, button, chance_below(random_between, button == GLFW_KEY_R ? 12 : 2) == 0);
    harness->input.motion_x = chance_between(random_between, -60, 60);
    harness->input.motion_y = chance_between(random_between, -20, 20);
    pass_frame(harness, chance_between(random_between, 0.001f, 0.05f));
}

static void a_wild_player_stays_in_the_yard_and_can_start_again(void **state) {
    (void)state;
    Harness harness;
    open_game(&harness, NULL);
    uint64_t start = thud_world_hash(world_of(&harness));
    Chance random_between = {7};
    for (size_t gem = 0; gem < 19; gem++) {
        const Game *game = &harness.session.game;
        session_start_playing(&harness.session, false);
        assert_true(thud_world_hash(world_of(&harness)) == start);
        assert_ok(thud_character_teleport(world_of(&harness), game->player, game->gems[gem].position));
        for (int frame = 0; frame < 400; frame++) {
            mash_buttons(&harness, &random_between);
            thud_character_state player = player_of(&harness);
            assert_between(fmaxf(fabsf(player.position.x), fabsf(player.position.z)), 0, 17.71);
            assert_between(player.position.y, -0.01, 19);
            assert_between(thud_length(player.velocity), 0, 26); // A fall from the top, at a sprint.
        }
        assert_string_equal(thud_world_error(world_of(&harness)).message, "");
    }
    session_free(&harness.session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bot_finishes_at_any_frame_rate),
        cmocka_unit_test(the_way_up_uses_every_obstacle),
        cmocka_unit_test(the_ledge_is_too_high_without_the_crate),
        cmocka_unit_test(bot_rewinds_out_of_a_fall),
        cmocka_unit_test(rewinding_undoes_gems_balls_and_time),
        cmocka_unit_test(balls_bounce_and_the_oldest_go),
        cmocka_unit_test(a_wild_player_stays_in_the_yard_and_can_start_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
