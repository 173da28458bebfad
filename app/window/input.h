// The keyboard, mouse and gamepad in one frame. The window fills it; so can a test.
#ifndef WINDOW_INPUT_H
#define WINDOW_INPUT_H

#include <GLFW/glfw3.h>
#include <stdbool.h>

// Buttons of all three share one numbering, which starts with GLFW's keys.
#define MOUSE(name) (GLFW_KEY_LAST + 1 + GLFW_MOUSE_BUTTON_##name)
#define PAD(name) (MOUSE(LAST) + 1 + GLFW_GAMEPAD_BUTTON_##name)
// Triggers count as buttons, and so does a push of the left stick, for menus.
enum {
    PAD_LEFT_TRIGGER = PAD(LAST) + 1,
    PAD_RIGHT_TRIGGER,
    STICK_UP,
    STICK_DOWN,
    STICK_LEFT,
    STICK_RIGHT,
    BUTTON_COUNT
};

// Right and up are positive; its length is at most one, and zero at rest.
typedef struct Stick {
    float x, y;
} Stick;

typedef struct Input {
    bool down[BUTTON_COUNT];
    bool pressed[BUTTON_COUNT]; // Since the last frame, even if it is up again.
    float pointer_x, pointer_y; // From 0 to 1 across and down the window.
    float motion_x, motion_y;   // Of the mouse since the last frame, in its own counts.
    float scroll;
    Stick left_stick, right_stick;
    bool lost_focus;
    bool prefers_gamepad; // Whether the last press came from one.
} Input;

// Forgets what lasts only a frame.
void input_next_frame(Input *input);
void input_set_button(Input *input, int button, bool down);
// NULL when there is none.
void input_set_gamepad(Input *input, const GLFWgamepadstate *pad);

#endif
