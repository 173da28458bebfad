// Moving platforms: its ground carries a character, and kinematic bodies push it.
#ifndef CHARACTER_MOVE_PLATFORM_H
#define CHARACTER_MOVE_PLATFORM_H

#include "character/move/context.h"

// Moves it with its ground, and out of the way of kinematic bodies, through one step of the world.
INTERNAL void move_with_platforms(MoveContext *ctx, bool inherits);
// After a restore: puts it where the ground has since taken its spot.
INTERNAL void rejoin_ground(Character *character, const Space *space, float time);

#endif
