#include "world/history/history.h"

#include "base/hash.h"
#include "shapes/mesh/layout.h"

#include <time.h>

// Those from before `step`, which are the oldest.
static void drop_versions(History *history, uint64_t step) {
    uint32_t count = 0;
    for (; count < history->versions.count && history_version(history, count)->step < step; count++) {
        BodyVersion *version = history_version(history, count);
        if (version->serial > history->lost_count) history->lost_count = version->serial;
        history->version_counts.items[version->index]--;
        thud_shape_release(&version->body.shape);
    }
    history->versions.count -= count;
    if (count)
        memmove(history->versions.items, history_version(history, count),
                (size_t)history->versions.count * history->version_size);
}

void history_release(History *history, Allocator *allocator) {
    drop_versions(history, UINT64_MAX);
    release_bytes(allocator, history->versions.items, (size_t)history->versions.capacity * history->version_size);
    ARRAY_RELEASE(allocator, history->version_counts);
    ARRAY_RELEASE(allocator, history->left_out);
    ARRAY_RELEASE(allocator, history->seen);
    shape_set_release(&history->kept, allocator);
}

bool history_reserve(History *history, Allocator *allocator, uint32_t count) {
    uint32_t words = count / 32 + 1;
    if (!ARRAY_RESERVE(allocator, history->left_out, words) || !ARRAY_RESERVE(allocator, history->seen, words) ||
        !ARRAY_RESERVE(allocator, history->version_counts, count))
        return false;
    while (history->seen.count < words)
        history->seen.items[history->seen.count++] = history->left_out.items[history->left_out.count++] = 0;
    while (history->version_counts.count < count) history->version_counts.items[history->version_counts.count++] = 0;
    return true;
}

static bool keep_until(History *history, Allocator *allocator, Shape shape, uint64_t step) {
    if (!shape.geometry) return true;
    SetShape *entry = shape_set_add(&history->kept, allocator, (uintptr_t)shape.geometry, shape);
    if (entry && entry->mark < step) entry->mark = step;
    return entry != NULL;
}

static BodyVersion *add_version(History *history, const Space *space, uint32_t body) {
    if (history->versions.count == history->versions.capacity &&
        !array_grow(space->allocator, &history->versions.items, &history->versions.capacity,
                    (size_t)history->versions.count + 1, history->version_size))
        return NULL;
    BodyVersion *version = history_version(history, history->versions.count++);
    *version = (BodyVersion){history->taken, history->latest_step, body, *space_body(space, body)};
    thud_shape_retain(version->body.shape);
    history->version_counts.items[body]++;
    return version;
}

bool history_prepare_edit(History *history, const Space *space, uint32_t body, BodyVersion **version) {
    uint32_t bit = 1U << body % 32;
    if (history->remembers && body < space->bodies.count) {
        // Earlier snapshots may hold a body that later ones left out, and with it the same shape.
        if ((history->seen.items[body / 32] & bit) &&
            !keep_until(history, space->allocator, space_body(space, body)->shape, history->latest_step))
            return false;
        if (history_leaves_out(history, body) && !(*version = add_version(history, space, body))) return false;
    }
    history->left_out.items[body / 32] &= ~bit;
    history->seen.items[body / 32] &= ~bit;
    return true;
}

bool history_keep_for_saves(History *history, Allocator *allocator, Shape shape) {
    return !shape_has_triangles(&shape) || shape_mesh(&shape)->editable ||
           keep_until(history, allocator, shape, KEPT_FOR_SAVES);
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
    history_note_restore(history);
}

void history_note_restore(History *history) {
    if (history->seen.count) memset(history->seen.items, 0xFF, history->seen.count * sizeof *history->seen.items);
}

void history_forget(History *history, uint64_t step) {
    if (step >= history->forgotten_step || history->taken > history->forgotten_count) {
        history->forgotten_step = step;
        history->forgotten_count = history->taken;
    }
    history->remembers &= step <= history->latest_step;
    if (!history->remembers) history->lost_count = history->taken;
    drop_versions(history, step);
    shape_set_drop_below(&history->kept, step);
}
