// Moving off the ground: jumping, falling, and sliding down steep faces.
#ifndef CHARACTER_MOVE_AIR_H
#define CHARACTER_MOVE_AIR_H

#include "character/move/context.h"

INTERNAL void move_in_air(MoveContext *ctx, Vec3 velocity, float seconds);

#endif
