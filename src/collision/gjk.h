// The distance between two convex cores, by a search of their Minkowski difference b - a (Gilbert, Johnson and
// Keerthi, 1988). Queries and contacts share it, each with a support function of its own.
#ifndef COLLISION_GJK_H
#define COLLISION_GJK_H

#include "math/double_vector.h"

typedef struct GjkVertex {
    DVec3 point;   // of b - a
    DVec3 witness; // the point of a or of b that it came from, whichever the caller wants back
    uint32_t index_a, index_b;
} GjkVertex;

typedef struct Simplex {
    GjkVertex vertices[4];
    double weights[4]; // barycentric, of its closest point
    uint32_t count;
} Simplex;

// Finds the lowest point of b - a along a direction.
typedef void (*GjkSupport)(const void *pair, DVec3 direction, GjkVertex *lowest);

typedef struct Gjk {
    GjkSupport support;
    const void *pair;
    double tolerance; // metres: the search is done within this of the truth
    double reach;     // or as soon as the separation is known to be more than this

    Simplex simplex;
    DVec3 closest;     // from the target to the simplex
    DVec3 normal;      // the best separating axis so far, from a to b,
    double separation; // and how far apart they are along it
} Gjk;

// Cuts a simplex down to the part that holds its closest point to the target, and gives the way from there to it.
INTERNAL DVec3 simplex_reduce(Simplex *simplex, DVec3 target);

static inline DVec3 simplex_witness(const Simplex *s) {
    DVec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < s->count; i++) sum = d3_add_scaled(sum, s->vertices[i].witness, s->weights[i]);
    return sum;
}

// Moves a simplex of one to three vertices to the point of b - a that is closest to the target. Gives false if the
// target is inside, or within the tolerance.
INTERNAL bool gjk_descend(Gjk *gjk, DVec3 target);

typedef struct CoreSeparation {
    DVec3 witness, normal;
    double distance;
} CoreSeparation;

// The least overlap of cores, after gjk_descend has found the origin inside.
INTERNAL CoreSeparation epa_penetration(Gjk *gjk);

#endif
