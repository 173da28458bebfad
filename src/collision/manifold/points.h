// A manifold's points.
#ifndef COLLISION_MANIFOLD_POINTS_H
#define COLLISION_MANIFOLD_POINTS_H

#include "collision/manifold/manifold.h"
#include "collision/manifold/tolerances.h"

enum { MAX_CANDIDATES = 72 };

typedef struct ContactPoint {
    Vec3 at; // on b
    float separation;
} ContactPoint;

ALWAYS_INLINE void manifold_set(Manifold *manifold, Vec3 normal, const ContactPoint *points, uint32_t count) {
    manifold->normal = normal;
    manifold->count = count;
    for (uint32_t i = 0; i < count; i++) {
        manifold->points[i] = points[i].at;
        manifold->separations[i] = points[i].separation;
    }
}

ALWAYS_INLINE uint32_t manifold_deepest(const Manifold *manifold) {
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < manifold->count; i++)
        deepest = manifold->separations[i] < manifold->separations[deepest] ? i : deepest;
    return deepest;
}

// FLT_MAX if it has no points.
ALWAYS_INLINE float manifold_least(const Manifold *manifold) {
    if (manifold->count == 0) return FLT_MAX;
    // The first four without a loop, whose end could not be predicted.
    const float *each = manifold->separations;
    uint32_t last = min_u32(manifold->count, CONTACT_POINTS) - 1;
    float least = min_f(min_f(each[0], each[last]), min_f(each[last / 2], each[(last + 1) / 2]));
    for (uint32_t i = CONTACT_POINTS; i < manifold->count; i++) least = min_f(each[i], least);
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

#endif
