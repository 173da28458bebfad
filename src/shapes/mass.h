#ifndef SHAPES_MASS_H
#define SHAPES_MASS_H

#include "shapes/hull/hull.h"

// A scaled shape at a density of one, along its own axes.
typedef struct MassProperties {
    float volume;
    Vec3 centre;
    Symmetric inertia;     // about the centre, for a mass of one
    float outer_radius;    // all of it is this near the centre
    float inner_radius;    // a ball of this size fits in it about the centre; for a compound, in its thinnest part
    float rotation_radius; // how far a rotation of one radian about the centre can move its surface: zero for a sphere
} MassProperties;

// For a convex shape or a compound.
INTERNAL MassProperties shape_mass_properties(const Shape *shape, Vec3 scale);
// Fills in the moments, centre and radii of a hull that is otherwise whole.
INTERNAL void hull_measure(Hull *hull);

// A point deep within a shape, as a centre of mass need not be: the middle of its largest convex piece.
INTERNAL Vec3 shape_interior_point(const Shape *shape);

#endif
