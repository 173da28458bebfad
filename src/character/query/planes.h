// The free space round an upright capsule.
//
// The nearest point of each convex thing gives a plane that has the whole thing behind it. Taken nearest first, and
// leaving out what is behind a plane already taken, a few such planes bound a convex region in which no straight
// move can touch anything.
#ifndef CHARACTER_QUERY_PLANES_H
#define CHARACTER_QUERY_PLANES_H

#include "character/tolerances.h"
#include "shapes/mesh/mesh.h"
#include "simd/dispatch.h"
#include "space/body.h"

enum { MAX_CONTACT_PLANES = 24 };

// An upright capsule, or with no length a ball.
typedef struct UprightCapsule {
    Vec3 low; // the centre of the lower cap
    float length, radius;
} UprightCapsule;

typedef struct ContactPlane {
    Vec3 normal;      // towards the capsule
    float separation; // negative in overlap
    Vec3 point;       // on the obstacle
    uint32_t body;
    Vec3 face; // the obstacle's own normal there; at an edge, that of either side
    uint32_t feature;
} ContactPlane;

typedef struct PlaneSet {
    uint32_t count;
    float reach;                             // nothing nearer than this was left out
    ContactPlane planes[MAX_CONTACT_PLANES]; // by separation
} PlaneSet;

// The planes of a PlaneSet that lie within some reach.
typedef struct PlaneView {
    const ContactPlane *items;
    uint32_t count;
    float reach; // no move longer than this is known to be clear
} PlaneView;

// The slots past the last triangle hold finite numbers.
typedef struct PlacedTriangles {
    float corners[3][3][BLOCK]; // corner, axis, slot
    uint32_t bodies[BLOCK], features[BLOCK];
} PlacedTriangles;

typedef struct TriangleSpan {
    const PlacedTriangles *blocks;
    uint32_t count; // of triangles
} TriangleSpan;

// How the triangles of one block lie to the capsule's axis.
typedef struct TriangleDistances {
    float square[BLOCK];  // of the distance
    float away[3][BLOCK]; // from the triangle's nearest point to the axis
    float along[BLOCK];   // up the axis, to there
    const PlacedTriangles *block;
    uint32_t live; // a bit for each that is within reach, and has no plane before it yet
} TriangleDistances;

typedef struct TriangleSearch {
    TriangleSpan runs[2];
    UprightCapsule capsule;
    TriangleDistances *distances; // one for each block
    const Body *bodies;
    float crushed_depth;
} TriangleSearch;

// Adds planes for the triangles within the query's reach, and for some a little beyond it.
DECLARE_WIDE(void, planes_from_triangles, (const TriangleSearch *search, PlaneSet *set));
DECLARE_WIDE(void, place_triangles,
             (const TriangleBlock *triangles, const Mat3 *axes, Vec3 position, uint32_t body, PlacedTriangles *placed));

static inline Vec3 placed_corner(const PlacedTriangles *block, uint32_t corner, uint32_t slot) {
    return v3(block->corners[corner][0][slot], block->corners[corner][1][slot], block->corners[corner][2][slot]);
}

static inline uint32_t blocks_for(uint32_t triangles) { return (triangles + BLOCK - 1) / BLOCK; }

static inline Aabb upright_bounds(const UprightCapsule *capsule, float reach) {
    Aabb axis = {capsule->low, v3_add(capsule->low, v3(0, capsule->length, 0))};
    return aabb_expanded(axis, capsule->radius + reach);
}

static inline bool plane_precedes(const ContactPlane *a, const ContactPlane *b) {
    return a->separation < b->separation || (a->separation == b->separation && a->body < b->body);
}

// Keeps the order. With no room left, the furthest plane goes, and the reach ends where it stood.
static inline void plane_set_add(PlaneSet *set, const ContactPlane *plane) {
    uint32_t at = set->count;
    while (at > 0 && plane_precedes(plane, &set->planes[at - 1])) at--;
    if (set->count == MAX_CONTACT_PLANES) {
        set->reach = min_f(set->reach, max_f(plane->separation, set->planes[MAX_CONTACT_PLANES - 1].separation));
        if (at == MAX_CONTACT_PLANES) return;
        set->count--;
    }
    for (uint32_t i = set->count++; i > at; i--) set->planes[i] = set->planes[i - 1];
    set->planes[at] = *plane;
}

#endif
