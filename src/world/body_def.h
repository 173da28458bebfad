// From a body's definition to its record, and back.
#ifndef WORLD_BODY_DEF_H
#define WORLD_BODY_DEF_H

#include "world/world.h"

#define MAX_FRICTION 1e3F

// Checks the definition, and fills the record. `def->rotation` comes back normalised.
INTERNAL bool body_from_def(const thud_world *world, thud_body_def *def, Body *body, thud_error *error);

#endif
