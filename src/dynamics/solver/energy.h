// The energy of islands, for the error control.
#ifndef DYNAMICS_SOLVER_ENERGY_H
#define DYNAMICS_SOLVER_ENERGY_H

#include "dynamics/solver/solver.h"

// Flags the islands of a job, just solved in `bodies`, that have gained energy. It looks at linkages in free
// flight, and at the first attempt of a job that is refined or exact.
INTERNAL void audit_energy(const Solver *solver, const Job *job, SolverBody *bodies);

#endif
