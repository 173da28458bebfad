#include "character/coupling/shove.h"

#include "character/tolerances.h"

void shove_characters(Characters *characters, const Space *space, const Character *character, float seconds) {
    if (!has_option(&character->settings, CHARACTER_SHOVES)) return;
    for (uint32_t i = 0; i < character->contact_count; i++) {
        const CharacterContact *contact = &character->contacts[i];
        const Body *body = space_body(space, (uint32_t)contact->body.id);
        if (contact->push_speed == 0 || body->type != THUD_CHARACTER) continue;
        Character *other = &characters->all.items[body->slot];
        const CharacterState *state = &other->state;
        Vec3 direction = v3_normalize(v3_horizontal(vector_to_local(state, v3_negate(contact->normal))));
        float mass = character->settings.mass + other->settings.mass;
        float share = mass > 0 ? character->settings.mass / mass : 0.5F;
        // The other's next move begins by wearing some off.
        float wanted = share * (contact->push_speed - v3_dot(direction, state->ground_velocity)) +
                       (is_supported(state) ? PUSH_DECELERATION * seconds : 0);
        float missing = wanted - v3_dot(direction, state->push_velocity);
        if (missing > 0) character_push(other, v3_scale(direction, missing));
    }
}
