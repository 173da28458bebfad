// A convex shape as the narrow phase sees it, and the tolerances that its parts share.
#ifndef COLLISION_MANIFOLD_SOLID_H
#define COLLISION_MANIFOLD_SOLID_H

#include "collision/manifold/manifold.h"
#include "shapes/hull/hull.h"

// Metres: a body that reaches no further than this past the plane of a face slides onto the face instead of hitting
// its rim. It is more than a resting body sinks.
static const float GRAZE_DEPTH = 0.005F;
// The same for a small body, as a part of its inner radius.
static const float GRAZE_PART = 0.1F;
// Of that depth: how far a round body sinks into such a rim before it is held there. This too is more than it rests in
// the face beside the rim.
static const float RIM_GIVE = 0.2F;
// Of a body's inner radius: lengths that differ by less are the same to a contact.
static const float CONTACT_TOLERANCE = 0.001F;

// A polyhedral core and a swelling round it. Every kind has the same form, so that the searches need not branch.
typedef struct Solid {
    const Hull *core; // its vertex v is at origin + axes * (v * scale)
    Mat3 axes;
    Vec3 scale, origin;
    float radius;       // of a sphere or capsule
    Vec3 stretch;       // or its three radii, where a scale has made them differ
    bool stretched;     //
    Vec3 centre;        // inside it
    float inner, outer; // radii about the centre, swelling included
} Solid;

// The cores of boxes, of spheres and capsules, and of triangles.
INTERNAL const Hull *cube_core(void);
INTERNAL const Hull *segment_core(void);
INTERNAL Solid solid_from_triangle(const Vec3 corners[3], Vec3 normal);

ALWAYS_INLINE Vec3 solid_point(const Solid *s, Vec3 local) {
    return v3_add(s->origin, mat3_apply(&s->axes, v3_mul(local, s->scale)));
}

ALWAYS_INLINE Vec3 solid_vertex(const Solid *s, uint32_t index) { return solid_point(s, s->core->vertices[index]); }

// Dotted with a vertex of the core, this gives its height along the direction, from the origin.
ALWAYS_INLINE Vec3 solid_direction(const Solid *s, Vec3 direction) {
    return v3_mul(mat3_apply_transposed(&s->axes, direction), s->scale);
}

ALWAYS_INLINE Vec3 solid_face_normal(const Solid *s, uint32_t face) {
    Vec3 normal = s->core->faces[face].normal;
    return mat3_apply(&s->axes, v3_equal(s->scale, v3_splat(1)) ? normal : v3_normalize(v3_div(normal, s->scale)));
}

// From the core to the surface, where that faces along a unit direction.
ALWAYS_INLINE Vec3 solid_swelling(const Solid *s, Vec3 direction) {
    if (!s->stretched) return v3_scale(direction, s->radius);
    Vec3 on_ball = v3_normalize(v3_mul(mat3_apply_transposed(&s->axes, direction), s->stretch));
    return mat3_apply(&s->axes, v3_mul(on_ball, s->stretch));
}

ALWAYS_INLINE bool solid_is_round(const Solid *s) { return s->core->face_count == 0; }
ALWAYS_INLINE bool solid_is_ball(const Solid *s) { return s->scale.y == 0; }
ALWAYS_INLINE float solid_graze(const Solid *s) { return min_f(GRAZE_DEPTH, GRAZE_PART * s->inner); }

// What is added to a round body's gap from the rim of a face whose plane it is this far over. It fades out with the
// graze, so that a ball in a groove can rest.
ALWAYS_INLINE float rim_give(float graze, float gap_over_face) {
    return RIM_GIVE * max_f(graze - fabsf(gap_over_face), 0);
}

ALWAYS_INLINE void solid_place(Solid *s, const Shape *shape, Vec3 scale, Mat3 axes, Vec3 origin) {
    Vec3 size = v3_abs(scale);
    s->axes = axes;
    s->origin = s->centre = origin;
    s->radius = 0;
    s->stretched = false;
    if (shape->kind == THUD_SHAPE_HULL) {
        s->core = shape_hull(shape);
        s->scale = scale;
        s->centre = solid_point(s, s->core->centre);
        s->inner = s->core->inner_radius * v3_min_component(size);
        s->outer = s->core->outer_radius * v3_max_component(size);
    } else if (shape->kind == THUD_SHAPE_BOX) {
        s->core = cube_core();
        s->scale = v3_scale(v3_mul(shape->size, size), 0.5F);
        s->inner = v3_min_component(s->scale);
        s->outer = v3_length(s->scale);
    } else {
        s->core = segment_core();
        s->scale = v3(0, shape_half_length(shape) * size.y, 0);
        s->stretch = v3_scale(size, shape->size.x / 2);
        s->stretched = !scale_is_uniform(size);
        s->radius = s->stretched ? 0 : s->stretch.x;
        s->inner = v3_min_component(s->stretch);
        s->outer = v3_max_component(s->stretch) + s->scale.y;
    }
}

#endif
