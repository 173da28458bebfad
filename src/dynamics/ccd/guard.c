// The guard: the second half of continuous collision. Contacts were placed along the paths that bodies were predicted
// to take. One that the solver sent elsewhere is swept along its real path here, and taken back to its time of impact,
// where the next step's contact answers its velocity. Last, a ray follows the core of each piece through the static
// level. Nothing overrules that, so no body ever changes sides.
#include "dynamics/ccd/journey.h"
#include "dynamics/contacts/pairs.h"
#include "dynamics/joints/joints.h"

enum { GUARDS_IN_RUN = 128 };
// To look at more pairs than this takes longer than to cast one ray.
enum { PAIRS_FOR_A_RAY = 16 };
// The most links that one which was taken back takes with it.
enum { MAX_FOLLOWERS = 64 };

// Whether one of a body's pairs shows that no core of it can have come near that part of the level.
static bool cores_are_clear_of(const StepContext *sim, const Pair *pair) {
    const Dynamics *dynamics = sim->dynamics;
    const BodyMotion *motion = &dynamics->motions.items[pair->b];
    float radius = rigid_of(sim, pair->b)->inner_radius, gap = pair->contact == NO_INDEX ? pair->slack : 0;
    // A contact that was kept may have missed as much as it was kept for.
    for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
        gap = min_f(gap, min_f(min_of(dynamics->contacts.items[id].separations, CONTACT_POINTS), 0) -
                             KEEP_FACE_FRACTION * radius);
    return gap > v3_length(motion->translation) + motion->rotation - (1 - CORE_FRACTION) * radius &&
           !(pair->flags & PAIR_WITH_KINEMATIC);
}

// For a body that kept to its path.
static bool pairs_can_clear(const StepContext *sim, uint32_t index) {
    const Rigid *rigid = rigid_of(sim, index);
    const Body *body = space_body(sim->space, index);
    return rigid->inner_radius >= SAGGING_RADIUS && !(body->flags & BODY_CUSTOM_CENTRE) &&
           (rigid->pair_count <= PAIRS_FOR_A_RAY || !shape_is_convex(&body->shape));
}

// Guards those of these bodies that their pairs don't show to be clear. Each has a pair, at its place in `ends`.
static void guard_unless_clear(const StepContext *sim, uint32_t *ends, uint32_t count) {
    const Dynamics *dynamics = sim->dynamics;
    for (uint32_t left = 0; count; count = left) {
        left = 0;
        for (uint32_t i = 0; i < count; i++) {
            const Pair *pair = &dynamics->pairs.items[ends[i] / 2];
            if (!(pair->flags & PAIR_BOTH_DYNAMIC) && !cores_are_clear_of(sim, pair)) {
                guard_against_level(sim, dynamics->slots.items[pair->b], false);
                continue;
            }
            ends[left] = fetch_pair_end(dynamics, dynamics->pair_ends.items[ends[i]].next);
            left += ends[left] != NO_INDEX;
        }
    }
}

typedef struct LevelGuard {
    const StepContext *sim;
    Atomic has_deflected; // some body has RESULT_DEFLECTED
} LevelGuard;

static void guard_run(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    LevelGuard *guard = context;
    const StepContext *sim = guard->sim;
    const Dynamics *dynamics = sim->dynamics;
    const BodyResult *results = dynamics->work.results.items;
    uint32_t slots[GUARDS_IN_RUN] = {0}, ends[GUARDS_IN_RUN], watched = 0, walks = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        if (!(results[slot].flags & (RESULT_DEFLECTED | RESULT_AT_RISK))) continue;
        slots[watched++] = slot;
        PREFETCH(&rigid_of(sim, dynamics->awake.items[slot])->pair_count);
        PREFETCH(&space_body(sim->space, dynamics->awake.items[slot])->flags);
    }
    for (const uint32_t *slot = slots; slot < slots + watched; slot++) {
        uint32_t index = dynamics->awake.items[*slot], first = rigid_of(sim, index)->first_pair;
        bool deflected = results[*slot].flags & RESULT_DEFLECTED;
        if (deflected || !pairs_can_clear(sim, index))
            guard_against_level(sim, *slot, deflected);
        else if (first != NO_INDEX && !(rigid_of(sim, index)->flags & RIGID_CLEAR_OF_LEVEL))
            ends[walks++] = fetch_pair_end(dynamics, first);
    }
    guard_unless_clear(sim, ends, walks);
    uint32_t flags = 0;
    for (const uint32_t *slot = slots; slot < slots + watched; slot++) flags |= results[*slot].flags;
    if (flags & RESULT_DEFLECTED) shared_store(&guard->has_deflected, true);
}

// What carries it on from there may take it into the level.
static void take_back_to_obstacle(Journey *journey) {
    stop_at_obstacle(journey);
    move_to_end(journey, RESULT_DEFLECTED);
    guard_against_level(journey->sim, journey->sim->dynamics->slots.items[journey->index], true);
}

