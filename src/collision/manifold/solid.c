#include "collision/manifold/solid.h"

// Bits 0, 1 and 2 of a vertex's index are set where x, y and z are positive. Face 2k looks along axis k.
const Hull *cube_core(void) {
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
    static const Hull cube = {.geometry = {.bounds = {{-1, -1, -1}, {1, 1, 1}}},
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

// Its axes are two edges and the normal. They are not square, but its faces' normals come out right.
Solid solid_from_triangle(const Vec3 corners[3], Vec3 normal) {
    static const Vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const HullFace faces[] = {{{0, 0, 1}, 0, 0, 3}, {{0, 0, -1}, 0, 3, 3}};
    static const uint32_t loops[] = {0, 1, 2, 2, 1, 0};
    static const HullBlock vertex_block = {{{0, 1}, {0, 0, 1}, {0}}};
    static const HullBlock normal_block = {{{0}, {0}, {1, -1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}}};
    static const Hull triangle = {.vertex_count = 3,
                                  .face_count = 2,
                                  .vertices = vertices,
                                  .faces = faces,
                                  .loops = loops,
                                  .vertex_blocks = &vertex_block,
                                  .normal_blocks = &normal_block};
    Vec3 u = v3_sub(corners[1], corners[0]), v = v3_sub(corners[2], corners[0]);
    return (Solid){.core = &triangle,
                   .axes = {u, v, normal},
                   .scale = v3_splat(1),
                   .origin = corners[0],
                   .centre = v3_add_scaled(corners[0], v3_add(u, v), 1.0F / 3),
                   .inner = FLT_MAX, // so that the other solid sets the tolerances
                   .outer = sqrtf(max_f(v3_length_squared(u), v3_length_squared(v)))};
}
