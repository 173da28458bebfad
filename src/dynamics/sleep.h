// Islands are not stored: waking spreads along contacts and joints, and each step's plan finds the awake ones.
#ifndef DYNAMICS_SLEEP_H
#define DYNAMICS_SLEEP_H

#include "dynamics/dynamics.h"

// Wakes a dynamic body and all that it rests with. Other types are left alone.
INTERNAL void wake_island(const StepContext *sim, uint32_t body);
// The same for both bodies of a pair that has a contact. If both have rested, they may sleep again at once.
INTERNAL void wake_pair(const StepContext *sim, const Pair *pair);
// Wakes what the kinematic bodies and characters might disturb.
INTERNAL void wake_around_kinematics(const StepContext *sim);
// Counts a step towards a body's rest, and gives whether it has rested long enough.
INTERNAL bool time_rest(const Dynamics *dynamics, const Body *body, Rigid *rigid, const BodyMotion *motion, bool driven,
                        float seconds);
INTERNAL void sleep_rested_islands(const StepContext *sim);

#endif
