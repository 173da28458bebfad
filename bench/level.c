#include "level.h"

#include <math.h>
#include <stdlib.h>
#include <thud/io.h>

enum { GROUND_CELLS = 12, PILLAR_SIDES = 12, PILLARS = 4, STAIR_STEPS = 8, CRATES = 7 };

static Level level_with_capacity(size_t vertices, size_t triangles) {
    return (Level){bench_allocate(vertices, sizeof(thud_vec3)), bench_allocate(3 * triangles, sizeof(uint32_t)), 0, 0};
}

void level_free(Level *level) {
    free(level->vertices);
    free(level->indices);
}

static void add_indices(Level *level, size_t a, size_t b, size_t c) {
    uint32_t *next = &level->indices[3 * level->triangle_count++];
    next[0] = (uint32_t)a;
    next[1] = (uint32_t)b;
    next[2] = (uint32_t)c;
}

static void add_ground(Level *level, int cells, float spacing, float height) {
    size_t first = level->vertex_count, row = (size_t)cells + 1;
    for (int j = 0; j <= cells; j++) {
        for (int i = 0; i <= cells; i++) {
            float x = (float)i * spacing, z = (float)j * spacing;
            float y = 0.7F * thud_sin(0.11F * x) * thud_cos(0.13F * z) + 0.3F * thud_sin(0.37F * x + 0.29F * z);
            size_t at = first + (size_t)j * row + (size_t)i;
            level->vertices[level->vertex_count++] = thud_xyz(x, height * y, z);
            if (i == cells || j == cells) continue;
            add_indices(level, at, at + row, at + 1);
            add_indices(level, at + 1, at + row, at + row + 1);
        }
    }
}

// Joins a ring of vertices to the ring that follows it.
static void add_sides(Level *level, size_t first, size_t sides) {
    for (size_t i = 0; i < sides; i++) {
        size_t a = first + i, b = first + (i + 1) % sides;
        add_indices(level, a, b, b + sides);
        add_indices(level, a, b + sides, a + sides);
    }
}

static void add_block(Level *level, thud_vec3 foot, thud_vec3 size, float yaw) {
    size_t first = level->vertex_count;
    thud_quat rotation = thud_quat_about(thud_xyz(0, 1, 0), yaw);
    for (int i = 0; i < 8; i++) {
        thud_vec3 corner = {i % 4 < 2 ? size.x / 2 : -size.x / 2, i < 4 ? 0 : size.y,
                            (i + 1) % 4 < 2 ? size.z / 2 : -size.z / 2};
        level->vertices[level->vertex_count++] = thud_add(foot, thud_rotate(rotation, corner));
    }
    add_sides(level, first, 4);
    add_indices(level, first, first + 2, first + 1);
    add_indices(level, first, first + 3, first + 2);
    add_indices(level, first + 4, first + 5, first + 6);
    add_indices(level, first + 4, first + 6, first + 7);
}

static void add_pillar(Level *level, thud_vec3 foot, float radius, float height) {
    size_t first = level->vertex_count;
    for (int i = 0; i < 2 * PILLAR_SIDES; i++) {
        float angle = (float)(i % PILLAR_SIDES) * 2 * THUD_PI / PILLAR_SIDES;
        thud_vec3 out = {radius * thud_sin(angle), i < PILLAR_SIDES ? 0 : height, radius * thud_cos(angle)};
        level->vertices[level->vertex_count++] = thud_add(foot, out);
    }
    add_sides(level, first, PILLAR_SIDES);
}

static void add_plot(Level *level, thud_vec3 middle, uint64_t *seed) {
    float yaw = bench_random(seed, 0, 1) < 0.5F ? 0 : bench_random(seed, 0, THUD_PI), height = bench_random(seed, 3, 7);
    thud_transform hall = {middle, thud_quat_about(thud_xyz(0, 1, 0), yaw), {1, 1, 1}};
    add_block(level, thud_transform_point(hall, thud_xyz(0, height, 0)), thud_xyz(10, 0.3F, 10), yaw);
    add_block(level, thud_transform_point(hall, thud_xyz(0, 0, -4.8F)), thud_xyz(10, height, 0.4F), yaw);
    add_block(level, thud_transform_point(hall, thud_xyz(-4.8F, 0, 0)), thud_xyz(0.4F, height, 9.2F), yaw);
    add_block(level, thud_transform_point(hall, thud_xyz(4.8F, 0, -2)), thud_xyz(0.4F, height, 5.2F), yaw);
    add_block(level, thud_transform_point(hall, thud_xyz(-3, 0, -3)), thud_xyz(3, 2.3F, 3), yaw);
    for (int i = 0; i < PILLARS; i++)
        add_pillar(level, thud_transform_point(hall, thud_xyz(4.5F - 2.3F * (float)i, 0, 4.5F)), 0.3F, height);
    for (int i = 0; i < STAIR_STEPS; i++)
        add_block(level, thud_transform_point(hall, thud_xyz(-3, 0, -1.3F + 0.4F * (float)i)),
                  thud_xyz(2, 2.1F - 0.2F * (float)i, 0.4F), yaw);
    for (int i = 0; i < CRATES; i++) {
        float x = bench_random(seed, -8, 8), z = bench_random(seed, -8, 8), size = bench_random(seed, 0.7F, 1.4F);
        add_block(level, thud_add(middle, thud_xyz(x, 0, z)), thud_xyz(size, size, size),
                  bench_random(seed, 0, THUD_PI));
    }
}

