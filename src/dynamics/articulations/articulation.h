// An articulation: bodies that joints connect. Sweeps cannot pass a heavy load through light links, so one whose joints
// give way is solved exactly, all its rows at once, in each substep. So are its contacts with itself, with the level
// and with loose bodies that outweigh its links; and if such a load or a heavy link rests on light ones, their
// friction. The rest iterates round it.
#ifndef DYNAMICS_ARTICULATIONS_ARTICULATION_H
#define DYNAMICS_ARTICULATIONS_ARTICULATION_H

#include "dynamics/solver/solver.h"

// This many are solved side by side. It is the same for every instruction set, since it changes the order of sums.
enum { BATCH_LANES = 4 };

// The scratch memory that a group needs. It must be left alone from pass to pass.
INTERNAL size_t articulation_bytes(const Group *group, bool large);
// Solves those of a partition's articulations in which some body asks for it. The joints' rows must be up to date.
// PASS_PREPARE only finds them, and chooses each joint's method.
INTERNAL void solve_articulations(const Solver *solver, const Partition *partition);

#endif
