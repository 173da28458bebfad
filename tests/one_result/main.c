// Plays each scene in every way that this build and this processor offer, and fails if any step differs by a bit.
// It prints the hashes of every step, for tools/check-one-result to compare between compilers and platforms.
//
//   one_result [sets]       `sets` tries the instruction sets alone, for slow builds
#include "one_result/stage.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

typedef struct Way {
    const char *name;
    thud_simd simd;
    uint32_t threads;
    bool own_jobs, odd_host;
} Way;

typedef struct Trace {
    uint64_t state[STEPS], seen[STEPS];
} Trace;

// A host whose floating-point unit flushes denormals to zero.
static void flush_to_zero(bool on) {
#if defined(__x86_64__) || defined(_M_X64)
    const unsigned bits = 0x8040;
    _mm_setcsr(on ? _mm_getcsr() | bits : _mm_getcsr() & ~bits);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(on ? UINT64_C(1) << 24 : 0));
#else
    (void)on;
#endif
}

// For a step, the odd host rounds upward too.
static void step_in(const Way *way, thud_world *world) {
#if defined(FE_UPWARD) && !defined(__EMSCRIPTEN__)
    if (way->odd_host) assert_int_equal(fesetround(FE_UPWARD), 0);
    thud_world_step(world);
    assert_int_equal(fegetround(), way->odd_host ? FE_UPWARD : FE_TONEAREST);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
#else
    (void)way;
    thud_world_step(world);
#endif
}

static void run_jobs_backwards(void *context, void (*job)(void *, uint32_t), void *argument, uint32_t count) {
    (void)context;
    while (count-- > 0) job(argument, count);
}

static void stop_on_error(void *context, const thud_error *error) {
    (void)fprintf(stderr, "%s: %s\n", (const char *)context, error->message);
    exit(1);
}

// Goes five steps ahead and comes back, by a snapshot or by a save. A save's bytes are the same everywhere.
static void roll_back(Stage *stage, bool by_save) {
    thud_world *world = stage->world;
    size_t size = by_save ? thud_world_save_size(world) : thud_world_snapshot_size(world);
    void *buffer = malloc(size);
    assert_ok(by_save ? thud_world_save(world, buffer, size) : thud_world_snapshot(world, buffer, size));
    if (by_save) see_bytes(stage, buffer, size);
    run_steps(world, 5);
    assert_ok(by_save ? thud_world_load(world, buffer, size) : thud_world_restore(world, buffer, size));
    free(buffer);
}

static Trace play(const Scene *scene, const Way *way) {
    flush_to_zero(way->odd_host);
    thud_world_def def = thud_world_defaults();
    def.simd = way->simd;
    def.threads = way->threads;
    def.jobs.run = way->own_jobs ? run_jobs_backwards : NULL;
    def.events = THUD_EVENTS_DEFAULT | THUD_EVENT_STAY | THUD_EVENT_IMPACT;
    def.on_error = stop_on_error;
    def.error_context = (void *)scene->name;
    thud_error error;
    Stage stage = {.world = thud_world_create(&def, &error), .chance = {1}};
    if (!stage.world) stop_on_error(def.error_context, &error);
    scene->build(&stage);

    Trace trace;
    for (uint32_t step = 0; step < STEPS; step++) {
        if (step == 70 || step == 160) roll_back(&stage, step == 160);
        scene->drive(&stage, step);
        step_in(way, stage.world);
        see_step(&stage);
        if (step % 20 == 0) see_queries(&stage);
        trace.state[step] = thud_world_hash(stage.world);
        trace.seen[step] = stage.seen;
    }
    uint32_t missing = scene->event_kinds & ~stage.event_kinds;
    if (missing) fail_msg("%s never had the events 0x%x", scene->name, (unsigned)missing);
    thud_world_destroy(stage.world);
    flush_to_zero(false);
    return trace;
}

static bool agrees(const Scene *scene, const Way *way, const Trace *reference) {
    Trace trace = play(scene, way);
    for (int step = 0; step < STEPS; step++) {
        if (trace.state[step] == reference->state[step] && trace.seen[step] == reference->seen[step]) continue;
        (void)fprintf(stderr, "%s, %s: %s from scalar's at step %d\n", scene->name, way->name,
                      trace.state[step] == reference->state[step] ? "what a game sees differs" : "the state differs",
                      step);
        return false;
    }
    (void)fprintf(stderr, "%s, %s: the same\n", scene->name, way->name);
    return true;
}

int main(int argc, char **argv) {
    const Scene *scenes[] = {&PILE,     &BARGE,   &FLAILS,  &PYRAMID, &JOINTS,
                             &MACHINES, &BRIDGES, &WALKERS, &FLIGHT,  &ACTION};
    // The npm package's build has SIMD128 alone.
    const Way scalar = {.name = "scalar",
                        .simd = thud_simd_supported(THUD_SIMD_SCALAR) ? THUD_SIMD_SCALAR : THUD_SIMD_AUTO,
                        .threads = 1};
    const Way ways[] = {
        {.name = "sse2", .simd = THUD_SIMD_SSE2, .threads = 1},
        {.name = "avx2", .simd = THUD_SIMD_AVX2, .threads = 1},
        {.name = "avx512", .simd = THUD_SIMD_AVX512, .threads = 1},
        {.name = "neon", .simd = THUD_SIMD_NEON, .threads = 1},
        {.name = "simd128", .simd = THUD_SIMD_SIMD128, .threads = 1},
        {.name = "2 threads", .threads = 2},
        {.name = "7 threads", .threads = 7},
        {.name = "the game's own jobs", .threads = 4, .own_jobs = true},
        {.name = "a host in flush-to-zero mode", .threads = 2, .odd_host = true},
    };
    bool sets_only = argc > 1 && strcmp(argv[1], "sets") == 0, same = true;

    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        Trace reference = play(scenes[i], &scalar);
        for (int step = 0; step < STEPS; step++)
            printf("%s %d %016" PRIx64 " %016" PRIx64 "\n", scenes[i]->name, step, reference.state[step],
                   reference.seen[step]);
        for (const Way *way = ways; way < ways + sizeof ways / sizeof ways[0]; way++)
            if (thud_simd_supported(way->simd) && !(sets_only && way->simd == THUD_SIMD_AUTO))
                same &= agrees(scenes[i], way, &reference);
    }
    return same ? 0 : 1;
}
