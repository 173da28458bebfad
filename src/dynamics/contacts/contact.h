// From manifolds to the solver's records.
#ifndef DYNAMICS_CONTACTS_CONTACT_H
#define DYNAMICS_CONTACTS_CONTACT_H

#include "dynamics/contacts/narrow.h"

// Writes the contacts and tags of up to BLOCK pairs, each with a manifold or more. They inherit the old ones' impulses.
DECLARE_WIDE(void, make_contacts, (const StepContext *sim, Renewal *const *renewals, uint32_t count));

#endif
