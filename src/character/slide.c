// A move goes straight until it meets a barrier, surveys again, and turns along all that it then touches.
#include "character/walker.h"

// Metres. Reaches come in whole grains, so that one survey can serve for the next move too.
static const float REACH_GRAIN = 1.0F / 32;
// A move on a slope is longer than its level part.
static const float REACH_FOR_SLOPES = 1.25F;
// A move longer than this many metres takes several surveys, so that each stays small.
static const float LONG_REACH = 1;

// A floor and a ceiling whose angle has a smaller squared sine are parallel.
static const float PARALLEL_SQUARE = 1e-8F;

enum { SLIDE_TURNS = 8, MAX_SLIDE_LEGS = 256 };

float reach_for_move(float length) {
    float reach = min_f(length * REACH_FOR_SLOPES, max_f(LONG_REACH, length / MAX_SLIDE_LEGS));
    return (float)(uint32_t)((reach + TOUCHING_GAP) / REACH_GRAIN + 1) * REACH_GRAIN;
}

float clear_share(const Barriers *near, Vec3 move) {
    float square = v3_length_squared(move),
          share = square > near->reach * near->reach ? near->reach / sqrtf(square) : 1;
    for (const Barrier *barrier = near->items; barrier < near->items + near->count; barrier++) {
        float closing = -v3_dot(barrier->normal, move), room = max_f(barrier->gap, 0);
        if (closing * share > room + 2 * MOVE_ROUNDING) share = room / closing;
    }
    return share;
}

void note_blocker(Blockers *blockers, const Barrier *barrier) {
    uint32_t at = 0;
    while (at < blockers->count &&
           !(blockers->items[at].body == barrier->body && is_same_surface(blockers->items[at].normal, barrier->normal)))
        at++;
    if (at == MAX_BLOCKERS) return;
    blockers->items[at] = *barrier;
    blockers->count = max_u32(blockers->count, at + 1);
}

// The barrier stood upright, so that walking into it can neither climb nor burrow.
static MoveLimit limit_at_wall(const Barrier *barrier) {
    Vec3 level = v3_level(barrier->normal);
    float scale = 1 / v3_length(level);
    return (MoveLimit){v3_scale(level, scale), -max_f(barrier->gap, 0) * scale};
}

Vec3 velocity_along_walls(const Walker *walker, const Blockers *blockers, Vec3 velocity) {
    MoveLimits walls;
    walls.count = 0;
    for (const Barrier *barrier = blockers->items; barrier < blockers->items + blockers->count; barrier++) {
        if (is_lying(walker, barrier->normal)) continue;
        // Behind a crate that it pushes, it keeps the crate's speed.
        Vec3 normal = limit_at_wall(barrier).normal,
             retreat = v3_sub(surface_velocity(walker, barrier), walker->gait->drift);
        walls.items[walls.count++] = (MoveLimit){normal, min_f(v3_dot(normal, retreat), 0)};
    }
    return allowed_move(&walls, velocity);
}

typedef struct SlideLeg {
    Barriers near;
    float heeded; // barriers within this gap turn the move; the others only cut it short
    bool walking;
    uint32_t floors; // a bit for each barrier that lifts it
    Blockers *blockers;
} SlideLeg;

// Where a floor rises to meet a ceiling, the two together are a wall.
static void add_pinches(const SlideLeg *leg, const Barrier *ceiling, Vec3 level, MoveLimits *walls) {
    for (uint32_t bits = leg->floors; bits && walls->count < MAX_BARRIERS; bits &= bits - 1) {
        const Barrier *floor = &leg->near.items[lowest_bit(bits)];
        float weight = -ceiling->normal.y / floor->normal.y;
        Barrier pinch = {.normal = v3_add_scaled(ceiling->normal, floor->normal, weight),
                         .gap = max_f(ceiling->gap, 0) + weight * max_f(floor->gap, 0)};
        if (v3_length_squared(v3_level(pinch.normal)) < PARALLEL_SQUARE) continue;
        walls->items[walls->count] = limit_at_wall(&pinch);
        if (move_breaks(&walls->items[walls->count++], level)) note_blocker(leg->blockers, ceiling);
    }
}

