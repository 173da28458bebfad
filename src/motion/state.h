#ifndef MOTION_STATE_H
#define MOTION_STATE_H

#include "space/module.h"

INTERNAL const StateModule *motion_state(void);

#endif
