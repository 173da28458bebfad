// What a character's step costs: beside Jolt, in a larger level, in a finer one, and among others that block it.
#include "crowd_engine.h"

#include <math.h>
#include <stdlib.h>

enum { BOTS = 200, BOT_STEPS = 600, SMALL_TOWN = 4, LARGE_TOWN = 13 };

typedef struct ThudCrowd {
    thud_world *world;
    MemoryUsage usage;
    thud_character bots[BOTS];
} ThudCrowd;

static ThudCrowd *create_crowd(const Bench *bench, const Level *level, const thud_vec3 *starts, bool ghosts) {
    ThudCrowd *crowd = bench_allocate(1, sizeof *crowd);
    thud_world_def world = bench_world_defaults(bench);
    world.allocator = bench_allocator(&crowd->usage);
    crowd->world = bench_world(&world);
    level_add(crowd->world, level);
    thud_character_def def = thud_character_defaults();
    def.ghost = ghosts;
    for (size_t i = 0; i < BOTS; i++) {
        def.position = starts[i];
        crowd->bots[i] = thud_character_create(crowd->world, &def);
        bench_require(crowd->bots[i].body.id != 0, "a character could not be made");
    }
    return crowd;
}

static void destroy_crowd(void *context) {
    thud_world_destroy(((ThudCrowd *)context)->world);
    free(context);
}

static void restart_crowd(void *context, const thud_vec3 *starts) {
    const ThudCrowd *crowd = context;
    for (size_t i = 0; i < BOTS; i++) thud_character_teleport(crowd->world, crowd->bots[i], starts[i]);
}

static void step_crowd(void *context, const thud_input *inputs) {
    const ThudCrowd *crowd = context;
    for (size_t i = 0; i < BOTS; i++) thud_character_steer(crowd->world, crowd->bots[i], inputs[i]);
    thud_world_step(crowd->world);
}

static thud_vec3 bot_position(const void *context, size_t index) {
    const ThudCrowd *crowd = context;
    return thud_character_get_state(crowd->world, crowd->bots[index]).position;
}

static const CrowdEngine THUD_CROWD = {"Thud", NULL, destroy_crowd, restart_crowd, step_crowd, bot_position};

// Each stands, creeps, walks or sprints for a second or two, and now and then jumps. For free().
static thud_input *plan_wandering(void) {
    static const float speeds[] = {0, 0.5F, 3, 3, 5, 5, 9};
    thud_input *inputs = bench_allocate((size_t)BOTS * BOT_STEPS, sizeof *inputs);
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)BOTS * BOT_STEPS; i++) {
        if (i < BOTS || bench_random(&state, 0, 85) < 1) {
            float speed = speeds[(size_t)bench_random(&state, 0, 6.99F)],
                  heading = bench_random(&state, 0, 2 * THUD_PI);
            inputs[i].move = thud_xyz(speed * cosf(heading), 0, speed * sinf(heading));
        } else {
            inputs[i].move = inputs[i - BOTS].move;
        }
        inputs[i].jump = bench_random(&state, 0, 200) < 1;
    }
    return inputs;
}

// Places on the level's floors with room to stand.
static void find_starts(const Bench *bench, const Level *level, thud_vec3 *starts) {
    enum { CANDIDATES = 50 * BOTS };
    thud_world_def def = bench_world_defaults(bench);
    thud_world *world = bench_world(&def);
    level_add(world, level);
    thud_ray *rays = level_rays(level, CANDIDATES, 1);
    size_t found = 0;
    for (size_t i = 0; i < CANDIDATES && found < BOTS; i++) {
        thud_transform middle = thud_transform_at(thud_add(rays[i].origin, thud_xyz(0, 0.9F, 0)));
        if (!thud_overlap(world, thud_capsule(0.35F, 1.9F), middle, NULL, NULL, 0)) starts[found++] = rays[i].origin;
    }
    bench_require(found == BOTS, "the level has too little room to stand in");
    free(rays);
    thud_world_destroy(world);
}

// The same surface in ten times the triangles: nine like each one, and one of those halved.
static Level cut_into_tenths(const Level *level) {
    static const float thirds[10][3][2] = {
        {{0, 0}, {1, 0}, {0, 1}},    {{1, 0}, {2, 0}, {1, 1}},   {{2, 0}, {3, 0}, {2, 1}}, {{0, 1}, {1, 1}, {0, 2}},
        {{1, 1}, {2, 1}, {1, 2}},    {{0, 2}, {1, 2}, {0, 3}},   {{1, 0}, {1, 1}, {0, 1}}, {{2, 0}, {2, 1}, {1, 1}},
        {{1, 1}, {1, 2}, {0.5F, 2}}, {{1, 1}, {0.5F, 2}, {0, 2}}};
    Level fine = {.vertex_count = 30 * level->triangle_count, .triangle_count = 10 * level->triangle_count};
    fine.vertices = bench_allocate(fine.vertex_count, sizeof *fine.vertices);
    fine.indices = bench_allocate(fine.vertex_count, sizeof *fine.indices);
    for (uint32_t i = 0; i < fine.vertex_count; i++) {
        const uint32_t *corners = level->indices + 3 * (i / 30);
        const float *at = thirds[i / 3 % 10][i % 3];
        thud_vec3 a = level->vertices[corners[0]];
        thud_vec3 along = thud_scale(thud_sub(level->vertices[corners[1]], a), at[0] / 3);
        fine.vertices[i] =
            thud_add(thud_add(a, along), thud_scale(thud_sub(level->vertices[corners[2]], a), at[1] / 3));
        fine.indices[i] = i;
    }
    return fine;
}

