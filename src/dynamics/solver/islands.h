// Finds the islands of a step's constraints, by union-find.
#ifndef DYNAMICS_SOLVER_ISLANDS_H
#define DYNAMICS_SOLVER_ISLANDS_H

#include "dynamics/dynamics.h"

// Notes how each awake body asks to be solved, and gives a digest of that.
INTERNAL uint64_t note_requests(Dynamics *dynamics);
// Fills in the members and the islands, and lists the neighbours if some island is large. False if memory ran out.
INTERNAL bool find_islands(const StepContext *sim);

#endif
