// A projectile at rest is not flown. It keeps digests of all that is round it, and wakes when one changes. They are a
// function of simulated state alone, so checking them more often than needed changes nothing.
#ifndef MOTION_REST_H
#define MOTION_REST_H

#include "motion/passage.h"

// Takes the digests. Gives false if something near is on the move.
INTERNAL bool rest_begin(const Traffic *traffic, Projectile *projectile);
// `level_changed`: a static body or gravity may be other than at the last call.
INTERNAL bool rest_goes_on(const Traffic *traffic, const Projectile *projectile, bool level_changed);

#endif
