// Even and odd slabs take turns. An even one solves, moves its bodies and the next slab's, and relaxes. An odd one
// relaxes, gives both slabs' bodies the next substep's forces, and solves. So a turn's second pass finds its
// constraints still in the cache. A job of small islands is one even slab.
#include "dynamics/solver/turns.h"

#include "base/wavefront.h"
#include "dynamics/solver/energy.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/partition.h"
#include "dynamics/solver/passes.h"
#include "dynamics/solver/refine.h"

// No more than this stays in one core's cache.
enum { CORE_CACHE_BYTES = 1 << 19 };

static uint32_t turns_of_step(const Solver *solver) { return 2 * (solver->substeps + 1); }
static bool has_hubs(const Job *job) { return job->group_count > job->slab_count; }

bool can_be_streamed(const StepContext *sim, const Job *job) {
    if (!can_do_without_retry(sim, job) || has_hubs(job)) return false;
    Solver solver = solver_for_job(sim, job);
    return !solver.exact && !audits_energy(&solver) && turns_of_step(&solver) <= BAND_TURNS;
}

uint32_t groups_in_memory(const Job *job) { return job->streamed && !job->shared ? BAND_TURNS + 1 : job->group_count; }

// One group's constraints, and the bodies that they act on.
typedef struct Turn {
    const JobRun *run;
    Solver solver;
    Partition constraints; // it has no group before the first slab
    Partition bodies[2];
    uint32_t body_groups;
} Turn;

#define EACH_BODY_GROUP(turn, partition)                                                                    \
    for (const Partition *(partition) = (turn)->bodies; (partition) < (turn)->bodies + (turn)->body_groups; \
         (partition)++)

// A wavefront's place is the group, plus one. The hubs' group has only copies of bodies.
static void start_turn(Turn *turn, const JobRun *run, uint32_t place, uint32_t worker) {
    const Job *job = run->job;
    const Workspace *work = &run->solver.sim->dynamics->work;
    const Group *groups = work->groups.items + job->first_group;
    turn->run = run;
    turn->solver = run->solver;
    turn->solver.cold = job->byte_count > CORE_CACHE_BYTES;
    if (work->scratch_bytes) {
        turn->solver.scratch = work->scratch.items + (job->shared ? worker : run->worker) * work->scratch_bytes;
        turn->solver.bounce_scratch = turn->solver.scratch + work->articulation_bytes;
    }
    turn->body_groups = 0;
    turn->constraints.group = turn->bodies[0].group = NULL;
    if (place > 0) {
        turn->bodies[turn->body_groups++] = turn->constraints = partition_of(&groups[place - 1], run->memory);
        turn->solver.may_be_exact = may_be_exact(&groups[place - 1], job->large);
    }
    if (place < job->slab_count) turn->bodies[turn->body_groups++] = partition_of(&groups[place], run->memory);
}

static void pass_constraints(Turn *turn, Pass pass) {
    const Group *group = turn->constraints.group;
    if (!group) return;
    turn->solver.lookahead = pass == PASS_SOLVE || pass == PASS_RELAX ? turn->run->solver.lookahead : NULL;
    if (pass == PASS_PREPARE) fill_lanes(&turn->solver, &turn->constraints, (void *)turn->run->memory);
    run_pass(&turn->solver, &turn->constraints, pass);
    turn->solver.cold = group->spare_byte - group->first_bytes[0] > CORE_CACHE_BYTES;
}

static void load_slabs(Turn *turn) {
    Lookahead *lookahead = turn->run->solver.lookahead;
    EACH_BODY_GROUP(turn, bodies) load_bodies(&turn->solver, bodies);
    if (lookahead) *lookahead = look_past_groups(turn->solver.sim, turn->bodies[0].group, turn->body_groups);
    pass_constraints(turn, PASS_PREPARE);
}

static void move_and_relax(Turn *turn) {
    EACH_BODY_GROUP(turn, bodies) DISPATCH(turn->solver.sim->space->simd, advance_positions)(&turn->solver, bodies);
    pass_constraints(turn, PASS_RELAX);
}

// A body is stored in an odd turn, after all its constraints, which may have something to note of it.
static void write_back(Turn *turn, bool odd) {
    pass_constraints(turn, PASS_FINISH);
    if (odd) EACH_BODY_GROUP(turn, bodies) DISPATCH(turn->solver.sim->space->simd, store_bodies)(&turn->solver, bodies);
}

static void take_turn(void *run, uint32_t place, uint32_t number, uint32_t worker) {
    Turn turn;
    start_turn(&turn, run, place, worker);
    Solver *solver = &turn.solver;
    uint32_t substep = number / 2, odd = number % 2;
    bool last = substep == solver->substeps;
    if (number == 0) {
        load_slabs(&turn);
    } else if (!odd) {
        solver->substep = substep - 1;
        pass_constraints(&turn, PASS_SOLVE);
        solver->substep = substep;
        move_and_relax(&turn);
    } else {
        solver->substep = substep;
        pass_constraints(&turn, substep ? PASS_RELAX : PASS_PREPARE);
        EACH_BODY_GROUP(&turn, bodies) {
            if (last && !solver->streamed) gather_flags(&solver->sim->dynamics->work, bodies->group);
            if (substep && !last) DISPATCH(solver->sim->space->simd, advance_velocities)(solver, bodies);
        }
        if (!last) pass_constraints(&turn, PASS_SOLVE);
    }
    if (last && solver->streamed) write_back(&turn, odd);
}

// In each pass, the hubs come between the odd slabs and the even ones.
static void take_hubs_turn(const JobRun *run, uint32_t number) {
    Turn turn;
    start_turn(&turn, run, run->job->group_count, 0);
    turn.solver.substep = number / 2;
    if (number == 0)
        load_slabs(&turn);
    else if (number % 2 == 0)
        move_and_relax(&turn);
    else if (turn.solver.substep < turn.solver.substeps)
        pass_constraints(&turn, PASS_SOLVE);
}

static void take_last_turn(void *run, uint32_t place, uint32_t number, uint32_t worker) {
    Turn turn;
    start_turn(&turn, run, place, worker);
    write_back(&turn, number % 2);
}

static Wavefront wavefront_of(JobRun *run, TakeTurn take) {
    return (Wavefront){.tasks = run->job->shared ? run->solver.sim->space->tasks : NULL,
                       .take = take,
                       .context = run,
                       .places = run->job->slab_count + 1};
}

void attempt_job(JobRun *run) {
    Lookahead lookahead;
    if (wants_lookahead(run->solver.sim, run->job)) run->solver.lookahead = &lookahead;
    Wavefront wave = wavefront_of(run, take_turn);
    if (has_hubs(run->job)) {
        for (uint32_t number = 0; number < turns_of_step(&run->solver); number++) {
            run_wavefront(&wave, number, number + 1);
            take_hubs_turn(run, number);
        }
    } else {
        run_wavefront(&wave, 0, turns_of_step(&run->solver));
    }
    run->solver.lookahead = NULL;
    if (audits_energy(&run->solver))
        DISPATCH(run->solver.sim->space->simd, audit_energy)(&run->solver, run->job, (void *)run->memory);
}

// It starts with what the substeps have left in the cache.
void finish_job(JobRun *run) {
    Wavefront wave = wavefront_of(run, take_last_turn);
    wave.backwards = true;
    if (has_hubs(run->job)) take_last_turn(run, run->job->group_count, 0, 0);
    run_wavefront(&wave, 0, 2);
}
