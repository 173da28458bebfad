// `thud play`: the game in a window, or played by the bot where there is none.
#include "command/commands.h"
#include "command/report.h"
#include "game/hud.h"
#include "window/list.h"
#include "window/screenshot.h"
#include "window/window.h"

#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0f / 60)
#define BOT_MAX_FRAMES (60 * 600)
#define SCREENSHOT_FRAME 30 // After the first throw, when the stack is flying apart.

static void play_in_window(Session *session, AppWindow *window) {
    while (window_next_frame(window)) {
        session_update(session, &window->input, window->seconds);
        if (session->stage == STAGE_QUIT) return;
        session_draw(session, window->width, window->height);
        char title[100];
        session_title(session, title, sizeof title);
        window_show(window, &session->picture, title, session->stage == STAGE_PLAYING && !session->bot_plays);
    }
}

static void report_gems(const Game *game) {
    for (size_t i = 0; i < arrlenu(game->events); i++) {
        const GameEvent *event = &game->events[i];
        if (event->kind != GAME_EVENT_GEM) continue;
        char time[24];
        hud_format_time(game_seconds(game), time, sizeof time);
        printf("  %s  %2zu of %zu  %4.1f m up  %s\n", time, game_gems_taken(game), arrlenu(game->gems),
               (double)event->point.y, event->gem->actor->name);
    }
}

static bool let_bot_play(Session *session, const Options *options) {
    const Input hands_off = {0};
    const Game *game = &session->game;
    printf("A bot plays the built-in course.\n");
    for (int frame = 0, since_throw = 0; frame < BOT_MAX_FRAMES && session->stage == STAGE_PLAYING; frame++) {
        session_update(session, &hands_off, FRAME_SECONDS);
        report_gems(game);
        if (arrlen(game->balls) && ++since_throw == SCREENSHOT_FRAME)
            session_draw(session, options->width, options->height);
    }
    char time[24];
    hud_format_time(game_seconds(game), time, sizeof time);
    printf("It took %zu of %zu gems in %s, and rewound %d time%s.\n", game_gems_taken(game), arrlenu(game->gems), time,
           session->bot.rewinds, session->bot.rewinds == 1 ? "" : "s");
    return game_won(game);
}

static void stand_a_moment(Session *session, const Options *options) {
    for (int frame = 0; frame < 30; frame++) session_update(session, &(Input){0}, FRAME_SECONDS);
    thud_character_state player = thud_character_get_state(session->game.level.world, session->game.player);
    printf("The player starts at (%.2f, %.2f, %.2f), %s.\n", (double)player.position.x, (double)player.position.y,
           (double)player.position.z, player.grounded ? "on the ground" : "in the air");
    session_draw(session, options->width, options->height);
}

static bool play_unseen(Session *session, const Options *options) {
    bool went_well = true;
    if (options->path) {
        stand_a_moment(session, options);
    } else {
        session_start_playing(session, true);
        went_well = let_bot_play(session, options);
    }
    return screenshot_save(&session->picture, options, options->picture ? options->picture : "thud-play.png") &&
           went_well;
}

int play_command(const Options *options) {
    if (options->bot && options->path) return report("%s: --bot knows only the built-in course", options->path);
    Session session;
    thud_error error;
    if (!session_start(&session, options, &error)) return report_error(&error);
    AppWindow window;
    bool went_well = true;
    if (!options->picture && window_open(&window, options, &error)) {
        play_in_window(&session, &window);
        window_close(&window);
    } else {
        if (!options->picture) printf("%s.\n", error.message);
        went_well = play_unseen(&session, options);
    }
    session_free(&session);
    return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
