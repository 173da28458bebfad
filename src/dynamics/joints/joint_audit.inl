// Measures how far joints gave way, for the error control.
#ifndef DYNAMICS_JOINTS_JOINT_AUDIT_INL
#define DYNAMICS_JOINTS_JOINT_AUDIT_INL

#include "dynamics/joints/anchors.wide.h"

// How far a joint is open, now and as the step began; and the speed that its impulse alone would give it.
typedef struct JointError {
    Wide now, first, load;
} JointError;

// The joints that hold up what hangs. To a far lighter link, a body on the ground is as firm as the level.
ALWAYS_INLINE Mask hanging_lanes(const Solver *solver, const Anchors *anchors, uint32_t lane, Wide3 impulse_on_b) {
    if (solver->support != SUPPORT_CONTACT) return w_less(w_zero(), w_splat(solver->support == SUPPORT_JOINT));
    const Side *a = &anchors->sides[0], *b = &anchors->sides[1];
    Wide b_is_lighter = w_sub(inverse_mass_of(b, lane), inverse_mass_of(a, lane));
    Wide pulls_b_down = w3_dot(impulse_on_b, w3_splat(solver->sim->step.gravity));
    return m_and(are_uneven(a, b, lane), w_less(w_mul(b_is_lighter, pulls_b_down), w_zero()));
}

// `turns` has the joints that are free to twist.
ALWAYS_INLINE void audit_joint_error(const Solver *solver, const Lanes *lanes, const Anchors *anchors, uint32_t lane,
                                     JointError error, Wide lasting, Wide passing, Mask turns, Mask hangs) {
    // As sweeps would leave it, without refinement and with it.
    Wide unrefined =
        w_mul(error.load, w_splat(solver->seconds * solver->multiple * solver->multiple / JOINT_STIFFNESS));
    Wide refined = w_mul(error.load, w_splat((1 / solver->joint.mass_scale - 1) / solver->joint.rate));
    if (solver->support == SUPPORT_CONTACT) passing = w_mul(passing, w_splat(LANDING_LENIENCY));
    Wide worse = w_add_mul(error.first, passing, w_splat(MIN_JOINT_WORSENING));
    Mask swept = solved_by(anchors, lane, METHOD_SWEPT), opened = w_greater(error.now, w_max(passing, worse));
    // One doubling of the substeps is cheaper than an exact solve, but would add energy to a swinging chain.
    Wide most = w_select(hangs, lasting, w_mul(lasting, w_splat(4))), least = w_mul(most, w_splat(0.5F));
    Mask limp = w_less(w_zero(), w_zero());
    if (solver->support == SUPPORT_CONTACT) {
        // A limp thing with links of like mass is worth more substeps. Any other would be seen to dip, if it went back
        // to sweeps under a load that needs refining.
        limp = m_and_not(turns, are_uneven(&anchors->sides[0], &anchors->sides[1], lane));
        most = w_select(limp, w_mul(most, w_splat(LIMP_LENIENCY)), most);
        least = w_select(limp, w_mul(least, w_splat(LIMP_LENIENCY)), w_min(least, lasting));
    }
    Mask loaded = w_greater(unrefined, w_select(swept, most, least));
    if (solver->may_be_exact) flag_lanes(solver, lanes, lane, loaded, RESULT_JOINT_LOADED);
    // Small errors add up along what hangs, and a motor never makes up what it has slipped.
    opened = m_or(opened, m_and(hangs, m_and(loaded, swept)));
    Mask retry_serves = m_and(limp, w_less(error.now, w_mul(passing, w_splat(LIMP_LENIENCY))));
    flag_lanes(solver, lanes, lane, m_and_not(m_and(opened, swept), retry_serves), RESULT_JOINT_OPENED);
    flag_lanes(solver, lanes, lane, opened, RESULT_REJECTED);
    if (solver->support == SUPPORT_JOINT) refined = w_select(swept, w_zero(), refined);
    refined = w_select(solved_by(anchors, lane, METHOD_EXACT), w_zero(), refined);
    flag_strain(solver, lanes, lane, refined, refined, lasting);
}

// Adds each lane's share to its body's sum, and gives the sums so far.
static Wide sum_tautness(const Solver *solver, const Lanes *lanes, uint32_t lane, uint32_t side, Wide share) {
    BodyResult *results = solver->sim->dynamics->work.results.items;
    float sums[LANES];
    w_store(sums, share);
    for (uint32_t left = m_bits(w_greater(share, w_zero())) & accepted_lanes(lanes) >> lane; left; left &= left - 1) {
        const ConstraintRef *joint = lanes->constraints[lane + lowest_bit(left)];
        uint32_t slot = side ? joint->b : joint->a;
        if (slot < SIDE_KINEMATIC) sums[lowest_bit(left)] = results[slot].tautness += sums[lowest_bit(left)];
    }
    return w_load(sums);
}

// A link under tension snaps back when it is turned aside, with (h w)^2 = h^2 * force * arm / inertia, summed over its
// joints. Those that are solved exactly have no give to hide that, and it needs substeps short enough to follow.
static void audit_tautness(const Solver *solver, const Lanes *lanes, const Anchors *anchors, uint32_t lane,
                           Wide3 impulse) {
    Wide pull = w_mul(w3_length(impulse), w_splat(solver->seconds)), tautness = w_zero();
    pull = w_select(solved_by(anchors, lane, METHOD_EXACT), pull, w_zero());
    for (uint32_t side = 0; side < 2; side++) {
        WideSymmetric m = side_inertia(&anchors->sides[side], lane);
        Wide3 arm = ROW3_OF(anchors, first_arms[side]);
        Wide share = w_mul(w3_length(w3_sub(w3_scale(arm, w_add(w_add(m.xx, m.yy), m.zz)), ws_apply(m, arm))), pull);
        // A lone joint counts twice, or a pendulum would lose its swing sooner than a chain.
        tautness = w_max(tautness, w_max(sum_tautness(solver, lanes, lane, side, share), w_add(share, share)));
    }
    flag_strain(solver, lanes, lane, tautness, tautness, w_splat(TAUTNESS_TOLERANCE));
    flag_lanes(solver, lanes, lane, w_greater(tautness, w_splat(MAX_TAUTNESS)), RESULT_REJECTED);
}

// Gives the joints that hold up what hangs.
ALWAYS_INLINE Mask audit_joint_gap(const Solver *solver, const Lanes *lanes, const Anchors *anchors, uint32_t lane,
                                   JointError gap, Wide3 impulse, Mask turns) {
    Mask hangs = hanging_lanes(solver, anchors, lane, impulse);
    Wide leniency = w_splat(solver->leniency), passing = w_splat(MAX_JOINT_GAP),
         lasting = w_select(hangs, w_splat(JOINT_GAP_TOLERANCE), w_splat(LOOSE_JOINT_GAP_TOLERANCE));
    if (solver->support == SUPPORT_JOINT) {
        Wide size = w_min(GATHER_WITH(lanes->solver_bodies[0] + lane, SolverBody, rotation, outer_radius).w,
                          GATHER_WITH(lanes->solver_bodies[1] + lane, SolverBody, rotation, outer_radius).w);
        passing = w_min(w_mul(size, w_splat(MAX_JOINT_GAP_FRACTION)), passing);
        lasting = w_min(w_mul(passing, w_splat(0.5F)), lasting);
    }
    audit_joint_error(solver, lanes, anchors, lane, gap, w_mul(lasting, leniency), w_mul(passing, leniency), turns,
                      hangs);
    if (solver->exact && solver->may_be_exact) audit_tautness(solver, lanes, anchors, lane, impulse);
    return hangs;
}

#endif
