// Sweeps with a warm start can feed the shaking of a light hub between heavy limbs, long before any joint opens far.
// And what a hard blow has put into the warm start, they give back like a spring.
#include "dynamics/solver/energy.h"

#include "dynamics/graph.h"
#include "dynamics/solver/rigid_math.wide.h"

// Spare lanes repeat the last body.
typedef struct EnergyRows {
    const float *bodies[LANES], *rigids[LANES], *solved[LANES];
    const float *firsts[LANES]; // each island's first body
} EnergyRows;

ALWAYS_INLINE void point_at_members(const Solver *solver, const uint32_t *slots, uint32_t count,
                                    const SolverBody *solved, EnergyRows *rows) {
    const StepContext *sim = solver->sim;
    const uint32_t *awake = sim->dynamics->awake.items;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t slot = slots[min_u32(lane, count - 1)];
        const Member *member = &sim->dynamics->work.members.items[slot];
        const Body *body = space_body(sim->space, awake[slot]);
        rows->bodies[lane] = (const float *)body;
        rows->rigids[lane] = (const float *)rigid_of(sim, awake[slot]);
        rows->solved[lane] = (const float *)&solved[member->solver_index];
        rows->firsts[lane] = (const float *)space_body(sim->space, awake[member->island]);
        prefetch_bytes(body, offsetof(Body, transform.rotation), offsetof(Body, angular_velocity.z), false);
        PREFETCH(rows->rigids[lane]);
        PREFETCH(rows->solved[lane]);
        PREFETCH(rows->solved[lane] + EXTERNALS_AT(solver, gained_velocity));
    }
}

// In flight, velocities count from that of the island's first body, so that a fast one does not drown them in rounding.
// Otherwise the work of gravity and forces counts as energy that the body had.
static void measure_energies(const Solver *solver, const EnergyRows *rows, IslandEnergy energies[LANES]) {
    Wide mass = GATHER_WITH(rows->bodies, Body, centre, mass).w, work = w_zero();
    Wide3 frame = w3_zero(), momenta[2];
    if (is_flying_linkage(solver))
        frame = GATHER3(rows->firsts, Body, velocity);
    else
        work = w_mul(w3_dot(GATHER_EXTERNALS(solver, rows->solved, gained_velocity),
                            GATHER3(rows->solved, SolverBody, translation)),
                     w_splat(solver->rate));
    const WideVelocity velocities[] = {velocity_of(GATHER8(rows->bodies, Body, velocity, angular_velocity)),
                                       velocity_of(GATHER8(rows->solved, SolverBody, velocity, angular_velocity))};
    WideAxes axes = wq_axes(GATHER4(rows->bodies, Body, transform.rotation));
    WideSymmetric inertia = ws_gather(rows->rigids, FLOAT_AT(Rigid, inertia));
    Wide specific[2];
    UNROLL for (uint32_t after = 0; after < 2; after++) {
        Wide3 velocity = w3_sub(velocities[after].linear, frame),
              spin = axes_apply_back(axes, velocities[after].angular);
        specific[after] =
            w_mul(w_add(w3_dot(velocity, velocity), w3_dot(spin, ws_apply(inertia, spin))), w_splat(0.5F));
        momenta[after] = w3_scale(velocity, mass);
    }
    float *targets[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) targets[lane] = (float *)&energies[lane];
    SCATTER_WITH(targets, IslandEnergy, momenta[0], momenta[0], momenta[1], momenta[1].x);
    SCATTER_WITH(targets, IslandEnergy, momenta[1], momenta[1], mass, mass);
    SCATTER4(targets, IslandEnergy, momenta[1].z,
             ((Wide4){momenta[1].z, mass, w_mul(w_add(specific[0], work), mass), w_mul(specific[1], mass)}));
}

// Each register's records are on their way while the one before is measured.
static void sum_energies(const Solver *solver, Slots slots, const SolverBody *solved) {
    const Workspace *work = &solver->sim->dynamics->work;
    uint32_t count = (uint32_t)(slots.end - slots.begin);
    EnergyRows rows[2];
    point_at_members(solver, slots.begin, count, solved, &rows[0]);
    for (uint32_t first = 0, turn = 0; first < count; first += LANES, turn ^= 1) {
        if (first + LANES < count)
            point_at_members(solver, slots.begin + first + LANES, count - first - LANES, solved, &rows[!turn]);
        IslandEnergy energies[LANES];
        measure_energies(solver, &rows[turn], energies);
        for (uint32_t lane = 0; lane < min_u32(count - first, LANES); lane++) {
            uint32_t slot = slots.begin[first + lane];
            IslandEnergy *sum = &work->sums.items[work->members.items[slot].island].energy;
            energies[lane].energies[0] += work->results.items[slot].work;
            sum->mass += energies[lane].mass;
            for (uint32_t after = 0; after < 2; after++) {
                sum->momenta[after] = v3_add(sum->momenta[after], energies[lane].momenta[after]);
                sum->energies[after] += energies[lane].energies[after];
            }
        }
    }
}

static bool has_gained_in_flight(const IslandEnergy *sum) {
    float inner[2];
    for (uint32_t i = 0; i < 2; i++) inner[i] = sum->energies[i] - v3_length_squared(sum->momenta[i]) / (2 * sum->mass);
    return inner[1] - inner[0] > MAX_ENERGY_GAIN * inner[0] + NEGLIGIBLE_ENERGY * sum->mass;
}

static bool has_sprung_back(const IslandEnergy *sum) {
    return sum->energies[1] - sum->energies[0] > MAX_REBOUND_GAIN * sum->energies[0] + NEGLIGIBLE_REBOUND * sum->mass;
}

// A new joint has borne nothing yet. It may start open, as in a pose past its limits, and must move its bodies to
// close.
static bool has_loaded_joint(const StepContext *sim, uint32_t slot) {
    uint32_t end = rigid_of(sim, sim->dynamics->awake.items[slot])->first_joint;
    return end != NO_INDEX && !v3_is_zero(sim->dynamics->joints.items[end / 2].force);
}

void WIDE(audit_energy)(const Solver *solver, const Job *job, const SolverBody *bodies) {
    bool flying = is_flying_linkage(solver);
    Workspace *work = &solver->sim->dynamics->work;
    Slots slots = slots_of_job(work, job);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++)
        work->sums.items[*slot].energy = (IslandEnergy){0};
    sum_energies(solver, slots, bodies);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) {
        const IslandEnergy *sum = &work->sums.items[work->members.items[*slot].island].energy;
        uint32_t *flags = &work->results.items[*slot].flags;
        if (flying ? (*flags & RESULT_EXACT) || !has_gained_in_flight(sum) : !has_sprung_back(sum)) continue;
        if (solver->support != SUPPORT_CONTACT && has_loaded_joint(solver->sim, *slot))
            *flags |= RESULT_JOINT_OPENED | RESULT_REJECTED;
        else if (!flying)
            *flags |= RESULT_REJECTED;
        work->groups.items[job->first_group].flags |= *flags;
    }
}
