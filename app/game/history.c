#include "game/history.h"

#include "window/list.h"

#include <math.h>
#include <stdlib.h>

#define KEPT_SECONDS 30.0f
#define KEPT_BYTES ((size_t)256 << 20)
#define MOMENTS_A_SECOND 30.0f // Time runs back at twice its speed or more, so this fills 60 frames a second.

static float seconds_since(const Moment *moment, const thud_world *world) {
    return (float)(thud_world_step_count(world) - moment->step) * thud_world_step_seconds(world);
}

static bool take(Moment *moment, thud_world *world) {
    *moment = (Moment){.size = thud_world_snapshot_size(world), .step = thud_world_step_count(world)};
    moment->snapshot = malloc(moment->size);
    if (moment->snapshot && thud_world_snapshot(world, moment->snapshot, moment->size) == THUD_OK) return true;
    free(moment->snapshot);
    *moment = (Moment){0};
    return false;
}

static void forget(History *history, size_t index) {
    history->bytes -= history->recent[index].size;
    free(history->recent[index].snapshot);
    arrdel(history->recent, index);
}

void history_record(History *history, thud_world *world) {
    history->steps_owed = 0;
    if (!history->first.snapshot) take(&history->first, world);
    if (arrlen(history->recent) && seconds_since(&arrlast(history->recent), world) * MOMENTS_A_SECOND < 0.99f) return;
    Moment moment;
    if (!take(&moment, world)) return;
    arrput(history->recent, moment);
    history->bytes += moment.size;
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
    const Moment *moment = &arrlast(history->recent);
    thud_world_restore(world, moment->snapshot, moment->size);
    history->steps_owed = (double)moment->step - wanted;
}

void history_restart(History *history, thud_world *world) {
    while (arrlen(history->recent)) forget(history, arrlenu(history->recent) - 1);
    if (history->first.snapshot) thud_world_restore(world, history->first.snapshot, history->first.size);
    history_record(history, world);
}

float history_fullness(const History *history, const thud_world *world) {
    return arrlen(history->recent) ? fminf(seconds_since(&history->recent[0], world) / KEPT_SECONDS, 1) : 0;
}

void history_free(History *history) {
    for (size_t i = 0; i < arrlenu(history->recent); i++) free(history->recent[i].snapshot);
    arrfree(history->recent);
    free(history->first.snapshot);
    *history = (History){0};
}
