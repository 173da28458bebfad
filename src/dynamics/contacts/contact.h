// From manifolds to the solver's records.
#ifndef DYNAMICS_CONTACTS_CONTACT_H
#define DYNAMICS_CONTACTS_CONTACT_H

#include "dynamics/contacts/narrow.h"

// A pair whose contacts are being replaced.
typedef struct Renewal {
    const Pair *pair;
    Approach approach;
    Manifolds found;
    uint32_t old_count, old_ids[MAX_MANIFOLDS];
    uint32_t ids[MAX_MANIFOLDS]; // for each manifold; they may be the old ones
    bool touching;               // the result: some new contact carries on from one that touched
} Renewal;

// Writes the contacts and tags of up to BLOCK pairs, each with a manifold or more. They inherit the old ones' impulses.
DECLARE_WIDE(void, make_contacts, (const StepContext *sim, Renewal *const *renewals, uint32_t count));

#endif
