// Climbing ladders.
#ifndef CHARACTER_MOVE_LADDER_H
#define CHARACTER_MOVE_LADDER_H

#include "character/move/context.h"

// Gives false if it is on no ladder, and has not moved.
INTERNAL bool climb_ladder(MoveContext *ctx, Vec3 desired);

#endif
