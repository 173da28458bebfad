// The game's forces. One that stays the same from step to step lets its body sleep; a change, or its end, wakes it.
#include "dynamics/graph.h"
#include "dynamics/stages.h"

static bool has_force(const Rigid *rigid) { return !v3_is_zero(rigid->force) || !v3_is_zero(rigid->torque); }
static bool holds_force(const Rigid *rigid) {
    return !v3_is_zero(rigid->held_force) || !v3_is_zero(rigid->held_torque);
}

void dynamics_add_force(const StepContext *sim, uint32_t body, Vec3 force, Vec3 torque) {
    Rigid *rigid = rigid_of(sim, body);
    Indices *forced = &sim->dynamics->forced;
    rigid->force = v3_clamp(v3_add(rigid->force, force), MAX_FORCE);
    rigid->torque = v3_clamp(v3_add(rigid->torque, torque), MAX_FORCE);
    rigid->flags |= RIGID_HAS_EXTRAS;
    if (rigid->forced_slot) return;
    forced->items[forced->count++] = body;
    rigid->forced_slot = forced->count;
    space_request_wake(sim->space, body);
    dynamics_wake_requested(sim);
}

void forget_forces(Dynamics *dynamics, uint32_t body) {
    Rigid *rigid = &dynamics->rigids.items[body];
    if (!rigid->forced_slot) return;
    uint32_t last = dynamics->forced.items[--dynamics->forced.count];
    dynamics->forced.items[rigid->forced_slot - 1] = last;
    dynamics->rigids.items[last].forced_slot = rigid->forced_slot;
    rigid->forced_slot = 0;
    rigid->force = rigid->torque = rigid->held_force = rigid->held_torque = v3_splat(0);
}

void wake_for_forces(const StepContext *sim) {
    for (uint32_t i = 0; i < sim->dynamics->forced.count; i++) {
        uint32_t index = sim->dynamics->forced.items[i];
        const Body *body = space_body(sim->space, index);
        const Rigid *rigid = rigid_of(sim, index);
        float least = WAKING_ACCELERATION * body->mass;
        if (is_asleep(body) && !(v3_within(v3_sub(rigid->force, rigid->held_force), least) &&
                                 v3_within(v3_sub(rigid->torque, rigid->held_torque), least * rigid->inner_radius)))
            space_request_wake(sim->space, index);
    }
}

void spend_forces(const StepContext *sim) {
    for (uint32_t i = sim->dynamics->forced.count; i-- > 0;) {
        uint32_t index = sim->dynamics->forced.items[i];
        Rigid *rigid = rigid_of(sim, index);
        if (!is_asleep(space_body(sim->space, index)) || !has_force(rigid)) {
            rigid->held_force = rigid->force;
            rigid->held_torque = rigid->torque;
        }
        rigid->force = rigid->torque = v3_splat(0);
        if (!holds_force(rigid)) forget_forces(sim->dynamics, index);
    }
}

bool dynamics_set_ambient(const StepContext *sim, uint32_t body, const Ambient *ambient) {
    return ARRAY_PUSH(sim->space->allocator, sim->dynamics->work.ambients, ((BodyAmbient){*ambient, body}));
}
