// The two types of body that follow timed moves. Each call goes to the module that knows the body's type.
#ifndef WORLD_MOTION_H
#define WORLD_MOTION_H

#include "projectile/projectiles.h"

typedef struct Motion {
    Kinematics kinematics;
    Projectiles projectiles;
} Motion;

INTERNAL void motion_release(Motion *motion, Allocator *allocator);
// Makes room for one more kinematic body or projectile.
INTERNAL bool motion_reserve(Motion *motion, Allocator *allocator);
// Takes up a kinematic body or a projectile that is already in the space, and sets its slot.
INTERNAL void motion_add(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
INTERNAL void motion_remove(Motion *motion, Space *space, uint32_t body);
// The game changed the definition of a body that keeps its type. A timed move goes on.
INTERNAL void motion_redefine(Motion *motion, Space *space, uint32_t body, const thud_body_def *def);
// Fills in the members of a definition that projectiles keep.
INTERNAL void motion_describe(const Motion *motion, const Space *space, uint32_t body, thud_body_def *def);
// The game is about to set the body's pose or velocity: its timed move ends, and it no longer rests.
INTERNAL void motion_interrupt(Motion *motion, Space *space, uint32_t body);

// Makes room for the body's timed move, so that starting it cannot fail.
INTERNAL bool motion_reserve_move(Motion *motion, Space *space, uint32_t body);
INTERNAL void motion_start_move(Motion *motion, Space *space, const Move *move);
// The timed move that a body of any type follows, or NULL.
INTERNAL const Move *motion_timed_move(const Motion *motion, const Space *space, uint32_t body);

#endif
