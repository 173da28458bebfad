// Finds somewhere to stand in a level that doesn't say where.
#ifndef LEVEL_SPAWN_H
#define LEVEL_SPAWN_H

#include "level/level.h"

typedef enum Spawn {
    SPAWN_MARKED,  // At a model's marker.
    SPAWN_GUESSED, // On open floor, facing the longest view.
    SPAWN_NO_FLOOR // Above the middle.
} Spawn;

// Sets the character's position and yaw.
Spawn spawn_find(const Level *level, thud_character_def *character);

#endif
