// Characters that push other characters.
#ifndef CHARACTER_COUPLING_SHOVE_H
#define CHARACTER_COUPLING_SHOVE_H

#include "character/characters.h"

// With CHARACTER_SHOVES, after its move: those that it walked into get their share of its speed.
INTERNAL void shove_characters(Characters *characters, const Space *space, const Character *character, float seconds);

#endif
