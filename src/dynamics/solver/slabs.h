// Cuts a large island into a row of slabs, each of which touches only the one before it and the one after.
#ifndef DYNAMICS_SOLVER_SLABS_H
#define DYNAMICS_SOLVER_SLABS_H

#include "dynamics/dynamics.h"

// Lists the neighbours of each awake body, from the constraints between two of them. False if memory ran out.
INTERNAL bool list_neighbours(const StepContext *sim, const ConstraintRef *links, uint32_t count);
// Gives each body of the island whose lowest slot is `first` its group, and counts the job's.
INTERNAL void cut_into_slabs(Workspace *work, uint32_t first, Job *job);

#endif
