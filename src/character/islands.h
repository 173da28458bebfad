// Groups the characters that could meet within a step.
#ifndef CHARACTER_ISLANDS_H
#define CHARACTER_ISLANDS_H

#include "character/characters.h"

// Fills Characters.islands, where a solitary character has no root. Gives false if all are solitary.
INTERNAL bool build_character_islands(Characters *characters, Space *space, const Step *step);

#endif
