// Contacts are sought along the path that a body is foreseen to take. One that the solver sent elsewhere, as by a
// blow or a glancing hit, is swept along its real path here, and stopped at the first thing in the way.
#include "dynamics/narrow.h"

enum { SWEEPS_IN_RUN = 256 };

typedef struct Strayed {
    const Simulation *sim;
    uint32_t body;
    Transform start; // at its old centre, as it is turned now
    Vec3 travel;
    float share; // of the travel that is clear
    uint32_t obstacle;
} Strayed;

static bool sweep_against(void *context, const uint32_t *bodies, uint32_t count) {
    Strayed *strayed = context;
    const Simulation *sim = strayed->sim;
    const Body *body = space_body(sim->space, strayed->body);
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(sim->space, bodies[i]);
        if (bodies[i] == strayed->body || !pair_is_wanted(sim, strayed->body, bodies[i])) continue;
        // Kinematic bodies have not moved yet, and dynamic ones have.
        Vec3 carried = v3_scale(body_velocity_at(other, body->centre), sim->step.seconds);
        bool dynamic = other->type == THUD_DYNAMIC;
        Vec3 travel = v3_sub(strayed->travel, dynamic ? sim->dynamics->drifts.items[bodies[i]].travel : carried);
        Hit hit;
        if (!sweep_body(sim, strayed->body, &strayed->start, travel,
                        (Placed){&other->shape, dynamic ? &other->previous : &other->place}, &hit))
            continue;
        float share = hit.distance / v3_length(travel);
        if (share < strayed->share || (share == strayed->share && bodies[i] < strayed->obstacle))
            strayed->share = share, strayed->obstacle = bodies[i];
    }
    return true;
}

static void hold_back(const Simulation *sim, uint32_t slot, uint32_t trees) {
    uint32_t index = sim->dynamics->awake.items[slot];
    Body *body = space_body(sim->space, index);
    Drift *drift = &sim->dynamics->drifts.items[index];
    Strayed strayed = {sim, index, body->place, drift->travel, 1, NO_INDEX};
    strayed.start.position = v3_sub(body->place.position, drift->travel);
    space_visit_box(sim->space, trees, aabb_swept(shape_bounds(&body->shape, &strayed.start), drift->travel),
                    sweep_against, &strayed);
    if (strayed.share >= 1) return;
    // It stays with a moving obstacle for the rest of the step.
    const Body *obstacle = space_body(sim->space, strayed.obstacle);
    Vec3 carried = v3_scale(body_velocity_at(obstacle, body->centre), sim->step.seconds);
    Vec3 back = v3_scale(v3_sub(carried, drift->travel), 1 - strayed.share);
    Vec3 position = v3_add(body->place.position, back);
    if (!v3_within(position, THUD_MAX_COORDINATE)) return;
    body->place.position = position;
    body->centre = v3_add(body->centre, back);
    drift->travel = v3_add(drift->travel, back);
    // The solver's gaps no longer hold, so every pair must look again.
    drift->turn = THUD_MAX_COORDINATE;
    Outcome *outcome = &sim->dynamics->work.outcomes.items[slot];
    outcome->box = (Aabb){v3_add(outcome->box.min, back), v3_add(outcome->box.max, back)};
    outcome->flags |= OUTCOME_NEW_BOX;
}

static void sweep_strays(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Simulation *sim = context;
    for (uint32_t slot = begin; slot < end; slot++)
        if (sim->dynamics->work.outcomes.items[slot].flags & OUTCOME_FAST)
            hold_back(sim, slot, IN_STATIC | IN_KINEMATIC);
}

void dynamics_sweep(const Simulation *sim) {
    const Dynamics *dynamics = sim->dynamics;
    tasks_for(sim->space->tasks, dynamics->awake.count, SWEEPS_IN_RUN, sweep_strays, (void *)sim);
    for (uint32_t slot = 0; slot < dynamics->awake.count; slot++)
        if ((dynamics->work.outcomes.items[slot].flags & OUTCOME_FAST) &&
            (space_body(sim->space, dynamics->awake.items[slot])->flags & BODY_SWEEP_DYNAMIC))
            hold_back(sim, slot, IN_DYNAMIC);
}
