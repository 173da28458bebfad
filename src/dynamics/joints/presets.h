// What each type of joint makes of the six axes, and the settings of an axis.
#ifndef DYNAMICS_JOINTS_PRESETS_H
#define DYNAMICS_JOINTS_PRESETS_H

#include "dynamics/joints/joint.h"

enum { JOINT_TYPES = THUD_JOINT_PULLEY + 1 };

// The axis that a definition's own limits, motor and spring act on, or NO_INDEX.
INTERNAL uint32_t coordinate_axis(uint32_t type);
INTERNAL bool joint_has_six_axes(uint32_t type);

static inline bool spring_is_on(const thud_joint_spring *spring) {
    return spring->frequency > 0 || spring->stiffness > 0 || spring->damper > 0;
}
static inline bool axis_is_driven(const thud_axis_def *def) {
    return def->limits.enabled || def->motor.strength > 0 || spring_is_on(&def->spring);
}
static inline bool axis_is_given(const thud_axis_def *def) {
    return def->mode != THUD_AXIS_AS_TYPE || axis_is_driven(def);
}

// These change settings that are already checked. Call joint_classify after them.
INTERNAL void joint_apply_preset(JointTag *tag);
INTERNAL void joint_set_axis(JointTag *tag, Joint *joint, uint32_t axis, const thud_axis_def *def);
// Of the type's own coordinate. Each may be NULL, to keep what the joint has.
INTERNAL void joint_set_coordinate(JointTag *tag, Joint *joint, const thud_joint_limits *limits,
                                   const thud_joint_motor *motor, const thud_joint_spring *spring);
INTERNAL void joint_set_drive(Joint *joint, const thud_joint_drive *drive);
// Chooses the kernel that solves it, and drops the warm start that no longer applies.
INTERNAL void joint_classify(JointTag *tag, Joint *joint);

INTERNAL thud_axis_def joint_get_axis(const JointTag *tag, const Joint *joint, uint32_t axis);
INTERNAL thud_joint_drive joint_get_drive(const Joint *joint);

#endif
