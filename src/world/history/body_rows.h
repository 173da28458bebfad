// A body's rows in all the tables that have one for each body.
#ifndef WORLD_HISTORY_BODY_ROWS_H
#define WORLD_HISTORY_BODY_ROWS_H

#include "world/state.h"

// The bytes of a BodyVersion with the rows that follow it.
INTERNAL uint32_t body_version_size(const thud_world *world);
// Copies the rows that follow the version into the modules' tables, or out of them.
INTERNAL void copy_version_rows(thud_world *world, BodyVersion *version, bool into_world);
// Whether no step can change its rows, but for the links that dynamics_unlink_static clears, so that a snapshot may
// leave it out.
INTERNAL bool body_may_be_left_out(const thud_world *world, uint32_t body);

#endif
