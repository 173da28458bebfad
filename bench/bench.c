#include "bench.h"
#include "counted.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_now(const Bench *bench) {
    if (bench->cpu_time) return (double)clock() / CLOCKS_PER_SEC;
    struct timespec now;
    bench_require(timespec_get(&now, TIME_UTC) != 0, "there is no clock");
    return (double)(now.tv_sec % 1000000) + (double)now.tv_nsec * 1e-9;
}

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_row(const char *section, const char *work, const char *what, const char *value, const char *note) {
    printf("| %-11s | %-34s | %-34s | %22s | %-21s |\n", section, work, what, value, note);
    (void)fflush(stdout);
}

void bench_print_heading(void) {
    print_row("section", "work", "what", "figure", "spread or target");
    print_row("---", "---", "---", "---:", "---");
}

static void print_time(const Bench *bench, const char *work, const Rival *rival, const char *unit) {
    static const char *const prefixes[] = {"s", "ms", "us", "ns"};
    double time = rival->best;
    size_t prefix = 0;
    for (; time < 1 && prefix + 1 < BENCH_COUNT(prefixes); prefix++) time *= 1000;
    char value[64], spread[32];
    (void)snprintf(value, sizeof value, "%.4g %s a %s", time, prefixes[prefix], unit);
    (void)snprintf(spread, sizeof spread, "+%.0f%%", 100 * rival->spread);
    print_row(bench->section, work, rival->name, value, spread);
}

void bench_race(Bench *bench, const char *work, Rival *rivals, size_t count, double units, const char *unit) {
    size_t laps = (size_t)bench->laps;
    double *times = bench_allocate(count * laps, sizeof *times);
    for (size_t lap = 0; lap < laps; lap++) {
        for (size_t i = 0; i < count; i++) {
            if (rivals[i].before_lap) rivals[i].before_lap(rivals[i].context);
            double start = seconds_now(bench);
            rivals[i].lap(rivals[i].context);
            times[i * laps + lap] = seconds_now(bench) - start;
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *own = &times[i * laps];
        qsort(own, laps, sizeof *own, by_value);
        rivals[i].best = own[0] / units;
        rivals[i].spread = own[laps / 2] / own[0] - 1;
        print_time(bench, work, &rivals[i], unit);
    }
    free(times);
}

void bench_figure(Bench *bench, const char *work, const char *what, double value, const char *unit) {
    char text[64];
    (void)snprintf(text, sizeof text, value < 1000 ? "%.4g %s" : "%.0f %s", value, unit);
    print_row(bench->section, work, what, text, "");
}

static void print_target(Bench *bench, const char *work, const char *what, double value, const char *goal,
                         double target, bool met) {
    char text[32], note[48];
    (void)snprintf(text, sizeof text, "%.2f", value);
    (void)snprintf(note, sizeof note, "%s %g: %s", goal, target, met ? "met" : "MISSED");
    print_row(bench->section, work, what, text, note);
    bench->missed_targets += !met;
}

void bench_at_least(Bench *bench, const char *work, const char *what, double value, double target) {
    print_target(bench, work, what, value, "at least", target, value >= target);
}

void bench_at_most(Bench *bench, const char *work, const char *what, double value, double target) {
    print_target(bench, work, what, value, "at most", target, value <= target);
}

void bench_require(bool condition, const char *message) {
    if (condition) return;
    (void)fprintf(stderr, "thud_bench: %s\n", message);
    exit(2);
}

void *bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    bench_require(memory != NULL, "out of memory");
    return memory;
}

static void stop_on_error(void *context, const thud_error *error) {
    (void)context;
    bench_require(false, error->message);
}

thud_world_def bench_world_defaults(const Bench *bench) {
    thud_world_def def = thud_world_defaults();
    def.simd = bench->simd;
    def.on_error = stop_on_error;
    return def;
}

thud_world *bench_world(const thud_world_def *def) {
    thud_error error = {0};
    thud_world *world = thud_world_create(def, &error);
    bench_require(world != NULL, error.message);
    return world;
}

static void *allocate_counted(void *context, size_t size, size_t alignment) {
    MemoryUsage *usage = context;
    usage->allocations++;
    usage->bytes += size;
    if (usage->bytes > usage->peak) usage->peak = usage->bytes;
    return counted_allocate(size, alignment);
}

static void release_counted(void *context, void *memory, size_t size) {
    ((MemoryUsage *)context)->bytes -= size;
    counted_release(memory);
}

thud_allocator bench_allocator(MemoryUsage *usage) {
    return (thud_allocator){allocate_counted, release_counted, usage};
}

float bench_random(uint64_t *state, float low, float high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ((float)(*state >> 40) / (1 << 24));
}

thud_vec3 bench_direction(uint64_t *state) {
    for (;;) {
        float x = bench_random(state, -1, 1), y = bench_random(state, -1, 1), z = bench_random(state, -1, 1);
        float square = x * x + y * y + z * z;
        if (square > 0.01F && square < 1) return thud_normalize(thud_xyz(x, y, z));
    }
}
