// Gears and pulleys: joints of one row that ties two different motions together.
#ifndef DYNAMICS_JOINTS_COUPLINGS_H
#define DYNAMICS_JOINTS_COUPLINGS_H

#include "dynamics/solver/rows.h"

INTERNAL void describe_coupling(const Solver *solver, const Body *const bodies[2], SolverRow *row);
INTERNAL void store_coupling(const Solver *solver, const SolverRow *row);

#endif
