#include "shapes/convex.h"

const Hull *segment_core(void) {
    static const Vec3 vertices[] = {{0, -1, 0}, {0, 1, 0}};
    static const HullEdge edge = {0, 1, 0, 0};
    static const HullBlock vertex_block = {{{0}, {-1, 1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}, {0}}};
    static const Hull segment = {.geometry = {.bounds = {{0, -1, 0}, {0, 1, 0}}},
                                 .vertex_count = 2,
                                 .edge_count = 1,
                                 .vertices = vertices,
                                 .edges = &edge,
                                 .vertex_blocks = &vertex_block};
    return &segment;
}

static const Hull *triangle_core(void) {
    static const Vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const HullFace faces[] = {{{0, 0, 1}, 0, 0, 3}, {{0, 0, -1}, 0, 3, 3}};
    static const uint32_t loops[] = {0, 1, 2, 2, 1, 0};
    static const HullBlock vertex_block = {{{0, 1}, {0, 0, 1}, {0}}};
    static const HullBlock normal_block = {{{0}, {0}, {1, -1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}}};
    static const float offsets[BLOCK] = {0};
    static const Hull triangle = {.geometry = {.bounds = {{0, 0, 0}, {1, 1, 0}}},
                                  .vertex_count = 3,
                                  .face_count = 2,
                                  .vertices = vertices,
                                  .faces = faces,
                                  .loops = loops,
                                  .vertex_blocks = &vertex_block,
                                  .normal_blocks = &normal_block,
                                  .face_offsets = offsets};
    return &triangle;
}

// Its axes are two edges and the normal. They are not orthogonal, but its faces' normals come out right.
Convex convex_from_triangle(const Vec3 corners[3], Vec3 normal) {
    Vec3 u = v3_sub(corners[1], corners[0]), v = v3_sub(corners[2], corners[0]);
    return (Convex){.core = triangle_core(),
                    .axes = {u, v, normal},
                    .scale = v3_splat(1),
                    .position = corners[0],
                    .centre = v3_add_scaled(corners[0], v3_add(u, v), 1.0F / 3),
                    .inner = FLT_MAX, // so that the other shape sets the tolerances
                    .outer = sqrtf(max_f(v3_length_squared(u), v3_length_squared(v)))};
}

Convex convex_from_corners(const Vec3 *corners, uint32_t count, float radius) {
    Convex convex = convex_from_triangle((Vec3[]){corners[0], corners[count / 2], corners[count - 1]}, v3_splat(0));
    convex.radius = radius;
    convex.outer += radius;
    return convex;
}
