// Levels for the benchmark, as plain triangles that any engine can take.
#ifndef BENCH_LEVEL_H
#define BENCH_LEVEL_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Level {
    thud_vec3 *vertices;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} Level;

enum { TOWN_PLOT_METRES = 20, TOWN_PLOT_TRIANGLES = 624 };

// A walled town of `plots` by `plots` squares, from the origin along x and z. Each has uneven ground within 0.3 m of
// y = 0, a hall with pillars and stairs, and crates. Nothing stands within 1 m of a square's border.
Level level_town(int plots);
// Hills of `cells` by `cells` metres, two triangles to each.
Level level_hills(int cells);
// The model file from the command line, or else a town of about 60,000 triangles.
Level level_chosen(const Bench *bench);
void level_free(Level *level);

thud_shape level_shape(const Level *level, const thud_allocator *allocator);
// Adds it as one static body.
thud_body level_add(thud_world *world, const Level *level);

// Rays such as shots and lines of sight: from up to 1.5 m above floors, picked by area, in any direction. For free().
thud_ray *level_rays(const Level *level, size_t count, float length);

#ifdef __cplusplus
}
#endif

#endif
