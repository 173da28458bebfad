#include "command/options.h"

#include "command/report.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Past every character, which getopt_long gives for the short options.
typedef enum OptionId {
    SCALE = 256,
    UP,
    STEP_HEIGHT,
    SENSITIVITY,
    BOT,
    STEPS,
    EVERY,
    CONTACTS,
    THREADS,
    SIMD,
    SAVE,
    LOAD,
    SIZE,
    QUALITY,
    DEBUG,
    PICTURE,
    JSON,
    HELP
} OptionId;

typedef struct Option {
    OptionId id;
    unsigned commands;
    const char *name;
    const char *value, *valid; // The value's name in the help, and what it must be; NULL for a switch.
    const char *help;
} Option;

enum { PLAY = COMMAND_PLAY, VIEW = COMMAND_VIEW, RUN = COMMAND_RUN, INSPECT = COMMAND_INSPECT, WINDOW = PLAY | VIEW };

static const Option TABLE[] = {
    {SCALE, WINDOW | INSPECT, "scale", "S", "a number from 0.000001 to 1000000",
     "multiply a model's lengths, to make metres"},
    {UP, WINDOW | INSPECT, "up", "AXIS", "x, y or z", "the axis that points up in a model: x, y or z"},
    {STEP_HEIGHT, PLAY, "step-height", "M", "metres from 0 to 0.9", "the highest stair that the player walks up"},
    {SENSITIVITY, PLAY, "sensitivity", "N", "a number from 0.1 to 10", "how fast the view turns; default 1"},
    {BOT, PLAY, "bot", NULL, NULL, "let a bot play the built-in course"},
    {STEPS, VIEW | RUN, "steps", "N", "a whole number from 0 to 1000000000000", "run this many steps, then stop"},
    {EVERY, RUN, "every", "K", "a whole number from 1 to 1000000000000", "also print the state after every Kth step"},
    {CONTACTS, RUN, "contacts", NULL, NULL, "add each printed step's collision events"},
    {THREADS, VIEW | RUN, "threads", "T", "a whole number from 1 to 64",
     "default 1; the result is the same for any number"},
    {SIMD, RUN, "simd", "LEVEL", "auto, scalar, sse2, avx2, avx512 or neon",
     "auto, scalar, sse2, avx2, avx512 or neon; likewise"},
    {SAVE, RUN, "save", "FILE", "a file's name", "write the state after the last step"},
    {LOAD, RUN, "load", "FILE", "a file's name", "start from such a file, and count on from its step"},
    {SIZE, WINDOW, "size", "WxH", "a size from 160x120 to 8192x8192", "of the window or picture; default 1280x720"},
    {QUALITY, WINDOW, "quality", "Q", "low or high", "low or high; default high, but low without a graphics card"},
    {DEBUG, WINDOW, "debug", NULL, NULL, "start with debug drawing on"},
    {PICTURE, WINDOW, "picture", "FILE", "a name that ends in .png", "open no window, and save a PNG picture"},
    {JSON, INSPECT, "json", NULL, NULL, "print JSON in place of text"},
    {HELP, WINDOW | RUN | INSPECT, "help", NULL, NULL, "show this"},
};

enum { OPTION_COUNT = sizeof TABLE / sizeof *TABLE };

_Static_assert(THUD_MAX_THREADS == 64, "the table names the limit");

Options options_defaults(void) {
    return (Options){.model = thud_model_defaults(),
                     .threads = 1,
                     .width = 1280,
                     .height = 720,
                     .sensitivity = 1,
                     .step_height = -1};
}

bool has_extension(const char *path, const char *wanted) {
    const char *dot = strrchr(path, '.');
    size_t i = 0;
    while (dot && dot[i] && tolower((unsigned char)dot[i]) == wanted[i]) i++;
    return dot && !dot[i] && !wanted[i];
}

static bool parse_float(const char *text, float min, float max, float *number) {
    char *end;
    *number = strtof(text, &end);
    return end != text && !*end && *number >= min && *number <= max;
}

static bool parse_count(const char *text, char terminator, uint64_t min, uint64_t max, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == terminator && !errno && *count >= min && *count <= max;
}

static bool parse_size(const char *text, Options *options) {
    uint64_t width, height;
    if (!parse_count(text, 'x', 160, 8192, &width) || !parse_count(strchr(text, 'x') + 1, 0, 120, 8192, &height))
        return false;
    options->width = (int)width;
    options->height = (int)height;
    return true;
}

