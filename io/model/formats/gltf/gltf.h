// glTF 2.0, as .gltf or .glb: the document, its binary data, and its meshes.
#ifndef IO_MODEL_FORMATS_GLTF_GLTF_H
#define IO_MODEL_FORMATS_GLTF_GLTF_H

#include "base/value.h"
#include "model/import.h"

typedef struct Gltf {
    Import *import;
    Source source;
    Value root, accessors, buffers, views, meshes, nodes, materials, textures, images, skins;
    Span binary; // a GLB's own buffer
    // For each entry of those lists, what has been made of it so far.
    Span *buffer_bytes, *view_bytes, *image_bytes;
    Surface **surfaces;
    uint32_t *appearances;
    Affine *matrices;  // of every node, in the scene or not, with its parents applied
    size_t *parents;   // NO_NODE for none
    size_t byte_count; // of all that has been read, which bounds an accessor that has no data
} Gltf;

// Elements of `width` numbers each. An absent one has a count of zero.
typedef struct Accessor {
    const char *data;
    size_t count, stride, width;
    Scalar type;
    double divisor; // other than 1 for normalised integers
} Accessor;

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

// Leaves the result as it is if the key is absent.
INTERNAL bool gltf_read_size(const Value *object, const char *key, size_t *size);

// Decodes a "data:" URI into the scratch arena, or else gives the path of the file.
INTERNAL bool gltf_resolve_uri(Gltf *gltf, const Value *uri, Span *bytes, const char **path);
INTERNAL bool gltf_view(Gltf *gltf, const Value *index, Span *bytes);
INTERNAL bool gltf_accessor(Gltf *gltf, const Value *index, size_t width, Accessor *accessor);
INTERNAL void accessor_read(const Accessor *accessor, size_t element, double *numbers);

// How a primitive's material wants its texture coordinates.
typedef struct GltfMaterial {
    uint32_t appearance;
    size_t uv_set;
    Affine uv_transform;
} GltfMaterial;

INTERNAL bool gltf_material(Gltf *gltf, const Value *index, GltfMaterial *material);
// The mesh that an index names, as `node` morphs and skins it. `node` may be NULL.
INTERNAL bool gltf_surface(Gltf *gltf, const Value *index, const Value *node, Surface **surface);

#endif
