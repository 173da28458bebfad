// The command line of every command.
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "render/quality.h"

#include <thud/io.h>

// Bits, so that an option can belong to several.
typedef enum Command { COMMAND_PLAY = 1, COMMAND_VIEW = 2, COMMAND_RUN = 4, COMMAND_INSPECT = 8 } Command;

// options.c's table says what each means, and which commands take it.
typedef struct Options {
    const char *path;                  // The scene or model; NULL if none was given.
    const char *picture, *save, *load; // Files, or NULL.
    thud_model_def model;
    uint64_t steps;
    uint64_t every; // Zero prints only the last step.
    uint32_t threads;
    thud_simd simd;
    int width, height;
    Quality quality;
    float sensitivity;
    float step_height; // Negative for the level's own.
    bool has_steps, contacts, bot, debug, json, help;
} Options;

Options options_defaults(void);
// argv[0] is the command's name. Gives zero, or an exit status once it has printed why.
int options_parse(Options *options, Command command, int argc, char **argv);
// Lists a command's options on standard output.
void options_print(Command command);

// In any case. `wanted` is in lower case, with its dot.
bool has_extension(const char *path, const char *wanted);

#endif
