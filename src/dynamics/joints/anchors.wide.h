// What all joints share: two anchors that turn with their bodies.
#ifndef DYNAMICS_JOINTS_ANCHORS_WIDE_H
#define DYNAMICS_JOINTS_ANCHORS_WIDE_H

#include "dynamics/solver/prefetch.wide.h"

typedef struct AnchorPose {
    Wide4 turns[2];
    Wide3 arms[2];
    Wide3 apart; // from a's anchor to b's
} AnchorPose;

ALWAYS_INLINE void load_anchors(Anchors *anchors, const Lanes *lanes, uint32_t lane) {
    Wide3 centres[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const float *const *bodies = lanes->bodies[side] + lane;
        Wide4 anchor =
            side ? GATHER(lanes->records + lane, Joint, anchor_b) : GATHER(lanes->records + lane, Joint, anchor_a);
        Wide3 arm = wq_rotate(GATHER(bodies, Body, transform.rotation),
                              w3_sub(w3_of(anchor), w3_of(GATHER(bodies, Body, local_centre))));
        w3_store(anchors->first_arms[side], lane, arm);
        w3_store(anchors->sides[side].arm, lane, arm);
        load_side_masses(&anchors->sides[side], bodies, lane);
        centres[side] = w3_of(GATHER(bodies, Body, centre));
    }
    w3_store(anchors->offset, lane, w3_sub(centres[1], centres[0]));
}

ALWAYS_INLINE AnchorPose pose_anchors(const Anchors *anchors, const Lanes *lanes, uint32_t lane) {
    AnchorPose pose;
    Wide3 ends[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        float *const *rows = lanes->solver_bodies[side] + lane;
        pose.turns[side] = GATHER(rows, SolverBody, rotation);
        pose.arms[side] = wq_rotate(pose.turns[side], W3_LOAD(anchors->first_arms[side], lane));
        ends[side] = w3_add(w3_of(GATHER(rows, SolverBody, translation)), pose.arms[side]);
    }
    pose.apart = w3_add(w3_sub(ends[1], ends[0]), W3_LOAD(anchors->offset, lane));
    return pose;
}

// Applies an impulse to b and its opposite to a, each with its own turning impulse about its centre.
ALWAYS_INLINE void apply_to_anchors(const Anchors *anchors, uint32_t lane, WideVelocity velocities[2], Wide3 impulse,
                                    Wide3 turning_a, Wide3 turning_b) {
    velocities[0] = velocity_minus(velocities[0], side_response(&anchors->sides[0], lane, impulse, turning_a));
    velocities[1] = velocity_plus(velocities[1], side_response(&anchors->sides[1], lane, impulse, turning_b));
}

ALWAYS_INLINE Wide3 anchors_parting(const Anchors *anchors, uint32_t lane, const WideVelocity velocities[2]) {
    return w3_sub(velocity_at(velocities[1], W3_LOAD(anchors->sides[1].arm, lane)),
                  velocity_at(velocities[0], W3_LOAD(anchors->sides[0].arm, lane)));
}

// The inverse of a pivot in L D L^T. It is zero where rounding has left nothing of the row, as when locked axes
// already do the joint's work.
ALWAYS_INLINE Wide inverse_pivot(Wide pivot, Wide diagonal) {
    return w_select(w_greater(pivot, w_add_mul(w_splat(1e-30F), diagonal, w_splat(2e-6F))), w_div(w_splat(1), pivot),
                    w_zero());
}

#endif
