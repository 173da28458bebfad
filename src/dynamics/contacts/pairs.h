// Pairs of bodies whose boxes overlap.
#ifndef DYNAMICS_CONTACTS_PAIRS_H
#define DYNAMICS_CONTACTS_PAIRS_H

#include "dynamics/graph.h"

enum { MAX_PAIR_KEYS = 512 };
static inline uint64_t pair_key(uint32_t a, uint32_t b) { return (uint64_t)min_u32(a, b) << 32 | max_u32(a, b); }

// Whether two bodies, one of them dynamic, should collide.
INTERNAL bool pair_is_wanted(const StepContext *sim, uint32_t a, uint32_t b);
// NO_INDEX if they have none.
INTERNAL uint32_t pair_between(const Dynamics *dynamics, uint32_t a, uint32_t b);
// Keeps, in any order, those of up to MAX_PAIR_KEYS whose bodies have no pair. Gives how many.
INTERNAL uint32_t drop_known_pairs(const Dynamics *dynamics, uint64_t *keys, uint32_t count);
INTERNAL bool pairs_reserve(const StepContext *sim, uint32_t more);
INTERNAL void pair_create(const StepContext *sim, uint32_t a, uint32_t b);
INTERNAL void pair_destroy(const StepContext *sim, uint32_t index);
// The body's surface has changed, so its contacts are to be found anew. It wakes nothing.
INTERNAL void make_pairs_stale(const StepContext *sim, uint32_t body);
// Tells the event queue that a pair has parted, if it had touched.
INTERNAL void report_parting(const StepContext *sim, const Pair *pair);
// Calls `visit` for each awake pair that has changed, in order.
INTERNAL void visit_changed_pairs(const StepContext *sim, void (*visit)(const StepContext *sim, uint32_t pair));

// Has the body look for all its pairs when it is next awake.
INTERNAL void request_pair_search(const StepContext *sim, uint32_t body);
// Pairs the bodies whose boxes have come to overlap.
INTERNAL bool find_new_pairs(const StepContext *sim);

// For a walk along many bodies' lists side by side, in which their cache misses overlap.
static inline uint32_t fetch_pair_end(const Dynamics *dynamics, uint32_t end) {
    uint32_t some = end == NO_INDEX ? 0 : end;
    PREFETCH(dynamics->pair_ends.items + some);
    PREFETCH(dynamics->pairs.items + some / 2);
    return end;
}

#endif
