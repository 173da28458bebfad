// The rows of an articulation's joints, out of their blocks and back.
#ifndef DYNAMICS_ARTICULATIONS_LINK_JOINTS_INL
#define DYNAMICS_ARTICULATIONS_LINK_JOINTS_INL

#include "dynamics/articulations/joint_places.inl"
#include "dynamics/articulations/links.inl"
#include "dynamics/articulations/row_maker.inl"

typedef struct JointReader {
    LinkJoints joints;
    WideDouble arms[2][3];
    WideDouble return_rate; // see JointBlock
} JointReader;

// In the world: the direction of a linear row, or the axis of an angular one.
ALWAYS_INLINE void read_row_direction(const LinkJoints *joints, uint32_t d, WideDouble along[3]) {
    if (d != CONE_ROW) {
        joint_vector(along, joints, JOINT_AT(axes, 3 * d));
        return;
    }
    EACH_OF_THREE(i) along[i] = wd_zero();
    for (uint32_t i = 0; i < 2; i++) {
        WideDouble swing[3];
        joint_vector(swing, joints, JOINT_AT(axes, 3 * (SWING_ROW + i)));
        wd3_add_scaled(along, swing, joint_value(joints, JOINT_AT(swing_direction, i)));
    }
}

ALWAYS_INLINE void add_joint_axis(RowMaker *maker, const JointReader *reader, uint32_t d, const WideDouble along[3]) {
    const LinkSystem *system = maker->system;
    PairVector *jacobian = start_axis(maker, d);
    EACH_OF_THREE(i) jacobian->linear[i] = along[i];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        WideDouble moment[] = {along[0], along[1], along[2]};
        uint32_t link = reader->joints.joint->links[side];
        if (d < TWIST_ROW) wd3_cross(moment, reader->arms[side], along);
        if (link != NO_INDEX && system->batch->links[link].slender)
            EACH_OF_THREE(i) jacobian->angular[side][i] = wd3_dot(system->links[link].frame[i], moment);
        else
            EACH_OF_THREE(i) jacobian->angular[side][i] = moment[i];
    }
    weigh_axis(maker);
}

// One that has yielded to a kinematic body closes through its velocity.
ALWAYS_INLINE void add_joint_row(RowMaker *maker, const JointReader *reader, RowTerms *terms) {
    terms->impulse = joint_value(&reader->joints, terms->stored);
    if (reader->joints.joint->form.options & FORM_KINEMATIC) {
        terms->bias = wd_add_mul(terms->bias, terms->error, reader->return_rate);
        terms->error = wd_select(wd_positive(reader->return_rate), wd_zero(), terms->error);
    }
    add_row(maker, terms);
}

// What is left of a bound that a row shares with these others. The block's own pass moves the shares.
ALWAYS_INLINE WideDouble bound_left(const LinkJoints *joints, uint32_t d, uint32_t others, bool spring) {
    WideDouble bound = joint_value(joints, spring ? DRIVEN_AT(d, max_spring) : DRIVEN_AT(d, max_motor));
    WideDouble square = wd_mul(bound, bound);
    others &= ~(1U << d);
    if (!others) return bound;
    for (; others; others &= others - 1) {
        uint32_t other = lowest_bit(others);
        WideDouble taken = joint_value(joints, spring ? DRIVEN_AT(other, spring) : DRIVEN_AT(other, motor));
        square = wd_sub_mul(square, taken, taken);
    }
    return wd_sqrt(wd_max(square, wd_zero()));
}

ALWAYS_INLINE void add_spring_row(RowMaker *maker, const JointReader *reader, uint32_t d, DoubleMask moves) {
    const LinkJoints *joints = &reader->joints;
    const LinkForm *form = &joints->joint->form;
    uint32_t shared = form->options & FORM_DRIVE ? form->springs & (d < TWIST_ROW ? LINEAR_ROWS : ANGULAR_ROWS) : 0;
    WideDouble scale = joint_value(joints, DRIVEN_AT(d, spring_scale));
    WideDouble softness = wd_only(wd_positive(scale), wd_div(wd_sub(wd_splat(1), scale), scale));
    add_joint_row(maker, reader,
                  &(RowTerms){.kind = ROW_BOUNDED,
                              .stored = DRIVEN_AT(d, spring),
                              .direction = 1,
                              .bias = joint_value(joints, DRIVEN_AT(d, spring_bias)),
                              .compliance = wd_mul(softness, joint_value(joints, DRIVEN_AT(d, inverse_mass))),
                              .most = bound_left(joints, d, shared, true),
                              .exists = md_and(moves, wd_positive(scale))});
}

