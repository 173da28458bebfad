// A model, as the rest of libthud-io sees it.
#ifndef IO_MODEL_MODEL_H
#define IO_MODEL_MODEL_H

#include "base/file.h"
#include "model/affine.h"

#include <jansson.h>

#define NO_NODE SIZE_MAX

typedef struct NodeRange {
    size_t first, count;
} NodeRange;

// What a node has beyond its public members.
typedef struct NodeDetails {
    Affine matrix;               // its transform, before rounding
    Affine rest;                 // the shear or extreme scale that comes before it, and is in the vertices
    bool vanishes;               // it is scaled to nothing
    bool is_piece;               // no object to the artist, but a piece of its parent
    const uint32_t *joints;      // for each triangle of a skinned mesh, its first vertex's `joint`
    json_t *physics;             // its KHR_physics_rigid_bodies, or NULL
    NodeRange collider, trigger; // the hidden nodes that hold the triangles which that names
} NodeDetails;

struct thud_model {
    Arena arena;
    const char *path;
    thud_node *nodes; // hidden ones follow the last
    NodeDetails *details;
    size_t node_count;
    bool names_are_lists; // each word of a node's name is a group's name too
    ARRAY(thud_appearance) appearances;
    Texts materials; // the name of id i is at i - 1
    Texts files, warnings;
    thud_transform v1_space; // see thud_mesh_def
    // For a glTF file with physics.
    json_t *gltf;
    size_t *gltf_nodes; // each one's place in `nodes`, or NO_NODE
    Affine to_thud;     // the scale and up axis that were asked for
};

static inline size_t node_index(const thud_model *model, const thud_node *node) {
    return node ? (size_t)(node - model->nodes) : NO_NODE;
}

// Whether `name` is one of the words of `list`.
INTERNAL bool name_lists(const char *list, const char *name);
// By its extension, for the formats that the manual names.
INTERNAL bool path_names_model(const char *path);

#endif
