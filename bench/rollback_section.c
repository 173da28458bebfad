// What a snapshot and a restore cost beside a step.
#include "bench.h"

#include <stdlib.h>

enum { TOWERS_A_SIDE = 10, TOWER_HEIGHT = 10, SETTLING_STEPS = 60, ROUNDS_IN_A_LAP = 50 };

typedef struct Rollback {
    thud_world *world;
    void *buffer;
    size_t capacity;
} Rollback;

static void step_lap(void *context) {
    const Rollback *rollback = context;
    for (int i = 0; i < ROUNDS_IN_A_LAP; i++) thud_world_step(rollback->world);
}

static void rollback_lap(void *context) {
    const Rollback *rollback = context;
    for (int i = 0; i < ROUNDS_IN_A_LAP; i++)
        bench_require(thud_world_snapshot(rollback->world, rollback->buffer, rollback->capacity) == THUD_OK &&
                          thud_world_restore(rollback->world, rollback->buffer, rollback->capacity) == THUD_OK,
                      "a snapshot or a restore failed");
}

// A thousand crates that never sleep. With no gap they are one block, with the most contacts to copy.
static void race_rollback(Bench *bench, const char *work, float gap, int static_boxes) {
    thud_world_def def = bench_world_defaults(bench);
    def.sleep = false;
    Rollback rollback = {.world = bench_world(&def)};
    thud_body_def body = thud_body_defaults();
    body.shape = thud_plane();
    thud_body_create(rollback.world, &body);
    body.shape = thud_box(1, 1, 1);
    for (int i = 0; i < static_boxes; i++) {
        int column = i % 300, row = i / 300;
        body.position = thud_xyz(-10 - 2 * (float)column, 0.5F, 2 * (float)row);
        thud_body_create(rollback.world, &body);
    }
    body.type = THUD_DYNAMIC;
    for (int x = 0; x < TOWERS_A_SIDE; x++) {
        for (int z = 0; z < TOWERS_A_SIDE; z++) {
            for (int y = 0; y < TOWER_HEIGHT; y++) {
                body.position = thud_xyz((1 + gap) * (float)x, 0.5F + (float)y, (1 + gap) * (float)z);
                thud_body_create(rollback.world, &body);
            }
        }
    }
    for (int i = 0; i < SETTLING_STEPS; i++) thud_world_step(rollback.world);
    size_t size = thud_world_snapshot_size(rollback.world);
    rollback.capacity = 2 * size;
    rollback.buffer = bench_allocate(rollback.capacity, 1);

    Rival rivals[] = {{.name = "step", .context = &rollback, .lap = step_lap},
                      {.name = "snapshot and restore", .context = &rollback, .lap = rollback_lap}};
    bench_race(bench, work, rivals, BENCH_COUNT(rivals), ROUNDS_IN_A_LAP, "call");
    bench_at_most(bench, work, "snapshot and restore / step", rivals[1].best / rivals[0].best, 0.25);
    bench_figure(bench, work, "snapshot", (double)size / 1000, "kB");
    free(rollback.buffer);
    thud_world_destroy(rollback.world);
}

void rollback_section(Bench *bench);
void rollback_section(Bench *bench) {
    race_rollback(bench, "1,000 awake crates in towers", 1, 0);
    race_rollback(bench, "1,000 awake crates in a block", 0, 0);
    race_rollback(bench, "the towers, and 100,000 static", 1, 100000);
}
