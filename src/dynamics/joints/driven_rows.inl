// A joint's rows that are not locked: their springs, motors and limits.
#ifndef DYNAMICS_JOINTS_DRIVEN_ROWS_INL
#define DYNAMICS_JOINTS_DRIVEN_ROWS_INL

#include "dynamics/joints/joint_rows.inl"

#define EACH_ROW_IN(bits, row) \
    for (uint32_t left_ = (bits), (row) = 0; left_ && ((row) = lowest_bit(left_)) < DRIVEN_ROWS; left_ &= left_ - 1)

// In floats, within a Joint.
ALWAYS_INLINE size_t axis_impulses_at(uint32_t d) {
    return FLOAT_AT(Joint, axis_impulses) + d * (sizeof(AxisImpulses) / sizeof(float));
}

// The cone's row is the sum of the swing's two, by the swing's direction.
ALWAYS_INLINE Wide along_row(const JointBlock *block, uint32_t lane, uint32_t d, const Wide values[JOINT_ROWS]) {
    if (d != CONE_ROW) return values[d];
    return w_add_mul(w_mul(values[SWING_ROW], ROW(swing_direction[0])), values[SWING_ROW + 1], ROW(swing_direction[1]));
}

// A driven row's mass is that of the whole jointed motion (a Schur complement), so one pass settles a motor or limit.
ALWAYS_INLINE void weigh_driven_row(JointBlock *block, uint32_t lane, uint32_t d, const JointPass *pass) {
    Wide coupling[JOINT_ROWS], held[JOINT_ROWS];
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++)
        SET_ROW(driven[d].coupling[i], held[i] = coupling[i] = along_row(block, lane, d, pass->mass_matrix[i]));
    solve_locked_rows(block, lane, held);
    Wide diagonal = along_row(block, lane, d, coupling), inverse_mass = diagonal;
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) {
        SET_ROW(driven[d].reaction[i], held[i]);
        inverse_mass = w_sub_mul(inverse_mass, coupling[i], held[i]);
    }
    Wide mass = inverse_pivot(inverse_mass, diagonal, pass->traces[d >= TWIST_ROW]);
    if (d != CONE_ROW) mass = w_mul(mass, w_sub(w_splat(1), ROW(locked[d])));
    SET_ROW(driven[d].mass, mass);
    SET_ROW(driven[d].inverse_mass, w_select(w_greater(mass, w_zero()), inverse_mass, w_zero()));
}

// Warm starting is an integrator, so with sweeps a spring of stiffness k and damping c is stable in any linkage only
// while c (1 - k) >= k^2. A stiffer one must be solved exactly; until then it closes its error as a locked row does.
ALWAYS_INLINE void tune_spring(const Solver *solver, JointBlock *block, uint32_t lane, uint32_t d) {
    Wide inverse_mass = ROW(driven[d].inverse_mass), most = w_splat(1e9F);
    Wide asked = w_add_mul(ROW(driven[d].stiffness[0]), ROW(driven[d].stiffness[1]), inverse_mass);
    Mask exact = solved_by(&block->anchors, lane, METHOD_EXACT);
    Wide k = w_min(asked, w_select(exact, most, w_splat(MAX_SPRING_STIFFNESS)));
    Wide c = w_add_mul(ROW(driven[d].damping[0]), ROW(driven[d].damping[1]), inverse_mass);
    Mask cut = w_greater(asked, k);
    c = w_min(w_select(cut, w_mul(c, w_div(k, asked)), c), most);
    c = w_select(exact, c, w_max(c, w_mul(k, w_select(cut, w_splat(solver->rate / solver->joint.rate), w_add(k, k)))));
    Wide sum = w_add(k, c);
    SET_ROW(driven[d].asked_stiffness, asked);
    SET_ROW(driven[d].spring_bias,
            w_mul(w_mul(w_mul(k, w_inverse_or_zero(sum)), w_splat(solver->rate)), ROW(driven[d].stretch)));
    SET_ROW(driven[d].spring_scale, w_div(sum, w_add(sum, w_splat(1))));
}

