// Plain ball joints, the commonest kind in ropes, nets and ragdolls: three rows solved as one.
#include "dynamics/joints/anchors.wide.h"

// How an impulse at an arm moves that point: the inverse mass, less [arm]x times the inverse inertia times [arm]x.
ALWAYS_INLINE WideSymmetric inverse_mass_at(const Side *side, uint32_t lane, Wide3 r) {
    WideSymmetric m = side_inertia(side, lane);
    Wide3 mass = W3_LOAD(side->inverse_mass, lane);
    Wide3 x = w3_cross(r, (Wide3){m.xx, m.xy, m.xz}), y = w3_cross(r, (Wide3){m.xy, m.yy, m.yz}),
          z = w3_cross(r, (Wide3){m.xz, m.yz, m.zz});
    Wide3 first = w3_cross(r, (Wide3){x.x, y.x, z.x}), second = w3_cross(r, (Wide3){x.y, y.y, z.y}),
          third = w3_cross(r, (Wide3){x.z, y.z, z.z});
    return (WideSymmetric){
        w_add(first.x, mass.x), w_add(second.y, mass.y), w_add(third.z, mass.z), first.y, first.z, second.z};
}

ALWAYS_INLINE void factor_point_joints(PointJointBlock *block, uint32_t lane, const Wide3 arms[2]) {
    WideSymmetric k = ws_add(inverse_mass_at(&block->anchors.sides[0], lane, arms[0]),
                             inverse_mass_at(&block->anchors.sides[1], lane, arms[1]));
    Wide first = inverse_pivot(k.xx, k.xx), yx = w_mul(k.xy, first), zx = w_mul(k.xz, first);
    Wide second = inverse_pivot(w_sub_mul(k.yy, yx, k.xy), k.yy), rest = w_sub_mul(k.yz, zx, k.xy),
         zy = w_mul(rest, second);
    Wide third = inverse_pivot(w_sub_mul(w_sub_mul(k.zz, zx, k.xz), zy, rest), k.zz);
    w3_store(block->lower, lane, (Wide3){yx, zx, zy});
    w3_store(block->pivots, lane, (Wide3){first, second, third});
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

ALWAYS_INLINE void apply_point_joints(const PointJointBlock *block, uint32_t lane, WideVelocity velocities[2],
                                      Wide3 impulse) {
    apply_to_anchors(&block->anchors, lane, velocities, impulse, w3_cross(ROW3(anchors.sides[0].arm), impulse),
                     w3_cross(ROW3(anchors.sides[1].arm), impulse));
    scatter_velocity(&block->lanes, 0, lane, velocities[0]);
    scatter_velocity(&block->lanes, 1, lane, velocities[1]);
}

// Follows the bodies to their present poses. The next warm start will still come at the old arms, so it owes a turn.
ALWAYS_INLINE void refresh_point_joints(PointJointBlock *block, uint32_t lane) {
    AnchorPose pose = pose_anchors(&block->anchors, &block->lanes, lane);
    w3_store(block->apart, lane, pose.apart);
    factor_point_joints(block, lane, pose.arms);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Side *end = &block->anchors.sides[side];
        w3_store(block->owed[side], lane,
                 ws_apply(side_inertia(end, lane),
                          w3_cross(w3_sub(pose.arms[side], W3_LOAD(end->arm, lane)), ROW3(impulse))));
        w3_store(end->arm, lane, pose.arms[side]);
    }
}

ALWAYS_INLINE void solve_point_joint_rows(const Solver *solver, PointJointBlock *block, uint32_t lane, Pass pass) {
    WideVelocity velocities[2] = {gather_velocity(&block->lanes, 0, lane), gather_velocity(&block->lanes, 1, lane)};
    Wide3 impulse = ROW3(impulse), next;
    if (pass == PASS_PREPARE) {
        next = impulse;
        impulse = w3_zero();
    } else if (pass == PASS_SOLVE) {
        velocities[0].angular = w3_sub(velocities[0].angular, ROW3(owed[0]));
        velocities[1].angular = w3_add(velocities[1].angular, ROW3(owed[1]));
        Wide3 excess =
            w3_add_scaled(anchors_parting(&block->anchors, lane, velocities), ROW3(apart), w_splat(solver->joint.rate));
        next = w3_scale(w3_sub(impulse, point_joint_impulse(block, lane, excess)), w_splat(solver->joint.mass_scale));
    } else {
        next = w3_sub(impulse, point_joint_impulse(block, lane, anchors_parting(&block->anchors, lane, velocities)));
    }
    w3_store(block->impulse, lane, next);
    apply_point_joints(block, lane, velocities, w3_sub(next, impulse));
}

ALWAYS_INLINE void load_point_joints(const Solver *solver, PointJointBlock *block, uint32_t lane) {
    load_anchors(&block->anchors, &block->lanes, lane);
    w3_store(block->impulse, lane,
             w3_scale(w3_of(GATHER(block->lanes.records + lane, Joint, force)), w_splat(solver->seconds)));
}

ALWAYS_INLINE void store_point_joints(const Solver *solver, const PointJointBlock *block, uint32_t lane) {
    float *const *records = block->lanes.records + lane;
    SCATTER(records, Joint, force,
            w4_of(w3_scale(ROW3(impulse), w_splat(solver->rate)), GATHER(records, Joint, force).w));
}

ALWAYS_INLINE void fetch_next_point_joints(const Solver *solver, const PointJointBlock *block, const Lanes *next,
                                           uint32_t lane, uint32_t part) {
    fetch_later_blocks(solver, &block->lanes, sizeof *block, lane, part);
    if (solver->pass == PASS_PREPARE)
        fetch_sources(next, offsetof(Joint, anchor_a), offsetof(Joint, force), 0, lane, part);
}

ALWAYS_INLINE void run_point_joint_lanes(const Solver *solver, PointJointBlock *block, const Lanes *next,
                                         uint32_t lane) {
    fetch_next_point_joints(solver, block, next, lane, 0);
    if (solver->pass == PASS_PREPARE) load_point_joints(solver, block, lane);
    fetch_next_point_joints(solver, block, next, lane, 1);
    if (solver->pass != PASS_SOLVE) refresh_point_joints(block, lane);
    fetch_next_point_joints(solver, block, next, lane, 2);
    solve_point_joint_rows(solver, block, lane, solver->pass);
    fetch_next_point_joints(solver, block, next, lane, 3);
}

void WIDE(solve_point_joints)(const Solver *solver, const Partition *partition) {
    PointJointBlock *end = partition->point_joints + partition->group->block_counts[POINT_JOINT_BLOCKS];
    for (PointJointBlock *block = partition->point_joints; block < end; block++) {
        const Lanes *next = &block[block + 1 < end].lanes;
        for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES) {
            if (solver->pass == PASS_FINISH)
                store_point_joints(solver, block, lane);
            else
                run_point_joint_lanes(solver, block, next, lane);
        }
        fetch_results(solver, &block->lanes, offsetof(Joint, force), offsetof(Joint, break_torque));
        if (solver->pass == PASS_FINISH) check_joint_loads(solver, &block->lanes);
    }
}
