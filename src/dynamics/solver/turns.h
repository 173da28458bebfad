// Takes a job's groups through a step.
#ifndef DYNAMICS_SOLVER_TURNS_H
#define DYNAMICS_SOLVER_TURNS_H

#include "dynamics/solver/solver.h"

typedef struct JobRun {
    Solver solver;
    Job *job;
    unsigned char *memory;
    uint32_t worker; // of a job that is not shared
} JobRun;

// Whether each slab can be written back as soon as it is done, since nothing waits for the whole island.
INTERNAL bool can_be_streamed(const StepContext *sim, const Job *job);
// How many groups in a row must be in the solver's memory at once.
INTERNAL uint32_t groups_in_memory(const Job *job);

// Runs all the substeps. It writes nothing back, unless the job is streamed.
INTERNAL void attempt_job(JobRun *run);
INTERNAL void finish_job(JobRun *run);

#endif
