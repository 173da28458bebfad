// Every joint of six axes but the plain ball. The locked rows are solved together, so a light door on a long arm
// neither sags nor shakes.
#include "dynamics/joints/joint_audit.inl"
#include "dynamics/joints/joint_settings.inl"
#include "dynamics/joints/joint_store.inl"
#include "dynamics/solver/energy.h"

// The impulse on b and the angular one about the anchor, from impulses along the rows.
ALWAYS_INLINE WideVelocity sum_of_rows(const JointBlock *block, uint32_t lane, const Wide rows[JOINT_ROWS]) {
    return (WideVelocity){axes_apply(row_axes(block, lane, 0), (Wide3){rows[0], rows[1], rows[2]}),
                          axes_apply(row_axes(block, lane, TWIST_ROW), (Wide3){rows[3], rows[4], rows[5]})};
}

// Applies impulses along the rows. With `in_all`, they are the whole of this substep's, and only the rest is applied.
ALWAYS_INLINE void apply_joint_rows(JointBlock *block, uint32_t lane, const JointEnds *ends,
                                    const Wide rows[JOINT_ROWS], bool in_all) {
    WideVelocity sum = sum_of_rows(block, lane, rows);
    Wide3 applied = ROW3(applied), impulse = in_all ? w3_sub(sum.linear, applied) : sum.linear;
    SET_ROW3(applied, in_all ? sum.linear : w3_add(applied, sum.linear));
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Wide3 before = ROW3(anchors.turning[side]),
              turning =
                  to_solver_frame(ends, side, w3_add(w3_cross(ROW3(anchors.sides[side].arm), sum.linear), sum.angular));
        SET_ROW3(anchors.turning[side], in_all ? turning : w3_add(before, turning));
        apply_to_side(&block->lanes, &block->anchors, lane, side, impulse, in_all ? w3_sub(turning, before) : turning);
    }
}

// The fraction of an impulse that a joint can still bear in this step.
ALWAYS_INLINE Wide bearable_fraction(Wide3 total, Wide3 impulse, Wide most) {
    Wide fraction = w_mul(w_sub(most, w3_length(total)), w_inverse_or_zero(w3_length(impulse)));
    return w_select(w_greater(w3_length(w3_add(total, impulse)), most), w_clamp(fraction, w_zero(), w_splat(0.999999F)),
                    w_splat(1));
}

// A joint gives no more in a step than its strength allows. One that would have to is broken, and gives nothing more.
// One that yields has its strength anew in each substep.
static void limit_to_strength(const Solver *solver, JointBlock *block, uint32_t lane, Wide changes[JOINT_ROWS]) {
    Wide next[JOINT_ROWS];
    for (uint32_t i = 0; i < JOINT_ROWS; i++) next[i] = w_add(ROW(impulses[i]), changes[i]);
    WideVelocity sum = sum_of_rows(block, lane, next);
    Wide brittle = w_sub(w_splat(1), ROW(yields));
    Wide fraction = w_min(bearable_fraction(w3_scale(ROW3(anchors.total), brittle), sum.linear, ROW(max_force)),
                          bearable_fraction(w3_scale(ROW3(total_torque), brittle), sum.angular, ROW(max_torque)));
    fraction = w_select(w_greater(w_mul(ROW(broken), brittle), w_zero()), w_zero(), fraction);
    Mask breaks = w_less(fraction, w_splat(1));
    if (solver->pass == PASS_RELAX) SET_ROW(broken, w_select(breaks, w_splat(1), w_zero()));
    for (uint32_t i = 0; i < JOINT_ROWS; i++)
        changes[i] = w_select(breaks, w_sub(w_mul(next[i], fraction), ROW(impulses[i])), changes[i]);
    EACH_ROW_IN(block->lanes.motors, d) SET_ROW(driven[d].motor, w_mul(ROW(driven[d].motor), fraction));
    EACH_ROW_IN(block->lanes.springs, d) SET_ROW(driven[d].spring, w_mul(ROW(driven[d].spring), fraction));
    EACH_ROW_IN(block->lanes.limits, d) {
        SET_ROW(driven[d].low, w_mul(ROW(driven[d].low), fraction));
        SET_ROW(driven[d].high, w_mul(ROW(driven[d].high), fraction));
    }
}

