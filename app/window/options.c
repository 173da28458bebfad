#include "window/options.h"

#include "flags.h"
#include "window/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Flag {
    SCALE,
    UP,
    STEP_HEIGHT,
    SENSITIVITY,
    BOT,
    THREADS,
    STEPS,
    SIZE,
    QUALITY,
    DEBUG,
    PICTURE,
    HELP
} Flag;

static const struct {
    const char *name, *value, *only_for, *wanted, *help;
} flags[] = {
    [SCALE] = {"--scale", "S", NULL, "a number from 0.000001 to 1000000", "multiply a model's lengths, to make metres"},
    [UP] = {"--up", "AXIS", NULL, "x, y or z", "the axis that points up in a model: x, y or z"},
    [STEP_HEIGHT] = {"--step-height", "M", "play", "metres from 0 to 0.9",
                     "the highest stair that the player walks up"},
    [SENSITIVITY] = {"--sensitivity", "N", "play", "a number from 0.1 to 10", "how fast the view turns; default 1"},
    [BOT] = {"--bot", NULL, "play", NULL, "let a bot play the built-in course"},
    [THREADS] = {"--threads", "T", "view", "a whole number from 1 to 64", "workers for each step; default 1"},
    [STEPS] = {"--steps", "N", "view", "a whole number from 0 to 1000000", "run this many steps first, then pause"},
    [SIZE] = {"--size", "WxH", NULL, "a size from 160x120 to 8192x8192", "of the window or picture; default 1280x720"},
    [QUALITY] = {"--quality", "Q", NULL, "low or high", "low or high; default high, but low without a graphics card"},
    [DEBUG] = {"--debug", NULL, NULL, NULL, "start with debug drawing on"},
    [PICTURE] = {"--picture", "FILE", NULL, "a name that ends in .png", "open no window, and save a PNG picture"},
    [HELP] = {"--help", NULL, NULL, NULL, "show this"},
};

WindowOptions window_options_defaults(void) {
    return (WindowOptions){
        .source = level_source(NULL), .width = 1280, .height = 720, .sensitivity = 1, .step_height = -1};
}

static bool flag_suits(size_t flag, const char *command) {
    return !flags[flag].only_for || strcmp(flags[flag].only_for, command) == 0;
}

static bool read_number(const char *text, float low, float high, float *number) {
    char *end;
    *number = strtof(text, &end);
    return end != text && !*end && *number >= low && *number <= high;
}

// Gives what follows the number and its terminator, or NULL.
static const char *read_whole(const char *text, char terminator, long low, long high, int *whole) {
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end != terminator || number < low || number > high) return NULL;
    *whole = (int)number;
    return end + 1;
}

static bool read_flag(WindowOptions *options, Flag flag, const char *value) {
    int threads = 1;
    switch (flag) {
    case SCALE:
        return read_number(value, 1e-6f, 1e6f, &options->source.model.scale);
    case UP:
        options->source.model.up = value[0] == 'x' ? THUD_UP_X : value[0] == 'y' ? THUD_UP_Y : THUD_UP_Z;
        return strlen(value) == 1 && strchr("xyz", value[0]);
    case STEP_HEIGHT:
        return read_number(value, 0, 0.9f, &options->step_height);
    case SENSITIVITY:
        return read_number(value, 0.1f, 10, &options->sensitivity);
    case THREADS:
        value = read_whole(value, 0, 1, THUD_MAX_THREADS, &threads);
        options->source.world.threads = (uint32_t)threads;
        return value != NULL;
    case STEPS:
        return read_whole(value, 0, 0, 1000000, &options->steps) != NULL;
    case SIZE:
        value = read_whole(value, 'x', 160, 8192, &options->width);
        return value && read_whole(value, 0, 120, 8192, &options->height);
    case QUALITY:
        options->quality = strcmp(value, "low") == 0 ? QUALITY_LOW : QUALITY_HIGH;
        return options->quality == QUALITY_LOW || strcmp(value, "high") == 0;
    case PICTURE:
        options->picture = value;
        return has_extension(value, ".png"); // or `--picture level.obj` would write over the level
    case BOT:
        return options->bot = true;
    case DEBUG:
        return options->debug = true;
    default:
        return options->help = true;
    }
}

static bool refuse(const char *command, const char *argument, const char *cause, const char *detail) {
    char shown[200];
    fprintf(stderr, "thud %s: \"%s\": %s%s. See `thud %s --help`.\n", command,
            thud_printable(argument, shown, sizeof shown), cause, detail, command);
    return false;
}

static bool take_flag(WindowOptions *options, char **argv, int *at) {
    const char *command = argv[0], *given = strcmp(argv[*at], "-h") == 0 ? "--help" : argv[*at];
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++) {
        const char *name = flags[flag].name;
        if (!names_flag(given, name) || !flag_suits(flag, command)) continue;
        if (!flags[flag].value && strchr(given, '=')) return refuse(command, given, "it takes no value", "");
        const char *value = flags[flag].value ? take_flag_value(argv, at) : "";
        if (!value) return refuse(command, name, "it needs ", flags[flag].wanted);
        if (read_flag(options, (Flag)flag, value)) return true;
        char cause[40];
        snprintf(cause, sizeof cause, "%s needs ", name);
        return refuse(command, value, cause, flags[flag].wanted);
    }
    return refuse(command, given, "no such option", "");
}

bool window_options_read(WindowOptions *options, int argc, char **argv) {
    const char *command = argv[0];
    *options = window_options_defaults();
    bool only_files = false;
    for (int i = 1; i < argc; i++) {
        if (only_files || argv[i][0] != '-') {
            if (options->source.path) return refuse(command, argv[i], "only one level opens at a time", "");
            options->source.path = argv[i];
        } else if (strcmp(argv[i], "--") == 0) {
            only_files = true;
        } else if (!take_flag(options, argv, &i)) {
            return false;
        }
    }
    if (options->bot && options->source.path)
        return refuse(command, options->source.path, "--bot knows only the built-in course", "");
    return true;
}

void window_options_print_help(const char *command) {
    printf("Usage: thud %s [SCENE or MODEL] [options]\n\n%s\n\n", command,
           strcmp(command, "play") == 0
               ? "Walks through a level in first person; with none, plays the built-in course.\n"
                 "Without a display, a bot plays the course and a picture is saved."
               : "Shows a level in the testbed; with none, the pyramid.\n"
                 "Built in: pyramid, dominoes, seesaw, bridge, ragdolls, course.");
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++) {
        char usage[40];
        snprintf(usage, sizeof usage, "%s %s", flags[flag].name, flags[flag].value ? flags[flag].value : "");
        if (flag_suits(flag, command)) printf("  %-18s %s\n", usage, flags[flag].help);
    }
}
