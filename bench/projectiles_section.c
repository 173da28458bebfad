// What a step costs for each projectile, in ray casts at the same level.
#include "level.h"

#include <stdlib.h>

enum { SHOTS = 10000, TOWN_PLOTS = 4, LAP_STEPS = 30 };

typedef struct Salvo {
    const char *name;
    float speed, gravity_scale, bounce, slide, friction;
    int warm_up_steps;
} Salvo;

static const Salvo SALVOS[] = {{"grenades at 15 m/s", 15, 1, 0.6F, 0.9F, 0.5F, 30},
                               {"ricochets at 100 m/s", 100, 0, 1, 1, 0.5F, 30},
                               {"sliding on the ground", 5, 1, 0, 1, 0, 120},
                               {"at rest", 1, 1, 0, 0, 1, 240}};

typedef struct Range {
    thud_world *world;
    const thud_ray *rays;
    MemoryUsage usage;
    void *snapshot;
    size_t snapshot_size, allocations;
} Range;

// Walls and a roof keep every projectile among the triangles, and a character stands by, as in a game.
static void open_range(Range *range, const Bench *bench, const Level *level) {
    thud_world_def world = bench_world_defaults(bench);
    world.allocator = bench_allocator(&range->usage);
    range->world = bench_world(&world);
    level_add(range->world, level);
    thud_body_def roof = thud_body_defaults();
    roof.shape = thud_plane();
    roof.position.y = 10;
    roof.scale.y = -1;
    thud_character_def person = thud_character_defaults();
    person.position = thud_xyz(20, 0.5F, 20);
    bench_require(thud_body_create(range->world, &roof).id && thud_character_create(range->world, &person).body.id,
                  "the range could not be built");
}

static void fire(Range *range, const Salvo *salvo) {
    thud_body_def def = thud_body_defaults();
    def.type = THUD_PROJECTILE;
    def.shape = thud_sphere(0.05F);
    def.gravity_scale = salvo->gravity_scale;
    def.bounce = salvo->bounce;
    def.slide = salvo->slide;
    def.friction = salvo->friction;
    for (size_t i = 0; i < SHOTS; i++) {
        def.position = range->rays[i].origin;
        def.velocity = thud_scale(range->rays[i].direction, salvo->speed);
        bench_require(thud_body_create(range->world, &def).id, "a projectile could not be made");
    }
    for (int step = 0; step < salvo->warm_up_steps; step++) thud_world_step(range->world);
    range->snapshot_size = thud_world_snapshot_size(range->world);
    range->snapshot = bench_allocate(range->snapshot_size, 1);
    bench_require(thud_world_snapshot(range->world, range->snapshot, range->snapshot_size) == THUD_OK, "no snapshot");
}

// Every lap runs the same steps. The first after a restore fills the caches again, so it is not timed.
static void rewind_range(void *context) {
    Range *range = context;
    bench_require(thud_world_restore(range->world, range->snapshot, range->snapshot_size) == THUD_OK, "no restore");
    thud_world_step(range->world);
}

static void step_lap(void *context) {
    Range *range = context;
    size_t before = range->usage.allocations;
    for (int step = 0; step < LAP_STEPS; step++) thud_world_step(range->world);
    range->allocations += range->usage.allocations - before;
}

static void cast_lap(void *context) {
    const Range *range = context;
    thud_hit hit;
    for (int step = 0; step < LAP_STEPS; step++)
        for (size_t i = 0; i < SHOTS; i++) thud_cast_ray(range->world, range->rays[i], NULL, &hit);
}

void projectiles_section(Bench *bench) {
    Level level = level_town(TOWN_PLOTS);
    thud_ray *rays = level_rays(&level, SHOTS, 200);
    thud_world_def def = bench_world_defaults(bench);
    Range bare = {.world = bench_world(&def), .rays = rays};
    level_add(bare.world, &level);
    bench_figure(bench, "10,000 projectiles", "level", (double)level.triangle_count, "triangles");

    for (const Salvo *salvo = SALVOS; salvo < SALVOS + BENCH_COUNT(SALVOS); salvo++) {
        Range range = {.rays = rays};
        open_range(&range, bench, &level);
        fire(&range, salvo);
        Rival rivals[] = {
            {.name = "a projectile's step", .context = &range, .lap = step_lap, .before_lap = rewind_range},
            {.name = "a ray of 200 m", .context = &bare, .lap = cast_lap}};
        bench_race(bench, salvo->name, rivals, BENCH_COUNT(rivals), SHOTS * LAP_STEPS, "shot");
        bench_at_most(bench, salvo->name, "cost in ray casts", rivals[0].best / rivals[1].best, 4);
        bench_at_most(bench, salvo->name, "allocations in all timed steps", (double)range.allocations, 0);
        thud_world_destroy(range.world);
        free(range.snapshot);
    }
    thud_world_destroy(bare.world);
    free(rays);
    level_free(&level);
}
