// A sleeping projectile is not flown. It keeps digests of all that is round it, and wakes when one changes. They are a
// function of simulated state alone, so checking them more often than needed changes nothing.
#ifndef PROJECTILE_SLEEP_H
#define PROJECTILE_SLEEP_H

#include "kinematic/relative_sweep.h"
#include "projectile/projectiles.h"

// Takes the digests. Gives false if something near is on the move.
INTERNAL bool projectile_try_sleep(const StepMotion *motion, Projectile *projectile);
// `level_changed`: a static body or gravity may be other than at the last call.
INTERNAL bool projectile_stays_asleep(const StepMotion *motion, const Projectile *projectile, bool level_changed);

#endif
