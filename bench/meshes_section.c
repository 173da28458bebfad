// Building a mesh of a million triangles: the time beside the peers, and the memory.
#include "ray_engine.h"

#include <stdlib.h>
#include <string.h>

enum { MILLION = 1000000, MAX_BUILD_LAPS = 3 };

typedef struct Builder {
    const Bench *bench;
    const RayEngine *engine;
    const Level *level;
    void *world;
} Builder;

static void build_lap(void *context) {
    Builder *builder = context;
    builder->world = builder->engine->create(builder->bench, builder->level);
}

static void drop_world(void *context) {
    Builder *builder = context;
    if (builder->world) builder->engine->destroy(builder->world);
    builder->world = NULL;
}

static void race_builds(Bench *bench, const char *work, Level level, bool with_peers) {
    const RayEngine *engines[MAX_RAY_ENGINES];
    size_t count = ray_engines(engines);
    Builder builders[MAX_RAY_ENGINES];
    Rival rivals[MAX_RAY_ENGINES] = {0};
    if (!with_peers) count = 1;
    for (size_t i = 0; i < count; i++) {
        builders[i] = (Builder){bench, engines[i], &level, NULL};
        rivals[i] =
            (Rival){.name = engines[i]->name, .context = &builders[i], .lap = build_lap, .before_lap = drop_world};
    }
    Bench brief = *bench;
    if (brief.laps > MAX_BUILD_LAPS) brief.laps = MAX_BUILD_LAPS;
    bench_race(&brief, work, rivals, count, (double)level.triangle_count, "triangle");
    for (size_t i = 0; i < count; i++) {
        drop_world(&builders[i]);
        if (strcmp(rivals[i].name, "Jolt") == 0)
            bench_at_least(bench, work, "speed against Jolt", rivals[i].best / rivals[0].best, 1);
    }

    MemoryUsage usage = {0};
    thud_allocator allocator = bench_allocator(&usage);
    thud_shape shape = level_shape(&level, &allocator);
    bench_at_most(bench, work, "bytes a triangle", (double)usage.bytes / (double)level.triangle_count, 64);
    bench_figure(bench, work, "peak while building", (double)usage.peak / (double)level.triangle_count,
                 "bytes a triangle");
    thud_shape_release(&shape);
    level_free(&level);
}

// The worst case for a tree: each corner strays from that of one triangle by at most `stray`.
static Level pile_of_triangles(float stray) {
    Level level = {bench_allocate((size_t)3 * MILLION, sizeof(thud_vec3)),
                   bench_allocate((size_t)3 * MILLION, sizeof(uint32_t)), (size_t)3 * MILLION, MILLION};
    uint64_t seed = 3;
    for (uint32_t i = 0; i < 3 * MILLION; i++) {
        thud_vec3 corner = {i % 3 == 1 ? 1.0F : 0.0F, 0, i % 3 == 2 ? 1.0F : 0.0F};
        level.vertices[i] = thud_add(corner, thud_scale(bench_direction(&seed), stray));
        level.indices[i] = i;
    }
    return level;
}

void meshes_section(Bench *bench) {
    race_builds(bench, "a million triangles of hills", level_hills(708), true);
    race_builds(bench, "a million triangles of town", level_town(40), true);
    race_builds(bench, "a million identical triangles", pile_of_triangles(0), false);
    race_builds(bench, "a million nearly identical ones", pile_of_triangles(1e-3F), false);
}
