// The half-space below y = 0.
#include "shapes/type.h"

// Metres from its origin to the side of the square that stands for a plane.
static const float DRAWN_PLANE_REACH = 1000;

Shape thud_plane(void) { return (Shape){THUD_SHAPE_PLANE, v3_splat(0), NULL}; }

static Aabb plane_bounds(const Shape *shape, const Transform *transform) {
    (void)shape;
    Vec3 normal = plane_normal(transform);
    Aabb box = aabb_from_centre(v3_splat(0), v3_splat(PLANE_REACH));
    if (normal.y == 0 && normal.z == 0) *(normal.x > 0 ? &box.max.x : &box.min.x) = transform->position.x;
    if (normal.x == 0 && normal.z == 0) *(normal.y > 0 ? &box.max.y : &box.min.y) = transform->position.y;
    if (normal.x == 0 && normal.y == 0) *(normal.z > 0 ? &box.max.z : &box.min.z) = transform->position.z;
    return box;
}

static void plane_triangles(const Shape *shape, TriangleSink *sink) {
    (void)shape;
    emit_rectangle(sink, v3_splat(0), v3(0, 0, DRAWN_PLANE_REACH), v3(DRAWN_PLANE_REACH, 0, 0));
}

static RayInterval plane_clip_ray(const Shape *shape, const LocalRay *ray) {
    (void)shape;
    RayInterval interval = interval_whole();
    interval_clip(&interval, ray, (DVec3){0, 1, 0}, 0);
    return interval;
}

const ShapeType *plane_type(void) {
    static const ShapeType type = {.bounds = plane_bounds, .triangles = plane_triangles, .clip_ray = plane_clip_ray};
    return &type;
}
