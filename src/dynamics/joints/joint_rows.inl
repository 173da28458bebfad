// Works out a joint's six rows at the bodies' present poses: their axes, coordinates and mass matrix.
#ifndef DYNAMICS_JOINTS_JOINT_ROWS_INL
#define DYNAMICS_JOINTS_JOINT_ROWS_INL

#include "dynamics/joints/anchors.wide.h"

// What a register of joints carries from one stage of a pass to the next.
typedef struct JointPass {
    JointEnds ends;
    WideVelocity parting; // b's motion against a's, at the anchors
    Wide4 between;        // b's frame in a's
    WideAxes axes;        // of a's frame
    Wide3 axis_b;
    Wide mass_matrix[JOINT_ROWS][JOINT_ROWS];
    Wide traces[2];                                       // of its linear rows, and of its angular ones
    Wide scaled_lower[JOINT_ROWS * (JOINT_ROWS - 1) / 2]; // its L D
    Wide speeds[JOINT_ROWS], changes[JOINT_ROWS];         // along the rows, and of their impulses
    WideSoftness softness;
} JointPass;

#define EACH_JOINT_PASS(pass, passes) EACH_PASS(JointPass, pass, passes)

// Twice the angle of the point (cosine, sine), for a cosine that is not negative. Halving the angle twice leaves a
// tangent under 0.42, where the series is good to a float's last place.
ALWAYS_INLINE Wide doubled_angle(Wide sine, Wide cosine) {
    Wide t = w_div(sine, w_max(w_add(cosine, w_sqrt(w_add_mul(w_mul(sine, sine), cosine, cosine))), w_splat(1e-18F)));
    t = w_div(t, w_add(w_splat(1), w_sqrt(w_add_mul(w_splat(1), t, t))));
    Wide square = w_mul(t, t), sum = w_splat(8.0F / 13);
    UNROLL for (int odd = 11; odd > 0; odd -= 2) sum = w_sub_mul(w_splat(8.0F / (float)odd), square, sum);
    return w_mul(t, sum);
}

ALWAYS_INLINE Wide3 w3_unit_or(Wide3 v, Wide3 fallback) {
    Wide length = w3_length(v);
    return w3_select(w_greater(length, w_splat(1e-6F)), w3_scale(v, w_div(w_splat(1), length)), fallback);
}

// The angle that is `wrapped` plus whole turns, and nearest to `before`.
ALWAYS_INLINE Wide continue_angle(Wide before, Wide wrapped) {
    // Adding 1.5 * 2^23 rounds to a whole number.
    const Wide rounder = w_splat(12582912.0F);
    Wide turns = w_sub(w_add(w_mul(w_sub(before, wrapped), w_splat(0.5F / THUD_PI)), rounder), rounder);
    return w_add_mul(wrapped, turns, w_splat(2 * THUD_PI));
}

ALWAYS_INLINE WideAxes row_axes(const JointBlock *block, uint32_t lane, uint32_t first) {
    return (WideAxes){ROW3(axes[first]), ROW3(axes[first + 1]), ROW3(axes[first + 2])};
}

