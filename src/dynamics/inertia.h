// What follows from a dynamic body's shape, mass and velocity.
#ifndef DYNAMICS_INERTIA_H
#define DYNAMICS_INERTIA_H

#include "dynamics/dynamics.h"

// Sets a dynamic body's mass, centre and inertia from its shape and what its definition gave.
INTERNAL void set_mass_properties(Body *body, Rigid *rigid);
INTERNAL Symmetric world_inverse_inertia(const Body *body, const Rigid *rigid);
INTERNAL Aabb bounds_for_next_step(const Body *body, const BodyMotion *motion);
// Predicts a dynamic body's next step from its velocity, and sees that its box holds that.
INTERNAL void predict_motion(const StepContext *sim, uint32_t index);

#endif
