// A mesh on its way from a definition to its final layout. Each stage gives false if memory runs out.
#ifndef SHAPES_MESH_BUILDER_H
#define SHAPES_MESH_BUILDER_H

#include "shapes/mesh/layout.h"

// Corner 3t + k belongs to kept triangle t. The edge that starts at a corner has the same number.
typedef struct MeshDraft {
    const thud_mesh_def *def;
    Allocator *allocator;
    Indices kept;         // the index as given of each triangle that has area, and is not a repeat
    Indices vertices;     // at each corner: the first vertex with that position
    ARRAY(Vec3) faces;    // each triangle's unit normal
    ARRAY(uint8_t) folds; // of each edge: its flags, and FOLD_DOUBTFUL
    Indices twins;        // of each edge: the one across a smooth fold, or NO_INDEX
    Indices normals;      // at each corner, packed; FLAT_NORMAL if it is the face's
} MeshDraft;

// The edge is open or sharp, but the surface may go on past it in triangles that don't share its ends.
enum { FOLD_DOUBTFUL = 4 };

static inline uint32_t corner_after(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
static inline uint32_t corner_before(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }
static inline uint32_t given_vertex(const thud_mesh_def *def, uint32_t triangle, uint32_t k) {
    return def->indices ? def->indices[3 * (size_t)triangle + k] : 3 * triangle + k;
}
static inline Vec3 draft_point(const MeshDraft *draft, uint32_t corner) {
    return draft->def->vertices[draft->vertices.items[corner]];
}

// Fills `kept`, `vertices` and `faces`.
INTERNAL bool draft_weld(MeshDraft *draft);
// Fills `folds` and `twins`.
INTERNAL bool draft_find_folds(MeshDraft *draft);
// Fills `normals`.
INTERNAL bool draft_find_normals(MeshDraft *draft);
// Flattens those doubtful edges of the finished mesh that lie on a seam. `order` gives the kept triangle of each id.
INTERNAL void mesh_close_seams(Mesh *mesh, const MeshDraft *draft, const uint32_t *order);

#endif
