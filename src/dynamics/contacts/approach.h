// What comes before and after the search for manifolds, for up to BLOCK pairs.
#ifndef DYNAMICS_CONTACTS_APPROACH_H
#define DYNAMICS_CONTACTS_APPROACH_H

#include "dynamics/contacts/narrow.h"

// Begins a renewal for each pair, and asks for the points that are near enough to matter in this step. A pair whose
// bounds are apart, or in which one carries the other, asks for none. Gives the number of queries.
DECLARE_WIDE(uint32_t, describe_queries,
             (const StepContext *sim, const uint32_t *indices, uint32_t count, Renewal *renewals,
              ManifoldQuery *queries));
// Leaves each with the manifolds that could come to bear in this step. Their `clearance` becomes the pair's slack.
DECLARE_WIDE(void, review_manifolds, (const StepContext *sim, Renewal *renewals, uint32_t count));

#endif
