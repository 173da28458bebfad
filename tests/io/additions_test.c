// The scene keys of materials, volumes, vehicles, joints by axis and any up reach the library as they should.
#include "models.h"

// clang-format off
static void materials_volumes_and_filters_are_set(void **state) {
    (void)state;
    write_text("rink.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nusemtl wood\nf 1 2 3\nusemtl ice\nf 3 2 1\n");
    thud_scene *scene = open_scene(JSON({
        "materials": [{"id": 7, "friction": 0.25, "velocity": [2, 0, 0]}, {"name": "ice", "traction": 2}],
        "bodies": [
            {"mesh": "rink.obj"},
            {"name": "barrel", "type": "dynamic", "cylinder": [0.5, 2], "material": 7, "ignore": ["hero"], "position": [9, 0, 0]},
            {"name": "pool", "sensor": true, "box": [2, 2, 2], "water": {"density": 800, "flow": [1, 0, 0]}, "parent": "barrel"},
            {"sensor": true, "sphere": 3, "position": [0, 20, 0], "field": {"pull": 4, "priority": -2}},
            {"name": "spare", "sphere": 1, "disabled": true, "sweep_dynamic": true}],
        "characters": [{"name": "hero", "position": [2, 20, 0], "up": "gravity"},
                       {"name": "mouse", "position": [-9, 0, 0], "up": [0, 0, 2], "radius": 0.02, "height": 0.1}]}));
    thud_world *world = thud_scene_world(scene);
    assert_true(thud_world_get_material(world, 7).friction == 0.25F && thud_world_get_material(world, 7).velocity.x == 2);
    assert_true(thud_world_get_material(world, 2).traction == 2 && thud_world_get_material(world, 2).friction == THUD_FROM_BODY);
    assert_vec3_near(body_named(scene, "barrel").shape.size, thud_xyz(1, 2, 1), 0);
    assert_true(thud_body_is_ignored(world, thud_scene_find(scene, "hero"), thud_scene_find(scene, "barrel")));
    thud_water_def water;
    assert_true(thud_body_get_water(world, thud_scene_find(scene, "pool"), &water) && water.density == 800 && water.flow.x == 1);
    assert_int_equal(thud_body_parent(world, thud_scene_find(scene, "pool")).id, thud_scene_find(scene, "barrel").id);
    assert_vec3_near(thud_world_gravity_at(world, thud_xyz(2, 20, 0)), thud_xyz(-4, 0, 0), 1e-6F);
    assert_true(body_named(scene, "spare").disabled);
    assert_true(thud_character_get_def(world, (thud_character){thud_scene_find(scene, "hero")}).follow_gravity);
    assert_vec3_near(thud_character_get_state(world, (thud_character){thud_scene_find(scene, "mouse")}).up, thud_xyz(0, 0, 1), 1e-6F);
    thud_scene_destroy(scene);
}

static void inputs_hold_in_order_of_time_and_explosions_go_off(void **state) {
    (void)state;
    thud_scene *scene = open_scene(JSON({
        "gravity": [0, 0, 0],
        "bodies": [{"name": "car", "type": "dynamic", "box": [2, 1, 4], "position": [50, 0, 0]},
                   {"name": "crate", "type": "dynamic", "box": [1, 1, 1], "position": [-50, 0, 0]}],
        "vehicles": [{"body": "car", "wheels": [{"radius": 0.3, "drives": true}], "gears": [10, 20],
                      "input": [{"at": 0.5, "steer": 30}, {"throttle": 0.5}]}],
        "explosions": [{"at": 0.5, "centre": [-52, 0, 0]}],
        "characters": [{"name": "bird", "flying": true,
                        "input": [{"at": 0.5, "forward": 1}, {"move": [0, 2, 0], "speed": 3}]}]}));
    thud_world *world = thud_scene_world(scene);
    run_steps(world, 30);
    assert_near(body_named(scene, "crate").velocity.x, 0, 0);
    run_steps(world, 30);
    assert_true(body_named(scene, "crate").velocity.x > 0.1F);
    thud_vehicle_input input = thud_vehicle_get_state(world, (thud_vehicle){thud_scene_find(scene, "car")}).input;
    assert_true(input.throttle == 0.5F && fabsf(input.steer - THUD_PI / 6) < 1e-6F);
    assert_vec3_near(thud_character_get_state(world, (thud_character){thud_scene_find(scene, "bird")}).position, thud_xyz(0, 2, -1.5F), 1e-3F);
    thud_scene_destroy(scene);
}

