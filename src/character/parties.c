// Characters that could meet within a step move one after another, each seeing where the last one ended. So they
// never overlap, and the threads that share out the parties cannot change the result.
#include "character/doings.h"
#include "character/walker.h"

enum { HEAP_OF_CHARACTERS = 48 };

// Round all that its own move can reach.
static Aabb reach_of_step(const Character *character, const Step *step) {
    const Gait *gait = &character->gait;
    const Physique *physique = &character->physique;
    float wish = v3_length(steering_velocity(&character->steering, gait->yaw));
    float level = (max_f(wish, v3_length(gait->walk)) + v3_length(gait->shove)) * step->seconds;
    float rise = max_f(fabsf(gait->rise), physique->jump_speed) +
                 fabsf(step->gravity.y * physique->gravity_scale) * step->seconds;
    // A steep face can turn a fall sideways, and another character can ease it aside.
    float aside = level + rise * step->seconds + physique->radius / 2 + TOUCHING_GAP;
    float strides = level / longest_stride(physique) + 1;
    float upright = aside + strides * (physique->step_height + physique->radius);
    Vec3 middle = v3_add(character_position(character), v3(0, physique->height / 2, 0));
    return aabb_from_centre(middle,
                            v3(physique->radius + aside, physique->height / 2 + upright, physique->radius + aside));
}

static uint32_t party_leader(PartyLink *parties, uint32_t slot) {
    while (parties[slot].leader != slot) slot = parties[slot].leader = parties[parties[slot].leader].leader;
    return slot;
}

typedef struct Muster {
    const Space *space;
    PartyLink *parties;
    const Body *self;
} Muster;

typedef struct HeapCount {
    const Characters *characters;
    const Space *space;
    const Character *self;
    uint32_t overlaps;
} HeapCount;

static bool count_overlaps(void *context, const uint32_t *bodies, uint32_t count) {
    HeapCount *allocator = context;
    Aabb own = character_bounds(allocator->self);
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(allocator->space, bodies[i]);
        Aabb bounds = character_bounds(&allocator->characters->all.items[other->slot]);
        allocator->overlaps += aabb_overlaps(&own, &bounds) &&
                               characters_block(space_body(allocator->space, allocator->self->body), other);
    }
    return allocator->overlaps < HEAP_OF_CHARACTERS;
}

// Thousands put at one point would take the square of their number to look at each other.
static bool is_heaped(const Characters *characters, const Space *space, const Character *character) {
    HeapCount allocator = {characters, space, character, 0};
    return characters->all.count > HEAP_OF_CHARACTERS &&
           !space_visit_box(space, IN_CHARACTERS, character_bounds(character), count_overlaps, &allocator);
}

// The lowest slot leads, whatever the order in which they are joined.
static bool join_parties(void *context, const uint32_t *bodies, uint32_t count) {
    const Muster *muster = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(muster->space, bodies[i]);
        if (other->slot < muster->self->slot || muster->parties[other->slot].heaped ||
            !characters_block(muster->self, other))
            continue;
        uint32_t a = party_leader(muster->parties, muster->self->slot), b = party_leader(muster->parties, other->slot);
        muster->parties[max_u32(a, b)].leader = min_u32(a, b);
    }
    return true;
}

bool form_parties(Characters *characters, Space *space, const Step *step) {
    PartyLink *parties = characters->parties.items;
    uint32_t count = characters->all.count;
    bool any = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        const Character *character = &characters->all.items[slot];
        bool alone = goes_alone(characters, space, character);
        parties[slot] = (PartyLink){alone ? NO_INDEX : slot, NO_INDEX, false};
        if (!alone) fit_character_box(space, character->body, reach_of_step(character, step));
        any |= !alone;
    }
    if (!any) return false;

    for (uint32_t slot = 0; slot < count; slot++)
        parties[slot].heaped =
            parties[slot].leader != NO_INDEX && is_heaped(characters, space, &characters->all.items[slot]);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (parties[slot].leader == NO_INDEX || parties[slot].heaped) continue;
        Muster muster = {space, parties, space_body(space, characters->all.items[slot].body)};
        space_visit_box(space, IN_CHARACTERS, muster.self->bounds, join_parties, &muster);
    }
    for (uint32_t slot = count; slot-- > 0;) {
        if (parties[slot].leader == NO_INDEX || parties[slot].leader == slot) continue;
        uint32_t leader = parties[slot].leader = party_leader(parties, slot);
        parties[slot].next = parties[leader].next;
        parties[leader].next = slot;
    }
    return true;
}
