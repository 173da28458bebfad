#include "shapes/convex.h"

enum { CYLINDER_SLICES = 32 };

Shape thud_cylinder(float radius, float height) {
    return (Shape){THUD_SHAPE_CYLINDER, {2 * radius, height, 2 * radius}, NULL};
}

static bool cylinder_check_size(const Shape *shape, const char *name, thud_error *error) {
    return check_extent(shape->size.x / 2, name, "radius", error) && check_extent(shape->size.y, name, "height", error);
}

// The radii of its cap along x and z, and half its height.
static Vec3 cylinder_half_size(const Shape *shape, Vec3 scale) {
    return v3_scale(v3_mul(v3(shape->size.x, shape->size.y, shape->size.x), v3_abs(scale)), 0.5F);
}

static Aabb cylinder_bounds(const Shape *shape, const Transform *transform) {
    Mat3 m = mat3_stretched(mat3_from_quat(transform->rotation), cylinder_half_size(shape, transform->scale));
    Vec3 squares = v3_add(v3_mul(m.x, m.x), v3_mul(m.z, m.z));
    Vec3 cap = v3(sqrtf(squares.x), sqrtf(squares.y), sqrtf(squares.z));
    return aabb_from_centre(transform->position, v3_add(cap, v3_abs(m.y)));
}

static Vec3 cylinder_side_normal(uint32_t slice) {
    float angle = (float)(slice % CYLINDER_SLICES) * (2 * THUD_PI / CYLINDER_SLICES);
    return v3(thud_sin(angle), 0, thud_cos(angle));
}

static void cylinder_triangles(const Shape *shape, TriangleSink *sink) {
    Vec3 top = v3(0, shape->size.y / 2, 0), bottom = v3_negate(top);
    float radius = shape->size.x / 2;
    for (uint32_t slice = 0; slice < CYLINDER_SLICES; slice++) {
        Vec3 from = cylinder_side_normal(slice), to = cylinder_side_normal(slice + 1);
        Vec3 a = v3_add_scaled(top, from, radius), b = v3_add_scaled(bottom, from, radius);
        Vec3 c = v3_add_scaled(bottom, to, radius), d = v3_add_scaled(top, to, radius);
        emit_triangle(sink, (thud_triangle){{a, b, c}, {from, from, to}, 0, -1});
        emit_triangle(sink, (thud_triangle){{a, c, d}, {from, to, to}, 0, -1});
        emit_flat(sink, top, a, d, v3(0, 1, 0));
        emit_flat(sink, bottom, c, b, v3(0, -1, 0));
    }
}

static RayInterval cylinder_clip_ray(const Shape *shape, const LocalRay *ray) {
    return interval_in_cylinder(ray, (double)shape->size.x / 2, (double)shape->size.y / 2);
}

static void cylinder_convex(const Shape *shape, Vec3 scale, Convex *convex) {
    Vec3 half = cylinder_half_size(shape, scale);
    convex->core = segment_core();
    convex->scale = v3(0, half.y, 0);
    convex->semi_axes = v3(half.x, 0, half.z);
    convex->curved = true;
    convex->inner = v3_min_component(half);
    convex->outer = v3_length(v3(max_f(half.x, half.z), half.y, 0));
}

static void cylinder_wireframe(const Shape *shape, const LineSink *sink) {
    Vec3 top = v3(0, shape->size.y / 2, 0);
    for (int sign = -1; sign <= 1; sign += 2) {
        Vec3 x = v3((float)sign * shape->size.x / 2, 0, 0), z = v3(0, 0, x.x);
        emit_half_circle(sink, top, x, z);
        emit_half_circle(sink, v3_negate(top), x, z);
        sink->line(sink->context, v3_sub(x, top), v3_add(x, top));
        sink->line(sink->context, v3_sub(z, top), v3_add(z, top));
    }
}

static Moments cylinder_moments(const Shape *shape) {
    double r = (double)shape->size.x / 2, h = (double)shape->size.y;
    return (Moments){.volume = DOUBLE_PI * r * r * h,
                     .covariance = {{r * r / 4, 0, 0}, {0, h * h / 12, 0}, {0, 0, r * r / 4}}};
}

static ShapeRadii cylinder_radii(const Shape *shape, Vec3 scale, Vec3 from) {
    Vec3 half = cylinder_half_size(shape, scale);
    float across = v3_length(v3(from.x, 0, from.z)) + max_f(half.x, half.z);
    return (ShapeRadii){v3_length(v3(across, fabsf(from.y) + half.y, 0)), v3_min_component(half), 0};
}

const ShapeType *cylinder_type(void) {
    static const ShapeType type = {.check_size = cylinder_check_size,
                                   .bounds = cylinder_bounds,
                                   .triangles = cylinder_triangles,
                                   .clip_ray = cylinder_clip_ray,
                                   .convex = cylinder_convex,
                                   .wireframe = cylinder_wireframe,
                                   .moments = cylinder_moments,
                                   .radii = cylinder_radii};
    return &type;
}
