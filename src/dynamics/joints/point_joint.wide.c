// Plain ball joints, the commonest kind in ropes, nets and ragdolls: three rows solved as one.
#include "dynamics/joints/joint_audit.inl"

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

// With `in_all`, the whole impulse is also moved to the arms as they now are.
ALWAYS_INLINE void apply_point_joints(PointJointBlock *block, uint32_t lane, const JointEnds *ends, Wide3 change,
                                      bool in_all) {
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Wide3 turning = moment_of(block, lane, ends, side, in_all ? ROW3(impulse) : change),
              before = ROW3(anchors.turning[side]);
        SET_ROW3(anchors.turning[side], in_all ? turning : w3_add(before, turning));
        apply_to_side(&block->lanes, &block->anchors, lane, side, change, in_all ? w3_sub(turning, before) : turning);
    }
}

ALWAYS_INLINE WideSymmetric point_joint_inverse_mass(const PointJointBlock *block, uint32_t lane,
                                                     const JointEnds *ends) {
    return ws_add(inverse_mass_at(&block->anchors, lane, ends, 0), inverse_mass_at(&block->anchors, lane, ends, 1));
}

// What a register of joints carries from one stage of a pass to the next: see JointPass.
typedef struct PointJointPass {
    JointEnds ends;
    Wide3 excess, change; // of the anchors' velocity, and of the impulse
} PointJointPass;

// Follows the bodies to their present poses. The factors of the step's start serve until the bodies have turned by so
// much that, magnified by the matrix's condition, they would be off.
ALWAYS_INLINE void refresh_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane,
                                        const JointEnds *ends, Pass pass) {
    AnchorPose pose = pose_anchors(solver, &block->anchors, &block->lanes, lane, ends);
    UNROLL for (uint32_t side = 0; side < 2; side++) SET_ROW3(anchors.sides[side].arm, pose.arms[side]);
    SET_ROW3(apart, pose.apart);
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

// One side at a time, which fits the registers. Gives how fast the anchors part.
ALWAYS_INLINE Wide3 follow_anchors(const Solver *solver, PointJointBlock *block, uint32_t lane, const JointEnds *ends) {
    Wide3 bends[2], speeds[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        WideVelocity settled = settled_velocity(solver, &block->lanes, lane, ends, side);
        Wide3 arm = ROW3(anchors.sides[side].arm);
        bends[side] = centripetal(solver, &block->lanes, lane, ends, side, settled.angular, arm);
        speeds[side] = velocity_at(settled, arm);
    }
    SET_ROW3(curvature, w3_scale(w3_sub(bends[1], bends[0]), w_splat(solver->seconds / 2)));
    return w3_sub(speeds[1], speeds[0]);
}

// The warm start came at the arms as they were. Gives how fast the anchors will part once that is made up for.
ALWAYS_INLINE Wide3 parting_after_warm_start(const PointJointBlock *block, uint32_t lane, const JointEnds *ends) {
    Wide3 speeds[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Wide3 moment = moment_of(block, lane, ends, side, ROW3(impulse));
        Wide3 owed =
            ws_apply(side_inertia(&block->anchors.sides[side], lane), w3_sub(moment, ROW3(anchors.turning[side])));
        WideVelocity velocity = gather_velocity(&block->lanes, side, lane);
        velocity.angular = side ? w3_add(velocity.angular, owed) : w3_sub(velocity.angular, owed);
        speeds[side] = velocity_at(from_solver_frame(ends, side, velocity), ROW3(anchors.sides[side].arm));
    }
    return w3_sub(speeds[1], speeds[0]);
}

ALWAYS_INLINE Wide3 close_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane, Wide3 parting) {
    WideSoftness softness = joint_softness(solver, &block->anchors, lane);
    Wide3 impulse = ROW3(impulse), excess = w3_add_scaled(w3_add(parting, ROW3(curvature)), ROW3(apart), softness.rate);
    Wide3 next = w3_scale(w3_sub(impulse, point_joint_impulse(block, lane, excess)), softness.mass_scale);
    SET_ROW3(impulse, next);
    return w3_sub(next, impulse);
}

ALWAYS_INLINE Wide3 relax_point_joints(PointJointBlock *block, uint32_t lane, Wide3 parting) {
    Wide3 change = w3_negate(point_joint_impulse(block, lane, parting)), impulse = w3_add(ROW3(impulse), change);
    SET_ROW3(impulse, impulse);
    SET_ROW3(anchors.total, w3_add(ROW3(anchors.total), impulse));
    return change;
}

static void audit_point_joints(const Solver *solver, const PointJointBlock *block, uint32_t lane) {
    JointError gap = {w3_length(ROW3(apart)), w3_length(ROW3(anchors.first_apart)),
                      w3_length(point_joint_velocity(block, lane, ROW3(impulse)))};
    audit_joint_gap(solver, &block->lanes, &block->anchors, lane, gap, ROW3(impulse), w_equal(w_zero(), w_zero()));
}

