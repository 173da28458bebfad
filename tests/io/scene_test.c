#include "files.h"

// clang-format off
static const char LIFT[] = JSON({
    "bodies": [
        {"plane": true},
        {"name": "lift", "type": "kinematic", "box": [2, 0.2, 2], "position": [9, 0, 0], "repeat": 2,
         "moves": [{"at": 1, "over": 1, "position": [9, 0, 0]}, {"at": 0, "over": 1, "position": [9, 3, 0]}]},
        {"name": "dart", "type": "kinematic", "sphere": 1, "position": [-9, 5, 0],
         "moves": [{"at": 0.5, "over": 0.5, "advance": [4, 0, 0]}]}],
    "characters": [
        {"name": "hero", "input": [{"at": 0.5, "move": [0, 2]}, {"at": 1, "crouch": true}, {"at": 2.5, "move": [0, 0]}]}]
});
// clang-format on

static thud_vec3 place_of(const thud_scene *scene, const char *name) {
    return thud_body_transform(thud_scene_world(scene), thud_scene_find(scene, name)).position;
}

static void entities_have_names_colours_and_properties(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(SOURCE_FOLDER "/tests/io/fixtures/scene-v1.json");
    const thud_entity *lift = thud_scene_entity_of(scene, thud_scene_find(scene, "lift"));
    assert_ptr_equal(lift, thud_scene_entity(scene, 8));
    assert_string_equal(lift->name, "lift");
    assert_true(lift->coloured && !thud_scene_entity(scene, 0)->coloured);
    assert_vec3_near(lift->colour, thud_xyz(1, 0.5F, 0), 0);
    assert_string_equal(thud_property_text(&lift->properties, "sound", ""), "hum");
    assert_string_equal(thud_property_text(&thud_scene_entity(scene, 17)->properties, "team", ""), "blue");
    assert_near(thud_property_number(thud_scene_properties(scene), "laps", 0), 3, 0);
    assert_non_null(thud_model_find(thud_scene_entity(scene, 3)->model, "roof"));
    assert_null(thud_scene_entity(scene, 18));
    assert_int_equal(thud_scene_find(scene, "nobody").id, 0);
    assert_null(thud_scene_entity_of(scene, (thud_body){0}));
    assert_string_equal(thud_scene_file(scene, 1), SOURCE_FOLDER "/tests/io/fixtures/hut.obj");
    assert_null(thud_scene_file(scene, 3));
    thud_scene_destroy(scene);
}

static void the_timeline_holds_inputs_and_repeats_moves(void **state) {
    (void)state;
    thud_scene *scene = open_scene(LIFT);
    thud_world *world = thud_scene_world(scene);
    run_steps(world, 30);
    assert_near(place_of(scene, "dart").z, 0, 0);
    run_steps(world, 1);
    assert_near(place_of(scene, "dart").z, -4 / 30., 1e-5);
    run_steps(world, 29);
    for (int round = 0; round < 5; round++) {
        assert_near(place_of(scene, "lift").y, 3, 0);
        run_steps(world, 60);
        assert_near(place_of(scene, "lift").y, 0, 0);
        run_steps(world, 60);
    }
    thud_character_state hero = thud_character_get_state(world, (thud_character){thud_scene_find(scene, "hero")});
    assert_true(hero.crouched);
    assert_near(hero.position.z, 4, 1e-3);
    assert_near(place_of(scene, "dart").z, -4, 1e-5);
    thud_scene_destroy(scene);
}

static void count_step(void *count, thud_world *world) {
    assert_int_equal(thud_world_step_count(world), (*(int *)count)++);
}

static void the_timeline_is_the_same_by_frame_time_and_after_a_rollback(void **state) {
    (void)state;
    int steps = 0;
    thud_world_def def = thud_world_defaults();
    def.before_step = count_step, def.step_context = &steps;
    thud_scene *framed = thud_scene_parse(LIFT, strlen(LIFT), NULL, &def, NULL), *stepped = open_scene(LIFT);
    thud_world *world = thud_scene_world(stepped);
    Chance chance = {1};
    while (steps < 200) assert_ok(thud_world_advance(thud_scene_world(framed), chance_between(&chance, 0, 0.1F)));

    static char snapshot[1 << 16];
    run_steps(world, 20);
    assert_ok(thud_world_snapshot(world, snapshot, sizeof snapshot));
    run_steps(world, 300);
    assert_ok(thud_world_restore(world, snapshot, sizeof snapshot));
    run_steps(world, steps - 20);
    assert_int_equal(thud_world_hash(world), thud_world_hash(thud_scene_world(framed)));
    thud_scene_destroy(framed);
    thud_scene_destroy(stepped);
}

