// Contact reduction: from many candidate points to a few manifolds.
#ifndef COLLISION_MANIFOLD_REDUCE_H
#define COLLISION_MANIFOLD_REDUCE_H

#include "collision/manifold/manifold.h"
#include "collision/manifold/tolerances.h"

enum { MAX_CANDIDATES = 72, CLUSTER_POINTS = 48 };

typedef struct ContactPoint {
    Vec3 at; // on b
    float separation;
} ContactPoint;

// Moves a manifold's points to the front, the deepest among the first four, and gives how many there are. No two are
// closer than `tolerance`. `count` is from 1 to MAX_CANDIDATES.
INTERNAL uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance);

ALWAYS_INLINE void manifold_set(Manifold *manifold, Vec3 normal, const ContactPoint *points, uint32_t count) {
    manifold->normal = normal;
    manifold->count = count;
    for (uint32_t i = 0; i < count; i++) {
        manifold->points[i] = points[i].at;
        manifold->separations[i] = points[i].separation;
    }
}

// Swaps the parts of a and b.
ALWAYS_INLINE void manifold_flip(Manifold *manifold) {
    manifold->normal = v3_negate(manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i] = v3_add_scaled(manifold->points[i], manifold->normal, manifold->separations[i]);
}

ALWAYS_INLINE uint32_t manifold_deepest(const Manifold *manifold) {
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < manifold->count; i++)
        deepest = manifold->separations[i] < manifold->separations[deepest] ? i : deepest;
    return deepest;
}

// FLT_MAX if it has no points.
ALWAYS_INLINE float manifold_least(const Manifold *manifold) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < manifold->count; i++) least = min_f(manifold->separations[i], least);
    return least;
}

ALWAYS_INLINE Vec3 manifold_point_on_a(const Manifold *manifold, uint32_t i) {
    return v3_add_scaled(manifold->points[i], manifold->normal, -manifold->separations[i]);
}

// How much a point's normal counts in its manifold's: those that touch far more than those that may.
ALWAYS_INLINE float normal_weight(float separation, float tolerance) {
    float nearness = tolerance / (max_f(separation, 0) + 2 * tolerance);
    return nearness * nearness;
}

// The points of manifolds whose normals nearly agree.
typedef struct PointCluster {
    Vec3 normal; // at the deepest
    Vec3 blend;  // of all their normals, weighted to those that touch
    float least; // separation
    float tolerance;
    uint64_t materials;
    uint32_t feature_a, feature_b, count, sources;
    SeamRisk seam;
    ContactPoint points[CLUSTER_POINTS];
} PointCluster;

// Takes any number of manifolds in bounded memory. Set `count` to zero to start.
typedef struct PointClusters {
    uint32_t count;
    PointCluster items[MAX_MANIFOLDS];
} PointClusters;

// Manifolds of different `materials` are merged only when there is no other room.
INTERNAL void clusters_add(PointClusters *clusters, const Manifold *manifold, uint64_t materials, float tolerance);
// `axes` takes the points and normals into the world's directions. Leaves the clearance alone.
INTERNAL void clusters_finish(PointClusters *clusters, const Mat3 *axes, Manifolds *found);

#endif
