// What all joints share: two anchors that rotate with their bodies.
#ifndef DYNAMICS_JOINTS_ANCHORS_WIDE_H
#define DYNAMICS_JOINTS_ANCHORS_WIDE_H

#include "dynamics/joints/joint_block.h"
#include "dynamics/solver/prefetch.wide.h"

// The frames in which the solver keeps both bodies' angular velocities: see SolverPose.
typedef struct JointEnds {
    Wide4 frames[2]; // only if some body of the block is slender
    bool slender;
} JointEnds;

ALWAYS_INLINE void gather_frames(const Solver *solver, const Lanes *lanes, uint32_t lane, bool slender,
                                 JointEnds *ends) {
    ends->slender = slender;
    if (!slender) return;
    UNROLL for (uint32_t side = 0; side < 2; side++) ends->frames[side] =
        GATHER_POSE(solver, lanes->solver_bodies[side] + lane, frame);
}

ALWAYS_INLINE Wide3 to_solver_frame(const JointEnds *ends, uint32_t side, Wide3 v) {
    return ends->slender ? wq_rotate(wq_inverse(ends->frames[side]), v) : v;
}

ALWAYS_INLINE WideVelocity from_solver_frame(const JointEnds *ends, uint32_t side, WideVelocity own) {
    return (WideVelocity){own.linear, ends->slender ? wq_rotate(ends->frames[side], own.angular) : own.angular};
}

ALWAYS_INLINE WideVelocity world_velocity(const Lanes *lanes, uint32_t lane, const JointEnds *ends, uint32_t side) {
    return from_solver_frame(ends, side, gather_velocity(lanes, side, lane));
}

// While the warm start is being applied, the solver's velocities mean nothing.
ALWAYS_INLINE WideVelocity settled_velocity(const Solver *solver, const Lanes *lanes, uint32_t lane,
                                            const JointEnds *ends, uint32_t side) {
    return solver->pass == PASS_PREPARE ? gather_start_velocity(solver, lanes, side, lane)
                                        : world_velocity(lanes, lane, ends, side);
}

ALWAYS_INLINE WideSymmetric world_inertia(const Anchors *anchors, uint32_t lane, const JointEnds *ends, uint32_t side) {
    WideSymmetric inertia = side_inertia(&anchors->sides[side], lane);
    return ends->slender ? ws_rotate(inertia, wq_axes(ends->frames[side])) : inertia;
}

ALWAYS_INLINE void load_anchors(const Solver *solver, Anchors *anchors, const Lanes *lanes, uint32_t lane) {
    Wide3 centres[2], arms[2], errors[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const float *const *bodies = anchors->bodies[side] + lane;
        Wide3 anchor =
            side ? GATHER3(lanes->records + lane, Joint, anchor_b) : GATHER3(lanes->records + lane, Joint, anchor_a);
        arms[side] =
            wq_rotate(GATHER4(bodies, Body, transform.rotation), w3_sub(anchor, GATHER3(bodies, Body, local_centre)));
        SET_ROW3_OF(anchors, first_arms[side], arms[side]);
        SET_ROW3_OF(anchors, turning[side], w3_zero());
        load_side_masses(solver, &anchors->sides[side], lanes->solver_bodies[side] + lane, lane);
        centres[side] = GATHER3(bodies, Body, centre);
        errors[side] = w3_of(GATHER_POSE(solver, lanes->solver_bodies[side] + lane, centre_error));
    }
    // In this order, so that the large terms of an anchor far out in the world cancel exactly.
    Wide3 apart = w3_add(w3_sub(w3_sub(centres[1], centres[0]), arms[0]), arms[1]);
    SET_ROW3_OF(anchors, first_apart, w3_add(apart, w3_sub(errors[1], errors[0])));
    SET_ROW3_OF(anchors, total, w3_zero());
    SET_ROW_OF(anchors, method, w_splat(solver->may_be_exact ? METHOD_SWEPT : METHOD_REFINED));
}

typedef struct AnchorPose {
    Wide4 rotations[2]; // since the start of the step
    Wide3 arms[2];
    Wide3 apart; // from a's anchor to b's
} AnchorPose;

