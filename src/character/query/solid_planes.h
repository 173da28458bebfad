// Contact planes from what is not a triangle.
#ifndef CHARACTER_QUERY_SOLID_PLANES_H
#define CHARACTER_QUERY_SOLID_PLANES_H

#include "character/query/query.h"

// Gives false if the solid is out of reach, or its triangles stand for it.
INTERNAL bool plane_from_solid(const CollisionQuery *query, const NearbySolid *solid, const UprightCapsule *capsule,
                               float reach, ContactPlane *plane);

// A horizontal direction, by which characters that start at one point each leave it differently.
INTERNAL Vec3 escape_direction(uint32_t body);

#endif
