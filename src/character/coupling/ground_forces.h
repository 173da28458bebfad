// What a character does to dynamic bodies of its own accord, as rows for the solver.
//
// Its ground carries it exactly, and feels it as a point mass behind rows at its feet: one for its weight and landings,
// and on ground heavier than itself two more, for its inertia and its steps. A walker changes speed at once, which
// would kick away a crate that friction should hold. So the ground feels a velocity that follows the real one with a
// lag (Balance.relative). The momentum is the same in the end, and so is the centre of mass. Steering in the air is
// felt only after it lands, so hopping about leaves a wagon with no more speed than it had.
#ifndef CHARACTER_COUPLING_GROUND_FORCES_H
#define CHARACTER_COUPLING_GROUND_FORCES_H

#include "character/characters.h"

// Needs room for MAX_GROUND_ROWS rows.
enum { MAX_GROUND_ROWS = 4 + MAX_CHARACTER_CONTACTS };
INTERNAL void add_ground_rows(const Character *character, Coupling *coupling, Space *space, const Step *step);
INTERNAL void read_ground_rows(Character *character, const Coupling *coupling, const Space *space, const Step *step);
// It is about to jump from its ground at this speed.
INTERNAL void push_off_ground(Character *character, const Space *space, float speed);
// At the end of a step.
INTERNAL void update_balance(Character *character, const Space *space, float seconds);

#endif
