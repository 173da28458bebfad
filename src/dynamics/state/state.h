// The state of rigid bodies, pairs, contacts and joints.
#ifndef DYNAMICS_STATE_STATE_H
#define DYNAMICS_STATE_STATE_H

#include "dynamics/dynamics.h"
#include "space/module.h"

INTERNAL const StateModule *dynamics_state(void);

// Whether loaded state holds all that a step relies on. A save's contacts lie pair by pair, and this links them.
INTERNAL bool dynamics_check_loaded(Dynamics *dynamics, const Loading *loading);
// Turns the columns of an earlier release into today's.
INTERNAL bool dynamics_migrate(Dynamics *dynamics, const Loading *loading);
// Works out all bookkeeping from physical state that is not yet checked. Which pairs touch, and who sleeps, stays.
INTERNAL bool dynamics_rebuild(Dynamics *dynamics, const Loading *loading);

#endif
