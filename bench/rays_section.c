// Closest-hit rays at a level beside the peers, and what Thud's other queries cost there.
#include "ray_engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RAYS = 100000, BATCH = 500 };
static const float RAY_METRES = 200, SHORT_METRES = 0.5F;

typedef struct Caster {
    const RayEngine *engine;
    void *world;
    const thud_ray *rays;
    float *distances;
} Caster;

static void cast_lap(void *context) {
    const Caster *caster = context;
    caster->engine->cast(caster->world, caster->rays, RAYS, caster->distances);
}

// Shows that a peer did the same work. Box3D's rays pass through the backs of triangles, so fewer of them agree.
static double percent_agreeing(const float *ours, const float *theirs) {
    size_t same = 0;
    for (size_t i = 0; i < RAYS; i++) same += fabsf(ours[i] - theirs[i]) < 0.01F;
    return 100.0 * (double)same / RAYS;
}

static void batch_lap(void *context) {
    const Caster *caster = context;
    thud_hit hits[BATCH];
    for (size_t first = 0; first < RAYS; first += BATCH)
        thud_cast_rays(caster->world, caster->rays + first, BATCH, NULL, hits);
}

// The peers cast one ray at a time.
static void race_peers(Bench *bench, const char *work, Caster *casters, size_t count) {
    Rival rivals[MAX_RAY_ENGINES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        rivals[i] = (Rival){.name = casters[i].engine->name, .context = &casters[i], .lap = cast_lap};
    rivals[count] = (Rival){.name = "Thud, in batches", .context = &casters[0], .lap = batch_lap};
    bench_race(bench, work, rivals, count + 1, RAYS, "ray");

    double fastest_engine = INFINITY;
    for (size_t i = 1; i < count; i++) {
        bench_figure(bench, work, rivals[i].name, percent_agreeing(casters[0].distances, casters[i].distances),
                     "% agree");
        if (strcmp(rivals[i].name, "Embree") == 0) {
            bench_at_least(bench, work, "speed against Embree", rivals[i].best / rivals[0].best, 0.7);
            bench_at_least(bench, work, "likewise in batches", rivals[i].best / rivals[count].best, 1);
        } else {
            fastest_engine = fmin(fastest_engine, rivals[i].best);
        }
    }
    if (isfinite(fastest_engine))
        bench_at_least(bench, work, "speed against the faster engine", fastest_engine / rivals[0].best, 2);
}

typedef struct Asker {
    const thud_world *world;
    const thud_ray *rays;
    thud_shape shape;
    float length;
} Asker;

static void ray_lap(void *context) {
    const Asker *asker = context;
    thud_hit hit;
    for (const thud_ray *ray = asker->rays; ray < asker->rays + RAYS; ray++)
        thud_cast_ray(asker->world, (thud_ray){ray->origin, ray->direction, asker->length}, NULL, &hit);
}

static void any_ray_lap(void *context) {
    const Asker *asker = context;
    for (size_t i = 0; i < RAYS; i++) thud_cast_ray_any(asker->world, asker->rays[i], NULL);
}

static void sweep_lap(void *context) {
    const Asker *asker = context;
    thud_hit hit;
    for (const thud_ray *ray = asker->rays; ray < asker->rays + RAYS; ray++)
        thud_sweep(asker->world, asker->shape, thud_transform_at(ray->origin),
                   thud_scale(ray->direction, asker->length), NULL, &hit);
}

static void overlap_lap(void *context) {
    const Asker *asker = context;
    thud_hit hit;
    for (size_t i = 0; i < RAYS; i++)
        thud_overlap(asker->world, asker->shape, thud_transform_at(asker->rays[i].origin), NULL, &hit, 1);
}

static void closest_point_lap(void *context) {
    const Asker *asker = context;
    thud_hit hit;
    for (size_t i = 0; i < RAYS; i++) thud_closest_point(asker->world, asker->rays[i].origin, INFINITY, NULL, &hit);
}

static void time_other_queries(Bench *bench, const thud_world *world, const thud_ray *rays) {
    Asker ball = {world, rays, thud_sphere(0.1F), SHORT_METRES},
          far_ball = {world, rays, thud_sphere(0.1F), RAY_METRES};
    Asker capsule = {world, rays, thud_capsule(0.15F, 0.6F), SHORT_METRES};
    Asker box = {world, rays, thud_box(0.3F, 0.3F, 0.3F), SHORT_METRES};
    Rival rivals[] = {{.name = "any hit", .context = &ball, .lap = any_ray_lap},
                      {.name = "ray of 0.5 m", .context = &ball, .lap = ray_lap},
                      {.name = "sphere swept 0.5 m", .context = &ball, .lap = sweep_lap},
                      {.name = "sphere swept 200 m", .context = &far_ball, .lap = sweep_lap},
                      {.name = "capsule swept 0.5 m", .context = &capsule, .lap = sweep_lap},
                      {.name = "box swept 0.5 m", .context = &box, .lap = sweep_lap},
                      {.name = "capsule overlap", .context = &capsule, .lap = overlap_lap},
                      {.name = "closest point", .context = &ball, .lap = closest_point_lap}};
    bench_race(bench, "Thud's other queries", rivals, BENCH_COUNT(rivals), RAYS, "query");
}

void rays_section(Bench *bench) {
    const char *work = bench->model ? "closest hit, in the model" : "closest hit, in a town";
    const RayEngine *engines[MAX_RAY_ENGINES];
    Caster casters[MAX_RAY_ENGINES] = {0};
    size_t count = ray_engines(engines);
    Level level = level_chosen(bench);
    thud_ray *rays = level_rays(&level, RAYS, RAY_METRES);
    for (size_t i = 0; i < count; i++)
        casters[i] = (Caster){engines[i], engines[i]->create(bench, &level), rays, bench_allocate(RAYS, sizeof(float))};

    bench_figure(bench, work, "level", (double)level.triangle_count, "triangles");
    race_peers(bench, work, casters, count);
    time_other_queries(bench, casters[0].world, rays);

    for (size_t i = 0; i < count; i++) {
        engines[i]->destroy(casters[i].world);
        free(casters[i].distances);
    }
    free(rays);
    level_free(&level);
}