// The sum of a driven row's parts.
ALWAYS_INLINE Wide driven_impulse(const JointBlock *block, uint32_t lane, uint32_t d) {
    Wide sum = w_zero();
    if (block->lanes.motors >> d & 1) sum = ROW(driven[d].motor);
    if (block->lanes.springs >> d & 1) sum = w_add(sum, ROW(driven[d].spring));
    if (block->lanes.limits >> d & 1) sum = w_add(sum, w_sub(ROW(driven[d].low), ROW(driven[d].high)));
    return sum;
}

// As for a plain ball joint, by the condition of each half of the matrix. A cone's row turns the faster, the narrower
// it is.
static void limit_turn(JointBlock *block, uint32_t lane, const JointPass *pass) {
    Wide masses[2] = {w_zero(), w_zero()};
    for (uint32_t i = 0; i < (block->lanes.options & LANES_LOCK_ANGLE ? JOINT_ROWS : TWIST_ROW); i++)
        masses[i / 3] = w_max(masses[i / 3], ROW(pivots[i]));
    EACH_ROW_IN(driven_rows(&block->lanes), d)
        masses[d >= TWIST_ROW] = w_max(masses[d >= TWIST_ROW], ROW(driven[d].mass));
    Wide condition = w_max(w_mul(masses[0], pass->traces[0]), w_mul(masses[1], pass->traces[1]));
    if (block->lanes.limits >> CONE_ROW)
        condition = w_max(condition, w_div(w_splat(1), w_max(ROW(driven[CONE_ROW].high_limit), w_splat(1e-9F))));
    SET_ROW(anchors.max_turn, turn_allowed(condition));
}

static void weigh_joint_rows(const Solver *solver, JointBlock *block, JointPass *passes) {
    EACH_JOINT_PASS(pass, passes) joint_mass_matrix(block, lane, pass);
    factor_locked_rows(block, passes);
    EACH_ROW_IN(driven_rows(&block->lanes), d) EACH_JOINT_PASS(pass, passes) weigh_driven_row(block, lane, d, pass);
    if (solver->pass == PASS_PREPARE) EACH_JOINT_PASS(pass, passes) limit_turn(block, lane, pass);
}

ALWAYS_INLINE void measure_driven_rows(JointBlock *block, uint32_t lane, const JointPass *pass) {
    uint32_t driven = driven_rows(&block->lanes), coned = driven >> CONE_ROW;
    Wide3 past_drive = block->lanes.options & LANES_DRIVE ? turn_past_drive(block, lane, pass) : w3_zero();
    EACH_ROW_IN(driven &ALL_ROWS, d) {
        Wide at = d == TWIST_ROW ? ROW(twist) : d == 0 ? w_add(ROW(errors[0]), ROW(rest_length)) : ROW(errors[d]);
        SET_ROW(driven[d].coordinate, at);
        if (!(block->lanes.springs >> d & 1)) continue;
        Wide stretch = w_sub(at, ROW(driven[d].target));
        if (d >= TWIST_ROW && (block->lanes.options & LANES_DRIVE))
            stretch = w_select(w_greater(ROW(has_drive), w_zero()), w3_dot(past_drive, ROW3(axes[d])), stretch);
        SET_ROW(driven[d].stretch, stretch);
    }
    // Summed afresh, since the cone's direction has changed, and so that rounding leaves a free row nothing of its own.
    EACH_ROW_IN((driven & ALL_ROWS) | (coned ? SWING_ROWS : 0), d) {
        Wide sum = driven_impulse(block, lane, d);
        if (coned && d >= SWING_ROW)
            sum = w_sub_mul(sum, ROW(driven[CONE_ROW].high), ROW(swing_direction[d - SWING_ROW]));
        SET_ROW(impulses[d], w_select(w_greater(ROW(locked[d]), w_zero()), ROW(impulses[d]), sum));
    }
}

