// What the rest of the world learns of a character's move: its Body, its events, and which bodies wake.
// All of it runs on one thread.
#ifndef CHARACTER_REPORT_H
#define CHARACTER_REPORT_H

#include "character/character.h"

INTERNAL void fit_character_bounds(Space *space, uint32_t body, Aabb needed);
// Before a move, since afterwards it may no longer touch what rested on it.
INTERNAL void wake_touched_bodies(const Character *character, const CharacterInput *input, Space *space);
// Only brings its Body up to date.
INTERNAL void update_character_body(const Character *character, Space *space);
// These also report its contacts.
INTERNAL void report_character_step(Character *character, Space *space);
INTERNAL void report_manual_move(Character *character, Space *space, Vec3 start);

#endif
