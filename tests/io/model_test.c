#include "models.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>

// clang-format off
static const char LEVEL_GLTF[] = GLTF_WITH(JSON(
    "scenes": [{"nodes": [0, 1]}],
    "nodes": [
        {"name": "floor", "mesh": 0, "scale": [10, 1, 10]},
        {"name": "wing", "translation": [2, 3, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [2, 3]},
        {"name": "door", "mesh": 0, "translation": [-2, 0, 0], "scale": [-2, 1, 2],
         "extras": {"speed": 1.5, "locked": true, "key": "red", "axis": [0, 1, 0], "on": {"open": "creak"}}},
        {"name": "spawn", "translation": [0, 1, 5]}]));

// Terraces at y = 0, 1, 2 and 3 along x, whose materials alternate.
static const char TERRACES_OBJ[] =
    "mtllib gone.mtl\n"
    "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 1 0\nv 1 1 1\nv 2 1 0\nv 2 2 0\nv 2 2 1\nv 3 2 0\nv 3 3 0\nv 3 3 1\nv 4 3 0\n"
    "o steps\nusemtl stone\nf 1 2 3\nusemtl grass\nf 4 5 6\nusemtl stone\nf 7 8 9\no top\nusemtl grass\nf 10 11 12\n";
// clang-format on

static void nodes_have_names_transforms_and_properties(void **state) {
    (void)state;
    thud_model *model = open_model(write_text("level.gltf", LEVEL_GLTF), NULL);
    const thud_node *door = thud_model_find(model, "door"), *spawn = thud_model_find(model, "spawn");
    assert_string_equal(door->parent->name, "wing");
    assert_null(thud_model_find(model, "window"));
    assert_null(thud_model_node(model, 5));
    assert_int_equal(spawn->mesh.triangle_count, 0);
    assert_vec3_near(spawn->transform.position, thud_xyz(7, 4, 0), 1e-5F);
    assert_vec3_near(thud_rotate(spawn->transform.rotation, thud_xyz(0, 0, -1)), thud_xyz(-1, 0, 0), 1e-5F);

    assert_int_equal(door->mesh.triangle_count, 1);
    assert_vec3_near(door->transform.scale, thud_xyz(-2, 1, 2), 1e-5F);
    assert_vec3_near(thud_transform_point(door->transform, door->mesh.vertices[2]), thud_xyz(2, 3, 4), 1e-5F);
    assert_string_equal(thud_model_material(model, door->mesh.materials[0]), "wood");
    assert_null(thud_model_material(model, 0));

    const thud_property *custom = &door->properties;
    assert_near(thud_property_number(custom, "speed", 0), 1.5, 0);
    assert_near(thud_property_number(custom, "locked", 0), 1, 0);
    assert_near(thud_property_number(custom, "key", -1), -1, 0);
    assert_string_equal(thud_property_text(custom, "key", ""), "red");
    assert_string_equal(thud_property_text(thud_property_find(custom, "on"), "open", ""), "creak");
    assert_vec3_near(thud_property_vec3(custom, "axis", thud_xyz(0, 0, 0)), thud_xyz(0, 1, 0), 0);
    assert_int_equal(spawn->properties.count, 0);

    assert_near(model_hit_below(model, NULL, 2.5F, 2.5F).point.y, 3, 1e-5);
    assert_near(model_hit_below(model, door->parent, 2.5F, 2.5F).point.y, 0, 1e-5);
    thud_model_destroy(model);
}

static void shear_goes_into_the_vertices(void **state) {
    (void)state;
    // clang-format off
    thud_model *model = open_model(write_text("sheared.gltf", GLTF_WITH(JSON(
        "scenes": [{"nodes": [0]}],
        "nodes": [{"scale": [3, 1, 1], "children": [1]},
                  {"name": "slant", "mesh": 0, "rotation": [0, 0.38268343, 0, 0.92387953]}]))), NULL);
    // clang-format on
    const thud_node *node = thud_model_find(model, "slant");
    float half = sqrtf(0.5F);
    assert_vec3_near(thud_transform_point(node->transform, node->mesh.vertices[1]), thud_xyz(3 * half, 0, half), 1e-5F);
    assert_vec3_near(thud_transform_point(node->transform, node->mesh.vertices[2]), thud_xyz(3 * half, 0, -half),
                     1e-5F);
    thud_model_destroy(model);
}

static void scale_and_up_axis_apply_to_nodes_and_meshes(void **state) {
    (void)state;
    thud_model_def def = thud_model_defaults();
    def.scale = 0.5F, def.up = THUD_UP_Z;
    thud_model *model = open_model(write_text("level.gltf", LEVEL_GLTF), &def);
    assert_vec3_near(thud_model_find(model, "spawn")->transform.position, thud_xyz(3.5F, 0, -2), 1e-5F);
    const thud_node *floor = thud_model_find(model, "floor");
    assert_near(floor->transform.rotation.w, 1, 0);
    assert_vec3_near(thud_transform_point(floor->transform, floor->mesh.vertices[1]), thud_xyz(0, 5, 0), 1e-5F);
    thud_model_destroy(model);

    thud_error error;
    def.scale = 0;
    assert_null(thud_model_load("level.gltf", &def, &error));
    assert_error(error, THUD_ERROR_ARGUMENT, "scale is 0");
}

static void assert_is_terraces(const char *path, bool in_order, bool has_materials) {
    // Assimp marks the FBX files that it writes as centimetres.
    thud_model_def def = thud_model_defaults();
    def.scale = strstr(path, ".fbx") ? 100 : 1;
    thud_model *model = open_model(path, &def);
    for (int i = 0; i < 4; i++) {
        thud_hit hit = model_hit_below(model, NULL, (float)i + 0.25F, 0.25F);
        assert_near(hit.distance, 50 - i, 1e-5);
        if (in_order) assert_int_equal(hit.triangle, i);
        if (has_materials) assert_string_equal(thud_model_material(model, hit.material), i % 2 ? "grass" : "stone");
    }
    thud_model_destroy(model);
}

static void triangles_count_in_file_order_whatever_the_materials(void **state) {
    (void)state;
    assert_is_terraces(write_text("terraces.obj", TERRACES_OBJ), true, true);
}

static const struct {
    const char *format, *path;
    bool has_materials;
} EXPORTS[] = {{"gltf2", "out.gltf", true},   {"glb2", "out.glb", true},     {"fbx", "binary.fbx", true},
               {"fbxa", "text.fbx", true},    {"stlb", "binary.stl", false}, {"stl", "text.stl", false},
               {"plyb", "binary.ply", false}, {"ply", "text.ply", false}};
enum { EXPORT_COUNT = sizeof EXPORTS / sizeof *EXPORTS };

static void export_terraces(void) {
    const struct aiScene *scene = aiImportFile(write_text("terraces.obj", TERRACES_OBJ), 0);
    assert_non_null(scene);
    for (size_t i = 0; i < EXPORT_COUNT; i++)
        assert_int_equal(aiExportScene(scene, EXPORTS[i].format, EXPORTS[i].path, 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
}

static void every_format_gives_the_same_level(void **state) {
    (void)state;
    export_terraces();
    for (size_t i = 0; i < EXPORT_COUNT; i++) assert_is_terraces(EXPORTS[i].path, false, EXPORTS[i].has_materials);
}

static void other_formats_load_through_assimp(void **state) {
    (void)state;
    const struct aiScene *scene = aiImportFile(write_text("terraces.obj", TERRACES_OBJ), 0);
    assert_int_equal(aiExportScene(scene, "collada", "out.dae", 0), aiReturn_SUCCESS);
    aiReleaseImport(scene);
    assert_is_terraces("out.dae", false, true);
    assert_error(model_error(write_text("words.dae", "hello")), THUD_ERROR_DATA, "export it as glTF");
}

static void a_file_that_is_cut_off_is_refused(void **state) {
    (void)state;
    static char bytes[1 << 16];
    export_terraces();
    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        size_t size = read_bytes(EXPORTS[i].path, bytes, sizeof bytes);
        for (size_t part = 1; part < 20; part++) {
            thud_error error = model_error(write_bytes(EXPORTS[i].path, bytes, size * part / 20));
            assert_error(error, THUD_ERROR_DATA, "cut off");
            assert_error(error, THUD_ERROR_DATA, EXPORTS[i].path);
        }
    }
    assert_error(model_error(write_text("cut.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 3")), THUD_ERROR_DATA,
                 "line 5: a face has 2 corners, so the file is cut off");
    assert_error(model_error(write_text("cut.obj", "v 0 0 0\nv 1 0")), THUD_ERROR_DATA, "cut off");
}

static void replace_once(char *text, const char *after, const char *old, char digit) {
    char *found = strstr(strstr(text, after), old);
    assert_non_null(found);
    found[strlen(old) - 1] = digit;
}

static void an_fbx_states_its_unit_and_up_axis(void **state) {
    (void)state;
    static char text[1 << 16];
    export_terraces();
    read_bytes("text.fbx", text, sizeof text);
    replace_once(text, "\"UpAxis\"", ", 1", '2');
    replace_once(text, "\"UnitScaleFactor\"", ", 1", '5');
    thud_model *model = open_model(write_text("turned.fbx", text), NULL);
    thud_shape shape = thud_model_shape(model, NULL, 0, NULL, NULL);
    thud_aabb bounds = thud_shape_bounds(shape, thud_transform_at(thud_xyz(0, 0, 0)));
    assert_vec3_near(bounds.min, thud_xyz(0, 0, -0.15F), 1e-6F);
    assert_vec3_near(bounds.max, thud_xyz(0.2F, 0.05F, 0), 1e-6F);
    thud_shape_release(&shape);
    thud_model_destroy(model);
}

static void a_wrong_file_is_refused_with_the_cause(void **state) {
    (void)state;
    // clang-format off
    static const char *const CASES[][3] = {
        {"empty.obj", "", "empty"},
        {"notes.txt", "v 0 0 0", "extension"},
        {"words.obj", "hello, world\n", "no triangles"},
        {"words.glb", "hello, world\n", "no GLB"},
        {"words.gltf", "hello, world\n", "no glTF"},
        {"words.stl", "hello, world\n", "no STL"},
        {"words.ply", "hello, world\n", "no PLY"},
        {"words.fbx", "hello, world\n", "no FBX"},
        {"old.fbx", "; FBX 6.1.0 project file\n", "FBX 6.1, an old format that Thud does not read: export it as"},
        {"old.gltf", JSON({"asset": {"version": "1.0"}, "nodes": {}}), "glTF 1.0, which Thud does not read"},
        {"level.blend", "BLENDER-v304", "Blender's own format (.blend), which Thud does not read: export it as glTF"},
        {"new.gltf", JSON({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_lights_punctual", "EXT_splats"]}),
         "requires the extension EXT_splats"},
        {"lfs.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"nan.obj", "v 0 0 0\nv nan 0 0\nv 0 0 1\nf 1 2 3\n", "line 2: \"nan\" is not a finite number"},
        {"comma.obj", "v 0 0 0\nv 1,5 0 0\nv 0 0 1\nf 1 2 3\n", "line 2: \"1,5\""},
        {"joined.obj", "v 0 0 0\nv 1.0-2.0 0 0\nv 0 0 1\nf 1 2 3\n", "line 2: \"1.0-2.0\""},
        {"huge.obj", "v 0 0 0\nv 1e99 0 0\nv 0 0 1\nf 1 2 3\n", "not finite"},
        {"index.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 4\n", "line 4: a face has the index 4"},
        {"index.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                      "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                      "0 0 0\n1 0 0\n0 0 1\n4 0 1 2 7000000\n", "index 7000000"},
        {"bare.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                     "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
                     "0 0 0\n1 0 0\n0 0 1\n3 0 1 2\n0\n", "face 1 has no corners"},
        {"index.gltf", GLTF_WITH(JSON("scenes": [{"nodes": [0]}], "nodes": [{"mesh": 1}])), "out of range"},
        {"loop.gltf", GLTF_WITH(JSON("scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}])), "two parents"},
    };
    // clang-format on
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_error(model_error(write_text(CASES[i][0], CASES[i][1])), THUD_ERROR_DATA, CASES[i][2]);
    assert_error(model_error("nowhere.obj"), THUD_ERROR_SYSTEM, "nowhere.obj: cannot open");
    assert_error(model_error("."), THUD_ERROR_SYSTEM, "folder");
    assert_error(model_error(NULL), THUD_ERROR_ARGUMENT, "path is NULL");
    export_terraces();
    assert_int_equal(remove("out.bin"), 0);
    assert_error(model_error("out.gltf"), THUD_ERROR_SYSTEM, "out.bin: cannot open");
    assert_int_equal(truncate("empty.obj", THUD_MAX_FILE_SIZE + 1LL), 0);
    assert_error(model_error("empty.obj"), THUD_ERROR_LIMIT, "larger than the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_have_names_transforms_and_properties),
        cmocka_unit_test(shear_goes_into_the_vertices),
        cmocka_unit_test(scale_and_up_axis_apply_to_nodes_and_meshes),
        cmocka_unit_test(triangles_count_in_file_order_whatever_the_materials),
        cmocka_unit_test(every_format_gives_the_same_level),
        cmocka_unit_test(other_formats_load_through_assimp),
        cmocka_unit_test(a_file_that_is_cut_off_is_refused),
        cmocka_unit_test(an_fbx_states_its_unit_and_up_axis),
        cmocka_unit_test(a_wrong_file_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
