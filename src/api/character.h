// What the files of the character's API share.
#ifndef API_CHARACTER_H
#define API_CHARACTER_H

#include "world/world.h"

// Radians: the view stops this short of straight up or down, where its yaw would mean nothing.
#define MAX_PITCH (THUD_PI / 2 - 0.01F)
// Metres, for a character's radius and height.
#define MIN_CHARACTER_SIZE 0.05F
#define MAX_CHARACTER_SIZE 1000.F
// The longest move by hand, and the longest that a jump is remembered or forgiven.
#define MAX_CHARACTER_SECONDS 10.F

// NULL, with the error kept in the world, if the handle names no character.
INTERNAL Character *world_find_character(const thud_world *world, thud_character character);
// What a call gives when that fails.
static inline thud_result world_lacks_character(const thud_world *world) {
    return world ? THUD_ERROR_HANDLE : THUD_ERROR_ARGUMENT;
}
// Whether moving a character in this state is safe, for one that came from outside.
INTERNAL bool gait_is_sound(const Gait *gait);
// After the game put a character somewhere, or changed its size or filter.
INTERNAL void world_character_reappears(thud_world *world, Character *character);

#endif
