#include "world/history/history.h"

#include "base/hash.h"

#include <time.h>

void history_release(History *history, Allocator *allocator) { shape_set_release(&history->kept, allocator); }

static bool keep_until(History *history, Allocator *allocator, Shape shape, uint64_t step) {
    if (!shape.geometry) return true;
    SetShape *entry = shape_set_add(&history->kept, allocator, (uintptr_t)shape.geometry, shape);
    if (entry && entry->mark < step) entry->mark = step;
    return entry != NULL;
}

bool history_keep_shape(History *history, Space *space, uint32_t body) {
    return !history->remembers ||
           keep_until(history, space->allocator, space_body(space, body)->shape, history->latest_step);
}

bool history_keep_for_saves(History *history, Allocator *allocator, Shape shape) {
    return !shape_has_triangles(&shape) || keep_until(history, allocator, shape, KEPT_FOR_SAVES);
}

bool history_holds(const History *history, const Shape *shape) {
    const SetShape *entry = shape_set_find(&history->kept, (uintptr_t)shape->geometry);
    return entry && entry->shape.kind == shape->kind;
}

// The address alone won't do: a new world often takes that of one just destroyed.
static uint64_t new_identity(const History *history) {
    struct timespec now = {0};
#ifdef TIME_UTC
    (void)timespec_get(&now, TIME_UTC);
#else
    {
        now.tv_sec = time(NULL);
        now.tv_nsec = (long)clock();
    }
#endif
    return hash_word(hash_word(hash_word(0, (uintptr_t)history), (uint64_t)now.tv_sec), (uint64_t)now.tv_nsec) | 1;
}

void history_note_snapshot(History *history, uint64_t step) {
    if (!history->identity) history->identity = new_identity(history);
    if (!history->remembers || step > history->latest_step) history->latest_step = step;
    history->remembers = true;
    history->taken++;
}

void history_forget(History *history, uint64_t step) {
    if (step >= history->forgotten_step || history->taken > history->forgotten_count) {
        history->forgotten_step = step;
        history->forgotten_count = history->taken;
    }
    history->remembers &= step <= history->latest_step;
    shape_set_drop_below(&history->kept, step);
}