static Vec3 turn_along_walls(Walker *walker, SlideLeg *leg, Vec3 level) {
    MoveLimits walls;
    walls.count = 0;
    leg->floors = 0;
    uint32_t ceilings = 0;
    for (uint32_t i = 0; i < leg->near.count; i++) {
        const Barrier *barrier = &leg->near.items[i];
        bool heeded = barrier->gap <= leg->heeded;
        if (leg->walking ? is_floor(walker, barrier) : heeded && is_gentle(walker, barrier->normal)) {
            leg->floors |= 1U << i;
        } else if (heeded && barrier->normal.y > -walker->physique->least_up) {
            walls.items[walls.count] = limit_at_wall(barrier);
            if (move_breaks(&walls.items[walls.count++], level)) note_blocker(leg->blockers, barrier);
        }
        if (heeded && barrier->normal.y < -MIN_BEARING) ceilings |= 1U << i;
    }
    for (; ceilings; ceilings &= ceilings - 1) add_pinches(leg, &leg->near.items[lowest_bit(ceilings)], level, &walls);
    return allowed_move(&walls, level);
}

// How far up a level move ends, resting on the highest of the floors; `rise` if that is higher still.
static float rise_over_floors(const SlideLeg *leg, Vec3 level, float rise) {
    float needed = -FLT_MAX;
    for (uint32_t bits = leg->floors; bits; bits &= bits - 1) {
        const Barrier *floor = &leg->near.items[lowest_bit(bits)];
        float over = (-max_f(floor->gap, -SUNK_DEPTH) - v3_dot(floor->normal, level)) / floor->normal.y;
        if (!leg->walking && over > rise) note_blocker(leg->blockers, floor);
        if (leg->walking && floor->gap <= RESTING_GAP) rise = -FLT_MAX;
        needed = max_f(needed, over);
    }
    return max_f(rise, needed);
}

static Vec3 turn_move(Walker *walker, SlideLeg *leg, Vec3 wish) {
    Vec3 level = turn_along_walls(walker, leg, v3_level(wish));
    Vec3 move = v3(level.x, rise_over_floors(leg, level, wish.y), level.z);

    MoveLimits limits;
    limits.count = 0;
    bool blocked = false;
    for (uint32_t i = 0; i < leg->near.count; i++) {
        const Barrier *barrier = &leg->near.items[i];
        if (barrier->gap > leg->heeded && !(leg->floors >> i & 1)) continue;
        limits.items[limits.count] = limit_at_barrier(barrier);
        if (!move_breaks(&limits.items[limits.count++], move)) continue;
        note_blocker(leg->blockers, barrier);
        blocked = true;
    }
    if (!blocked) return move;
    move = allowed_move(&limits, move);
    // Turned aside while going down a slope, it must not gain on its level speed.
    float square = v3_length_squared(v3_level(move)), most = v3_length_squared(v3_level(wish));
    return leg->walking && square > most ? v3_scale(move, sqrtf(most / square)) : move;
}

static Vec3 slide_along(Walker *walker, Vec3 feet, Vec3 wish, bool walking, Blockers *blockers) {
    float length = v3_length(wish), reach = max_f(walker->reach, reach_for_move(length));
    uint32_t legs = SLIDE_TURNS + (uint32_t)(2 * length / reach);
    SlideLeg leg = {.walking = walking, .blockers = blockers};
    for (uint32_t i = 1; i <= legs; i++) {
        leg.near = barriers_at(walker, feet, reach);
        // The last leg heeds everything, so that running out of them loses none of the move.
        leg.heeded = i < legs ? RESTING_GAP : reach;
        Vec3 move = turn_move(walker, &leg, wish);
        float share = clear_share(&leg.near, move);
        feet = v3_add_scaled(feet, move, share);
        if (share == 1) break;
        wish = v3_scale(wish, 1 - share);
        // Hemmed in by more barriers than a survey holds, it feels its way in shorter legs.
        legs += leg.near.reach < reach && legs < MAX_SLIDE_LEGS;
    }
    return feet;
}

Vec3 slide_in_air(Walker *walker, Vec3 feet, Vec3 move, Blockers *blockers) {
    return slide_along(walker, feet, move, false, blockers);
}

Vec3 slide_on_ground(Walker *walker, Vec3 feet, Vec3 move, Blockers *blockers) {
    return slide_along(walker, feet, move, true, blockers);
}
