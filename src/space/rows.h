// What characters, projectiles and vehicles ask of the rigid-body solver for one step.
#ifndef SPACE_ROWS_H
#define SPACE_ROWS_H

#include "math/vector.h"

enum {
    ROW_CARRIES = 1 << 0,    // b bears the character `by`, so the solver leaves their own contact out
    ROW_KEEPS_AWAKE = 1 << 1 // its bodies may not fall asleep in this step
};

// One scalar constraint. It pushes b along `direction`, and a the other way, to bring their relative speed to `speed`.
// Append rows before dynamics_plan, or before dynamics_collide if they carry. A sleeping body counts as static.
typedef struct Row {
    thud_body a, b; // a may be null
    thud_body by;   // who made it
    Vec3 arm;       // from b's centre to the point
    Vec3 direction;
    float speed;
    float min_force, max_force; // FLT_MAX is no limit
    float gap;                  // metres that the bodies may close before it acts
    // With either of the first two it is a spring: stiffness * (stretch - way gone) + damping * (speed - actual speed).
    float stiffness, damping, stretch;
    // Of a free part behind the row, such as a wheel's spin, per kilogram: an impulse lowers `speed` by this much.
    float inverse_inertia;
    // Unless `load_offset` is zero, it is also limited to `friction` times the force of the row that many places
    // before it. Two rows in succession with the same load share one friction circle. All must have the same a and b.
    float friction;
    uint32_t load_offset;
    float force; // a guess, as the warm start; the solver leaves the mean over the step
    uint32_t flags;
} Row;

// A character that the solver moves for one step as a body of its own velocity and inverse mass, which cannot rotate.
typedef struct Proxy {
    uint32_t body;
    Vec3 translation; // the solver's answer, with the body's velocity
} Proxy;

// What surrounds a body for one step. It neither wakes the body nor keeps it awake.
typedef struct Ambient {
    Vec3 gravity; // in place of the world's, before the body's own scale
    Vec3 force, torque;
    Vec3 flow, flow_spin;            // the velocities that drag brings it to
    float linear_drag, angular_drag; // per second
} Ambient;

#endif
