// Walking and stair stepping: short strides along the ground, each made again from higher up if a step was in its way.
#ifndef CHARACTER_MOVE_WALK_H
#define CHARACTER_MOVE_WALK_H

#include "character/move/context.h"

// Gives the fraction of the move that was left when the ground ended.
INTERNAL float walk_on_ground(MoveContext *ctx, Vec3 move);
INTERNAL float longest_stride(const CharacterSettings *settings);

#endif
