// A whole level from one file, by its names and custom properties.
#include "models.h"

// clang-format off
static const char NAMED[] = JSON("nodes": [
    {"name": "Ground", "mesh": 0, "scale": [60, 1, 60], "translation": [0, -0.5, 0]},
    {"name": "Bush", "mesh": 1, "scale": [4, 4, 4]},
    {"name": "UCX_Bush_00", "mesh": 0, "scale": [1, 2, 1]},
    {"name": "USP_Bush_01", "mesh": 0, "translation": [0, 0, 3]},
    {"name": "Bush.001", "mesh": 1, "scale": [4, 4, 4], "translation": [10, 0, 0]},
    {"name": "UBX_Bush_00.001", "mesh": 0, "scale": [1, 3, 1], "translation": [10, 0, 0]},
    {"name": "Fence-colonly", "mesh": 0, "translation": [-5, 1, 0]},
    {"name": "Rock-ConvCol.003", "mesh": 0, "translation": [-10, 2, 0]},
    {"name": "Sketch-noimp", "mesh": 0, "translation": [-15, 2, 0], "children": [9]},
    {"name": "Note", "mesh": 0, "translation": [0, 1, 0]},
    {"name": "Crate-rigid", "mesh": 0, "translation": [20, 3, 0], "scale": [2, 1, 2]},
    {"name": "Post-rigid", "mesh": 0, "translation": [25, 9, 0], "scale": [3, 3, 3]},
    {"name": "UCP_Post", "mesh": 0, "translation": [25, 9, 0], "scale": [0.6, 0.8, 4]},
    {"name": "Wall", "mesh": 0, "translation": [0, 1, -9]},
    {"name": "Player_Start.001", "translation": [1, 2, 3]}]);

static const char WITH_PROPERTIES[] = JSON("nodes": [
    {"name": "Floor", "mesh": 0, "scale": [60, 1, 60], "translation": [0, -0.5, 0]},
    {"name": "Table", "mesh": 0, "translation": [0, 2, 0], "children": [2], "extras": {"type": "dynamic", "mass": "20", "hp": 3}},
    {"name": "Leg", "mesh": 0, "translation": [0, -1, 0], "scale": [0.5, 1, 0.5]},
    {"name": "Zone", "mesh": 0, "translation": [5, 1, 0], "extras": {"sensor": 1}},
    {"name": "Rungs", "mesh": 0, "translation": [10, 1, 0], "extras": {"ladder": "True"}},
    {"name": "Orc", "mesh": 0, "translation": [15, 1, 0], "extras": {"type": "enemy", "material": "flesh"}},
    {"name": "Pool", "translation": [20, 1, 0], "scale": [2, 1, 3], "extras": {"box": true, "water": true}},
    {"name": "Lift", "mesh": 0, "translation": [25, 1, 0],
     "extras": {"type": "kinematic", "moves": "[{\"over\": 1, \"position\": [25, 3, 0]}]"}},
    {"name": "Ball", "mesh": 0, "translation": [-5, 3, 0], "extras": {"type": "dynamic", "sphere": 1, "ignore": ["Floor"]}},
    {"name": "Zone", "mesh": 0, "translation": [5, 1, 5], "extras": {"sensor": true}}]);
// clang-format on

static size_t visuals_of(const thud_scene *scene, const char *name) {
    return thud_scene_visuals(scene, thud_scene_entity_of(scene, thud_scene_find(scene, name)), NULL, 0);
}

static void names_choose_what_collides_and_what_is_drawn(void **state) {
    (void)state;
    thud_scene *scene = open_level(write_cube_gltf("yard.gltf", NAMED));
    const float heights[][3] = {{1.5F, 1.5F, 0}, {0, 0, 1},      {0, 3, sqrtf(0.75F)}, {10, 0, 1.5F}, {11.5F, 0, 0},
                                {-5, 0, 1.5F},   {-10, 0, 2.5F}, {-15, 0, 0},          {0, -9, 1.5F}};
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++)
        assert_near(height_in(scene, heights[i][0], heights[i][1]), heights[i][2], 1e-4);
    assert_int_equal(visuals_of(scene, "yard"), 24);
    assert_int_equal(visuals_of(scene, "Bush"), 12);
    assert_int_equal(visuals_of(scene, "Fence-colonly"), 0);
    assert_int_equal(body_named(scene, "Bush.001").shape.kind, THUD_SHAPE_BOX);
    assert_vec3_near(thud_model_spawn(thud_scene_model(scene, 0))->transform.position, thud_xyz(1, 2, 3), 0);
    assert_null(thud_scene_warning(scene, 0));

    run_steps(thud_scene_world(scene), 150);
    assert_vec3_near(body_named(scene, "Crate-rigid").position, thud_xyz(20, 0.5F, 0), 0.01F);
    assert_near(thud_body_get_state(thud_scene_world(scene), thud_scene_find(scene, "Crate-rigid")).mass, 4000, 1);
    assert_near(body_named(scene, "Post-rigid").position.y, 0.5, 0.01); // a capsule of radius 0.5 on its side
    thud_scene_destroy(scene);
}

