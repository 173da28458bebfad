// A ray against triangles. They are sheared so that the ray runs along z, where two that share an edge compute the
// same number for it, and no ray can pass between them (Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection", 2013). A miss by no more than rounding is a hit too, which closes T-junctions.
#ifndef COLLISION_RAY_TRIANGLE_WIDE_H
#define COLLISION_RAY_TRIANGLE_WIDE_H

#include "collision/mesh_cast.h"
#include "shapes/mesh/traverse.wide.h"

// Of a coordinate: how far rounding can move a corner, from the artist's tool to the sheared space.
#define RAY_ROUNDING (2 * FLT_EPSILON)

typedef struct Shear {
    Wide3 origin;
    Wide x, y;
} Shear;

typedef struct ShearedRay {
    Shear shear;
    Wide loosest;   // no triangle of this mesh is rounded by more
    size_t axes[3]; // the mesh's that became x, y and z
    float origin_magnitude, rate, start, end;
} ShearedRay;

// From the corner to the origin, since a subtraction can read its second part from memory.
ALWAYS_INLINE Wide3 shear_corner(const Shear *shear, Wide3 corner) {
    corner = w3_sub(shear->origin, corner);
    return (Wide3){w_sub_mul(corner.x, shear->x, corner.z), w_sub_mul(corner.y, shear->y, corner.z), corner.z};
}

ALWAYS_INLINE Wide3 sheared_corner(const ShearedRay *ray, const float *rows, size_t stride, size_t k) {
    const float *row = rows + 3 * k * stride;
    return shear_corner(&ray->shear, (Wide3){w_load(row + ray->axes[0] * stride), w_load(row + ray->axes[1] * stride),
                                             w_load(row + ray->axes[2] * stride)});
}

ALWAYS_INLINE Wide sheared_area(Wide3 from, Wide3 to) { return w_sub_mul(w_mul(from.x, to.y), from.y, to.x); }
ALWAYS_INLINE Wide sheared_span(Wide3 from, Wide3 to) {
    return w_add(w_abs(w_sub(to.x, from.x)), w_abs(w_sub(to.y, from.y)));
}

ALWAYS_INLINE Wide3 sheared_weights(Wide3 a, Wide3 b, Wide3 c) {
    return (Wide3){sheared_area(b, c), sheared_area(c, a), sheared_area(a, b)};
}

ALWAYS_INLINE Wide sheared_distance(Wide3 weights, Wide3 depths, Wide rate) {
    return w_div(w_mul(w3_dot(weights, depths), w_negate(rate)), w_add(w_add(weights.x, weights.y), weights.z));
}

typedef struct ShearedTriangles {
    Wide3 depths, weights; // of the three corners
    Wide outside;          // negative where the ray passes inside all three edges
    Mask close;            // where it may hit, if the lane holds a triangle
} ShearedTriangles;

ALWAYS_INLINE ShearedTriangles shear_triangles(const ShearedRay *ray, const float *rows, size_t stride) {
    Wide3 a = sheared_corner(ray, rows, stride, 0), b = sheared_corner(ray, rows, stride, 1);
    Wide3 c = sheared_corner(ray, rows, stride, 2), weights = sheared_weights(a, b, c);
    Wide outside = w_min(w_negate(w3_min_component(weights)), w3_max_component(weights));
    Mask close = w_less_equal(outside, w_mul(ray->loosest, w_add(sheared_span(a, b), sheared_span(b, c))));
    return (ShearedTriangles){{a.z, b.z, c.z}, weights, outside, close};
}

// For a ray on a triangle's boundary or just outside it. Gives the penalty in its sheared depth, or -1 for a miss.
NEVER_INLINE float test_ray_at_boundary(const ShearedRay *ray, const float *rows, size_t stride) {
    Vec3 p[3];
    float corners[3][3][BLOCK];
    for (size_t k = 0; k < 3; k++) w3_store(corners[k], 0, sheared_corner(ray, rows, stride, k));
    corners_from_rows((const float *)corners, BLOCK, p);
    Vec3 low = v3_min(v3_min(p[0], p[1]), p[2]), high = v3_max(v3_max(p[0], p[1]), p[2]);
    float rounding = RAY_ROUNDING * (ray->origin_magnitude + v3_max_component(v3_max(v3_abs(low), v3_abs(high))));
    if (max_f(max_f(low.x, low.y), -min_f(high.x, high.y)) > rounding) return -1;

    float areas[3], tolerances[3];
    for (int k = 0; k < 3; k++) {
        Vec3 from = p[k], to = p[(k + 1) % 3];
        areas[k] = from.x * to.y - from.y * to.x;
        tolerances[k] = rounding * (fabsf(to.x - from.x) + fabsf(to.y - from.y));
    }
    float whole = areas[0] + areas[1] + areas[2], side = whole < 0 ? -1.0F : 1.0F;
    if (areas[0] * side >= 0 && areas[1] * side >= 0 && areas[2] * side >= 0) return 0;
    // Beside a triangle that is seen edge on, its plane says nothing of where the ray passes.
    if (fabsf(whole) <= tolerances[0] + tolerances[1] + tolerances[2]) return -1;
    for (int k = 0; k < 3; k++)
        if (areas[k] * side < -tolerances[k]) return -1;
    return 16 * rounding;
}

// Hits are ranked by key, and then by id. A key is the distance, but no less than where the ray enters the leaf's box,
// so no box that is passed over holds a better hit, and the order of the search makes no difference.
ALWAYS_INLINE float hit_key(float distance, float leaf_entry) { return max_f(distance, leaf_entry); }

// A little more for a near miss, so that a true hit beside it wins. Infinite for a miss.
ALWAYS_INLINE float key_at_boundary(const ShearedRay *ray, const float *rows, size_t stride, float key) {
    float penalty = test_ray_at_boundary(ray, rows, stride);
    return penalty < 0 ? INFINITY : min_f(key + penalty * fabsf(ray->rate), ray->end);
}

#endif
