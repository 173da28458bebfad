// The free space round an upright capsule.
//
// The nearest point of each convex thing gives a plane that has the whole thing behind it. Taken nearest first, and
// leaving out what is behind a plane already taken, a few such barriers bound a convex region in which no straight
// move can touch anything.
#ifndef CHARACTER_SURVEY_H
#define CHARACTER_SURVEY_H

#include "character/clearances.h"
#include "shapes/mesh/mesh.h"
#include "simd/dispatch.h"
#include "space/body.h"

enum { MAX_BARRIERS = 24 };

// An upright capsule, or with no length a ball.
typedef struct Upright {
    Vec3 low; // the centre of the lower end
    float length, radius;
} Upright;

typedef struct Barrier {
    Vec3 normal; // towards the capsule
    float gap;   // negative in overlap
    Vec3 point;  // on the obstacle
    uint32_t body;
    Vec3 face; // the obstacle's own normal there; at an edge, that of either side
    uint32_t feature;
} Barrier;

typedef struct Survey {
    uint32_t count;
    float reach;                    // nothing nearer than this was left out
    Barrier barriers[MAX_BARRIERS]; // by gap
} Survey;

// The slots past the last triangle hold finite numbers.
typedef struct FacetBlock {
    float corners[3][3][BLOCK]; // corner, axis, slot
    uint32_t bodies[BLOCK], features[BLOCK];
} FacetBlock;

typedef struct FacetRun {
    const FacetBlock *blocks;
    uint32_t count; // of triangles
} FacetRun;

// How the triangles of one block lie to the capsule's axis.
typedef struct FacetReading {
    float square[BLOCK];  // of the distance
    float away[3][BLOCK]; // from the triangle's nearest point to the axis
    float along[BLOCK];   // up the axis, to there
    const FacetBlock *block;
    uint32_t live; // a bit for each that is within reach, and has no barrier before it yet
} FacetReading;

typedef struct FacetSearch {
    FacetRun runs[2];
    Upright capsule;
    FacetReading *readings; // one for each block
    const Body *bodies;
} FacetSearch;

// Adds barriers for the triangles within the survey's reach, and for some a little beyond it.
DECLARE_WIDE(void, survey_facets, (const FacetSearch *search, Survey *survey));
DECLARE_WIDE(void, place_facets,
             (const TriangleBlock *triangles, const Mat3 *axes, Vec3 position, uint32_t body, FacetBlock *placed));

static inline Vec3 facet_corner(const FacetBlock *block, uint32_t corner, uint32_t slot) {
    return v3(block->corners[corner][0][slot], block->corners[corner][1][slot], block->corners[corner][2][slot]);
}

static inline uint32_t blocks_for(uint32_t triangles) { return (triangles + BLOCK - 1) / BLOCK; }

static inline Aabb upright_bounds(const Upright *capsule, float reach) {
    Aabb axis = {capsule->low, v3_add(capsule->low, v3(0, capsule->length, 0))};
    return aabb_expanded(axis, capsule->radius + reach);
}

static inline bool comes_before(const Barrier *a, const Barrier *b) {
    return a->gap < b->gap || (a->gap == b->gap && a->body < b->body);
}

// Keeps the order. With no room left, the furthest barrier goes, and the reach ends where it stood.
static inline void survey_add(Survey *survey, const Barrier *barrier) {
    uint32_t at = survey->count;
    while (at > 0 && comes_before(barrier, &survey->barriers[at - 1])) at--;
    if (survey->count == MAX_BARRIERS) {
        survey->reach = min_f(survey->reach, max_f(barrier->gap, survey->barriers[MAX_BARRIERS - 1].gap));
        if (at == MAX_BARRIERS) return;
        survey->count--;
    }
    for (uint32_t i = survey->count++; i > at; i--) survey->barriers[i] = survey->barriers[i - 1];
    survey->barriers[at] = *barrier;
}

#endif
