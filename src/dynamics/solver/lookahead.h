// The records of a world of many bodies come from main memory, which cannot keep up with the passes that read them in.
// The passes of the substeps have time to spare, so they ask for the next groups' records, a few with each block.
#ifndef DYNAMICS_SOLVER_LOOKAHEAD_H
#define DYNAMICS_SOLVER_LOOKAHEAD_H

#include "dynamics/dynamics.h"

// Places in an array, of which each block takes `step`.
typedef struct FetchRange {
    uint32_t next, end, step;
} FetchRange;

typedef struct Lookahead {
    const StepContext *sim;
    FetchRange members, constraints;
} Lookahead;

INTERNAL bool wants_lookahead(const StepContext *sim, const Job *job);
// Aims at as much as these groups hold, from where they end.
INTERNAL Lookahead look_past_groups(const StepContext *sim, const Group *first, uint32_t count);
INTERNAL void fetch_next_records(Lookahead *lookahead);

#endif