static void a_game_can_take_over_or_destroy_what_is_scripted(void **state) {
    (void)state;
    thud_scene *scene = open_scene(LIFT);
    thud_world *world = thud_scene_world(scene);
    assert_true(thud_scene_set_scripted(scene, thud_scene_find(scene, "hero"), false));
    assert_false(thud_scene_set_scripted(scene, (thud_body){0}, false));
    assert_ok(thud_body_destroy(world, thud_scene_find(scene, "dart")));
    run_steps(world, 60);
    assert_near(place_of(scene, "hero").z, 0, 0);
    assert_near(place_of(scene, "lift").y, 3, 0);
    assert_ok(thud_world_error(world).code);
    thud_scene_destroy(scene);
}

static void equal_hulls_share_one_shape(void **state) {
    (void)state;
    // clang-format off
    thud_scene *scene = open_scene(JSON({"bodies": [
        {"hull": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]},
        {"hull": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 2]]},
        {"hull": [[0, 0, 0], [1.0, 0, 0], [0, 1, 0], [0, 0, 1]], "scale": [2, 2, 2]}]}));
    // clang-format on
    const thud_geometry *geometries[3];
    for (size_t i = 0; i < 3; i++)
        geometries[i] = thud_body_get_def(thud_scene_world(scene), thud_scene_entity(scene, i)->body).shape.geometry;
    assert_ptr_equal(geometries[0], geometries[2]);
    assert_ptr_not_equal(geometries[0], geometries[1]);
    thud_scene_destroy(scene);
}

#define BODY(...) "{\"bodies\": [{" #__VA_ARGS__ "}]}"
#define MOVE(...) "{\"bodies\": [{\"type\": \"kinematic\", \"sphere\": 1, \"moves\": [{" #__VA_ARGS__ "}]}]}"
#define CHARACTER(...) "{\"characters\": [{" #__VA_ARGS__ "}]}"
#define JOINT(...) \
    "{\"bodies\": [{\"name\": \"door\", \"type\": \"dynamic\", \"sphere\": 1}], \"joints\": [{" #__VA_ARGS__ "}]}"