static void custom_properties_are_body_keys(void **state) {
    (void)state;
    write_cube_gltf("yard.gltf", WITH_PROPERTIES);
    thud_scene *scene = open_scene(
        "{\"models\": [{\"file\": \"yard.gltf\", \"without\": [\"Orc\"]}],"
        "\"joints\": [{\"type\": \"slider\", \"b\": \"Table\", \"anchor\": [0, 0, 0], \"axis\": [0, 1, 0]}]}");
    thud_world *world = thud_scene_world(scene);
    assert_true(body_named(scene, "Zone").sensor && body_named(scene, "Zone#10").sensor &&
                body_named(scene, "Rungs").ladder);
    assert_int_equal(body_named(scene, "Zone").shape.kind, THUD_SHAPE_BOX);
    assert_true(thud_world_water_at(world, thud_xyz(21.9F, 1.9F, 2.9F), NULL));
    assert_near(
        thud_property_number(&thud_scene_entity_of(scene, thud_scene_find(scene, "Table"))->properties, "hp", 0), 3, 0);
    assert_near(body_named(scene, "Table").mass, 20, 0);
    run_steps(world, 90);
    assert_near(body_named(scene, "Table").position.y, 1.5, 0.01);
    assert_near(body_named(scene, "Lift").position.y, 3, 1e-5);
    assert_true(body_named(scene, "Ball").position.y < -5);
    thud_scene_destroy(scene);
}

static void a_games_own_properties_get_a_warning_and_a_bad_value_an_error(void **state) {
    (void)state;
    // clang-format off
    thud_scene *scene = open_level(write_cube_gltf("yard.gltf", JSON("nodes": [
        {"name": "Orc", "mesh": 0, "extras": {"type": "enemy"}}, {"name": "Anvil", "mesh": 0, "extras": {"mass": 9}},
        {"name": "UCX_Gone_00", "mesh": 0}])));
    assert_warns(scene, "\"Orc\" has a property that is passed over: type is the text \"enemy\"");
    assert_warns(scene, "\"Anvil\" has a mass but is static");
    assert_warns(scene, "none is named \"Gone\"");
    thud_scene_destroy(scene);
    write_cube_gltf("bad.gltf", JSON("nodes": [{"mesh": 0}, {"name": "Crate", "mesh": 0, "extras": {"friction": -1}}]));
    // clang-format on
    assert_error(scene_error("{\"models\": [\"bad.gltf\"]}"), THUD_ERROR_DATA, "bad.gltf: Crate.friction is -1");
}

static void a_model_goes_into_the_games_world_whole_or_not_at_all(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_model *model = open_model(write_cube_gltf("yard.gltf", NAMED), NULL);
    thud_scene *scene = thud_model_instantiate(
        model, world, &(thud_selection){.without = (const char *[]){"Bush*", "*-rigid"}, .without_count = 2}, NULL);
    assert_int_equal(thud_world_bodies(world, NULL, 0), 3);
    assert_near(height_in(scene, 0, 0), 0, 1e-5);
    thud_scene_destroy(scene);
    thud_model_destroy(model);

    model = open_model(
        write_cube_gltf("bad.gltf", "\"nodes\": [{\"mesh\": 0}, {\"mesh\": 0, \"extras\": {\"bounce\": 7}}]"), NULL);
    thud_error error;
    assert_null(thud_model_instantiate(model, world, NULL, &error));
    assert_error(error, THUD_ERROR_DATA, "nodes[1].bounce");
    assert_int_equal(thud_world_bodies(world, NULL, 0), 3);
    thud_model_destroy(model);
    thud_world_destroy(world);
}

static void an_obj_has_the_names_too(void **state) {
    (void)state;
    thud_scene *scene = open_level(
        write_text("yard.obj", "v 0 1 0\nv 1 1 0\nv 0 1 1\nv 0 2 0\nv -9 0 -9\nv -9 0 20\nv 20 0 -9\no Floor\nf 5 6 7\n"
                               "o Wedge-rigid_Cube.001\ng base\nf 1 2 3\ng sides\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"));
    assert_int_equal(body_named(scene, "Wedge-rigid_Cube.001").shape.kind, THUD_SHAPE_HULL);
    assert_int_equal(body_named(scene, "Floor").shape.kind, THUD_SHAPE_MESH);
    run_steps(thud_scene_world(scene), 90);
    assert_near(body_named(scene, "Wedge-rigid_Cube.001").position.y, -1, 0.01);
    thud_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_choose_what_collides_and_what_is_drawn),
        cmocka_unit_test(custom_properties_are_body_keys),
        cmocka_unit_test(a_games_own_properties_get_a_warning_and_a_bad_value_an_error),
        cmocka_unit_test(a_model_goes_into_the_games_world_whole_or_not_at_all),
        cmocka_unit_test(an_obj_has_the_names_too),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
