// Parts of a model: `node` and `without`, and the groups of an OBJ file.
#include "models.h"

// Triangles 1, 2 and 3 lie flat at x = 0, 5 and 10. Gives a bit for each that is left.
static unsigned left_after(const char *faces, const char *without) {
    static Text text;
    text.size = 0;
    for (int x = 0; x <= 10; x += 5) text_add(&text, "v %d 0 -1\nv %d 0 1\nv %d 0 1\n", x, x - 1, x + 1);
    for (; *faces; faces++)
        if (*faces >= '1' && *faces <= '3' && faces[-1] == ';')
            text_add(&text, "f %d %d %d", 3 * (*faces - '1') + 1, 3 * (*faces - '1') + 2, 3 * (*faces - '1') + 3);
        else
            text_add(&text, "%c", *faces == ';' ? '\n' : *faces);
    write_bytes("parts.obj", text.bytes, text.size + 1); // with a final zero, as ZBrush writes
    text.size = 0;
    text_add(&text, JSON({"bodies" : [ {"mesh" : {"file" : "parts.obj", "without" : ["%s"]}} ]}), without);
    thud_scene *scene = open_scene(text.bytes);
    unsigned left = 0;
    for (unsigned i = 0; i < 3; i++) left |= (unsigned)(height_in(scene, 5 * (float)i, 0) > -1) << i;
    thud_scene_destroy(scene);
    return left;
}

static void without_takes_names_patterns_and_materials(void **state) {
    (void)state;
    // clang-format off
    static const struct {
        const char *faces, *without;
        unsigned left;
    } CASES[] = {
        {"o Door;g Wood;1;g Glass;3;o Floor;2", "Door", 2},
        {"o Door;g Wood;1;g Glass;3;o Floor;g Wood;2", "Wood", 4},
        {"g Door;1;g Floor;2;g Door;3", "Door", 2},
        {"o Door;1;o Floor;2;o Door;3", "Door", 2},
        {"g Door;o Panel;1;o Floor;2;3", "Door", 6},
        {"o Front door;1;3;o Front wall;2", "Front door", 2},
        {"g wall doors;1;g floor;2;g gate doors;3", "doors", 2},
        {"o brush1;1;o brush12;2;o b\xC3\xA9" "3;3", "brush*", 4},
        {"o brush1;1;o brush12;2;o b\xC3\xA9" "3;3", "b?3", 3},
        {"o a;usemtl stone;1;usemtl common/trigger;2;o b;3", "common/trigger", 1},
        {"o a;usemtl stone;1;usemtl common/trigger;2;o trigger 2;usemtl stone;3", "*trig*r*", 1},
        {"o Door;usemtl Door;1;o Frame;2;usemtl stone;3", "Door", 6},
        {"o Door;usemtl Door;1;o Frame;2;usemtl stone;3", "material:Door", 4},
        {"o a;usemtl *water;1;usemtl saltwater;2;3", "*water", 6},
    };
    // clang-format on
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_int_equal(left_after(CASES[i].faces, CASES[i].without), CASES[i].left);
    assert_error(
        scene_error("{\"bodies\": [{\"mesh\": {\"file\": \"parts.obj\", \"without\": [\"a\", \"saltwatr\"]}}]}"),
        THUD_ERROR_DATA,
        "bodies[0].mesh.without[1] is \"saltwatr\", but the model has no such node or material; did you mean "
        "\"saltwater\"?");
}

