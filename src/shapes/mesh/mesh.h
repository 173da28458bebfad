// A triangle mesh or height field, in its own space.
#ifndef SHAPES_MESH_MESH_H
#define SHAPES_MESH_MESH_H

#include "shapes/shape.h"

typedef struct Mesh Mesh;

// How the surface goes on past an edge, as seen from the side on which the corners run anticlockwise.
// It is convex (active) if every neighbour folds away from that side, so one with no neighbour is convex from both.
enum { EDGE_FLAT = 0, EDGE_CONVEX_FRONT = 1, EDGE_CONVEX_BACK = 2, EDGE_OPEN = 3 };

// Up to BLOCK triangles, ready for wide loads. Slots past `count` hold finite numbers.
typedef struct TriangleBlock {
    float corners[3][3][BLOCK]; // corner, axis, slot
    uint32_t ids[BLOCK];        // for mesh_triangle_index and its kin
    uint8_t edges[BLOCK];       // two bits for each edge; edge k runs from corner k to corner k + 1
    uint32_t count;
} TriangleBlock;

// Gives false to stop.
typedef bool (*TriangleVisitor)(void *context, const TriangleBlock *block);

static inline const Mesh *shape_mesh(const Shape *s) { return (const Mesh *)s->geometry; }

// Visits each triangle whose box overlaps `box`, in full blocks but for the last, in an order that is the same on
// every instruction set. Gives false if the visitor stopped it.
INTERNAL bool mesh_visit(thud_simd simd, const Mesh *mesh, Aabb box, TriangleVisitor visit, void *context);

INTERNAL void mesh_triangle_corners(const Mesh *mesh, uint32_t id, Vec3 corners[3]);
// Its place in the order in which the mesh was given.
INTERNAL int32_t mesh_triangle_index(const Mesh *mesh, uint32_t id);

#endif
