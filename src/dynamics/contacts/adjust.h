// The finishing touches that some new contacts need.
#ifndef DYNAMICS_CONTACTS_ADJUST_H
#define DYNAMICS_CONTACTS_ADJUST_H

#include "dynamics/contacts/contact.h"

// Radians in a step from which the arc of a point matters, and metres from which the rounding of a position does.
static const float MIN_ARC = 0.1F, FAR_FROM_ORIGIN = 128;
// A body spins in place if that moves its surface this many times as far as its centre goes.
static const float SPIN_IN_PLACE = 20;

// The solver's form for a single point has no angular rows.
static inline uint32_t points_to_solve(const Manifold *manifold, bool resists_rolling) {
    return max_u32(manifold->count, 1U + resists_rolling);
}

// For materials, for bodies that spin or rock, for deep overlaps, and far from the origin. It changes nothing else.
INTERNAL void adjust_contacts(const StepContext *sim, const Renewal *renewal);

#endif
