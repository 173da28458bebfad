// The list of kinematic bodies. Only those at its front cost anything in a step.
#ifndef MOTION_KINEMATIC_H
#define MOTION_KINEMATIC_H

#include "motion/motion.h"

INTERNAL void kinematic_add(Motion *motion, Space *space, uint32_t body);
INTERNAL void kinematic_remove(Motion *motion, Space *space, uint32_t body);
// Brings the body to the front, and gives its move.
INTERNAL Move *kinematic_rouse(Motion *motion, Space *space, uint32_t body);
// Drops the body's move. It keeps a velocity that the game gave it, but not that of a timed move.
INTERNAL void kinematic_interrupt(Motion *motion, Space *space, uint32_t body);

#endif
