// Where two shapes touch, or nearly do.
#ifndef COLLISION_MANIFOLD_MANIFOLD_H
#define COLLISION_MANIFOLD_MANIFOLD_H

#include "collision/cast.h"
#include "simd/dispatch.h"

enum { MANIFOLD_POINTS = 4, MAX_MANIFOLDS = 8 };

// Points that share a normal.
typedef struct Manifold {
    Vec3 normal; // from a to b
    uint32_t count;
    Vec3 points[MANIFOLD_POINTS];       // on b's surface, relative to b's position so that they stay exact far out
    float separations[MANIFOLD_POINTS]; // along the normal; negative in overlap
    uint32_t feature_a, feature_b;      // as in Hit, at the deepest point
} Manifold;

// What one call remembers for the next on the same pair, such as the last separating axis. It starts as zeros, and
// is part of the simulated state, so any contents must be safe.
typedef struct ManifoldHint {
    uint32_t words[2];
} ManifoldHint;

typedef struct Manifolds {
    uint32_t count;
    float clearance; // with no manifold: the shapes are at least this far apart; under the margin only where b just
                     // grazes a
    Manifold items[MAX_MANIFOLDS];
} Manifolds;

// Finds the points that are within `margin` of touching. `a` is of any kind; `b` is convex or a compound.
DECLARE_WIDE(void, find_manifolds, (PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found));

#endif