// clang-format off
static const char *const FAULTS[][2] = {
    {" \n", "scene.json: the file is empty"},
    {"{\n\"bodies\": [", "line 2, column 11: ']' expected near end of file; the file is cut off"},
    {"{}\n/* never", "line 2: a comment is never closed"},
    {"{\"bodies\": [,]}", "line 1"},
    {"v 0 0 0\n", "a scene is a JSON object"},
    {"{\"rate\": NaN}", "a number must be finite"},
    {"[1, 2]", "the scene is a list of 2, but must be an object"},
    {JSON({"thud": 2, "wormholes": []}), "thud is 2, but Thud"},
    {JSON({"rate": 60, "rate": 30}), "duplicate"},
    {JSON({"rate": 0}), "rate is 0"},
    {JSON({"Gravity": [0, 0, 0]}), "the scene has an unknown key \"Gravity\"; did you mean \"gravity\"?"},
    {JSON({"bodies": {}}), "bodies is an object, but must be a list"},
    {JSON({"bounds": {"min": [0, 0]}}), "bounds.max is missing"},
    {JSON({"bounds": {"min": [5, 5], "max": [1, 1]}}), "bounds"},
    {BODY("sphere": 1, "postion": [0, 0, 0]), "bodies[0] has an unknown key \"postion\"; did you mean \"position\"?"},
    {BODY("sphere": 1, "color": [0, 0, 0]), "did you mean \"colour\"?"},
    {BODY("sphere": 1, "type": "dinamic"), "did you mean \"dynamic\"?"},
    {BODY("sphere": 1, "colour": [255, 0, 0]), "bodies[0].colour must have red, green and blue from 0 to 1"},
    {BODY("sphere": "big"), "bodies[0].sphere is the text \"big\", but must be a number"},
    {BODY("sphere": -1), "bodies[0].sphere has the size -1"},
    {BODY("capsule": [1, 1]), "bodies[0].capsule: shape has a height of 1"},
    {BODY("box": [1, 1]), "bodies[0].box is a list of 2, but must be a list of 3 numbers"},
    {BODY("box": [1, 1, 1], "sphere": 1), "only one shape"},
    {BODY("name": "ghost"), "bodies[0] needs a shape"},
    {BODY("sphere": 1, "position": [0, 1e39, 0]), "bodies[0].position[1] is 1e+39"},
    {BODY("sphere": 1, "rotation": [0, 0, 0, 0]), "bodies[0].rotation is (0, 0, 0, 0)"},
    {BODY("sphere": 1, "layers": 1.5), "bodies[0].layers is 1.5, but must be a whole number"},
    {BODY("sphere": 1, "sensor": 1), "must be true or false"},
    {BODY("sphere": 1, "mass": 1, "density": 1), "both \"mass\" and \"density\""},
    {BODY("sphere": 1, "type": "dynamic", "mass": 0), "bodies[0].mass is 0"},
    {BODY("sphere": 1, "moves": [{"over": 1}]), "bodies[0].moves need a body whose \"type\""},
    {BODY("sphere": 1, "repeat": 1), "nothing to repeat"},
    {BODY("hull": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]), "bodies[0].hull: "},
    {BODY("compound": [{"plane": true}]), "bodies[0].compound[0] has an unknown key \"plane\""},
    {BODY("height_field": {"heights": [[0, 0], [0]]}), "bodies[0].height_field.heights[1] must be a list of 2"},
    {BODY("mesh": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 0, 1]], "triangles": [[0, 1, 3]]}),
     "bodies[0].mesh.triangles[0][2] is 3, but must be a whole number from 0 to 2"},
    {BODY("mesh": {"vertices": [[0, 0, 0]], "triangles": [], "normals": []}), "bodies[0].mesh.normals is a list of 0"},
    {BODY("mesh": {"file": "hut.obj", "node": "rof"}), "did you mean \"roof\"?"},
    {MOVE("over": 1, "axis": [1, 0, 0]), "\"angle\""},
    {MOVE("over": -1), "bodies[0].moves[0].over is -1"},
    {MOVE("at": -1, "over": 1), "bodies[0].moves[0].at is -1"},
    {MOVE("at": 1), "bodies[0].moves[0] lacks the key \"over\""},
    {MOVE("over": 1, "scale": [0, 1, 1]), "bodies[0].moves[0].scale"},
    {CHARACTER("radius": 1, "height": 1), "characters[0]"},
    {CHARACTER("input": [{"move": [1e9, 0]}]), "characters[0].input[0]"},
    {CHARACTER("repeat": 1, "input": [{"at": 1}]), "characters[0].input[0].at must be at least a step less"},
    {JSON({"characters": [{"name": "a\u001b[31m"}, {"name": "a\u001b[31m"}]}), "\"a\\u001b[31m\", but that name is taken"},
    {JOINT("type": "ball", "b": "dor", "anchor": [0, 0, 0]), "joints[0].b is \"dor\", but no body has that name; did"},
    {JOINT("type": "ball", "a": "door", "b": "door", "anchor": [0, 0, 0]), "joints[0]"},
    {JOINT("type": "hinge", "b": "door", "anchor": [0, 0, 0]), "joints[0] lacks the key \"axis\""},
    {JOINT("type": "fixed", "b": "door", "anchor": [0, 0, 0], "limits": [0, 1]), "means nothing to a fixed joint"},
};
// clang-format on

static void a_bad_scene_is_refused_with_its_place_and_cause(void **state) {
    (void)state;
    write_text("hut.obj", "o roof\nv 0 3 0\nv 0 3 2\nv 2 3 0\nf 1 2 3\n");
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        assert_error(scene_error(FAULTS[i][0]), THUD_ERROR_DATA, FAULTS[i][1]);
    assert_error(scene_error("{\"bodies\": [{\"mesh\": \"nowhere.obj\"}]}"), THUD_ERROR_SYSTEM,
                 "scene.json: bodies[0].mesh: nowhere.obj: cannot open");
    char deep[THUD_MAX_SCENE_DEPTH + 2] = "";
    memset(deep, '[', THUD_MAX_SCENE_DEPTH + 1);
    assert_error(scene_error(deep), THUD_ERROR_LIMIT, "nest more than 64 deep");
    assert_null(thud_scene_load(NULL, NULL, NULL));
    assert_null(thud_scene_parse(NULL, 0, NULL, NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entities_have_names_colours_and_properties),
        cmocka_unit_test(the_timeline_holds_inputs_and_repeats_moves),
        cmocka_unit_test(the_timeline_is_the_same_by_frame_time_and_after_a_rollback),
        cmocka_unit_test(a_game_can_take_over_or_destroy_what_is_scripted),
        cmocka_unit_test(equal_hulls_share_one_shape),
        cmocka_unit_test(a_bad_scene_is_refused_with_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
