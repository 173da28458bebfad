// Scalar vectors, rotations, transforms and boxes. Of the C library's mathematics only the exactly rounded
// functions (sqrt, fabs, floor and the like) may reach state: use thud_sin, thud_cos and thud_atan2.
#ifndef MATH_VECTOR_H
#define MATH_VECTOR_H

#include "base/core.h"
#include "thud/math.h"

#include <float.h>
#include <math.h>

typedef thud_vec3 Vec3;
typedef thud_quat Quat;
typedef thud_transform Transform;
typedef thud_aabb Aabb;

// Columns: the images of the x, y and z axes.
typedef struct Mat3 {
    Vec3 x, y, z;
} Mat3;

typedef struct Symmetric {
    float xx, yy, zz, xy, xz, yz;
} Symmetric;

// For floats that are not negative, these sort as the floats do.
static inline uint32_t float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// By compare and select, as the wide versions are: fminf treats zeros and NaN differently from place to place.
static inline float min_f(float a, float b) { return as_written(a < b) ? a : b; }
static inline float max_f(float a, float b) { return as_written(a > b) ? a : b; }
static inline float clamp_f(float value, float low, float high) { return max_f(low, min_f(value, high)); }

// exp(-x), by its series in the denominator: near enough for one step's damping, and never negative.
static inline float decay_f(float x) { return 1 / (1 + x * (1 + x * (0.5F + x / 6))); }

static inline Vec3 v3(float x, float y, float z) { return (Vec3){x, y, z}; }
static inline Vec3 v3_splat(float value) { return v3(value, value, value); }
static inline Vec3 v3_add(Vec3 a, Vec3 b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 v3_sub(Vec3 a, Vec3 b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 v3_mul(Vec3 a, Vec3 b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline Vec3 v3_div(Vec3 a, Vec3 b) { return v3(a.x / b.x, a.y / b.y, a.z / b.z); }
static inline Vec3 v3_scale(Vec3 v, float k) { return v3(v.x * k, v.y * k, v.z * k); }
static inline Vec3 v3_add_scaled(Vec3 a, Vec3 b, float k) { return v3_add(a, v3_scale(b, k)); }
static inline Vec3 v3_lerp(Vec3 a, Vec3 b, float t) { return v3_add_scaled(a, v3_sub(b, a), t); }
static inline Vec3 v3_negate(Vec3 v) { return v3(-v.x, -v.y, -v.z); }
static inline Vec3 v3_abs(Vec3 v) { return v3(fabsf(v.x), fabsf(v.y), fabsf(v.z)); }
static inline Vec3 v3_min(Vec3 a, Vec3 b) { return v3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z)); }
static inline Vec3 v3_max(Vec3 a, Vec3 b) { return v3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z)); }
static inline Vec3 v3_clamp(Vec3 v, float limit) { return v3_max(v3_splat(-limit), v3_min(v, v3_splat(limit))); }
static inline float v3_min_component(Vec3 v) { return min_f(v.x, min_f(v.y, v.z)); }
static inline float v3_max_component(Vec3 v) { return max_f(v.x, max_f(v.y, v.z)); }
static inline float v3_axis(Vec3 v, uint32_t axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
static inline float v3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float v3_length_squared(Vec3 v) { return v3_dot(v, v); }
static inline float v3_length(Vec3 v) { return sqrtf(v3_dot(v, v)); }
static inline bool v3_equal(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
// The shift drops the signs.
static inline bool v3_is_zero(Vec3 v) { return (float_bits(v.x) | float_bits(v.y) | float_bits(v.z)) << 1 == 0; }
// False for NaN.
static inline bool v3_within(Vec3 v, float limit) {
    return fabsf(v.x) <= limit && fabsf(v.y) <= limit && fabsf(v.z) <= limit;
}
static inline Vec3 v3_cross(Vec3 a, Vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline Vec3 v3_normalize_or(Vec3 v, Vec3 fallback) {
    float square = v3_length_squared(v);
    return square > 1e-30F ? v3_scale(v, 1 / sqrtf(square)) : fallback;
}
static inline Vec3 v3_normalize(Vec3 v) { return v3_normalize_or(v, v3_splat(0)); }
// A unit vector across the unit vector n.
static inline Vec3 v3_perpendicular(Vec3 n) {
    return v3_normalize(fabsf(n.x) > 0.6F ? v3(n.y, -n.x, 0) : v3(0, n.z, -n.y));
}

static inline Quat quat_identity(void) { return (Quat){0, 0, 0, 1}; }
static inline Vec3 quat_vector(Quat q) { return v3(q.x, q.y, q.z); }
static inline Quat quat_inverse(Quat q) { return (Quat){-q.x, -q.y, -q.z, q.w}; }
static inline float quat_dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
static inline bool quat_equal(Quat a, Quat b) { return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w; }
static inline Quat quat_scale(Quat q, float k) { return (Quat){q.x * k, q.y * k, q.z * k, q.w * k}; }
static inline Quat quat_normalize(Quat q) { return quat_scale(q, 1 / sqrtf(quat_dot(q, q))); }
// The rotation a after the rotation b.
static inline Quat quat_mul(Quat a, Quat b) {
    Vec3 v = v3_add(v3_add(v3_scale(quat_vector(b), a.w), v3_scale(quat_vector(a), b.w)),
                    v3_cross(quat_vector(a), quat_vector(b)));
    return (Quat){v.x, v.y, v.z, a.w * b.w - v3_dot(quat_vector(a), quat_vector(b))};
}
static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 t = v3_scale(v3_cross(quat_vector(q), v), 2);
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(quat_vector(q), t));
}
static inline Vec3 quat_unrotate(Quat q, Vec3 v) { return quat_rotate(quat_inverse(q), v); }
// The turn by |v| radians about v, and back again the short way.
INTERNAL Quat quat_from_rotation_vector(Vec3 turn);
INTERNAL Vec3 quat_to_rotation_vector(Quat q);
INTERNAL Quat quat_from_axes(Mat3 m);

static inline Mat3 mat3_from_quat(Quat q) {
    float x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    float xx = q.x * x, yy = q.y * y, zz = q.z * z, xy = q.x * y, xz = q.x * z, yz = q.y * z;
    float wx = q.w * x, wy = q.w * y, wz = q.w * z;
    return (Mat3){
        {1 - (yy + zz), xy + wz, xz - wy}, {xy - wz, 1 - (xx + zz), yz + wx}, {xz + wy, yz - wx, 1 - (xx + yy)}};
}
static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}
static inline Vec3 mat3_apply_transposed(const Mat3 *m, Vec3 v) {
    return v3(v3_dot(m->x, v), v3_dot(m->y, v), v3_dot(m->z, v));
}