// Of two loose bodies that ran into each other, the lighter gives way, unless it sleeps or the level holds it.
static bool guard_against_bodies(const StepContext *sim, uint32_t slot) {
    BodyResult *results = sim->dynamics->work.results.items;
    Journey journey = journey_of(sim, slot);
    results[slot].flags &= ~(uint32_t)RESULT_DEFLECTED;
    if (!search_journey(&journey, IN_DYNAMIC, sweep_against)) return false;
    uint32_t other = sim->dynamics->slots.items[journey.obstacle];
    if (other != NO_INDEX) {
        bool held = results[slot].flags & RESULT_HELD, other_held = results[other].flags & RESULT_HELD;
        if (held != other_held ? held : space_body(sim->space, journey.obstacle)->mass < journey.body->mass) {
            Journey first = journey;
            journey = journey_of(sim, other);
            journey.fraction = first.fraction;
            journey.obstacle = first.index;
        }
    }
    take_back_to_obstacle(&journey);
    return true;
}

// A prop that a glancing blow sets spinning can swing another corner into a character within the step. It gives way, if
// it is the lighter; the character itself steps out of a heavier one.
static void guard_character(const StepContext *sim, uint32_t character) {
    const Dynamics *dynamics = sim->dynamics;
    ShapeMotion own = motion_in_step(sim, character);
    float inverse_mass = v3_max_component(space_body(sim->space, character)->inverse_mass);
    for (uint32_t end = rigid_of(sim, character)->first_pair; end != NO_INDEX;
         end = dynamics->pair_ends.items[end].next) {
        uint32_t index = pair_partner(dynamics, end), slot = dynamics->slots.items[index];
        const BodyMotion *motion = &dynamics->motions.items[index];
        if (slot == NO_INDEX || dynamics->pairs.items[end / 2].contact == NO_INDEX ||
            space_body(sim->space, index)->mass * inverse_mass > 1 ||
            v3_length(motion->translation) + motion->rotation < 2 * GUARD_DEPTH)
            continue;
        Journey journey = journey_of(sim, slot);
        TimeOfImpact impact;
        if (!shape_time_of_impact(sim->space->simd, &own, &journey.motion, GUARD_DEPTH / 2, 1, &impact)) continue;
        journey.fraction = impact.fraction;
        journey.obstacle = character;
        take_back_to_obstacle(&journey);
    }
}

// Moves the body at one end of a joint that is wider than a landing leaves it, as far as the level allows. Gives
// whether it was.
static bool follow_joint(const StepContext *sim, uint32_t end) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t index = joint_partner(dynamics, end ^ 1), slot = constraint_side(sim, index);
    if (slot >= SIDE_KINEMATIC || (dynamics->joint_tags.items[end / 2].flags & JOINT_BROKEN)) return false;
    Vec3 shift = v3_scale(joint_gap(dynamics, sim->space, end / 2), end & 1 ? -1.F : 1.F);
    if (v3_length(shift) <= LANDING_LENIENCY * MAX_JOINT_GAP) return false;
    shift = without_locked(v3_add_scaled(shift, v3_normalize(shift), -MAX_JOINT_GAP), rigid_of(sim, index)->locks);
    Journey journey = journey_of(sim, slot);
    Vec3 from = journey.body->centre;
    journey.motion.translation = v3_add(journey.motion.translation, shift);
    move_to_end(&journey, 0);
    undo_fall(sim, index, from);
    guard_against_level(sim, slot, true);
    return true;
}

// A link that was taken back has opened its joints. It goes after its neighbours if it can, and else they come to it.
static void close_linkage(const StepContext *sim, uint32_t first) {
    const Dynamics *dynamics = sim->dynamics;
    uint32_t links[MAX_FOLLOWERS + 1] = {dynamics->awake.items[first]}, count = 1,
                                   own = rigid_of(sim, links[0])->first_joint;
    if (own != NO_INDEX && constraint_side(sim, joint_partner(dynamics, own)) < SIDE_KINEMATIC) follow_joint(sim, own);
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t end = rigid_of(sim, links[next])->first_joint; end != NO_INDEX && count <= MAX_FOLLOWERS;
             end = dynamics->joint_ends.items[end].next) {
            uint32_t other = joint_partner(dynamics, end);
            if (follow_joint(sim, end ^ 1)) links[count++] = other;
        }
        dynamics->work.results.items[dynamics->slots.items[links[next]]].flags &= ~(uint32_t)RESULT_TAKEN_BACK;
    }
}

void dynamics_ccd(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    LevelGuard guard = {.sim = sim};
    tasks_for(sim->space->tasks, dynamics->awake.count, GUARDS_IN_RUN, guard_run, &guard);
    if (!guard.has_deflected.value && sim->space->proxies.count == 0) return;
    for (uint32_t i = 0; i < sim->space->proxies.count; i++) guard_character(sim, sim->space->proxies.items[i].body);
    const BodyResult *results = dynamics->work.results.items;
    uint32_t count = dynamics->awake.count;
    bool moved = true;
    for (uint32_t round = 0; moved && round < GUARD_ROUNDS; round++) {
        moved = false;
        for (uint32_t slot = 0; slot < count; slot++)
            if (results[slot].flags & RESULT_DEFLECTED) moved |= guard_against_bodies(sim, slot);
    }
    for (uint32_t slot = 0; slot < (dynamics->joint_count ? count : 0); slot++)
        if (results[slot].flags & RESULT_TAKEN_BACK) close_linkage(sim, slot);
}
