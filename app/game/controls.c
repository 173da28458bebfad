#include "game/controls.h"

#include "window/numbers.h"

#define RADIANS_A_COUNT 0.0022f // Of the mouse.
#define STICK_TURN 3.4f         // Radians a second at full tilt.
#define STICK_TILT 2.2f

static float axis(const Input *input, int plus, int other_plus, int minus, int other_minus) {
    return (float)((input->down[plus] || input->down[other_plus]) - (input->down[minus] || input->down[other_minus]));
}

Controls controls_read(const Input *input, LookSettings look, float seconds) {
    const bool *down = input->down, *pressed = input->pressed;
    Stick aim = input->right_stick;
    // Squaring the stick's reach keeps small turns fine.
    float aim_seconds = hypotf(aim.x, aim.y) * seconds;
    float turn = -input->motion_x * RADIANS_A_COUNT - aim.x * STICK_TURN * aim_seconds;
    float tilt = -input->motion_y * RADIANS_A_COUNT + aim.y * STICK_TILT * aim_seconds;
    bool crouch = down[GLFW_KEY_C] || down[GLFW_KEY_LEFT_CONTROL] || down[PAD(B)];
    return (Controls){
        .forward = clamp(axis(input, GLFW_KEY_W, GLFW_KEY_UP, GLFW_KEY_S, GLFW_KEY_DOWN) + input->left_stick.y, -1, 1),
        .right = clamp(axis(input, GLFW_KEY_D, GLFW_KEY_RIGHT, GLFW_KEY_A, GLFW_KEY_LEFT) + input->left_stick.x, -1, 1),
        .rise = (float)((down[GLFW_KEY_SPACE] || down[PAD(A)]) - crouch),
        .turn = turn * look.sensitivity,
        .tilt = tilt * (look.invert ? -look.sensitivity : look.sensitivity),
        .jump = pressed[GLFW_KEY_SPACE] || pressed[PAD(A)],
        .crouch = crouch,
        .sprint = down[GLFW_KEY_LEFT_SHIFT] || down[PAD(LEFT_THUMB)] || down[PAD(LEFT_BUMPER)],
        .throw_ball = pressed[MOUSE(LEFT)] || pressed[GLFW_KEY_F] || pressed[PAD_RIGHT_TRIGGER],
        .rewind = down[GLFW_KEY_R] || down[MOUSE(RIGHT)] || down[PAD_LEFT_TRIGGER],
        .use = pressed[GLFW_KEY_E] || pressed[PAD(X)],
        .drop = pressed[GLFW_KEY_Q] || pressed[PAD(Y)],
        .fly = pressed[GLFW_KEY_V] || pressed[PAD(DPAD_UP)],
    };
}
