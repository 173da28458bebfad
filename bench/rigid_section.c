// Ten kinds of rigid-body scene beside the peers, on one thread and on two: time, and peak memory.
#include "rigid_scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_RUNS = 10, LABEL_SIZE = 48 };

static const RigidEngine *const ENGINES[] = {
    &THUD_RIGID,
#ifdef HAVE_BOX3D
    &BOX3D_RIGID,
#endif
#ifdef HAVE_JOLT
    &JOLT_RIGID,
#endif
#ifdef HAVE_PHYSX
    &PHYSX_RIGID,
#endif
#ifdef HAVE_BULLET
    &BULLET_RIGID,
#endif
};

// Thud's first two runs are on one thread and on two.
typedef struct Heat {
    RigidRun runs[MAX_RUNS];
    Rival rivals[MAX_RUNS];
    char names[MAX_RUNS][LABEL_SIZE], work[LABEL_SIZE];
    size_t count;
} Heat;

static void run_heat(Bench *bench, const RigidScene *scene, Heat *heat) {
    for (size_t i = 0; i < BENCH_COUNT(ENGINES); i++) {
        for (int threads = 1; threads <= (ENGINES[i]->has_threads ? 2 : 1); threads++, heat->count++) {
            char *name = heat->names[heat->count];
            (void)snprintf(name, LABEL_SIZE, "%s%s", ENGINES[i]->name, threads == 1 ? "" : ", 2 threads");
            heat->runs[heat->count] =
                (RigidRun){.bench = bench, .engine = ENGINES[i], .scene = scene, .threads = threads};
            heat->rivals[heat->count].name = name;
        }
    }
    (void)snprintf(heat->work, LABEL_SIZE, "%s, %zu bodies", scene->name, scene->body_count);
    rigid_race(bench, heat->work, heat->runs, heat->rivals, heat->count);
}

// Over the fastest peer that has no more threads; infinite if there is no peer.
static double lead_over_peers(const Heat *heat, int threads) {
    double fastest = INFINITY;
    for (size_t i = 2; i < heat->count; i++)
        if (heat->runs[i].threads <= threads) fastest = fmin(fastest, heat->rivals[i].best);
    return fastest / heat->rivals[threads - 1].best;
}

static void report_heat(Bench *bench, const Heat *heat) {
    for (size_t i = 0; i < heat->count; i++) {
        const RigidRun *run = &heat->runs[i];
        if (run->threads > 1) continue;
        // An engine whose bodies end at another height did other work, and its time means little.
        bench_figure(bench, heat->work, heat->names[i], run->mean_height, "m mean height");
        bench_figure(bench, heat->work, heat->names[i], run->peak_bytes / 1e6, "MB at the peak");
        if (strcmp(run->engine->name, "Box3D") == 0)
            bench_at_most(bench, heat->work, "memory against Box3D", heat->runs[0].peak_bytes / run->peak_bytes, 1);
    }
    if (!bench->cpu_time)
        bench_at_least(bench, heat->work, "2 threads against 1", heat->rivals[0].best / heat->rivals[1].best, 1.7);
    if (heat->count == 2) return;
    bench_at_least(bench, heat->work, "against the fastest peer", lead_over_peers(heat, 1), 2);
    if (!bench->cpu_time) bench_at_least(bench, heat->work, "likewise on 2 threads", lead_over_peers(heat, 2), 2);
}

void rigid_section(Bench *bench) {
    RigidScene (*const makers[])(float size) = {scene_walls,    scene_pyramid, scene_pile,     scene_terrain,
                                                scene_net,      scene_ropes,   scene_ragdolls, scene_chairs,
                                                scene_branches, scene_tumbler};
    size_t count = BENCH_COUNT(makers);
    double products[2] = {1, 1}, worst[2] = {INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++) {
        RigidScene scene = makers[i](bench->size);
        Heat heat = {0};
        run_heat(bench, &scene, &heat);
        report_heat(bench, &heat);
        for (int threads = 1; threads <= 2; threads++) {
            products[threads - 1] *= lead_over_peers(&heat, threads);
            worst[threads - 1] = fmin(worst[threads - 1], lead_over_peers(&heat, threads));
        }
        scene_free(&scene);
    }
    if (isinf(products[0])) return;
    for (int i = 0; i < (bench->cpu_time ? 1 : 2); i++) {
        const char *what = i ? "likewise on 2 threads" : "against the fastest peer";
        bench_at_least(bench, "geometric mean", what, pow(products[i], 1 / (double)count), 3.5);
        bench_figure(bench, "worst scene", what, worst[i], "times");
    }
}
