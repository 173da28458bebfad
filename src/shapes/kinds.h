// The table of shape kinds. A new kind is a value of thud_shape_kind, a row here, and a file that fills in a ShapeType.
#ifndef SHAPES_KINDS_H
#define SHAPES_KINDS_H

#include "base/core.h"
#include "thud/shape.h"

// Collision has one routine for each category, whatever the kind.
typedef enum ShapeCategory { SHAPE_INVALID, SHAPE_CONVEX, SHAPE_COMPOUND, SHAPE_TRIANGLES, SHAPE_PLANE } ShapeCategory;

// The kind, the function that gives its ShapeType, its category, and whether it owns a thud_geometry.
#define SHAPE_KINDS(ROW)                                           \
    ROW(THUD_SHAPE_SPHERE, sphere_type, SHAPE_CONVEX, false)       \
    ROW(THUD_SHAPE_CAPSULE, capsule_type, SHAPE_CONVEX, false)     \
    ROW(THUD_SHAPE_CYLINDER, cylinder_type, SHAPE_CONVEX, false)   \
    ROW(THUD_SHAPE_BOX, box_type, SHAPE_CONVEX, false)             \
    ROW(THUD_SHAPE_HULL, hull_type, SHAPE_CONVEX, true)            \
    ROW(THUD_SHAPE_COMPOUND, compound_type, SHAPE_COMPOUND, true)  \
    ROW(THUD_SHAPE_MESH, mesh_type, SHAPE_TRIANGLES, true)         \
    ROW(THUD_SHAPE_HEIGHT_FIELD, mesh_type, SHAPE_TRIANGLES, true) \
    ROW(THUD_SHAPE_PLANE, plane_type, SHAPE_PLANE, false)

typedef struct ShapeTraits {
    ShapeCategory category;
    bool owns_geometry;
} ShapeTraits;

// Takes any number: one that is no kind is SHAPE_INVALID. The compiler names a kind that has no row.
static inline ShapeTraits shape_kind_traits(thud_shape_kind kind) {
#define TRAITS_CASE(kind, type, category, owns) \
    case kind:                                  \
        return (ShapeTraits){category, owns};
    switch (kind) {
        SHAPE_KINDS(TRAITS_CASE) // NOLINT(bugprone-branch-clone)
    case THUD_SHAPE_NONE:
        break;
    }
    return (ShapeTraits){SHAPE_INVALID, false};
}

#endif
