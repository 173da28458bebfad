// Every joint but the plain ball: six rows, each locked, free, or driven by a motor, a spring and limits. The locked
// rows are solved together, so a light door on a long arm neither sags nor shakes.
#include "dynamics/joints/joint_rows.inl"
#include "dynamics/tolerances.h"

// Applies impulses along the rows. With `in_all`, they are the whole of this substep's, and only the rest is applied.
ALWAYS_INLINE void apply_joint_rows(JointBlock *block, uint32_t lane, WideVelocity velocities[2],
                                    const Wide rows[JOINT_ROWS], bool in_all) {
    Wide3 impulse =
        axes_apply((WideAxes){ROW3(axes[0]), ROW3(axes[1]), ROW3(axes[2])}, (Wide3){rows[0], rows[1], rows[2]});
    Wide3 turning =
        axes_apply((WideAxes){ROW3(axes[3]), ROW3(axes[4]), ROW3(axes[5])}, (Wide3){rows[3], rows[4], rows[5]});
    Wide3 parts[3] = {impulse, w3_add(w3_cross(ROW3(anchors.sides[0].arm), impulse), turning),
                      w3_add(w3_cross(ROW3(anchors.sides[1].arm), impulse), turning)};
    UNROLL for (uint32_t i = 0; i < 3; i++) {
        Wide3 applied = ROW3(applied[i]);
        w3_store(block->applied[i], lane, in_all ? parts[i] : w3_add(applied, parts[i]));
        if (in_all) parts[i] = w3_sub(parts[i], applied);
    }
    apply_to_anchors(&block->anchors, lane, velocities, parts[0], parts[1], parts[2]);
}

// `gap` and `speed` count away from the limit. Gives the new impulse.
ALWAYS_INLINE Wide solve_limit(const Solver *solver, Softness softness, Wide separation, Wide speed, Wide mass,
                               Wide impulse) {
    Mask open = w_greater(separation, w_zero());
    Wide allowed = w_mul(separation, w_select(open, w_splat(solver->rate), w_splat(softness.rate)));
    Wide next = w_mul(w_sub_mul(impulse, mass, w_add(speed, allowed)),
                      w_select(open, w_splat(1), w_splat(softness.mass_scale)));
    return w_max(next, w_zero());
}

// Gives the change of the row's whole impulse.
ALWAYS_INLINE Wide solve_drive(const Solver *solver, Softness softness, JointBlock *block, uint32_t lane, uint32_t d,
                               Wide speed) {
    Wide mass = ROW(drives[d].mass), inverse_mass = w_inverse_or_zero(mass), at = ROW(drives[d].coordinate);

    // The spring looks one substep ahead. In relaxing, the bodies have moved already, and a second look would damp it.
    Wide start = solver->pass == PASS_SOLVE ? at : w_sub_mul(at, speed, w_splat(solver->seconds));
    Wide pull = w_add_mul(speed, w_sub(start, ROW(drives[d].target)), ROW(spring_rate));
    Wide spring = w_mul(w_sub_mul(ROW(drives[d].spring), mass, pull), ROW(spring_share));
    Wide change = w_sub(spring, ROW(drives[d].spring));

    Wide excess = w_sub(w_add_mul(speed, inverse_mass, change), ROW(drives[d].motor_speed)),
         most = ROW(drives[d].most_motor);
    Wide motor = w_clamp(w_sub_mul(ROW(drives[d].motor), mass, excess), w_negate(most), most);
    change = w_add(change, w_sub(motor, ROW(drives[d].motor)));

    Wide low = solve_limit(solver, softness, w_sub(at, ROW(drives[d].low_limit)),
                           w_add_mul(speed, inverse_mass, change), mass, ROW(drives[d].low));
    change = w_add(change, w_sub(low, ROW(drives[d].low)));
    Wide high = solve_limit(solver, softness, w_sub(ROW(drives[d].high_limit), at),
                            w_negate(w_add_mul(speed, inverse_mass, change)), mass, ROW(drives[d].high));
    change = w_sub(change, w_sub(high, ROW(drives[d].high)));
    SET_ROW(drives[d].spring, spring);
    SET_ROW(drives[d].motor, motor);
    SET_ROW(drives[d].low, low);
    SET_ROW(drives[d].high, high);
    return change;
}

