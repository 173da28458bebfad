// From many candidate points to a few manifolds.
#ifndef COLLISION_MANIFOLD_REDUCE_H
#define COLLISION_MANIFOLD_REDUCE_H

#include "collision/manifold/solid.h"

// The cosine of the widest angle, 8 degrees, between normals that share a manifold.
static const float SHARED_NORMAL = 0.99F;

enum { MAX_CANDIDATES = 72, CLUSTER_POINTS = 48 };

// A point on b, and its gap.
typedef struct ContactPoint {
    Vec3 at;
    float gap;
} ContactPoint;

// Moves to the front those that hold a body best, the deepest among them, and gives how many: at most four, and no
// two closer than `tolerance`. `count` is from 1 to MAX_SPOTS.
INTERNAL uint32_t reduce_points(ContactPoint *points, uint32_t count, Vec3 normal, float tolerance);

ALWAYS_INLINE void manifold_set(Manifold *manifold, Vec3 normal, const ContactPoint *points, uint32_t count) {
    manifold->normal = normal;
    manifold->count = count;
    for (uint32_t i = 0; i < count; i++) {
        manifold->points[i] = points[i].at;
        manifold->separations[i] = points[i].gap;
    }
}

// Swaps the parts of a and b.
ALWAYS_INLINE void manifold_flip(Manifold *manifold) {
    manifold->normal = v3_negate(manifold->normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i] = v3_add_scaled(manifold->points[i], manifold->normal, manifold->separations[i]);
}

// How much a point's normal counts in its manifold's: those that touch far more than those that may.
ALWAYS_INLINE float normal_weight(float gap, float tolerance) {
    float nearness = tolerance / (max_f(gap, 0) + 2 * tolerance);
    return nearness * nearness;
}

// Points whose normals nearly agree.
typedef struct PointCluster {
    Vec3 normal; // at the deepest
    Vec3 blend;  // of all their normals, weighted to those that touch
    float least; // gap
    uint32_t feature_a, feature_b, count;
    ContactPoint points[CLUSTER_POINTS];
} PointCluster;

// Takes any number of points in bounded room. Set `count` to zero to start.
typedef struct PointClusters {
    uint32_t count;
    float tolerance;
    PointCluster items[MAX_MANIFOLDS];
} PointClusters;

// Points that share one normal, and where they are from.
typedef struct PointGroup {
    Vec3 normal;
    float least;
    uint32_t feature_a, feature_b, count;
    ContactPoint points[2 * MANIFOLD_POINTS];
} PointGroup;

ALWAYS_INLINE void group_add(PointGroup *group, ContactPoint candidate, float tolerance) {
    if (group->count == COUNT_OF(group->points))
        group->count = reduce_points(group->points, group->count, group->normal, tolerance);
    group->points[group->count++] = candidate;
    group->least = min_f(group->least, candidate.gap);
}

INTERNAL void clusters_add(PointClusters *clusters, const PointGroup *group);
// `axes` turns the points and normals into the world's directions. Leaves the clearance alone.
INTERNAL void clusters_finish(PointClusters *clusters, const Mat3 *axes, Manifolds *found);

#endif
