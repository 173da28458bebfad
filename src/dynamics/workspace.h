// The scratch space of one step. Only the plan outlives the step, and it is made anew unless it would come out the
// same.
#ifndef DYNAMICS_WORKSPACE_H
#define DYNAMICS_WORKSPACE_H

#include "base/memory.h"
#include "space/rows.h"
#include "space/split.h"

// What the solver must run for a constraint. Like kinds are packed together; a block of contacts runs the most
// general kind among its own.
typedef enum ConstraintKind {
    CONSTRAINT_AXIAL_JOINT,    // joints that cannot swing: hinges, sliders, welds; and distance joints
    CONSTRAINT_SWINGING_JOINT, // all others of six axes
    CONSTRAINT_POINT_JOINT,    // plain ball joints
    CONSTRAINT_FACE,           // contacts of three or four points, then of two, then of one
    CONSTRAINT_EDGE,
    CONSTRAINT_POINT,
    CONSTRAINT_STATIC_FACE, // the same against something that is not moving
    CONSTRAINT_STATIC_EDGE,
    CONSTRAINT_STATIC_POINT,
    CONSTRAINT_COUPLING, // gears and pulleys
    CONSTRAINT_ROW,
    CONSTRAINT_PROXY_ROW, // a row that holds a character
    CONSTRAINT_KINDS
} ConstraintKind;

// In place of a slot, for a side that no impulse moves.
#define SIDE_STATIC NO_INDEX
#define SIDE_KINEMATIC (NO_INDEX - 1)

// A constraint has these besides the flags of a contact's tag.
enum {
    CONSTRAINT_OF_KINEMATIC = 1 << 2, // one side is a kinematic body, moving or not
    CONTACT_ON_HUB = 1 << 3           // see solver/hubs.h
};

// A constraint to solve in this step.
typedef struct ConstraintRef {
    uint32_t a, b; // places in `awake`, or SIDE_STATIC or SIDE_KINEMATIC
    uint32_t id;   // of the contact, joint or row
    uint32_t pair; // of a contact
    uint16_t kind;
    uint16_t flags;
    uint32_t place; // its group while they are sorted; then its block's first cache line * BLOCK + lane, or its row
} ConstraintRef;

// The pairs or joints that one worker turns into constraints.
enum { PAIRS_IN_RUN = 128 };
typedef struct ConstraintRun {
    uint32_t first_item;
    uint32_t first_constraint, constraint_count;
    uint64_t digest; // of its constraints
} ConstraintRun;

// What the workers leave for one thread to do about a pair.
enum {
    CHANGE_APART = 1 << 0,
    CHANGE_WAKE = 1 << 1,
    CHANGE_IDLE = 1 << 2,
    CHANGE_TOUCH = 1 << 3,
    CHANGE_CRUSH = 1 << 4
};

typedef enum BlockKind {
    JOINT_BLOCKS,
    POINT_JOINT_BLOCKS,
    CONTACT_BLOCKS,
    WIDE_BLOCK_KINDS,
    EARLY_ROWS = WIDE_BLOCK_KINDS, // solved before the blocks
    LATE_ROWS,
    BLOCK_KINDS
} BlockKind;

static inline bool is_contact_kind(uint32_t kind) { return kind >= CONSTRAINT_FACE && kind <= CONSTRAINT_STATIC_POINT; }

static inline BlockKind block_kind_of(uint32_t kind) {
    return is_contact_kind(kind)            ? CONTACT_BLOCKS
           : kind < CONSTRAINT_POINT_JOINT  ? JOINT_BLOCKS
           : kind == CONSTRAINT_POINT_JOINT ? POINT_JOINT_BLOCKS
           : kind == CONSTRAINT_PROXY_ROW   ? LATE_ROWS
                                            : EARLY_ROWS;
}

// Of a contact; zero for any other kind.
static inline uint32_t points_of_constraint(const ConstraintRef *constraint) {
    static const uint8_t points[CONSTRAINT_KINDS] = {
        [CONSTRAINT_FACE] = 4,        [CONSTRAINT_EDGE] = 2,        [CONSTRAINT_POINT] = 1,
        [CONSTRAINT_STATIC_FACE] = 4, [CONSTRAINT_STATIC_EDGE] = 2, [CONSTRAINT_STATIC_POINT] = 1};
    return points[constraint->kind];
}

