// What a pass of the solver works with.
//
// It takes substeps with soft constraints and a relaxing pass (Catto, "Solver2D", 2024; Macklin and others, "Small
// Steps in Physics Simulation", 2019). The warm start of a substep is just what the constraints did to each body in the
// one before, so it is kept for each body and needs no pass over constraints.
#ifndef DYNAMICS_SOLVER_SOLVER_H
#define DYNAMICS_SOLVER_SOLVER_H

#include "dynamics/dynamics.h"
#include "dynamics/solver/lanes.h"
#include "dynamics/solver/lookahead.h"
#include "dynamics/solver/solver_body.h"

// A spring and damper, as an implicit substep sees them.
typedef struct Softness {
    float rate;       // of closing an error
    float mass_scale; // of the rigid impulse
} Softness;

// What the lanes that are not in use read and write.
typedef struct SpareRecords {
    Contact contact;
    Joint joint;
    uint32_t bounces; // some contact may
    bool exact;       // some articulation is solved exactly
} SpareRecords;

// One group, in memory.
typedef struct Partition {
    const Group *group;
    SolverBody *bodies;
    unsigned char *blocks[BLOCK_KINDS];
    SpareRecords *spare;
} Partition;

typedef enum Pass {
    PASS_PREPARE, // works out the constraints, and applies last step's impulses
    PASS_SOLVE,   // closes errors
    PASS_RELAX,   // takes out the speed that closing errors added, and applies friction
    PASS_FINISH   // writes everything back
} Pass;

typedef struct Solver {
    const StepContext *sim;
    uint32_t refinement, substeps;
    uint32_t levels_spared; // of refinement, by its leniency
    float seconds, rate;    // of a substep
    float multiple;         // of the world's substeps; stored impulses are this many times a substep's
    float leniency;         // multiplies the errors that are tolerated
    Softness contact, joint;
    unsigned char *scratch, *bounce_scratch; // the worker's; the first is for articulations
    Lookahead *lookahead;                    // or NULL
    size_t body_count;                       // of the job: the distance between a body's records
    bool jointed;                            // the job has joints, so poses are kept up to date in each substep
    bool large;                              // the job is one large island, in slabs
    bool net;                                // which is a net that hangs
    bool streamed;                           // or which is written back as it goes: see Job
    bool may_be_exact;                       // of the present group
    uint32_t support;                        // of its islands
    bool exact;                              // some body asks for its articulation to be solved exactly
    bool aiming;                             // constraints only bring their rows up to date
    bool aimed;                              // which they have done, since the bodies moved
    bool retrying;                           // an attempt with fewer substeps was rejected
    bool leaves_rejected;                    // some of its islands will be solved again, and are not written back
    bool reports_impacts;
    bool cold; // the partition's blocks have probably left the cache since its last pass
    // Every other substep visits the joints in reverse, which makes Gauss-Seidel symmetric and its modes real. The
    // warm start would feed complex ones, as on a hub with limbs, without bound.
    bool backwards;
    Pass pass;
    uint32_t substep; // how many the bodies have moved through
} Solver;

static inline SolverExternals *externals_of(const Solver *solver, void *body) {
    return (SolverExternals *)body + solver->body_count;
}
static inline SolverStart *start_of(const Solver *solver, void *body) {
    return (SolverStart *)body + 2 * solver->body_count;
}
static inline SolverPose *pose_of(const Solver *solver, void *body) {
    return (SolverPose *)body + 3 * solver->body_count;
}

// NO_INDEX stands for the world, at rest at the origin.
static inline const Body *body_or_world(const Solver *solver, uint32_t index) {
    static const Body world = {.transform = {.rotation = {0, 0, 0, 1}}};
    return index == NO_INDEX ? &world : space_body(solver->sim->space, index);
}

// Any static side is the world.
static inline const Body *body_of_side(const Solver *solver, const Lanes *lanes, uint32_t side, uint32_t lane) {
    return body_or_world(solver, start_of(solver, lanes->solver_bodies[side][lane])->body);
}

static inline bool is_last_relax(const Solver *solver) {
    return solver->pass == PASS_RELAX && solver->substep == solver->substeps;
}

// Sets RESULT_ flags of a constraint's dynamic bodies.
static inline void flag_bodies(const Solver *solver, const ConstraintRef *constraint, uint32_t flags) {
    BodyResult *results = solver->sim->dynamics->work.results.items;
    if (constraint->a < SIDE_KINEMATIC) results[constraint->a].flags |= flags;
    if (constraint->b < SIDE_KINEMATIC) results[constraint->b].flags |= flags;
}

// A kinematic body that stands still may be crushing something too.
static inline bool is_pushed_by_kinematic(const ConstraintRef *constraint) {
    return constraint->flags & CONSTRAINT_OF_KINEMATIC;
}

static inline void mark_joint_broken(const Solver *solver, const ConstraintRef *constraint) {
    solver->sim->dynamics->joint_tags.items[constraint->id].flags |= JOINT_BROKEN;
    shared_add(&solver->sim->dynamics->work.broken_joints, 1);
    flag_bodies(solver, constraint, RESULT_DRIVEN);
}

static inline bool constraint_is_rejected(const Workspace *work, const ConstraintRef *constraint) {
    return island_of(work, min_u32(constraint->a, constraint->b))->rejected;
}

#endif
