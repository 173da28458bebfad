#ifndef CHARACTER_STATE_H
#define CHARACTER_STATE_H

#include "space/module.h"

INTERNAL const StateModule *characters_state(void);

#endif