static void joints_take_axes_frames_and_a_drive_in_the_world(void **state) {
    (void)state;
    thud_scene *scene = open_scene(JSON({
        "gravity": [0, 0, 0],
        "bodies": [{"name": "post", "box": [1, 1, 1], "rotation": [0.5, 0.5, 0.5, 0.5], "position": [0, -5, 0]},
                   {"name": "prop", "type": "dynamic", "box": [1, 1, 1], "mass": 1},
                   {"name": "arm", "type": "dynamic", "box": [1, 1, 1], "position": [9, 0, 0]}],
        "joints": [
            {"type": "free", "a": "post", "b": "prop", "anchor": [0, 0, 0],
             "drive": {"offset": [0, 1, 0], "rotation": [0, 0.6, 0, 0.8], "frequency": 4, "damping": 1, "force": 999, "torque": 999}},
            {"name": "elbow", "type": "fixed", "b": "arm", "frame_a": {"position": [9, 1, 0]}, "frame_b": {"position": [0, 1, 0]},
             "axes": {"move_y": "free", "turn_z": {"limits": [0, 90], "spring": {"stiffness": 50, "target": 45}}}}]}));
    thud_world *world = thud_scene_world(scene);
    thud_joint elbow = thud_scene_find_joint(scene, "elbow");
    thud_axis_def bend = thud_joint_get_axis(world, elbow, THUD_AXIS_TURN_Z);
    assert_true(bend.limits.high == THUD_PI / 2 && bend.spring.target == THUD_PI / 4 && bend.spring.stiffness == 50);
    assert_int_equal(thud_joint_get_axis(world, elbow, THUD_AXIS_MOVE_Y).mode, THUD_AXIS_FREE);
    assert_int_equal(thud_joint_get_axis(world, elbow, THUD_AXIS_MOVE_X).mode, THUD_AXIS_LOCKED);
    assert_vec3_near(thud_joint_get_state(world, elbow).anchor_b, thud_xyz(9, 1, 0), 0);
    assert_string_equal(thud_scene_joint_name(scene, elbow), "elbow");
    run_steps(world, 90);
    assert_vec3_near(body_named(scene, "prop").position, thud_xyz(0, 1, 0), 0.01F);
    assert_near(body_named(scene, "prop").rotation.y, 0.6, 0.01);
    thud_scene_destroy(scene);
}

// A post with a beam out to one side.
static void concave_keeps_the_gap_that_a_hull_fills(void **state) {
    (void)state;
    write_cube_gltf("steps.gltf", JSON("nodes": [
        {"name": "steps", "extras": {"type": "dynamic"}, "children": [1], "translation": [0, 0, 20]},
        {"name": "both", "children": [2, 3]}, {"mesh": 0, "scale": [1, 4, 1]}, {"mesh": 0, "scale": [4, 1, 1], "translation": [2, 0, 0]}]));
    thud_scene *scene = open_scene(JSON({"models": ["steps.gltf"], "bodies": [
        {"type": "dynamic", "concave": {"file": "steps.gltf", "node": "both"}, "position": [0, 0, 0]},
        {"type": "dynamic", "concave": {"file": "steps.gltf", "node": "both", "max_parts": 1}, "position": [0, 0, 10]}]}));
    assert_near(height_in(scene, 2.25F, 0), 0.5, 0.06);
    assert_near(height_in(scene, 2.25F, 10), 1.25, 0.06);
    assert_near(height_in(scene, 2.25F, 20), 0.5, 1e-4);
    thud_scene_destroy(scene);
}

#define WITH_CAR(...) "{\"bodies\": [{\"name\": \"car\", \"type\": \"dynamic\", \"sphere\": 1}], " #__VA_ARGS__ "}"

static void bad_input_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const FAULTS[][2] = {
        {WITH_CAR("vehicles": [{"body": "car", "wheels": [{"steers": true}]}]), "vehicles[0].wheels[0] lacks the key \"radius\""},
        {WITH_CAR("vehicles": [{"body": "car", "wheels": [{"radius": -1}]}]), "vehicles[0].wheels[0].radius"},
        {WITH_CAR("vehicles": [{"body": "cart", "wheels": []}]), "did you mean \"car\"?"},
        {WITH_CAR("vehicles": [{"body": "car", "wheels": [{"radius": 1}], "input": [{}, {"brake": 2}]}]), "vehicles[0].input[1].brake"},
        {WITH_CAR("explosions": [{"centre": [0, 0, 0], "radius": -1}]), "explosions[0].radius"},
        {WITH_CAR("materials": [{"id": 1}, {"id": 1}]), "materials[1] has the id 1, but that id is taken"},
        {WITH_CAR("materials": [{"id": 1, "friction": -1}]), "materials[0].friction is -1"},
        {WITH_CAR("materials": [{"name": "ice"}]), "no model has such a material"},
        {WITH_CAR("joints": [{"type": "free", "b": "car", "anchor": [0, 0, 0], "limits": [0, 1]}]), "limits means nothing to a free joint"},
        {WITH_CAR("joints": [{"type": "free", "b": "car", "anchor": [0, 0, 0], "axes": {"turn_x": "lock"}}]), "did you mean \"locked\"?"},
        {WITH_CAR("joints": [{"type": "wheel", "b": "car", "anchor": [0, 0, 0], "axis": [1, 0, 0]}]), "lacks the key \"axis_y\""},
        {WITH_CAR("characters": [{"up": "down"}]), "characters[0].up must be"},
        {WITH_CAR("characters": [{"ignore": ["cat"]}]), "characters[0].ignore[0]"},
        {JSON({"bodies": [{"concave": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "triangles": [[0, 1, 2], [0, 2, 3]]}}]}),
         "bodies[0].concave"},
        {JSON({"bodies": [{"mesh": {"file": "a.obj", "max_parts": 3}}]}), "mesh.max_parts is only for \"concave\""},
        {JSON({"bodies": [{"box": [1, 1, 1], "water": {}}]}), "bodies[0].water: "},
        {JSON({"bodies": [{"box": [1, 1, 1], "material": 2}], "materials": [{"id": 1}]}), "bodies[0].material is 2, which is an unknown material"},
    };
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++) assert_error(scene_error(FAULTS[i][0]), THUD_ERROR_DATA, FAULTS[i][1]);
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(materials_volumes_and_filters_are_set),
        cmocka_unit_test(inputs_hold_in_order_of_time_and_explosions_go_off),
        cmocka_unit_test(joints_take_axes_frames_and_a_drive_in_the_world),
        cmocka_unit_test(concave_keeps_the_gap_that_a_hull_fills),
        cmocka_unit_test(bad_input_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
