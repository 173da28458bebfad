// A large island outgrows the cache, so the work on each block fetches what later ones will need. It asks for a part
// at a time between its sums, since asking for all at once stalls the processor.
#ifndef DYNAMICS_SOLVER_PREFETCH_WIDE_H
#define DYNAMICS_SOLVER_PREFETCH_WIDE_H

#include "dynamics/solver/rigid_math.wide.h"

enum { FETCH_PARTS = 4, FETCH_AHEAD = 3072 };

// Each register of a block takes its share of each part.
ALWAYS_INLINE void fetch_part_of_rows(const char *rows, size_t bytes, uint32_t lane, uint32_t part) {
    const size_t registers = BLOCK / LANES, lines = (bytes / CACHE_LINE + registers - 1) / registers;
    const char *first = as_base(rows + CACHE_LINE * lines * (lane / LANES));
    UNROLL_FULLY for (size_t i = lines * part / FETCH_PARTS; i < lines * (part + 1) / FETCH_PARTS; i++)
        PREFETCH_FOR_LATER(first + i * CACHE_LINE);
}

// Blocks lie one after another, so each fetches as many bytes as it has, from further on.
ALWAYS_INLINE void fetch_later_blocks(const Solver *solver, const Lanes *lanes, size_t bytes, uint32_t lane,
                                      uint32_t part) {
    ptrdiff_t ahead = (ptrdiff_t)bytes + FETCH_AHEAD;
    if (solver->cold) fetch_part_of_rows((const char *)lanes + (solver->backwards ? -ahead : ahead), bytes, lane, part);
}

// What preparing the next block reads: these bytes of its records.
ALWAYS_INLINE void fetch_sources(const Lanes *next, size_t first, size_t last, uint32_t lane, uint32_t part) {
    UNROLL for (uint32_t i = LANES * part / FETCH_PARTS; i < LANES * (part + 1) / FETCH_PARTS; i++)
        prefetch_bytes(next->records[lane + i], first, last, true);
}

// What finishing the next block writes: these bytes of its records.
ALWAYS_INLINE void fetch_results(const Lanes *next, size_t first, size_t last) {
    for (uint32_t i = 0; i < next->count; i++) {
        prefetch_bytes(next->records[i], first, last, true);
        PREFETCH(next->constraints[i]);
    }
}

#endif
