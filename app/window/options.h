// The command line of `thud play` and `thud view`.
#ifndef WINDOW_OPTIONS_H
#define WINDOW_OPTIONS_H

#include "level/level.h"
#include "render/renderer.h"

#define EXIT_BAD_INPUT 2

typedef struct WindowOptions {
    LevelSource source;
    int width, height;
    Quality quality;
    const char *picture; // A file to draw into, in place of a window; or NULL.
    bool debug, help;
    float sensitivity, step_height; // For play. A negative step height is the level's own.
    bool bot;                       // For play.
    int steps;                      // For view.
} WindowOptions;

WindowOptions window_options_defaults(void);
// Reads the arguments of the command that argv[0] names. On failure it prints why.
bool window_options_read(WindowOptions *options, int argc, char **argv);
void window_options_print_help(const char *command);

#endif
