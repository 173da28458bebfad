// The search of two cores' Minkowski difference, a - b, that convex.c builds on.
#ifndef COLLISION_GJK_H
#define COLLISION_GJK_H

#include "collision/convex.h"
#include "math/double_vector.h"

typedef struct CorePair {
    const Convex *a, *b;
    DVec3 shift;       // of b, along a sweep
    double resolution; // metres: lengths under this are rounding
} CorePair;

typedef struct Extreme {
    DVec3 point; // of the difference
    DVec3 on_a;
} Extreme;

typedef struct Simplex {
    Extreme corners[4];
    double weights[4];
    uint32_t count;
} Simplex;

typedef struct CoreGap {
    DVec3 on_a, normal;
    double distance;
} CoreGap;

INTERNAL DVec3 core_support(const Convex *convex, DVec3 direction);

static inline Extreme pair_extreme(const CorePair *pair, DVec3 direction) {
    DVec3 on_a = core_support(pair->a, direction);
    return (Extreme){d3_sub(on_a, d3_add(core_support(pair->b, d3_negate(direction)), pair->shift)), on_a};
}

// Cuts a simplex down to the part that holds its nearest point to the origin, and gives that point.
INTERNAL DVec3 simplex_reduce(Simplex *simplex);
INTERNAL DVec3 simplex_on_a(const Simplex *simplex);

// `guess` is roughly from a to b. Past `reach`, the distance is only a lower bound and `on_a` is not set.
INTERNAL CoreGap core_gap(const CorePair *pair, DVec3 guess, double reach);
// For cores that touch or overlap, from a simplex that holds the origin.
INTERNAL CoreGap core_penetration(const CorePair *pair, Simplex *simplex);

#endif
