#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/core.h"

// Ascending. `spare` has room for as many keys. Unlike qsort it never allocates, and is the same everywhere.
INTERNAL void sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);
// Ascending, in place.
INTERNAL void sort_indices(uint32_t *indices, uint32_t count);

#endif
