// Capsules, and spheres as capsules of no length.
#include "base/error.h"
#include "shapes/convex.h"

enum { BALL_SLICES = 24, BALL_RINGS = 12 };

Shape thud_sphere(float radius) { return (Shape){THUD_SHAPE_SPHERE, v3_splat(2 * radius), NULL}; }
Shape thud_capsule(float radius, float height) {
    return (Shape){THUD_SHAPE_CAPSULE, {2 * radius, height, 2 * radius}, NULL};
}

static bool sphere_check_size(const Shape *shape, const char *name, thud_error *error) {
    return check_extent(shape->size.x / 2, name, "radius", error);
}

static bool capsule_check_size(const Shape *shape, const char *name, thud_error *error) {
    Vec3 size = shape->size;
    if (!check_extent(size.x / 2, name, "radius", error) || !check_extent(size.y, name, "height", error)) return false;
    return size.y >= size.x ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "%s has a height of %g, but that includes both round ends, so must be at least twice the "
                  "radius of %g",
                  name, (double)size.y, (double)size.x / 2);
}

static Aabb capsule_bounds(const Shape *shape, const Transform *transform) {
    Mat3 m = scaled_axes(transform);
    float radius = shape->size.x / 2;
    Vec3 ball = v3_splat(fabsf(transform->scale.x));
    if (!scale_is_uniform(transform->scale))
        ball = v3(v3_length(v3(m.x.x, m.y.x, m.z.x)), v3_length(v3(m.x.y, m.y.y, m.z.y)),
                  v3_length(v3(m.x.z, m.y.z, m.z.z)));
    return aabb_from_centre(transform->position,
                            v3_add_scaled(v3_scale(ball, radius), v3_abs(m.y), shape_half_length(shape)));
}

// Rings count from the top, and the equator is two of them, with a capsule's straight part between.
static void capsule_vertex(const Shape *shape, int ring, int slice, Vec3 *point, Vec3 *normal) {
    bool upper = ring <= BALL_RINGS / 2;
    float from_pole = (float)(upper ? ring : BALL_RINGS + 1 - ring) * (THUD_PI / BALL_RINGS);
    float around = (float)(slice % BALL_SLICES) * (2 * THUD_PI / BALL_SLICES), out = thud_sin(from_pole);
    float rise = ring == BALL_RINGS / 2 || ring == BALL_RINGS / 2 + 1 ? 0 : thud_cos(from_pole), sign = upper ? 1 : -1;
    *normal = v3(out * thud_sin(around), sign * rise, out * thud_cos(around));
    *point = v3_add_scaled(v3(0, sign * shape_half_length(shape), 0), *normal, shape->size.x / 2);
}

