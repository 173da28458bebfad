// What acts on each island in this step, which may differ between steps that share a plan.
#ifndef DYNAMICS_SOLVER_ISLAND_LOADS_H
#define DYNAMICS_SOLVER_ISLAND_LOADS_H

#include "dynamics/dynamics.h"

INTERNAL void describe_islands(const StepContext *sim);

#endif
