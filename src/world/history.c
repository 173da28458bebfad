#include "world/history.h"

void history_release(History *history, Heap *heap) {
    for (uint32_t i = 0; i < history->kept.count; i++) thud_shape_release(&history->kept.items[i]);
    ARRAY_RELEASE(heap, history->kept);
}

bool history_keep_shape(History *history, Space *space, uint32_t body) {
    Shape shape = space_body(space, body)->shape;
    if (!history->snapshots || !shape.geometry) return true;
    if (!ARRAY_PUSH(space->heap, history->kept, shape)) return false;
    thud_shape_retain(shape);
    return true;
}
