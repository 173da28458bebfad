// A convex shape as the narrow phase sees it, and the tolerances that its parts share.
#ifndef COLLISION_MANIFOLD_SOLID_H
#define COLLISION_MANIFOLD_SOLID_H

#include "collision/manifold/manifold.h"
#include "shapes/convex.h"

// Metres: a body that reaches no further than this past the plane of a face slides onto the face instead of hitting
// its rim. It is more than a resting body sinks.
static const float GRAZE_DEPTH = 0.005F;
// The same for a small body, as a part of its inner radius.
static const float GRAZE_PART = 0.1F;
// Of that depth: how far a round body sinks into such a rim before it is held there. This too is more than it rests in
// the face beside the rim.
static const float RIM_GIVE = 0.2F;
// Of a body's inner radius: lengths that differ by less are the same to a contact.
static const float CONTACT_TOLERANCE = 0.001F;

ALWAYS_INLINE bool solid_is_round(const Convex *s) { return s->core->face_count == 0; }
ALWAYS_INLINE bool solid_is_ball(const Convex *s) { return s->scale.y == 0; }
ALWAYS_INLINE float solid_graze(const Convex *s) { return min_f(GRAZE_DEPTH, GRAZE_PART * s->inner); }

// What is added to a round body's gap from the rim of a face whose plane it is this far over. It fades out with the
// graze, so that a ball in a groove can rest.
ALWAYS_INLINE float rim_give(float graze, float gap_over_face) {
    return RIM_GIVE * max_f(graze - fabsf(gap_over_face), 0);
}

#endif
