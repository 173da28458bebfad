// Plain ball joints, the commonest kind in ropes, nets and ragdolls: three rows solved as one.
#include "dynamics/joints/anchors.wide.h"

// How an impulse at an arm moves that point: the inverse mass, less [arm]x times the inverse inertia times [arm]x.
ALWAYS_INLINE WideSymmetric inverse_mass_at(const Anchors *anchors, uint32_t lane, const JointEnds *ends,
                                            uint32_t side) {
    WideSymmetric m = world_inertia(anchors, lane, ends, side);
    Wide3 mass = ROW3_OF(anchors, sides[side].inverse_mass), r = ROW3_OF(anchors, sides[side].arm);
    Wide3 x = w3_cross(r, (Wide3){m.xx, m.xy, m.xz}), y = w3_cross(r, (Wide3){m.xy, m.yy, m.yz}),
          z = w3_cross(r, (Wide3){m.xz, m.yz, m.zz});
    Wide3 first = w3_cross(r, (Wide3){x.x, y.x, z.x}), second = w3_cross(r, (Wide3){x.y, y.y, z.y}),
          third = w3_cross(r, (Wide3){x.z, y.z, z.z});
    return (WideSymmetric){
        w_add(first.x, mass.x), w_add(second.y, mass.y), w_add(third.z, mass.z), first.y, first.z, second.z};
}

// `which` may be NULL, for all lanes.
ALWAYS_INLINE void factor_point_joints(PointJointBlock *block, uint32_t lane, WideSymmetric k, Wide trace,
                                       const Mask *which) {
    Wide first = inverse_pivot(k.xx, k.xx, trace), yx = w_mul(k.xy, first), zx = w_mul(k.xz, first);
    Wide second = inverse_pivot(w_sub_mul(k.yy, yx, k.xy), k.yy, trace), rest = w_sub_mul(k.yz, zx, k.xy),
         zy = w_mul(rest, second);
    Wide third = inverse_pivot(w_sub_mul(w_sub_mul(k.zz, zx, k.xz), zy, rest), k.zz, trace);
    Wide3 lower = {yx, zx, zy}, pivots = {first, second, third};
    SET_ROW3(lower, which ? w3_select(*which, lower, ROW3(lower)) : lower);
    SET_ROW3(pivots, which ? w3_select(*which, pivots, ROW3(pivots)) : pivots);
}

// The impulse that would cause a velocity.
ALWAYS_INLINE Wide3 point_joint_impulse(const PointJointBlock *block, uint32_t lane, Wide3 v) {
    Wide3 lower = ROW3(lower);
    v.y = w_sub_mul(v.y, lower.x, v.x);
    v.z = w_sub_mul(w_sub_mul(v.z, lower.y, v.x), lower.z, v.y);
    v = w3_mul(v, ROW3(pivots));
    v.y = w_sub_mul(v.y, lower.z, v.z);
    v.x = w_sub_mul(w_sub_mul(v.x, lower.x, v.y), lower.y, v.z);
    return v;
}

// The reverse. A row that has no pivot counts for nothing.
ALWAYS_INLINE Wide3 point_joint_velocity(const PointJointBlock *block, uint32_t lane, Wide3 v) {
    Wide3 lower = ROW3(lower), pivots = ROW3(pivots);
    v.x = w_mul(w_add_mul(w_add_mul(v.x, lower.x, v.y), lower.y, v.z), w_inverse_or_zero(pivots.x));
    v.y = w_mul(w_add_mul(v.y, lower.z, v.z), w_inverse_or_zero(pivots.y));
    v.z = w_add_mul(w_add_mul(w_mul(v.z, w_inverse_or_zero(pivots.z)), lower.y, v.x), lower.z, v.y);
    v.y = w_add_mul(v.y, lower.x, v.x);
    return v;
}

// In a side's solver frame.
ALWAYS_INLINE Wide3 moment_of(const PointJointBlock *block, uint32_t lane, const JointEnds *ends, uint32_t side,
                              Wide3 impulse) {
    return to_solver_frame(ends, side, w3_cross(ROW3(anchors.sides[side].arm), impulse));
}

ALWAYS_INLINE void apply_point_joints(PointJointBlock *block, uint32_t lane, JointEnds *ends, Wide3 impulse) {
    Wide3 turning[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        turning[side] = moment_of(block, lane, ends, side, impulse);
        SET_ROW3(anchors.turning[side], w3_add(ROW3(anchors.turning[side]), turning[side]));
    }
    apply_to_anchors(&block->anchors, lane, ends, impulse, turning);
    scatter_ends(&block->lanes, lane, ends);
}

ALWAYS_INLINE WideSymmetric point_joint_inverse_mass(const PointJointBlock *block, uint32_t lane,
                                                     const JointEnds *ends) {
    return ws_add(inverse_mass_at(&block->anchors, lane, ends, 0), inverse_mass_at(&block->anchors, lane, ends, 1));
}

// Follows the bodies to their present poses. The factors of the step's start serve until the bodies have turned by so
// much that, magnified by the matrix's condition, they would be off.
ALWAYS_INLINE void refresh_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane,
                                        const JointEnds *ends, Pass pass) {
    AnchorPose pose = pose_anchors(solver, &block->anchors, &block->lanes, lane, ends);
    Wide3 bends[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        SET_ROW3(anchors.sides[side].arm, pose.arms[side]);
        bends[side] = centripetal(solver, &block->lanes, lane, ends, side,
                                  settled_velocity(solver, &block->lanes, lane, ends, side).angular, pose.arms[side]);
    }
    SET_ROW3(apart, pose.apart);
    SET_ROW3(curvature, w3_scale(w3_sub(bends[1], bends[0]), w_splat(solver->seconds / 2)));
    Mask stale = w_less(w_zero(), w_splat(1));
    if (pass != PASS_PREPARE) stale = has_turned_past(pose.rotations, ROW(anchors.max_turn));
    if (!m_bits(stale)) return;
    WideSymmetric k = point_joint_inverse_mass(block, lane, ends);
    Wide trace = w_add(w_add(k.xx, k.yy), k.zz);
    factor_point_joints(block, lane, k, trace, pass == PASS_PREPARE ? NULL : &stale);
    if (pass != PASS_PREPARE) return;
    Wide3 pivots = ROW3(pivots);
    SET_ROW(anchors.max_turn, turn_allowed(w_mul(trace, w_max(pivots.x, w_max(pivots.y, pivots.z)))));
}

