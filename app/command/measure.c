#include "command/measure.h"

#include "window/numbers.h"

#include <stdio.h>

// A model outside these sizes, in metres, was probably made in another unit.
#define SMALLEST_LIKELY 4.0f
#define LARGEST_LIKELY 1000.0f
// So was one that is drawn on a grid of whole numbers, and has at least these sizes: a small room of Quake.
#define SMALLEST_MAP_LENGTH 128.0f
#define SMALLEST_MAP_HEIGHT 48.0f

static thud_vec3 corner_of(const thud_node *node, size_t corner) {
    size_t vertex = node->mesh.indices ? node->mesh.indices[corner] : corner;
    return thud_transform_point(node->transform, node->mesh.vertices[vertex]);
}

Measure measure_node(const thud_node *node) {
    Measure measure = {.triangles = node->mesh.triangle_count};
    for (size_t i = 0; i < 3 * measure.triangles; i++) {
        thud_aabb point = {corner_of(node, i), corner_of(node, i)};
        measure.box = i ? aabb_union(measure.box, point) : point;
    }
    return measure;
}

Measure measure_model(const thud_model *model) {
    Measure all = {0};
    const thud_node *node;
    for (size_t i = 0; (node = thud_model_node(model, i)) != NULL; i++) {
        Measure own = measure_node(node);
        if (own.triangles) all.box = all.triangles ? aabb_union(all.box, own.box) : own.box;
        all.triangles += own.triangles;
    }
    return all;
}

// How many of the triangles that are not level rise by a multiple of each grid. A map editor snaps to its grid, which
// is 8 or 16 in Quake's units, and goes down to 1 in Cube's; those who work in centimetres prefer tens.
typedef struct Rises {
    size_t all, ones, eights, tens, below_sixteen;
} Rises;

static bool is_multiple(float length, float grid) {
    return length > grid / 2 && fabsf(remainderf(length, grid)) < 0.01f;
}

static Rises count_rises(const thud_model *model, float scale) {
    Rises rises = {0};
    const thud_node *node;
    for (size_t i = 0; (node = thud_model_node(model, i)) != NULL; i++) {
        for (size_t corner = 0; corner < 3 * node->mesh.triangle_count; corner += 3) {
            float a = corner_of(node, corner).y, b = corner_of(node, corner + 1).y, c = corner_of(node, corner + 2).y;
            float rise = (fmaxf(a, fmaxf(b, c)) - fminf(a, fminf(b, c))) / scale;
            if (rise < 0.01f) continue;
            rises.all++;
            rises.ones += is_multiple(rise, 1);
            rises.eights += is_multiple(rise, 8);
            rises.tens += is_multiple(rise, 10);
            rises.below_sixteen += rise < 15.99f;
        }
    }
    return rises;
}

static const char *advice_if_large(const thud_model *model, float scale, float longest, float height) {
    if (longest < SMALLEST_MAP_LENGTH) return NULL;
    Rises rises = count_rises(model, scale);
    bool on_grid = height >= SMALLEST_MAP_HEIGHT && 3 * rises.ones > rises.all && rises.eights > rises.tens;
    if (on_grid && 2 * rises.eights > rises.all && 2 * rises.below_sixteen < rises.all)
        return "It seems to be in Quake's units, as TrenchBroom exports: try --scale 0.03125.";
    if (on_grid) return "It seems to be in a map editor's units: try --scale 0.125 for Cube's, or 0.03125 for Quake's.";
    if (longest <= LARGEST_LIKELY && (height < SMALLEST_MAP_HEIGHT || 2 * rises.below_sixteen >= rises.all))
        return NULL;
    return "That is huge: try --scale 0.01 for centimetres, 0.0254 for inches, 0.03125 for Quake's units or 0.125 for "
           "Cube's.";
}

bool size_advice(const thud_model *model, float scale, char *advice, size_t capacity) {
    Measure measure = measure_model(model);
    thud_vec3 size = thud_sub(measure.box.max, measure.box.min);
    float longest = fmaxf(size.x, fmaxf(size.y, size.z));
    const char *unit = longest < SMALLEST_LIKELY ? "That is small for a player 1.8 m tall: try a larger --scale."
                                                 : advice_if_large(model, scale, longest, size.y);
    bool on_its_side = size.y > 1.5f * size.z && size.x > 1.5f * size.z;
    if (!measure.triangles || (!unit && !on_its_side)) return false;
    (void)snprintf(advice, capacity, "This model is %.4g m wide, %.4g m high and %.4g m deep.%s%s%s", (double)size.x,
                   (double)size.y, (double)size.z, unit ? " " : "", unit ? unit : "",
                   on_its_side ? " It may be on its side: try --up z." : "");
    return true;
}