// The greater slot of those that it has. As signed numbers, the sides that are not dynamic are the least.
static inline uint32_t later_dynamic_side(const ConstraintRef *constraint) {
    return (int32_t)constraint->a > (int32_t)constraint->b ? constraint->a : constraint->b;
}

// Whether it works on a private copy of one of its bodies.
static inline bool needs_copy(const ConstraintRef *constraint) {
    return constraint->a == SIDE_KINEMATIC || constraint->b == SIDE_KINEMATIC || (constraint->flags & CONTACT_ON_HUB);
}

// Bodies, and constraints that one worker solves in a fixed order. In a large island these are a slab's bodies, and
// their constraints with each other, with the next slab and with what is not dynamic.
typedef struct Group {
    uint32_t first_member, member_count;
    uint32_t first_constraint, constraint_count;
    uint32_t joint_count;               // in blocks
    uint32_t copy_count;                // of bodies: see needs_copy
    uint32_t block_counts[BLOCK_KINDS]; // rows count singly
    uint32_t lines[WIDE_BLOCK_KINDS];   // of cache, that each kind of block fills
    uint32_t flags;                     // the RESULT_ flags of all its members, after the last substep
    // Within the job's memory.
    uint32_t first_body, body_count;
    size_t first_bytes[BLOCK_KINDS], spare_byte;
} Group;

// Over three joints to two bodies would fill a matrix in.
static inline bool is_net(uint32_t joints, uint32_t bodies) { return 2 * (uint64_t)joints > 3 * (uint64_t)bodies; }

// Of a large island, a group may be a piece of a net, or be that of the hubs and have only scattered joints.
static inline bool may_be_exact(const Group *group, bool large) {
    return group->joint_count && !(large && is_net(group->joint_count, group->member_count));
}

// How an island is held by things that are not dynamic.
enum { SUPPORT_NONE, SUPPORT_CONTACT, SUPPORT_JOINT, SUPPORT_KINDS };

// In bodies plus constraints.
enum { LARGE_ISLAND_WEIGHT = 2048 };

// Whole islands, solved from the first substep to the last in one go. Small ones share a group. A large one has a
// group for each slab, and then one for the constraints of its hubs, if it has any.
typedef struct Job {
    uint32_t first_group, group_count, slab_count;
    uint32_t large;
    uint32_t weight, island_count;
    uint32_t refinement; // its islands double the substeps this many times
    uint32_t body_count;
    uint32_t jointed, support, exact;
    uint32_t net;      // it is one large island, which is a net that hangs
    uint32_t shared;   // too large for one worker
    uint32_t streamed; // too large to be solved twice, so each slab is written back as soon as it is done
    size_t byte_count;
} Job;

// For each awake body.
typedef struct Member {
    uint32_t island; // the lowest slot in it
    uint32_t weight; // an estimate of the solver's work
    uint32_t group;
    uint32_t hub_group;    // that takes all its constraints; zero unless it is a hub of a large island
    uint32_t solver_index; // among its job's bodies, once they are loaded
    uint32_t carried;      // the constraints in which it is a and both sides are dynamic
    uint32_t support;
    uint32_t ambient; // its place in `ambients`, or NO_INDEX; set only if there are any
} Member;

typedef struct Island {
    uint32_t weight;
    uint32_t body_count;
    uint32_t joint_count; // between its own bodies; set only if some island is large
    uint32_t refinement;
    float mass; // set only if it is refined, or the world has kinematic bodies
    // Set only if the world has kinematic bodies and joints: the newton seconds that its bodies' motions, forces and
    // riders could put on a joint in one of the world's substeps, and the most metres that it can span.
    float blow, span;
    uint32_t support;
    bool active, rejected, newly_joined;
    bool exact; // some body of it starts the step with its joints solved exactly
} Island;

static inline bool is_large_island(const Island *island) { return island->weight >= LARGE_ISLAND_WEIGHT; }

// Before a step and after it.
typedef struct IslandEnergy {
    Vec3 momenta[2];
    float mass, energies[2];
} IslandEnergy;

