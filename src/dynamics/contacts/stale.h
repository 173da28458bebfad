// Which pairs need a look at their shapes in this step.
#ifndef DYNAMICS_CONTACTS_STALE_H
#define DYNAMICS_CONTACTS_STALE_H

#include "dynamics/dynamics.h"

// Few of a run's pairs are stale, so it takes several runs to fill the registers.
enum { RUNS_AT_ONCE = 4, PAIRS_AT_ONCE = RUNS_AT_ONCE * PAIRS_IN_RUN };

// Takes the last step's motion off the slack of up to PAIRS_IN_RUN pairs. Lists those that have too little left for the
// next, and gives how many they are.
DECLARE_WIDE(uint32_t, find_stale_pairs,
             (const StepContext *sim, const uint32_t *indices, uint32_t count, uint32_t *stale));
// Drops from that list the loose pairs whose oriented boxes stay apart for the step, and gives those their new slack.
DECLARE_WIDE(uint32_t, drop_separated_pairs, (const StepContext *sim, uint32_t *stale, uint32_t count));

#endif
