// The solver's memory: bodies a cache line each, and constraints in blocks of sixteen lanes.
//
// It takes substeps with soft constraints and a relaxing pass (Catto, "Solver2D", 2024; Macklin and others, "Small
// Steps in Physics Simulation", 2019). Two things make a pass cheap. A contact is solved in its own six coordinates,
// so the bodies are touched once however many points it has. And the warm start of a substep is just what the
// constraints did to each body in the one before, so it is kept for each body and needs no pass over constraints.
#ifndef DYNAMICS_SOLVER_SOLVER_H
#define DYNAMICS_SOLVER_SOLVER_H

#include "dynamics/dynamics.h"

typedef struct SolverBody {
    Vec3 velocity;
    float unused_1;
    Vec3 angular_velocity;
    float unused_2;
    Vec3 translation; // since the start of the step
    float unused_3;
    Quat rotation; // likewise
} SolverBody;

// Each a velocity and a spin, laid out as in SolverBody.
enum { VELOCITY_FLOATS = 8 };
typedef struct SolverExternals {
    float unconstrained[VELOCITY_FLOATS]; // what it had in this substep before any constraint
    float external[VELOCITY_FLOATS];      // what gravity and forces add in each substep
} SolverExternals;

// A spring and damper, as an implicit substep sees them.
typedef struct Softness {
    float rate;       // of closing an error
    float mass_scale; // of the rigid impulse
} Softness;

// Which records each lane of a block stands for. Lanes from `count` on point at harmless ones.
typedef struct Lanes {
    uint32_t count;
    uint32_t kind;      // of a joint block
    uint32_t points;    // the most of any contact; in a joint block, the rows that are driven
    uint32_t two_sided; // some a side is not still
    uint32_t bounces, rolls;
    union {
        float *static_body; // stands for every side that nothing moves
        uint32_t padding[10];
    };
    float *solver_bodies[2][BLOCK];
    const float *bodies[2][BLOCK];
    float *records[BLOCK];
    const ConstraintRef *constraints[BLOCK];
} Lanes;

typedef struct Side {
    float arm[3][BLOCK];
    float inverse_mass[3][BLOCK];
    float inverse_inertia[6][BLOCK];
} Side;

typedef struct PointRows {
    float closing[BLOCK], normal_impulse[BLOCK], separation[BLOCK], first_separation[BLOCK];
    float mass[BLOCK], compliance[BLOCK]; // both allow for softness: the speed that a unit load gives way by
    float x[BLOCK], y[BLOCK], reach[BLOCK], pivot[BLOCK];
} PointRows;

// In the order of use, so that a block of single points can end early.
typedef struct ContactBlock {
    Lanes lanes;
    Side a, b;
    float normal[3][BLOCK], tangent[3][BLOCK];
    float friction[BLOCK], friction_impulses[2][BLOCK], friction_mass[BLOCK], slip_from_normal[2][BLOCK];
    float impulse[BLOCK], bounce[BLOCK], falling[BLOCK];
    PointRows points[MANIFOLD_POINTS];
    float lower[6][BLOCK]; // with the pivots, the points' mass matrix as L D L^T
    float twist[BLOCK], twist_mass[BLOCK], twist_from_normal[3][BLOCK], slip_from_angular[2][3][BLOCK];
    float point_from_point[6][BLOCK];
    float rolling_resistance[BLOCK], rolling_impulses[2][BLOCK], rolling_mass[BLOCK];
} ContactBlock;

static inline size_t contact_block_bytes(uint32_t points) {
    return points == 1 ? offsetof(ContactBlock, points[0].x) : sizeof(ContactBlock);
}

static inline ContactBlock *contact_block_after(ContactBlock *block) {
    return (void *)((char *)block + contact_block_bytes(block->lanes.points));
}

// Of a contact; zero for any other kind.
static inline uint32_t points_of_constraint(const ConstraintRef *constraint) {
    static const uint8_t points[CONSTRAINT_KINDS] = {0, 0, 0, 4, 2, 1, 4, 2, 1, 0};
    return points[constraint->kind];
}

// What every joint has.
typedef struct Anchors {
    Side sides[2];
    float first_arms[2][3][BLOCK];
    float offset[3][BLOCK]; // from a's centre to b's, at the start of the step
} Anchors;

typedef struct PointJointBlock {
    Lanes lanes;
    Anchors anchors;
    float impulse[3][BLOCK], apart[3][BLOCK];
    float owed[2][3][BLOCK];                 // the spin that each side's warm start lacks
    float lower[3][BLOCK], pivots[3][BLOCK]; // the mass matrix as L D L^T, with D inverted
} PointJointBlock;

