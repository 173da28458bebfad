// The last half minute as snapshots, for rewinding; and the very first, for starting again.
#ifndef GAME_HISTORY_H
#define GAME_HISTORY_H

#include <thud/thud.h>

typedef struct Snapshot {
    void *bytes;
    size_t size;
    uint64_t step;
} Snapshot;

typedef struct History {
    Snapshot first;
    Snapshot *recent; // An stb_ds array, oldest first.
    size_t bytes;
    double steps_owed; // Rewound by the clock, but not yet as far as another snapshot.
} History;

// Call after each advance. If memory is short, there is simply less to rewind.
void history_record(History *history, thud_world *world);
// Takes the world back by `seconds`, or as far as it remembers.
void history_rewind(History *history, thud_world *world, float seconds);
// Takes the world back to the first snapshot.
void history_restart(History *history, thud_world *world);
// How much there is to rewind, from 0 to 1.
float history_fullness(const History *history, const thud_world *world);
void history_free(History *history);

#endif