ALWAYS_INLINE void add_motor_row(RowMaker *maker, const JointReader *reader, uint32_t d, DoubleMask moves) {
    const LinkJoints *joints = &reader->joints;
    const LinkForm *form = &joints->joint->form;
    uint32_t shared = d >= SWING_ROW && (form->options & FORM_ROUND_FRICTION) ? form->motors & SWING_ROWS : 0;
    add_joint_row(maker, reader,
                  &(RowTerms){.kind = ROW_BOUNDED,
                              .stored = DRIVEN_AT(d, motor),
                              .direction = 1,
                              .bias = wd_negate(joint_value(joints, DRIVEN_AT(d, motor_speed))),
                              .most = bound_left(joints, d, shared, false),
                              .exists = moves});
}

ALWAYS_INLINE void add_limit_row(RowMaker *maker, const JointReader *reader, uint32_t d, DoubleMask moves, bool low) {
    const Solver *solver = maker->system->solver;
    const LinkJoints *joints = &reader->joints;
    WideDouble limit = joint_value(joints, low ? DRIVEN_AT(d, low_limit) : DRIVEN_AT(d, high_limit));
    WideDouble direction = wd_splat(low ? 1 : -1);
    WideDouble separation = wd_mul(wd_sub(joint_value(joints, DRIVEN_AT(d, coordinate)), limit), direction);
    WideDouble bias = wd_mul(wd_max(separation, wd_zero()), wd_splat((double)solver->rate));
    if (solver->pass == PASS_SOLVE) {
        if (d < TWIST_ROW) bias = wd_add_mul(bias, direction, joint_value(joints, JOINT_AT(curvature, d)));
        bias =
            wd_sub(bias, wd_only(wd_less(separation, wd_splat(-(double)JOINT_GAP_TOLERANCE)), wd_splat(BEARING_SPEED)));
    }
    add_joint_row(maker, reader,
                  &(RowTerms){.kind = ROW_PUSHING,
                              .stored = low ? DRIVEN_AT(d, low) : DRIVEN_AT(d, high),
                              .direction = low ? 1 : -1,
                              .bias = bias,
                              .error = wd_min(separation, wd_zero()),
                              .exists = md_and(moves, wd_less(wd_abs(limit), wd_splat((double)NO_JOINT_LIMIT)))});
}

ALWAYS_INLINE void add_driven_rows(RowMaker *maker, const JointReader *reader, uint32_t d) {
    const LinkForm *form = &reader->joints.joint->form;
    DoubleMask moves = wd_positive(joint_value(&reader->joints, DRIVEN_AT(d, mass)));
    if (form->springs >> d & 1) add_spring_row(maker, reader, d, moves);
    if (form->motors >> d & 1) add_motor_row(maker, reader, d, moves);
    if (!(form->limits >> d & 1)) return;
    if (d != CONE_ROW) add_limit_row(maker, reader, d, moves, true);
    add_limit_row(maker, reader, d, moves, false);
}

ALWAYS_INLINE void add_locked_row(RowMaker *maker, const JointReader *reader, uint32_t d, bool point) {
    const LinkJoints *joints = &reader->joints;
    RowTerms terms = {.kind = ROW_LOCKED,
                      .stored = point ? POINT_JOINT_AT(impulse, d) : JOINT_AT(impulses, d),
                      .direction = 1,
                      .error = joint_value(joints, point ? POINT_JOINT_AT(apart, d) : JOINT_AT(errors, d)),
                      .exists = point ? maker->present : wd_positive(joint_value(joints, JOINT_AT(pivots, d)))};
    if (d < TWIST_ROW && maker->system->solver->pass == PASS_SOLVE)
        terms.bias = joint_value(joints, point ? POINT_JOINT_AT(curvature, d) : JOINT_AT(curvature, d));
    add_joint_row(maker, reader, &terms);
}

