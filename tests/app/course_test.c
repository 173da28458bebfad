// The built-in course can be finished with a player's controls, and makes the player use all of it.
#include "app/sitting.h"

static thud_vec3 place_of(const Sitting *sitting, const char *name) {
    return thud_body_transform(world_of(sitting), named(sitting, name)).position;
}

static void sit_with_bot(Sitting *sitting) {
    sit(sitting, NULL);
    session_start_playing(&sitting->session, true);
}

static void watch_until_gem(Sitting *sitting, size_t gems, float frame) {
    const Session *session = &sitting->session;
    for (float deadline = session->seconds + 400; game_gems_taken(&session->game) < gems;) {
        if (session->seconds > deadline) fail_msg("the bot is stuck on leg %zu", session->bot.leg);
        pass_frame(sitting, frame);
    }
}

static void bot_finishes_at_any_frame_rate(void **state) {
    (void)state;
    const float rates[] = {30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Sitting sitting;
        sit_with_bot(&sitting);
        watch_until_gem(&sitting, 20, 1 / rates[i]);
        assert_int_equal(sitting.session.stage, STAGE_WON);
        assert_near(player_of(&sitting).position.y, 16.5, 1.5);
        assert_between(sitting.session.won_in, 30, 150);
        assert_true(sitting.session.best == 0);
        session_free(&sitting.session);
    }
}

static void the_way_up_uses_every_obstacle(void **state) {
    (void)state;
    Sitting sitting;
    sit_with_bot(&sitting);
    const char *floors[] = {"crate", "seesaw", "turntable", "high ramp", "lift"};
    bool stood[COUNT_OF(floors)] = {0}, crouched = false, climbed = false;
    float door = 0, seesaw = 1;
    thud_vec3 crate = place_of(&sitting, "crate"), block = place_of(&sitting, "block 13");
    while (sitting.session.stage == STAGE_PLAYING && sitting.session.seconds < 400) {
        pass_frame(&sitting, FRAME);
        thud_character_state player = player_of(&sitting);
        for (size_t i = 0; i < COUNT_OF(floors); i++) stood[i] |= player.ground.id == named(&sitting, floors[i]).id;
        crouched |= player.crouched;
        climbed |= player.footing == THUD_ON_LADDER;
        door = fmaxf(door, fabsf(thud_body_transform(world_of(&sitting), named(&sitting, "left door")).rotation.y));
        seesaw = fminf(seesaw, thud_body_transform(world_of(&sitting), named(&sitting, "seesaw")).rotation.z);
    }
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        if (!stood[i]) fail_msg("the bot never stood on the %s", floors[i]);
    assert_true(crouched);
    assert_true(climbed);
    assert_true(door > sinf(15 * THUD_DEGREE));
    assert_true(seesaw < 0); // It starts tipped the other way.
    assert_true(place_of(&sitting, "crate").z < crate.z - 4);
    assert_true(place_of(&sitting, "block 13").y < block.y - 0.5f);
    assert_true(arrlen(sitting.session.game.balls) > 0);
    session_free(&sitting.session);
}

static void the_ledge_is_too_high_without_the_crate(void **state) {
    (void)state;
    Sitting sitting;
    sit(&sitting, NULL);
    tap(&sitting, GLFW_KEY_ENTER);
    assert_ok(thud_character_teleport(world_of(&sitting), sitting.session.game.player, thud_xyz(-16, 1.6f, -6)));
    input_set_button(&sitting.input, GLFW_KEY_W, true);
    input_set_button(&sitting.input, GLFW_KEY_LEFT_SHIFT, true);
    for (int i = 0; i < 20; i++) hold(&sitting, GLFW_KEY_SPACE, 0.2f);
    assert_between(player_of(&sitting).position.z, -9.85, -9.6);
    session_free(&sitting.session);
}

static void bot_rewinds_out_of_a_fall(void **state) {
    (void)state;
    Sitting sitting;
    sit_with_bot(&sitting);
    watch_until_gem(&sitting, 8, FRAME);
    int rewinds = sitting.session.bot.rewinds;
    assert_ok(thud_character_push(world_of(&sitting), sitting.session.game.player, thud_xyz(0, 3, 12)));
    watch_until_gem(&sitting, 10, FRAME);
    assert_true(sitting.session.bot.rewinds > rewinds);
    session_free(&sitting.session);
}

