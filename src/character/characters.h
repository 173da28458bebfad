// The characters of one world: what the world calls.
#ifndef CHARACTER_CHARACTERS_H
#define CHARACTER_CHARACTERS_H

#include "space/space.h"

// All zero is empty.
typedef struct Characters {
    Indices bodies;
} Characters;

INTERNAL void characters_release(Characters *characters, Heap *heap);
// The body is about to leave the space.
INTERNAL void characters_remove(Characters *characters, Space *space, uint32_t body);
// A call to step or advance begins: forget the last one's landings.
INTERNAL void characters_begin_frame(Characters *characters);
// Moves each one, among bodies that have already gone from `previous` to `place`.
INTERNAL void characters_step(Characters *characters, Space *space, const Step *step);

#endif
