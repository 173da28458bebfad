// The part of a solid that lies below a plane.
#ifndef WORLD_FORCES_DISPLACEMENT_H
#define WORLD_FORCES_DISPLACEMENT_H

#include "shapes/shape.h"

typedef struct Displacement {
    float volume;
    Vec3 moment; // the volume times its centroid
} Displacement;

// Of a placed convex shape, where dot(normal, point) <= height. The transform's position should be small, so measure
// from a point near it.
INTERNAL Displacement convex_volume_below(const Shape *shape, const Transform *transform, Vec3 normal, float height);

#endif