// The velocity of a side that is not dynamic counts towards the rows' speeds, though they cannot change it.
ALWAYS_INLINE PairVector motion_with_kinematic_side(const RowMaker *maker, const LinkConstraint *joint) {
    uint32_t side = joint->links[1] == NO_INDEX;
    const float *bodies[DOUBLE_LANES];
    for (uint32_t i = 0, lane = maker->system->first_lane; i < DOUBLE_LANES; i++, lane++)
        bodies[i] =
            joint->blocks[lane] ? joint->blocks[lane]->solver_bodies[side][joint->places[lane]] : maker->system->zeros;
    WideDouble velocity[DOF];
    gather_link_velocity(bodies, velocity);
    const WideDouble *other = maker->system->links[joint->links[!side]].velocity;
    return side ? pair_motion(other, velocity) : pair_motion(velocity, other);
}

ALWAYS_INLINE void read_joint_rows(RowMaker *maker, const LinkConstraint *joint) {
    const LinkForm *form = &joint->form;
    JointReader reader = {.joints = point_at_joints(maker->system, joint)};
    const LinkJoints *joints = &reader.joints;
    joint_vector(reader.arms[0], joints, JOINT_AT(anchors.sides[0].arm, 0));
    joint_vector(reader.arms[1], joints, JOINT_AT(anchors.sides[1].arm, 0));
    if (joint->edge == NO_INDEX) maker->motion = motion_with_kinematic_side(maker, joint);
    if (form->options & FORM_POINT_JOINT) {
        UNROLL for (uint32_t d = 0; d < 3; d++) {
            const WideDouble along[] = {wd_splat(d == 0), wd_splat(d == 1), wd_splat(d == 2)};
            add_joint_axis(maker, &reader, d, along);
            add_locked_row(maker, &reader, d, true);
        }
        return;
    }
    if (form->options & FORM_KINEMATIC) reader.return_rate = joint_value(joints, JOINT_AT(return_rate, 0));
    if (form->options & FORM_STRENGTH) {
        maker->system->has_strength = true;
        DoubleMask spent =
            wd_greater(joint_value(joints, JOINT_AT(broken, 0)), joint_value(joints, JOINT_AT(yields, 0)));
        maker->present = md_and_not(maker->present, spent);
    }
    for (uint32_t left = form->locked | form->motors | form->springs | form->limits; left; left &= left - 1) {
        uint32_t d = lowest_bit(left);
        WideDouble along[3];
        read_row_direction(joints, d, along);
        add_joint_axis(maker, &reader, d, along);
        if (form->locked >> d & 1)
            add_locked_row(maker, &reader, d, false);
        else
            add_driven_rows(maker, &reader, d);
    }
}

ALWAYS_INLINE void add_to_joints(const LinkJoints *joints, float *const *targets, size_t at, WideDouble change) {
    wd_scatter(targets, at, wd_add(joint_value(joints, at), change));
}

// A driven row's parts are kept apart, and their sum along the joint's rows.
ALWAYS_INLINE void add_to_row_sums(const LinkJoints *joints, float *const *targets, uint32_t d, WideDouble change) {
    if (d != CONE_ROW) add_to_joints(joints, targets, JOINT_AT(impulses, d), change);
    for (uint32_t i = 0; d == CONE_ROW && i < 2; i++)
        add_to_joints(joints, targets, JOINT_AT(impulses, SWING_ROW + i),
                      wd_mul(change, joint_value(joints, JOINT_AT(swing_direction, i))));
}

static void write_joint_rows(const LinkSystem *system, const ConstraintValues *values) {
    const LinkConstraint *joint = constraint_of(system, values);
    LinkJoints joints = point_at_joints(system, joint);
    float *targets[DOUBLE_LANES];
    point_at_targets(system, joint->lanes, joints.places, targets);
    PairVector sum = pair_zero();
    EACH_AXIS(values, axis) {
        WideDouble change = wd_zero();
        EACH_ROW(axis, row) {
            change = wd_add(change, directed(row, wd_sub(row->impulse, joint_value(&joints, row->stored))));
            wd_scatter(targets, row->stored, row->impulse);
        }
        add_along_axis(&sum, axis, change);
        if (axis->rows->kind != ROW_LOCKED) add_to_row_sums(&joints, targets, axis->row, change);
    }
    EACH_OF_THREE(i) {
        add_to_joints(&joints, targets, JOINT_AT(anchors.turning[0], i), sum.angular[0][i]);
        add_to_joints(&joints, targets, JOINT_AT(anchors.turning[1], i), sum.angular[1][i]);
        if (!(joint->form.options & FORM_POINT_JOINT))
            add_to_joints(&joints, targets, JOINT_AT(applied, i), sum.linear[i]);
    }
}

#endif