static inline Vec3 symmetric_apply(const Symmetric *m, Vec3 v) {
    return v3(m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
              m->xz * v.x + m->yz * v.y + m->zz * v.z);
}

static inline Transform transform_identity(void) { return (Transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}; }
static inline Vec3 transform_point(const Transform *t, Vec3 local) {
    return v3_add(t->position, quat_rotate(t->rotation, v3_mul(local, t->scale)));
}
static inline Vec3 inverse_transform_point(const Transform *t, Vec3 point) {
    return v3_div(quat_unrotate(t->rotation, v3_sub(point, t->position)), t->scale);
}
// Normals scale inversely.
static inline Vec3 transform_normal(const Transform *t, Vec3 local) {
    return v3_normalize(quat_rotate(t->rotation, v3_div(local, t->scale)));
}
static inline bool transform_equal(const Transform *a, const Transform *b) {
    return v3_equal(a->position, b->position) && quat_equal(a->rotation, b->rotation) && v3_equal(a->scale, b->scale);
}
// Along a straight line and the shortest turn, at a steady rate.
INTERNAL Transform transform_interpolate(const Transform *from, const Transform *to, float t);

static inline Aabb aabb_empty(void) { return (Aabb){v3_splat(FLT_MAX), v3_splat(-FLT_MAX)}; }
static inline Aabb aabb_from_centre(Vec3 centre, Vec3 half) {
    return (Aabb){v3_sub(centre, half), v3_add(centre, half)};
}
static inline Aabb aabb_union(Aabb a, Aabb b) { return (Aabb){v3_min(a.min, b.min), v3_max(a.max, b.max)}; }
static inline Aabb aabb_with_point(Aabb a, Vec3 p) { return (Aabb){v3_min(a.min, p), v3_max(a.max, p)}; }
static inline Aabb aabb_expanded(Aabb a, float by) {
    return (Aabb){v3_sub(a.min, v3_splat(by)), v3_add(a.max, v3_splat(by))};
}
static inline Aabb aabb_swept(Aabb a, Vec3 travel) {
    return (Aabb){v3_add(a.min, v3_min(travel, v3_splat(0))), v3_add(a.max, v3_max(travel, v3_splat(0)))};
}
static inline Vec3 aabb_centre(Aabb a) { return v3_scale(v3_add(a.min, a.max), 0.5F); }
static inline Vec3 aabb_half(Aabb a) { return v3_scale(v3_sub(a.max, a.min), 0.5F); }
static inline bool aabb_overlaps(const Aabb *a, const Aabb *b) {
    return (a->min.x <= b->max.x) & (a->max.x >= b->min.x) & (a->min.y <= b->max.y) & (a->max.y >= b->min.y) &
           (a->min.z <= b->max.z) & (a->max.z >= b->min.z);
}
static inline bool aabb_contains(const Aabb *outer, const Aabb *inner) {
    return (outer->min.x <= inner->min.x) & (outer->max.x >= inner->max.x) & (outer->min.y <= inner->min.y) &
           (outer->max.y >= inner->max.y) & (outer->min.z <= inner->min.z) & (outer->max.z >= inner->max.z);
}
// The box round a placed box, and round a box of the world as the placed shape sees it.
INTERNAL Aabb aabb_transformed(Aabb local, const Transform *t);
INTERNAL Aabb aabb_inverse_transformed(Aabb box, const Transform *t);

#endif
