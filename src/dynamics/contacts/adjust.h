// The rest of a new contact, once its points are laid out.
#ifndef DYNAMICS_CONTACTS_ADJUST_H
#define DYNAMICS_CONTACTS_ADJUST_H

#include "dynamics/contacts/contact.h"

// Gives a pair's new contacts their surfaces and tags, and corrects for what the solver's first order leaves out.
INTERNAL void finish_contacts(const StepContext *sim, const Renewal *renewal);

#endif
