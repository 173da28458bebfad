// Flying and swimming: it feels no gravity, and follows its input in three dimensions.
#ifndef CHARACTER_MOVE_FREE_H
#define CHARACTER_MOVE_FREE_H

#include "character/move/context.h"

// Sets its footing to or from THUD_IN_WATER, by whether its chest is under water.
INTERNAL void find_water(MoveContext *ctx);
INTERNAL void accelerate_freely(MoveContext *ctx, Vec3 desired);
// The upward speed of a jump out of the water; zero if it is too deep for one.
INTERNAL float water_jump_speed(const MoveContext *ctx, Vec3 desired);
// `velocity` is the whole of it, but for `vertical_speed`.
INTERNAL void move_freely(MoveContext *ctx, Vec3 velocity);

#endif
