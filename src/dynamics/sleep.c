#include "dynamics/sleep.h"

#include "base/sort.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/inertia.h"

static const float HAS_SETTLED = 1000;

static void restart_rest(Rigid *rigid) { rigid->still_seconds = rigid->settled_seconds = 0; }

static void wake_one(const StepContext *sim, uint32_t body) {
    if (body == NO_INDEX || !is_asleep(space_body(sim->space, body))) return;
    space_set_awake(sim->space, body, true);
    join_list(sim->dynamics, &sim->dynamics->awake, body);
    restart_rest(rigid_of(sim, body));
    if (rigid_of(sim, body)->flags & RIGID_FIND_ALL_PAIRS) request_pair_search(sim, body);
}

void wake_island(const StepContext *sim, uint32_t body) {
    Dynamics *dynamics = sim->dynamics;
    if (body == NO_INDEX || space_body(sim->space, body)->type != THUD_DYNAMIC) return;
    uint32_t next = dynamics->awake.count;
    restart_rest(rigid_of(sim, body));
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

bool time_rest(const Dynamics *dynamics, const Body *body, Rigid *rigid, const BodyMotion *motion, bool driven,
               float seconds) {
    float speed = v3_length(body->velocity) + v3_length(body->angular_velocity) * rigid->outer_radius;
    speed = driven ? FLT_MAX : max_f(speed, (v3_length(motion->translation) + motion->rotation) / seconds);
    rigid->still_seconds = speed < STILL_SPEED ? min_f(rigid->still_seconds + seconds, STILL_SECONDS) : 0;
    Vec3 turn = quat_vector(quat_mul(body->transform.rotation, quat_inverse(rigid->settled_rotation)));
    float way = v3_length(v3_sub(body->centre, rigid->settled_position)) + 2 * v3_length(turn) * rigid->outer_radius;
    bool near = speed <= SETTLED_SPEED && way <= SETTLED_DISTANCE;
    bool stays = near || (speed <= ROCKING_SPEED && way <= ROCKING_FRACTION * rigid->outer_radius &&
                          lies_loose(dynamics, rigid));
    // The timer stops at HAS_SETTLED, once the body is seen near its pose again after long enough.
    bool overdue = rigid->settled_seconds > 2 * SETTLED_SECONDS && rigid->settled_seconds < HAS_SETTLED;
    if (rigid->settled_seconds == 0 || !stays || overdue) {
        rigid->settled_position = body->centre;
        rigid->settled_rotation = body->transform.rotation;
        rigid->settled_seconds = 0;
    }
    rigid->settled_seconds = min_f(rigid->settled_seconds + seconds, HAS_SETTLED);
    if (rigid->settled_seconds >= SETTLED_SECONDS && way <= SETTLED_DISTANCE) rigid->settled_seconds = HAS_SETTLED;
    return !driven && (rigid->still_seconds >= STILL_SECONDS || rigid->settled_seconds == HAS_SETTLED);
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
        if (!work->islands.items[work->members.items[slot].island].active &&
            space_body(sim->space, body)->type == THUD_DYNAMIC) {
            put_to_sleep(sim, body);
        } else if (kept++ != slot) {
            dynamics->awake.items[kept - 1] = body;
            dynamics->slots.items[body] = kept - 1;
        }
    }
    dynamics->awake.count = kept;
}
