// Runs the jobs, and solves again the islands that error control rejects.
#include "dynamics/solver/partition.h"
#include "dynamics/solver/refine.h"
#include "dynamics/solver/turns.h"

// Only a job of one group has several islands.
static void finish_accepted_islands(JobRun *run) {
    Partition partition =
        partition_of(&run->solver.sim->dynamics->work.groups.items[run->job->first_group], run->memory);
    spare_rejected_lanes(&run->solver, &partition);
    run->solver.leaves_rejected = true;
    finish_job(run);
    keep_rejected_islands(&run->solver, run->job, &partition);
}

static void run_job(const StepContext *sim, Job *job, uint32_t worker) {
    Workspace *work = &sim->dynamics->work;
    JobRun run = {.solver = solver_for_job(sim, job), .job = job, .worker = worker};
    run.memory = work->memory.items + worker * work->worker_bytes;
    attempt_job(&run);
    if (job->streamed) return;
    for (uint32_t rejected; (rejected = reject_islands(&run.solver, job)) > 0; attempt_job(&run)) {
        if (rejected < member_count_of(work, job)) finish_accepted_islands(&run);
        shared_store(&work->plan_is_spent, true);
        choose_retry(&run.solver, job);
        run.solver = solver_for_job(sim, job);
        run.solver.retrying = true;
    }
    finish_job(&run);
}

typedef struct JobQueue {
    const StepContext *sim;
    Atomic long_jobs_taken;
} JobQueue;

// The long jobs go first, to whichever worker is free, so that short ones are left to even out the end. There is a turn
// for each job of either kind.
static void run_solo_jobs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)end;
    JobQueue *queue = context;
    Workspace *work = &queue->sim->dynamics->work;
    for (uint32_t taken; (taken = shared_add(&queue->long_jobs_taken, 1)) < work->long_jobs.count;)
        run_job(queue->sim, &work->jobs.items[(uint32_t)work->long_jobs.items[work->long_jobs.count - 1 - taken]],
                worker);
    if (begin < work->solo_jobs.count) run_job(queue->sim, &work->jobs.items[work->solo_jobs.items[begin]], worker);
}

void dynamics_solve(const StepContext *sim) {
    Workspace *work = &sim->dynamics->work;
    for (uint32_t i = 0; i < work->jobs.count; i++)
        if (work->jobs.items[i].shared) run_job(sim, &work->jobs.items[i], 0);
    JobQueue queue = {.sim = sim};
    tasks_for(sim->space->tasks, work->solo_jobs.count + work->long_jobs.count, 1, run_solo_jobs, &queue);
}
