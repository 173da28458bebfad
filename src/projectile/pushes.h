// Projectiles meet a dynamic body after the solver, as if it were free. What holds it, a joint or a wall, shows only in
// the next step. So one that follows the body after a hit goes on pushing there, as a mass behind a row.
#ifndef PROJECTILE_PUSHES_H
#define PROJECTILE_PUSHES_H

#include "projectile/projectiles.h"

// Before the solver: appends a row for each push. Gives false if memory ran out.
INTERNAL bool projectiles_prepare(Projectiles *projectiles, Space *space, const Step *step);
// After it: slows those that have pushed.
INTERNAL void projectiles_read_solver(Projectiles *projectiles, Space *space, const Step *step);

#endif
