// The stored state of characters.
#ifndef CHARACTER_STATE_H
#define CHARACTER_STATE_H

#include "character/character.h"
#include "space/module.h"

// Whether moving a character in this state is safe, for one that came from outside.
INTERNAL bool character_state_is_valid(const CharacterState *state);
INTERNAL const StateModule *characters_state(void);

#endif
