// Works out a general joint's six rows at the bodies' present poses: their axes, errors and mass matrix.
#ifndef DYNAMICS_JOINTS_JOINT_ROWS_INL
#define DYNAMICS_JOINTS_JOINT_ROWS_INL

#include "dynamics/joints/anchors.wide.h"

enum { FIRST_TURNING_ROW = 3 };

// Rows are driven from the first sliding or the first turning one.
ALWAYS_INLINE uint32_t first_driven_row(const JointBlock *block) {
    return block->lanes.kind == CONSTRAINT_SLIDING_JOINT ? 0 : FIRST_TURNING_ROW;
}

ALWAYS_INLINE uint32_t below_diagonal(uint32_t row, uint32_t column) { return row * (row - 1) / 2 + column; }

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

ALWAYS_INLINE Wide4 joint_frame(const JointBlock *block, uint32_t lane, uint32_t side, Wide4 turn) {
    return wq_mul(turn, w4_of(ROW3(frames[side]), ROW(frames[side][3])));
}

// A ball joint's rows are its twist, its swing, and what is left; other joints turn about a's own axes.
ALWAYS_INLINE void aim_turning_rows(JointBlock *block, uint32_t lane, Wide4 frame_a, Wide4 frame_b, WideAxes axes) {
    Wide4 between = wq_mul(w4_of(w3_negate(w3_of(frame_a)), frame_a.w), frame_b);
    Wide twist = doubled_angle(w_select(w_less(between.w, w_zero()), w_negate(between.x), between.x), w_abs(between.w));
    Wide3 axis_b = wq_axes(frame_b).x, lean = w3_cross(axes.x, axis_b);
    w3_store(block->errors + FIRST_TURNING_ROW, lane, (Wide3){twist, w3_dot(lean, axes.y), w3_dot(lean, axes.z)});
    Mask ball = w_greater(ROW(is_ball), w_zero());
    if (block->lanes.kind == CONSTRAINT_TURNING_JOINT)
        SET_ROW(drives[0].coordinate, w_select(ball, twist, continue_angle(ROW(drives[0].coordinate), twist)));
    if (block->lanes.points > 1) {
        Wide3 halfway = w3_unit_or(w3_add(axes.x, axis_b), axes.z), swing_axis = w3_unit_or(lean, axes.y);
        Wide cosine = w_sqrt(w_add_mul(w_mul(between.x, between.x), between.w, between.w));
        SET_ROW(drives[1].coordinate,
                doubled_angle(w_sqrt(w_add_mul(w_mul(between.y, between.y), between.z, between.z)), cosine));
        // The twist grows without bound as the swing nears a half turn.
        Wide3 twist_axis = w3_scale(halfway, w_div(w_splat(1), w_max(cosine, w_splat(0.1F))));
        axes = (WideAxes){w3_select(ball, twist_axis, axes.x), w3_select(ball, swing_axis, axes.y),
                          w3_select(ball, w3_cross(halfway, swing_axis), axes.z)};
    }
    w3_store(block->axes[3], lane, axes.x);
    w3_store(block->axes[4], lane, axes.y);
    w3_store(block->axes[5], lane, axes.z);
}

ALWAYS_INLINE void aim_joint_rows(JointBlock *block, uint32_t lane) {
    AnchorPose pose = pose_anchors(&block->anchors, &block->lanes, lane);
    Wide4 frame_a = joint_frame(block, lane, 0, pose.turns[0]);
    WideAxes axes = wq_axes(frame_a);
    aim_turning_rows(block, lane, frame_a, joint_frame(block, lane, 1, pose.turns[1]), axes);
    if (block->lanes.kind == CONSTRAINT_SLIDING_JOINT) {
        // A slider's a is held where b's anchor now is.
        Mask distance = w_greater(ROW(is_distance), w_zero());
        axes.x = w3_select(distance, w3_unit_or(pose.apart, axes.x), axes.x);
        pose.arms[0] = w3_select(distance, pose.arms[0], w3_add(pose.arms[0], pose.apart));
        SET_ROW(drives[0].coordinate, w3_dot(pose.apart, axes.x));
    }
    Wide3 errors = axes_apply_back(axes, pose.apart);
    w3_store(block->errors, lane, (Wide3){w_sub(errors.x, ROW(rest_length)), errors.y, errors.z});
    w3_store(block->axes[0], lane, axes.x);
    w3_store(block->axes[1], lane, axes.y);
    w3_store(block->axes[2], lane, axes.z);
    w3_store(block->anchors.sides[0].arm, lane, pose.arms[0]);
    w3_store(block->anchors.sides[1].arm, lane, pose.arms[1]);
}

