// Rays, sweeps, overlaps and closest points against one placed shape of any kind. Arguments are already checked.
#ifndef COLLISION_CAST_H
#define COLLISION_CAST_H

#include "shapes/shape.h"
#include "thud/query.h"

// A shape and where it is.
typedef struct PlacedShape {
    const Shape *shape;
    const Transform *transform;
} PlacedShape;

static inline Vec3 half_of_box(PlacedShape box) {
    return v3_scale(v3_mul(box.shape->size, v3_abs(box.transform->scale)), 0.5F);
}

typedef struct Hit {
    Vec3 point;       // on the target, in the world
    Vec3 normal;      // out of the target
    float distance;   // along the path or to the point; for an overlap, minus the depth
    uint32_t feature; // a mesh's triangle id, a compound's part, or NO_INDEX
    bool started_inside;
    Vec3 barycentric; // a ray's, of the triangle's corners: they sum to one, or minus one from behind. Otherwise zero.
} Hit;

// What a game wants to know of a place on a surface. It is worked out only for the hits that are reported.
typedef struct Surface {
    Vec3 smooth_normal; // on the same side as the flat one
    int32_t triangle, part;
    uint32_t material;
} Surface;

INTERNAL Surface shape_surface(PlacedShape target, uint32_t feature, Vec3 point, Vec3 normal, uint32_t body_material);
// The material of a triangle or part, or else the body's.
INTERNAL uint32_t shape_feature_material(const Shape *shape, uint32_t feature, uint32_t body_material);
// All of a public hit, with its body left null.
INTERNAL void shape_describe_hit(PlacedShape target, const Hit *hit, uint32_t body_material, thud_hit *described);

// `direction` is of unit length. `hit` is written only when these give true; NULL asks only whether a ray hits.
INTERNAL bool shape_first_hit(thud_simd simd, PlacedShape target, const thud_ray *ray, Hit *hit);
static inline bool shape_ray(thud_simd simd, PlacedShape target, Vec3 origin, Vec3 direction, float length, Hit *hit) {
    return shape_first_hit(simd, target, &(thud_ray){origin, direction, length}, hit);
}

enum { RAY_BATCH = 64 };

typedef struct RayFind {
    uint32_t ray;      // its place in the batch
    uint32_t leaf, id; // of the triangle
} RayFind;

// The rays of a batch that hit, in order.
typedef struct RayFinds {
    RayFind items[RAY_BATCH];
    uint32_t count;
} RayFinds;

// From one to RAY_BATCH rays against a THUD_SHAPE_MESH, quicker than singly. Writes `hits[i]` for each ray that hits,
// with the body, user data and body's material of `blank`. NULL asks only whether they hit.
INTERNAL void mesh_first_hits(thud_simd simd, PlacedShape target, const thud_ray *rays, uint32_t count,
                              const thud_hit *blank, RayFinds *finds, thud_hit *hits);

typedef void (*HitVisitor)(void *context, const Hit *hit);
// Each solid or part entered, and each mesh surface crossed: once, however many triangles meet there.
INTERNAL void shape_ray_all(thud_simd simd, PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context);

typedef struct Sweep {
    PlacedShape mover; // convex, or a compound
    Vec3 direction;
    float length;
    float skin;       // it stops this far short of a surface
    bool pass_starts; // what it touches at the start counts only if it moves further in
} Sweep;

INTERNAL bool shape_sweep(thud_simd simd, PlacedShape target, const Sweep *sweep, Hit *hit);
// The deepest overlap with a convex shape or compound, or else the closest point within `reach`.
INTERNAL bool shape_nearest(thud_simd simd, PlacedShape target, PlacedShape other, float reach, Hit *hit);
INTERNAL bool shape_closest_point(thud_simd simd, PlacedShape target, Vec3 point, float reach, Hit *hit);

#endif
