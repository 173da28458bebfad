// Finds a partition's articulations, and the contacts that belong to each.
#ifndef DYNAMICS_ARTICULATIONS_FINDER_H
#define DYNAMICS_ARTICULATIONS_FINDER_H

#include "dynamics/articulations/articulation.h"

// Loose bodies that a partition's articulations take in.
enum { MAX_LOADS = 16 };

// A body with a joint in the partition, or a load on one: a tree of these is an articulation (union-find).
typedef struct JoinedBody {
    const float *body;
    uint32_t parent;
    uint32_t first_constraint, last_constraint, link;
    bool wanted, is_load;
} JoinedBody;

typedef struct Finder {
    const Solver *solver;
    JoinedBody *bodies;
    LinkConstraint *constraints;
    uint32_t body_count, load_count, count, capacity;
} Finder;

// Each root among the bodies gets the list of its articulation's constraints, with the joints first.
INTERNAL void find_articulations(Finder *finder, const Partition *partition);

#endif
