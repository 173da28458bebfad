#include "dynamics/sleep.h"

#include "base/sort.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"

static void restart_rest(Rigid *rigid) {
    rigid->still_seconds = rigid->settling_seconds = rigid->settled_speed = 0;
    rigid->flags &= ~(uint32_t)(RIGID_ROCKING | RIGID_TREMBLING);
}

static bool has_rested(const Rigid *rigid) { return rigid->still_seconds >= STILL_SECONDS || rigid->settled_speed > 0; }

static void wake_one(const StepContext *sim, uint32_t body) {
    if (body == NO_INDEX || !is_asleep(space_body(sim->space, body))) return;
    space_set_awake(sim->space, body, true);
    join_list(sim->dynamics, &sim->dynamics->awake, body);
    if (rigid_of(sim, body)->flags & RIGID_FIND_ALL_PAIRS) request_pair_search(sim, body);
}

static void rejoin_island(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    uint32_t next = dynamics->awake.count;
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

void wake_island(const StepContext *sim, uint32_t body) {
    if (body == NO_INDEX || space_body(sim->space, body)->type != THUD_DYNAMIC) return;
    const Indices *awake = &sim->dynamics->awake;
    uint32_t first = awake->count;
    restart_rest(rigid_of(sim, body));
    rejoin_island(sim, body);
    for (uint32_t slot = first; slot < awake->count; slot++) restart_rest(rigid_of(sim, awake->items[slot]));
}

// Two islands whose bodies tremble in and out of each other's reach would otherwise wake each other for ever.
void wake_pair(const StepContext *sim, const Pair *pair) {
    bool rests =
        (pair->flags & PAIR_BOTH_DYNAMIC) && has_rested(rigid_of(sim, pair->a)) && has_rested(rigid_of(sim, pair->b));
    (rests ? rejoin_island : wake_island)(sim, pair->a);
    (rests ? rejoin_island : wake_island)(sim, pair->b);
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
    if (!(sim->space->broad.occupied & IN_ASLEEP)) return;
    for (uint32_t i = 0, movers = dynamics->movers.count; i < movers + sim->space->proxies.count; i++) {
        uint32_t body = i < movers ? dynamics->movers.items[i] : sim->space->proxies.items[i - movers].body;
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

// Whether contacts alone hold it. What joints or springs hold must come to rest at its balance.
static bool lies_loose(const Dynamics *dynamics, const Rigid *rigid) {
    if (rigid->first_joint != NO_INDEX) return false;
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next)
        if (dynamics->pairs.items[end / 2].flags & PAIR_TOUCHING) return true;
    return false;
}

// Whether friction would stop it, were it really sliding so slowly. A round body may be rolling.
static bool is_gripped(const Dynamics *dynamics, const Body *body, const Rigid *rigid) {
    const Island *island = island_of(&dynamics->work, dynamics->slots.items[rigid - dynamics->rigids.items]);
    if (island->support != SUPPORT_CONTACT || rigid->rounding > 0 || body->shape.kind == THUD_SHAPE_CYLINDER ||
        !lies_loose(dynamics, rigid))
        return false;
    bool borne = false;
    for (uint32_t end = rigid->first_pair; end != NO_INDEX; end = dynamics->pair_ends.items[end].next) {
        for (uint32_t id = dynamics->pairs.items[end / 2].contact; id != NO_INDEX;
             id = dynamics->contact_tags.items[id].next) {
            const Contact *contact = &dynamics->contacts.items[id];
            if (contact->impulse == 0) continue;
            if (contact->friction < MIN_GRIPPING_FRICTION || has_surface_velocity(&dynamics->contact_extras.items[id]))
                return false;
            borne = true;
        }
    }
    return borne;
}

// For a body that has strayed by `way`. What topples never turns back, so its path is no longer than that.
static void note_rocking(const Dynamics *dynamics, const Body *body, Rigid *rigid, float way) {
    if (v3_length(body->velocity) > LANDING_SPEED || rigid->rounding > 0 || !lies_loose(dynamics, rigid))
        rigid->flags &= ~(uint32_t)RIGID_ROCKING;
    else if (rigid->settling_path > ROCKING_DETOUR * way)
        rigid->flags |= RIGID_ROCKING;
}

static void restart_settling(const Body *body, Rigid *rigid) {
    rigid->settling_position = body->centre;
    rigid->settling_rotation = body->transform.rotation;
    rigid->settling_seconds = rigid->settling_path = 0;
}

// Watches a body for SETTLED_SECONDS at a time. It stays settled until it strays, or moves much faster than it did.
static void time_settling(const Dynamics *dynamics, const Body *body, Rigid *rigid, float speed, float seconds) {
    Vec3 turn = quat_vector(quat_mul(body->transform.rotation, quat_inverse(rigid->settling_rotation)));
    float way = v3_length(v3_sub(body->centre, rigid->settling_position)) + 2 * v3_length(turn) * rigid->outer_radius;
    bool near = speed <= SETTLED_SPEED && way <= SETTLED_DISTANCE;
    bool stays =
        near || (speed <= ROCKING_SPEED && way <= max_f(ROCKING_FRACTION * rigid->outer_radius, SETTLED_DISTANCE) &&
                 lies_loose(dynamics, rigid));
    if (!stays) note_rocking(dynamics, body, rigid, way);
    bool restarts = !stays || rigid->settling_seconds == 0;
    if (restarts || speed > rigid->settled_speed) rigid->settled_speed = 0;
    if (restarts || speed > max_f(rigid->settled_speed, SETTLED_SPEED)) rigid->flags &= ~(uint32_t)RIGID_TREMBLING;
    rigid->settling_path += min_f(speed, ROCKING_SPEED) * seconds;
    if (!restarts && rigid->settling_seconds >= SETTLED_SECONDS) {
        float mean_speed = rigid->settling_path / rigid->settling_seconds;
        bool settled = way <= max_f(SETTLED_DISTANCE, ROCKING_PROGRESS * rigid->settling_path) ||
                       (way <= CREEP_DISTANCE && is_gripped(dynamics, body, rigid));
        rigid->settled_speed = settled ? SETTLED_SPEED + ROCKING_PEAK * mean_speed : 0;
        bool trembles = mean_speed > STILL_SPEED && rigid->settling_path > ROCKING_DETOUR * way;
        rigid->flags = trembles ? rigid->flags | RIGID_TREMBLING : rigid->flags & ~(uint32_t)RIGID_TREMBLING;
        restarts = true;
    }
    if (restarts) restart_settling(body, rigid);
    rigid->settling_seconds += seconds;
}

bool time_rest(const Dynamics *dynamics, const Body *body, Rigid *rigid, const BodyMotion *motion, bool driven,
               float seconds) {
    // Most bodies that are awake are plainly moving, and all that follows would come to this.
    if (v3_length_squared(body->velocity) > 1.01F * ROCKING_SPEED * ROCKING_SPEED) {
        restart_rest(rigid);
        restart_settling(body, rigid);
        rigid->settling_seconds = seconds;
        return false;
    }
    float speed = v3_length(body->velocity) + v3_length(body->angular_velocity) * rigid->outer_radius;
    speed = driven ? FLT_MAX : max_f(speed, (v3_length(motion->translation) + motion->rotation) / seconds);
    rigid->still_seconds = speed < STILL_SPEED ? min_f(rigid->still_seconds + seconds, STILL_SECONDS) : 0;
    time_settling(dynamics, body, rigid, speed, seconds);
    return has_rested(rigid);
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
    for (uint32_t slot = 0; slot < count; slot++) {
        // An island is named after its lowest slot, so this comes before any of its bodies.
        work->islands.items[slot].active = false;
        island_of(work, slot)->active |= !(work->results.items[slot].flags & RESULT_RESTED);
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t body = dynamics->awake.items[slot];
        if (!island_of(work, slot)->active && space_body(sim->space, body)->type == THUD_DYNAMIC) {
            put_to_sleep(sim, body);
        } else if (kept++ != slot) {
            dynamics->awake.items[kept - 1] = body;
            dynamics->slots.items[body] = kept - 1;
        }
    }
    dynamics->awake.count = kept;
}
