#include "window/input.h"

#include <math.h>
#include <string.h>

#define DEAD_ZONE 0.18f // A worn stick rests this far off centre.
#define STICK_PRESS 0.6f
// Triggers run from -1 to 1, and a missing one reads 0: so a press must be past that.
#define TRIGGER_PRESS 0.1f

void input_next_frame(Input *input) {
    memset(input->pressed, 0, sizeof input->pressed);
    input->motion_x = input->motion_y = input->scroll = 0;
    input->lost_focus = false;
}

void input_set_button(Input *input, int button, bool down) {
    if (button < 0 || button >= BUTTON_COUNT) return;
    if (down && !input->down[button]) {
        input->pressed[button] = true;
        input->prefers_gamepad = button >= PAD(A);
    }
    input->down[button] = down;
}

// GLFW's y runs down.
static Stick stick_from(float x, float y) {
    float length = hypotf(x, y);
    if (!(length > DEAD_ZONE)) return (Stick){0, 0};
    float factor = fminf((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / length;
    return (Stick){x * factor, -y * factor};
}

void input_set_gamepad(Input *input, const GLFWgamepadstate *pad) {
    static const GLFWgamepadstate at_rest = {{0}, {0}};
    if (!pad) pad = &at_rest;
    for (int i = 0; i <= GLFW_GAMEPAD_BUTTON_LAST; i++)
        input_set_button(input, PAD(A) + i, pad->buttons[i] == GLFW_PRESS);
    input->left_stick = stick_from(pad->axes[GLFW_GAMEPAD_AXIS_LEFT_X], pad->axes[GLFW_GAMEPAD_AXIS_LEFT_Y]);
    input->right_stick = stick_from(pad->axes[GLFW_GAMEPAD_AXIS_RIGHT_X], pad->axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]);
    input_set_button(input, PAD_LEFT_TRIGGER, pad->axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] > TRIGGER_PRESS);
    input_set_button(input, PAD_RIGHT_TRIGGER, pad->axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] > TRIGGER_PRESS);
    input_set_button(input, STICK_UP, input->left_stick.y > STICK_PRESS);
    input_set_button(input, STICK_DOWN, input->left_stick.y < -STICK_PRESS);
    input_set_button(input, STICK_LEFT, input->left_stick.x < -STICK_PRESS);
    input_set_button(input, STICK_RIGHT, input->left_stick.x > STICK_PRESS);
}
