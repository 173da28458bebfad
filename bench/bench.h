// The benchmark's harness. Rivals take their laps in turn, so that a busy spell of the machine slows them alike, and
// each is judged by its best lap. Only ratios from one run mean much.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <thud/thud.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Bench {
    const char *section; // that is running
    const char *model;   // a file to use as the level, or NULL
    float model_scale;
    thud_simd simd;
    int laps;
    int missed_targets;
    float size;    // scales the number of bodies
    bool cpu_time; // counts the time of all threads, not the clock's: steadier on a busy machine
} Bench;

typedef struct Rival {
    const char *name;
    void *context;
    void (*lap)(void *context);
    void (*before_lap)(void *context); // not timed; may be NULL
    double best, spread;               // results: seconds for one unit, and how much slower the median lap was
} Rival;

// Times laps of `units` pieces of work each, and prints a row for each rival. `unit` names a piece: "ray", "step".
void bench_race(Bench *bench, const char *work, Rival *rivals, size_t count, double units, const char *unit);

// A row for a figure that is not a time.
void bench_figure(Bench *bench, const char *work, const char *what, double value, const char *unit);
// Likewise, with the target that it should meet.
void bench_at_least(Bench *bench, const char *work, const char *what, double value, double target);
void bench_at_most(Bench *bench, const char *work, const char *what, double value, double target);

void bench_print_heading(void);

// These end the program if they fail.
void bench_require(bool condition, const char *message);
void *bench_allocate(size_t count, size_t size); // zeros, for free()
thud_world_def bench_world_defaults(const Bench *bench);
thud_world *bench_world(const thud_world_def *def);

typedef struct MemoryUsage {
    size_t bytes, peak, allocations;
} MemoryUsage;

// Keeps count in `usage`.
thud_allocator bench_allocator(MemoryUsage *usage);

// The same numbers on every run.
float bench_random(uint64_t *state, float low, float high);
thud_vec3 bench_direction(uint64_t *state);

#ifdef __cplusplus
}
#endif

#endif