typedef struct Wander {
    const CrowdEngine *engine;
    void *crowd;
    const thud_input *inputs;
    const thud_vec3 *starts;
} Wander;

static void restart_wander(void *context) {
    const Wander *wander = context;
    wander->engine->restart(wander->crowd, wander->starts);
}

static void wander_lap(void *context) {
    const Wander *wander = context;
    for (size_t step = 0; step < BOT_STEPS; step++) wander->engine->step(wander->crowd, wander->inputs + step * BOTS);
}

static Rival wander_rival(const char *name, Wander *wander) {
    return (Rival){.name = name, .context = wander, .lap = wander_lap, .before_lap = restart_wander};
}

// Shows that each engine did the same work.
static double mean_distance_from_start(const Wander *wander) {
    double sum = 0;
    for (size_t i = 0; i < BOTS; i++) {
        thud_vec3 move = thud_sub(wander->engine->position(wander->crowd, i), wander->starts[i]);
        sum += (double)hypotf(move.x, move.z);
    }
    return sum / BOTS;
}

static void race_crowds(Bench *bench, const thud_input *inputs) {
    const char *work = bench->model ? "200 wander the model" : "200 wander a town";
    Level level = level_chosen(bench);
    thud_vec3 starts[BOTS];
    find_starts(bench, &level, starts);
    Wander wanders[3] = {{&THUD_CROWD, create_crowd(bench, &level, starts, true), inputs, starts},
                         {&THUD_CROWD, create_crowd(bench, &level, starts, false), inputs, starts}};
    Rival rivals[3] = {wander_rival("Thud", &wanders[0]), wander_rival("Thud, blocking each other", &wanders[1])};
    size_t count = 2;
#ifdef HAVE_JOLT
    wanders[count] =
        (Wander){&jolt_crowd_engine, jolt_crowd_engine.create(bench, &level, starts, BOTS), inputs, starts};
    rivals[count] = wander_rival(jolt_crowd_engine.name, &wanders[count]);
    count++;
#endif
    bench_race(bench, work, rivals, count, BOTS * BOT_STEPS, "move");
    for (size_t i = 0; i < count; i++)
        bench_figure(bench, work, rivals[i].name, mean_distance_from_start(&wanders[i]), "m from the start");
    if (count > 2) bench_at_least(bench, work, "speed against Jolt", rivals[2].best / rivals[0].best, 8);

    const MemoryUsage *usage = &((ThudCrowd *)wanders[1].crowd)->usage;
    size_t before = usage->allocations;
    restart_wander(&wanders[1]);
    wander_lap(&wanders[1]);
    bench_at_most(bench, work, "allocations in a steady lap", (double)(usage->allocations - before), 0);
    for (size_t i = 0; i < count; i++) wanders[i].engine->destroy(wanders[i].crowd);
    level_free(&level);
}

static void race_levels(Bench *bench, const thud_input *inputs) {
    static const char *const names[] = {"10,000 triangles", "ten times as large", "cut ten times as fine"};
    const char *work = "the size of the level";
    Level levels[3] = {level_town(SMALL_TOWN), level_town(LARGE_TOWN)};
    levels[2] = cut_into_tenths(&levels[0]);
    thud_vec3 starts[2][BOTS];
    Wander wanders[3];
    Rival rivals[3];
    for (size_t i = 0; i < 3; i++) {
        if (i < 2) find_starts(bench, &levels[i], starts[i]);
        wanders[i] = (Wander){&THUD_CROWD, create_crowd(bench, &levels[i], starts[i % 2], true), inputs, starts[i % 2]};
        rivals[i] = wander_rival(names[i], &wanders[i]);
    }
    bench_race(bench, work, rivals, 3, BOTS * BOT_STEPS, "move");
    bench_at_most(bench, work, "cost when ten times as large", rivals[1].best / rivals[0].best, 1.5);
    bench_at_most(bench, work, "cost when ten times as fine", rivals[2].best / rivals[0].best, 4);
    for (size_t i = 0; i < 3; i++) {
        destroy_crowd(wanders[i].crowd);
        level_free(&levels[i]);
    }
}

void characters_section(Bench *bench) {
    thud_input *inputs = plan_wandering();
    race_crowds(bench, inputs);
    race_levels(bench, inputs);
    free(inputs);
}
