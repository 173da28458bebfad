// A convex polyhedron.
#ifndef GEOMETRY_HULL_H
#define GEOMETRY_HULL_H

#include "geometry/shape.h"

typedef struct HullFace {
    Vec3 normal;           // outward
    float offset;          // dot(normal, a point on the face)
    uint32_t first, count; // in `loops`
} HullFace;

typedef struct HullEdge {
    uint32_t from, to;
    uint32_t left, right; // faces: the edge runs anticlockwise round `left`
} HullEdge;

typedef struct Hull {
    thud_geometry geometry;
    uint32_t vertex_count, face_count, edge_count;
    const Vec3 *vertices;
    const HullFace *faces;
    const uint32_t *loops; // each face's vertices, anticlockwise from outside
    const HullEdge *edges;
} Hull;

static inline const Hull *shape_hull(const Shape *s) { return (const Hull *)s->geometry; }

#endif
