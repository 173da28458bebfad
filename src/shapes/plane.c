// The half-space below y = 0.
#include "shapes/type.h"

// Metres from its origin to the side of the square that stands for a plane.
static const float DRAWN_PLANE_REACH = 1000;

Shape thud_plane(void) { return (Shape){THUD_SHAPE_PLANE, v3_splat(0), NULL}; }

// Where a plane that faces along an axis ends on it, within PLANE_REACH along the other two. Even a quarter turn leaves
// a normal a little slanted.
static float plane_end(float along, float across, float position) {
    float rise = across * (PLANE_REACH + THUD_MAX_COORDINATE) / along;
    return clamp_f(position + rise, -PLANE_REACH, PLANE_REACH);
}

static Aabb plane_bounds(const Shape *shape, const Transform *transform) {
    (void)shape;
    Vec3 normal = plane_normal(transform);
    Aabb box = aabb_from_centre(v3_splat(0), v3_splat(PLANE_REACH));
    Vec3 size = v3_abs(normal), at = transform->position;
    if (size.x > size.y + size.z)
        *(normal.x > 0 ? &box.max.x : &box.min.x) = plane_end(normal.x, size.y + size.z, at.x);
    if (size.y > size.x + size.z)
        *(normal.y > 0 ? &box.max.y : &box.min.y) = plane_end(normal.y, size.x + size.z, at.y);
    if (size.z > size.x + size.y)
        *(normal.z > 0 ? &box.max.z : &box.min.z) = plane_end(normal.z, size.x + size.y, at.z);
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
