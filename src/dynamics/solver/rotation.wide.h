// Finite rotations from angular velocities.
#ifndef DYNAMICS_SOLVER_ROTATION_WIDE_H
#define DYNAMICS_SOLVER_ROTATION_WIDE_H

#include "dynamics/solver/rigid_math.wide.h"

// The rotation by a vector, not yet of unit length. The tangent is by its continued fraction, good past a half turn.
ALWAYS_INLINE Wide4 wq_from_short_vector(Wide3 rotation) {
    Wide3 half = w3_scale(rotation, w_splat(0.5F));
    Wide square = w3_dot(half, half);
    Wide cosine = w_add_mul(w_splat(1), square, w_sub(w_mul(square, w_splat(1.0F / 105)), w_splat(45.0F / 105)));
    return w4_of(w3_scale(half, w_sub_mul(w_splat(1), square, w_splat(10.0F / 105))), cosine);
}

// Good for two whole turns, as the square of the square of a quarter of it.
ALWAYS_INLINE Wide4 wq_from_vector(Wide3 rotation) {
    Wide4 q = wq_normalize(wq_from_short_vector(w3_scale(rotation, w_splat(0.25F))));
    UNROLL for (uint32_t i = 0; i < 2; i++) q =
        w4_of(w3_scale(w3_of(q), w_add(q.w, q.w)), w_sub(w_mul(q.w, q.w), w3_dot(w3_of(q), w3_of(q))));
    return q;
}

ALWAYS_INLINE Mask is_slender(Wide3 long_axis) { return w_greater(w3_dot(long_axis, long_axis), w_zero()); }

// The part of a rotation that swings a slender body's long axis; zero for any other body.
ALWAYS_INLINE Wide3 swing_of(Wide3 rotation, Wide3 long_axis) {
    Wide3 across = w3_sub(rotation, w3_scale(long_axis, w3_dot(rotation, long_axis)));
    return w3_select(is_slender(long_axis), across, w3_zero());
}

#endif
