// Kinematic bodies, projectiles and their timed moves: what the world calls.
#ifndef MOTION_MOTION_H
#define MOTION_MOTION_H

#include "space/space.h"

// All zero is empty.
typedef struct Motion {
    Indices movers;
} Motion;

INTERNAL void motion_release(Motion *motion, Heap *heap);
// Makes room for one more kinematic body or projectile.
INTERNAL bool motion_reserve(Motion *motion, Heap *heap);
// Takes up a kinematic body or a projectile that is already in the space, and sets its slot.
INTERNAL void motion_add(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
INTERNAL void motion_remove(Motion *motion, Space *space, uint32_t body);
// The game changed the definition of a body that keeps its type. A timed move goes on.
INTERNAL void motion_redefine(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
// Fills in the members of a definition that this room keeps.
INTERNAL void motion_describe(const Motion *motion, const Space *space, uint32_t body, thud_body_def *def);
// The game is about to set the body's pose or velocity: its timed move ends, and it no longer rests.
INTERNAL void motion_interrupt(Motion *motion, Space *space, uint32_t body);

// Gives each kinematic body the velocity, spin and box of its motion in this step. Doing it twice is harmless.
INTERNAL void motion_plan(Motion *motion, Space *space, const Step *step);
// Puts each kinematic body at the end of that motion, with its start in `previous`.
INTERNAL void motion_commit(Motion *motion, Space *space, const Step *step);
INTERNAL void projectiles_step(Motion *motion, Space *space, const Step *step);

#endif
