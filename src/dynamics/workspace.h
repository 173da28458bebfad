// The scratch space of one step. Only the plan outlives the step, and it is made anew unless it would come out the
// same.
#ifndef DYNAMICS_WORKSPACE_H
#define DYNAMICS_WORKSPACE_H

#include "base/memory.h"
#include "space/split.h"

// What the solver must run for a constraint. Like kinds are packed together; a block of contacts runs the most
// general kind among its own.
typedef enum ConstraintKind {
    CONSTRAINT_TURNING_JOINT, // hinges, welds, and ball joints with limits, motors or springs
    CONSTRAINT_SLIDING_JOINT, // sliders and distance joints
    CONSTRAINT_POINT_JOINT,   // plain ball joints
    CONSTRAINT_FACE,          // contacts of three or four points, then of two, then of one
    CONSTRAINT_EDGE,
    CONSTRAINT_POINT,
    CONSTRAINT_STATIC_FACE, // the same against something that is not moving
    CONSTRAINT_STATIC_EDGE,
    CONSTRAINT_STATIC_POINT,
    CONSTRAINT_PUSH,
    CONSTRAINT_KINDS
} ConstraintKind;

// In place of a slot, for a side that no impulse moves.
#define SIDE_STATIC NO_INDEX
#define SIDE_KINEMATIC (NO_INDEX - 1)

// A constraint to solve in this step.
typedef struct ConstraintRef {
    uint32_t a, b; // places in `awake`, or SIDE_STATIC or SIDE_KINEMATIC
    uint32_t id;   // of the contact, joint or push
    uint32_t pair; // of a contact
    uint16_t kind;
    uint16_t touching; // a contact, after the last step
    uint32_t
        place; // its group while they are sorted; then its block's first cache line * BLOCK + lane, or a push's row
} ConstraintRef;

// The pairs or joints that one worker turns into links.
enum { PAIRS_IN_RUN = 128 };
typedef struct ConstraintRun {
    uint32_t first_item;
    uint32_t first_constraint, constraint_count;
    uint64_t digest; // of its links
} ConstraintRun;

// What the workers leave for one thread to do about a pair.
enum { CHANGE_APART = 1 << 0, CHANGE_WAKE = 1 << 1, CHANGE_IDLE = 1 << 2, CHANGE_TOUCH = 1 << 3 };

typedef enum BlockKind { JOINT_BLOCKS, POINT_JOINT_BLOCKS, CONTACT_BLOCKS, PUSH_ROWS, BLOCK_KINDS } BlockKind;

// Constraints that one worker solves in a fixed order. A leaf also has the bodies; above the leaves, a group holds
// the constraints that join its two halves.
typedef struct Group {
    uint32_t first_member, member_count;
    uint32_t first_constraint, constraint_count;
    uint32_t kinematic_count;           // each SIDE_KINEMATIC gets a private copy of its body
    uint32_t block_counts[BLOCK_KINDS]; // pushes count singly
    uint32_t lines[PUSH_ROWS];          // of cache, that each kind of block fills
    // Within the job's memory.
    uint32_t first_body, body_count;
    size_t first_byte;
} Group;

// Whole islands, solved from the first substep to the last in one go: a binary tree of groups, stored as a heap.
typedef struct Job {
    uint32_t first_group, depth;
    uint32_t weight;
    uint32_t body_count;
    uint32_t shared; // too large for one worker
    size_t byte_count;
} Job;

// For each awake body.
typedef struct Member {
    uint32_t island; // the lowest slot in it
    uint32_t weight; // an estimate of the solver's work
    uint32_t group;  // its leaf
    uint32_t index;  // among the leaf's members
} Member;

typedef struct Island {
    uint32_t weight;
    uint32_t weight_placed;
    uint32_t job;
    uint32_t active;
} Island;

enum {
    RESULT_NEW_BOX = 1 << 0,
    RESULT_FAST = 1 << 1,     // it must be swept along its real path
    RESULT_SLIPPERY = 1 << 2, // its contacts alone may not have kept it on its side of the level
    RESULT_RUNAWAY = 1 << 3,
    RESULT_RESTED = 1 << 4
};

typedef struct BodyResult {
    Aabb box;
    uint32_t flags;
} BodyResult;

typedef ARRAY(unsigned char) Bytes;

typedef struct Workspace {
    ARRAY(uint64_t) keys, spare_keys;
    ARRAY(SplitPoint) spots;
    ARRAY(ConstraintRun) runs; // those of pairs come first
    uint32_t pair_runs;
    Bytes changes; // for each pair; all zero between steps
    Indices released_contacts;
    ARRAY(ConstraintRef) found_constraints, constraints;
    ARRAY(Member) members;
    ARRAY(Island) islands; // by lowest slot
    Indices leaf_members;  // slots, leaf by leaf
    Indices constraint_starts;
    ARRAY(Group) groups;
    ARRAY(Job) jobs;
    Indices solo_jobs;
    Indices open_blocks; // for each worker and awake body; all zero between steps
    Bytes memory;        // the solver's bodies and blocks
    size_t worker_bytes; // each worker's share of it
    ARRAY(BodyResult) results;
    Indices places, moves, counts; // for tidying
    uint64_t plan_digest;          // of all that the plan was made from, or zero
    Atomic broken_joints;
    uint32_t contacts_solved;
} Workspace;

#endif
