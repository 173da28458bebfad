// Keeps alive the shapes that only a snapshot still refers to.
#ifndef WORLD_HISTORY_H
#define WORLD_HISTORY_H

#include "space/space.h"

// All zero is empty.
typedef struct History {
    ARRAY(Shape) kept; // each holds a reference
    uint64_t snapshots;
} History;

INTERNAL void history_release(History *history, Heap *heap);
// A body is about to give up its shape. False, with nothing changed, if memory runs out.
INTERNAL bool history_keep_shape(History *history, Space *space, uint32_t body);

#endif
