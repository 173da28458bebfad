// Bodies come, go and change.
#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"
#include "dynamics/sleep.h"
#include "dynamics/stages.h"

void dynamics_init(Dynamics *dynamics) { *dynamics = (Dynamics){.free_pair = NO_INDEX, .free_joint = NO_INDEX}; }

static void release_workspace(Workspace *work, Allocator *allocator) {
    ARRAY_RELEASE(allocator, work->keys);
    ARRAY_RELEASE(allocator, work->spare_keys);
    ARRAY_RELEASE(allocator, work->spots);
    ARRAY_RELEASE(allocator, work->runs);
    ARRAY_RELEASE(allocator, work->changes);
    ARRAY_RELEASE(allocator, work->released_contacts);
    ARRAY_RELEASE(allocator, work->found_constraints);
    ARRAY_RELEASE(allocator, work->constraints);
    ARRAY_RELEASE(allocator, work->constraint_starts);
    ARRAY_RELEASE(allocator, work->requests);
    ARRAY_RELEASE(allocator, work->members);
    ARRAY_RELEASE(allocator, work->islands);
    ARRAY_RELEASE(allocator, work->group_members);
    ARRAY_RELEASE(allocator, work->first_neighbours);
    ARRAY_RELEASE(allocator, work->neighbours);
    ARRAY_RELEASE(allocator, work->search_lists);
    ARRAY_RELEASE(allocator, work->found_slots);
    ARRAY_RELEASE(allocator, work->groups);
    ARRAY_RELEASE(allocator, work->jobs);
    ARRAY_RELEASE(allocator, work->solo_jobs);
    ARRAY_RELEASE(allocator, work->long_jobs);
    ARRAY_RELEASE(allocator, work->open_blocks);
    ARRAY_RELEASE(allocator, work->memory);
    ARRAY_RELEASE(allocator, work->scratch);
    ARRAY_RELEASE(allocator, work->results);
    ARRAY_RELEASE(allocator, work->sums);
    ARRAY_RELEASE(allocator, work->counts);
    ARRAY_RELEASE(allocator, work->places);
    ARRAY_RELEASE(allocator, work->moves);
    ARRAY_RELEASE(allocator, work->ambients);
}

void dynamics_release(Dynamics *dynamics, Allocator *allocator) {
    ARRAY_RELEASE(allocator, dynamics->rigids);
    ARRAY_RELEASE(allocator, dynamics->motions);
    ARRAY_RELEASE(allocator, dynamics->slots);
    ARRAY_RELEASE(allocator, dynamics->awake);
    ARRAY_RELEASE(allocator, dynamics->movers);
    ARRAY_RELEASE(allocator, dynamics->searchers);
    ARRAY_RELEASE(allocator, dynamics->forced);
    ARRAY_RELEASE(allocator, dynamics->pairs);
    ARRAY_RELEASE(allocator, dynamics->pair_ends);
    ARRAY_RELEASE(allocator, dynamics->awake_pairs);
    ARRAY_RELEASE(allocator, dynamics->contacts);
    ARRAY_RELEASE(allocator, dynamics->contact_tags);
    ARRAY_RELEASE(allocator, dynamics->contact_extras);
    ARRAY_RELEASE(allocator, dynamics->free_contacts);
    ARRAY_RELEASE(allocator, dynamics->joints);
    ARRAY_RELEASE(allocator, dynamics->joint_tags);
    ARRAY_RELEASE(allocator, dynamics->joint_ends);
    ARRAY_RELEASE(allocator, dynamics->awake_joints);
    release_workspace(&dynamics->work, allocator);
}

bool dynamics_reserve(Dynamics *dynamics, Allocator *allocator, uint32_t count) {
    return ARRAY_RESERVE(allocator, dynamics->rigids, count) && ARRAY_RESERVE(allocator, dynamics->motions, count) &&
           ARRAY_RESERVE(allocator, dynamics->slots, count) && ARRAY_RESERVE(allocator, dynamics->awake, count) &&
           ARRAY_RESERVE(allocator, dynamics->movers, count) && ARRAY_RESERVE(allocator, dynamics->searchers, count) &&
           ARRAY_RESERVE(allocator, dynamics->forced, count);
}

static bool request_searches(void *sim, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) request_pair_search(sim, bodies[i]);
    return true;
}

static bool request_wakes(void *space, const uint32_t *bodies, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) space_request_wake(space, bodies[i]);
    return true;
}

// One that was made asleep has no pairs yet to say what it rests on.
static bool wake_unpaired(void *context, const uint32_t *bodies, uint32_t count) {
    const StepContext *sim = context;
    for (uint32_t i = 0; i < count; i++)
        if (rigid_of(sim, bodies[i])->flags & RIGID_FIND_ALL_PAIRS) space_request_wake(sim->space, bodies[i]);
    return true;
}

static bool is_obstacle(const Body *body) { return body->type != THUD_PROJECTILE && !(body->flags & BODY_SENSOR); }

// A static body looks for nothing itself, so that a level of any size costs a step nothing.
static void request_neighbour_search(const StepContext *sim, uint32_t index) {
    const Body *body = space_body(sim->space, index);
    if (!is_obstacle(body)) return;
    if (body->type != THUD_STATIC) {
        request_pair_search(sim, index);
    } else {
        space_visit_box(sim->space, IN_DYNAMIC, body->bounds, request_searches, (void *)sim);
    }
}