static void capsule_triangles(const Shape *shape, TriangleSink *sink) {
    for (int ring = 0; ring <= BALL_RINGS; ring++) {
        if (ring == BALL_RINGS / 2 && shape_half_length(shape) == 0) continue;
        for (int slice = 0; slice < BALL_SLICES; slice++) {
            Vec3 p[4], n[4];
            for (int k = 0; k < 4; k++) capsule_vertex(shape, ring + (k == 1 || k == 2), slice + k / 2, &p[k], &n[k]);
            if (ring < BALL_RINGS) emit_triangle(sink, (thud_triangle){{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, 0, -1});
            if (ring > 0) emit_triangle(sink, (thud_triangle){{p[0], p[2], p[3]}, {n[0], n[2], n[3]}, 0, -1});
        }
    }
}

static RayInterval sphere_clip_ray(const Shape *shape, const LocalRay *ray) {
    return interval_in_sphere(ray->origin, ray->direction, (double)shape->size.x / 2);
}

static RayInterval capsule_clip_ray(const Shape *shape, const LocalRay *ray) {
    double radius = (double)shape->size.x / 2, half_length = (double)shape_half_length(shape);
    RayInterval whole = interval_in_cylinder(ray, radius, half_length);
    for (int end = -1; end <= 1; end += 2) {
        DVec3 origin = {ray->origin.x, ray->origin.y - end * half_length, ray->origin.z};
        RayInterval cap = interval_in_sphere(origin, ray->direction, radius);
        if (cap.entry < whole.entry) {
            whole.entry = cap.entry;
            whole.normal = cap.normal;
        }
        if (cap.exit > whole.exit) whole.exit = cap.exit;
    }
    return whole;
}

static void capsule_convex(const Shape *shape, Vec3 scale, Convex *convex) {
    Vec3 radii = v3_scale(v3_abs(scale), shape->size.x / 2);
    convex->core = segment_core();
    convex->scale = v3(0, shape_half_length(shape) * fabsf(scale.y), 0);
    convex->curved = !scale_is_uniform(scale);
    if (convex->curved)
        convex->semi_axes = radii;
    else
        convex->radius = radii.x;
    convex->inner = v3_min_component(radii);
    convex->outer = v3_max_component(radii) + convex->scale.y;
}

static void capsule_wireframe(const Shape *shape, const LineSink *sink) {
    float radius = shape->size.x / 2, half_length = shape_half_length(shape);
    for (int end = -1; end <= 1; end += 2) {
        float side = (float)end * radius;
        Vec3 centre = v3(0, (float)end * half_length, 0), x = v3(side, 0, 0), y = v3(0, side, 0), z = v3(0, 0, side);
        emit_half_circle(sink, centre, x, y);
        emit_half_circle(sink, centre, z, y);
        emit_half_circle(sink, centre, x, z);
        if (half_length == 0) continue;
        emit_half_circle(sink, centre, x, v3_negate(z));
        sink->line(sink->context, v3_sub(x, centre), v3_add(x, centre));
        sink->line(sink->context, v3_sub(z, centre), v3_add(z, centre));
    }
}

// A cylinder between two hemispheres, whose centres of mass are 3/8 of the radius from its ends.
static Moments capsule_moments(const Shape *shape) {
    double r = (double)shape->size.x / 2, h = (double)shape_half_length(shape);
    double ball = 4 * DOUBLE_PI * r * r * r / 3, tube = 2 * DOUBLE_PI * r * r * h, volume = ball + tube;
    double across = r * r * (ball / 5 + tube / 4) / volume;
    double along = (ball * (r * r / 5 + 3 * r * h / 4 + h * h) + tube * h * h / 3) / volume;
    return (Moments){.volume = volume, .covariance = {{across, 0, 0}, {0, along, 0}, {0, 0, across}}};
}

static ShapeRadii capsule_radii(const Shape *shape, Vec3 scale, Vec3 from) {
    Vec3 size = v3_abs(scale), end = v3(0, shape_half_length(shape) * size.y, 0);
    float radius = shape->size.x / 2, least = radius * v3_min_component(size);
    return (ShapeRadii){v3_length(v3_add(v3_abs(from), end)) + radius * v3_max_component(size),
                        min_f(radius * min_f(size.x, size.z), least + end.y), least};
}

const ShapeType *sphere_type(void) {
    static const ShapeType type = {.check_size = sphere_check_size,
                                   .bounds = capsule_bounds,
                                   .triangles = capsule_triangles,
                                   .clip_ray = sphere_clip_ray,
                                   .convex = capsule_convex,
                                   .wireframe = capsule_wireframe,
                                   .moments = capsule_moments,
                                   .radii = capsule_radii};
    return &type;
}

const ShapeType *capsule_type(void) {
    static const ShapeType type = {.check_size = capsule_check_size,
                                   .bounds = capsule_bounds,
                                   .triangles = capsule_triangles,
                                   .clip_ray = capsule_clip_ray,
                                   .convex = capsule_convex,
                                   .wireframe = capsule_wireframe,
                                   .moments = capsule_moments,
                                   .radii = capsule_radii};
    return &type;
}
