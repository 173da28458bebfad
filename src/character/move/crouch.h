// Crouching, and standing up where there is room.
#ifndef CHARACTER_MOVE_CROUCH_H
#define CHARACTER_MOVE_CROUCH_H

#include "character/move/context.h"

INTERNAL void crouch_or_stand(MoveContext *ctx, bool crouch);

#endif
