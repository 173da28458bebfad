// Error control. Each island takes as many substeps as its loads need: a soft constraint gives way by its force over
// the square of the substep rate. The last relaxing pass measures that. An island that gave way too far within the
// step is solved again with more substeps, and one that stays strained or slack changes their number for the next.
// Joints that give way for long, or even in more substeps, are solved exactly instead: see articulations/.
#ifndef DYNAMICS_SOLVER_REFINE_H
#define DYNAMICS_SOLVER_REFINE_H

#include "dynamics/solver/solver.h"

// A body asks for fewer substeps once its constraints have been slack for this many steps.
enum { SLACK_STEPS = 4 };
// Tolerances are doubled for a large island, and again each time that its weight doubles, up to this factor.
enum { MAX_LENIENCY = 8 };
// The solver's blocks for fewer stay in the cache, so there is nothing to gain by streaming them.
enum { MIN_STREAMED_BODIES = 8192 };

// The most that an island of this many bodies and constraints may be refined.
INTERNAL uint32_t max_refinement(const StepContext *sim, uint32_t weight);
// What its bodies ask for, less what its leniency spares it.
INTERNAL uint32_t refinement_of_island(const StepContext *sim, const Island *island);
// Of an island so large that a retry would be a long stall, in a step with nothing that should need one. If it is
// rejected all the same, it is refined from the next step on.
INTERNAL bool can_do_without_retry(const StepContext *sim, const Job *job);
// What a large net needs to bear its own weight. To find that by its errors would let it fall, and then bounce.
INTERNAL uint32_t refinement_to_hang(const StepContext *sim, const Job *job, float bodies_in_series);
// Sets up a solver for a job at its refinement.
INTERNAL Solver solver_for_job(const StepContext *sim, const Job *job);

// Sweeps would let a new joint sag while they found its load. In flight it has none.
static inline bool new_joints_are_exact(uint32_t support) { return support != SUPPORT_NONE; }

// `before` has a body's RESULT_ flags from the attempt before, if there was one.
static inline uint32_t flags_to_start_with(const Solver *solver, const Rigid *rigid, uint32_t before) {
    bool exact =
        rigid->exact_steps > 0 || (rigid->exact_steps == NEWLY_JOINED && new_joints_are_exact(solver->support));
    if (!solver->retrying) return exact ? RESULT_EXACT : 0;
    return (before & RESULT_EXACT) | (before & (RESULT_REJECTED | RESULT_RETRIED) ? RESULT_RETRIED : 0);
}
// Sets a group's flags.
INTERNAL void gather_flags(Workspace *work, const Group *group);
// The RESULT_ flags of all a job's bodies together.
INTERNAL uint32_t flags_of_job(const Workspace *work, const Job *job);
// Prepares the next attempt at a job that has only rejected islands left.
INTERNAL void choose_retry(const Solver *solver, Job *job);

// Marks the job's islands that must be solved again, and counts their bodies.
INTERNAL uint32_t reject_islands(const Solver *solver, const Job *job);
// Keeps the lanes of rejected islands from writing their records.
INTERNAL void spare_rejected_lanes(const Solver *solver, const Partition *partition);
// Takes the accepted islands out of a job of one group. The rest keep their order and need no more memory.
INTERNAL void keep_rejected_islands(const Solver *solver, Job *job, const Partition *partition);
// Whether adapt_refinement would leave it as it is, like most bodies in most steps.
static inline bool stays_unrefined(const Rigid *rigid, uint32_t flags) {
    return !(
        (flags & (RESULT_STRAINED | RESULT_OVERSTRAINED | RESULT_REJECTED | RESULT_RETRIED | RESULT_JOINT_LOADED)) |
        (rigid->flags & (RIGID_ROCKING | RIGID_TREMBLING | RIGID_HEAVILY_LOADED)) | rigid->refinement |
        (uint32_t)rigid->exact_steps | (uint32_t)(rigid->strain_steps + SLACK_STEPS));
}
// Chooses a body's refinement for the next step, from its RESULT_ flags and its velocity.
INTERNAL void adapt_refinement(const Solver *solver, Rigid *rigid, uint32_t flags, Vec3 velocity);

#endif
