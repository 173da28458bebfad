// What one thread does before and after the characters move: who may meet whom, and telling the rest of the world.
#ifndef CHARACTER_DOINGS_H
#define CHARACTER_DOINGS_H

#include "character/characters.h"

// Whether the world's step makes its move.
static inline bool character_is_steered(const Character *character) {
    return !character->physique.manual && !character->moved_by_hand;
}

static inline bool goes_alone(const Characters *characters, const Space *space, const Character *character) {
    return characters->all.count == 1 || (space_body(space, character->body)->flags & BODY_GHOST);
}

static inline Aabb character_bounds(const Character *character) {
    float radius = character->physique.radius;
    return aabb_from_centre(character_middle(character), v3(radius, character_height(character) / 2, radius));
}

// parties.c
// Fills Characters.parties, where one that goes alone has no leader. Gives false if all do.
INTERNAL bool form_parties(Characters *characters, Space *space, const Step *step);

// publish.c
INTERNAL void fit_character_box(Space *space, uint32_t body, Aabb needed);
// Before a move, since afterwards it may no longer touch what rested on it.
INTERNAL void wake_what_it_leaves(const Character *character, const Steering *steering, Space *space);
// Only brings its Body up to date.
INTERNAL void publish_place(const Character *character, Space *space);
// These also report its touches, and press on loose bodies.
INTERNAL void publish_step(Character *character, Space *space, const Step *step);
INTERNAL void publish_hand_move(Character *character, Space *space, Vec3 start, float share_of_step);

#endif
