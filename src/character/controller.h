// A character's own move, stage by stage.
#ifndef CHARACTER_CONTROLLER_H
#define CHARACTER_CONTROLLER_H

#include "character/move/context.h"

// Its own move. `inherits` adds the ground velocity that it keeps in the air, where move_with_platforms does not.
INTERNAL void controller_move(MoveContext *ctx, const CharacterInput *input, bool inherits);
// In place of that, for one that was moved manually: only finds what it touches.
INTERNAL void controller_find_contacts(MoveContext *ctx);

#endif
