// Collide and slide: a move goes straight until it meets a plane, looks again, and turns along all that it touches.
#ifndef CHARACTER_SLIDE_SLIDE_H
#define CHARACTER_SLIDE_SLIDE_H

#include "character/move/context.h"

INTERNAL float reach_for_move(float length);
INTERNAL void add_blocker(Blockers *blockers, const ContactPlane *plane);
// Gives where the feet end. Steep faces are walls to the horizontal part of the move, and walkable ones lift it.
INTERNAL Vec3 slide_in_air(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers);
// Likewise for a horizontal move, which also follows the ground down.
INTERNAL Vec3 slide_on_ground(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers);
// As slide_in_air, but it climbs a step whose top is within step_height of MoveContext.ground_height.
INTERNAL Vec3 slide_over_steps(MoveContext *ctx, Vec3 feet, Vec3 move, Blockers *blockers);
// What is left of a horizontal velocity that runs into these.
INTERNAL Vec3 velocity_along_walls(const MoveContext *ctx, const Blockers *blockers, Vec3 velocity);
// Likewise for any velocity, and planes as they really lie.
INTERNAL Vec3 velocity_along_planes(const MoveContext *ctx, const Blockers *blockers, Vec3 velocity);

#endif
