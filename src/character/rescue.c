// Getting out of what the character could not keep clear of: where it was put, and bodies that moved into it.
#include "character/walker.h"

// A way out more than this many times as long as the overlap is deep would squirt it from a wedge.
static const float MAX_LEVERAGE = 4;
// Other characters and loose bodies ease it aside by at most this share of its radius in a move.
static const float YIELD_OF_RADIUS = 0.5F;
// And a body lighter than it by at most this many metres a second.
static const float LIGHT_BODY_SHOVE = 2.5F;
// Each ring of places tried for a buried character is this much wider than the last.
static const float SEARCH_GROWTH = 1.4F;

enum { RESCUE_ROUNDS = 6, SEARCH_RINGS = 14, HEAP_PACES = 61 };

static bool is_firm(const Walker *walker, const Barrier *barrier) {
    return walker_body(walker, barrier->body)->type <= THUD_KINEMATIC;
}

// How far the barrier must be backed away from; zero if the character may stay.
static float depth_to_undo(const Walker *walker, const Barrier *barrier) {
    float depth = -barrier->gap;
    if (depth <= PUSHED_DEPTH) return 0;
    uint32_t type = walker_body(walker, barrier->body)->type;
    if (type == THUD_KINEMATIC) return depth;
    if (type == THUD_DYNAMIC) depth -= LEANING_DEPTH;
    if (depth <= SUNK_DEPTH) return 0;
    if (is_too_light(walker, walker_body(walker, barrier->body)))
        depth = min_f(depth, LIGHT_BODY_SHOVE * walker->seconds);
    return type == THUD_STATIC ? depth : min_f(depth, walker->physique->radius * YIELD_OF_RADIUS);
}

// NULL if it may stay.
static const Barrier *deepest_overlap(const Walker *walker, const Barriers *near, bool firm_only) {
    for (uint32_t i = 0; i < near->count && near->items[i].gap < -PUSHED_DEPTH; i++)
        if (depth_to_undo(walker, &near->items[i]) > 0 && (!firm_only || is_firm(walker, &near->items[i])))
            return &near->items[i];
    return NULL;
}

static bool find_way_out(const Walker *walker, const Barriers *near, bool firm_only, Vec3 *move) {
    MoveLimits limits;
    limits.count = 0;
    float deepest = 0;
    for (const Barrier *barrier = near->items; barrier < near->items + near->count; barrier++) {
        if (firm_only && !is_firm(walker, barrier)) continue;
        float depth = depth_to_undo(walker, barrier);
        limits.items[limits.count++] = depth > 0 ? (MoveLimit){barrier->normal, depth} : limit_at_barrier(barrier);
        deepest = max_f(deepest, depth);
    }
    return find_allowed_move(&limits, v3_splat(0), move) && v3_length(*move) <= MAX_LEVERAGE * deepest;
}

// With no way out, it gives way as far as it can without going further into anything firm. Among other characters it
// evens out the overlaps, which passes them on to the edge of a crowd.
static Vec3 give_way(const Walker *walker, const Barriers *near) {
    MoveLimits limits;
    limits.count = 0;
    Vec3 sum = v3_splat(0);
    float overlaps = 0;
    for (const Barrier *barrier = near->items; barrier < near->items + near->count; barrier++) {
        float depth = depth_to_undo(walker, barrier);
        if (is_firm(walker, barrier)) limits.items[limits.count++] = limit_at_barrier(barrier);
        sum = v3_add_scaled(sum, barrier->normal, depth);
        overlaps += depth > 0;
    }
    const Barrier *firm = deepest_overlap(walker, near, true);
    return allowed_move(&limits, firm ? v3_scale(firm->normal, -firm->gap) : v3_scale(sum, 1 / max_f(overlaps, 1)));
}

// Pushed along the ground against a step, it goes up that as if it walked. Gives false if it has not moved.
static bool find_step_out(Walker *walker, const Barriers *near) {
    const Barrier *pusher = deepest_overlap(walker, near, true);
    if (!pusher || walker->gait->footing != THUD_ON_GROUND || is_lying(walker, pusher->normal)) return false;
    Blockers behind;
    behind.count = 0;
    for (const Barrier *barrier = near->items; barrier < near->items + near->count; barrier++)
        if (!is_lying(walker, barrier->normal) && barrier->gap < v3_dot(barrier->normal, pusher->normal) * pusher->gap)
            note_blocker(&behind, barrier);
    recall_footing(walker);
    float lift = highest_tread(walker, &behind) + CHARACTER_SKIN - walker->gait->feet.y;
    if (lift <= LEVEL_ROUNDING) return false;
    Vec3 lifted = slide_in_air(walker, walker->gait->feet, v3(0, lift, 0), &behind);
    walker->gait->level -= lifted.y - walker->gait->feet.y;
    walker->gait->feet = lifted;
    return true;
}

static bool is_pierced(const Walker *walker, const Barrier *barrier) {
    return barrier->gap <= -walker->physique->radius;
}