// Swing-twist decomposition. The swing's coordinates are its rotation vector along a's y and z, and each row's axis is
// the gradient of its coordinate. Those grow without bound as the swing nears a half turn, and are cut short.
ALWAYS_INLINE WideAxes aim_swinging_rows(JointBlock *block, uint32_t lane, Wide4 between, WideAxes axes, Wide3 axis_b) {
    Wide cosine = w_sqrt(w_add_mul(w_mul(between.x, between.x), between.w, between.w));
    Wide sine = w_sqrt(w_add_mul(w_mul(between.y, between.y), between.z, between.z));
    Wide angle = doubled_angle(sine, cosine);
    Wide3 along = w3_unit_or(w3_cross(axes.x, axis_b), axes.y);
    Wide y = w3_dot(along, axes.y), z = w3_dot(along, axes.z);
    Wide gain = w_div(w_max(angle, w_splat(1e-6F)), w_max(w_mul(w_add(sine, sine), cosine), w_splat(1e-6F)));
    Wide3 round = w3_scale(w3_cross(axis_b, along), w_min(gain, w_splat(2)));
    SET_ROW(errors[SWING_ROW], w_mul(angle, y));
    SET_ROW(errors[SWING_ROW + 1], w_mul(angle, z));
    SET_ROW(swing_direction[0], y);
    SET_ROW(swing_direction[1], z);
    if (block->lanes.limits >> CONE_ROW) SET_ROW(driven[CONE_ROW].coordinate, angle);
    Wide3 halfway = w3_unit_or(w3_add(axes.x, axis_b), axes.z);
    WideAxes rows = {w3_scale(halfway, w_div(w_splat(1), w_max(cosine, w_splat(0.1F)))),
                     w3_sub(w3_scale(along, y), w3_scale(round, z)), w3_add_scaled(w3_scale(along, z), round, y)};
    if (!(block->lanes.options & LANES_DRIVE)) return rows;
    // A drive with nothing else on these rows must work in every pose.
    Mask plain = w_greater(ROW(cartesian), w_zero());
    return (WideAxes){w3_select(plain, axes.x, rows.x), w3_select(plain, axes.y, rows.y),
                      w3_select(plain, axes.z, rows.z)};
}

ALWAYS_INLINE void measure_twist(JointBlock *block, uint32_t lane, Wide4 between) {
    Wide twist = doubled_angle(w_select(w_less(between.w, w_zero()), w_negate(between.x), between.x), w_abs(between.w));
    SET_ROW(errors[TWIST_ROW], twist);
    SET_ROW(twist, w_select(w_greater(ROW(counts_turns), w_zero()), continue_angle(ROW(twist), twist), twist));
}

ALWAYS_INLINE void aim_angular_rows(JointBlock *block, uint32_t lane, const JointPass *pass) {
    WideAxes axes = pass->axes;
    if (block->lanes.kind == CONSTRAINT_SWINGING_JOINT) {
        axes = aim_swinging_rows(block, lane, pass->between, axes, pass->axis_b);
    } else {
        Wide3 lean = w3_cross(axes.x, pass->axis_b);
        SET_ROW(errors[SWING_ROW], w3_dot(lean, axes.y));
        SET_ROW(errors[SWING_ROW + 1], w3_dot(lean, axes.z));
    }
    SET_ROW3(axes[TWIST_ROW], axes.x);
    SET_ROW3(axes[SWING_ROW], axes.y);
    SET_ROW3(axes[SWING_ROW + 1], axes.z);
}

// a is held where b's anchor now is. The curvature has the Coriolis term of an anchor that slides in a rotating frame.
// Gives b's motion against a's there.
ALWAYS_INLINE WideVelocity aim_linear_rows(const Solver *solver, JointBlock *block, uint32_t lane,
                                           const JointEnds *ends, const AnchorPose *pose, WideAxes axes) {
    Mask distance = w_greater(ROW(is_distance), w_zero());
    if (m_bits(distance)) axes.x = w3_select(distance, w3_unit_or(pose->apart, axes.x), axes.x);
    Wide3 errors = axes_apply_back(axes, pose->apart), arm_a = w3_add(pose->arms[0], pose->apart);
    SET_ROW3(errors, (Wide3){w_sub(errors.x, ROW(rest_length)), errors.y, errors.z});
    SET_ROW3(axes[0], axes.x);
    SET_ROW3(axes[1], axes.y);
    SET_ROW3(axes[2], axes.z);
    SET_ROW3(anchors.sides[0].arm, arm_a);
    SET_ROW3(anchors.sides[1].arm, pose->arms[1]);

    WideVelocity a = settled_velocity(solver, &block->lanes, lane, ends, 0),
                 b = settled_velocity(solver, &block->lanes, lane, ends, 1);
    WideVelocity parting = {w3_sub(velocity_at(b, pose->arms[1]), velocity_at(a, arm_a)), w3_sub(b.angular, a.angular)};
    Wide3 coriolis = w3_cross(a.angular, parting.linear);
    Wide3 bend = w3_sub(w3_sub(centripetal(solver, &block->lanes, lane, ends, 1, b.angular, pose->arms[1]),
                               centripetal(solver, &block->lanes, lane, ends, 0, a.angular, arm_a)),
                        w3_add(coriolis, coriolis));
    bend = w3_scale(axes_apply_back(axes, bend), w_splat(solver->seconds / 2));
    SET_ROW3(curvature, w3_select(distance, w3_zero(), bend));
    return parting;
}

