// What keeps snapshots small.
#ifndef DYNAMICS_STATE_UPKEEP_H
#define DYNAMICS_STATE_UPKEEP_H

#include "dynamics/dynamics.h"

// A step changes only the heads of a static body's lists, so a restore works those out instead of copying them.
// Clear them before the pairs and joints are overwritten, and in each row that is put back; then link them anew.
INTERNAL void dynamics_unlink_static(const Dynamics *dynamics);
static inline void rigid_unlink(Rigid *rigid) {
    rigid->first_pair = rigid->first_joint = NO_INDEX;
    rigid->pair_count = 0;
}
INTERNAL void dynamics_link_static(const Dynamics *dynamics);

// Between steps: closes the gaps among pairs and contacts, once they are most of what is left.
INTERNAL void dynamics_compact(Dynamics *dynamics, const Space *space);

#endif
