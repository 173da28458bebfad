#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>

// malloc with room to align by hand: aligned_alloc is missing from Windows. The byte before holds the shift.
static void *library_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    unsigned char *start = size < SIZE_MAX - alignment ? malloc(size + alignment) : NULL;
    if (!start) return NULL;
    size_t shift = alignment - (uintptr_t)start % alignment;
    start[shift - 1] = (unsigned char)shift;
    return start + shift;
}

static void library_release(void *context, void *memory, size_t size) {
    (void)context, (void)size;
    unsigned char *aligned = memory;
    free(aligned - aligned[-1]);
}

Heap heap_from(const thud_allocator *allocator) {
    if (allocator && allocator->allocate) return (Heap){.allocator = *allocator};
    return (Heap){.allocator = {library_allocate, library_release, NULL}};
}

bool allocator_check(const thud_allocator *allocator, thud_error *error) {
    if (!allocator || !allocator->allocate == !allocator->release) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "allocator has only one of allocate and release: give both or neither");
}

void *heap_allocate(Heap *heap, size_t size) {
    spin_lock(&heap->lock);
    void *memory = heap->allocator.allocate(heap->allocator.context, size ? size : 1, CACHE_LINE);
    if (memory) heap->bytes += size;
    spin_unlock(&heap->lock);
    return memory;
}

void heap_release(Heap *heap, void *memory, size_t size) {
    if (!memory) return;
    spin_lock(&heap->lock);
    heap->bytes -= size;
    heap->allocator.release(heap->allocator.context, memory, size ? size : 1);
    spin_unlock(&heap->lock);
}

bool array_grow(Heap *heap, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    // Room for a count that wavers from step to step. A large array gets less, to keep the peak low.
    enum { LARGE_BYTES = 2 << 20 };
    uint64_t grown = (uint64_t)wanted + wanted / ((uint64_t)wanted * item_size < LARGE_BYTES ? 4 : 8) + 8;
    if (grown >= NO_INDEX || grown * item_size > SIZE_MAX / 2) return false;
    void *before = NULL;
    void *after = heap_allocate(heap, (size_t)grown * item_size);
    if (!after) return false;
    memcpy(&before, items, sizeof before);
    if (before) memcpy(after, before, *capacity * item_size);
    heap_release(heap, before, *capacity * item_size);
    memcpy(items, &after, sizeof after);
    *capacity = (uint32_t)grown;
    return true;
}
