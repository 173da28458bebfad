// Characters that could meet within a step move one after another, each seeing where the last one ended. So they
// never overlap, and the threads that share out the islands cannot change the result.
#include "character/islands.h"
#include "character/move/walk.h"
#include "character/report.h"

enum { MAX_OVERLAPPING_CHARACTERS = 48 };

// Round all that its own move can reach.
static Aabb step_bounds(const Character *character, const Space *space, const Step *step) {
    const CharacterState *state = &character->state;
    const CharacterSettings *settings = &character->settings;
    float own = max_f(v3_length(desired_velocity(character, &character->input)), v3_length(state->own_velocity));
    float across = (own + v3_length(state->push_velocity) + v3_length(state->belt_velocity)) * step->seconds;
    float vertical_speed = max_f(fabsf(state->vertical_speed), settings->jump_speed) +
                           v3_length(character_gravity(character, space, step)) * step->seconds;
    // A steep face can turn a fall sideways, and another character can ease it aside.
    float aside = across + vertical_speed * step->seconds + settings->radius / 2 + TOUCHING_GAP;
    if (has_option(settings, CHARACTER_FOLLOWS_GRAVITY)) aside += settings->height;
    float strides = across / longest_stride(settings) + 1;
    float upright = aside + strides * (settings->step_height + settings->radius);
    if (has_option(settings, CHARACTER_CROUCH_JUMPS)) upright += settings->height - settings->crouch_height;
    Vec3 half = v3(settings->radius + aside, settings->height / 2 + upright, settings->radius + aside);
    return bounds_to_world(state, aabb_from_centre(v3_add(state->feet, v3(0, settings->height / 2, 0)), half));
}

static uint32_t island_root(IslandLink *islands, uint32_t slot) {
    while (islands[slot].root != slot) slot = islands[slot].root = islands[islands[slot].root].root;
    return slot;
}

typedef struct IslandBuilder {
    const Space *space;
    IslandLink *islands;
    const Body *self;
    uint32_t body; // its index
} IslandBuilder;

typedef struct OverlapCount {
    const Characters *characters;
    const Space *space;
    const Character *self;
    uint32_t overlaps;
} OverlapCount;

static bool count_overlaps(void *context, const uint32_t *bodies, uint32_t count) {
    OverlapCount *counter = context;
    Aabb own = character_bounds(counter->self);
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(counter->space, bodies[i]);
        Aabb bounds = character_bounds(&counter->characters->all.items[other->slot]);
        counter->overlaps +=
            aabb_overlaps(&own, &bounds) && characters_block(counter->space, counter->self->body, bodies[i]);
    }
    return counter->overlaps < MAX_OVERLAPPING_CHARACTERS;
}

// Thousands put at one point would take the square of their number to look at each other.
static bool is_overcrowded(const Characters *characters, const Space *space, const Character *character) {
    OverlapCount counter = {characters, space, character, 0};
    return characters->all.count > MAX_OVERLAPPING_CHARACTERS &&
           !space_visit_box(space, IN_CHARACTERS, character_bounds(character), count_overlaps, &counter);
}

// The lowest slot is the root, whatever the order in which they are joined.
static bool merge_character_islands(void *context, const uint32_t *bodies, uint32_t count) {
    const IslandBuilder *builder = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *other = space_body(builder->space, bodies[i]);
        if (other->slot < builder->self->slot || builder->islands[other->slot].overcrowded ||
            !characters_block(builder->space, builder->body, bodies[i]))
            continue;
        uint32_t a = island_root(builder->islands, builder->self->slot), b = island_root(builder->islands, other->slot);
        builder->islands[max_u32(a, b)].root = min_u32(a, b);
    }
    return true;
}

bool build_character_islands(Characters *characters, Space *space, const Step *step) {
    IslandLink *islands = characters->islands.items;
    uint32_t count = characters->all.count;
    bool any = false;
    for (uint32_t slot = 0; slot < count; slot++) {
        const Character *character = &characters->all.items[slot];
        bool solitary = is_solitary(characters, space, character);
        islands[slot] = (IslandLink){solitary ? NO_INDEX : slot, NO_INDEX, false};
        if (!solitary) fit_character_bounds(space, character->body, step_bounds(character, space, step));
        any |= !solitary;
    }
    if (!any) return false;

    for (uint32_t slot = 0; slot < count; slot++)
        islands[slot].overcrowded =
            islands[slot].root != NO_INDEX && is_overcrowded(characters, space, &characters->all.items[slot]);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (islands[slot].root == NO_INDEX || islands[slot].overcrowded) continue;
        uint32_t body = characters->all.items[slot].body;
        IslandBuilder builder = {space, islands, space_body(space, body), body};
        space_visit_box(space, IN_CHARACTERS, builder.self->bounds, merge_character_islands, &builder);
    }
    for (uint32_t slot = count; slot-- > 0;) {
        if (islands[slot].root == NO_INDEX || islands[slot].root == slot) continue;
        uint32_t root = islands[slot].root = island_root(islands, slot);
        islands[slot].next = islands[root].next;
        islands[root].next = slot;
    }
    return true;
}
