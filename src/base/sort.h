#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/core.h"

// Ascending. `spare` has room for as many keys. Unlike qsort it never allocates, and is the same everywhere.
INTERNAL void sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);
// Ascending, in place.
INTERNAL void sort_indices(uint32_t *indices, uint32_t count);

// For a counting sort: turns each key's count into where its items start, from `first` on. Gives where they end.
static inline uint32_t counts_to_starts(uint32_t *counts, size_t keys, uint32_t first) {
    for (size_t key = 0; key < keys; key++) {
        first += counts[key];
        counts[key] = first - counts[key];
    }
    return first;
}

#endif
