// What all shapes have in common.
#ifndef SHAPES_SHAPE_H
#define SHAPES_SHAPE_H

#include "base/memory.h"
#include "math/vector.h"
#include "shapes/kinds.h"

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
    bool has_turned_parts;
    const thud_part *parts;
    const Aabb *boxes; // of each part
    const struct CompoundTree *tree;
} Compound;

// `bytes` of zeros, with the header filled in but for `hash` and `bounds`. NULL and an error if refused.
INTERNAL thud_geometry *geometry_allocate(thud_shape_kind kind, size_t bytes, const thud_allocator *allocator,
                                          thud_error *error);
// The shape that holds a finished geometry's first reference.
INTERNAL Shape shape_from_geometry(thud_geometry *geometry);

static inline ShapeCategory shape_category(const Shape *s) { return shape_kind_traits(s->kind).category; }
static inline bool shape_is_convex(const Shape *s) { return shape_category(s) == SHAPE_CONVEX; }
static inline bool shape_has_triangles(const Shape *s) { return shape_category(s) == SHAPE_TRIANGLES; }
static inline const Compound *shape_compound(const Shape *s) { return (const Compound *)s->geometry; }

// Of the straight part of a capsule, before scaling; zero for a sphere.
static inline float shape_half_length(const Shape *s) {
    return s->kind == THUD_SHAPE_CAPSULE ? (s->size.y - s->size.x) / 2 : 0;
}

// Mirrors aside.
static inline bool scale_is_uniform(Vec3 s) { return fabsf(s.x) == fabsf(s.y) && fabsf(s.y) == fabsf(s.z); }
static inline Vec3 scale_signs(Vec3 s) { return v3(s.x < 0 ? -1.F : 1.F, s.y < 0 ? -1.F : 1.F, s.z < 0 ? -1.F : 1.F); }
static inline Mat3 mat3_stretched(Mat3 m, Vec3 by) {
    return (Mat3){v3_scale(m.x, by.x), v3_scale(m.y, by.y), v3_scale(m.z, by.z)};
}
static inline Mat3 scaled_axes(const Transform *t) { return mat3_stretched(mat3_from_quat(t->rotation), t->scale); }
static inline bool transform_is_translation(const Transform *t) {
    Vec3 off = v3_add(v3_abs(quat_vector(t->rotation)), v3_abs(v3_sub(t->scale, v3_splat(1))));
    return off.x + off.y + off.z <= 0;
}
// Out of a placed plane.
static inline Vec3 plane_normal(const Transform *transform) {
    return v3_scale(mat3_from_quat(transform->rotation).y, scale_signs(transform->scale).y);
}

// Whether the shape is whole, and within the size limits at this scale.
INTERNAL bool shape_check(const Shape *shape, Vec3 scale, const char *name, thud_error *error);
// A plane's box reaches PLANE_REACH in each direction that it has no end.
#define PLANE_REACH (4 * THUD_MAX_COORDINATE)
INTERNAL Aabb shape_bounds(const Shape *shape, const Transform *transform);
// Where a part of a placed compound is. A compound with rotated parts takes only a uniform scale: see shape_check.
INTERNAL Transform part_transform(const thud_part *part, const Transform *transform);

#endif
