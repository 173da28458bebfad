// Which pairs need a look at their shapes in this step.
#ifndef DYNAMICS_CONTACTS_STALE_H
#define DYNAMICS_CONTACTS_STALE_H

#include "dynamics/dynamics.h"

// Few of a run's pairs are stale, so it takes several runs to fill the registers.
enum { RUNS_AT_ONCE = 8, PAIRS_AT_ONCE = RUNS_AT_ONCE * PAIRS_IN_RUN };

// A bit for each of the 32 pairs from a multiple of 32 on.
static inline uint32_t awake_pairs_from(const Dynamics *dynamics, uint32_t first) {
    return first / 32 < dynamics->awake_pairs.count ? dynamics->awake_pairs.items[first / 32] : 0;
}

// Takes the last step's motion off the slack of the awake pairs of the run that starts at `first`. Lists those that
// have too little left for the next, and gives how many they are.
DECLARE_WIDE(uint32_t, find_stale_pairs, (const StepContext *sim, uint32_t first, uint32_t *stale));
// Drops from that list the loose pairs whose oriented boxes stay apart for the step, and gives those their new slack.
// It also drops those whose bounds are apart, and marks them.
DECLARE_WIDE(uint32_t, drop_separated_pairs, (const StepContext *sim, uint32_t *stale, uint32_t count));

#endif
