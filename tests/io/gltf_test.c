// glTF's geometry: accessors, compression, instances, morphs, skins and textures.
#include "models.h"

#include <meshoptimizer.h>

// clang-format off
static const float TRIANGLE[3][3] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};

// The one buffer is "data.bin".
static thud_model *open_gltf(const void *bytes, size_t size, const char *rest) {
    static Text text;
    text.size = 0;
    write_bytes("data.bin", bytes, size);
    text_add(&text, JSON({"asset": {"version": "2.0"}, "buffers": [{"uri": "dat%%61.bin", "byteLength": %zu}], %s}), size, rest);
    return open_model(write_text("model.gltf", text.bytes), NULL);
}

static void quantised_and_sparse_accessors_are_read(void **state) {
    (void)state;
    const int16_t data[] = {0, 0, 0, 99, 0, 0, 32767, 99, 5, 5, 5, 99, /* sparse */ 2, 0, -32768, 0, 0, 0};
    thud_model *model = open_gltf(data, sizeof data, JSON(
        "extensionsRequired": ["KHR_mesh_quantization"], "nodes": [{"mesh": 0, "scale": [4, 4, 4]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 24, "byteStride": 8}, {"buffer": 0, "byteOffset": 24, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC3",
                       "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5123},
                                  "values": {"bufferView": 1, "byteOffset": 4}}}]));
    assert_vec3_near(node_corner(thud_model_node(model, 0), 1), thud_xyz(0, 0, 4), 0);
    assert_vec3_near(node_corner(thud_model_node(model, 0), 2), thud_xyz(-4, 0, 0), 0);
    assert_string_equal(thud_model_file(model, 1), "data.bin");
    thud_model_destroy(model);
}

static void meshopt_compression_is_undone(void **state) {
    (void)state;
    unsigned char data[512];
    size_t vertices = meshopt_encodeVertexBuffer(data, 256, TRIANGLE, 3, sizeof *TRIANGLE);
    size_t indices = meshopt_encodeIndexBuffer(data + 256, 256, (const unsigned[]){0, 2, 1}, 3);
    static Text text;
    text_add(&text, JSON(
        "extensionsRequired": ["EXT_meshopt_compression"], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
        "bufferViews": [
            {"buffer": 1, "byteLength": 36, "extensions": {"EXT_meshopt_compression":
                {"buffer": 0, "byteLength": %zu, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}}},
            {"buffer": 1, "byteLength": 6, "extensions": {"EXT_meshopt_compression":
                {"buffer": 0, "byteOffset": 256, "byteLength": %zu, "byteStride": 2, "count": 3, "mode": "TRIANGLES"}}}]),
        vertices, indices);
    memset(data + vertices, 0, 256 - vertices);
    thud_model *model = open_gltf(data, 256 + indices, text.bytes);
    const thud_node *node = thud_model_node(model, 0);
    thud_vec3 a = node_corner(node, 0);
    assert_vec3_near(thud_cross(thud_sub(node_corner(node, 1), a), thud_sub(node_corner(node, 2), a)), thud_xyz(0, -1, 0), 0);
    thud_model_destroy(model);
    data[0] = 0;
    write_bytes("data.bin", data, 256 + indices);
    assert_error(model_error("model.gltf"), THUD_ERROR_DATA, "EXT_meshopt_compression is damaged");
}

static void instances_stand_in_their_nodes_space(void **state) {
    (void)state;
    thud_model *model = open_gltf(TRIANGLE, sizeof TRIANGLE, JSON(
        "nodes": [{"name": "tiles", "mesh": 0, "scale": [10, 1, 10], "translation": [0, 2, 0],
                   "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]));
    assert_int_equal(thud_model_node(model, 0)->mesh.triangle_count, 0);
    for (size_t i = 0; i < 3; i++) {
        thud_vec3 wanted = {10 * TRIANGLE[i][0] + 10, 2, 10 * TRIANGLE[i][2]};
        assert_vec3_near(node_corner(thud_model_node(model, i + 1), 2), wanted, 1e-6F);
    }
    assert_ptr_equal(thud_model_node(model, 1)->mesh.vertices, thud_model_node(model, 3)->mesh.vertices);
    thud_model_destroy(model);
}

// The joint is 5 m up and was bound 1 m up. The mesh's own node and its parent count for nothing.
static void a_skinned_mesh_follows_its_joints_and_morph_weights(void **state) {
    (void)state;
    const float data[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, /* joints */ 0, 0, 0, /* weights */ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0,
                          /* unbind */ 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1};
    thud_model *model = open_gltf(data, sizeof data, JSON(
        "scenes": [{"nodes": [0, 2]}], "skins": [{"joints": [2], "inverseBindMatrices": 3}],
        "nodes": [{"translation": [50, 0, 0], "children": [1]}, {"name": "skin", "mesh": 0, "skin": 0, "scale": [3, 3, 3]},
                  {"translation": [0, 5, 0]}],
        "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2},
                                                      "targets": [{"POSITION": 0}]}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 160}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 1, "type": "MAT4"}]));
    assert_vec3_near(node_corner(thud_model_find(model, "skin"), 2), thud_xyz(1.5F, 4, 0), 1e-5F);
    thud_model_destroy(model);
}

static void a_strip_has_its_texture_and_coordinates(void **state) {
    (void)state;
    const float data[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, /* uv */ 0, 0, 0, 1, 1, 0, 1, 1};
    thud_model *model = open_gltf(data, sizeof data, JSON(
        "nodes": [{"mesh": 0}], "images": [{"uri": "data:image/png;base64,UE5HIQ=="}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1,
                       "extensions": {"KHR_texture_transform": {"scale": [2, 3], "offset": [1, 0]}}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "mode": 5, "material": 0}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}]));
    const thud_node *node = thud_model_node(model, 0);
    assert_memory_equal(node->mesh.indices, ((const uint32_t[]){0, 1, 2, 2, 1, 3}), 6 * sizeof(uint32_t));
    assert_true(node->uvs[3].u == 3 && node->uvs[3].v == 3);
    const thud_appearance *appearance = thud_model_appearance(model, node->appearances[1]);
    assert_int_equal(appearance->texture_size, 4);
    assert_memory_equal(appearance->texture_bytes, "PNG!", 4);
    assert_int_equal(node->mesh.materials[1], 0); // it has no name
    thud_model_destroy(model);
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantised_and_sparse_accessors_are_read),
        cmocka_unit_test(meshopt_compression_is_undone),
        cmocka_unit_test(instances_stand_in_their_nodes_space),
        cmocka_unit_test(a_skinned_mesh_follows_its_joints_and_morph_weights),
        cmocka_unit_test(a_strip_has_its_texture_and_coordinates),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