ALWAYS_INLINE void measure_row_speeds(const Solver *solver, const JointBlock *block, uint32_t lane, JointPass *pass) {
    pass->softness = joint_softness(solver, &block->anchors, lane);
    if (block->lanes.options & LANES_KINEMATIC)
        pass->softness.rate = w_select(w_greater(ROW(return_rate), w_zero()), ROW(return_rate), pass->softness.rate);
    WideVelocity parting =
        solver->pass == PASS_RELAX ? pass->parting : anchors_parting(&block->lanes, &block->anchors, lane, &pass->ends);
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) pass->speeds[i] =
        w3_dot(ROW3(axes[i]), i < TWIST_ROW ? parting.linear : parting.angular);
}

ALWAYS_INLINE void hold_locked_rows(const Solver *solver, const JointBlock *block, uint32_t lane, JointPass *pass) {
    Wide excess[JOINT_ROWS], scale = pass->softness.mass_scale;
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        excess[i] = w_add_mul(pass->speeds[i], ROW(errors[i]), pass->softness.rate);
        if (solver->pass == PASS_SOLVE && i < TWIST_ROW) excess[i] = w_add(excess[i], ROW(curvature[i]));
    }
    solve_locked_rows(block, lane, excess);
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        Wide released = w_mul(w_mul(ROW(impulses[i]), ROW(locked[i])), w_sub(scale, w_splat(1)));
        pass->changes[i] = w_sub_mul(released, excess[i], scale);
    }
}

ALWAYS_INLINE void apply_joint_changes(const Solver *solver, JointBlock *block, uint32_t lane, JointPass *pass) {
    if (block->lanes.options & LANES_BREAK) limit_to_strength(solver, block, lane, pass->changes);
    Wide impulses[JOINT_ROWS];
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++)
        SET_ROW(impulses[i], impulses[i] = w_add(ROW(impulses[i]), pass->changes[i]));
    apply_joint_rows(block, lane, &pass->ends, pass->changes, false);
    if (solver->pass == PASS_SOLVE) return;
    WideVelocity sum = sum_of_rows(block, lane, impulses);
    SET_ROW3(anchors.total, w3_add(ROW3(anchors.total), sum.linear));
    SET_ROW3(total_torque, w3_add(ROW3(total_torque), sum.angular));
}

static void solve_joint_rows(const Solver *solver, JointBlock *block, JointPass *passes) {
    EACH_JOINT_PASS(pass, passes) measure_row_speeds(solver, block, lane, pass);
    EACH_JOINT_PASS(pass, passes) hold_locked_rows(solver, block, lane, pass);
    solve_driven_rows(solver, block, passes);
    EACH_JOINT_PASS(pass, passes) apply_joint_changes(solver, block, lane, pass);
}

// A limit may be overrun by more than a locked axis may, since it is hit at speed.
ALWAYS_INLINE Wide limit_error(uint32_t d, Wide error) {
    return d < TWIST_ROW ? error : w_mul(error, w_splat(LIMIT_ANGLE_WEIGHT));
}

// The lengths of the linear and of the angular error.
static void measure_joint_errors(const JointBlock *block, uint32_t lane, Wide errors[2]) {
    errors[0] = errors[1] = w_zero();
    for (uint32_t i = 0; i < JOINT_ROWS; i++)
        errors[i / 3] = w_add_mul(errors[i / 3], w_mul(ROW(errors[i]), ROW(locked[i])), ROW(errors[i]));
    EACH_ROW_IN(block->lanes.limits, d) {
        Wide at = ROW(driven[d].coordinate);
        Wide past = w_max(w_sub(ROW(driven[d].low_limit), at), w_sub(at, ROW(driven[d].high_limit)));
        past = limit_error(d, w_max(past, w_zero()));
        errors[d >= TWIST_ROW] = w_add_mul(errors[d >= TWIST_ROW], past, past);
    }
    for (uint32_t i = 0; i < 2; i++) errors[i] = w_sqrt(errors[i]);
}

