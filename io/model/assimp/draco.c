// Hands Assimp a GLB file that holds the one primitive and nothing else.
#include "model/assimp/draco.h"

#include "model/assimp/run.h"

#include <assimp/cimport.h>

static const char DRACO[] = "KHR_draco_mesh_compression";
static const char DRACO_FAILURE[] = "its KHR_draco_mesh_compression can't be decoded, so export it without compression";

// Copies the accessor that `index` names, and gives the copy's index. -1 if there is none.
static json_int_t copy_accessor(const DracoPrimitive *packed, const json_t *index, const char *type, json_t *copies) {
    double place = json_is_number(index) ? json_number_value(index) : -1;
    const json_t *accessor =
        place >= 0 && place <= UINT32_MAX ? json_array_get(packed->accessors, (size_t)place) : NULL;
    double count = json_number_value(json_object_get(accessor, "count"));
    double component = json_number_value(json_object_get(accessor, "componentType"));
    bool suits =
        strcmp(type, "SCALAR") != 0 ? component == 5126 : component == 5121 || component == 5123 || component == 5125;
    if (!suits || !(count >= 1 && count <= 3.0 * THUD_MAX_TRIANGLES)) return -1;
    json_t *copy =
        json_pack("{s:I, s:i, s:s}", "count", (json_int_t)count, "componentType", (int)component, "type", type);
    return json_array_append_new(copies, copy) ? -1 : (json_int_t)json_array_size(copies) - 1;
}

// From malloc; NULL if memory runs out, or the primitive lacks positions or indices.
static char *draco_document(const DracoPrimitive *packed) {
    static const char *const WANTED[][2] = {{"POSITION", "VEC3"}, {"NORMAL", "VEC3"}, {"TEXCOORD_0", "VEC2"}};
    const json_t *draco = json_object_get(json_object_get(packed->primitive, "extensions"), DRACO);
    json_t *accessors = json_array(), *attributes = json_object(), *ids = json_object();
    json_int_t indices = copy_accessor(packed, json_object_get(packed->primitive, "indices"), "SCALAR", accessors);
    bool whole = indices >= 0;
    for (size_t i = 0; i < LENGTH_OF(WANTED); i++) {
        const json_t *id = json_object_get(json_object_get(draco, "attributes"), WANTED[i][0]);
        const json_t *index = json_object_get(json_object_get(packed->primitive, "attributes"), WANTED[i][0]);
        bool known = json_is_number(id) && json_number_value(id) >= 0 && json_number_value(id) <= INT32_MAX;
        json_int_t copy = known ? copy_accessor(packed, index, WANTED[i][1], accessors) : -1;
        if (copy < 0)
            whole &= i > 0;
        else
            whole &= !json_object_set_new(attributes, WANTED[i][0], json_integer(copy)) &&
                     !json_object_set_new(ids, WANTED[i][0], json_integer((json_int_t)json_number_value(id)));
    }
    json_int_t size = (json_int_t)packed->bytes.length;
    json_t *primitive = json_pack("{s:o, s:I, s:{s:{s:i, s:o}}}", "attributes", attributes, "indices", indices,
                                  "extensions", DRACO, "bufferView", 0, "attributes", ids);
    json_t *root =
        json_pack("{s:{s:s}, s:[s], s:[s], s:i, s:[{s:[i]}], s:[{s:i}], s:[{s:[o]}], s:o, s:[{s:i, s:I}], s:[{s:I}]}",
                  "asset", "version", "2.0", "extensionsUsed", DRACO, "extensionsRequired", DRACO, "scene", 0, "scenes",
                  "nodes", 0, "nodes", "mesh", 0, "meshes", "primitives", primitive, "accessors", accessors,
                  "bufferViews", "buffer", 0, "byteLength", size, "buffers", "byteLength", size);
    char *text = whole ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

static char *put_glb_word(char *out, size_t word) {
    for (int i = 0; i < 4; i++) *out++ = (char)(word >> 8 * i);
    return out;
}

static size_t glb_padded(size_t length) { return (length + 3) / 4 * 4; }

static char *put_glb_chunk(char *out, const char *type, Span bytes, char padding) {
    out = put_glb_word(out, glb_padded(bytes.length));
    memcpy(out, type, 4);
    memset(out + 4, padding, glb_padded(bytes.length));
    memcpy(out + 4, bytes.start, bytes.length);
    return out + 4 + glb_padded(bytes.length);
}

bool draco_decode(Import *import, const DracoPrimitive *packed, Surface *surface) {
    enum { GLB_MAGIC = 0x46546C67, GLB_HEADERS = 28 };
    char *document = draco_document(packed);
    if (!document) return import_fail(import, "%s", DRACO_FAILURE);
    size_t size = GLB_HEADERS + glb_padded(strlen(document)) + glb_padded(packed->bytes.length);
    Bytes glb = {import_allocate(import, size, 1), size};
    if (glb.data) {
        char *out = put_glb_word(put_glb_word(put_glb_word(glb.data, GLB_MAGIC), 2), size);
        put_glb_chunk(put_glb_chunk(out, "JSON", span_of(document), ' '), "BIN", packed->bytes, 0);
    }
    free(document);
    const struct aiScene *scene = glb.data ? assimp_run(import, "draco.glb", glb, DRACO_FAILURE) : NULL;
    if (!scene) return false;
    bool added = scene->mNumMeshes == 1 ? assimp_add_mesh(import, scene->mMeshes[0], packed->appearance, surface)
                                        : import_fail(import, "%s", DRACO_FAILURE);
    aiReleaseImport(scene);
    return added;
}
