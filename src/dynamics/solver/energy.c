// Sweeps with a warm start can feed the shaking of a light hub between heavy limbs, long before any joint opens far.
// And what a hard blow has put into the warm start, they give back like a spring.
#include "dynamics/solver/energy.h"

#include "dynamics/graph.h"
#include "dynamics/inertia.h"

// In flight, velocities count from that of the island's first body, so that a fast one does not drown them in rounding.
static void add_energy(const Solver *solver, uint32_t slot, SolverBody *solved) {
    const StepContext *sim = solver->sim;
    const Workspace *work = &sim->dynamics->work;
    uint32_t index = sim->dynamics->awake.items[slot], first = work->members.items[slot].island;
    const Body *body = space_body(sim->space, index);
    IslandEnergy *sum = &work->sums.items[first].energy;
    Vec3 frame = v3_splat(0);
    if (is_flying_linkage(solver))
        frame = space_body(sim->space, sim->dynamics->awake.items[first])->velocity;
    else
        sum->energies[0] +=
            body->mass * solver->rate * v3_dot(externals_of(solver, solved)->gained_velocity, solved->translation);
    const Vec3 velocities[2] = {v3_sub(body->velocity, frame), v3_sub(solved->velocity, frame)};
    sum->mass += body->mass;
    sum->energies[0] += work->results.items[slot].work;
    for (uint32_t after = 0; after < 2; after++) {
        sum->momenta[after] = v3_add_scaled(sum->momenta[after], velocities[after], body->mass);
        sum->energies[after] += body->mass * specific_energy(body, rigid_of(sim, index), velocities[after],
                                                             after ? solved->angular_velocity : body->angular_velocity);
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

void audit_energy(const Solver *solver, const Job *job, SolverBody *bodies) {
    if (!audits_energy(solver)) return;
    bool flying = is_flying_linkage(solver);
    Workspace *work = &solver->sim->dynamics->work;
    Slots slots = slots_of_job(work, job);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++)
        work->sums.items[*slot].energy = (IslandEnergy){0};
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++)
        add_energy(solver, *slot, bodies + work->members.items[*slot].solver_index);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) {
        const IslandEnergy *sum = &work->sums.items[work->members.items[*slot].island].energy;
        uint32_t *flags = &work->results.items[*slot].flags;
        if (flying ? (*flags & RESULT_EXACT) || !has_gained_in_flight(sum) : !has_sprung_back(sum)) continue;
        if (has_loaded_joint(solver->sim, *slot))
            *flags |= RESULT_JOINT_OPENED | RESULT_REJECTED;
        else if (!flying)
            *flags |= RESULT_REJECTED;
    }
}
