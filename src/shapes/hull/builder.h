// The stages of building a hull. The points are rounded onto a grid that fits them closely however thin they are, so
// that which side of a triangle a point is on has an exact answer in 64-bit integers.
#ifndef SHAPES_HULL_BUILDER_H
#define SHAPES_HULL_BUILDER_H

#include "shapes/hull/hull.h"

// Cells along each axis: the most for which a triple product fits.
enum { HULL_GRID = 1 << 20 };

typedef struct GridPoint {
    int32_t at[3];
    uint32_t next_outside; // in the list of a triangle that it is in front of
    uint32_t link;         // each stage's own note on a vertex
} GridPoint;

typedef struct HullTriangle {
    int64_t normal[3];      // outward, and twice the area long
    uint32_t corners[3];    // anticlockwise from outside
    uint32_t neighbours[3]; // past the edge from corner k to corner k + 1
    uint32_t outside;       // the first point of its list, which is the furthest; NO_INDEX for none
    uint32_t face;          // that it is merged into
    bool removed;
} HullTriangle;

// One corner of a face's loop, and the face past the edge that starts there.
typedef struct LoopVertex {
    uint32_t point, beyond;
} LoopVertex;

typedef struct FaceLoop {
    double normal[3]; // on the grid, of any length
    uint32_t first, count;
} FaceLoop;

typedef struct HullBuilder {
    Allocator allocator;
    const Vec3 *given;
    double to_grid[3][3]; // rows: the grid's axes, in cells a metre
    double slack[3];      // cells along each axis: a point that is this near to a face lies in it
    uint32_t start[4];    // a fat tetrahedron
    ARRAY(Vec3) ordered;  // what `given` points to, for a large cloud
    ARRAY(GridPoint) points;
    ARRAY(HullTriangle) triangles;
    ARRAY(FaceLoop) face_loops;
    ARRAY(LoopVertex) corners;
} HullBuilder;

// Each of these gives false if memory runs out.
INTERNAL bool hull_order_points(HullBuilder *builder, uint32_t count);
// From the points to triangles.
INTERNAL bool hull_run_quickhull(HullBuilder *builder);
// From the triangles to face loops.
INTERNAL bool hull_merge_faces(HullBuilder *builder);

static inline double dot_doubles(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross_doubles(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static inline void difference_in_doubles(Vec3 a, Vec3 b, double out[3]) {
    out[0] = (double)a.x - (double)b.x;
    out[1] = (double)a.y - (double)b.y;
    out[2] = (double)a.z - (double)b.z;
}

// How far a point is in front of a triangle, times the length of the triangle's normal.
static inline int64_t height_over_triangle(const HullBuilder *builder, const HullTriangle *triangle, uint32_t point) {
    const int32_t *at = builder->points.items[point].at, *base = builder->points.items[triangle->corners[0]].at;
    const int64_t *normal = triangle->normal;
    return normal[0] * (at[0] - base[0]) + normal[1] * (at[1] - base[1]) + normal[2] * (at[2] - base[2]);
}

// So many cells along each axis, as such a height.
static inline int64_t slack_as_height(const HullTriangle *triangle, const double cells[3]) {
    double slack = 0;
    for (uint32_t k = 0; k < 3; k++) slack += fabs((double)triangle->normal[k]) * cells[k];
    return (int64_t)slack;
}

#endif
