// Where a shape puts the triangles and lines that draw it.
#ifndef SHAPES_TESSELLATE_H
#define SHAPES_TESSELLATE_H

#include "shapes/shape.h"

// Counts every triangle, and keeps those that fit.
typedef struct TriangleSink {
    thud_triangle *triangles;
    size_t capacity, count;
    const thud_part *part; // that is being drawn, or NULL
} TriangleSink;

INTERNAL void emit_triangle(TriangleSink *sink, thud_triangle triangle);
INTERNAL void emit_flat(TriangleSink *sink, Vec3 a, Vec3 b, Vec3 c, Vec3 normal);
// `u` and `v` are half of its sides, and their cross product points out.
INTERNAL void emit_rectangle(TriangleSink *sink, Vec3 centre, Vec3 u, Vec3 v);

typedef struct LineSink {
    void (*line)(const void *context, Vec3 from, Vec3 to);
    const void *context;
} LineSink;

INTERNAL void emit_box_edges(const LineSink *sink, Aabb box);
// From `centre + start`, by way of `centre + middle`, to the opposite side.
INTERNAL void emit_half_circle(const LineSink *sink, Vec3 centre, Vec3 start, Vec3 middle);

#endif
