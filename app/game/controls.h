// What the player asks for in a frame, whether by keys, by gamepad or as a bot.
#ifndef GAME_CONTROLS_H
#define GAME_CONTROLS_H

#include "window/input.h"

typedef struct Controls {
    float forward, right; // From -1 to 1.
    float rise;           // Likewise, for flying and swimming.
    float turn, tilt;     // Radians to the left and up.
    bool jump, crouch, sprint, throw_ball, rewind;
    bool use, drop, fly; // Pressed in this frame.
} Controls;

typedef struct LookSettings {
    float sensitivity;
    bool invert;
} LookSettings;

Controls controls_read(const Input *input, LookSettings look, float seconds);

#endif
