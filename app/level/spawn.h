// Finds somewhere to stand in a level that doesn't say where.
#ifndef LEVEL_SPAWN_H
#define LEVEL_SPAWN_H

#include "level/level.h"

// Sets the character's position and yaw: at a model's node named "spawn", or else on roomy floor, facing the longest
// view. False if there is no floor: it then starts above the middle.
bool spawn_find(const Level *level, thud_character_def *character);

#endif
