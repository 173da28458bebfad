// The list of constraints to solve in this step, which workers write a run at a time.
#ifndef DYNAMICS_SOLVER_CONSTRAINT_LIST_H
#define DYNAMICS_SOLVER_CONSTRAINT_LIST_H

#include "dynamics/graph.h"

// Lists the runs of `size` items in which some bit is set, after those already listed.
INTERNAL void list_runs(Workspace *work, const Indices *bits, uint32_t size);
// Gives the indices of the run's set bits.
INTERNAL uint32_t indices_in_run(const Indices *bits, const ConstraintRun *run, uint32_t size, uint32_t *indices);
// Puts a run's constraints at the next free place in the list.
INTERNAL void publish_constraints(Workspace *work, Atomic *total, ConstraintRun *run, const ConstraintRef *constraints,
                                  uint32_t count);

// Appends a constraint for each awake joint and each row.
INTERNAL bool list_joints_and_rows(const StepContext *sim);

#define EACH_FOUND_CONSTRAINT(work, constraint)                                                               \
    for (const ConstraintRun *run = (work)->runs.items; run < (work)->runs.items + (work)->runs.count; run++) \
        for (ConstraintRef * (constraint) = (work)->found_constraints.items + run->first_constraint,          \
                             *end = (constraint) + run->constraint_count;                                     \
             (constraint) < end; (constraint)++)

#endif
