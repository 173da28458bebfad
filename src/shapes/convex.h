// The one form of every convex shape: a polyhedral core, and a rounding that is added to it (a Minkowski sum).
//
//   box, hull, triangle    a polyhedron, with no rounding
//   sphere, capsule        a segment and a sphere; or an ellipsoid, where the scale is uneven
//   cylinder               a segment and a disc
#ifndef SHAPES_CONVEX_H
#define SHAPES_CONVEX_H

#include "shapes/hull/hull.h"

// Coordinates are from an origin of the caller's choice, so that they stay exact far out.
typedef struct Convex {
    const Hull *core; // its vertex v is at position + axes * (v * scale)
    Mat3 axes;
    Vec3 scale, position;
    float radius;       // of a rounding that is a sphere
    Vec3 semi_axes;     // of one that is an ellipsoid or, with a y of zero, a disc; otherwise zero
    bool curved;        // it has semi-axes
    Vec3 centre;        // inside it
    float inner, outer; // radii about the centre, rounding included
} Convex;

// The segment from y = -1 to y = 1.
INTERNAL const Hull *segment_core(void);
// Its face 0 looks along `normal`, and its face 1 the other way.
INTERNAL Convex convex_from_triangle(const Vec3 corners[3], Vec3 normal);
// A point, a segment or a triangle with a radius, for queries: it has no faces' normals.
INTERNAL Convex convex_from_corners(const Vec3 *corners, uint32_t count, float radius);

ALWAYS_INLINE Vec3 convex_point(const Convex *c, Vec3 local) {
    return v3_add(c->position, mat3_apply(&c->axes, v3_mul(local, c->scale)));
}

ALWAYS_INLINE Vec3 convex_vertex(const Convex *c, uint32_t index) { return convex_point(c, c->core->vertices[index]); }

// For a convex shape at any scale, mirrored or not.
ALWAYS_INLINE void convex_init(Convex *c, const Shape *shape, Vec3 scale, Mat3 axes, Vec3 position) {
    c->axes = axes;
    c->position = c->centre = position;
    c->radius = 0;
    c->semi_axes = v3_splat(0);
    c->curved = false;
    shape_type(shape)->convex(shape, scale, c);
}

static inline Convex convex_from_shape(const Shape *shape, const Transform *transform, Vec3 origin) {
    Convex convex;
    convex_init(&convex, shape, transform->scale, mat3_from_quat(transform->rotation),
                v3_sub(transform->position, origin));
    return convex;
}

// Dotted with a vertex of the core, this gives its height along the direction, from the position.
ALWAYS_INLINE Vec3 convex_direction(const Convex *c, Vec3 direction) {
    return v3_mul(mat3_apply_transposed(&c->axes, direction), c->scale);
}

// Only a hull's normals are turned by its scale.
ALWAYS_INLINE bool convex_is_skewed(const Convex *c) {
    return c->core->geometry.kind == THUD_SHAPE_HULL && !v3_equal(c->scale, v3_splat(1));
}

ALWAYS_INLINE Vec3 convex_face_normal(const Convex *c, uint32_t face) {
    Vec3 normal = c->core->faces[face].normal;
    return mat3_apply(&c->axes, convex_is_skewed(c) ? v3_normalize(v3_div(normal, c->scale)) : normal);
}

// From the core to the surface, where that faces along a unit direction.
ALWAYS_INLINE Vec3 convex_rounding(const Convex *c, Vec3 direction) {
    if (!c->curved) return v3_scale(direction, c->radius);
    Vec3 on_sphere = v3_normalize(v3_mul(mat3_apply_transposed(&c->axes, direction), c->semi_axes));
    return mat3_apply(&c->axes, v3_mul(on_sphere, c->semi_axes));
}

ALWAYS_INLINE bool convex_is_polyhedron(const Convex *c) { return c->core->face_count > 0; }
ALWAYS_INLINE bool convex_is_box(const Convex *c) { return c->core->geometry.kind == THUD_SHAPE_BOX; }
// These two leave out the shapes that are curved.
ALWAYS_INLINE bool convex_is_capsule(const Convex *c) { return !convex_is_polyhedron(c) && !c->curved; }
ALWAYS_INLINE bool convex_is_sphere(const Convex *c) { return c->scale.y == 0 && !c->curved; }
ALWAYS_INLINE bool convex_is_cylinder(const Convex *c) { return c->curved && c->semi_axes.y == 0; }

// An oriented bounding box (OBB).
typedef struct Obb {
    Mat3 axes;
    Vec3 centre, half;
} Obb;

// All of it is within `radius` of this box, which a sphere, capsule or box fills exactly.
ALWAYS_INLINE Obb convex_core_box(const Convex *c) {
    Aabb bounds = c->core->geometry.bounds;
    return (Obb){c->axes, convex_point(c, aabb_centre(bounds)),
                 v3_add(v3_mul(aabb_half(bounds), v3_abs(c->scale)), c->semi_axes)};
}

ALWAYS_INLINE Obb convex_box(const Convex *c) {
    Obb box = convex_core_box(c);
    box.half = v3_add(box.half, v3_splat(c->radius));
    return box;
}

ALWAYS_INLINE Aabb obb_bounds(const Obb *box) {
    Mat3 extents = {v3_abs(box->axes.x), v3_abs(box->axes.y), v3_abs(box->axes.z)};
    return aabb_from_centre(box->centre, mat3_apply(&extents, box->half));
}

ALWAYS_INLINE Mat3 mat3_product(const Mat3 *a, const Mat3 *b) {
    return (Mat3){mat3_apply(a, b->x), mat3_apply(a, b->y), mat3_apply(a, b->z)};
}

// Takes each point p of it to translation + rotation * p.
ALWAYS_INLINE void convex_move(Convex *c, const Mat3 *rotation, Vec3 translation) {
    c->axes = mat3_product(rotation, &c->axes);
    c->position = v3_add(translation, mat3_apply(rotation, c->position));
    c->centre = v3_add(translation, mat3_apply(rotation, c->centre));
}

#endif
