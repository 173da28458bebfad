// `thud run`: simulates a scene without a window, and prints JSON Lines.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include <thud/io.h>

enum { EXIT_BAD_INPUT = 2 };

typedef struct RunOptions {
    const char *scene, *save, *load;
    uint64_t steps;
    uint64_t every; // zero prints only the last step
    uint32_t threads;
    thud_simd simd;
    bool contacts, help;
} RunOptions;

int run_command(int argc, char **argv);

// Gives zero, or an exit status once it has complained.
int parse_run_options(int argc, char **argv, RunOptions *options);
extern const char RUN_USAGE[];

// Prints one line on standard error, with control characters escaped. Gives EXIT_BAD_INPUT.
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
int complain(const char *format, ...);

void print_state(const thud_scene *scene, bool contacts);
void print_summary(const thud_world *world, double seconds);

// A bar on standard error, if that is a terminal and the run takes long.
typedef struct Progress {
    double started, drawn;
    bool wanted, showing;
} Progress;

double seconds_now(void);
Progress progress_start(void);
void progress_update(Progress *progress, uint64_t done, uint64_t total, double now);
void progress_erase(Progress *progress);
// Makes way for a line on standard output, if that is a terminal too.
void progress_yield(Progress *progress);

#endif
