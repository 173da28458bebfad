// The energy of islands, for the error control.
#ifndef DYNAMICS_SOLVER_ENERGY_H
#define DYNAMICS_SOLVER_ENERGY_H

#include "dynamics/solver/solver.h"

static inline bool is_flying_linkage(const Solver *solver) {
    return solver->jointed && solver->support == SUPPORT_NONE;
}

// What characters and wheels give is not counted. It would fail any number of substeps, so there is one retry. A
// large net is a spring in any number, and stiffening it under load would only add energy.
static inline bool audits_energy(const Solver *solver) {
    return is_flying_linkage(solver) || (!solver->retrying && !solver->net && (solver->refinement || solver->exact));
}

// Flags the islands of a job, just solved in `bodies`, that have gained energy.
DECLARE_WIDE(void, audit_energy, (const Solver *solver, const Job *job, const SolverBody *bodies));

#endif
