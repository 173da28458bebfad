// Foresees the impacts for which even the largest island may have to be solved again.
#ifndef DYNAMICS_CONTACTS_BLOWS_H
#define DYNAMICS_CONTACTS_BLOWS_H

#include "dynamics/contacts/narrow.h"

// Sets `has_hard_blow` in the workspace if one of these pairs closes so fast.
INTERNAL void note_hard_blows(const StepContext *sim, Renewal *const *renewals, uint32_t count);

#endif
