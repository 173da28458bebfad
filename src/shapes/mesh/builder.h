// A mesh on its way from a definition to its final layout. Each stage gives false if memory runs out.
#ifndef SHAPES_MESH_BUILDER_H
#define SHAPES_MESH_BUILDER_H

#include "shapes/mesh/layout.h"

// Corner 3t + k belongs to kept triangle t. The edge that starts at a corner has the same number.
typedef struct MeshBuilder {
    const thud_mesh_def *def;
    Allocator *allocator;
    Indices kept;              // the index as given of each triangle that has area, and is not a repeat
    Indices vertices;          // at each corner: the first vertex with that position
    ARRAY(Vec3) faces;         // each triangle's unit normal
    ARRAY(uint8_t) edge_flags; // of each edge: its flags, those that it gives its triangle, and EDGE_MAY_BE_SEAM
    Indices twins;             // of each edge: the one across a smooth fold, or NO_INDEX
    Indices normals;           // at each corner, packed; FLAT_NORMAL if it is the face's
} MeshBuilder;

// The edge is open or sharp, but the surface may go on past it in triangles that don't share its ends.
enum { EDGE_MAY_BE_SEAM = 4 };

static inline uint32_t corner_after(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline uint32_t corner_before(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }
static inline uint32_t given_vertex(const thud_mesh_def *def, uint32_t triangle, uint32_t k) {
    return def->indices ? def->indices[3 * (size_t)triangle + k] : 3 * triangle + k;
}
static inline Vec3 builder_point(const MeshBuilder *builder, uint32_t corner) {
    return builder->def->vertices[builder->vertices.items[corner]];
}

// Fills `kept`, `vertices` and `faces`.
INTERNAL bool mesh_weld(MeshBuilder *builder);
// Fills `edge_flags` and `twins`.
INTERNAL bool mesh_find_active_edges(MeshBuilder *builder);
// Fills `normals`.
INTERNAL bool mesh_find_normals(MeshBuilder *builder);
// Flattens those doubtful edges of the finished mesh that lie on a seam. `order` gives the kept triangle of each id.
INTERNAL void mesh_close_seams(Mesh *mesh, const MeshBuilder *builder, const uint32_t *order);

#endif
