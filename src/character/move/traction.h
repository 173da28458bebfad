// How a walker changes its velocity: by its input, and by what the surface under its feet allows and adds.
#ifndef CHARACTER_MOVE_TRACTION_H
#define CHARACTER_MOVE_TRACTION_H

#include "character/move/context.h"

// Brings its own velocity towards the desired one, and wears off pushes on the ground.
INTERNAL void accelerate_walker(MoveContext *ctx, Vec3 desired);
// The most metres a second squared that its feet get from the ground; FLT_MAX if there is no limit.
INTERNAL float ground_traction(const MoveContext *ctx);
// What carries it has changed its velocity by this much. On a slippery surface it is left behind.
INTERNAL void slip_on_ground(MoveContext *ctx, Vec3 change);
// After a move, which began with `carried` as its ground and belt velocity: takes up those of the surface now.
INTERNAL void take_up_surface(MoveContext *ctx, Vec3 carried);

#endif