// Gives whether any has turned too far for the factors of the step's start.
ALWAYS_INLINE bool follow_bodies(const Solver *solver, JointBlock *block, uint32_t lane, JointPass *pass) {
    AnchorPose pose = pose_anchors(solver, &block->anchors, &block->lanes, lane, &pass->ends);
    Wide4 frames[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) frames[side] =
        wq_mul(pose.rotations[side], w4_of(ROW3(frames[side]), ROW(frames[side][3])));
    pass->between = wq_mul(wq_inverse(frames[0]), frames[1]);
    pass->axis_b = wq_axes(frames[1]).x;
    pass->axes = wq_axes(frames[0]);
    pass->parting = aim_linear_rows(solver, block, lane, &pass->ends, &pose, pass->axes);
    return solver->pass == PASS_PREPARE || m_bits(has_turned_past(pose.rotations, ROW(anchors.max_turn)));
}

// The rotation vector, in the world, by which b is past the pose of its drive.
ALWAYS_INLINE Wide3 turn_past_drive(const JointBlock *block, uint32_t lane, const JointPass *pass) {
    Wide4 past = wq_mul(pass->between, wq_inverse(w4_of(ROW3(drive_rotation), ROW(drive_rotation[3]))));
    Wide sine = w3_length(w3_of(past)), gain = w_mul(doubled_angle(sine, w_abs(past.w)), w_inverse_or_zero(sine));
    return axes_apply(pass->axes, w3_scale(w3_of(past), w_select(w_less(past.w, w_zero()), w_negate(gain), gain)));
}

// J M^-1 J^T
ALWAYS_INLINE void joint_mass_matrix(const JointBlock *block, uint32_t lane, JointPass *pass) {
    const JointEnds *ends = &pass->ends;
    Wide(*k)[JOINT_ROWS] = pass->mass_matrix;
    WideSymmetric inertia_a = world_inertia(&block->anchors, lane, ends, 0),
                  inertia_b = world_inertia(&block->anchors, lane, ends, 1);
    Wide3 mass = w3_add(ROW3(anchors.sides[0].inverse_mass), ROW3(anchors.sides[1].inverse_mass));
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        // What a unit impulse along row i does, as seen along each later row.
        Wide3 axis = ROW3(axes[i]), spin, velocity = axis;
        if (i < TWIST_ROW) {
            Wide3 arm_a = ROW3(anchors.sides[0].arm), arm_b = ROW3(anchors.sides[1].arm);
            Wide3 spin_a = ws_apply(inertia_a, w3_cross(arm_a, axis)),
                  spin_b = ws_apply(inertia_b, w3_cross(arm_b, axis));
            velocity = w3_add(w3_mul(mass, axis), w3_add(w3_cross(spin_a, arm_a), w3_cross(spin_b, arm_b)));
            spin = w3_add(spin_a, spin_b);
        } else {
            spin = ws_apply(ws_add(inertia_a, inertia_b), axis);
        }
        UNROLL for (uint32_t j = i; j < JOINT_ROWS; j++) k[i][j] = k[j][i] =
            w3_dot(ROW3(axes[j]), j < TWIST_ROW ? velocity : spin);
    }
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i += 3) pass->traces[i / 3] =
        w_add(w_add(k[i][i], k[i + 1][i + 1]), k[i + 2][i + 2]);
}