ALWAYS_INLINE AnchorPose pose_anchors(const Solver *solver, const Anchors *anchors, const Lanes *lanes, uint32_t lane,
                                      const JointEnds *ends) {
    if (solver->pass == PASS_PREPARE)
        return (AnchorPose){{wq_identity(), wq_identity()},
                            {ROW3_OF(anchors, first_arms[0]), ROW3_OF(anchors, first_arms[1])},
                            ROW3_OF(anchors, first_apart)};
    AnchorPose pose;
    Wide3 moved[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        float *const *rows = lanes->solver_bodies[side] + lane;
        Wide3 first_arm = ROW3_OF(anchors, first_arms[side]);
        pose.rotations[side] = GATHER_POSE(solver, rows, rotation);
        if (ends->slender) pose.rotations[side] = wq_mul(ends->frames[side], pose.rotations[side]);
        pose.arms[side] = wq_rotate(pose.rotations[side], first_arm);
        moved[side] = w3_add(GATHER3(rows, SolverBody, translation), w3_sub(pose.arms[side], first_arm));
    }
    pose.apart = w3_add(w3_sub(moved[1], moved[0]), ROW3_OF(anchors, first_apart));
    return pose;
}

// How far a joint's bodies may turn before its mass matrix, of this condition number, must be factored again.
ALWAYS_INLINE Wide turn_allowed(Wide condition) {
    Wide half_angle = w_div(w_splat(STALE_MASS_ERROR / 2), w_max(condition, w_splat(1)));
    return w_mul(half_angle, half_angle);
}

// `allowed` is the square of the sine of half an angle.
ALWAYS_INLINE Mask has_turned_past(const Wide4 rotations[2], Wide allowed) {
    Wide3 a = w3_of(rotations[0]), b = w3_of(rotations[1]);
    return w_greater(w_max(w3_dot(a, a), w3_dot(b, b)), allowed);
}

// Anchors move on arcs. Allowing for their centripetal acceleration makes a substep end with the joint closed, as in
// RATTLE (Andersen, 1983), which is what keeps a pendulum's energy. A slender body's twist swings with its frame.
ALWAYS_INLINE Wide3 centripetal(const Solver *solver, const Lanes *lanes, uint32_t lane, const JointEnds *ends,
                                uint32_t side, Wide3 spin, Wide3 arm) {
    Wide3 inward = w3_cross(spin, w3_cross(spin, arm));
    if (!ends->slender) return inward;
    Wide3 axis =
        wq_rotate(ends->frames[side], w3_of(GATHER_POSE(solver, lanes->solver_bodies[side] + lane, long_axis)));
    return w3_add_scaled(inward, w3_cross(w3_cross(spin, axis), arm), w3_dot(spin, axis));
}

// Applies an impulse to b, or its opposite to a. The angular impulse is in that side's solver frame.
ALWAYS_INLINE void apply_to_side(const Lanes *lanes, const Anchors *anchors, uint32_t lane, uint32_t side,
                                 Wide3 impulse, Wide3 turning) {
    change_velocity(lanes, side, lane, side_response(&anchors->sides[side], lane, impulse, turning));
}

// b's motion against a's, at the anchors.
ALWAYS_INLINE WideVelocity anchors_parting(const Lanes *lanes, const Anchors *anchors, uint32_t lane,
                                           const JointEnds *ends) {
    WideVelocity at[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        at[side] = world_velocity(lanes, lane, ends, side);
        at[side].linear = velocity_at(at[side], ROW3_OF(anchors, sides[side].arm));
    }
    return velocity_minus(at[1], at[0]);
}

// The inverse of a pivot in L D L^T. It is zero where rounding has left nothing of the row, as when the bodies' own
// locks already do the joint's work. `trace` is that of the three rows of its kind.
ALWAYS_INLINE Wide inverse_pivot(Wide pivot, Wide diagonal, Wide trace) {
    Wide least = w_add_mul(w_add_mul(w_splat(1e-30F), diagonal, w_splat(2e-6F)), trace, w_splat(1e-7F));
    return w_select(w_greater(pivot, least), w_div(w_splat(1), pivot), w_zero());
}

ALWAYS_INLINE Mask solved_by(const Anchors *anchors, uint32_t lane, uint32_t method) {
    return w_equal(ROW_OF(anchors, method), w_splat((float)method));
}

typedef struct WideSoftness {
    Wide rate, mass_scale;
} WideSoftness;

// A joint that is solved exactly is not soft, and its error is closed apart from the velocity.
ALWAYS_INLINE WideSoftness joint_softness(const Solver *solver, const Anchors *anchors, uint32_t lane) {
    WideSoftness rigid = {w_zero(), w_splat(1)},
                 soft = {w_splat(solver->joint.rate), w_splat(solver->joint.mass_scale)};
    if (solver->pass != PASS_SOLVE || !solver->exact) return solver->pass == PASS_SOLVE ? soft : rigid;
    Mask exact = solved_by(anchors, lane, METHOD_EXACT);
    return (WideSoftness){w_select(exact, rigid.rate, soft.rate), w_select(exact, rigid.mass_scale, soft.mass_scale)};
}

#endif