typedef struct DriveRows {
    float coordinate[BLOCK], mass[BLOCK];
    float coupling[JOINT_ROWS][BLOCK]; // its row of the mass matrix
    float reaction[JOINT_ROWS][BLOCK]; // what the locked rows must give up to stay still under its unit impulse
    float motor[BLOCK], spring[BLOCK], low[BLOCK], high[BLOCK];
    float motor_speed[BLOCK], most_motor[BLOCK], target[BLOCK], low_limit[BLOCK], high_limit[BLOCK];
} DriveRows;

// Rows 0 to 2 slide and rows 3 to 5 turn.
typedef struct JointBlock {
    Lanes lanes;
    Anchors anchors;
    float frames[2][4][BLOCK];
    float is_ball[BLOCK], is_distance[BLOCK], rest_length[BLOCK];
    float spring_rate[BLOCK], spring_share[BLOCK];
    float locked[JOINT_ROWS][BLOCK], impulses[JOINT_ROWS][BLOCK], errors[JOINT_ROWS][BLOCK];
    float axes[JOINT_ROWS][3][BLOCK];
    float lower[JOINT_ROWS * (JOINT_ROWS - 1) / 2][BLOCK], pivots[JOINT_ROWS][BLOCK];
    float applied[3][3][BLOCK]; // so far in this substep: the impulse on b, then the turning one on a and on b
    DriveRows drives[JOINT_DRIVES];
} JointBlock;

_Static_assert(sizeof(Lanes) % CACHE_LINE == 0, "blocks are counted in cache lines");

static inline size_t block_bytes(BlockKind kind, uint32_t points) {
    return kind == CONTACT_BLOCKS ? contact_block_bytes(points)
           : kind == JOINT_BLOCKS ? sizeof(JointBlock)
                                  : sizeof(PointJointBlock);
}

typedef struct PushRow {
    SolverBody *body;
    Vec3 direction, arm;   // the arm is crossed with the direction
    Vec3 move_by, turn_by; // what a unit impulse does
    float mass, speed, most, impulse;
} PushRow;

// Where the lanes that are not in use read and write.
typedef struct SpareRecords {
    Contact contact;
    Joint joint;
} SpareRecords;

// One group, in memory.
typedef struct Partition {
    const Group *group;
    SolverBody *bodies;
    SolverExternals *forces;
    JointBlock *joints;
    PointJointBlock *point_joints;
    ContactBlock *contacts, *contacts_end;
    PushRow *pushes;
    SpareRecords *spare;
} Partition;

typedef enum Pass {
    PASS_NONE,
    PASS_LOAD,    // reads the bodies in
    PASS_PREPARE, // works out the constraints, and applies last step's impulses
    PASS_SOLVE,   // closes errors
    PASS_MOVE,    // moves the bodies through a substep
    PASS_RELAX,   // takes out the speed that closing errors added, and applies friction
    PASS_FINISH   // writes everything back
} Pass;

typedef struct Solver {
    const StepContext *sim;
    float seconds, rate; // of a substep
    Softness contact, joint;
    bool reports_impacts;
    Pass pass;
    bool cold;        // the patch's blocks have probably left the cache since its last pass
    uint32_t substep; // how many the bodies have moved through
} Solver;

INTERNAL BlockKind block_kind_of(uint32_t constraint_kind);
// A TaskRange over the groups of a Dynamics.
INTERNAL void colour_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker);

INTERNAL Softness softness_of(float frequency, float damping, float seconds);
// Lays a job's groups out in memory.
INTERNAL void measure_job(Workspace *work, Job *job);
INTERNAL Partition partition_of(const Job *job, const Group *group, unsigned char *memory);
INTERNAL void load_bodies(const Solver *solver, const Partition *partition);
// Points the lanes of a patch's blocks at their records. `bodies` are the whole job's.
INTERNAL void fill_lanes(const Solver *solver, const Partition *partition, SolverBody *bodies);
// The parts of a joint block that are not worth doing wide.
INTERNAL void load_joint_settings(const Solver *solver, JointBlock *block);
INTERNAL void store_joint_impulses(const Solver *solver, const JointBlock *block);
INTERNAL void check_joint_loads(const Solver *solver, const Lanes *lanes);

// Each runs the solver's present pass over one patch.
DECLARE_WIDE(void, solve_contacts, (const Solver *solver, const Partition *partition));
DECLARE_WIDE(void, solve_point_joints, (const Solver *solver, const Partition *partition));
DECLARE_WIDE(void, solve_joints, (const Solver *solver, const Partition *partition));
DECLARE_WIDE(void, move_bodies, (const Solver *solver, const Partition *partition));

#endif
