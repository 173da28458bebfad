// A column of choices, worked by keys, mouse or gamepad.
#ifndef GAME_MENU_H
#define GAME_MENU_H

#include "game/controls.h"
#include "render/overlay.h"

typedef enum Choice {
    CHOICE_NONE,
    CHOICE_PLAY,
    CHOICE_RESUME,
    CHOICE_RESTART,
    CHOICE_PLAY_AGAIN,
    CHOICE_BOT,
    CHOICE_SENSITIVITY,
    CHOICE_INVERT,
    CHOICE_QUIT
} Choice;

#define MENU_LEFT 64.0f
#define MENU_WIDTH 340.0f
#define MAX_CHOICES 6

typedef struct Menu {
    Choice choices[MAX_CHOICES + 1]; // Up to the first CHOICE_NONE.
    int selected;
} Menu;

int menu_row_count(const Menu *menu);
// Where a row is drawn.
Area menu_row(const Overlay *overlay, int row);
// Changes the settings itself, and gives any other choice that was made.
Choice menu_update(Menu *menu, const Input *input, const Overlay *overlay, LookSettings *look);
void menu_draw(const Menu *menu, LookSettings look, Overlay *overlay);

#endif
