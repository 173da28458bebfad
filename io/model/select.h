// Parts of a model: which nodes and materials a selection keeps, and their triangles as one shape.
#ifndef IO_MODEL_SELECT_H
#define IO_MODEL_SELECT_H

#include "model/model.h"

// What to make of triangles: a mesh, a hull, or a compound that follows them.
typedef struct MeshUse {
    thud_shape_kind kind;
    float tolerance;    // of a compound; zero is the default
    uint32_t max_parts; // likewise
} MeshUse;

typedef struct Selected {
    bool *nodes;    // those that are kept
    bool *hidden;   // for each appearance's number, whether it is left out
    size_t root;    // NO_NODE for the whole model
    Affine to_root; // from the whole model's space
} Selected;

// The message for an entry that matches nothing starts with "without[i]".
INTERNAL bool select_parts(const thud_model *model, const thud_selection *selection, Arena *arena, Selected *selected,
                           thud_error *error);
// Takes a node's vertices into the selection's space.
INTERNAL Affine selected_matrix(const thud_model *model, const Selected *selected, size_t node);
INTERNAL thud_shape selected_shape(const thud_model *model, const Selected *selected, MeshUse use,
                                   const thud_allocator *allocator, thud_error *error);

// Triangles gathered from several places. A mesh takes normals for all its vertices or for none.
typedef struct Soup {
    Arena arena;
    ARRAY(thud_vec3) vertices, normals;
    ARRAY(uint32_t) indices, materials;
} Soup;

// These give false if memory runs out. `hidden` may be NULL.
INTERNAL bool soup_add_node(Soup *soup, const thud_node *node, const Affine *matrix, const bool *hidden);
INTERNAL bool soup_add_shape(Soup *soup, thud_shape shape, const Affine *matrix, uint32_t material);
INTERNAL thud_mesh_def soup_mesh(const Soup *soup);
INTERNAL thud_shape mesh_shape(const thud_mesh_def *mesh, MeshUse use, const thud_allocator *allocator,
                               thud_error *error);

#endif
