// The list of kinematic bodies. Only those at its front cost anything in a step.
#ifndef KINEMATIC_KINEMATICS_H
#define KINEMATIC_KINEMATICS_H

#include "kinematic/move.h"
#include "space/space.h"

// All zero is empty.
typedef struct Kinematics {
    ARRAY(Move) moves; // one for each kinematic body; those that move come first
    uint32_t moving;   // after kinematics_plan: how many move, turn or grow in this step, sensors included
} Kinematics;

INTERNAL void kinematic_add(Kinematics *kinematics, Space *space, uint32_t body);
INTERNAL void kinematic_remove(Kinematics *kinematics, Space *space, uint32_t body);
// Brings the body to the front, and gives its move.
INTERNAL Move *kinematic_activate(Kinematics *kinematics, Space *space, uint32_t body);
// Drops the body's move. It keeps a velocity that the game gave it, but not that of a timed move.
INTERNAL void kinematic_interrupt(Kinematics *kinematics, Space *space, uint32_t body);

// Gives each kinematic body the velocities and bounds of its motion in this step. Doing it twice is harmless.
INTERNAL void kinematics_plan(Kinematics *kinematics, Space *space, const Step *step);
// Puts each kinematic body at the end of that kinematics, with its start in `previous`.
INTERNAL void kinematics_commit(Kinematics *kinematics, Space *space, const Step *step);

#endif
