// Distance, penetration and sweeps between two convex things, through their support points.
#ifndef COLLISION_CONVEX_H
#define COLLISION_CONVEX_H

#include "shapes/shape.h"

typedef enum CoreKind {
    CORE_CORNERS,  // a point, segment or triangle: `count` of `corners`
    CORE_BOX,      // the cube from -1 to 1, through `axes`
    CORE_HULL,     // `count` of `vertices`, through `axes`
    CORE_STRETCHED // a unit ball drawn out along y by `half_length` each way, through `axes`
} CoreKind;

// A core, and all that is within `radius` of it. Spheres and capsules have a radius unless a scale stretches them.
// Coordinates are along the world's axes but from an origin of the caller's choice, to stay exact far out.
typedef struct Convex {
    CoreKind kind;
    uint32_t count;
    float radius, half_length;
    Vec3 position; // add to this to move any kind of core
    Mat3 axes;     // rotation and scale together
    Vec3 corners[3];
    const Vec3 *vertices;
} Convex;

// For a sphere, capsule, box or hull at any scale, mirrored or not.
INTERNAL void convex_place(Convex *convex, const Shape *shape, const Transform *transform, Vec3 origin);
static inline Convex convex_from_shape(const Shape *shape, const Transform *transform, Vec3 origin) {
    Convex convex;
    convex_place(&convex, shape, transform, origin);
    return convex;
}
// One, two or three corners.
INTERNAL Convex convex_from_corners(const Vec3 *corners, uint32_t count, float radius);

// The farthest point along a direction of any length, with the radius.
INTERNAL Vec3 convex_support(const Convex *convex, Vec3 direction);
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

// Moves `mover` along a unit direction until it is within `skin` of `target`. One that starts further in than a
// graze is an impact at distance zero, whichever way it is heading.
INTERNAL bool convex_sweep(const Convex *target, const Convex *mover, Vec3 direction, float length, float skin,
                           Impact *impact);

#endif
