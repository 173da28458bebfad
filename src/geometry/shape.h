// What all shapes have in common.
#ifndef GEOMETRY_SHAPE_H
#define GEOMETRY_SHAPE_H

#include "base/memory.h"
#include "base/vector.h"
#include "thud/shape.h"

typedef thud_shape Shape;

// The first member of every Hull, Compound and Mesh. Each is one allocation, and never changes once it is built.
struct thud_geometry {
    Atomic references;
    thud_shape_kind kind;
    thud_simd simd; // for queries that have no world
    thud_allocator allocator;
    size_t bytes;
    uint64_t hash; // of what it was made from: a save finds a mesh again by this
    Aabb bounds;
};

typedef struct Compound {
    thud_geometry geometry;
    uint32_t count;
    const thud_part *parts;
    const Aabb *boxes; // round each part
} Compound;

// `bytes` of zeros, with the header filled in but for `hash` and `bounds`. NULL and an error if refused.
INTERNAL thud_geometry *geometry_allocate(thud_shape_kind kind, size_t bytes, const thud_allocator *allocator,
                                          thud_error *error);
// The shape that holds a finished geometry's first reference.
INTERNAL Shape shape_from_geometry(thud_geometry *geometry);

static inline bool shape_is_convex(const Shape *s) {
    return s->kind >= THUD_SHAPE_SPHERE && s->kind <= THUD_SHAPE_HULL;
}
static inline bool shape_has_triangles(const Shape *s) {
    return s->kind == THUD_SHAPE_MESH || s->kind == THUD_SHAPE_HEIGHT_FIELD;
}
static inline const Compound *shape_compound(const Shape *s) { return (const Compound *)s->geometry; }

// Whether the shape is whole, and within the size limits at this scale.
INTERNAL bool shape_check(const Shape *shape, Vec3 scale, const char *name, thud_error *error);
// A plane's box reaches PLANE_REACH in each direction that it has no end.
#define PLANE_REACH (4 * THUD_MAX_COORDINATE)
INTERNAL Aabb shape_bounds(const Shape *shape, const Transform *place);
// Where a part of a placed compound is. A compound with turned parts takes only a uniform scale: see shape_check.
INTERNAL Transform part_transform(const thud_part *part, const Transform *place);

#endif
