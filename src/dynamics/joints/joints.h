// Joints come, go and change. Definitions are already checked.
#ifndef DYNAMICS_JOINTS_JOINTS_H
#define DYNAMICS_JOINTS_JOINTS_H

#include "dynamics/dynamics.h"

INTERNAL bool joints_reserve(Dynamics *dynamics, Allocator *allocator);
// `a` may be NO_INDEX. Gives the joint's index.
INTERNAL uint32_t joint_create(const StepContext *sim, uint32_t a, uint32_t b, const thud_joint_def *def);
INTERNAL void joint_destroy(const StepContext *sim, uint32_t index);
INTERNAL void joints_destroy_of_body(const StepContext *sim, uint32_t body);
// After a change of its settings: see presets.h. It wakes the bodies.
INTERNAL void joint_note_change(const StepContext *sim, uint32_t index);
INTERNAL thud_joint_state joint_describe(const Dynamics *dynamics, const Space *space, uint32_t index);
// From the nearest place that its locks and limits allow b's anchor, to where that is.
INTERNAL Vec3 joint_gap(const Dynamics *dynamics, const Space *space, uint32_t index);
// Destroys the joints that the solver found broken.
INTERNAL void break_joints(const StepContext *sim);

static inline thud_joint joint_handle(const Dynamics *dynamics, uint32_t index) {
    return (thud_joint){(uint64_t)dynamics->joint_tags.items[index].generation << 32 | index};
}
// NO_INDEX for a null or stale handle.
static inline uint32_t joint_find(const Dynamics *dynamics, thud_joint handle) {
    uint32_t index = (uint32_t)handle.id;
    bool alive = index < dynamics->joint_tags.count && dynamics->joint_tags.items[index].b != NO_INDEX;
    return alive && joint_handle(dynamics, index).id == handle.id ? index : NO_INDEX;
}

#endif