static bool parse_threads(const char *text, uint32_t *threads) {
    uint64_t count;
    if (!parse_count(text, 0, 1, THUD_MAX_THREADS, &count)) return false;
    *threads = (uint32_t)count;
    return true;
}

static bool parse_simd(const char *text, thud_simd *simd) {
    for (*simd = THUD_SIMD_AUTO; thud_simd_name(*simd); ++*simd)
        if (!strcmp(text, thud_simd_name(*simd))) return true;
    return false;
}

static bool set_option(Options *options, OptionId id, const char *value) {
    const uint64_t max_steps = 1000000000000;
    switch (id) {
    case SCALE:
        return parse_float(value, 1e-6f, 1e6f, &options->model.scale);
    case UP:
        options->model.up = value[0] == 'x' ? THUD_UP_X : value[0] == 'y' ? THUD_UP_Y : THUD_UP_Z;
        return strlen(value) == 1 && strchr("xyz", value[0]);
    case STEP_HEIGHT:
        return parse_float(value, 0, 0.9f, &options->step_height);
    case SENSITIVITY:
        return parse_float(value, 0.1f, 10, &options->sensitivity);
    case STEPS:
        options->has_steps = true;
        return parse_count(value, 0, 0, max_steps, &options->steps);
    case EVERY:
        return parse_count(value, 0, 1, max_steps, &options->every);
    case THREADS:
        return parse_threads(value, &options->threads);
    case SIMD:
        return parse_simd(value, &options->simd);
    case SAVE:
        options->save = value;
        break;
    case LOAD:
        options->load = value;
        break;
    case SIZE:
        return parse_size(value, options);
    case QUALITY:
        options->quality = strcmp(value, "low") == 0 ? QUALITY_LOW : QUALITY_HIGH;
        return options->quality == QUALITY_LOW || strcmp(value, "high") == 0;
    case PICTURE:
        options->picture = value;
        return has_extension(value, ".png"); // or `--picture level.obj` would write over the level
    case BOT:
        options->bot = true;
        break;
    case CONTACTS:
        options->contacts = true;
        break;
    case DEBUG:
        options->debug = true;
        break;
    case JSON:
        options->json = true;
        break;
    case HELP:
        options->help = true;
        break;
    }
    return true;
}

static const Option *find_option(int id) {
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if ((int)TABLE[i].id == id) return &TABLE[i];
    return NULL;
}

static int take_path(Options *options, const char *command, const char *path) {
    if (options->path)
        return report("%s takes one file, but was given \"%s\" and \"%s\"", command, options->path, path);
    options->path = path;
    return 0;
}

// `found` is what getopt_long gave for `argument`.
static int take_argument(Options *options, const char *command, int found, const char *argument) {
    if (found == 1) return take_path(options, command, argument);
    const Option *option = find_option(found == 'h' ? HELP : found == '?' || found == ':' ? optopt : found);
    if (!option) return report("\"%s\" is no option of %s: see `thud %s --help`", argument, command, command);
    if (found == '?') return report("--%s takes no value", option->name);
    if (found == ':' || (option->value && !*optarg))
        return report("--%s needs a value: %s", option->name, option->valid);
    if (set_option(options, option->id, option->value ? optarg : "")) return 0;
    return report("--%s is \"%s\", but must be %s", option->name, optarg, option->valid);
}

int options_parse(Options *options, Command command, int argc, char **argv) {
    struct option accepted[OPTION_COUNT + 1] = {{0}}, *next = accepted;
    for (const Option *option = TABLE; option < TABLE + OPTION_COUNT; option++)
        if (option->commands & command)
            *next++ =
                (struct option){option->name, option->value ? required_argument : no_argument, NULL, (int)option->id};
    *options = options_defaults();
    int status = 0;
    while (!status && !options->help) {
        const char *argument = argv[optind];
        // "-" gives files in their order among the options, and ":" leaves the messages to us.
        int found = getopt_long(argc, argv, "-:h", accepted, NULL);
        if (found == -1) break;
        status = take_argument(options, argv[0], found, argument);
    }
    while (!status && !options->help && optind < argc) status = take_path(options, argv[0], argv[optind++]);
    return status;
}

void options_print(Command command) {
    for (const Option *option = TABLE; option < TABLE + OPTION_COUNT; option++) {
        char usage[40];
        (void)snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
        if (option->commands & command) printf("  %-18s %s\n", usage, option->help);
    }
}
