// Distance, penetration and sweeps between two convex things, through their support points.
#ifndef COLLISION_CONVEX_H
#define COLLISION_CONVEX_H

#include "shapes/convex.h"

// The farthest point along a direction of any length, with the radius.
INTERNAL Vec3 convex_support(const Convex *convex, Vec3 direction);
// How far it reaches along a unit direction.
static inline float convex_height_along(const Convex *convex, Vec3 direction) {
    return v3_dot(direction, convex_support(convex, direction));
}
INTERNAL Aabb convex_bounds(const Convex *convex);

typedef struct Separation {
    Vec3 on_a, on_b; // on the surfaces: the nearest points, or the deepest
    Vec3 normal;     // from a to b, always of unit length: the way for b to get clear soonest
    float distance;  // negative in overlap
} Separation;

// Gives false if they are more than `reach` apart. Then only `normal` and `distance`, as a lower bound, are set.
INTERNAL bool convex_separation(const Convex *a, const Convex *b, float reach, Separation *found);

typedef struct Impact {
    Vec3 point, normal; // on the target, and out of it
    float distance;     // along the path
    float gap;          // between them there; under `skin` only at the start, and negative in overlap
} Impact;

// A sweep that has not settled by then is creeping along a surface, and stops where it is.
enum { MAX_SWEEP_ROUNDS = 40 };

// Metres: a sweep that would pass no deeper than this into its skin only grazes. It covers the rounding of
// coordinates of this magnitude.
static inline float sweep_slack(float magnitude) { return 2e-5F + 4 * FLT_EPSILON * magnitude; }

typedef struct ConvexSweep {
    Vec3 direction; // of unit length
    float length, skin;
    float rounding; // metres, added to the slack: how far the mover's start may be from where it was meant to be
} ConvexSweep;

// Moves `mover` until it is within the skin of `target`. One that starts further in than a graze is an impact at
// distance zero, whichever way it is heading.
INTERNAL bool convex_sweep(const Convex *target, const Convex *mover, const ConvexSweep *sweep, Impact *impact);

#endif
