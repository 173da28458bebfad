// The numbers that give a character its feel. Lengths are in metres.
#ifndef CHARACTER_TOLERANCES_H
#define CHARACTER_TOLERANCES_H

#include "math/vector.h"

// The skin width: the air that it keeps round itself. It is more than coordinates are rounded by 30 km out, and than
// PENETRATION_SLOP. Every separation is measured from this skin, so a resting character has a separation of zero.
#define CHARACTER_SKIN 0.005F
// A triangle that stands out from a nearer surface by less than this is part of it. So seams are no obstacle.
#define FLUSH_HEIGHT 0.001F
// A surface with a smaller separation bears weight and turns a move aside.
#define RESTING_GAP 0.001F
// A surface with a smaller separation is reported as touched. Sliding round an edge opens a few millimetres in each
// step.
#define TOUCHING_GAP 0.008F
// Further into its skin than this, it is pushed out. Flush triangles alone never get so far.
#define PENETRATION_SLOP 0.0015F
// A kinematic body pushes from this depth on, so that a slow one pushes smoothly.
#define KINEMATIC_SLOP 0.0001F
// A move may pass a plane by this much: the rounding of a stride projected on it.
#define MOVE_TOLERANCE 1e-5F
// Heights of steps are compared to within this.
#define HEIGHT_TOLERANCE 0.002F
// A surface whose normal has a smaller y is a sheer wall: it bears nothing, even as the edge of a step.
#define MIN_SUPPORT_Y 0.02F

// The ground, water, or a flier's brakes take this many metres a second off a push each second.
#define PUSH_DECELERATION 15.F

// Left deeper than this in something, it is crushed. For a small character, that must come before its axis is reached.
static inline float crushed_depth(float radius) { return min_f(0.025F, 0.5F * radius); }
// The solver lets bodies sink this far into each other under load. Giving way to that would make a character creep.
static inline float dynamic_slop(float radius) { return min_f(0.03F, 0.6F * radius); }

#endif
