// What the world keeps for its snapshots and saves.
//
// A snapshot refers to shapes, and leaves out the rows of bodies that no step changes: static ones, and free slots. The
// world keeps such a shape or row when the game is about to change it, until those snapshots are forgotten.
#ifndef WORLD_HISTORY_HISTORY_H
#define WORLD_HISTORY_HISTORY_H

#include "space/space.h"
#include "world/history/shape_set.h"

// The mark of a shape that is kept for saves, which only forgetting every step gives up.
#define KEPT_FOR_SAVES (UINT64_MAX - 1)
// A body that has so many versions kept goes into each snapshot instead, which bounds the memory that they take.
enum { MAX_BODY_VERSIONS = 4 };

// A body as the snapshots that left it out need it. Its rows in the other modules' tables follow.
typedef struct BodyVersion {
    uint64_t serial, step; // no snapshot that needs it is later in either
    uint32_t index;
    Body body; // holds a reference to its shape
} BodyVersion;

// All zero is empty.
typedef struct History {
    ShapeSet kept;     // by address, each marked with the latest step of a snapshot that may need it
    uint64_t identity; // tells this world's snapshots from another's; zero until the first
    uint64_t taken;    // how many snapshots
    uint64_t latest_step;
    bool remembers; // whether any of them may still be restored
    // Those among the first `forgotten_count` that are from before this step are refused, and the first `lost_count`.
    uint64_t forgotten_step, forgotten_count, lost_count;

    // A bit for each body: a snapshot has left it out, or has been taken at all, since it last changed.
    Indices left_out, seen;
    ARRAY(uint8_t) version_counts; // for each body
    ARRAY(unsigned char) versions; // oldest first; it counts rows of `version_size` bytes
    uint32_t version_size;
} History;

static inline bool history_leaves_out(const History *history, uint32_t body) {
    return history->left_out.items[body / 32] >> body % 32 & 1;
}
static inline BodyVersion *history_version(const History *history, uint32_t index) {
    return (void *)(history->versions.items + (size_t)index * history->version_size);
}

INTERNAL void history_release(History *history, Allocator *allocator);
// Makes room for bodies with indices below `count`. This and the next two give false if memory runs out.
INTERNAL bool history_reserve(History *history, Allocator *allocator, uint32_t count);
// The game is about to change, create or destroy the body in this slot. If the history gives a version, the caller
// fills in the rows that follow it.
INTERNAL bool history_prepare_edit(History *history, const Space *space, uint32_t body, BodyVersion **version);
// Keeps a shape that a save may name.
INTERNAL bool history_keep_for_saves(History *history, Allocator *allocator, Shape shape);
INTERNAL bool history_holds(const History *history, const Shape *shape);

INTERNAL void history_note_snapshot(History *history, uint64_t step);
// Every body may now be one that a snapshot holds.
INTERNAL void history_note_restore(History *history);
INTERNAL void history_forget(History *history, uint64_t step);

#endif
