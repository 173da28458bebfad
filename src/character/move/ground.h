// Ground detection and ground snapping: finding what supports a character, and keeping it there.
#ifndef CHARACTER_MOVE_GROUND_H
#define CHARACTER_MOVE_GROUND_H

#include "character/move/context.h"

// What would hold up a character that has come from the air. Gives THUD_ON_STEEP for what it slides down.
INTERNAL thud_footing find_landing(MoveContext *ctx, const PlaneView *near, Support *support);
// Lowers a walking character, whose stride began at `from`, onto the ground. Gives false if there is none.
INTERNAL bool snap_to_ground(MoveContext *ctx, Vec3 from, float stride, GroundedMove *end);
INTERNAL void set_ground(MoveContext *ctx, thud_footing footing, const Support *support);
INTERNAL void leave_ground(MoveContext *ctx);
// Sets the context's idea of its ground from the state.
INTERNAL void load_ground(MoveContext *ctx);

#endif