ALWAYS_INLINE void prepare_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane, JointEnds *ends) {
    load_anchors(solver, &block->anchors, &block->lanes, lane);
    Wide3 impulse = w3_scale(GATHER3(block->lanes.records + lane, Joint, impulses), w_splat(1 / solver->multiple));
    SET_ROW3(impulse, impulse);
    refresh_point_joints(solver, block, lane, ends, PASS_PREPARE);
    apply_point_joints(block, lane, ends, impulse);
}

ALWAYS_INLINE void close_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane, JointEnds *ends) {
    Wide3 impulse = ROW3(impulse);
    // The warm start came at the arms as they were.
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Wide3 moment = moment_of(block, lane, ends, side, impulse), *spin = &ends->velocities[side].angular;
        Wide3 owed =
            ws_apply(side_inertia(&block->anchors.sides[side], lane), w3_sub(moment, ROW3(anchors.turning[side])));
        *spin = side ? w3_add(*spin, owed) : w3_sub(*spin, owed);
        SET_ROW3(anchors.turning[side], moment);
    }
    WideSoftness softness = joint_softness(solver, &block->anchors, lane);
    Wide3 excess = w3_add_scaled(w3_add(anchors_parting(&block->anchors, lane, ends).linear, ROW3(curvature)),
                                 ROW3(apart), softness.rate);
    Wide3 next = w3_scale(w3_sub(impulse, point_joint_impulse(block, lane, excess)), softness.mass_scale);
    SET_ROW3(impulse, next);
    apply_point_joints(block, lane, ends, w3_sub(next, impulse));
}

ALWAYS_INLINE void relax_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane, JointEnds *ends) {
    refresh_point_joints(solver, block, lane, ends, PASS_RELAX);
    if (solver->aiming) return;
    Wide3 change = w3_negate(point_joint_impulse(block, lane, anchors_parting(&block->anchors, lane, ends).linear));
    Wide3 impulse = w3_add(ROW3(impulse), change);
    SET_ROW3(impulse, impulse);
    SET_ROW3(anchors.total, w3_add(ROW3(anchors.total), impulse));
    apply_point_joints(block, lane, ends, change);
    if (!is_last_relax(solver)) return;
    JointError gap = {w3_length(ROW3(apart)), w3_length(ROW3(anchors.first_apart)),
                      w3_length(point_joint_velocity(block, lane, impulse))};
    audit_joint_gap(solver, &block->lanes, &block->anchors, lane, gap, impulse, w_equal(w_zero(), w_zero()));
}

ALWAYS_INLINE void store_point_joints(const Solver *solver, const PointJointBlock *block, uint32_t lane) {
    float *const *records = block->lanes.records + lane;
    SCATTER_WITH(records, Joint, force, w3_scale(ROW3(anchors.total), w_splat(1 / solver->sim->step.seconds)),
                 break_force, w_zero());
    SCATTER4(records, Joint, impulses, w4_of(w3_scale(ROW3(impulse), w_splat(solver->multiple)), w_zero()));
}

ALWAYS_INLINE void run_point_joint_block(const Solver *solver, PointJointBlock *block, const Lanes *next, Pass pass,
                                         bool slender) {
    for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES) {
        UNROLL for (uint32_t part = 0; part < FETCH_PARTS; part++) {
            fetch_later_blocks(solver, &block->lanes, sizeof *block, lane, part);
            if (pass == PASS_PREPARE)
                fetch_sources(next, offsetof(Joint, anchor_a), offsetof(Joint, impulses[3]), lane, part);
        }
        JointEnds ends;
        gather_ends(solver, &block->lanes, lane, slender, &ends);
        if (pass == PASS_PREPARE)
            prepare_point_joints(solver, block, lane, &ends);
        else if (pass == PASS_SOLVE)
            close_point_joints(solver, block, lane, &ends);
        else
            relax_point_joints(solver, block, lane, &ends);
    }
}

void WIDE(solve_point_joints)(const Solver *solver, const Partition *partition) {
    PointJointBlock *blocks = (void *)partition->blocks[POINT_JOINT_BLOCKS];
    for (uint32_t i = 0, count = partition->group->block_counts[POINT_JOINT_BLOCKS]; i < count; i++) {
        PointJointBlock *block = &blocks[solver->backwards ? count - 1 - i : i];
        const Lanes *next = &blocks[min_u32(i + 1, count - 1)].lanes;
        bool slender = block->lanes.options & LANES_SLENDER;
        if (solver->pass == PASS_FINISH) {
            fetch_results(next, offsetof(Joint, force), offsetof(Joint, impulses[3]));
            for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES) store_point_joints(solver, block, lane);
        } else if (solver->pass == PASS_PREPARE || slender) {
            run_point_joint_block(solver, block, next, solver->pass, slender);
        } else if (solver->pass == PASS_SOLVE) {
            run_point_joint_block(solver, block, next, PASS_SOLVE, false);
        } else {
            run_point_joint_block(solver, block, next, PASS_RELAX, false);
        }
    }
}
