// What the reader of each format builds: nodes and surfaces, still in the file's own unit and axes.
#ifndef IO_MODEL_IMPORT_H
#define IO_MODEL_IMPORT_H

#include "base/parse.h"
#include "model/model.h"
#include "model/triangulate.h"

typedef struct Vertex {
    thud_vec3 position;
    thud_vec3 normal; // zero if it has none
    thud_uv uv;
    uint32_t joint; // of a skinned glTF mesh: 1 + the number of the glTF node that moves it most
} Vertex;

typedef struct Face {
    uint32_t corners[3];
    uint32_t appearance;
} Face;

// Any number of nodes may share one.
typedef struct Surface {
    ARRAY(Vertex) vertices;
    ARRAY(Face) faces;
    bool has_uvs;
    const thud_node *baked; // the last node that was made of it, and the matrix that its vertices went through
    Affine bake;
} Surface;

typedef struct ImportNode {
    const char *name; // in the model's arena, as the properties are
    size_t parent;
    thud_property properties;
    Surface *surface;
    Affine geometry;     // takes the surface into the node's space
    bool skinned;        // the surface is in the whole file's space already
    NodeDetails details; // whose matrix has the parents applied
} ImportNode;

typedef struct Import {
    const char *path;
    thud_error *error; // never NULL
    thud_model_def def;
    Bytes bytes;
    thud_model *model;
    Arena scratch;
    ARRAY(ImportNode) nodes;
    size_t hidden_count; // at the end of `nodes`
    // These take lengths and axes to Thud's: of the whole file, of each node's own space, and as version 1 saves did.
    Affine to_thud, own_to_thud, v1_to_thud;
    size_t vertex_count, face_count;
    ARRAY(PolygonCorner) corners;
    ARRAY(uint32_t) polygon; // the vertices of the next import_polygon()
    ARRAY(uint32_t) triangles;
} Import;

#define import_fail(import, ...) failed(file_fail((import)->error, THUD_ERROR_DATA, (import)->path, __VA_ARGS__))
#define import_warn(import, ...)                                                                       \
    (warnings_add(&(import)->model->warnings, &(import)->model->arena, (import)->path, __VA_ARGS__) || \
     import_fail_memory(import))

static inline bool import_fail_memory(const Import *import) {
    return failed(file_fail_memory(import->error, import->path));
}

// Each fills the error if it gives NULL or false.
INTERNAL void *import_allocate(Import *import, size_t count, size_t size);
INTERNAL bool import_check_depth(const Import *import, int depth);
// At the origin, and good until the next is added. Its index is the last.
INTERNAL ImportNode *import_node(Import *import, size_t parent, Span name);
INTERNAL bool import_vertex(Import *import, Surface *surface, Vertex vertex);
INTERNAL bool import_triangle(Import *import, Surface *surface, Face face);
// Adds one of the surface's vertices to the polygon in hand.
INTERNAL bool import_corner(Import *import, size_t vertex);
// Cuts that polygon into triangles. A point or a line gives none.
INTERNAL bool import_polygon(Import *import, Surface *surface, uint32_t appearance);
// White, and good until the next is added. Its number is the count of them.
INTERNAL thud_appearance *import_appearance(Import *import, Span name);
// Lists a file that the model names, and gives its path.
INTERNAL const char *import_companion(Import *import, const char *relative);

// Linear blend skinning: the weighted sum of the matrices that move one vertex.
typedef struct Blend {
    Affine sum;
    double weight;
} Blend;

INTERNAL void blend_add(Blend *blend, const Affine *matrix, double weight);
INTERNAL void blend_apply(const Blend *blend, const Affine *unweighted, Vertex *vertex);

// Takes that axis to y.
INTERNAL Affine up_axis_rotation(thud_up up);
// Makes the model's nodes.
INTERNAL bool import_finish(Import *import);

INTERNAL bool read_obj(Import *import);
INTERNAL bool read_gltf(Import *import);
INTERNAL bool read_fbx(Import *import);
INTERNAL bool read_stl(Import *import);
INTERNAL bool read_ply(Import *import);
INTERNAL bool read_with_assimp(Import *import);

#endif
