// All the text on the screen: the count, the timer, hints, and the screens round the menus.
#ifndef GAME_HUD_H
#define GAME_HUD_H

#include "game/session.h"

// `debug_name` says what debug drawing shows; NULL when it is off.
void hud_draw(Session *session, const char *debug_name);
// What to tell the designer if the starting place was guessed; else NULL.
const char *spawn_notice(const Session *session);
// As in "1:07.3".
void hud_format_time(float seconds, char *text, size_t capacity);

#endif