static void audit_springs(const Solver *solver, const JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    Wide stiffness = w_zero(), one = w_splat(1);
    EACH_ROW_IN(lanes->springs, d) stiffness = w_max(stiffness, ROW(driven[d].asked_stiffness));
    Wide strain = w_div(stiffness, w_splat(MAX_SPRING_STIFFNESS));
    flag_lanes(solver, lanes, lane, w_greater(w_mul(strain, w_splat(solver->multiple * solver->multiple)), one),
               RESULT_JOINT_LOADED);
    flag_lanes(solver, lanes, lane, m_and(w_greater(strain, one), solved_by(&block->anchors, lane, METHOD_SWEPT)),
               RESULT_JOINT_OPENED | RESULT_REJECTED);
    strain = w_select(solved_by(&block->anchors, lane, METHOD_REFINED), strain, w_zero());
    flag_strain(solver, lanes, lane, strain, strain, one);
}

static void audit_joints(const Solver *solver, const JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    Wide now[2], loads[2] = {w_zero(), w_zero()}, speeds[JOINT_ROWS];
    measure_joint_errors(block, lane, now);
    speeds_of_locked_rows(block, lane, speeds);
    for (uint32_t i = 0; i < JOINT_ROWS; i++) loads[i / 3] = w_add_mul(loads[i / 3], speeds[i], speeds[i]);
    EACH_ROW_IN(lanes->limits, d) {
        Wide speed = limit_error(d, w_mul(w_add(ROW(driven[d].low), ROW(driven[d].high)), ROW(driven[d].inverse_mass)));
        loads[d >= TWIST_ROW] = w_add_mul(loads[d >= TWIST_ROW], speed, speed);
    }
    EACH_ROW_IN(solver->support == SUPPORT_JOINT ? lanes->motors : 0, d) {
        Wide motor = ROW(driven[d].motor);
        Mask holds = w_less(w_abs(motor), w_mul(ROW(driven[d].max_motor), w_splat(HOLDING_MOTOR_FRACTION)));
        Wide speed = w_select(holds, w_mul(motor, ROW(driven[d].inverse_mass)), w_zero());
        loads[d >= TWIST_ROW] = w_add_mul(loads[d >= TWIST_ROW], speed, speed);
    }
    JointError errors[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (lanes->options & LANES_BREAK) now[i] = w_select(w_greater(ROW(broken), w_zero()), w_zero(), now[i]);
        errors[i] = (JointError){now[i], ROW(first_errors[i]), w_sqrt(loads[i])};
    }
    Mask turns = w_equal(ROW(locked[TWIST_ROW]), w_zero());
    Mask hangs = audit_joint_gap(solver, lanes, &block->anchors, lane, errors[0], ROW3(applied), turns);
    Wide leniency = w_splat(solver->leniency);
    if (solver->support != SUPPORT_JOINT)
        leniency = w_select(turns, w_mul(leniency, w_splat(LOOSE_HINGE_LENIENCY)), leniency);
    audit_joint_error(solver, lanes, &block->anchors, lane, errors[1], w_mul(leniency, w_splat(JOINT_ANGLE_TOLERANCE)),
                      w_mul(leniency, w_splat(MAX_JOINT_ANGLE)), turns, hangs);
    audit_springs(solver, block, lane);
}

// A motor that is getting somewhere keeps its bodies awake, however slow it is.
static void note_running_motors(const Solver *solver, const JointBlock *block, uint32_t lane, const JointEnds *ends) {
    WideVelocity parting = anchors_parting(&block->lanes, &block->anchors, lane, ends);
    EACH_ROW_IN(block->lanes.motors, d) {
        Wide wanted = ROW(driven[d].motor_speed),
             speed = w3_dot(ROW3(axes[d]), d < TWIST_ROW ? parting.linear : parting.angular);
        Mask running = w_greater(w_mul(speed, wanted), w_mul(w_mul(wanted, wanted), w_splat(RUNNING_MOTOR_FRACTION)));
        flag_lanes(solver, &block->lanes, lane, m_and(running, w_greater(ROW(driven[d].max_motor), w_zero())),
                   RESULT_DRIVEN);
    }
}

