// Frees a body that lies so deep in a seam that the pieces on each side push it into each other.
#ifndef DYNAMICS_CONTACTS_EMBEDDING_H
#define DYNAMICS_CONTACTS_EMBEDDING_H

#include "dynamics/graph.h"

// Turns the normal of such a manifold toward the nearest face that nothing covers.
INTERNAL void free_embedded_piece(const StepContext *sim, const Pair *pair, Manifold *manifold);

#endif