ALWAYS_INLINE void solve_joint_rows(const Solver *solver, JointBlock *block, uint32_t lane,
                                    WideVelocity velocities[2]) {
    Softness softness = solver->pass == PASS_SOLVE ? solver->joint : (Softness){0, 1};
    Wide3 parting = anchors_parting(&block->anchors, lane, velocities),
          turning = w3_sub(velocities[1].angular, velocities[0].angular);
    Wide speeds[JOINT_ROWS], changes[JOINT_ROWS];
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        speeds[i] = w3_dot(ROW3(axes[i]), i < FIRST_TURNING_ROW ? parting : turning);
        changes[i] = w_add_mul(speeds[i], ROW(errors[i]), w_splat(softness.rate));
    }
    solve_locked_rows(block, lane, changes);
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        Wide released = w_mul(w_mul(ROW(impulses[i]), ROW(locked[i])), w_splat(softness.mass_scale - 1));
        changes[i] = w_sub_mul(released, changes[i], w_splat(softness.mass_scale));
    }
    for (uint32_t d = 0; d < block->lanes.points; d++) {
        uint32_t row = first_driven_row(block) + d;
        Wide speed = speeds[row];
        UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) speed =
            w_add_mul(speed, ROW(drives[d].coupling[i]), changes[i]);
        Wide change = solve_drive(solver, softness, block, lane, d, speed);
        UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) changes[i] =
            w_sub_mul(changes[i], ROW(drives[d].reaction[i]), change);
        changes[row] = w_add(changes[row], change);
    }
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) SET_ROW(impulses[i], w_add(ROW(impulses[i]), changes[i]));
    apply_joint_rows(block, lane, velocities, changes, false);
}

static void load_joints(JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    load_anchors(&block->anchors, lanes, lane);
    for (uint32_t side = 0; side < 2; side++) {
        Wide4 local =
            side ? GATHER(lanes->records + lane, Joint, frame_b) : GATHER(lanes->records + lane, Joint, frame_a);
        Wide4 frame = wq_mul(GATHER(lanes->bodies[side] + lane, Body, transform.rotation), local);
        w3_store(block->frames[side], lane, w3_of(frame));
        SET_ROW(frames[side][3], frame.w);
    }
    for (uint32_t i = 0; i < 3; i++) w3_store(block->applied[i], lane, w3_zero());
}

ALWAYS_INLINE void fetch_next_joints(const Solver *solver, const JointBlock *block, const Lanes *next, uint32_t lane,
                                     uint32_t part) {
    fetch_later_blocks(solver, &block->lanes, sizeof *block, lane, part);
    if (solver->pass == PASS_PREPARE) fetch_sources(next, 0, sizeof(Joint) - 1, 0, lane, part);
}

static void run_joint_lanes(const Solver *solver, JointBlock *block, const Lanes *next, uint32_t lane) {
    fetch_next_joints(solver, block, next, lane, 0);
    if (solver->pass == PASS_PREPARE) load_joints(block, lane);
    if (solver->pass != PASS_SOLVE) refresh_joint_rows(block, lane);
    fetch_next_joints(solver, block, next, lane, 1);
    WideVelocity velocities[2] = {gather_velocity(&block->lanes, 0, lane), gather_velocity(&block->lanes, 1, lane)};
    if (solver->pass != PASS_RELAX) {
        // The warm start is missing, or came along the rows as they were.
        Wide impulses[JOINT_ROWS];
        UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) impulses[i] = ROW(impulses[i]);
        apply_joint_rows(block, lane, velocities, impulses, true);
    }
    fetch_next_joints(solver, block, next, lane, 2);
    if (solver->pass != PASS_PREPARE) solve_joint_rows(solver, block, lane, velocities);
    fetch_next_joints(solver, block, next, lane, 3);
    scatter_velocity(&block->lanes, 0, lane, velocities[0]);
    scatter_velocity(&block->lanes, 1, lane, velocities[1]);
}

void WIDE(solve_joints)(const Solver *solver, const Partition *partition) {
    JointBlock *end = partition->joints + partition->group->block_counts[JOINT_BLOCKS];
    for (JointBlock *block = partition->joints; block < end; block++) {
        if (solver->pass == PASS_FINISH) {
            store_joint_impulses(solver, block);
            check_joint_loads(solver, &block->lanes);
            continue;
        }
        if (solver->pass == PASS_PREPARE) load_joint_settings(solver, block);
        fetch_results(solver, &block->lanes, 0, sizeof(Joint) - 1);
        for (uint32_t lane = 0; lane < block->lanes.count; lane += LANES)
            run_joint_lanes(solver, block, &block[block + 1 < end].lanes, lane);
    }
}
