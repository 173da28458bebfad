// One pass over all the kinds of constraint in a group.
#ifndef DYNAMICS_SOLVER_PASSES_H
#define DYNAMICS_SOLVER_PASSES_H

#include "dynamics/solver/solver.h"

INTERNAL void run_pass(Solver *solver, const Partition *partition, Pass pass);

#endif