// L D L^T of the locked rows alone: a free row gets an inverse pivot of zero, which takes it out of every sum. These
// are the columns of the linear rows or of the angular ones, from `first`, and the rows go up to `end`.
ALWAYS_INLINE void factor_three_rows(JointBlock *block, uint32_t lane, JointPass *pass, uint32_t first, uint32_t end) {
    Wide(*k)[JOINT_ROWS] = pass->mass_matrix, *scaled = pass->scaled_lower, trace = pass->traces[first / 3];
    UNROLL for (uint32_t j = first; j < first + 3; j++) {
        Wide left[JOINT_ROWS];
        UNROLL for (uint32_t i = j; i < end; i++) {
            left[i] = k[i][j];
            UNROLL for (uint32_t m = 0; m < j; m++) left[i] =
                w_sub_mul(left[i], ROW(lower[below_diagonal(i, m)]), scaled[below_diagonal(j, m)]);
        }
        Wide pivot = w_mul(inverse_pivot(left[j], k[j][j], trace), ROW(locked[j]));
        SET_ROW(pivots[j], pivot);
        UNROLL for (uint32_t i = j + 1; i < end; i++) {
            scaled[below_diagonal(i, j)] = left[i];
            SET_ROW(lower[below_diagonal(i, j)], w_mul(left[i], pivot));
        }
    }
}

ALWAYS_INLINE void factor_locked_rows(JointBlock *block, JointPass *passes) {
    if (!(block->lanes.options & LANES_LOCK_ANGLE)) {
        EACH_JOINT_PASS(pass, passes) factor_three_rows(block, lane, pass, 0, TWIST_ROW);
        return;
    }
    EACH_JOINT_PASS(pass, passes) factor_three_rows(block, lane, pass, 0, JOINT_ROWS);
    EACH_JOINT_PASS(pass, passes) factor_three_rows(block, lane, pass, TWIST_ROW, JOINT_ROWS);
}

ALWAYS_INLINE void solve_first_rows(const JointBlock *block, uint32_t lane, uint32_t end, Wide x[JOINT_ROWS]) {
    UNROLL for (uint32_t i = 1; i < end; i++) {
        UNROLL for (uint32_t j = 0; j < i; j++) x[i] = w_sub_mul(x[i], ROW(lower[below_diagonal(i, j)]), x[j]);
    }
    UNROLL for (uint32_t back = 0; back < end; back++) {
        uint32_t i = end - 1 - back;
        x[i] = w_mul(x[i], ROW(pivots[i]));
        UNROLL for (uint32_t j = end - 1; j > i; j--) x[i] = w_sub_mul(x[i], ROW(lower[below_diagonal(j, i)]), x[j]);
    }
    UNROLL for (uint32_t i = end; i < JOINT_ROWS; i++) x[i] = w_zero();
}

// Turns speeds along the rows into the impulses along the locked rows that would cause them.
ALWAYS_INLINE void solve_locked_rows(const JointBlock *block, uint32_t lane, Wide x[JOINT_ROWS]) {
    if (block->lanes.options & LANES_LOCK_ANGLE)
        solve_first_rows(block, lane, JOINT_ROWS, x);
    else
        solve_first_rows(block, lane, TWIST_ROW, x);
}

// The reverse, from the impulses that they have. A row that has no pivot counts for nothing.
ALWAYS_INLINE void speeds_of_locked_rows(const JointBlock *block, uint32_t lane, Wide x[JOINT_ROWS]) {
    uint32_t end = block->lanes.options & LANES_LOCK_ANGLE ? JOINT_ROWS : TWIST_ROW;
    Wide scaled[JOINT_ROWS];
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        x[i] = w_zero();
        if (i >= end) continue;
        Wide sum = w_mul(ROW(impulses[i]), ROW(locked[i]));
        UNROLL for (uint32_t j = i + 1; j < JOINT_ROWS; j++) if (j < end) sum =
            w_add_mul(sum, ROW(lower[below_diagonal(j, i)]), w_mul(ROW(impulses[j]), ROW(locked[j])));
        sum = scaled[i] = w_mul(sum, w_inverse_or_zero(ROW(pivots[i])));
        UNROLL for (uint32_t j = 0; j < i; j++) sum = w_add_mul(sum, ROW(lower[below_diagonal(i, j)]), scaled[j]);
        x[i] = w_mul(sum, ROW(locked[i]));
    }
}

#endif
