// Continuous collision: when two shapes that move and rotate first run into each other.
#ifndef COLLISION_TIME_OF_IMPACT_H
#define COLLISION_TIME_OF_IMPACT_H

#include "collision/cast.h"

// A steady motion, from a fraction of zero to one.
typedef struct ShapeMotion {
    PlacedShape start;
    Vec3 pivot;       // the centre of rotation, from the start's position and along the world's axes
    Vec3 translation; // of the pivot
    Vec3 rotation;    // a rotation vector, in radians
} ShapeMotion;

typedef struct TimeOfImpact {
    float fraction;
    Vec3 point, normal; // on a and out of it, in the world at that time
    uint32_t feature_a, feature_b;
} TimeOfImpact;

// Finds the first fraction below `limit` at which a piece of b is between three quarters of `depth` and all of it into
// a piece of a. Resting, sliding and crossing seams are thus no impact. `depth` is cut down to half of the pieces'
// inner radii, and pieces that start more than half of it deep may sink another half.
// `a` is of any kind; `b` is convex or a compound.
INTERNAL bool shape_time_of_impact(thud_simd simd, const ShapeMotion *a, const ShapeMotion *b, float depth, float limit,
                                   TimeOfImpact *impact);

#endif
