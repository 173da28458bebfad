// The list of projectiles, and of their timed moves.
#ifndef MOTION_PROJECTILES_H
#define MOTION_PROJECTILES_H

#include "motion/motion.h"

static inline Projectile *projectile_of(const Motion *motion, const Space *space, uint32_t body) {
    return &motion->projectiles.items[space_body(space, body)->slot];
}

INTERNAL void projectiles_release(Motion *motion, Allocator *allocator);
INTERNAL void projectile_wake(Projectile *projectile, Body *body);
// Forgets its timed move, if it has one.
INTERNAL void projectile_drop_course(Motion *motion, const Space *space, Projectile *projectile);

#endif
