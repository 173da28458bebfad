// What water and fields do to dynamic bodies.
#ifndef WORLD_FORCES_FORCES_H
#define WORLD_FORCES_FORCES_H

#include "world/world.h"

// A body in water.
typedef struct Immersion {
    float volume, whole; // cubic metres: under water, and in all
    float mass;          // of the water that it displaces
    Vec3 moment;         // that mass times its centroid, from the body's centre of mass
    Vec3 flow, normal;   // of the water and its surface, weighted by mass
    float drag;          // likewise
    float waterplane;    // kg/m: how the displaced mass grows as it sinks
    Symmetric tilt;      // kg m: how its moment grows as it tilts; the waterplane's second moment
} Immersion;

// Gives the solver each awake body's gravity, buoyancy and drag. False if memory runs out.
INTERNAL bool apply_ambients(thud_world *world);

// Gives false if the body is dry.
INTERNAL bool find_immersion(const Space *space, uint32_t index, Vec3 gravity, Immersion *immersion);
INTERNAL float submerged_fraction(const Space *space, const Step *step, uint32_t index);

#endif
