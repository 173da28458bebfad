// A model, and the stages that read one: check the file, import it through Assimp, convert its nodes.
#ifndef IO_MODEL_MODEL_H
#define IO_MODEL_MODEL_H

#include "base/file.h"
#include "model/affine.h"

#include <assimp/scene.h>
#include <jansson.h>

struct thud_model {
    Arena arena;
    const char *path;
    thud_node *nodes;
    Affine *matrices; // each node's transform, before rounding
    size_t node_count;
    const char **materials; // the name of id i is at i - 1
    uint32_t material_count;
};

typedef enum ModelFormat {
    FORMAT_OTHER,
    FORMAT_OBJ,
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_FBX,
    FORMAT_STL,
    FORMAT_PLY
} ModelFormat;

typedef struct ModelFile {
    const char *path;
    thud_error *error;
    ModelFormat format;
    Bytes bytes;
    json_t *gltf; // the JSON of a glTF or GLB file
} ModelFile;

#define model_fail(file, ...) file_fail((file)->error, THUD_ERROR_DATA, (file)->path, __VA_ARGS__)

static inline uint64_t little_endian(const char *bytes, size_t width) {
    uint64_t number = 0;
    while (width--) number = number << 8 | (unsigned char)bytes[width];
    return number;
}

// By its extension, for the formats that the manual names.
INTERNAL bool path_names_model(const char *path);

// Assimp reads some damaged files in part and without a word, and crashes on others. These refuse them first, and
// turn text into the form that it expects.
INTERNAL bool model_check(ModelFile *file);
INTERNAL bool check_obj(ModelFile *file);
INTERNAL bool check_fbx(ModelFile *file);
INTERNAL bool check_ply(ModelFile *file);
INTERNAL bool check_gltf(ModelFile *file);

// How many triangles a glTF node should have: Assimp drops those with a bad index without a word.
INTERNAL size_t gltf_triangles_of(const ModelFile *file, const json_t *node);

// All triangles, with indices in range. Free it with aiReleaseImport().
INTERNAL const struct aiScene *model_import(const ModelFile *file);
INTERNAL bool model_convert(thud_model *model, const ModelFile *file, const struct aiScene *imported,
                            const thud_model_def *def);

// Copies what Assimp found on a node. False if memory runs out.
INTERNAL bool property_from_metadata(Arena *arena, const struct aiMetadata *metadata, thud_property *property);
INTERNAL double metadata_number(const struct aiMetadata *metadata, const char *key, double fallback);
INTERNAL const char *metadata_text(const struct aiMetadata *metadata, const char *key);

#endif
