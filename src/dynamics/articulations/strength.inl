// Keeps a step of the active set within the strength of joints that break or yield.
#ifndef DYNAMICS_ARTICULATIONS_STRENGTH_INL
#define DYNAMICS_ARTICULATIONS_STRENGTH_INL

#include "dynamics/articulations/joint_places.inl"

// The largest fraction of `change` that keeps `start` within a ball.
ALWAYS_INLINE WideDouble step_within(const WideDouble start[3], const WideDouble change[3], WideDouble radius) {
    WideDouble a = wd3_dot(change, change), b = wd3_dot(start, change), growth = wd_add(a, wd_add(b, b));
    WideDouble c = wd_sub_mul(wd3_dot(start, start), radius, radius);
    WideDouble root = wd_div(wd_sub(wd_sqrt(wd_max(wd_sub_mul(wd_mul(b, b), a, c), wd_zero())), b), a);
    return wd_select(md_and(wd_positive(wd_add(growth, c)), wd_positive(growth)), wd_only(wd_less(c, wd_zero()), root),
                     wd_splat(1));
}

// The fraction of its rows' changes that a joint is strong enough to take.
static WideDouble bearable_step(const LinkSystem *system, const ConstraintValues *values) {
    const LinkConstraint *joint = constraint_of(system, values);
    if (!(joint->form.options & FORM_STRENGTH)) return wd_splat(1);
    LinkJoints joints = point_at_joints(system, joint);
    WideDouble totals[2][3], changes[2][3], brittle = wd_sub(wd_splat(1), joint_value(&joints, JOINT_AT(yields, 0)));
    joint_vector(totals[0], &joints, JOINT_AT(anchors.total, 0));
    joint_vector(totals[1], &joints, JOINT_AT(total_torque, 0));
    EACH_BELOW(kind, 2)
        EACH_OF_THREE(i) {
            totals[kind][i] = wd_mul(totals[kind][i], brittle);
            changes[kind][i] = wd_zero();
        }
    EACH_AXIS(values, axis)
        EACH_ROW(axis, row) {
            wd3_add_scaled(totals[!is_linear(axis)], axis->jacobian.linear, directed(row, row->impulse));
            wd3_add_scaled(changes[!is_linear(axis)], axis->jacobian.linear, directed(row, row->change));
        }
    return wd_min(step_within(totals[0], changes[0], joint_value(&joints, JOINT_AT(max_force, 0))),
                  step_within(totals[1], changes[1], joint_value(&joints, JOINT_AT(max_torque, 0))));
}

// The fraction of the step that the joints are strong enough for, if that is less. Those that set it are spent.
static WideDouble limit_step_to_strength(const LinkSystem *system, WideDouble fraction) {
    EACH_CONSTRAINT(system, values) fraction = wd_min(bearable_step(system, values), fraction);
    DoubleMask limited = wd_less(fraction, wd_splat(1));
    if (!md_bits(limited)) return fraction;
    EACH_CONSTRAINT(system, values) {
        DoubleMask spent = md_and_not(limited, wd_greater(bearable_step(system, values), fraction));
        EACH_AXIS(values, axis)
            EACH_ROW(axis, row) {
                row->free = md_and_not(row->free, spent);
                row->weight = wd_select(spent, wd_zero(), row->weight);
            }
    }
    return fraction;
}

#endif
