// Gyroscopic motion, once in a step. Euler's equations are I w' = -w x I w along the body's axes. For a slender body
// they are solved along axes that swing with it but don't twist, which adds I (twist x w) and leaves little to solve.
#ifndef DYNAMICS_SOLVER_GYROSCOPIC_INL
#define DYNAMICS_SOLVER_GYROSCOPIC_INL

#include "dynamics/solver/rotation.wide.h"

typedef struct FreeSpin {
    WideSymmetric inertia;
    Wide3 spin, twist; // along the body's axes; the twist is zero unless it is slender
} FreeSpin;

// One step of Newton's method towards the change of spin by the implicit midpoint rule.
ALWAYS_INLINE Wide3 refine_precession(const FreeSpin *body, Wide3 change, float seconds) {
    WideSymmetric inertia = body->inertia;
    Wide3 middle = w3_add_scaled(body->spin, change, w_splat(0.5F)), half = w3_scale(middle, w_splat(seconds / 2));
    Wide3 momentum = ws_apply(inertia, middle), m = w3_scale(momentum, w_splat(seconds / 2));
    Wide3 t = w3_scale(body->twist, w_splat(seconds / 2)), twisted = w3_cross(w3_add(t, t), middle);
    Wide3 excess =
        w3_add_scaled(ws_apply(inertia, w3_sub(change, twisted)), w3_cross(middle, momentum), w_splat(seconds));
    // The columns of the Jacobian: I + half x I - m x - I t x.
    Wide3 x = {inertia.xx, inertia.xy, inertia.xz}, y = {inertia.xy, inertia.yy, inertia.yz},
          z = {inertia.xz, inertia.yz, inertia.zz};
    Wide3 by_x = w3_add(w3_add(x, w3_cross(half, x)), (Wide3){w_zero(), w_negate(m.z), m.y});
    Wide3 by_y = w3_add(w3_add(y, w3_cross(half, y)), (Wide3){m.z, w_zero(), w_negate(m.x)});
    Wide3 by_z = w3_add(w3_add(z, w3_cross(half, z)), (Wide3){w_negate(m.y), m.x, w_zero()});
    by_x = w3_sub(w3_add_scaled(by_x, z, t.y), w3_scale(y, t.z));
    by_y = w3_sub(w3_add_scaled(by_y, x, t.z), w3_scale(z, t.x));
    by_z = w3_sub(w3_add_scaled(by_z, y, t.x), w3_scale(x, t.y));
    WideAxes adjugate = {w3_cross(by_y, by_z), w3_cross(by_z, by_x), w3_cross(by_x, by_y)};
    return w3_sub(change, w3_scale(axes_apply_back(adjugate, excess), w_inverse_or_zero(w3_dot(by_x, adjugate.x))));
}

ALWAYS_INLINE Wide spin_energy(WideSymmetric inertia, Wide4 rotation, Wide3 spin) {
    Wide3 own = wq_rotate(wq_inverse(rotation), spin);
    return w3_dot(own, ws_apply(inertia, own));
}

// A body's rotation at the start of the step, the same after the swing of its long axis, and at the end.
typedef struct StepRotations {
    Wide4 start, swung, end;
} StepRotations;

// From the solver's angular velocity to the world's at the end of the step. The solver weighed each impulse by the
// inertia at the start, and what error there is may only take energy away.
ALWAYS_INLINE Wide3 precess(float *const *rigids, Wide3 long_axis, Wide3 solver_spin, const StepRotations *rotations,
                            float seconds) {
    Mask turning = w_greater(w3_dot(solver_spin, solver_spin), w_splat(MIN_PRECESSING_SPIN * MIN_PRECESSING_SPIN));
    if (!m_bits(turning)) return solver_spin;
    WideSymmetric inertia = ws_gather((const float *const *)rigids, FLOAT_AT(Rigid, inertia));
    // A ball or a cube turns alike about every axis.
    Wide uneven = w_add(w_add(w_abs(w_sub(inertia.xx, inertia.yy)), w_abs(w_sub(inertia.xx, inertia.zz))),
                        w_add(w_add(w_abs(inertia.xy), w_abs(inertia.xz)), w_abs(inertia.yz)));
    turning = m_and(turning, w_greater(uneven, w_mul(inertia.xx, w_splat(1e-6F))));
    if (!m_bits(turning)) return solver_spin;
    // Only the ratios of the moments matter, and their cubes must not overflow.
    inertia = ws_scale(inertia, w_div(w_splat(1), w_add(w_add(inertia.xx, inertia.yy), inertia.zz)));
    Wide3 change = w3_zero();
    Mask slender = is_slender(long_axis);
    Wide3 own = wq_rotate(wq_inverse(wq_select(slender, rotations->start, rotations->end)), solver_spin);
    FreeSpin body = {inertia, own, w3_scale(long_axis, w3_dot(own, long_axis))};
    for (uint32_t round = 0; round < 2; round++) change = refine_precession(&body, change, seconds);
    Wide4 axes = wq_select(slender, rotations->swung, rotations->end);
    Wide3 plain = w3_select(slender, wq_rotate(axes, own), solver_spin), spin = w3_add(plain, wq_rotate(axes, change));

    Wide allowed = spin_energy(inertia, rotations->start, solver_spin),
         after = spin_energy(inertia, rotations->end, spin);
    Mask converged = w_less(after, w_mul(allowed, w_splat(4)));
    spin = w3_select(converged, spin, plain);
    after = w_select(converged, after, spin_energy(inertia, rotations->end, plain));
    Wide scale =
        w_select(w_greater(after, w_mul(allowed, w_splat(1.000002F))), w_sqrt(w_div(allowed, after)), w_splat(1));
    return w3_select(turning, w3_scale(spin, scale), solver_spin);
}

#endif
