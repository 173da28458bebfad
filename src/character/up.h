// Turning a character's up, and its local space with it.
#ifndef CHARACTER_UP_H
#define CHARACTER_UP_H

#include "character/character.h"

// The shortest rotation, in its local space, that takes +y towards the unit vector `up` by at most `max_angle`.
INTERNAL Quat rotation_towards_up(Vec3 up, float max_angle);
// Turns it by such a rotation, about the point `pivot` metres above its feet. Its yaw, and the way that it walks, turn
// with it (parallel transport); a flight keeps its direction in the world.
INTERNAL void character_rotate(Character *character, Quat rotation, float pivot);

#endif
