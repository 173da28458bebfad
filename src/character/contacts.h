// The list of a character's contacts: its ground, what it rests against, and what it glanced off on the way.
#ifndef CHARACTER_CONTACTS_H
#define CHARACTER_CONTACTS_H

#include "character/move/context.h"

INTERNAL void record_contacts(MoveContext *ctx);

#endif
