// Sweeps with a warm start can feed the shaking of a light hub between heavy limbs, long before any joint opens far.
#include "dynamics/solver/energy.h"

#include "dynamics/graph.h"
#include "dynamics/inertia.h"

// Velocities count from that of the island's first body, so that a fast flight does not drown them in rounding.
static void add_energy(const StepContext *sim, uint32_t slot, const SolverBody *solved) {
    const Workspace *work = &sim->dynamics->work;
    uint32_t index = sim->dynamics->awake.items[slot], first = work->members.items[slot].island;
    const Body *body = space_body(sim->space, index);
    Vec3 frame = space_body(sim->space, sim->dynamics->awake.items[first])->velocity;
    IslandEnergy *sum = &work->energies.items[first];
    const Vec3 velocities[2] = {v3_sub(body->velocity, frame), v3_sub(solved->velocity, frame)};
    sum->mass += body->mass;
    sum->energies[0] += work->results.items[slot].work;
    for (uint32_t after = 0; after < 2; after++) {
        sum->momenta[after] = v3_add_scaled(sum->momenta[after], velocities[after], body->mass);
        sum->energies[after] += body->mass * specific_energy(body, rigid_of(sim, index), velocities[after],
                                                             after ? solved->angular_velocity : body->angular_velocity);
    }
}

static bool has_gained_energy(const IslandEnergy *sum) {
    float inner[2];
    for (uint32_t i = 0; i < 2; i++) inner[i] = sum->energies[i] - v3_length_squared(sum->momenta[i]) / (2 * sum->mass);
    return inner[1] - inner[0] > MAX_ENERGY_GAIN * inner[0] + NEGLIGIBLE_ENERGY * sum->mass;
}

// A new joint has borne nothing yet. It may start open, as in a pose past its limits, and must move its bodies to
// close.
static bool has_loaded_joint(const StepContext *sim, uint32_t slot) {
    uint32_t end = rigid_of(sim, sim->dynamics->awake.items[slot])->first_joint;
    return end != NO_INDEX && !v3_is_zero(sim->dynamics->joints.items[end / 2].force);
}

void audit_energy(const Solver *solver, const Job *job, const SolverBody *bodies) {
    Workspace *work = &solver->sim->dynamics->work;
    Slots slots = slots_of_job(work, job);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) work->energies.items[*slot] = (IslandEnergy){0};
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++)
        add_energy(solver->sim, *slot, bodies + work->members.items[*slot].solver_index);
    for (const uint32_t *slot = slots.begin; slot < slots.end; slot++) {
        uint32_t *flags = &work->results.items[*slot].flags;
        if (!(*flags & RESULT_EXACT) && has_gained_energy(&work->energies.items[work->members.items[*slot].island]) &&
            has_loaded_joint(solver->sim, *slot))
            *flags |= RESULT_JOINT_OPENED | RESULT_REJECTED;
    }
}