static void load_point_joints(const Solver *solver, PointJointBlock *block, const Lanes *next, uint32_t lane) {
    UNROLL for (uint32_t part = 0; part < FETCH_PARTS; part++)
        fetch_sources(next, offsetof(Joint, anchor_a), offsetof(Joint, impulses[3]), lane, part);
    load_anchors(solver, &block->anchors, &block->lanes, lane);
    SET_ROW3(impulse, w3_scale(GATHER3(block->lanes.records + lane, Joint, impulses), w_splat(1 / solver->multiple)));
}

ALWAYS_INLINE void store_point_joints(const Solver *solver, const PointJointBlock *block, uint32_t lane) {
    float *const *records = block->lanes.records + lane;
    SCATTER_WITH(records, Joint, force, w3_scale(ROW3(anchors.total), w_splat(1 / solver->sim->step.seconds)),
                 break_force, w_zero());
    SCATTER4(records, Joint, impulses, w4_of(w3_scale(ROW3(impulse), w_splat(solver->multiple)), w_zero()));
}

// `fixed` is a copy of the solver that goes to no call, so the compiler knows its pass, and that no store changes it.
ALWAYS_INLINE void run_point_joint_block(const Solver *fixed, PointJointBlock *block, bool slender) {
    PointJointPass passes[BLOCK / LANES];
    Pass pass = fixed->pass;
    EACH_PASS(PointJointPass, own, passes) {
        fetch_later_blocks(fixed, &block->lanes, sizeof *block, lane, 0);
        gather_frames(fixed, &block->lanes, lane, slender, &own->ends);
        if (pass != PASS_SOLVE) refresh_point_joints(fixed, block, lane, &own->ends, pass);
    }
    EACH_PASS(PointJointPass, own, passes) {
        fetch_later_blocks(fixed, &block->lanes, sizeof *block, lane, 1);
        own->ends.slender = slender;
        own->excess = pass == PASS_SOLVE ? parting_after_warm_start(block, lane, &own->ends)
                                         : follow_anchors(fixed, block, lane, &own->ends);
    }
    if (pass == PASS_RELAX && fixed->aiming) return;
    EACH_PASS(PointJointPass, own, passes) {
        fetch_later_blocks(fixed, &block->lanes, sizeof *block, lane, 2);
        own->change = pass == PASS_PREPARE ? ROW3(impulse)
                      : pass == PASS_SOLVE ? close_point_joints(fixed, block, lane, own->excess)
                                           : relax_point_joints(block, lane, own->excess);
    }
    EACH_PASS(PointJointPass, own, passes) {
        fetch_later_blocks(fixed, &block->lanes, sizeof *block, lane, 3);
        own->ends.slender = slender;
        apply_point_joints(block, lane, &own->ends, own->change, pass == PASS_SOLVE);
    }
}

ALWAYS_INLINE void run_point_joint_blocks(const Solver *solver, const Partition *partition, Pass pass) {
    Solver fixed = *solver;
    fixed.pass = pass;
    PointJointBlock *blocks = (void *)partition->blocks[POINT_JOINT_BLOCKS];
    for (uint32_t i = 0, count = partition->group->block_counts[POINT_JOINT_BLOCKS]; i < count; i++) {
        PointJointBlock *block = &blocks[fixed.backwards ? count - 1 - i : i];
        const Lanes *next = &blocks[min_u32(i + 1, count - 1)].lanes;
        if (fixed.lookahead) fetch_next_records(fixed.lookahead);
        if (pass == PASS_FINISH) {
            fetch_results(next, offsetof(Joint, force), offsetof(Joint, impulses[3]));
            EACH_REGISTER(lane, block->lanes.count) store_point_joints(&fixed, block, lane);
            continue;
        }
        if (pass == PASS_PREPARE)
            EACH_REGISTER(lane, block->lanes.count) load_point_joints(solver, block, next, lane);
        if (block->lanes.options & LANES_SLENDER)
            run_point_joint_block(&fixed, block, true);
        else
            run_point_joint_block(&fixed, block, false);
        if (is_last_relax(&fixed) && !fixed.aiming)
            EACH_REGISTER(lane, block->lanes.count) audit_point_joints(solver, block, lane);
    }
}

// A function for each pass, so that each has the registers to itself.
NEVER_INLINE void prepare_point_joint_blocks(const Solver *solver, const Partition *partition) {
    run_point_joint_blocks(solver, partition, PASS_PREPARE);
}
NEVER_INLINE void solve_point_joint_blocks(const Solver *solver, const Partition *partition) {
    run_point_joint_blocks(solver, partition, PASS_SOLVE);
}
NEVER_INLINE void relax_point_joint_blocks(const Solver *solver, const Partition *partition) {
    run_point_joint_blocks(solver, partition, PASS_RELAX);
}

void WIDE(solve_point_joints)(const Solver *solver, const Partition *partition) {
    if (solver->pass == PASS_PREPARE)
        prepare_point_joint_blocks(solver, partition);
    else if (solver->pass == PASS_SOLVE)
        solve_point_joint_blocks(solver, partition);
    else if (solver->pass == PASS_RELAX)
        relax_point_joint_blocks(solver, partition);
    else
        run_point_joint_blocks(solver, partition, PASS_FINISH);
}
