// How much of each body an explosion reaches.
#ifndef WORLD_FORCES_EXPLOSION_H
#define WORLD_FORCES_EXPLOSION_H

#include "space/space.h"
#include "thud/forces.h"

// For an impulse of one on each square metre at the centre.
typedef struct Exposure {
    uint32_t body;
    float area, distance;
    Vec3 force, moment; // the moment is about the body's centre of mass
} Exposure;

typedef ARRAY(Exposure) Exposures;

// Lists the bodies that it reaches, by rising index. False if memory runs out.
INTERNAL bool find_exposures(const Space *space, const thud_explosion_def *def, Exposures *exposures);

#endif
