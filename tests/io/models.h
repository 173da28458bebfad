// Small models written in place, and what is measured of them.
#ifndef IO_MODELS_H
#define IO_MODELS_H

#include "files.h"

#include <stdarg.h>

// clang-format off
// Mesh 0 is the triangle (0, 0, 0), (0, 0, 1), (1, 0, 0). Mesh 1 adds one with the indices 0, 1 and 9.
#define GLTF_WITH(nodes) "{" JSON( \
    "asset": {"version": "2.0"}, "scene": 0, "materials": [{"name": "wood"}], \
    "buffers": [{"byteLength": 42, \
        "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAAECAAEJ"}], \
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 6}], \
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, \
                  {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"}, \
                  {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"}], \
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}, \
               {"primitives": [{"attributes": {"POSITION": 0}, "indices": 2}]}],) nodes "}"

// clang-format on

// A text that grows, for files that are made by a loop.
typedef struct Text {
    char bytes[1 << 16];
    size_t size;
} Text;

__attribute__((format(printf, 2, 3))) static inline void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text->size += (size_t)vsnprintf(text->bytes + text->size, sizeof text->bytes - text->size, format, arguments);
    va_end(arguments);
    assert_true(text->size < sizeof text->bytes);
}

// Mesh 0 is a cube of size 1 about the origin, in "cube.bin"; mesh 1 is the same, of the material "glass".
static inline const char *write_cube_gltf(const char *path, const char *rest) {
    struct {
        float corners[8][3];
        uint8_t indices[36];
    } cube = {.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                          2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
    for (int i = 0; i < 24; i++) cube.corners[i / 3][i % 3] = i / 3 >> i % 3 & 1 ? 0.5F : -0.5F;
    write_bytes("cube.bin", &cube, sizeof cube);
    static Text text;
    text.size = 0;
    // clang-format off
    text_add(&text, "{%s %s}", JSON(
        "asset": {"version": "2.0"}, "buffers": [{"byteLength": 132, "uri": "cube.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR"}],
        "materials": [{"name": "glass", "alphaMode": "BLEND",
                       "pbrMetallicRoughness": {"baseColorFactor": [0, 0.5, 1, 0.25]}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
                   {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],), rest);
    // clang-format on
    return write_text(path, text.bytes);
}

// A corner of one of a node's triangles, in the whole model.
static inline thud_vec3 node_corner(const thud_node *node, size_t corner) {
    assert_non_null(node);
    assert_true(corner < 3 * node->mesh.triangle_count);
    return thud_transform_point(node->transform, node->mesh.vertices[node->mesh.indices[corner]]);
}

// The height of the first solid thing below (x, 50, z); -100 if there is none.
static inline float height_in(const thud_scene *scene, float x, float z) {
    thud_hit hit;
    return thud_cast_ray(thud_scene_world(scene), (thud_ray){{x, 50, z}, {0, -1, 0}, 100}, NULL, &hit) ? hit.point.y
                                                                                                       : -100;
}

static inline thud_body_def body_named(const thud_scene *scene, const char *name) {
    thud_body body = thud_scene_find(scene, name);
    if (!body.id) fail_msg("no body is named %s", name);
    return thud_body_get_def(thud_scene_world(scene), body);
}

static inline thud_scene *open_level(const char *path) {
    thud_error error;
    thud_scene *scene = thud_scene_load_model(path, NULL, NULL, &error);
    if (!scene) fail_msg("%s", error.message);
    return scene;
}

static inline void assert_warns(const thud_scene *scene, const char *words) {
    for (size_t i = 0; thud_scene_warning(scene, i); i++)
        if (strstr(thud_scene_warning(scene, i), words)) return;
    fail_msg("no warning holds \"%s\"", words);
}

#endif
