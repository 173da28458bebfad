// The energy of linkages in free flight, for the error control.
#ifndef DYNAMICS_SOLVER_ENERGY_H
#define DYNAMICS_SOLVER_ENERGY_H

#include "dynamics/solver/solver.h"

// Flags the islands of a job, just solved in `bodies`, whose parts have gained energy against each other.
INTERNAL void audit_energy(const Solver *solver, const Job *job, const SolverBody *bodies);

#endif
