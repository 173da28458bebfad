// Runs the jobs. Even and odd slabs take turns. An even one solves, moves its bodies and the next slab's, and relaxes.
// An odd one relaxes, gives both slabs' bodies the next substep's forces, and solves. So each turn finds its
// constraints still in the cache for its second pass.
#include "dynamics/articulations/articulation.h"
#include "dynamics/joints/couplings.h"
#include "dynamics/solver/energy.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/partition.h"
#include "dynamics/solver/refine.h"
#include "dynamics/solver/wavefront.h"

// A job of no more than this stays in one core's cache.
enum { CACHED_JOB_BYTES = 1 << 19 };

typedef struct JobRun {
    Solver solver;
    Job *job;
    unsigned char *memory;
    uint32_t worker; // of a job that is not shared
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

// One group's constraints, and the bodies that they act on.
typedef struct Turn {
    Solver solver;
    Partition constraints; // with no group before the first slab
    Partition bodies[2];
    uint32_t body_groups;
} Turn;

// `place` is that of a wavefront: the slab, plus one. The hubs' group has only copies of bodies.
static void start_turn(Turn *turn, const JobRun *run, uint32_t place, uint32_t worker) {
    const Job *job = run->job;
    const Workspace *work = &run->solver.sim->dynamics->work;
    const Group *groups = work->groups.items + job->first_group;
    turn->solver = run->solver;
    turn->solver.cold = job->byte_count > CACHED_JOB_BYTES;
    if (work->scratch_bytes) {
        turn->solver.scratch = work->scratch.items + (job->shared ? worker : run->worker) * work->scratch_bytes;
        turn->solver.bounce_scratch = turn->solver.scratch + work->articulation_bytes;
    }
    turn->body_groups = 0;
    turn->constraints.group = NULL;
    if (place > 0) {
        turn->bodies[turn->body_groups++] = turn->constraints = partition_of(&groups[place - 1], run->memory);
        turn->solver.may_be_exact = may_be_exact(&groups[place - 1], job->large);
    }
    if (place < job->slab_count) turn->bodies[turn->body_groups++] = partition_of(&groups[place], run->memory);
}

#define EACH_BODY_GROUP(turn, partition) \
    for (const Partition *(partition) = (turn).bodies; (partition) < (turn).bodies + (turn).body_groups; (partition)++)

static void run_pass(const JobRun *run, Turn *turn, Pass pass) {
    Solver *solver = &turn->solver;
    const Partition *partition = &turn->constraints;
    if (!partition->group) return;
    solver->pass = pass;
    solver->backwards = (pass == PASS_SOLVE || pass == PASS_RELAX) &&
                        (solver->substeps - solver->substep + (pass == PASS_RELAX)) % 2 == 0;
    if (pass == PASS_PREPARE) fill_lanes(solver, partition, (void *)run->memory);
    solve_constraints(solver, partition);
    if (pass == PASS_FINISH) store_rows(solver, partition);
    solver->cold = partition->group->spare_byte - partition->group->first_bytes[0] > CACHED_JOB_BYTES;
}

static void take_even_turn(const JobRun *run, Turn *turn, uint32_t substep) {
    Solver *solver = &turn->solver;
    if (substep == 0) {
        EACH_BODY_GROUP(*turn, bodies) load_bodies(solver, bodies);
        run_pass(run, turn, PASS_PREPARE);
        return;
    }
    solver->substep = substep - 1;
    run_pass(run, turn, PASS_SOLVE);
    solver->substep = substep;
    EACH_BODY_GROUP(*turn, bodies) DISPATCH(solver->sim->space->simd, advance_positions)(solver, bodies);
    run_pass(run, turn, PASS_RELAX);
    if (solver->streamed && substep == solver->substeps) run_pass(run, turn, PASS_FINISH);
}

static void take_odd_turn(const JobRun *run, Turn *turn, uint32_t substep) {
    Solver *solver = &turn->solver;
    solver->substep = substep;
    run_pass(run, turn, substep ? PASS_RELAX : PASS_PREPARE);
    if (solver->streamed && substep == solver->substeps) {
        run_pass(run, turn, PASS_FINISH);
        EACH_BODY_GROUP(*turn, bodies) DISPATCH(solver->sim->space->simd, store_bodies)(solver, bodies);
        return;
    }
    if (substep == solver->substeps) {
        EACH_BODY_GROUP(*turn, bodies) gather_flags(&solver->sim->dynamics->work, (Group *)bodies->group);
        return;
    }
    if (substep) EACH_BODY_GROUP(*turn, bodies) DISPATCH(solver->sim->space->simd, advance_velocities)(solver, bodies);
    run_pass(run, turn, PASS_SOLVE);
}

static void take_turn(void *context, uint32_t place, uint32_t number, uint32_t worker) {
    Turn turn;
    start_turn(&turn, context, place, worker);
    (number % 2 ? take_odd_turn : take_even_turn)(context, &turn, number / 2);
}

// The hubs come between the odd slabs and the even ones, in each pass.
static void take_hubs_turn(void *context, uint32_t place, uint32_t number, uint32_t worker) {
    Turn turn;
    start_turn(&turn, context, place, worker);
    Solver *solver = &turn.solver;
    solver->substep = number / 2;
    if (number == 0) {
        take_even_turn(context, &turn, 0);
    } else if (number % 2 == 0) {
        DISPATCH(solver->sim->space->simd, advance_positions)(solver, turn.bodies);
        run_pass(context, &turn, PASS_RELAX);
    } else if (solver->substep < solver->substeps) {
        run_pass(context, &turn, PASS_SOLVE);
    }
}

// A body is stored after all its constraints, which may have something to note of it.
static void take_last_turn(void *context, uint32_t place, uint32_t number, uint32_t worker) {
    Turn turn;
    start_turn(&turn, context, place, worker);
    run_pass(context, &turn, PASS_FINISH);
    if (number) EACH_BODY_GROUP(turn, bodies) DISPATCH(turn.solver.sim->space->simd, store_bodies)(&turn.solver, bodies);
}

static Wavefront wavefront_of(JobRun *run, TakeTurn take) {
    return (Wavefront){.tasks = run->job->shared ? run->solver.sim->space->tasks : NULL,
                       .take = take,
                       .context = run,
                       .places = run->job->slab_count + 1};
}

// Runs all the substeps, and writes nothing back.
static void attempt_job(JobRun *run) {
    Wavefront wave = wavefront_of(run, take_turn);
    uint32_t turns = turns_of_step(run->solver.substeps);
    if (run->job->group_count == run->job->slab_count) {
        run_wavefront(&wave, 0, turns);
    } else {
        for (uint32_t number = 0; number < turns; number++) {
            run_wavefront(&wave, number, number + 1);
            take_hubs_turn(run, wave.places, number, 0);
        }
    }
    if (audits_energy(&run->solver))
        DISPATCH(run->solver.sim->space->simd, audit_energy)(&run->solver, run->job, (void *)run->memory);
}

// It starts with what the substeps have left in the cache.
static void finish_job(JobRun *run) {
    Wavefront wave = wavefront_of(run, take_last_turn);
    wave.backwards = true;
    if (run->job->group_count > run->job->slab_count) take_last_turn(run, wave.places, 0, 0);
    run_wavefront(&wave, 0, 2);
}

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
        if (!job->large && rejected < work->groups.items[job->first_group].member_count) finish_accepted_islands(&run);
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