static void wake_neighbours(const StepContext *sim, uint32_t body) {
    const Dynamics *dynamics = sim->dynamics;
    const Rigid *rigid = rigid_of(sim, body);
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next)
        if (dynamics->pairs.items[end / 2].contact != NO_INDEX) wake_island(sim, pair_partner(dynamics, end));
    for (uint32_t end = rigid->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
        wake_island(sim, joint_partner(dynamics, end));
}

static Rigid *renew_rigid(Dynamics *dynamics, uint32_t index, const thud_body_def *def) {
    if (index == dynamics->rigids.count) {
        dynamics->rigids.count = dynamics->motions.count = dynamics->slots.count = index + 1;
        dynamics->rigids.items[index] = (Rigid){.first_pair = NO_INDEX, .first_joint = NO_INDEX};
    }
    Rigid *rigid = &dynamics->rigids.items[index];
    *rigid = (Rigid){.flags = rigid->flags & RIGID_IN_PAIR_QUEUE,
                     .first_pair = rigid->first_pair,
                     .pair_count = rigid->pair_count,
                     .first_joint = rigid->first_joint,
                     .force = rigid->force,
                     .torque = rigid->torque,
                     .forced_slot = rigid->forced_slot};
    if (rigid->forced_slot) rigid->flags |= RIGID_HAS_EXTRAS;
    dynamics->motions.items[index] = (BodyMotion){0};
    dynamics->slots.items[index] = NO_INDEX;
    if (!def) return rigid;
    rigid->linear_damping = def->linear_damping;
    rigid->angular_damping = def->angular_damping;
    rigid->locks = def->locks;
    if (def->locks || def->linear_damping > 0 || def->angular_damping > 0) rigid->flags |= RIGID_HAS_EXTRAS;
    rigid->given_density = def->density;
    rigid->given_mass = def->mass;
    rigid->given_centre = def->centre;
    rigid->given_inertia = def->inertia;
    return rigid;
}

void dynamics_add_body(const StepContext *sim, uint32_t index, const thud_body_def *def) {
    Dynamics *dynamics = sim->dynamics;
    Body *body = space_body(sim->space, index);
    Rigid *rigid = renew_rigid(dynamics, index, def);
    if (body->type == THUD_DYNAMIC) {
        if (rigid->first_pair == NO_INDEX) rigid->flags |= RIGID_CLEAR_OF_LEVEL;
        set_mass_properties(body, rigid);
        predict_motion(sim, index);
        if (body->flags & BODY_AWAKE) join_list(dynamics, &dynamics->awake, index);
    } else if (body->type == THUD_CHARACTER || (body->type == THUD_KINEMATIC && !(body->flags & BODY_SENSOR))) {
        join_list(dynamics, &dynamics->movers, index);
    }
    request_neighbour_search(sim, index);
    // A sleeper seeks nothing, so those that are awake round it must.
    if (is_asleep(body))
        space_visit_box(sim->space, IN_AWAKE | IN_KINEMATIC | IN_CHARACTERS, body->bounds, request_searches,
                        (void *)sim);
}

void dynamics_remove_body(const StepContext *sim, uint32_t body, bool keep_pairs) {
    const Body *leaving = space_body(sim->space, body);
    if (is_obstacle(leaving))
        space_visit_box(sim->space, IN_ASLEEP, aabb_expanded(leaving->bounds, SPECULATIVE_DISTANCE), wake_unpaired,
                        (void *)sim);
    dynamics_wake_requested(sim);
    wake_neighbours(sim, body);
    while (!keep_pairs && rigid_of(sim, body)->first_pair != NO_INDEX)
        pair_destroy(sim, rigid_of(sim, body)->first_pair / 2);
    if (!keep_pairs) forget_forces(sim->dynamics, body);
    leave_list(sim->dynamics, body);
}

void dynamics_disturb(const StepContext *sim, uint32_t index) {
    Dynamics *dynamics = sim->dynamics;
    Body *body = space_body(sim->space, index);
    wake_island(sim, index);
    wake_neighbours(sim, index);
    for (uint32_t end = rigid_of(sim, index)->first_pair, next; end != NO_INDEX; end = next) {
        Pair *pair = &dynamics->pairs.items[end / 2];
        next = dynamics->pair_ends.items[end].next;
        pair->slack = -1;
        pair->stamp = (uint32_t)sim->space->steps;
        set_bit(&dynamics->awake_pairs, end / 2);
        if (!pair_is_wanted(sim, pair->a, pair->b)) pair_destroy(sim, end / 2);
    }
    if (body->type == THUD_DYNAMIC) {
        rigid_of(sim, index)->position_error = v3_splat(0);
        body->inverse_inertia = world_inverse_inertia(body, rigid_of(sim, index));
        predict_motion(sim, index);
    } else if (is_obstacle(body)) {
        space_visit_box(sim->space, IN_ASLEEP, body->bounds, request_wakes, sim->space);
        dynamics_wake_requested(sim);
    }
    for (uint32_t end = rigid_of(sim, index)->first_joint; end != NO_INDEX; end = dynamics->joint_ends.items[end].next)
        set_bit(&dynamics->awake_joints, end / 2);
    request_neighbour_search(sim, index);
}

void dynamics_describe(const Dynamics *dynamics, uint32_t body, thud_body_def *def) {
    const Rigid *rigid = &dynamics->rigids.items[body];
    def->linear_damping = rigid->linear_damping;
    def->angular_damping = rigid->angular_damping;
    def->locks = rigid->locks;
    def->density = rigid->given_density;
    def->mass = rigid->given_mass;
    def->centre = rigid->given_centre;
    def->inertia = rigid->given_inertia;
}
