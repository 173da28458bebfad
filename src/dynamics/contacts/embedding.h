// Frees a body that lies so deep in a seam that the pieces on each side push it into each other.
#ifndef DYNAMICS_CONTACTS_EMBEDDING_H
#define DYNAMICS_CONTACTS_EMBEDDING_H

#include "dynamics/graph.h"

// The depths on the two sides of a seam add up to the thickness of what is in it, so one is at least its inner radius.
// This fraction of that leaves room for blocks that are not quite flush.
#define EMBEDDED_FRACTION 0.8F

// Turns the normal of such a manifold toward the nearest face that nothing covers.
INTERNAL void free_embedded_piece(const StepContext *sim, const Pair *pair, Manifold *manifold);

#endif
