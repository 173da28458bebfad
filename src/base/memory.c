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

// The C library can move a large block by its pages, with no copy.
static void *library_reallocate(void *memory, size_t size_before, size_t size) {
    unsigned char *aligned = memory;
    size_t shift_before = aligned[-1];
    unsigned char *start = realloc(aligned - shift_before, size + CACHE_LINE);
    if (!start) return NULL;
    size_t shift = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    if (shift != shift_before) memmove(start + shift, start + shift_before, size_before);
    start[shift - 1] = (unsigned char)shift;
    return start + shift;
}

Allocator allocator_from(const thud_allocator *hooks) {
    if (hooks && hooks->allocate) return (Allocator){.hooks = *hooks};
    return (Allocator){.hooks = {library_allocate, library_release, NULL}};
}

bool allocator_check(const thud_allocator *hooks, thud_error *error) {
    if (!hooks || !hooks->allocate == !hooks->release) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "allocator has only one of allocate and release: give both or neither");
}

void *allocate_bytes(Allocator *allocator, size_t size) {
    spin_lock(&allocator->lock);
    void *memory = allocator->hooks.allocate(allocator->hooks.context, size ? size : 1, CACHE_LINE);
    if (memory) allocator->bytes += size;
    spin_unlock(&allocator->lock);
    return memory;
}

void release_bytes(Allocator *allocator, void *memory, size_t size) {
    if (!memory) return;
    spin_lock(&allocator->lock);
    allocator->bytes -= size;
    allocator->hooks.release(allocator->hooks.context, memory, size ? size : 1);
    spin_unlock(&allocator->lock);
}

// NULL, with the block as it was, if there is no room.
static void *enlarge_bytes(Allocator *allocator, void *before, size_t size_before, size_t size) {
    if (before && allocator->hooks.allocate == library_allocate) {
        spin_lock(&allocator->lock);
        void *after = library_reallocate(before, size_before, size);
        if (after) allocator->bytes += size - size_before;
        spin_unlock(&allocator->lock);
        return after;
    }
    void *after = allocate_bytes(allocator, size);
    if (!after) return NULL;
    if (before) memcpy(after, before, size_before);
    release_bytes(allocator, before, size_before);
    return after;
}

bool array_grow(Allocator *allocator, void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    // Room for a count that wavers from step to step. A large array gets less, to keep the peak low.
    enum { LARGE_BYTES = 2 << 20 };
    uint64_t grown = (uint64_t)wanted + wanted / ((uint64_t)wanted * item_size < LARGE_BYTES ? 4 : 8) + 8;
    if (grown >= NO_INDEX || grown * item_size > SIZE_MAX / 2) return false;
    void *before = NULL;
    memcpy(&before, items, sizeof before);
    void *after = enlarge_bytes(allocator, before, *capacity * item_size, (size_t)grown * item_size);
    if (!after) return false;
    memcpy(items, &after, sizeof after);
    *capacity = (uint32_t)grown;
    return true;
}

// The C library keeps the pages that it has already, each of which would cost a fault.
bool scratch_grow(Allocator *allocator, unsigned char **bytes, uint32_t *capacity, size_t wanted) {
    if (allocator->hooks.allocate != library_allocate) {
        release_bytes(allocator, *bytes, *capacity);
        *bytes = NULL;
        *capacity = 0;
    }
    return array_grow(allocator, bytes, capacity, wanted, 1);
}