// The masses serve until some body of the block has turned too far, or slides.
static void refresh_joint_rows(const Solver *solver, JointBlock *block, JointPass *passes) {
    bool stale = block->lanes.options & LANES_SLIDE;
    EACH_JOINT_PASS(pass, passes) stale |= follow_bodies(solver, block, lane, pass);
    EACH_JOINT_PASS(pass, passes) measure_twist(block, lane, pass->between);
    EACH_JOINT_PASS(pass, passes) aim_angular_rows(block, lane, pass);
    if (stale) weigh_joint_rows(solver, block, passes);
    EACH_JOINT_PASS(pass, passes) measure_driven_rows(block, lane, pass);
}

// The speed along a driven row once the pass's changes have acted.
ALWAYS_INLINE Wide driven_speed(const JointBlock *block, uint32_t lane, uint32_t d, const JointPass *pass) {
    const Wide *changes = pass->changes;
    Wide linear = w3_dot(ROW3(driven[d].coupling), (Wide3){changes[0], changes[1], changes[2]}),
         angular = w3_dot(ROW3(driven[d].coupling + TWIST_ROW), (Wide3){changes[3], changes[4], changes[5]});
    return w_add(w_add(along_row(block, lane, d, pass->speeds), linear), angular);
}

// Implicit Euler: both passes of a substep solve the same equation.
ALWAYS_INLINE Wide wanted_spring(const JointBlock *block, uint32_t lane, uint32_t d, Wide speed) {
    Wide pull = w_add(speed, ROW(driven[d].spring_bias));
    return w_mul(w_sub_mul(ROW(driven[d].spring), ROW(driven[d].mass), pull), ROW(driven[d].spring_scale));
}

ALWAYS_INLINE Wide wanted_motor(const JointBlock *block, uint32_t lane, uint32_t d, Wide speed) {
    return w_sub_mul(ROW(driven[d].motor), ROW(driven[d].mass), w_sub(speed, ROW(driven[d].motor_speed)));
}

// What one row may have of a bound on the length of several, given the squares of what it and they all want.
ALWAYS_INLINE Wide share_of_bound(Wide bound, Wide own, Wide all) {
    Wide square = w_mul(bound, bound), scale = w_min(w_mul(square, w_inverse_or_zero(all)), w_splat(1));
    return w_sqrt(w_max(w_sub_mul(square, scale, w_sub(all, own)), w_zero()));
}

// A drive's force and torque, and friction against a swing, are bounded alike in every direction.
ALWAYS_INLINE void share_drive_bounds(JointBlock *block, uint32_t lane, const JointPass *pass) {
    Wide squares[JOINT_ROWS], sums[2] = {w_zero(), w_zero()};
    EACH_ROW_IN(block->lanes.springs, d) {
        Wide wanted = wanted_spring(block, lane, d, driven_speed(block, lane, d, pass));
        squares[d] = w_mul(wanted, wanted);
        sums[d / 3] = w_add(sums[d / 3], squares[d]);
    }
    EACH_ROW_IN(block->lanes.springs, d) {
        Wide most = ROW(driven[d].max_spring);
        SET_ROW(driven[d].spring_share,
                w_select(w_greater(ROW(has_drive), w_zero()), share_of_bound(most, squares[d], sums[d / 3]), most));
    }
}

ALWAYS_INLINE void share_swing_friction(JointBlock *block, uint32_t lane, const JointPass *pass) {
    Wide squares[2];
    UNROLL for (uint32_t i = 0; i < 2; i++) {
        Wide wanted = wanted_motor(block, lane, SWING_ROW + i, driven_speed(block, lane, SWING_ROW + i, pass));
        squares[i] = w_mul(wanted, wanted);
    }
    // Where it is round, both rows have the same bound.
    Wide most = ROW(driven[SWING_ROW].max_motor), all = w_add(squares[0], squares[1]);
    const Wide shares[] = {share_of_bound(most, squares[0], all), share_of_bound(most, squares[1], all)};
    Mask round = w_greater(ROW(round_friction), w_zero());
    UNROLL for (uint32_t i = 0; i < 2; i++)
        SET_ROW(driven[SWING_ROW + i].motor_share, w_select(round, shares[i], ROW(driven[SWING_ROW + i].max_motor)));
}