// Over the points that hold a struck body: each impulse times the speed that its point lacked, times what it got, and
// times the speed at which it was closing.
typedef struct HeldSpeeds {
    float wanted, caused, closing;
} HeldSpeeds;

// The first is used within a substep, and the second after the last.
typedef union IslandSums {
    HeldSpeeds held;
    IslandEnergy energy;
} IslandSums;

enum { MAX_REFINEMENT = 8 };

enum {
    RESULT_NEW_BOX = 1 << 0,
    RESULT_DEFLECTED = 1 << 1, // it left the path along which its contacts were found
    RESULT_AT_RISK = 1 << 2,   // its core may have crossed a surface of the level
    RESULT_HELD = 1 << 3,      // the level has stopped it short
    RESULT_RUNAWAY = 1 << 4,
    RESULT_RESTED = 1 << 5,
    RESULT_DRIVEN = 1 << 6, // a motor moves it, however slowly
    // How far its constraints gave way: too far for half the substeps, too far to last, and too far for even one step.
    RESULT_STRAINED = 1 << 7,
    RESULT_OVERSTRAINED = 1 << 8,
    RESULT_REJECTED = 1 << 9,
    RESULT_RETRIED = 1 << 10,      // it was rejected in an earlier attempt
    RESULT_JOINT_LOADED = 1 << 11, // a joint of its bears more than sweeps alone can for long
    RESULT_JOINT_OPENED = 1 << 12, // it is rejected for a joint that only sweeps have solved
    RESULT_EXACT = 1 << 13,        // its articulation is solved exactly
    RESULT_TAKEN_BACK = 1 << 14    // the guard has moved it, but not yet what is joined to it
};

typedef struct BodyAmbient {
    Ambient ambient;
    uint32_t body;
} BodyAmbient;

typedef struct BodyResult {
    union {
        float tautness; // the sum for its joints, while it is being solved
        Aabb box;
    };
    uint32_t flags;
    float work; // that its joints, its overlaps and kinematic bodies may have done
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
    Bytes requests; // for each awake body: how it asks to be solved
    ARRAY(Member) members;
    ARRAY(Island) islands;                              // by lowest slot
    ARRAY(IslandSums) sums;                             // likewise
    Indices group_members;                              // slots, group by group
    Indices first_neighbours, neighbours, search_lists; // for cutting slabs
    Bytes found_slots;
    Indices constraint_starts;
    ARRAY(Group) groups;
    ARRAY(Job) jobs;
    Indices solo_jobs;
    ARRAY(uint64_t) long_jobs; // each below its cost, the longest last
    Indices open_blocks;       // for each worker and awake body; all zero between steps
    Bytes memory;              // the solver's bodies and blocks
    size_t worker_bytes;       // each worker's share of it
    Bytes scratch;             // for articulations and bounces
    size_t scratch_bytes;      // likewise
    size_t articulation_bytes; // of that share, which they start
    ARRAY(BodyResult) results;
    Indices places, moves, counts; // for reordering
    ARRAY(BodyAmbient) ambients;
    uint64_t plan_digest; // of all that the plan was made from, or zero
    Atomic plan_is_spent; // a job was cut down to be solved again
    bool has_refined_island;
    Atomic has_hard_blow; // noted only among MIN_STREAMED_BODIES or more
    Atomic broken_joints;
    uint32_t contacts_solved;
} Workspace;

// A job is one group, unless it is cut into slabs.
static inline bool plan_has_slabs(const Workspace *work) { return work->groups.count > work->jobs.count; }

typedef struct Slots {
    const uint32_t *begin, *end;
} Slots;

static inline Slots slots_of_job(const Workspace *work, const Job *job) {
    const Group *first = &work->groups.items[job->first_group], *last = first + job->group_count - 1;
    return (Slots){work->group_members.items + first->first_member,
                   work->group_members.items + last->first_member + last->member_count};
}

static inline uint32_t member_count_of(const Workspace *work, const Job *job) {
    Slots slots = slots_of_job(work, job);
    return (uint32_t)(slots.end - slots.begin);
}

static inline Island *island_of(const Workspace *work, uint32_t slot) {
    return &work->islands.items[work->members.items[slot].island];
}

#endif
