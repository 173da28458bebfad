// A convex polyhedron.
#ifndef SHAPES_HULL_HULL_H
#define SHAPES_HULL_HULL_H

#include "shapes/type.h"

typedef struct HullFace {
    Vec3 normal;           // outward
    float offset;          // dot(normal, a point on the face)
    uint32_t first, count; // in `loops`
} HullFace;

typedef struct HullEdge {
    uint32_t from, to;
    uint32_t left, right; // faces: the edge runs anticlockwise round `left`
} HullEdge;

// BLOCK vertices or face normals, ready for wide loads. The last block is filled up with copies of the very first.
typedef struct HullBlock {
    float rows[3][BLOCK];
} HullBlock;

// No vertex is further in front of a face than about 1/30,000 of the hull's extent along the face's normal, plus
// the rounding of the given points.
typedef struct Hull {
    thud_geometry geometry;
    uint32_t vertex_count, face_count, edge_count;
    const Vec3 *vertices;
    const HullFace *faces;
    const uint32_t *loops; // each face's vertices, anticlockwise from outside
    const HullEdge *edges;
    const HullBlock *vertex_blocks, *normal_blocks;
    const float *face_offsets; // to go with the normal blocks, and filled up likewise
    const Vec3 *sources;       // points that give this very hull again, for saves
    uint32_t source_count;
    Vec3 centre;                      // of mass
    float inner_radius, outer_radius; // about the centre
    Moments moments;
} Hull;

static inline const Hull *shape_hull(const Shape *s) { return (const Hull *)s->geometry; }

#endif
