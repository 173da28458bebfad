// FBX's pivots, inheritance, axes, units, materials and properties.
#include "models.h"

// clang-format off
#define P(name, ...) "P: \"" name "\", \"\", \"\", \"A\"," #__VA_ARGS__ "\n"

// "Door" has the triangle (0, 0, 0), (1, 0, 0), (0, 2, 0) and two more, of the materials wood, glass and wood. Its child
// "Handle" has the same.
static const char *write_fbx(const char *creator, const char *settings, const char *door, const char *handle) {
    static Text text;
    text.size = 0;
    text_add(&text, "; FBX 7.4.0 project file\nFBXHeaderExtension: { Creator: \"%s\" }\n"
        "GlobalSettings: { Properties70: {\n" P("UnitScaleFactor", 100) "%s} }\n"
        "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\n"
        "Vertices: *9 { a: 0,0,0,1,0,\n0,0,2,0 }\nPolygonVertexIndex: *9 { a: 0,1,-3,1,2,-1,2,0,-2 }\n"
        "LayerElementMaterial: 0 { MappingInformationType: \"ByPolygon\"\nMaterials: *3 { a: 0,1,0 } } }\n"
        "Material: 4, \"Material::wood\", \"\" { }\n"
        "Material: 5, \"Material::glass\", \"\" { Properties70: {\n" P("DiffuseColor", 0,0.5,1) P("Opacity", 0.25) "} }\n"
        "Model: 2, \"Model::Door\", \"Mesh\" { Properties70: {\n%s} }\n"
        "Model: 3, \"Model::Handle\", \"Mesh\" { Properties70: {\n%s} } }\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",3,2\nC: \"OO\",1,2\nC: \"OO\",1,3\nC: \"OO\",4,2\nC: \"OO\",5,2\n}\n",
        creator, settings, door, handle);
    return write_text("door.fbx", text.bytes);
}

static void transforms_follow_the_formula_of_fbx(void **state) {
    (void)state;
    // Where each node has the corner (1, 0, 0).
    static const struct {
        const char *settings, *door, *handle;
        thud_vec3 of_door, of_handle;
    } CASES[] = {
        {"", P("GeometricTranslation", 5,0,0) P("GeometricScaling", 2,2,2), "", {7, 0, 0}, {1, 0, 0}},
        {"", P("RotationPivot", 3,0,0) P("Lcl Rotation", 0,90,0), P("Lcl Translation", 0,1,0), {3, 0, 2}, {3, 1, 2}},
        {"", P("ScalingPivot", 3,0,0) P("Lcl Scaling", 2,1,1) P("RotationOffset", 0,1,0), "", {-1, 1, 0}, {-1, 1, 0}},
        {"", P("PreRotation", 0,0,90) P("Lcl Rotation", 90,0,0) P("PostRotation", 0,0,90), "", {0, 0, -1}, {0, 0, -1}},
        {"", P("Lcl Rotation", 90,0,90), P("Lcl Rotation", 90,0,90) P("RotationOrder", 5), {0, 1, 0}, {1, 0, 0}},
        {"", P("Lcl Scaling", 3,1,1), P("Lcl Rotation", 0,0,90) P("InheritType", 1), {3, 0, 0}, {0, 1, 0}},
        {"", P("Lcl Scaling", 3,1,1), P("Lcl Rotation", 0,0,90) P("InheritType", 0), {3, 0, 0}, {0, 3, 0}},
        {"", P("Lcl Scaling", 3,3,3), P("Lcl Translation", 0,1,0) P("InheritType", 2), {3, 0, 0}, {1, 3, 0}},
        {P("FrontAxisSign", -1) P("CoordAxisSign", -1), "", P("Lcl Translation", 0,1,2), {-1, 0, 0}, {-1, 1, -2}},
        {P("UpAxis", 2) P("FrontAxis", 0) P("CoordAxis", 1), "", P("Lcl Translation", 0,3,2), {0, 0, 1}, {3, 2, 1}},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        thud_model *model = open_model(write_fbx("", CASES[i].settings, CASES[i].door, CASES[i].handle), NULL);
        assert_vec3_near(node_corner(thud_model_find(model, "Door"), 1), CASES[i].of_door, 1e-6F);
        assert_vec3_near(node_corner(thud_model_find(model, "Handle"), 1), CASES[i].of_handle, 1e-6F);
        thud_model_destroy(model);
    }
}

static void a_node_from_blender_stands_upright_at_a_scale_of_one(void **state) {
    (void)state;
    thud_model *model = open_model(write_fbx("Blender (stable FBX IO)", P("UnitScaleFactor", 1),
        P("Lcl Translation", 0,110,0) P("Lcl Rotation", -90,0,0) P("Lcl Scaling", 100,100,100), P("Lcl Translation", 0,0,1)), NULL);
    const thud_node *door = thud_model_find(model, "Door"), *handle = thud_model_find(model, "Handle");
    assert_true(door->transform.rotation.w == 1 && handle->transform.rotation.w == 1);
    assert_vec3_near(door->transform.scale, thud_xyz(1, 1, 1), 1e-6F);
    assert_vec3_near(node_corner(handle, 2), thud_xyz(0, 2.1F, -2), 1e-6F);
    // Version 1 saves had the vertex (0, 2, 0) as 2 cm along y.
    assert_vec3_near(thud_transform_point(door->mesh.v1_space, door->mesh.vertices[2]), thud_xyz(0, 0.02F, 0), 1e-7F);
    thud_model_destroy(model);

    // With Apply Transform, all that is in the vertices.
    model = open_model(write_fbx("Blender (stable FBX IO)", P("UnitScaleFactor", 1), "", ""), NULL);
    door = thud_model_find(model, "Door");
    assert_true(door->transform.rotation.w == 1 && door->transform.scale.x == 1);
    thud_model_destroy(model);
}

static void triangles_keep_their_order_materials_and_properties(void **state) {
    (void)state;
    thud_model *model = open_model(write_fbx("", "", "P: \"locked\", \"Bool\", \"\", \"A+U\",1\n"
        "P: \"UDP3DSMAX\", \"KString\", \"\", \"U\", \"mass = 20&cr;&lf;key = &quot;red&quot;\"\n", ""), NULL);
    const thud_node *door = thud_model_find(model, "Door");
    assert_memory_equal(door->mesh.materials, ((const uint32_t[]){1, 2, 1}), 3 * sizeof(uint32_t));
    assert_int_equal(thud_model_find(model, "Handle")->mesh.materials[1], 0);
    const thud_appearance *glass = thud_model_appearance(model, door->appearances[1]);
    assert_string_equal(glass->name, "glass");
    assert_true(glass->alpha == 0.25F && glass->colour.y == 0.5F);
    assert_int_equal(thud_property_find(&door->properties, "locked")->kind, THUD_PROPERTY_BOOLEAN);
    assert_near(thud_property_number(&door->properties, "mass", 0), 20, 0);
    assert_string_equal(thud_property_text(&door->properties, "key", ""), "\"red\"");
    thud_model_destroy(model);
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_follow_the_formula_of_fbx),
        cmocka_unit_test(a_node_from_blender_stands_upright_at_a_scale_of_one),
        cmocka_unit_test(triangles_keep_their_order_materials_and_properties),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
