// One run of the game: which screen is up, and who is playing. It needs no window, only input and a picture to fill.
#ifndef GAME_SESSION_H
#define GAME_SESSION_H

#include "command/options.h"
#include "game/bot.h"
#include "game/effects.h"
#include "game/menu.h"
#include "level/watch.h"

typedef enum Stage { STAGE_TITLE, STAGE_PLAYING, STAGE_PAUSED, STAGE_WON, STAGE_QUIT } Stage;

typedef struct Session {
    Game game;
    Watch watch;
    Scenery scenery;
    Effects effects;
    Picture picture;

    Stage stage;
    Menu menu;
    float seconds, stage_seconds; // Since the start, and since this stage began.
    thud_frame leaving;           // The camera glides from here after a change of stage,
    float glide;                  // as this goes from 0 to 1.

    LookSettings look;
    float step_height;
    Bot bot;
    bool bot_plays, prefers_gamepad;
    size_t debug_mode;
    float won_in, best; // Seconds; zero for none.
    char warning[400];  // About the level, or empty.
} Session;

// On failure there is nothing to free.
bool session_start(Session *session, const Options *options, thud_error *error);
void session_free(Session *session);

// From the beginning of the level.
void session_start_playing(Session *session, bool bot_plays);
void session_update(Session *session, const Input *input, float seconds);
// Fills session->picture for a frame of this many pixels.
void session_draw(Session *session, int width, int height);
// For the window's title bar.
void session_title(const Session *session, char *title, size_t capacity);

#endif
