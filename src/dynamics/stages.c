// The stages of a step, for rigid bodies.
#include "dynamics/stages.h"

#include "dynamics/graph.h"
#include "dynamics/joints/joints.h"
#include "dynamics/sleep.h"

static void begin_proxies(const StepContext *sim) {
    for (uint32_t i = 0; i < sim->space->proxies.count; i++) {
        uint32_t index = sim->space->proxies.items[i].body;
        const Body *body = space_body(sim->space, index);
        rigid_of(sim, index)->inner_radius = body->shape.size.x / 2;
        rigid_of(sim, index)->outer_radius = body->shape.size.y / 2;
        leave_list(sim->dynamics, index);
        join_list(sim->dynamics, &sim->dynamics->awake, index);
    }
}

void dynamics_end_step(const StepContext *sim) {
    for (uint32_t i = sim->space->proxies.count; i-- > 0;) {
        Proxy *proxy = &sim->space->proxies.items[i];
        BodyMotion *motion = &sim->dynamics->motions.items[proxy->body];
        proxy->translation = motion->translation;
        *motion = (BodyMotion){0};
        leave_list(sim->dynamics, proxy->body);
        join_list(sim->dynamics, &sim->dynamics->movers, proxy->body);
    }
    sim->dynamics->work.ambients.count = 0;
}

bool dynamics_collide(const StepContext *sim) {
    wake_for_forces(sim);
    dynamics_wake_requested(sim);
    begin_proxies(sim);
    return update_all_contacts(sim);
}

bool dynamics_plan(const StepContext *sim) {
    return (sim->dynamics->awake.count == 0 || reorder_reserve(sim)) && plan_jobs(sim);
}

// The solver has stopped the body. What its contacts and joints carried may not be finite, and must not carry on.
static void reset_runaway(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    for (uint32_t end = rigid_of(sim, body)->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        Pair *pair = &dynamics->pairs.items[end / 2];
        pair->slack = -1;
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) {
            Contact *contact = &dynamics->contacts.items[id];
            *contact = (Contact){.normal = contact->normal, .arm = contact->arm, .arm_a = contact->arm_a};
            dynamics->contact_extras.items[id] = (ContactExtras){0};
        }
    }
    for (uint32_t end = rigid_of(sim, body)->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next) {
        Joint *joint = &dynamics->joints.items[end / 2];
        memset(joint->impulses, 0, sizeof joint->impulses);
        memset(joint->axis_impulses, 0, sizeof joint->axis_impulses);
        joint->force = joint->torque = v3_splat(0);
        joint->coordinate = joint->cone_impulse = 0;
    }
    report_body_event(sim->space, THUD_EVENT_RUNAWAY, body);
}

enum { RESULTS_AHEAD = 48 };

ALWAYS_INLINE void fetch_bounds(const StepContext *sim, uint32_t slot) {
    prefetch_bytes(space_body(sim->space, sim->dynamics->awake.items[slot]), offsetof(Body, bounds),
                   offsetof(Body, flags), true);
}

void dynamics_finalize(const StepContext *sim) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t seen = 0;
    const BodyResult *results = dynamics->work.results.items;
    for (uint32_t slot = 0, count = dynamics->awake.count; slot < count; slot++) {
        const BodyResult *result = &results[slot];
        seen |= result->flags;
        uint32_t later = min_u32(slot + RESULTS_AHEAD, count - 1);
        fetch_bounds(sim, results[later].flags & RESULT_NEW_BOX ? later : 0);
        if (!(result->flags & (RESULT_NEW_BOX | RESULT_RUNAWAY))) continue;
        uint32_t body = dynamics->awake.items[slot];
        if (result->flags & RESULT_NEW_BOX) space_set_box(sim->space, body, result->box);
        if (result->flags & RESULT_RUNAWAY) reset_runaway(sim, body);
    }
    report_contacts(sim);
    spend_forces(sim);
    bool reorders = reorder_is_due(sim, !(seen & RESULT_NEW_BOX));
    if (reorders) choose_body_order(sim);
    if (seen & RESULT_RESTED) sleep_rested_islands(sim);
    dynamics_end_step(sim);
    if (reorders) reorder_awake_records(sim);
    break_joints(sim);
}
