// Pairs of bodies whose boxes overlap.
#ifndef DYNAMICS_CONTACTS_PAIRS_H
#define DYNAMICS_CONTACTS_PAIRS_H

#include "dynamics/graph.h"

// Whether two bodies, one of them dynamic, should collide.
INTERNAL bool pair_is_wanted(const StepContext *sim, uint32_t a, uint32_t b);
// NO_INDEX if they have none.
INTERNAL uint32_t pair_between(const Dynamics *dynamics, uint32_t a, uint32_t b);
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

#endif