ALWAYS_INLINE void joint_mass_matrix(const JointBlock *block, uint32_t lane, Wide k[JOINT_ROWS][JOINT_ROWS]) {
    const Side *sides = block->anchors.sides;
    WideSymmetric inertia_a = side_inertia(&sides[0], lane), inertia_b = side_inertia(&sides[1], lane);
    Wide3 mass = w3_add(W3_LOAD(sides[0].inverse_mass, lane), W3_LOAD(sides[1].inverse_mass, lane));
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        // What a unit impulse along row i does, as seen along each later row.
        Wide3 axis = ROW3(axes[i]), spin, velocity = axis;
        if (i < FIRST_TURNING_ROW) {
            Wide3 arm_a = W3_LOAD(sides[0].arm, lane), arm_b = W3_LOAD(sides[1].arm, lane);
            Wide3 spin_a = ws_apply(inertia_a, w3_cross(arm_a, axis)),
                  spin_b = ws_apply(inertia_b, w3_cross(arm_b, axis));
            velocity = w3_add(w3_mul(mass, axis), w3_add(w3_cross(spin_a, arm_a), w3_cross(spin_b, arm_b)));
            spin = w3_add(spin_a, spin_b);
        } else {
            spin = ws_apply(ws_add(inertia_a, inertia_b), axis);
        }
        UNROLL for (uint32_t j = i; j < JOINT_ROWS; j++) k[i][j] = k[j][i] =
            w3_dot(ROW3(axes[j]), j < FIRST_TURNING_ROW ? velocity : spin);
    }
}

// L D L^T of the locked rows alone: a free row gets an inverse pivot of zero, which takes it out of every sum.
ALWAYS_INLINE void factor_locked_rows(JointBlock *block, uint32_t lane, Wide k[JOINT_ROWS][JOINT_ROWS]) {
    Wide left[JOINT_ROWS][JOINT_ROWS];
    UNROLL for (uint32_t j = 0; j < JOINT_ROWS; j++) {
        UNROLL for (uint32_t i = j; i < JOINT_ROWS; i++) {
            left[i][j] = k[i][j];
            UNROLL for (uint32_t m = 0; m < j; m++) left[i][j] =
                w_sub_mul(left[i][j], left[i][m], ROW(lower[below_diagonal(j, m)]));
        }
        Wide pivot = w_mul(inverse_pivot(left[j][j], k[j][j]), ROW(locked[j]));
        SET_ROW(pivots[j], pivot);
        UNROLL for (uint32_t i = j + 1; i < JOINT_ROWS; i++)
            SET_ROW(lower[below_diagonal(i, j)], w_mul(left[i][j], pivot));
    }
}

// Turns speeds along the rows into the impulses along the locked rows that would cause them.
ALWAYS_INLINE void solve_locked_rows(const JointBlock *block, uint32_t lane, Wide x[JOINT_ROWS]) {
    UNROLL for (uint32_t i = 1; i < JOINT_ROWS; i++) {
        UNROLL for (uint32_t j = 0; j < i; j++) x[i] = w_sub_mul(x[i], ROW(lower[below_diagonal(i, j)]), x[j]);
    }
    UNROLL for (uint32_t back = 0; back < JOINT_ROWS; back++) {
        uint32_t i = JOINT_ROWS - 1 - back;
        x[i] = w_mul(x[i], ROW(pivots[i]));
        UNROLL for (uint32_t j = i + 1; j < JOINT_ROWS; j++) x[i] =
            w_sub_mul(x[i], ROW(lower[below_diagonal(j, i)]), x[j]);
    }
}

// A driven row's mass is that of the whole jointed motion (a Schur complement), so one pass settles a motor or limit.
static void refresh_joint_rows(JointBlock *block, uint32_t lane) {
    Wide k[JOINT_ROWS][JOINT_ROWS];
    aim_joint_rows(block, lane);
    joint_mass_matrix(block, lane, k);
    factor_locked_rows(block, lane, k);
    for (uint32_t d = 0; d < block->lanes.points; d++) {
        uint32_t row = first_driven_row(block) + d;
        Wide held[JOINT_ROWS], inverse_mass = k[row][row];
        UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) SET_ROW(drives[d].coupling[i], held[i] = k[row][i]);
        solve_locked_rows(block, lane, held);
        UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
            SET_ROW(drives[d].reaction[i], held[i]);
            inverse_mass = w_sub_mul(inverse_mass, k[row][i], held[i]);
        }
        SET_ROW(drives[d].mass, w_mul(inverse_pivot(inverse_mass, k[row][row]), w_sub(w_splat(1), ROW(locked[row]))));
    }
}

#endif
