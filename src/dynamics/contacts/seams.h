// Seams between separate bodies.
#ifndef DYNAMICS_CONTACTS_SEAMS_H
#define DYNAMICS_CONTACTS_SEAMS_H

#include "dynamics/graph.h"

// The risk that is worth a search. Among loose bodies it must be likely, as most of a heap's contacts are at edges.
static inline SeamRisk seam_risk_needed(const Pair *pair) {
    return pair->flags & PAIR_BOTH_DYNAMIC ? SEAM_LIKELY : SEAM_POSSIBLE;
}

// Takes what find_manifolds found for a pair, and mends the manifolds at edges of a that b's other neighbours cover.
// It only reads the other pairs, and nothing in them that the same stage writes.
INTERNAL void close_seams(const StepContext *sim, const Pair *pair, float margin, Manifolds *found);

#endif
