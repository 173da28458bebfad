// Runs the jobs. A substep solves from the leaves of a job's tree up, moves the bodies, and relaxes from the root
// down. So one walk of the tree does a relax and the next solve, and finds each leaf still in the cache for the second.
#include "dynamics/articulations/articulation.h"
#include "dynamics/joints/couplings.h"
#include "dynamics/solver/energy.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/partition.h"
#include "dynamics/solver/refine.h"

// A job of no more than this stays in one core's cache.
enum { CACHED_JOB_BYTES = 1 << 19 };
enum { SUBTREES_A_WORKER = 3 };

typedef struct JobRun {
    Solver solver;
    Job *job;
    unsigned char *memory;
    uint32_t worker; // of a job that is not shared
    // What a walk does to a group before its halves, and after them.
    Pass down, up;
    uint32_t backwards; // halves are independent, so each walk can start with what the last one left in the cache
    uint32_t level;     // of the groups that a loop is over
} JobRun;

static void solve_blocks(const Solver *solver, const Partition *partition, BlockKind kind) {
    thud_simd simd = solver->sim->space->simd;
    uint32_t count = partition->group->block_counts[kind];
    if (count == 0) return;
    if (kind == JOINT_BLOCKS)
        DISPATCH(simd, solve_joints)(solver, partition);
    else if (kind == POINT_JOINT_BLOCKS)
        DISPATCH(simd, solve_point_joints)(solver, partition);
    else if (kind == CONTACT_BLOCKS)
        DISPATCH(simd, solve_contacts)(solver, partition);
    else
        solve_rows(solver, (SolverRow *)partition->blocks[kind], count);
}

static void solve_all_joints(const Solver *solver, const Partition *partition) {
    solve_blocks(solver, partition, solver->backwards ? POINT_JOINT_BLOCKS : JOINT_BLOCKS);
    solve_blocks(solver, partition, solver->backwards ? JOINT_BLOCKS : POINT_JOINT_BLOCKS);
}

// What is solved last has the last word on where bodies go.
static void solve_constraints(Solver *solver, const Partition *partition) {
    solve_blocks(solver, partition, EARLY_ROWS);
    bool exact = solver->pass == PASS_PREPARE
                     ? solver->exact && solver->may_be_exact
                     : (solver->pass == PASS_SOLVE || is_last_relax(solver)) && partition->spare->exact;
    // The solving pass also displaces an articulation, after which its rows are out of date. So there it comes last.
    solver->aiming = exact && solver->pass == PASS_RELAX;
    solve_all_joints(solver, partition);
    if (solver->aiming) solve_blocks(solver, partition, CONTACT_BLOCKS);
    solver->aimed = solver->aiming;
    solver->aiming = false;
    if (exact) solve_articulations(solver, partition);
    if (exact && solver->pass == PASS_RELAX) solve_all_joints(solver, partition);
    solver->backwards = false;
    solve_blocks(solver, partition, CONTACT_BLOCKS);
    solve_blocks(solver, partition, LATE_ROWS);
}

static void store_rows(const Solver *solver, const Partition *partition) {
    for (BlockKind kind = WIDE_BLOCK_KINDS; kind < BLOCK_KINDS; kind++) {
        const SolverRow *rows = (const SolverRow *)partition->blocks[kind];
        for (const SolverRow *row = rows; row < rows + partition->group->block_counts[kind]; row++)
            if (!constraint_is_rejected(&solver->sim->dynamics->work, row->constraint))
                (row->constraint->kind == CONSTRAINT_COUPLING ? store_coupling : store_row)(solver, row);
    }
}

static void run_group(const JobRun *run, uint32_t node, Pass pass, uint32_t worker) {
    if (pass == PASS_NONE) return;
    Solver solver = run->solver;
    const Workspace *work = &solver.sim->dynamics->work;
    Group *group = &work->groups.items[run->job->first_group + node];
    solver.pass = pass;
    solver.may_be_exact = may_be_exact(group, solver.dissected);
    if (work->scratch_bytes) {
        solver.scratch = work->scratch.items + worker * work->scratch_bytes;
        solver.bounce_scratch = solver.scratch + work->articulation_bytes;
    }
    solver.backwards = (pass == PASS_SOLVE || pass == PASS_RELAX) &&
                       (solver.substeps - solver.substep + (pass == PASS_RELAX)) % 2 == 0;
    solver.cold = run->job->byte_count > CACHED_JOB_BYTES && (pass != PASS_SOLVE || group->member_count == 0);
    Partition partition = partition_of(group, run->memory);
    thud_simd simd = solver.sim->space->simd;
    if (pass == PASS_LOAD) {
        load_bodies(&solver, &partition);
    } else if (pass == PASS_MOVE) {
        DISPATCH(simd, advance_positions)(&solver, &partition);
    } else {
        if (pass == PASS_PREPARE) fill_lanes(&solver, &partition, (void *)run->memory);
        solve_constraints(&solver, &partition);
    }
    if (pass == PASS_RELAX && !is_last_relax(&solver)) DISPATCH(simd, advance_velocities)(&solver, &partition);
    if ((pass == PASS_LOAD && solver.jointed) || is_last_relax(&solver)) gather_flags(work, group);
    if (pass != PASS_FINISH) return;
    store_rows(&solver, &partition);
    DISPATCH(simd, store_bodies)(&solver, &partition);
}