static void rewinding_undoes_gems_balls_and_time(void **state) {
    (void)state;
    Sitting sitting;
    sit(&sitting, NULL);
    tap(&sitting, GLFW_KEY_ENTER);
    const Game *game = &sitting.session.game;
    uint64_t start = thud_world_hash(world_of(&sitting));
    hold(&sitting, GLFW_KEY_W, 1.5f);
    tap(&sitting, MOUSE(LEFT));
    pass_seconds(&sitting, 0.5f);
    assert_int_equal(game_gems_taken(game), 1);
    assert_int_equal(arrlen(game->balls), 1);

    hold(&sitting, GLFW_KEY_R, 0.4f);
    assert_near(game_seconds(game), 1.2, 0.07); // Twice as fast as it went forward.
    assert_int_equal(game_gems_taken(game), 1);
    assert_int_equal(arrlen(game->balls), 0);
    hold(&sitting, GLFW_KEY_R, 3);
    assert_int_equal(game_gems_taken(game), 0);
    assert_true(thud_world_hash(world_of(&sitting)) == start);

    hold(&sitting, GLFW_KEY_W, 1.5f);
    assert_int_equal(game_gems_taken(game), 1);
    session_free(&sitting.session);
}

static void balls_bounce_and_the_oldest_go(void **state) {
    (void)state;
    Sitting sitting;
    sit(&sitting, NULL);
    tap(&sitting, GLFW_KEY_ENTER);
    const Game *game = &sitting.session.game;
    assert_ok(thud_character_look(world_of(&sitting), game->player, 0, -1.2f));
    tap(&sitting, MOUSE(LEFT));
    thud_body first = game->balls[0];
    pass_seconds(&sitting, 0.5f);
    assert_true(thud_body_get_state(world_of(&sitting), first).position.y > 2);
    for (int i = 0; i < 30; i++) hold(&sitting, MOUSE(LEFT), 0.1f);
    assert_int_equal(arrlen(game->balls), 16);
    assert_false(thud_body_exists(world_of(&sitting), first));
    hold(&sitting, GLFW_KEY_R, 1.1f);
    assert_true(game->balls[0].id == first.id);
    session_free(&sitting.session);
}

static void mash_buttons(Sitting *sitting, Chance *chance) {
    const int buttons[] = {GLFW_KEY_W,          GLFW_KEY_W, GLFW_KEY_A,  GLFW_KEY_D,  GLFW_KEY_SPACE,
                           GLFW_KEY_LEFT_SHIFT, GLFW_KEY_C, MOUSE(LEFT), MOUSE(LEFT), GLFW_KEY_R};
    int button = buttons[chance_below(chance, COUNT_OF(buttons))];
    input_set_button(&sitting->input, button, chance_below(chance, button == GLFW_KEY_R ? 12 : 2) == 0);
    sitting->input.motion_x = chance_between(chance, -60, 60);
    sitting->input.motion_y = chance_between(chance, -20, 20);
    pass_frame(sitting, chance_between(chance, 0.001f, 0.05f));
}

static void a_wild_player_stays_in_the_yard_and_can_start_again(void **state) {
    (void)state;
    Sitting sitting;
    sit(&sitting, NULL);
    uint64_t start = thud_world_hash(world_of(&sitting));
    Chance chance = {7};
    for (size_t gem = 0; gem < 19; gem++) {
        const Game *game = &sitting.session.game;
        session_start_playing(&sitting.session, false);
        assert_true(thud_world_hash(world_of(&sitting)) == start);
        assert_ok(thud_character_teleport(world_of(&sitting), game->player, game->gems[gem].position));
        for (int frame = 0; frame < 400; frame++) {
            mash_buttons(&sitting, &chance);
            thud_character_state player = player_of(&sitting);
            assert_between(fmaxf(fabsf(player.position.x), fabsf(player.position.z)), 0, 17.71);
            assert_between(player.position.y, -0.01, 19);
            assert_between(thud_length(player.velocity), 0, 26); // A fall from the top, at a sprint.
        }
        assert_string_equal(thud_world_error(world_of(&sitting)).message, "");
    }
    session_free(&sitting.session);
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
