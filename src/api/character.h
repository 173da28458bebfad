// What the files of the character's API share.
#ifndef API_CHARACTER_H
#define API_CHARACTER_H

#include "world/world.h"

// Radians: the view stops this short of straight up or down, where its yaw would mean nothing.
#define MAX_PITCH (THUD_PI / 2 - 0.01F)
// NULL, with the error kept in the world, if the handle names no character.
INTERNAL Character *world_find_character(const thud_world *world, thud_character character);
// What a call gives when that fails.
static inline thud_result world_lacks_character(const thud_world *world) {
    return world ? THUD_ERROR_HANDLE : THUD_ERROR_ARGUMENT;
}
// After the game put a character somewhere, or changed its size or filter.
INTERNAL void world_character_teleported(thud_world *world, Character *character);

#endif
