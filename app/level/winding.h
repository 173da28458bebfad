// Tells the inside of a closed mesh from its outside, by the winding of its triangles. To Thud a mesh is only a
// surface.
#ifndef LEVEL_WINDING_H
#define LEVEL_WINDING_H

#include "level/level.h"

// A copy of the level's meshes, in two halves. Where two blocks touch, a ray would find only one of the two faces in a
// single mesh; so faces that look opposite ways go into different halves.
typedef struct Winding {
    thud_world *world;
    thud_vec3 *corners[2]; // stb_ds arrays, three for each triangle.
} Winding;

// If memory runs out, it finds nothing.
Winding winding_create(const Level *level);
void winding_free(Winding *winding);

// Whether the ray leaves more closed meshes than it has entered, so that its origin would be in one.
bool winding_leaves_solid(const Winding *winding, thud_ray ray);
// Whether the first thing on the ray is the back of a triangle.
bool winding_meets_back(const Winding *winding, thud_ray ray);

#endif
