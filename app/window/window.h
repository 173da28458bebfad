// A window with OpenGL 3.3, through GLFW.
#ifndef WINDOW_WINDOW_H
#define WINDOW_WINDOW_H

#include "command/options.h"
#include "render/renderer.h"
#include "window/input.h"

typedef struct AppWindow {
    Input input;
    float seconds;     // Since the last frame.
    int width, height; // In pixels, which on a dense screen outnumber the window's own units.

    GLFWwindow *glfw;
    Renderer *renderer;
    double frame_time, cursor_x, cursor_y;
    bool grabbed, cursor_known;
    int windowed[4]; // Its place and size, while it fills the screen.
    char title[128];
} AppWindow;

// The window must stay at this address until it is closed. On failure, as with no display, it says why.
bool window_open(AppWindow *window, const Options *options, thud_error *error);
void window_close(AppWindow *window);

// Gathers the input for a frame. False once the user closes the window.
bool window_next_frame(AppWindow *window);
// Draws a frame. `grab` hides the cursor and holds it, for looking around.
void window_show(AppWindow *window, const Picture *picture, const char *title, bool grab);

#endif
