// Keeps alive the shapes that only a snapshot or a save still refers to.
#ifndef WORLD_HISTORY_HISTORY_H
#define WORLD_HISTORY_HISTORY_H

#include "space/space.h"
#include "world/history/shape_set.h"

// The mark of a shape that is kept for saves, which only forgetting every step gives up.
#define KEPT_FOR_SAVES (UINT64_MAX - 1)

// All zero is empty.
typedef struct History {
    ShapeSet kept;     // by address, each marked with the latest step of a snapshot that may need it
    uint64_t identity; // tells this world's snapshots from another's; zero until the first
    uint64_t taken;    // how many snapshots
    uint64_t latest_step;
    bool remembers; // whether any of them may still be restored
    // Those among the first `forgotten_count` that are from before this step are refused.
    uint64_t forgotten_step, forgotten_count;
} History;

INTERNAL void history_release(History *history, Allocator *allocator);
// A body is about to give up its shape. False, with nothing changed, if memory runs out.
INTERNAL bool history_keep_shape(History *history, Space *space, uint32_t body);
// Likewise for a shape that a save may name.
INTERNAL bool history_keep_for_saves(History *history, Allocator *allocator, Shape shape);
INTERNAL bool history_holds(const History *history, const Shape *shape);

INTERNAL void history_note_snapshot(History *history, uint64_t step);
INTERNAL void history_forget(History *history, uint64_t step);

#endif
