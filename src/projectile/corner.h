// The least change of a vector that gains enough along each of a few normals. Passing over them one by one gets there
// very slowly in a narrow wedge or a shallow valley, so each set that could be the one that binds is solved exactly.
#ifndef PROJECTILE_CORNER_H
#define PROJECTILE_CORNER_H

#include "math/vector.h"

enum { CORNER_SIDES = 4 };

typedef struct Corner {
    uint32_t count;
    Vec3 normals[CORNER_SIDES];   // of unit length
    float deficits[CORNER_SIDES]; // what must be gained along each; negative where there is some to spare
} Corner;

// Writes how much of each normal to add. Gives false, and zeros, if the sides leave no room.
INTERNAL bool corner_solve(const Corner *corner, float amounts[CORNER_SIDES]);

#endif
