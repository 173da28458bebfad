#include "game/history.h"

#include "window/list.h"

#include <math.h>
#include <stdlib.h>

#define KEPT_SECONDS 30.0f
#define KEPT_BYTES ((size_t)256 << 20)
#define SNAPSHOTS_A_SECOND 30.0f // Time runs back at twice its speed or more, so this fills 60 frames a second.

static float seconds_since(const Snapshot *snapshot, const thud_world *world) {
    return (float)(thud_world_step_count(world) - snapshot->step) * thud_world_step_seconds(world);
}

static bool take(Snapshot *snapshot, thud_world *world) {
    *snapshot = (Snapshot){.size = thud_world_snapshot_size(world), .step = thud_world_step_count(world)};
    snapshot->bytes = malloc(snapshot->size);
    if (snapshot->bytes && thud_world_snapshot(world, snapshot->bytes, snapshot->size) == THUD_OK) return true;
    free(snapshot->bytes);
    *snapshot = (Snapshot){0};
    return false;
}

static void forget(History *history, size_t index) {
    history->bytes -= history->recent[index].size;
    free(history->recent[index].bytes);
    arrdel(history->recent, index);
}

void history_record(History *history, thud_world *world) {
    history->steps_owed = 0;
    if (!history->first.bytes) take(&history->first, world);
    if (arrlen(history->recent) && seconds_since(&arrlast(history->recent), world) * SNAPSHOTS_A_SECOND < 0.99f) return;
    Snapshot snapshot;
    if (!take(&snapshot, world)) return;
    arrput(history->recent, snapshot);
    history->bytes += snapshot.size;
    while (arrlen(history->recent) > 1 &&
           (history->bytes > KEPT_BYTES || seconds_since(&history->recent[0], world) > KEPT_SECONDS))
        forget(history, 0);
}

void history_rewind(History *history, thud_world *world, float seconds) {
    if (!arrlen(history->recent)) return;
    double wanted =
        (double)thud_world_step_count(world) - history->steps_owed - (double)(seconds / thud_world_step_seconds(world));
    while (arrlen(history->recent) > 1 && (double)history->recent[arrlen(history->recent) - 2].step >= wanted)
        forget(history, arrlenu(history->recent) - 1);
    const Snapshot *snapshot = &arrlast(history->recent);
    thud_world_restore(world, snapshot->bytes, snapshot->size);
    history->steps_owed = (double)snapshot->step - wanted;
}

void history_restart(History *history, thud_world *world) {
    while (arrlen(history->recent)) forget(history, arrlenu(history->recent) - 1);
    if (history->first.bytes) thud_world_restore(world, history->first.bytes, history->first.size);
    history_record(history, world);
}

float history_fullness(const History *history, const thud_world *world) {
    return arrlen(history->recent) ? fminf(seconds_since(&history->recent[0], world) / KEPT_SECONDS, 1) : 0;
}

void history_free(History *history) {
    for (size_t i = 0; i < arrlenu(history->recent); i++) free(history->recent[i].bytes);
    arrfree(history->recent);
    free(history->first.bytes);
    *history = (History){0};
}