static void a_node_brings_its_descendants_in_its_own_space(void **state) {
    (void)state;
    // clang-format off
    write_cube_gltf("door.gltf", JSON("nodes": [
        {"name": "door", "mesh": 0, "translation": [0, 1, 0], "scale": [2, 2, 2], "children": [1, 2]},
        {"name": "handle", "mesh": 1, "translation": [2, 1, 0]}, {"name": "sign", "mesh": 0, "translation": [4, 0, 0]},
        {"name": "sign", "mesh": 0, "translation": [0, 0, 9]}]));
    thud_scene *scene = open_scene(JSON({"bodies": [
        {"name": "door", "mesh": {"file": "door.gltf", "node": "door", "without": ["sign"]}},
        {"name": "wrap", "hull": {"file": "door.gltf", "without": ["sign"]}, "position": [0, 0, -9]}]}));
    // clang-format on
    assert_near(height_in(scene, 4, 0), 4, 1e-5);
    assert_near(height_in(scene, 8, 0), -100, 0);
    assert_near(height_in(scene, 1, -9), 3, 1e-4);
    thud_visual_triangle triangles[24];
    assert_int_equal(thud_scene_visuals(scene, thud_scene_entity(scene, 0), triangles, 24), 24);
    assert_vec3_near(triangles[12].corners[0], thud_xyz(1.5F, 0.5F, -0.5F), 1e-6F);
    assert_true(!triangles[0].appearance && triangles[12].appearance->alpha == 0.25F);
    assert_string_equal(thud_scene_file(scene, 2), "cube.bin");
    assert_null(thud_scene_file(scene, 3));

    const thud_model *model = thud_scene_model(scene, 0);
    thud_error error;
    thud_node stranger = {0};
    assert_int_equal(thud_model_select(model, &(thud_selection){.node = &stranger}, THUD_SHAPE_MESH, NULL, &error).kind,
                     0);
    assert_error(error, THUD_ERROR_ARGUMENT, "no node of this model");
    assert_int_equal(thud_model_select(model, NULL, THUD_SHAPE_BOX, NULL, &error).kind, 0);
    assert_error(error, THUD_ERROR_ARGUMENT, "kind is 3");
    thud_scene_destroy(scene);
}

static void an_mtl_file_colours_an_obj(void **state) {
    (void)state;
    write_text("my colours.mtl",
               "newmtl unused\nKd 1 1 0\nnewmtl Material #2\nKd 0 0.5 1\nd 0.25\nmap_Kd -s 2 2 art\\old wall.png\n");
    thud_model *model = open_model(
        write_text(
            "quad.obj",
            "mtllib my colours.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0.5 0.25\nusemtl Material #2\nf 1/1 2/1 3/1\n"),
        NULL);
    const thud_appearance *appearance = thud_model_appearance(model, 1);
    assert_true(appearance->material == 1 && appearance->colour.y == 0.5F && appearance->alpha == 0.25F);
    assert_string_equal(appearance->texture_path, "art/old wall.png");
    assert_near(thud_model_node(model, 1)->uvs[0].v, 0.75, 0);
    thud_model_destroy(model);
}

static void binary_ply_data_may_begin_with_a_line_feed(void **state) {
    (void)state;
    for (int end = 0; end < 3; end++) {
        static Text text;
        text.size = 0;
        for (const char *c =
                 "ply;format binary_big_endian 1.0;element vertex 4;property uchar x;property uchar y;property uchar z;"
                 "element tristrips 1;property list uchar char vertex_indices;end_header;";
             *c; c++)
            text_add(&text, "%.*s", *c == ';' && end == 2 ? 2 : 1, *c != ';' ? c : end ? "\r\n" : "\n");
        memcpy(text.bytes + text.size, (const char[]){10, 2, 0, 0, 2, 0, 10, 2, 10, 0, 2, 10, 5, 0, 1, 2, 3, -1}, 18);
        thud_model *model = open_model(write_bytes("quad.ply", text.bytes, text.size + 18), NULL);
        assert_near(model_hit_below(model, NULL, 1, 9).point.y, 2, 1e-5);
        assert_near(model_hit_below(model, NULL, 9, 0.5F).point.y, 2, 1e-5);
        thud_model_destroy(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_takes_names_patterns_and_materials),
        cmocka_unit_test(a_node_brings_its_descendants_in_its_own_space),
        cmocka_unit_test(an_mtl_file_colours_an_obj),
        cmocka_unit_test(binary_ply_data_may_begin_with_a_line_feed),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
