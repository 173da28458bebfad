// In 1.0.0 a joint had one set of limits, motor and spring, for its type's coordinate.
#include "dynamics/joints/presets.h"
#include "dynamics/state/state.h"

enum { FORMER_JOINT_LIMITED = 1 << 1 };

bool dynamics_migrate(Dynamics *dynamics, const Loading *loading) {
    enum { LOW, HIGH, SPEED, STRENGTH, FREQUENCY, DAMPING, TARGET, COLUMNS };
    static const char *const NAMES[COLUMNS] = {
        "low", "high", "motor_speed", "motor_strength", "spring_frequency", "spring_damping", "spring_target"};
    const SavedColumn *columns[COLUMNS];
    for (uint32_t i = 0; i < COLUMNS; i++) columns[i] = saved_column(loading, "joints", NAMES[i]);
    if (!columns[LOW]) return true;
    if (dynamics->joints.count != dynamics->joint_tags.count)
        return load_check(loading, "joints", "the count is wrong");
    for (uint32_t index = 0; index < dynamics->joints.count; index++) {
        JointTag *tag = &dynamics->joint_tags.items[index];
        Joint *joint = &dynamics->joints.items[index];
        if (tag->b == NO_INDEX) continue;
        if (tag->type > THUD_JOINT_FIXED) return load_check(loading, "joints", "one has no type");
        float was[COLUMNS];
        for (uint32_t i = 0; i < COLUMNS; i++) was[i] = saved_float(columns[i], index, 0);
        joint_apply_preset(tag);
        joint_set_coordinate(
            tag, joint, &(thud_joint_limits){tag->flags & FORMER_JOINT_LIMITED, was[LOW], was[HIGH]},
            &(thud_joint_motor){was[SPEED], was[STRENGTH]},
            &(thud_joint_spring){.frequency = was[FREQUENCY], .damping = was[DAMPING], .target = was[TARGET]});
        tag->flags &= ~(uint32_t)FORMER_JOINT_LIMITED;
        joint->ratio = 1;
        joint->drive_rotation = quat_identity();
    }
    return true;
}
