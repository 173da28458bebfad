// The characters of one world, and what the world calls.
#ifndef CHARACTER_CHARACTERS_H
#define CHARACTER_CHARACTERS_H

#include "character/character.h"

// Characters that may meet in a step form an island, which moves in order on one thread.
typedef struct IslandLink {
    uint32_t root, next;
    bool overcrowded; // it is inside so many others that it is an island of one
} IslandLink;

// What passes between one character and the rigid-body solver within a step. Vectors are local.
typedef struct Coupling {
    // Places in the space's lists, or NO_INDEX.
    uint32_t ground_row, proxy;
    uint32_t push_row, push_count;
    uint32_t first_row, feet_row, end_row; // of the proxy: the level's rows, then those of its feet
    // The proxy's velocity, and two parts of it.
    Vec3 velocity, own, base;
    bool chased; // something near moves quickly

    bool moved;       // it goes where the proxy went, which takes the place of its push and of `own`
    Vec3 translation; // that way, over its ground
    Vec3 squeeze;     // the direction in which a body crushes it against the level, or zero

    Vec3 forced;           // in the world: how far bodies have pushed it in this step
    uint32_t times_queued; // to pass that on to other characters
} Coupling;

// All zero is empty.
typedef struct Characters {
    ARRAY(Character) all; // a character's Body has its place here as `slot`

    // Not simulated state.
    ARRAY(struct CollisionCache) cache; // for each character
    ARRAY(IslandLink) islands;          // likewise
    ARRAY(Coupling) couplings;          // likewise
    Indices displaced;                  // slots, in the order in which they pass on a push
    ARRAY(struct QueryScratch) scratch; // for each worker
} Characters;

static inline bool is_solitary(const Characters *characters, const Space *space, const Character *character) {
    return characters->all.count == 1 || (space_body(space, character->body)->flags & BODY_GHOST);
}

INTERNAL void characters_release(Characters *characters, Allocator *allocator);
// Makes room for `more` characters, and for moving those that there are.
INTERNAL bool characters_reserve(Characters *characters, Space *space, uint32_t more);
// Takes up a character whose body is already in the space, and sets that body's slot.
INTERNAL void characters_add(Characters *characters, Space *space, const Character *character);
// The body is about to leave the space.
INTERNAL void characters_remove(Characters *characters, Space *space, uint32_t body);
// A call to step or advance begins: forget the last one's landings.
INTERNAL void characters_begin_frame(Characters *characters);
// Before the solver, with the kinematic bodies planned: appends their rows and proxies to the space's. Gives false if
// memory ran out.
INTERNAL bool characters_prepare(Characters *characters, Space *space, const Step *step);
// The step will not run after all.
INTERNAL void characters_cancel(Characters *characters, Space *space);
// After it: takes up what the solver found.
INTERNAL void characters_read_solver(Characters *characters, Space *space, const Step *step);
// Moves each one, among bodies that have already gone from `previous` to `transform`.
INTERNAL void characters_step(Characters *characters, Space *space, const Step *step);

typedef struct ManualMove {
    CharacterInput input;
    Step step;
    float step_fraction; // how long it lasts, in world steps
    bool replay;
} ManualMove;

// Moves one character between steps. Gives false, with nothing changed, if memory ran out.
INTERNAL bool character_move_manually(Characters *characters, Space *space, Character *character,
                                      const ManualMove *move);
// Brings the Body up to date after the character appeared somewhere, without having gone there.
INTERNAL void character_teleported(Character *character, Space *space);

#endif
