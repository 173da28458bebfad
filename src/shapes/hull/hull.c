#include "shapes/convex.h"

static Aabb hull_bounds(const Shape *shape, const Transform *transform) {
    const Hull *hull = shape_hull(shape);
    enum { MAX_VERTICES_TRIED = 32 }; // past this, a looser box is the better bargain
    if (hull->vertex_count > MAX_VERTICES_TRIED) return aabb_transformed(hull->geometry.bounds, transform);
    Mat3 axes = scaled_axes(transform);
    Aabb box = aabb_empty();
    for (uint32_t i = 0; i < hull->vertex_count; i++) box = aabb_with_point(box, mat3_apply(&axes, hull->vertices[i]));
    return (Aabb){v3_add(box.min, transform->position), v3_add(box.max, transform->position)};
}

static void hull_triangles(const Shape *shape, TriangleSink *sink) {
    const Hull *hull = shape_hull(shape);
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint32_t *loop = hull->loops + face->first;
        for (uint32_t i = 2; i < face->count; i++)
            emit_flat(sink, hull->vertices[loop[0]], hull->vertices[loop[i - 1]], hull->vertices[loop[i]],
                      face->normal);
    }
}

static RayInterval hull_clip_ray(const Shape *shape, const LocalRay *ray) {
    const Hull *hull = shape_hull(shape);
    RayInterval interval = interval_whole();
    for (uint32_t i = 0; i < hull->face_count && interval.entry <= interval.exit; i++)
        interval_clip(&interval, ray, d3_of(hull->faces[i].normal), (double)hull->faces[i].offset);
    return interval;
}

static void hull_convex(const Shape *shape, Vec3 scale, Convex *convex) {
    const Hull *hull = convex->core = shape_hull(shape);
    convex->scale = scale;
    convex->centre = convex_point(convex, hull->centre);
    convex->inner = hull->inner_radius * v3_min_component(v3_abs(scale));
    convex->outer = hull->outer_radius * v3_max_component(v3_abs(scale));
}

static void hull_wireframe(const Shape *shape, const LineSink *sink) {
    const Hull *hull = shape_hull(shape);
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
        sink->line(sink->context, hull->vertices[edge->from], hull->vertices[edge->to]);
}

static Moments hull_moments(const Shape *shape) { return shape_hull(shape)->moments; }

static float hull_outer_radius(const Hull *hull, Vec3 scale, Vec3 from) {
    float square = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        square = max_f(square, v3_length_squared(v3_sub(v3_mul(hull->vertices[i], scale), from)));
    return sqrtf(square);
}

static float hull_inner_radius(const Hull *hull, Vec3 scale) {
    float radius = FLT_MAX;
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        float depth = v3_dot(face->normal, v3_sub(hull->vertices[hull->loops[face->first]], hull->centre));
        radius = min_f(radius, depth / v3_length(v3_div(face->normal, scale)));
    }
    return max_f(radius, 0);
}

static ShapeRadii hull_radii(const Shape *shape, Vec3 scale, Vec3 from) {
    const Hull *hull = shape_hull(shape);
    return (ShapeRadii){hull_outer_radius(hull, scale, from), hull_inner_radius(hull, v3_abs(scale)), 0};
}

const ShapeType *hull_type(void) {
    static const ShapeType type = {.bounds = hull_bounds,
                                   .triangles = hull_triangles,
                                   .clip_ray = hull_clip_ray,
                                   .convex = hull_convex,
                                   .wireframe = hull_wireframe,
                                   .moments = hull_moments,
                                   .radii = hull_radii};
    return &type;
}
