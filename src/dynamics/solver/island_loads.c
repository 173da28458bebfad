#include "dynamics/solver/island_loads.h"

#include "dynamics/graph.h"

// What a character or a projectile behind a row could put on its body.
static float blow_of_row(const Row *row, float seconds) {
    if (row->inverse_inertia > 0)
        return (fabsf(row->speed) + MAX_KINEMATIC_ACCELERATION * seconds) / row->inverse_inertia;
    return row->max_force < MAX_FORCE ? fabsf(row->max_force) * seconds / YIELDED_STRENGTH : 0;
}

static void measure_blows(const StepContext *sim) {
    const Workspace *work = &sim->dynamics->work;
    float seconds = sim->step.seconds / (float)sim->substeps;
    for (uint32_t slot = 0; slot < sim->dynamics->awake.count; slot++) {
        const Body *body = space_body(sim->space, sim->dynamics->awake.items[slot]);
        const Rigid *rigid = rigid_of(sim, sim->dynamics->awake.items[slot]);
        Island *island = island_of(work, slot);
        float speed = v3_length(body->velocity) + v3_length(body->angular_velocity) * rigid->outer_radius;
        island->blow += body->mass * speed + v3_length(rigid->force) * seconds / YIELDED_STRENGTH;
        island->span += 2 * rigid->outer_radius;
    }
    const ConstraintRun *rows = &work->runs.items[work->runs.count - 1];
    for (uint32_t i = 0; i < rows->constraint_count; i++) {
        const ConstraintRef *row = &work->found_constraints.items[rows->first_constraint + i];
        island_of(work, min_u32(row->a, row->b))->blow += blow_of_row(&sim->space->rows.items[row->id], seconds);
    }
}

void describe_islands(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    Workspace *work = &sim->dynamics->work;
    bool kinematics = sim->space->broad.occupied & IN_KINEMATIC;
    for (uint32_t slot = 0; (kinematics || work->has_refined_island) && slot < dynamics->awake.count; slot++) {
        work->islands.items[slot].mass = work->islands.items[slot].blow = work->islands.items[slot].span = 0;
        if (!kinematics && !island_of(work, slot)->refinement) continue;
        const Body *body = space_body(sim->space, dynamics->awake.items[slot]);
        // With no proxies its type, in another cache line, need not be read.
        island_of(work, slot)->mass += sim->space->proxies.count && body->type == THUD_CHARACTER
                                           ? 1 / v3_max_component(body->inverse_mass)
                                           : body->mass;
    }
    if (kinematics && dynamics->joint_count) measure_blows(sim);
    for (uint32_t slot = 0; work->ambients.count && slot < dynamics->awake.count; slot++)
        work->members.items[slot].ambient = NO_INDEX;
    for (uint32_t i = 0; i < work->ambients.count; i++) {
        uint32_t slot = dynamics->slots.items[work->ambients.items[i].body];
        if (slot < SLOT_OF_KINEMATIC) work->members.items[slot].ambient = i;
    }
}
