// A register of rotations, as matrices and as quaternions.
#ifndef SIMD_AXES_WIDE_H
#define SIMD_AXES_WIDE_H

#include "simd/wide.h"

typedef struct WideAxes {
    Wide3 x, y, z;
} WideAxes;

ALWAYS_INLINE WideAxes axes_splat(const Mat3 *m) { return (WideAxes){w3_splat(m->x), w3_splat(m->y), w3_splat(m->z)}; }
ALWAYS_INLINE WideAxes axes_abs(WideAxes m) { return (WideAxes){w3_abs(m.x), w3_abs(m.y), w3_abs(m.z)}; }
ALWAYS_INLINE WideAxes axes_transposed(WideAxes m) {
    return (WideAxes){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
ALWAYS_INLINE WideAxes axes_select(Mask mask, WideAxes yes, WideAxes no) {
    return (WideAxes){w3_select(mask, yes.x, no.x), w3_select(mask, yes.y, no.y), w3_select(mask, yes.z, no.z)};
}

ALWAYS_INLINE Wide3 axes_apply(WideAxes m, Wide3 v) {
    return w3_add_scaled(w3_add_scaled(w3_scale(m.x, v.x), m.y, v.y), m.z, v.z);
}
ALWAYS_INLINE Wide3 axes_apply_back(WideAxes m, Wide3 v) {
    return (Wide3){w3_dot(m.x, v), w3_dot(m.y, v), w3_dot(m.z, v)};
}

// The first eight floats of a Transform.
typedef struct WidePose {
    Wide3 position;
    Wide4 rotation;
    Wide scale_x;
} WidePose;

ALWAYS_INLINE WidePose gather_pose(const float *const *transforms) {
    _Static_assert(offsetof(Transform, rotation) == sizeof(Vec3), "they are read as one");
    Wide8 runs = w_gather8(transforms, 0);
    return (WidePose){w3_of(runs.low), {runs.low.w, runs.high.x, runs.high.y, runs.high.z}, runs.high.w};
}

ALWAYS_INLINE void scatter_pose(float *const *transforms, WidePose pose) {
    Wide4 q = pose.rotation;
    w_scatter8(transforms, 0, (Wide8){w4_of(pose.position, q.x), {q.y, q.z, q.w, pose.scale_x}});
}

ALWAYS_INLINE Wide4 wq_mul(Wide4 a, Wide4 b) {
    Wide3 v = w3_add(w3_add_scaled(w3_scale(w3_of(b), a.w), w3_of(a), b.w), w3_cross(w3_of(a), w3_of(b)));
    return w4_of(v, w_sub(w_mul(a.w, b.w), w3_dot(w3_of(a), w3_of(b))));
}

ALWAYS_INLINE Wide4 wq_normalize(Wide4 q) {
    Wide k = w_div(w_splat(1), w_sqrt(w_add_mul(w3_dot(w3_of(q), w3_of(q)), q.w, q.w)));
    return w4_of(w3_scale(w3_of(q), k), w_mul(q.w, k));
}

ALWAYS_INLINE Wide3 wq_rotate(Wide4 q, Wide3 v) {
    Wide3 t = w3_cross(w3_of(q), v);
    t = w3_add(t, t);
    return w3_add(w3_add_scaled(v, t, q.w), w3_cross(w3_of(q), t));
}

ALWAYS_INLINE Wide4 wq_inverse(Wide4 q) { return w4_of(w3_negate(w3_of(q)), q.w); }
ALWAYS_INLINE Wide4 wq_identity(void) { return w4_of(w3_zero(), w_splat(1)); }
ALWAYS_INLINE Wide4 wq_select(Mask mask, Wide4 yes, Wide4 no) {
    return w4_of(w3_select(mask, w3_of(yes), w3_of(no)), w_select(mask, yes.w, no.w));
}

ALWAYS_INLINE WideAxes wq_axes(Wide4 q) {
    Wide x = w_add(q.x, q.x), y = w_add(q.y, q.y), z = w_add(q.z, q.z), one = w_splat(1);
    Wide xx = w_mul(q.x, x), yy = w_mul(q.y, y), zz = w_mul(q.z, z), xy = w_mul(q.x, y), xz = w_mul(q.x, z);
    Wide yz = w_mul(q.y, z), wx = w_mul(q.w, x), wy = w_mul(q.w, y), wz = w_mul(q.w, z);
    return (WideAxes){{w_sub(one, w_add(yy, zz)), w_add(xy, wz), w_sub(xz, wy)},
                      {w_sub(xy, wz), w_sub(one, w_add(xx, zz)), w_add(yz, wx)},
                      {w_add(xz, wy), w_sub(yz, wx), w_sub(one, w_add(xx, yy))}};
}

#endif
