// The solver's bodies: reading them in, moving them, and writing them back.
#ifndef DYNAMICS_SOLVER_INTEGRATE_H
#define DYNAMICS_SOLVER_INTEGRATE_H

#include "dynamics/solver/solver.h"

INTERNAL void load_bodies(const Solver *solver, const Partition *partition);
// For a side that is static or kinematic, or a part of a hub: nothing accelerates it but its one constraint.
INTERNAL void load_copy(const Solver *solver, SolverBody *copy, uint32_t index);

// Moves a partition's bodies through a substep.
DECLARE_WIDE(void, advance_positions, (const Solver *solver, const Partition *partition));
// Adds gravity and forces, and once more all that the constraints added in the substep before: the warm start.
DECLARE_WIDE(void, advance_velocities, (const Solver *solver, const Partition *partition));
DECLARE_WIDE(void, store_bodies, (const Solver *solver, const Partition *partition));

#endif
