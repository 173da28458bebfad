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

// The kinetic energy of each kilogram, if the body had these velocities.
static inline float specific_energy(const Body *body, const Rigid *rigid, Vec3 velocity, Vec3 angular_velocity) {
    Vec3 own = quat_unrotate(body->transform.rotation, angular_velocity);
    return (v3_length_squared(velocity) + v3_dot(own, symmetric_apply(&rigid->inertia, own))) / 2;
}

#endif