static void walk_subtree(const JobRun *run, uint32_t node, uint32_t worker) {
    run_group(run, node, run->down, worker);
    if (node + 1 < 1U << run->job->depth) {
        walk_subtree(run, 2 * node + 1 + run->backwards, worker);
        walk_subtree(run, 2 * node + 2 - run->backwards, worker);
    }
    run_group(run, node, run->up, worker);
}

static void descend_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)end;
    const JobRun *run = context;
    run_group(run, (1U << run->level) - 1 + begin, run->down, worker);
}

static void walk_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)end;
    walk_subtree(context, (1U << ((JobRun *)context)->level) - 1 + begin, worker);
}

// Each subtree, and with it one of the fewer groups above them.
static void walk_level_and_above(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const JobRun *run = context;
    walk_level(context, begin, end, worker);
    if (end < 1U << run->level) run_group(run, begin, run->down, worker);
}

static void ascend_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)end;
    const JobRun *run = context;
    run_group(run, (1U << run->level) - 1 + begin, run->up, worker);
}

static void walk_job(JobRun *run, Pass down, Pass up) {
    run->down = down;
    run->up = up;
    run->backwards ^= down != PASS_MOVE;
    if (!run->job->shared) {
        walk_subtree(run, 0, run->worker);
        return;
    }
    // Level by level until there are a few subtrees for each worker, so that one who is done can help another.
    Tasks *tasks = run->solver.sim->space->tasks;
    uint32_t enough = SUBTREES_A_WORKER * tasks_worker_count(tasks);
    bool in_any_order = down == PASS_LOAD || down == PASS_MOVE;
    for (run->level = 0; run->level < run->job->depth && 1U << run->level < enough; run->level++)
        if (!in_any_order) tasks_for(tasks, 1U << run->level, 1, descend_level, run);
    tasks_for(tasks, 1U << run->level, 1, in_any_order ? walk_level_and_above : walk_level, run);
    while (up != PASS_NONE && run->level-- > 0) tasks_for(tasks, 1U << run->level, 1, ascend_level, run);
}

// Runs all the substeps, and writes nothing back.
static void attempt_job(JobRun *run) {
    walk_job(run, PASS_LOAD, PASS_NONE);
    run->solver.exact = run->job->jointed && (flags_of_job(&run->solver.sim->dynamics->work, run->job) & RESULT_EXACT);
    walk_job(run, PASS_PREPARE, PASS_SOLVE);
    while (run->solver.substep < run->solver.substeps) {
        run->solver.substep++;
        walk_job(run, PASS_MOVE, PASS_NONE);
        walk_job(run, PASS_RELAX, run->solver.substep < run->solver.substeps ? PASS_SOLVE : PASS_NONE);
    }
    if (audits_energy(&run->solver))
        DISPATCH(run->solver.sim->space->simd, audit_energy)(&run->solver, run->job, (void *)run->memory);
}

// Only a job of one group has several islands.
static void finish_accepted_islands(JobRun *run) {
    Partition partition =
        partition_of(&run->solver.sim->dynamics->work.groups.items[run->job->first_group], run->memory);
    spare_rejected_lanes(&run->solver, &partition);
    run->solver.leaves_rejected = true;
    walk_job(run, PASS_FINISH, PASS_NONE);
    keep_rejected_islands(&run->solver, run->job, &partition);
}

static void run_job(const StepContext *sim, Job *job, uint32_t worker) {
    Workspace *work = &sim->dynamics->work;
    JobRun run = {.solver = solver_for_job(sim, job), .job = job, .worker = worker};
    run.memory = work->memory.items + worker * work->worker_bytes;
    attempt_job(&run);
    for (uint32_t rejected; (rejected = reject_islands(&run.solver, job)) > 0; attempt_job(&run)) {
        if (rejected < work->groups.items[job->first_group].member_count) finish_accepted_islands(&run);
        shared_store(&work->plan_is_spent, true);
        choose_retry(&run.solver, job);
        run.solver = solver_for_job(sim, job);
        run.solver.retrying = true;
    }
    walk_job(&run, PASS_FINISH, PASS_NONE);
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
