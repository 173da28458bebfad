// Islands are not stored: waking spreads along contacts and joints, and each step's plan finds the awake ones.
#include "base/sort.h"
#include "dynamics/graph.h"

void join_list(Dynamics *dynamics, Indices *list, uint32_t body) {
    dynamics->slots.items[body] = list->count | (list == &dynamics->movers ? SLOT_OF_KINEMATIC : 0);
    list->items[list->count++] = body;
}

void leave_list(Dynamics *dynamics, uint32_t body) {
    uint32_t slot = dynamics->slots.items[body];
    if (slot == NO_INDEX) return;
    Indices *list = slot & SLOT_OF_KINEMATIC ? &dynamics->movers : &dynamics->awake;
    uint32_t last = list->items[--list->count];
    list->items[slot & ~SLOT_OF_KINEMATIC] = last;
    dynamics->slots.items[last] = slot;
    dynamics->slots.items[body] = NO_INDEX;
}

static void wake_one(const StepContext *sim, uint32_t body) {
    if (body == NO_INDEX || !is_asleep(space_body(sim->space, body))) return;
    space_set_awake(sim->space, body, true);
    join_list(sim->dynamics, &sim->dynamics->awake, body);
    rigid_of(sim, body)->rest_seconds = 0;
    if (rigid_of(sim, body)->flags & RIGID_FIND_ALL_PAIRS) request_pair_search(sim, body);
}

void wake_island(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    if (body == NO_INDEX) return;
    uint32_t next = dynamics->awake.count;
    rigid_of(sim, body)->rest_seconds = 0;
    for (wake_one(sim, body); next < dynamics->awake.count; next++) {
        const Rigid *rigid = rigid_of(sim, dynamics->awake.items[next]);
        for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
            set_bit(&dynamics->awake_pairs, end / 2);
            if (dynamics->pairs.items[end / 2].contact != NO_INDEX) wake_one(sim, pair_partner(dynamics, end));
        }
        for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next) {
            set_bit(&dynamics->awake_joints, end / 2);
            wake_one(sim, joint_partner(dynamics, end));
        }
    }
}

void dynamics_wake_all(const StepContext *sim) {
    for (uint32_t body = 0; body < sim->space->bodies.count; body++) wake_island(sim, body);
}

void dynamics_wake_requested(const StepContext *sim) {
    Indices *requests = &sim->space->wake_requests;
    sort_indices(requests->items, requests->count);
    for (uint32_t i = 0; i < requests->count; i++) {
        uint32_t body = requests->items[i];
        space_body(sim->space, body)->flags &= ~(uint32_t)BODY_WAKE_REQUESTED;
        wake_island(sim, body);
        predict_motion(sim, body);
    }
    requests->count = 0;
}

void wake_around_kinematics(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    if (!(sim->space->broad.occupied & IN_DYNAMIC)) return;
    for (uint32_t i = 0; i < dynamics->movers.count; i++) {
        uint32_t body = dynamics->movers.items[i];
        const Rigid *rigid = rigid_of(sim, body);
        if ((rigid->first_pair & rigid->first_joint) == NO_INDEX || !kinematic_is_active(space_body(sim->space, body)))
            continue;
        for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
            set_bit(&dynamics->awake_pairs, end / 2);
            if (dynamics->pairs.items[end / 2].contact != NO_INDEX) wake_island(sim, pair_partner(dynamics, end));
        }
        for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
            wake_island(sim, joint_partner(dynamics, end));
    }
}

static void put_to_sleep(const StepContext *sim, uint32_t index) {
    Dynamics *dynamics = sim->dynamics;
    Body *body = space_body(sim->space, index);
    const Rigid *rigid = rigid_of(sim, index);
    const BodyMotion *motion = &dynamics->motions.items[index];
    space_set_awake(sim->space, index, false);
    body->velocity = body->angular_velocity = v3_splat(0);
    body->previous = body->transform;
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        dynamics->pairs.items[end / 2].slack -= v3_length(motion->translation) + motion->rotation;
        if (!is_awake_dynamic(space_body(sim->space, pair_partner(dynamics, end))))
            clear_bit(&dynamics->awake_pairs, end / 2);
    }
    for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
        clear_bit(&dynamics->awake_joints, end / 2);
    dynamics->motions.items[index] = (BodyMotion){0};
    dynamics->slots.items[index] = NO_INDEX;
}

void sleep_rested_islands(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    const Workspace *work = &dynamics->work;
    uint32_t count = dynamics->awake.count, kept = 0;
    for (uint32_t slot = 0; slot < count; slot++)
        work->islands.items[work->members.items[slot].island].active |=
            !(work->results.items[slot].flags & RESULT_RESTED);
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t body = dynamics->awake.items[slot];
        if (!work->islands.items[work->members.items[slot].island].active) {
            put_to_sleep(sim, body);
        } else if (kept++ != slot) {
            dynamics->awake.items[kept - 1] = body;
            dynamics->slots.items[body] = kept - 1;
        }
    }
    dynamics->awake.count = kept;
}