// What motors and springs give their linkage. It is an estimate from the last substep.
static void note_driven_work(const Solver *solver, const JointBlock *block, uint32_t lane, const JointEnds *ends) {
    const Lanes *lanes = &block->lanes;
    WideVelocity now = anchors_parting(&block->lanes, &block->anchors, lane, ends);
    Wide sum = w_zero();
    EACH_ROW_IN(lanes->motors | lanes->springs, d) {
        Wide speed = w3_dot(ROW3(axes[d]), d < TWIST_ROW ? now.linear : now.angular);
        if (lanes->motors >> d & 1) sum = w_add(sum, w_max(w_mul(ROW(driven[d].motor), speed), w_zero()));
        if (lanes->springs >> d & 1) sum = w_add(sum, w_max(w_mul(ROW(driven[d].spring), speed), w_zero()));
    }
    float works[LANES];
    w_store(works, w_mul(sum, w_splat((float)solver->substeps)));
    BodyResult *results = solver->sim->dynamics->work.results.items;
    for (uint32_t i = lane; i < min_u32(lane + LANES, lanes->count); i++)
        results[min_u32(lanes->constraints[i]->a, lanes->constraints[i]->b)].work += works[i - lane];
}

// A joint that the level holds open must not thrash its bodies, nor fling them once they come free. It closes through
// their velocities and with what force it has, since a displacement would drag them through the level.
static void ease_yielded_joints(const Solver *solver, JointBlock *block, uint32_t lane, Wide error) {
    error = w_mul(error, ROW(yields));
    Wide most = w_splat(MAX_DEPENETRATION_SPEED), rate = w_splat(solver->joint.rate);
    Wide scale = w_div(most, w_max(w_mul(error, rate), most)), strength = w_max(scale, w_splat(YIELDED_STRENGTH));
    SET_ROW(return_rate, w_select(w_greater(error, w_splat(MAX_JOINT_GAP)), w_mul(rate, scale), w_zero()));
    Wide force = ROW(max_force), span = w_mul(ROW(max_torque), w_inverse_or_zero(force)), springs = w_zero();
    // Its springs have a strength of their own.
    EACH_ROW_IN(block->lanes.springs, d) {
        Wide stiffness = w_add_mul(ROW(driven[d].stiffness[1]), ROW(driven[d].stiffness[0]), ROW(driven[d].mass));
        Wide impulse = w_min(w_mul(w_mul(stiffness, w_abs(ROW(driven[d].stretch))), w_splat(solver->rate)),
                             ROW(driven[d].max_spring));
        springs = w_add(springs, d < TWIST_ROW ? impulse : w_mul(w_add(impulse, impulse), w_inverse_or_zero(span)));
    }
    Mask yields = w_greater(ROW(yields), w_zero());
    force = w_add_mul(springs, force, strength);
    SET_ROW(max_force, w_select(yields, force, ROW(max_force)));
    SET_ROW(max_torque, w_select(yields, w_mul(force, span), ROW(max_torque)));
}

static void load_joints(const Solver *solver, JointBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    load_anchors(solver, &block->anchors, lanes, lane);
    for (uint32_t side = 0; side < 2; side++) {
        Wide4 local =
            side ? GATHER4(lanes->records + lane, Joint, frame_b) : GATHER4(lanes->records + lane, Joint, frame_a);
        Wide4 frame = wq_mul(GATHER4(block->anchors.bodies[side] + lane, Body, transform.rotation), local);
        SET_ROW3(frames[side], w3_of(frame));
        SET_ROW(frames[side][3], frame.w);
    }
    SET_ROW3(applied, w3_zero());
    SET_ROW3(total_torque, w3_zero());
}

static void note_first_errors(const Solver *solver, JointBlock *block, uint32_t lane) {
    Wide errors[2];
    measure_joint_errors(block, lane, errors);
    SET_ROW(first_errors[0], errors[0]);
    SET_ROW(first_errors[1], errors[1]);
    if (block->lanes.options & LANES_KINEMATIC) ease_yielded_joints(solver, block, lane, w_max(errors[0], errors[1]));
}

