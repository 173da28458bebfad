// Moving platforms: its ground carries a character, and kinematic bodies push it.
#ifndef CHARACTER_MOVE_PLATFORM_H
#define CHARACTER_MOVE_PLATFORM_H

#include "character/move/context.h"

// Moves it with its ground, by `pushed` over that, and out of the way of kinematic bodies, through one step of the
// world. Gives how far it went over its ground.
INTERNAL Vec3 move_with_platforms(MoveContext *ctx, bool inherits, Vec3 pushed);
// After a restore: puts it where the ground has since taken its spot.
INTERNAL void rejoin_ground(Character *character, const Space *space, float time);

#endif
