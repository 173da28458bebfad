// Joints come, go and change. Definitions are already checked.
#ifndef DYNAMICS_JOINTS_JOINTS_H
#define DYNAMICS_JOINTS_JOINTS_H

#include "dynamics/dynamics.h"

INTERNAL bool joints_reserve(Dynamics *dynamics, Allocator *allocator);
// `a` may be NO_INDEX. Gives the joint's index.
INTERNAL uint32_t joint_create(const StepContext *sim, uint32_t a, uint32_t b, const thud_joint_def *def);
INTERNAL void joint_destroy(const StepContext *sim, uint32_t index);
INTERNAL void joints_destroy_of_body(const StepContext *sim, uint32_t body);
// Each may be NULL, to keep what the joint has.
INTERNAL void joint_adjust(const StepContext *sim, uint32_t index, const thud_joint_limits *limits,
                           const thud_joint_motor *motor, const thud_joint_spring *spring);
INTERNAL thud_joint_state joint_describe(const Dynamics *dynamics, const Space *space, uint32_t index);

static inline thud_joint joint_handle(const Dynamics *dynamics, uint32_t index) {
    return (thud_joint){(uint64_t)dynamics->joint_tags.items[index].generation << 32 | index};
}
// NO_INDEX for a null or stale handle.
static inline uint32_t joint_find(const Dynamics *dynamics, thud_joint handle) {
    uint32_t index = (uint32_t)handle.id;
    bool alive = index < dynamics->joint_tags.count && dynamics->joint_tags.items[index].b != NO_INDEX;
    return alive && joint_handle(dynamics, index).id == handle.id ? index : NO_INDEX;
}

static inline bool joint_is_driven(const JointTag *tag, const Joint *joint) {
    return tag->type != THUD_JOINT_FIXED &&
           ((tag->flags & JOINT_LIMITED) || joint->motor_strength > 0 || joint->spring_frequency > 0 ||
            (tag->type == THUD_JOINT_BALL && joint->cone_angle < THUD_PI));
}

static inline bool joint_is_overloaded(const Joint *joint) {
    return (joint->break_force > 0 && v3_length(joint->force) > joint->break_force) ||
           (joint->break_torque > 0 && v3_length(joint->torque) > joint->break_torque);
}

#endif
