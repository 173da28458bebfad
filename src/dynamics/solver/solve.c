// Runs the jobs. A substep solves from the leaves of a job's tree up, moves the bodies, and relaxes from the root
// down. So one walk of the tree does a relax and the next solve, and finds each leaf still in the cache for the second.
#include "dynamics/graph.h"
#include "dynamics/solver/solver.h"

// A job of no more than this stays in one core's cache.
enum { CACHED_JOB_BYTES = 1 << 19 };
enum { SUBTREES_A_WORKER = 3 };

typedef struct JobRun {
    const Solver *solver;
    const Job *job;
    unsigned char *memory;
    // What a walk does to a group before its halves, and after them.
    Pass down, up;
    uint32_t substep;
    uint32_t backwards; // halves are independent, so each walk can start with what the last one left in the cache
    uint32_t level;     // of the groups that a loop is over
} JobRun;

Softness softness_of(float frequency, float damping, float seconds) {
    if (frequency == 0) return (Softness){0, 0};
    float omega = 2 * THUD_PI * frequency, lag = 2 * damping + seconds * omega, stiffness = seconds * omega * lag;
    return (Softness){omega / lag, stiffness / (1 + stiffness)};
}

static void solve_pushes(const Partition *partition) {
    for (PushRow *row = partition->pushes; row < partition->pushes + partition->group->block_counts[PUSH_ROWS]; row++) {
        float speed = v3_dot(row->body->velocity, row->direction) + v3_dot(row->body->angular_velocity, row->arm);
        float impulse = clamp_f(row->impulse + row->mass * (row->speed - speed), 0, row->most);
        row->body->velocity = v3_add_scaled(row->body->velocity, row->move_by, impulse - row->impulse);
        row->body->angular_velocity = v3_add_scaled(row->body->angular_velocity, row->turn_by, impulse - row->impulse);
        row->impulse = impulse;
    }
}

static void run_group(const JobRun *run, uint32_t node, Pass pass) {
    if (pass == PASS_NONE) return;
    Solver solver = *run->solver;
    solver.pass = pass;
    solver.substep = run->substep;
    const Group *group = &solver.sim->dynamics->work.groups.items[run->job->first_group + node];
    solver.cold = run->job->byte_count > CACHED_JOB_BYTES && (pass != PASS_SOLVE || group->member_count == 0);
    Partition partition = partition_of(run->job, group, run->memory);
    thud_simd simd = solver.sim->space->simd;
    if (pass == PASS_LOAD) {
        load_bodies(&solver, &partition);
    } else if (pass != PASS_MOVE) {
        if (pass == PASS_PREPARE) fill_lanes(&solver, &partition, (void *)run->memory);
        if (pass == PASS_SOLVE || pass == PASS_RELAX) solve_pushes(&partition);
        if (group->block_counts[JOINT_BLOCKS]) DISPATCH(simd, solve_joints)(&solver, &partition);
        if (group->block_counts[POINT_JOINT_BLOCKS]) DISPATCH(simd, solve_point_joints)(&solver, &partition);
        DISPATCH(simd, solve_contacts)(&solver, &partition);
    }
    DISPATCH(simd, move_bodies)(&solver, &partition);
}

static void descend_group(const JobRun *run, uint32_t node) {
    run_group(run, node, run->down);
    // Nothing above a group touches its bodies again, so it can finish on the way down.
    if (run->down == PASS_RELAX && run->up == PASS_NONE) run_group(run, node, PASS_FINISH);
}

static void walk_subtree(const JobRun *run, uint32_t node) {
    descend_group(run, node);
    if (node + 1 < 1U << run->job->depth) {
        walk_subtree(run, 2 * node + 1 + run->backwards);
        walk_subtree(run, 2 * node + 2 - run->backwards);
    }
    run_group(run, node, run->up);
}

static void descend_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker, (void)end;
    descend_group(context, (1U << ((JobRun *)context)->level) - 1 + begin);
}

static void walk_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker, (void)end;
    walk_subtree(context, (1U << ((JobRun *)context)->level) - 1 + begin);
}

static void ascend_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker, (void)end;
    const JobRun *run = context;
    run_group(run, (1U << run->level) - 1 + begin, run->up);
}

static void walk_job(JobRun *run, Pass down, Pass up) {
    run->down = down;
    run->up = up;
    run->backwards ^= down != PASS_MOVE;
    if (!run->job->shared) {
        walk_subtree(run, 0);
        return;
    }
    // Level by level until there are a few subtrees for each worker, so that one who is done can help another.
    Tasks *tasks = run->solver->sim->space->tasks;
    uint32_t enough = SUBTREES_A_WORKER * tasks_worker_count(tasks);
    for (run->level = 0; run->level < run->job->depth && 1U << run->level < enough; run->level++)
        tasks_for(tasks, 1U << run->level, 1, descend_level, run);
    tasks_for(tasks, 1U << run->level, 1, walk_level, run);
    while (up != PASS_NONE && run->level-- > 0) tasks_for(tasks, 1U << run->level, 1, ascend_level, run);
}

static void run_job(const Solver *solver, const Job *job, unsigned char *memory) {
    JobRun run = {.solver = solver, .job = job};
    run.memory = memory;
    walk_job(&run, PASS_LOAD, PASS_NONE);
    walk_job(&run, PASS_PREPARE, PASS_SOLVE);
    while (run.substep++ < solver->sim->substeps) {
        walk_job(&run, PASS_MOVE, PASS_NONE);
        walk_job(&run, PASS_RELAX, run.substep < solver->sim->substeps ? PASS_SOLVE : PASS_NONE);
    }
}

static void run_solo_jobs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Solver *solver = context;
    const Workspace *work = &solver->sim->dynamics->work;
    for (uint32_t i = begin; i < end; i++)
        run_job(solver, &work->jobs.items[work->solo_jobs.items[i]], work->memory.items + worker * work->worker_bytes);
}

void dynamics_solve(const StepContext *sim) {
    const Workspace *work = &sim->dynamics->work;
    float seconds = sim->step.seconds / (float)sim->substeps, rate = 1 / seconds;
    Solver solver = {.sim = sim,
                     .seconds = seconds,
                     .rate = rate,
                     .reports_impacts = space_may_want(sim->space, THUD_EVENT_IMPACT),
                     .contact = softness_of(CONTACT_RATE * rate, CONTACT_DAMPING, seconds),

                     .joint = softness_of(JOINT_RATE * rate, JOINT_DAMPING, seconds)};
    for (uint32_t i = 0; i < work->jobs.count; i++)
        if (work->jobs.items[i].shared) run_job(&solver, &work->jobs.items[i], work->memory.items);
    tasks_for(sim->space->tasks, work->solo_jobs.count, 1, run_solo_jobs, &solver);
    sim->space->pushes.count = 0;
}
