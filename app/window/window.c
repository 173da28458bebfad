#include "window/window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_FRAME 0.25 // Seconds. After a longer stall, as when the window is dragged, the rest is dropped.

static AppWindow *owner(GLFWwindow *glfw) { return glfwGetWindowUserPointer(glfw); }

static void on_key(GLFWwindow *glfw, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    input_set_button(&owner(glfw)->input, key, action != GLFW_RELEASE);
}

static void on_button(GLFWwindow *glfw, int button, int action, int modifiers) {
    (void)modifiers;
    input_set_button(&owner(glfw)->input, MOUSE(LEFT) + button, action != GLFW_RELEASE);
}

static void on_scroll(GLFWwindow *glfw, double x, double y) {
    (void)x;
    owner(glfw)->input.scroll += (float)y;
}

// The last word counts: X11 takes the focus away and gives it back as a window opens under the pointer.
static void on_focus(GLFWwindow *glfw, int focused) { owner(glfw)->input.lost_focus = !focused; }

static bool give_up(thud_error *error, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    error->code = THUD_ERROR_SYSTEM;
    snprintf(error->message, sizeof error->message, "%s (%s)", what, cause ? cause : "see above");
    glfwTerminate();
    return false;
}

bool window_open(AppWindow *window, const Options *options, thud_error *error) {
    *window = (AppWindow){0};
    // Or macOS would change folder, and relative paths would break.
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (!glfwInit()) return give_up(error, "There is no display");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); // macOS has no other kind of core profile.
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0); // The renderer has its own.
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    window->glfw = glfwCreateWindow(options->width, options->height, "Thud", NULL, NULL);
    if (!window->glfw) return give_up(error, "The display has no OpenGL 3.3");
    glfwMakeContextCurrent(window->glfw);
    glfwSwapInterval(1);
    window->renderer = renderer_create(options->quality);
    if (!window->renderer) return give_up(error, "The display's OpenGL does not work");

    glfwSetWindowUserPointer(window->glfw, window);
    glfwSetKeyCallback(window->glfw, on_key);
    glfwSetMouseButtonCallback(window->glfw, on_button);
    glfwSetScrollCallback(window->glfw, on_scroll);
    glfwSetWindowFocusCallback(window->glfw, on_focus);
    if (glfwRawMouseMotionSupported()) glfwSetInputMode(window->glfw, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    window->frame_time = glfwGetTime();
    return true;
}

void window_close(AppWindow *window) {
    renderer_destroy(window->renderer);
    glfwTerminate();
}

static void read_cursor(AppWindow *window) {
    double x, y;
    int width, height;
    glfwGetCursorPos(window->glfw, &x, &y);
    glfwGetWindowSize(window->glfw, &width, &height);
    if (window->cursor_known) {
        window->input.motion_x = (float)(x - window->cursor_x);
        window->input.motion_y = (float)(y - window->cursor_y);
    }
    window->input.pointer_x = (float)(x / fmax(width, 1));
    window->input.pointer_y = (float)(y / fmax(height, 1));
    window->cursor_x = x;
    window->cursor_y = y;
    window->cursor_known = true;
}

static void read_gamepad(Input *input) {
    GLFWgamepadstate pad;
    bool found = false;
    for (int id = GLFW_JOYSTICK_1; id <= GLFW_JOYSTICK_LAST && !found; id++) found = glfwGetGamepadState(id, &pad);
    input_set_gamepad(input, found ? &pad : NULL);
}

static void toggle_full_screen(AppWindow *window) {
    int *was = window->windowed;
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (glfwGetWindowMonitor(window->glfw)) {
        glfwSetWindowMonitor(window->glfw, NULL, was[0], was[1], was[2], was[3], GLFW_DONT_CARE);
    } else if (mode) {
        glfwGetWindowPos(window->glfw, &was[0], &was[1]);
        glfwGetWindowSize(window->glfw, &was[2], &was[3]);
        glfwSetWindowMonitor(window->glfw, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
    window->cursor_known = false;
}

bool window_next_frame(AppWindow *window) {
    input_next_frame(&window->input);
    glfwPollEvents();
    if (window->input.pressed[GLFW_KEY_F11]) toggle_full_screen(window);
    for (;;) {
        if (glfwWindowShouldClose(window->glfw)) return false;
        glfwGetFramebufferSize(window->glfw, &window->width, &window->height);
        if (window->width > 0 && window->height > 0) break;
        glfwWaitEvents(); // Minimised.
        window->input.lost_focus = true;
    }
    read_cursor(window);
    read_gamepad(&window->input);
    double now = glfwGetTime();
    window->seconds = (float)fmin(now - window->frame_time, LONGEST_FRAME);
    window->frame_time = now;
    return true;
}

void window_show(AppWindow *window, const Picture *picture, const char *title, bool grab) {
    if (grab != window->grabbed) {
        glfwSetInputMode(window->glfw, GLFW_CURSOR, grab ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
        window->grabbed = grab;
        window->cursor_known = false; // It jumps as it changes mode.
    }
    renderer_draw(window->renderer, picture, window->width, window->height);
    glfwSwapBuffers(window->glfw);
    if (strcmp(title, window->title) != 0) {
        snprintf(window->title, sizeof window->title, "%s", title);
        glfwSetWindowTitle(window->glfw, title);
    }
}