// `separation`, `speed` and `given` count away from the limit. Gives the new impulse.
ALWAYS_INLINE Wide solve_limit(const Solver *solver, WideSoftness softness, Wide separation, Wide speed, Wide mass,
                               Wide impulse, Wide given) {
    Mask open = w_greater(separation, w_zero());
    Wide allowed = w_mul(separation, w_select(open, w_splat(solver->rate), softness.rate));
    Wide next = w_sub(w_sub_mul(impulse, mass, w_add(speed, allowed)), given);
    return w_max(w_mul(next, w_select(open, w_splat(1), softness.mass_scale)), w_zero());
}

// Gives the change of the row's whole impulse. Each part takes what it would alone, less what those before it have
// given, so that little has to wait for them.
ALWAYS_INLINE Wide solve_driven_row(const Solver *solver, JointBlock *block, uint32_t lane, uint32_t d,
                                    const JointPass *pass) {
    Wide speed = driven_speed(block, lane, d, pass), mass = ROW(driven[d].mass), change = w_zero();
    Mask moves = w_greater(mass, w_zero());
    if (block->lanes.springs >> d & 1) {
        Wide most = ROW(driven[d].spring_share),
             spring = w_clamp(wanted_spring(block, lane, d, speed), w_negate(most), most);
        change = w_sub(spring, ROW(driven[d].spring));
        SET_ROW(driven[d].spring, spring);
    }
    if (block->lanes.motors >> d & 1) {
        Wide most = ROW(driven[d].motor_share), given = w_select(moves, change, w_zero());
        Wide motor = w_clamp(w_sub(wanted_motor(block, lane, d, speed), given), w_negate(most), most);
        change = w_add(change, w_sub(motor, ROW(driven[d].motor)));
        SET_ROW(driven[d].motor, motor);
    }
    if (!(block->lanes.limits >> d & 1)) return change;
    Wide at = ROW(driven[d].coordinate);
    if (d != CONE_ROW) {
        Wide low = solve_limit(solver, pass->softness, w_sub(at, ROW(driven[d].low_limit)), speed, mass,
                               ROW(driven[d].low), w_select(moves, change, w_zero()));
        change = w_add(change, w_sub(low, ROW(driven[d].low)));
        SET_ROW(driven[d].low, low);
    }
    Wide high = solve_limit(solver, pass->softness, w_sub(ROW(driven[d].high_limit), at), w_negate(speed), mass,
                            ROW(driven[d].high), w_select(moves, w_negate(change), w_zero()));
    change = w_sub(change, w_sub(high, ROW(driven[d].high)));
    SET_ROW(driven[d].high, high);
    return change;
}

ALWAYS_INLINE void add_driven_change(const JointBlock *block, uint32_t lane, uint32_t d, Wide change,
                                     Wide changes[JOINT_ROWS]) {
    UNROLL for (uint32_t i = 0; i < JOINT_ROWS; i++) if (i < TWIST_ROW || (block->lanes.options & LANES_LOCK_ANGLE))
        changes[i] = w_sub_mul(changes[i], ROW(driven[d].reaction[i]), change);
    if (d != CONE_ROW) changes[d] = w_add(changes[d], change);
    for (uint32_t i = 0; d == CONE_ROW && i < 2; i++)
        changes[SWING_ROW + i] = w_add_mul(changes[SWING_ROW + i], change, ROW(swing_direction[i]));
}

// Adds to the changes that the locked rows have asked for.
static void solve_driven_rows(const Solver *solver, JointBlock *block, JointPass *passes) {
    const Lanes *lanes = &block->lanes;
    if (lanes->options & LANES_DRIVE) EACH_JOINT_PASS(pass, passes) share_drive_bounds(block, lane, pass);
    if ((lanes->motors & SWING_ROWS) == SWING_ROWS)
        EACH_JOINT_PASS(pass, passes) share_swing_friction(block, lane, pass);
    for (uint32_t left = driven_rows(lanes), d = 0; left; left ^= 1U << d) {
        d = solver->backwards ? highest_bit(left) : lowest_bit(left);
        EACH_JOINT_PASS(pass, passes)
        add_driven_change(block, lane, d, solve_driven_row(solver, block, lane, d, pass), pass->changes);
    }
}

#endif
