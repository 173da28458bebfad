// The tolerances that the parts of the narrow phase share.
#ifndef COLLISION_MANIFOLD_TOLERANCES_H
#define COLLISION_MANIFOLD_TOLERANCES_H

#include "shapes/convex.h"

// Metres: a body that reaches no further than this past the plane of a face is still in front of it, and faces whose
// heights differ by no more are flush. It is more than a resting body sinks.
static const float GRAZE_DEPTH = 0.005F;
// The same for a small body, as a fraction of its inner radius.
static const float GRAZE_FRACTION = 0.1F;
// Of a body's inner radius: lengths that differ by less are the same to a contact.
static const float CONTACT_TOLERANCE = 0.001F;
// The cosine of the widest angle, 8 degrees, between normals that share a manifold,
static const float SHARED_NORMAL = 0.99F;
// and of the widest, a quarter of a degree, between normals that are the same.
static const float PARALLEL_NORMAL = 0.99999F;

ALWAYS_INLINE float graze_of_radius(float inner) { return min_f(GRAZE_DEPTH, GRAZE_FRACTION * inner); }
ALWAYS_INLINE float graze_depth(const Convex *body) { return graze_of_radius(body->inner); }
ALWAYS_INLINE float pair_tolerance(const Convex *a, const Convex *b) {
    return CONTACT_TOLERANCE * min_f(a->inner, b->inner);
}

// How nearly a contact's normal must be that of a face for the body to lie on that face. A polyhedron may rock a
// little, but a round body with another normal is on an edge.
ALWAYS_INLINE float on_face_cosine(const Convex *body) {
    return convex_is_polyhedron(body) ? SHARED_NORMAL : PARALLEL_NORMAL;
}

#endif
