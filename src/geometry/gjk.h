// The search of two cores' Minkowski difference, a - b, that convex.c builds on.
#ifndef GEOMETRY_GJK_H
#define GEOMETRY_GJK_H

#include "geometry/convex.h"
#include "geometry/precise.h"

typedef struct CorePair {
    const Convex *a, *b;
    Precise shift;     // of b, along a sweep
    double resolution; // metres: lengths under this are rounding
} CorePair;

typedef struct Extreme {
    Precise point; // of the difference
    Precise on_a;
} Extreme;

typedef struct Simplex {
    Extreme corners[4];
    double weights[4];
    uint32_t count;
} Simplex;

typedef struct CoreGap {
    Precise on_a, normal;
    double distance;
} CoreGap;

INTERNAL Precise core_support(const Convex *convex, Precise direction);

static inline Extreme pair_extreme(const CorePair *pair, Precise direction) {
    Precise on_a = core_support(pair->a, direction);
    return (Extreme){p3_sub(on_a, p3_add(core_support(pair->b, p3_negate(direction)), pair->shift)), on_a};
}

// Cuts a simplex down to the part that holds its nearest point to the origin, and gives that point.
INTERNAL Precise simplex_reduce(Simplex *simplex);
INTERNAL Precise simplex_on_a(const Simplex *simplex);

// `guess` is roughly from a to b. Past `reach`, the distance is only a lower bound and `on_a` is not set.
INTERNAL CoreGap core_gap(const CorePair *pair, Precise guess, double reach);
// For cores that touch or overlap, from a simplex that holds the origin.
INTERNAL CoreGap core_penetration(const CorePair *pair, Simplex *simplex);

#endif
