// Memory from the user's allocator, and arrays that grow in it.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/atomic.h"

// Safe to use from the workers of a step: the lock keeps the user's allocator to one call at a time.
typedef struct Allocator {
    thud_allocator hooks;
    size_t bytes;
    Atomic lock;
} Allocator;

// NULL, or an allocator of zeros, means the C library.
INTERNAL Allocator allocator_from(const thud_allocator *hooks);
INTERNAL bool allocator_check(const thud_allocator *hooks, thud_error *error);
// Aligned to a cache line and not cleared; NULL if refused.
INTERNAL void *allocate_bytes(Allocator *allocator, size_t size);
INTERNAL void release_bytes(Allocator *allocator, void *memory, size_t size);

// All zero is an empty array.
#define ARRAY(Type)               \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

typedef ARRAY(uint32_t) Indices;

// `items` is the address of the array's pointer.
INTERNAL bool array_grow(Allocator *allocator, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

// The same for bytes that need not be kept. It may leave the array empty, so that both never take up memory at once.
INTERNAL bool scratch_grow(Allocator *allocator, unsigned char **bytes, uint32_t *capacity, size_t wanted);

// These give false when memory runs out, and leave the array as it was.
#define ARRAY_RESERVE(allocator, array, wanted) \
    ((size_t)(wanted) <= (array).capacity ||    \
     array_grow(allocator, &(array).items, &(array).capacity, wanted, sizeof *(array).items))
#define ARRAY_RESERVE_MORE(allocator, array, more) ARRAY_RESERVE(allocator, array, (size_t)(array).count + (more))
#define ARRAY_PUSH(allocator, array, item) \
    (ARRAY_RESERVE_MORE(allocator, array, 1) ? ((array).items[(array).count++] = (item), true) : false)

#define ARRAY_RELEASE(allocator, array)                                                 \
    (release_bytes(allocator, (array).items, (array).capacity * sizeof *(array).items), \
     memset(&(array), 0, sizeof(array)))

#endif
