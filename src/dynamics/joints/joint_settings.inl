// Reads the settings and impulses of a register of joints into their block's rows.
#ifndef DYNAMICS_JOINTS_JOINT_SETTINGS_INL
#define DYNAMICS_JOINTS_JOINT_SETTINGS_INL

#include "dynamics/joints/driven_rows.inl"

// Four floats of one of a joint's axes.
#define GATHER_AXIS(d, member)                                   \
    w_gather4((const float *const *)block->lanes.records + lane, \
              FLOAT_AT(Joint, axes) + (d) * (sizeof(JointAxis) / sizeof(float)) + FLOAT_AT(JointAxis, member))

ALWAYS_INLINE Mask has_row(const float *bits, uint32_t lane, uint32_t d) {
    return w_has_bit(w_load(bits + lane), w_splat(0.5F / (float)(1U << d)));
}

ALWAYS_INLINE void load_limits(JointBlock *block, uint32_t lane, uint32_t d, Mask limited, Wide low, Wide high) {
    // A rope's ends may pass each other, which a limit of zero along the line between them would stop.
    Mask is_rope = m_and(w_greater(ROW(is_distance), w_zero()), w_equal(low, w_zero()));
    SET_ROW(driven[d].low_limit, w_select(m_and_not(limited, is_rope), low, w_splat(-NO_JOINT_LIMIT)));
    SET_ROW(driven[d].high_limit, w_select(limited, high, w_splat(NO_JOINT_LIMIT)));
}

ALWAYS_INLINE void load_spring(const Solver *solver, JointBlock *block, uint32_t lane, uint32_t d, Mask sprung) {
    _Static_assert(FLOAT_AT(JointAxis, damper) == FLOAT_AT(JointAxis, frequency) + 3 &&
                       FLOAT_AT(JointAxis, spring_strength) == FLOAT_AT(JointAxis, target) + 1,
                   "they are loaded as runs");
    const Wide4 none = w4_of(w3_zero(), w_zero());
    Wide4 tuning = wq_select(sprung, GATHER_AXIS(d, frequency), none),
          aim = wq_select(sprung, GATHER_AXIS(d, target), none);
    Wide h = w_splat(solver->seconds),
         most = w_select(w_greater(aim.y, w_zero()), w_mul(aim.y, h), w_splat(ENDLESS_IMPULSE));
    if (block->lanes.options & LANES_DRIVE) {
        float *const *records = block->lanes.records + lane;
        Mask driven = m_and(sprung, w_greater(ROW(has_drive), w_zero()));
        Wide4 drive = w_gather4((const float *const *)records, FLOAT_BEFORE(Joint, drive_frequency, drive_torque, 3));
        Wide offset =
            d < TWIST_ROW ? w_gather4((const float *const *)records, FLOAT_AT(Joint, drive_offset) + d).x : w_zero();
        tuning = wq_select(driven, (Wide4){drive.x, drive.y, w_zero(), w_zero()}, tuning);
        aim.x = w_select(driven, offset, aim.x);
        most = w_select(driven, w_mul(d < TWIST_ROW ? drive.z : drive.w, h), most);
    }
    Wide turn = w_mul(w_mul(w_splat(2 * THUD_PI), tuning.x), h);
    SET_ROW(driven[d].stiffness[0], w_mul(turn, turn));
    SET_ROW(driven[d].stiffness[1], w_mul(w_mul(tuning.z, h), h));
    SET_ROW(driven[d].damping[0], w_mul(w_add(tuning.y, tuning.y), turn));
    SET_ROW(driven[d].damping[1], w_mul(tuning.w, h));
    SET_ROW(driven[d].max_spring, w_min(most, w_splat(ENDLESS_IMPULSE)));
    SET_ROW(driven[d].spring_share, ROW(driven[d].max_spring));
    SET_ROW(driven[d].target, aim.x);
}

ALWAYS_INLINE void load_driven_row(const Solver *solver, JointBlock *block, uint32_t lane, uint32_t d,
                                   const JointRowBits *bits) {
    const Lanes *lanes = &block->lanes;
    Wide scale = w_splat(1 / solver->multiple);
    _Static_assert(FLOAT_AT(JointAxis, motor_strength) == FLOAT_AT(JointAxis, low) + 3, "they are loaded as a run");
    Wide4 axis = GATHER_AXIS(d, low),
          impulses = w_gather4((const float *const *)lanes->records + lane, axis_impulses_at(d));
    SET_ROW(driven[d].motor, w_mul(impulses.x, scale));
    SET_ROW(driven[d].spring, w_mul(impulses.y, scale));
    SET_ROW(driven[d].low, w_mul(impulses.z, scale));
    SET_ROW(driven[d].high, w_mul(impulses.w, scale));
    SET_ROW(driven[d].motor_speed, axis.z);
    SET_ROW(driven[d].max_motor, w_min(w_mul(axis.w, w_splat(solver->seconds)), w_splat(ENDLESS_IMPULSE)));
    SET_ROW(driven[d].motor_share, ROW(driven[d].max_motor));
    if (lanes->limits >> d & 1) load_limits(block, lane, d, has_row(bits->limited, lane, d), axis.x, axis.y);
    if (lanes->springs >> d & 1) load_spring(solver, block, lane, d, has_row(bits->springs, lane, d));
}

static void load_joint_rows(const Solver *solver, JointBlock *block, uint32_t lane, const JointRowBits *bits) {
    float *const *records = block->lanes.records + lane;
    Wide scale = w_splat(1 / solver->multiple);
    Wide3 linear = GATHER3(records, Joint, impulses), angular = GATHER3(records, Joint, impulses[TWIST_ROW]);
    const Wide impulses[JOINT_ROWS] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    UNROLL for (uint32_t row = 0; row < JOINT_ROWS; row++) {
        Mask locked = has_row(bits->locked, lane, row);
        SET_ROW(locked[row], w_select(locked, w_splat(1), w_zero()));
        SET_ROW(impulses[row], w_select(locked, w_mul(impulses[row], scale), w_zero()));
    }
    EACH_ROW_IN(driven_rows(&block->lanes) & ALL_ROWS, d) load_driven_row(solver, block, lane, d, bits);
    if (block->lanes.motors & SWING_ROWS) {
        Wide4 y = GATHER_AXIS(SWING_ROW, low), z = GATHER_AXIS(SWING_ROW + 1, low);
        Mask round = m_and(m_and(w_equal(y.z, w_zero()), w_equal(z.z, w_zero())), w_equal(y.w, z.w));
        SET_ROW(round_friction, w_select(round, w_splat(1), w_zero()));
    }
    if (!(block->lanes.limits >> CONE_ROW)) return;
    Wide angle = GATHER1(records, Joint, cone_angle);
    SET_ROW(driven[CONE_ROW].low, w_zero());
    SET_ROW(driven[CONE_ROW].high, w_mul(GATHER1(records, Joint, cone_impulse), scale));
    SET_ROW(driven[CONE_ROW].low_limit, w_splat(-NO_JOINT_LIMIT));
    SET_ROW(driven[CONE_ROW].high_limit, w_select(w_less(angle, w_splat(THUD_PI)), angle, w_splat(NO_JOINT_LIMIT)));
}

#endif
