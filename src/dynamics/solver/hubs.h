// A hub is a heavy body with many light ones on it, such as a deck under its cargo. A block that held it only once
// would be empty, so its contacts share blocks by mass splitting (Tonge, Benevolenski and Voroshilov, 2012): each lane
// works on a copy with an equal part of its mass, and it then takes their mean velocity.
#ifndef DYNAMICS_SOLVER_HUBS_H
#define DYNAMICS_SOLVER_HUBS_H

#include "dynamics/solver/solver.h"

// Sets CONTACT_ON_HUB in the sorted constraints, and gives whether any body has contacts enough to be a hub.
INTERNAL bool mark_hub_contacts(const StepContext *sim);
// These go before and after any work on a block that has a hub.
INTERNAL void split_hub(const Solver *solver, const Lanes *lanes);
INTERNAL void merge_hub(const Solver *solver, const Lanes *lanes);

#endif
