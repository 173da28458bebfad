#include "shapes/convex.h"

Shape thud_box(float width, float height, float depth) { return (Shape){THUD_SHAPE_BOX, {width, height, depth}, NULL}; }

static Aabb box_local_bounds(const Shape *shape) { return aabb_from_centre(v3_splat(0), v3_scale(shape->size, 0.5F)); }

static bool box_check_size(const Shape *shape, const char *name, thud_error *error) {
    return check_extent(shape->size.x, name, "width", error) && check_extent(shape->size.y, name, "height", error) &&
           check_extent(shape->size.z, name, "depth", error);
}

static Aabb box_bounds(const Shape *shape, const Transform *transform) {
    return aabb_transformed(box_local_bounds(shape), transform);
}

static void box_triangles(const Shape *shape, TriangleSink *sink) {
    Vec3 size = shape->size;
    const Vec3 halves[3] = {{size.x / 2, 0, 0}, {0, size.y / 2, 0}, {0, 0, size.z / 2}};
    for (int axis = 0; axis < 3; axis++) {
        emit_rectangle(sink, halves[axis], halves[(axis + 1) % 3], halves[(axis + 2) % 3]);
        emit_rectangle(sink, v3_negate(halves[axis]), halves[(axis + 2) % 3], halves[(axis + 1) % 3]);
    }
}

static RayInterval box_clip_ray(const Shape *shape, const LocalRay *ray) {
    RayInterval interval = interval_whole();
    for (int side = -1; side <= 1; side += 2) {
        interval_clip(&interval, ray, (DVec3){side, 0, 0}, (double)shape->size.x / 2);
        interval_clip(&interval, ray, (DVec3){0, side, 0}, (double)shape->size.y / 2);
        interval_clip(&interval, ray, (DVec3){0, 0, side}, (double)shape->size.z / 2);
    }
    return interval;
}

// Bits 0, 1 and 2 of a vertex's index are set where x, y and z are positive. Face 2k looks along axis k.
static const Hull *cube_core(void) {
    static const Vec3 vertices[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
    static const HullFace faces[] = {{{1, 0, 0}, 1, 0, 4},   {{-1, 0, 0}, 1, 4, 4}, {{0, 1, 0}, 1, 8, 4},
                                     {{0, -1, 0}, 1, 12, 4}, {{0, 0, 1}, 1, 16, 4}, {{0, 0, -1}, 1, 20, 4}};
    static const uint32_t loops[] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
    static const HullEdge edges[] = {{1, 3, 0, 5}, {3, 7, 0, 2}, {7, 5, 0, 4}, {5, 1, 0, 3},
                                     {0, 4, 1, 3}, {4, 6, 1, 4}, {6, 2, 1, 2}, {2, 0, 1, 5},
                                     {6, 7, 2, 4}, {3, 2, 2, 5}, {0, 1, 3, 5}, {5, 4, 3, 4}};
    static const HullBlock vertex_block = {{{-1, 1, -1, 1, -1, 1, -1, 1, -1, -1, -1, -1, -1, -1, -1, -1},
                                            {-1, -1, 1, 1, -1, -1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1},
                                            {-1, -1, -1, -1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1}}};
    static const HullBlock normal_block = {
        {{1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {0, 0, 1, -1}, {0, 0, 0, 0, 1, -1}}};
    static const float offsets[BLOCK] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    static const Hull cube = {.geometry = {.kind = THUD_SHAPE_BOX, .bounds = {{-1, -1, -1}, {1, 1, 1}}},
                              .vertex_count = 8,
                              .face_count = 6,
                              .edge_count = 12,
                              .vertices = vertices,
                              .faces = faces,
                              .loops = loops,
                              .edges = edges,
                              .vertex_blocks = &vertex_block,
                              .normal_blocks = &normal_block,
                              .face_offsets = offsets};
    return &cube;
}

static void box_convex(const Shape *shape, Vec3 scale, Convex *convex) {
    convex->core = cube_core();
    convex->scale = v3_scale(v3_mul(shape->size, v3_abs(scale)), 0.5F);
    convex->inner = v3_min_component(convex->scale);
    convex->outer = v3_length(convex->scale);
}

static void box_wireframe(const Shape *shape, const LineSink *sink) { emit_box_edges(sink, box_local_bounds(shape)); }

static Moments box_moments(const Shape *shape) {
    double x = (double)shape->size.x, y = (double)shape->size.y, z = (double)shape->size.z;
    return (Moments){.volume = x * y * z, .covariance = {{x * x / 12, 0, 0}, {0, y * y / 12, 0}, {0, 0, z * z / 12}}};
}

static ShapeRadii box_radii(const Shape *shape, Vec3 scale, Vec3 from) {
    Vec3 half = v3_scale(v3_mul(shape->size, v3_abs(scale)), 0.5F);
    return (ShapeRadii){v3_length(v3_add(v3_abs(from), half)), v3_min_component(half), 0};
}

const ShapeType *box_type(void) {
    static const ShapeType type = {.check_size = box_check_size,
                                   .bounds = box_bounds,
                                   .triangles = box_triangles,
                                   .clip_ray = box_clip_ray,
                                   .convex = box_convex,
                                   .wireframe = box_wireframe,
                                   .moments = box_moments,
                                   .radii = box_radii};
    return &type;
}
