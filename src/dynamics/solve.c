// Runs the jobs. In each pass a group goes before its two halves, which can then run side by side.
#include "dynamics/graph.h"
#include "dynamics/solver.h"

typedef struct JobRun {
    Solver solver;
    const Job *job;
    unsigned char *memory;
    uint32_t level; // of the groups that a loop is over
    bool with_halves;
} JobRun;

Softness softness_of(float frequency, float damping, float seconds) {
    if (frequency == 0) return (Softness){0, 0};
    float omega = 2 * THUD_PI * frequency, lag = 2 * damping + seconds * omega, stiffness = seconds * omega * lag;
    return (Softness){omega / lag, stiffness / (1 + stiffness)};
}

static void solve_pushes(const Patch *patch) {
    for (PushRow *row = patch->pushes; row < patch->pushes + patch->group->block_counts[PUSH_ROWS]; row++) {
        float speed = v3_dot(row->body->velocity, row->direction) + v3_dot(row->body->spin, row->arm);
        float impulse = clamp_f(row->impulse + row->mass * (row->speed - speed), 0, row->most);
        row->body->velocity = v3_add_scaled(row->body->velocity, row->move_by, impulse - row->impulse);
        row->body->spin = v3_add_scaled(row->body->spin, row->turn_by, impulse - row->impulse);
        row->impulse = impulse;
    }
}

static void run_group(const JobRun *run, uint32_t node) {
    const Solver *solver = &run->solver;
    const Group *group = &solver->sim->dynamics->work.groups.items[run->job->first_group + node];
    Patch patch = patch_of(run->job, group, run->memory);
    thud_simd simd = solver->sim->space->simd;
    if (solver->pass == PASS_LOAD) {
        load_bodies(solver, &patch);
        return;
    }
    if (solver->pass == PASS_PREPARE) fill_lanes(solver, &patch, (void *)run->memory);
    if (solver->pass == PASS_SOLVE || solver->pass == PASS_RELAX) solve_pushes(&patch);
    if (group->block_counts[JOINT_BLOCKS]) DISPATCH(simd, solve_joints)(solver, &patch);
    if (group->block_counts[POINT_JOINT_BLOCKS]) DISPATCH(simd, solve_point_joints)(solver, &patch);
    DISPATCH(simd, solve_contacts)(solver, &patch);
    DISPATCH(simd, move_bodies)(solver, &patch);
}

static void run_subtree(const JobRun *run, uint32_t node) {
    run_group(run, node);
    if (node + 1 >= 1U << run->job->depth) return;
    run_subtree(run, 2 * node + 1);
    run_subtree(run, 2 * node + 2);
}

static void run_level(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const JobRun *run = context;
    for (uint32_t i = begin; i < end; i++)
        (run->with_halves ? run_subtree : run_group)(run, (1U << run->level) - 1 + i);
}

static void run_pass(JobRun *run, Pass pass) {
    run->solver.pass = pass;
    if (!run->job->shared) {
        run_subtree(run, 0);
        return;
    }
    // Level by level until there is a subtree for each worker; or a few, where they don't divide evenly.
    Tasks *tasks = run->solver.sim->space->tasks;
    uint32_t workers = tasks_worker_count(tasks), enough = workers & (workers - 1) ? 3 * workers : workers;
    run->with_halves = false;
    for (run->level = 0; !run->with_halves; run->level++) {
        run->with_halves = run->level == run->job->depth || 1U << run->level >= enough;
        tasks_for(tasks, 1U << run->level, 1, run_level, run);
    }
}

static void run_job(const Solver *solver, const Job *job, unsigned char *memory) {
    JobRun run = {.solver = *solver, .job = job};
    run.memory = memory;
    run_pass(&run, PASS_LOAD);
    run_pass(&run, PASS_PREPARE);
    for (; run.solver.substep < solver->sim->substeps; run.solver.substep++) {
        run_pass(&run, PASS_SOLVE);
        run_pass(&run, PASS_RELAX);
    }
    run_pass(&run, PASS_FINISH);
}

static void run_solo_jobs(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Solver *solver = context;
    const Workspace *work = &solver->sim->dynamics->work;
    for (uint32_t i = begin; i < end; i++)
        run_job(solver, &work->jobs.items[work->solo_jobs.items[i]], work->memory.items + worker * work->worker_bytes);
}

void dynamics_solve(const Simulation *sim) {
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
