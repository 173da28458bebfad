// The frame of a GLB file, and the tree of nodes, which Assimp follows by recursion without a limit.
#include "base/text.h"
#include "model/model.h"

enum { GLB_JSON_AT = 20 };

static bool find_glb_json(const ModelFile *file, const char **text, size_t *size) {
    const Bytes *bytes = &file->bytes;
    if (strncmp(bytes->data, "glTF", 4) != 0)
        return model_fail(file, "this is no GLB file: it does not start with \"glTF\"");
    uint64_t stated = bytes->size >= GLB_JSON_AT ? little_endian(bytes->data + 8, 4) : GLB_JSON_AT;
    if (stated > bytes->size || bytes->size < GLB_JSON_AT)
        return model_fail(file, "the file is cut off: it has %zu of its %.0f bytes", bytes->size, (double)stated);
    *text = bytes->data + GLB_JSON_AT;
    *size = (size_t)little_endian(bytes->data + 12, 4);
    if (*size > bytes->size - GLB_JSON_AT) return model_fail(file, "the file is damaged: its JSON runs past its end");
    while (*size && !(*text)[*size - 1]) --*size;
    return true;
}

static bool is_index_into(const json_t *index, const json_t *list) {
    return json_is_number(index) && json_number_value(index) >= 0 &&
           json_number_value(index) < (double)json_array_size(list);
}

static bool check_gltf_nodes(const ModelFile *file, const json_t *indices, bool *seen, int depth) {
    const json_t *nodes = json_object_get(file->gltf, "nodes");
    for (size_t i = 0; i < json_array_size(indices); i++) {
        if (depth >= THUD_MAX_MODEL_DEPTH)
            return file_fail(file->error, THUD_ERROR_LIMIT, file->path, "nodes nest more than %d deep",
                             THUD_MAX_MODEL_DEPTH);
        if (!is_index_into(json_array_get(indices, i), nodes))
            return model_fail(file, "the file is damaged: it names a node that it lacks");
        size_t index = (size_t)json_number_value(json_array_get(indices, i));
        if (seen[index]) return model_fail(file, "the file is damaged: node %zu has two parents", index);
        seen[index] = true;
        if (!check_gltf_nodes(file, json_object_get(json_array_get(nodes, index), "children"), seen, depth + 1))
            return false;
    }
    return true;
}

static bool check_gltf_tree(const ModelFile *file) {
    const json_t *scenes = json_object_get(file->gltf, "scenes"), *chosen = json_object_get(file->gltf, "scene");
    if (chosen ? !is_index_into(chosen, scenes) : !json_array_size(scenes))
        return model_fail(file, "the file holds no glTF 2 scene");
    bool *seen = calloc(json_array_size(json_object_get(file->gltf, "nodes")) + 1, sizeof *seen);
    const json_t *roots = json_object_get(json_array_get(scenes, (size_t)json_number_value(chosen)), "nodes");
    bool sound = seen ? check_gltf_nodes(file, roots, seen, 0) : file_fail_memory(file->error, file->path);
    free(seen);
    return sound;
}

bool check_gltf(ModelFile *file) {
    if (file->format == FORMAT_GLTF && !text_decode(&file->bytes, file->path, file->error)) return false;
    const char *text = file->bytes.data;
    size_t size = file->bytes.size;
    if (file->format == FORMAT_GLB && !find_glb_json(file, &text, &size)) return false;
    json_error_t problem = {0};
    file->gltf = json_loadb(text, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    if (file->gltf) return check_gltf_tree(file);
    bool cut = json_error_code(&problem) == json_error_premature_end_of_input;
    return model_fail(file, "the file is %s: line %d: %s", cut ? "cut off" : "no glTF JSON", problem.line,
                      problem.text);
}

// NULL if the index is missing or out of range.
static const json_t *gltf_item(const ModelFile *file, const char *list_key, const json_t *index) {
    const json_t *list = json_object_get(file->gltf, list_key);
    return is_index_into(index, list) ? json_array_get(list, (size_t)json_number_value(index)) : NULL;
}

size_t gltf_triangles_of(const ModelFile *file, const json_t *node) {
    enum { TRIANGLES = 4, STRIP = 5, FAN = 6 };
    const json_t *primitives = json_object_get(gltf_item(file, "meshes", json_object_get(node, "mesh")), "primitives");
    size_t triangles = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i), *corners = json_object_get(primitive, "indices");
        const json_t *stated_mode = json_object_get(primitive, "mode");
        if (!corners) corners = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
        double count = json_number_value(json_object_get(gltf_item(file, "accessors", corners), "count"));
        double mode = stated_mode ? json_number_value(stated_mode) : TRIANGLES;
        if (count < 3 || count > UINT32_MAX) continue;
        triangles += mode == TRIANGLES ? (size_t)count / 3 : mode == STRIP || mode == FAN ? (size_t)count - 2 : 0;
    }
    return triangles;
}
