#include "run/run.h"

#include "flags.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char RUN_USAGE[] = "Usage: thud run SCENE --steps N [options]\n"
                         "\n"
                         "Simulates a scene file. Prints a line of JSON with the state of each named body and\n"
                         "character after the last step, then one with a summary.\n"
                         "\n"
                         "  --steps N      how many steps to run\n"
                         "  --every K      also print the state after every Kth step\n"
                         "  --contacts     add each printed step's collisions\n"
                         "  --threads T    workers (default 1); the result is the same for any number\n"
                         "  --simd LEVEL   auto, scalar, sse2, avx2, avx512 or neon; likewise\n"
                         "  --save FILE    write the state after the last step\n"
                         "  --load FILE    start from such a file, and count on from its step\n"
                         "\n"
                         "Exit status: 0 on success, 2 for bad input, 1 for any other failure.\n";

int complain(const char *format, ...) {
    char message[1024], shown[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "thud: %s\n", thud_printable(message, shown, sizeof shown));
    return EXIT_BAD_INPUT;
}

typedef enum RunFlag { STEPS, EVERY, THREADS, SIMD, SAVE, LOAD, FLAG_COUNT } RunFlag;
static const char *const FLAG_NAMES[FLAG_COUNT] = {"--steps", "--every", "--threads", "--simd", "--save", "--load"};

static int parse_count(RunFlag flag, const char *text, uint64_t least, uint64_t most, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno && *count >= least && *count <= most) return 0;
    return complain("%s is \"%s\", but must be a whole number from %" PRIu64 " to %" PRIu64, FLAG_NAMES[flag], text,
                    least, most);
}

static int parse_simd(const char *text, thud_simd *simd) {
    for (*simd = THUD_SIMD_AUTO; thud_simd_name(*simd); ++*simd)
        if (!strcmp(text, thud_simd_name(*simd)))
            return thud_simd_supported(*simd) ? 0 : complain("--simd is \"%s\", which this processor lacks", text);
    return complain("--simd is \"%s\", but must be auto, scalar, sse2, avx2, avx512 or neon", text);
}

static int parse_values(const char *const values[FLAG_COUNT], RunOptions *options) {
    static const uint64_t MOST_STEPS = 1000000000000;
    uint64_t threads = 1;
    if (!options->scene) return complain("run needs a scene file: thud run SCENE --steps N");
    if (!values[STEPS]) return complain("run needs --steps N: how many steps to simulate");
    if (parse_count(STEPS, values[STEPS], 0, MOST_STEPS, &options->steps) ||
        (values[EVERY] && parse_count(EVERY, values[EVERY], 1, MOST_STEPS, &options->every)) ||
        (values[THREADS] && parse_count(THREADS, values[THREADS], 1, THUD_MAX_THREADS, &threads)) ||
        (values[SIMD] && parse_simd(values[SIMD], &options->simd)))
        return EXIT_BAD_INPUT;
    options->threads = (uint32_t)threads;
    options->save = values[SAVE], options->load = values[LOAD];
    return 0;
}

static int take_flag(char **argv, int *at, const char *values[FLAG_COUNT]) {
    const char *argument = argv[*at];
    for (RunFlag flag = 0; flag < FLAG_COUNT; flag++) {
        if (!names_flag(argument, FLAG_NAMES[flag])) continue;
        values[flag] = take_flag_value(argv, at);
        return values[flag] && *values[flag] ? 0 : complain("%s needs a value", FLAG_NAMES[flag]);
    }
    return complain("\"%s\" is no option of run, which has --steps, --every, --contacts, --threads, --simd, --save "
                    "and --load",
                    argument);
}

int parse_run_options(int argc, char **argv, RunOptions *options) {
    const char *values[FLAG_COUNT] = {0};
    *options = (RunOptions){0};
    bool only_files = false;
    for (int at = 1; at < argc; at++) {
        const char *argument = argv[at];
        if (only_files || argument[0] != '-') {
            if (options->scene)
                return complain("run takes one scene, but was given \"%s\" and \"%s\"", options->scene, argument);
            options->scene = argument;
        } else if (!strcmp(argument, "--")) {
            only_files = true;
        } else if (!strcmp(argument, "--contacts")) {
            options->contacts = true;
        } else if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
            options->help = true;
            return 0;
        } else if (take_flag(argv, &at, values)) {
            return EXIT_BAD_INPUT;
        }
    }
    return parse_values(values, options);
}
