// What accelerates a projectile in flight: the gravity where it is, and the buoyancy and drag of water.
#ifndef PROJECTILE_ACCELERATION_H
#define PROJECTILE_ACCELERATION_H

#include "space/space.h"

// For one step, from its pose and velocity now.
INTERNAL Vec3 projectile_acceleration(const Space *space, const Step *step, uint32_t index);

#endif