Level level_town(int plots) {
    size_t triangles = (size_t)plots * (size_t)plots * TOWN_PLOT_TRIANGLES + 48;
    Level level = level_with_capacity(triangles, triangles);
    uint64_t seed = 1;
    float side = (float)(plots * TOWN_PLOT_METRES);
    add_ground(&level, plots * GROUND_CELLS, (float)TOWN_PLOT_METRES / GROUND_CELLS, 0.3F);
    for (int row = 0; row < plots; row++)
        for (int column = 0; column < plots; column++)
            add_plot(&level,
                     thud_xyz(((float)column + 0.5F) * TOWN_PLOT_METRES, -0.3F, ((float)row + 0.5F) * TOWN_PLOT_METRES),
                     &seed);
    for (int end = 0; end < 2; end++) {
        float at = end ? side + 0.5F : -0.5F;
        add_block(&level, thud_xyz(side / 2, -1, at), thud_xyz(side, 12, 1), 0);
        add_block(&level, thud_xyz(at, -1, side / 2), thud_xyz(1, 12, side), 0);
    }
    return level;
}

Level level_hills(int cells) {
    size_t row = (size_t)cells + 1;
    Level level = level_with_capacity(row * row, 2 * row * row);
    add_ground(&level, cells, 1, 4);
    return level;
}

Level level_chosen(const Bench *bench) {
    if (!bench->model) return level_town(10);
    thud_model_def def = thud_model_defaults();
    thud_error error = {0};
    def.scale = bench->model_scale;
    thud_model *model = thud_model_load(bench->model, &def, &error);
    thud_shape shape = model ? thud_model_shape(model, NULL, 0, NULL, &error) : (thud_shape){0};
    bench_require(shape.kind != THUD_SHAPE_NONE, error.message);

    size_t count = thud_shape_triangles(shape, NULL, 0);
    thud_triangle *triangles = bench_allocate(count, sizeof *triangles);
    Level level = level_with_capacity(3 * count, count);
    thud_shape_triangles(shape, triangles, count);
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) level.vertices[level.vertex_count++] = triangles[i].corners[k];
        add_indices(&level, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    free(triangles);
    thud_shape_release(&shape);
    thud_model_destroy(model);
    return level;
}

thud_shape level_shape(const Level *level, const thud_allocator *allocator) {
    thud_mesh_def def = thud_mesh_defaults();
    thud_error error = {0};
    def.vertices = level->vertices;
    def.vertex_count = level->vertex_count;
    def.indices = level->indices;
    def.triangle_count = level->triangle_count;
    thud_shape shape = thud_mesh_create(&def, allocator, &error);
    bench_require(shape.kind != THUD_SHAPE_NONE, error.message);
    return shape;
}

thud_body level_add(thud_world *world, const Level *level) {
    thud_body_def def = thud_body_defaults();
    def.shape = level_shape(level, NULL);
    thud_body body = thud_body_create(world, &def);
    thud_shape_release(&def.shape);
    return body;
}

// A corner, and the two edges from it.
static void triangle_frame(const Level *level, size_t triangle, thud_vec3 frame[3]) {
    for (size_t k = 0; k < 3; k++) frame[k] = level->vertices[level->indices[3 * triangle + k]];
    frame[1] = thud_sub(frame[1], frame[0]);
    frame[2] = thud_sub(frame[2], frame[0]);
}

static size_t first_above(const double *rising, size_t count, double value) {
    size_t low = 0, high = count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rising[middle] > value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

thud_ray *level_rays(const Level *level, size_t count, float length) {
    double *floor_areas = bench_allocate(level->triangle_count, sizeof *floor_areas), total = 0;
    thud_ray *rays = bench_allocate(count, sizeof *rays);
    thud_vec3 frame[3];
    uint64_t seed = 2;
    for (size_t i = 0; i < level->triangle_count; i++) {
        triangle_frame(level, i, frame);
        floor_areas[i] = total += fmaxf(thud_cross(frame[1], frame[2]).y, 0);
    }
    for (size_t i = 0; i < count; i++) {
        triangle_frame(level, first_above(floor_areas, level->triangle_count, total * bench_random(&seed, 0, 1)),
                       frame);
        float u = bench_random(&seed, 0, 1), v = bench_random(&seed, 0, 1);
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        thud_vec3 origin = thud_add(frame[0], thud_add(thud_scale(frame[1], u), thud_scale(frame[2], v)));
        origin.y += bench_random(&seed, 0.2F, 1.5F);
        rays[i] = (thud_ray){origin, bench_direction(&seed), length};
    }
    free(floor_areas);
    return rays;
}