// A crusher that has reached the axis goes on through: any way out of it now would cross its surface.
static bool let_crusher_pass(Walker *walker, const Barriers *near) {
    for (uint32_t i = 0; i < near->count && near->items[i].gap < -CRUSHED_DEPTH; i++) {
        if (near->items[i].body != walker->crusher || !(walker->engulfed || is_pierced(walker, &near->items[i])))
            continue;
        walker->engulfed = true;
        walker->gait->flags |= GAIT_ENGULFED;
        scenery_ignore(&walker->scenery, walker->crusher);
        walker->gait->crushed_by = space_handle(walker->scenery.space, walker->crusher);
        return true;
    }
    return false;
}

static void note_crush(Walker *walker, const Barriers *near) {
    for (uint32_t i = 0; i < near->count && near->items[i].gap < -CRUSHED_DEPTH; i++) {
        if (walker_body(walker, near->items[i].body)->type != THUD_KINEMATIC) continue;
        walker->crusher = near->items[i].body;
        walker->gait->crushed_by = space_handle(walker->scenery.space, walker->crusher);
        return;
    }
}

static bool is_buried_at(Walker *walker, Vec3 feet, bool placed) {
    Barriers near = barriers_at(walker, feet, 0);
    const Barrier *deepest = deepest_overlap(walker, &near, true);
    if (!deepest) return false;
    if (placed) return deepest->gap < -CRUSHED_DEPTH;
    return is_pierced(walker, deepest) && walker_body(walker, deepest->body)->type == THUD_STATIC;
}

// The last resort, for one that was put where things overlap it from all sides: the nearest clear place of many.
static void search_for_room(Walker *walker) {
    static const Vec3 ways[] = {{0, 1, 0},          {1, 0.1F, 0},       {-1, 0.1F, 0},        {0, 0.1F, 1},
                                {0, 0.1F, -1},      {0.7F, 0.1F, 0.7F}, {-0.7F, 0.1F, -0.7F}, {0.7F, 0.1F, -0.7F},
                                {-0.7F, 0.1F, 0.7F}};
    float distance = walker->physique->radius / 2;
    for (uint32_t ring = 0; ring < SEARCH_RINGS; ring++) {
        for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
            Vec3 feet = v3_add_scaled(walker->gait->feet, ways[i], distance);
            Barriers near = barriers_at(walker, feet, 0);
            if (deepest_overlap(walker, &near, true)) continue;
            walker->gait->feet = feet;
            return;
        }
        distance *= SEARCH_GROWTH;
    }
}

void push_out_of_things(Walker *walker) {
    Gait *gait = walker->gait;
    Barriers near = barriers_at(walker, gait->feet, walker->reach);
    if (!deepest_overlap(walker, &near, false)) return;
    if (let_crusher_pass(walker, &near)) near = barriers_at(walker, gait->feet, walker->reach);

    for (uint32_t round = 0; round < RESCUE_ROUNDS; round++) {
        const Barrier *deepest = deepest_overlap(walker, &near, round > 0);
        if (!deepest) return;
        near = barriers_at(walker, gait->feet, reach_for_move(-deepest->gap));
        Vec3 move;
        bool found = (round == 0 && find_way_out(walker, &near, false, &move)) ||
                     (deepest_overlap(walker, &near, true) && find_way_out(walker, &near, true, &move));
        if (!found && round == 0 && find_step_out(walker, &near)) {
            near = barriers_at(walker, gait->feet, walker->reach);
            continue;
        }
        if (!found) move = give_way(walker, &near);
        float length = v3_length(move);
        if (length < PUSHED_DEPTH) break;
        gait->feet = v3_add_scaled(gait->feet, move, min_f(1, near.reach / length));
        near = barriers_at(walker, gait->feet, walker->reach);
    }
    if (is_buried_at(walker, gait->feet, gait->flags & GAIT_PLACED)) search_for_room(walker);
    near = barriers_at(walker, gait->feet, 0);
    note_crush(walker, &near);
}

void leave_heap(Walker *walker) {
    // Each at its own pace, spread as for an even disc.
    uint32_t body = walker->character->body;
    float pace = sqrtf((float)(body % HEAP_PACES + 1) / HEAP_PACES) * walker->physique->radius * YIELD_OF_RADIUS;
    Blockers blockers;
    blockers.count = 0;
    walker->gait->feet = slide_in_air(walker, walker->gait->feet, v3_scale(own_way_out(body), pace), &blockers);
}

bool has_room_to_stand(Walker *walker) {
    // What merely leans on it does not hold it down.
    const Physique *physique = walker->physique;
    Upright head = {v3_add(walker->gait->feet, v3(0, physique->crouch_height - physique->radius, 0)),
                    physique->height - physique->crouch_height, physique->radius + CHARACTER_SKIN};
    Survey survey;
    Barriers near = scenery_probe(&walker->scenery, &head, 0, &survey);
    for (const Barrier *barrier = near.items; barrier < near.items + near.count; barrier++) {
        bool leans = !is_firm(walker, barrier) && !is_lying(walker, barrier->normal);
        if (barrier->gap < -(leans ? LEANING_DEPTH : SUNK_DEPTH)) return false;
    }
    return true;
}
