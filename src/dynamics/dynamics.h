// Rigid bodies and joints: what the world calls.
#ifndef DYNAMICS_DYNAMICS_H
#define DYNAMICS_DYNAMICS_H

#include "dynamics/joints/joint.h"
#include "dynamics/records.h"
#include "dynamics/workspace.h"
#include "space/space.h"

#define SLOT_OF_KINEMATIC (1U << 31)

typedef struct Dynamics {
    // One of each for every body.
    ARRAY(Rigid) rigids;
    ARRAY(BodyMotion) motions;
    Indices slots; // the place in `awake`, or in `movers` with SLOT_OF_KINEMATIC, or NO_INDEX

    Indices awake;     // dynamic bodies, with neighbours in space near each other
    Indices movers;    // kinematic bodies and characters
    Indices searchers; // bodies with RIGID_FIND_ALL_PAIRS that are awake
    Indices forced;    // bodies on which the game has a force, or had one in the last step

    ARRAY(Pair) pairs;
    ARRAY(ListNode) pair_ends; // two for each
    Indices awake_pairs;       // a bit for each
    uint32_t free_pair;

    // Threads take these in no fixed order, so a contact's index must never reach a result.
    ARRAY(Contact) contacts;
    ARRAY(ContactTag) contact_tags;
    ARRAY(ContactExtras) contact_extras;
    Indices free_contacts;

    ARRAY(Joint) joints;
    ARRAY(JointTag) joint_tags;
    ARRAY(ListNode) joint_ends; // two for each
    Indices awake_joints;       // a bit for each
    uint32_t free_joint, joint_count;

    // Not simulated state.
    Workspace work;
} Dynamics;

// What each stage of a step needs.
typedef struct StepContext {
    Dynamics *dynamics;
    Space *space;
    Step step;
    uint32_t substeps;
    bool sleep;
} StepContext;

INTERNAL void dynamics_init(Dynamics *dynamics);
INTERNAL void dynamics_release(Dynamics *dynamics, Allocator *allocator);
// Makes room for bodies with indices below `count`.
INTERNAL bool dynamics_reserve(Dynamics *dynamics, Allocator *allocator, uint32_t count);

// Takes up a body of any type that has just entered the space. `def` is NULL for a character or a wall.
INTERNAL void dynamics_add_body(const StepContext *sim, uint32_t index, const thud_body_def *def);
// The body is about to leave the space or to change, and must be added again if it stays. What rests on it wakes.
INTERNAL void dynamics_remove_body(const StepContext *sim, uint32_t body, bool keep_pairs);
// The body has jumped to another place or size, or changed its filter: what is near wakes, and its contacts are
// found anew.
INTERNAL void dynamics_disturb(const StepContext *sim, uint32_t index);
INTERNAL void dynamics_describe(const Dynamics *dynamics, uint32_t body, thud_body_def *def);
// Wakes the bodies that space_request_wake named, and takes note of their new velocities.
INTERNAL void dynamics_wake_requested(const StepContext *sim);
INTERNAL void dynamics_wake_all(const StepContext *sim);

// Newtons or newton metres: the most that forces add up to.
#define MAX_FORCE 1e20F
// Adds to what acts on a dynamic body throughout the next step.
INTERNAL void dynamics_add_force(const StepContext *sim, uint32_t body, Vec3 force, Vec3 torque);
// For an awake dynamic body, once in a step, before dynamics_plan. False if memory runs out.
INTERNAL bool dynamics_set_ambient(const StepContext *sim, uint32_t body, const Ambient *ambient);

// The stages of a step, in order. Only the first two allocate, and nothing has moved if they give false.
INTERNAL bool dynamics_collide(const StepContext *sim);
INTERNAL bool dynamics_plan(const StepContext *sim);
INTERNAL void dynamics_solve(const StepContext *sim);
INTERNAL void dynamics_ccd(const StepContext *sim);
INTERNAL void dynamics_finalize(const StepContext *sim);
// Ends all that lasts for one step. Call it if the step cannot run; otherwise dynamics_finalize does.
INTERNAL void dynamics_end_step(const StepContext *sim);

// Hears of each contact by which a body touches another, where one of them is dynamic.
typedef void (*TouchVisitor)(void *context, const Touch *touch);
INTERNAL void dynamics_visit_touches(const Dynamics *dynamics, const Space *space, uint32_t body, TouchVisitor visit,
                                     void *context);
// Hears of each point at which a dynamic body touches something.
typedef void (*ContactVisitor)(void *context, Vec3 point, Vec3 normal, float impulse);
INTERNAL void dynamics_visit_contacts(const Dynamics *dynamics, const Space *space, ContactVisitor visit,
                                      void *context);

#endif
