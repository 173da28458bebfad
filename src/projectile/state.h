// The stored state of projectiles.
#ifndef PROJECTILE_STATE_H
#define PROJECTILE_STATE_H

#include "space/module.h"

INTERNAL const StateModule *projectiles_state(void);

#endif
