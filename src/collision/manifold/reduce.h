// From many candidate points to a few manifolds.
#ifndef COLLISION_MANIFOLD_REDUCE_H
#define COLLISION_MANIFOLD_REDUCE_H

#include "collision/manifold/solid.h"

// The cosine of the widest angle, 8 degrees, between normals that share a manifold.
static const float SHARED_NORMAL = 0.99F;

enum { MAX_SPOTS = 72, PATCH_SPOTS = 48 };

// A point on b, and its gap.
typedef struct GapSpot {
    Vec3 at;
    float gap;
} GapSpot;

// Moves to the front those that hold a body best, the deepest among them, and gives how many: at most four, and no
// two closer than `grain`. `count` is from 1 to MAX_SPOTS.
INTERNAL uint32_t choose_spots(GapSpot *spots, uint32_t count, Vec3 normal, float grain);

ALWAYS_INLINE void manifold_set(Manifold *manifold, Vec3 normal, const GapSpot *spots, uint32_t count) {
    manifold->normal = normal, manifold->count = count;
    for (uint32_t i = 0; i < count; i++) manifold->points[i] = spots[i].at, manifold->separations[i] = spots[i].gap;
}

// Swaps the parts of a and b.
ALWAYS_INLINE void manifold_flip(Manifold *manifold) {
    manifold->normal = v3_negate(manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i] = v3_add_scaled(manifold->points[i], manifold->normal, manifold->separations[i]);
}

// How much a spot's normal counts in its manifold's: those that touch far more than those that may.
ALWAYS_INLINE float normal_weight(float gap, float grain) {
    float nearness = grain / (max_f(gap, 0) + 2 * grain);
    return nearness * nearness;
}

// Spots whose normals nearly agree.
typedef struct SpotPatch {
    Vec3 normal; // at the deepest
    Vec3 blend;  // of all their normals, weighted to those that touch
    float least; // gap
    uint32_t feature_a, feature_b, count;
    GapSpot spots[PATCH_SPOTS];
} SpotPatch;

// Takes any number of spots in bounded room. Set `count` to zero to start.
typedef struct SpotPatches {
    uint32_t count;
    float grain;
    SpotPatch items[MAX_MANIFOLDS];
} SpotPatches;

// Spots that share one normal, and where they are from.
typedef struct SpotGroup {
    Vec3 normal;
    float least;
    uint32_t feature_a, feature_b, count;
    GapSpot spots[2 * MANIFOLD_POINTS];
} SpotGroup;

ALWAYS_INLINE void group_add(SpotGroup *group, GapSpot spot, float grain) {
    if (group->count == COUNT_OF(group->spots))
        group->count = choose_spots(group->spots, group->count, group->normal, grain);
    group->spots[group->count++] = spot;
    group->least = min_f(group->least, spot.gap);
}

INTERNAL void patches_add(SpotPatches *patches, const SpotGroup *group);
// `axes` turns the spots and normals into the world's directions. Leaves the clearance alone.
INTERNAL void patches_finish(SpotPatches *patches, const Mat3 *axes, Manifolds *found);

#endif
