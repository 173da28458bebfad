// Depenetration from what the character could not keep clear of: where it was put, and bodies that moved into it.
#ifndef CHARACTER_SLIDE_DEPENETRATE_H
#define CHARACTER_SLIDE_DEPENETRATE_H

#include "character/move/context.h"

INTERNAL void depenetrate(MoveContext *ctx);
// For one so deep in a pile of others that it cannot look at them all.
INTERNAL void leave_overcrowding(MoveContext *ctx);

#endif