// Half of the next block's joints, from `lane` on. They are taken to be driven along the same rows as this one's.
static void fetch_joint_settings(const Solver *solver, const Lanes *lanes, const Lanes *next, uint32_t lane) {
    uint32_t driven = driven_rows(lanes) & ALL_ROWS, first = driven ? lowest_bit(driven) : 0,
             end = driven ? highest_bit(driven) + 1 : 0;
    for (uint32_t i = lane; i < min_u32(lane + BLOCK / 2, next->count); i++) {
        const Joint *joint = (const Joint *)next->records[i];
        prefetch_bytes(joint, 0, offsetof(Joint, cone_angle), true);
        PREFETCH(&joint->cone_impulse);
        PREFETCH(&solver->sim->dynamics->joint_tags.items[next->constraints[i]->id]);
        if (!driven) continue;
        for (const char *at = (const char *)&joint->axes[first]; at < (const char *)&joint->axes[end]; at += CACHE_LINE)
            PREFETCH(at);
        PREFETCH(&joint->axes[end - 1].spring_strength);
        PREFETCH_TO_WRITE(&joint->axis_impulses[first]);
        PREFETCH_TO_WRITE(&joint->axis_impulses[end - 1].high);
    }
}

// The warm start is missing, or came along the rows as they were.
static void renew_warm_start(const Solver *solver, JointBlock *block, uint32_t lane, const JointEnds *ends) {
    Wide impulses[JOINT_ROWS];
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) impulses[i] = ROW(impulses[i]);
    apply_joint_rows(block, lane, ends, impulses, true);
    EACH_ROW_IN(block->lanes.springs, d) tune_spring(solver, block, lane, d);
}

static void prepare_joints(const Solver *solver, JointBlock *block, const Lanes *next, JointPass *passes) {
    JointRowBits bits;
    load_joint_options(solver, block, &bits);
    EACH_REGISTER(lane, block->lanes.count) {
        load_joint_rows(solver, block, lane, &bits);
        load_joints(solver, block, lane);
    }
    // Not sooner, or this block's own loads would queue behind them.
    fetch_joint_settings(solver, &block->lanes, next, 0);
    refresh_joint_rows(solver, block, passes);
    fetch_joint_settings(solver, &block->lanes, next, BLOCK / 2);
    EACH_JOINT_PASS(pass, passes) {
        note_first_errors(solver, block, lane);
        renew_warm_start(solver, block, lane, &pass->ends);
    }
}

static void run_joint_block(const Solver *solver, JointBlock *block, const Lanes *next) {
    JointPass passes[BLOCK / LANES];
    EACH_JOINT_PASS(pass, passes) {
        gather_frames(solver, &block->lanes, lane, block->lanes.options & LANES_SLENDER, &pass->ends);
        if (solver->pass == PASS_SOLVE) renew_warm_start(solver, block, lane, &pass->ends);
    }
    if (solver->pass == PASS_PREPARE) prepare_joints(solver, block, next, passes);
    if (solver->pass == PASS_RELAX) refresh_joint_rows(solver, block, passes);
    if (solver->pass == PASS_PREPARE || solver->aiming) return;
    solve_joint_rows(solver, block, passes);
    if (!is_last_relax(solver)) return;
    EACH_JOINT_PASS(pass, passes) {
        audit_joints(solver, block, lane);
        note_running_motors(solver, block, lane, &pass->ends);
        if (audits_energy(solver) && (block->lanes.motors | block->lanes.springs))
            note_driven_work(solver, block, lane, &pass->ends);
    }
}

void WIDE(solve_joints)(const Solver *solver, const Partition *partition) {
    JointBlock *blocks = (void *)partition->blocks[JOINT_BLOCKS];
    for (uint32_t i = 0, count = partition->group->block_counts[JOINT_BLOCKS]; i < count; i++) {
        JointBlock *block = &blocks[solver->backwards ? count - 1 - i : i];
        if (solver->lookahead) fetch_next_records(solver->lookahead);
        if (solver->pass == PASS_FINISH)
            store_joints(solver, block);
        else
            run_joint_block(solver, block, &blocks[min_u32(i + 1, count - 1)].lanes);
    }
}
