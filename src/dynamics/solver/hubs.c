#include "dynamics/solver/hubs.h"

// With fewer contacts, those of other bodies fill the blocks.
enum { HUB_CONTACTS = 32 };

static float mass_in_slot(const StepContext *sim, uint32_t slot) {
    return space_body(sim->space, sim->dynamics->awake.items[slot])->mass;
}

// A bounce is answered once, so it must meet the whole mass. So must a body that outweighs its part of the hub.
static bool can_share_hub(const StepContext *sim, const ConstraintRef *constraint) {
    const Member *members = sim->dynamics->work.members.items;
    return is_contact_kind(constraint->kind) && constraint->a < SIDE_KINEMATIC &&
           members[constraint->a].carried >= HUB_CONTACTS && members[constraint->b].carried < HUB_CONTACTS &&
           sim->dynamics->contacts.items[constraint->id].restitution == 0 &&
           mass_in_slot(sim, constraint->a) >= BLOCK * mass_in_slot(sim, constraint->b);
}

bool mark_hub_contacts(const StepContext *sim) {
    Workspace *work = &sim->dynamics->work;
    uint32_t most = 0;
    for (uint32_t slot = 0; slot < sim->dynamics->awake.count; slot++)
        most = max_u32(most, work->members.items[slot].carried);
    if (most < HUB_CONTACTS) return false;
    for (uint32_t i = 0; i < work->found_constraints.count; i++)
        if (can_share_hub(sim, &work->constraints.items[i])) work->constraints.items[i].flags |= CONTACT_ON_HUB;
    return true;
}

void split_hub(const Solver *solver, const Lanes *lanes) {
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        *(SolverBody *)lanes->solver_bodies[0][lane] = *(const SolverBody *)lanes->hub;
        *externals_of(solver, lanes->solver_bodies[0][lane]) = *externals_of(solver, lanes->hub);
    }
}

static void take_mean_velocity(const Lanes *lanes, size_t offset) {
    float sums[VELOCITY_FLOATS] = {0}, *whole = lanes->hub + offset;
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        for (uint32_t k = 0; k < VELOCITY_FLOATS; k++) sums[k] += lanes->solver_bodies[0][lane][offset + k] - whole[k];
    for (uint32_t k = 0; k < VELOCITY_FLOATS; k++) whole[k] += sums[k] / (float)lanes->count;
}

void merge_hub(const Solver *solver, const Lanes *lanes) {
    take_mean_velocity(lanes, 0);
    take_mean_velocity(lanes, (size_t)((float *)externals_of(solver, lanes->hub) - lanes->hub));
}
