// A host may run with flush-to-zero or another rounding mode, which would change results. Each call whose
// arithmetic reaches state switches to the IEEE default on entry, and back on its way out.
#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

#include "base/core.h"

typedef uint64_t FloatMode;

INTERNAL FloatMode float_mode_enter(void);
INTERNAL void float_mode_leave(FloatMode before);

#endif
