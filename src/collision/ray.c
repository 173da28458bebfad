// Rays against each kind of shape. A ray is taken into the shape's own space without being normalised again, so that
// distances along it stay those of the world at any scale.
#include "collision/mesh_cast.h"
#include "shapes/compound.h"

// A ray that starts on the surface and leaves it has hit nothing.
static bool ray_at_solid(const Shape *shape, const Transform *transform, const thud_ray *ray, uint32_t feature,
                         Hit *hit) {
    LocalRay own = {d3_of(inverse_transform_point(transform, ray->origin)),
                    d3_of(direction_back(transform, ray->direction))};
    RayInterval interval = shape_type(shape)->clip_ray(shape, &own);
    if (interval.entry > interval.exit || interval.exit <= 0 || interval.entry > (double)min_f(ray->length, FLT_MAX))
        return false;
    if (interval.entry < 0) {
        *hit = (Hit){ray->origin, v3_negate(ray->direction), 0, feature, true, v3_splat(0)};
        return true;
    }
    Vec3 point = d3_rounded(d3_add_scaled(d3_of(ray->origin), d3_of(ray->direction), interval.entry));
    *hit = (Hit){point,
                 transform_normal(transform, d3_rounded(interval.normal)),
                 fabsf((float)interval.entry),
                 feature,
                 false,
                 v3_splat(0)};
    return true;
}

typedef struct PartRay {
    PlacedShape target;
    const thud_ray *ray;
    Vec3 origin, direction; // in the compound's space
    Aabb bounds;            // of the ray there
    float rounding;
    HitVisitor visit;
    void *context;
} PartRay;

// The line misses a box if they lie apart across the line and one of the axes.
static bool ray_may_meet_box(void *context, const Aabb *box) {
    const PartRay *search = context;
    if (!aabb_overlaps(&search->bounds, box)) return false;
    Vec3 across = v3_abs(v3_cross(v3_sub(aabb_centre(*box), search->origin), search->direction));
    Vec3 h = v3_add(aabb_half(*box), v3_splat(search->rounding)), a = v3_abs(search->direction);
    return across.x <= h.y * a.z + h.z * a.y && across.y <= h.z * a.x + h.x * a.z && across.z <= h.x * a.y + h.y * a.x;
}

static void ray_at_part(void *context, uint32_t index) {
    const PartRay *search = context;
    const thud_part *part = &shape_compound(search->target.shape)->parts[index];
    Transform transform = part_transform(part, search->target.transform);
    Hit hit;
    if (ray_at_solid(&part->shape, &transform, search->ray, index, &hit)) search->visit(search->context, &hit);
}

static void ray_at_parts(PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    Vec3 origin = inverse_transform_point(target.transform, ray->origin);
    Vec3 direction = direction_back(target.transform, ray->direction);
    Vec3 translation = v3_scale(direction, min_f(ray->length, 4 * PLANE_REACH) * (1 + 16 * FLT_EPSILON));
    float rounding = 16 * FLT_EPSILON * (v3_max_component(v3_abs(origin)) + v3_max_component(target.shape->size));
    Aabb bounds = aabb_swept(aabb_from_centre(origin, v3_splat(rounding)), translation);
    PartRay search = {target, ray, origin, direction, bounds, rounding, visit, context};
    compound_visit_where(shape_compound(target.shape), ray_may_meet_box, &search, ray_at_part, &search);
}

static void keep_nearest_part(void *context, const Hit *hit) {
    Hit *nearest = context;
    if (hit->distance < nearest->distance || (hit->distance == nearest->distance && hit->feature < nearest->feature))
        *nearest = *hit;
}

ALWAYS_INLINE void hit_from_crossing(const Transform *transform, const thud_ray *ray, const MeshRay *own,
                                     const MeshCrossing *crossing, Hit *hit) {
    PlaneCrossing plane = cross_plane(crossing->corners, own->origin, own->direction);
    hit->distance = min_f(max_f(plane.is_steep ? plane.distance : crossing->distance, 0), ray->length);
    hit->point = v3_add_scaled(ray->origin, ray->direction, hit->distance);
    hit->normal = plane.normal;
    Vec3 weights = v3_abs(crossing->weights);
    hit->barycentric = v3_scale(weights, plane.side / (weights.x + weights.y + weights.z + FLT_MIN));
    hit->feature = crossing->id;
    hit->started_inside = false;
    if (!transform_is_translation(transform)) hit->normal = transform_normal(transform, hit->normal);
}

static bool ray_at_solids(PlacedShape target, const thud_ray *ray, Hit *hit) {
    Hit nearest = {.distance = INFINITY};
    shape_ray_all(THUD_SIMD_SCALAR, target, ray, keep_nearest_part, &nearest);
    if (nearest.distance == INFINITY) return false;
    if (hit) *hit = nearest;
    return true;
}

bool shape_first_hit(thud_simd simd, PlacedShape target, const thud_ray *ray, Hit *hit) {
    if (!shape_has_triangles(target.shape)) return ray_at_solids(target, ray, hit);
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.transform, ray, &own);
    own.any = !hit;
    if (!DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) return false;
    if (hit) hit_from_crossing(target.transform, ray, &own, &crossing, hit);
    return true;
}

void mesh_first_hits(thud_simd simd, PlacedShape target, const thud_ray *rays, uint32_t count, const thud_hit *blank,
                     RayFinds *finds, thud_hit *hits) {
    DISPATCH(simd, mesh_rays)(target, rays, count, !hits, finds);
    if (hits) DISPATCH(simd, describe_ray_hits)(target, rays, finds, blank, hits);
}

// Each search starts just past the last surface: further than rounding can set two triangles of it apart.
static void ray_through_mesh(thud_simd simd, PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.transform, ray, &own);
    while (DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) {
        Hit hit;
        hit_from_crossing(target.transform, ray, &own, &crossing, &hit);
        visit(context, &hit);
        Vec3 size = v3_abs(own.origin);
        for (int k = 0; k < 3; k++) size = v3_max(size, v3_abs(crossing.corners[k]));
        DVec3 face = d3_normalize(d3_area(crossing.corners));
        float steepness = max_f(fabsf((float)d3_dot(face, d3_of(own.direction))), 0.01F * v3_length(own.direction));
        own.start = crossing.distance * (1 + 8 * FLT_EPSILON) + 16 * FLT_EPSILON * v3_max_component(size) / steepness;
    }
}

void shape_ray_all(thud_simd simd, PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    Hit hit;
    switch (shape_category(target.shape)) {
    case SHAPE_TRIANGLES:
        ray_through_mesh(simd, target, ray, visit, context);
        break;
    case SHAPE_COMPOUND:
        ray_at_parts(target, ray, visit, context);
        break;
    case SHAPE_CONVEX:
    case SHAPE_PLANE:
        if (ray_at_solid(target.shape, target.transform, ray, NO_INDEX, &hit)) visit(context, &hit);
        break;
    case SHAPE_INVALID:
        break;
    }
}
