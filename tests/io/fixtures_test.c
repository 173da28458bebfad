// Version 1 files must open for good. Values are checked, and not a hash, which a fix to the physics may change.
// The save was made by: thud run tests/io/fixtures/scene-v1.json --steps 50 --save tests/io/fixtures/save-v1.thud
// Each NAME-v1.thud was made by release 1.0 with `thud run NAME-v1.json --save`, which printed NAME-v1.state.json.
// A load fails if the save has a physical column that nothing reads or knowingly drops.
#include "files.h"

#include <jansson.h>

#define FIXTURES SOURCE_FOLDER "/tests/io/fixtures/"

static thud_body_def def_of(const thud_scene *scene, const char *name) {
    thud_body body = thud_scene_find(scene, name);
    assert_true(thud_body_exists(thud_scene_world(scene), body));
    return thud_body_get_def(thud_scene_world(scene), body);
}

static thud_hit hit_below(const thud_scene *scene, float x, float z) {
    thud_hit hit;
    assert_true(thud_cast_ray(thud_scene_world(scene), (thud_ray){{x, 9, z}, {0, -1, 0}, 10}, NULL, &hit));
    return hit;
}

static void assert_level_is_whole(const thud_scene *scene) {
    assert_near(thud_world_step_seconds(thud_scene_world(scene)), 0.02, 1e-9);
    assert_vec3_near(thud_world_gravity(thud_scene_world(scene)), thud_xyz(0, -10, 0), 0);
    assert_near(def_of(scene, "ground").friction, 0.8F, 0);
    assert_int_equal(hit_below(scene, 11, 1).material, 5);
    assert_vec3_near(hit_below(scene, 11, 1).smooth_normal, thud_xyz(0, 1, 0), 1e-6F);
    assert_int_equal(hit_below(scene, -19, 2).material, 7);
    assert_int_equal(hit_below(scene, -17, 2).material, 9);
    assert_near(hit_below(scene, 1, -19).point.y, 2, 1e-5);
    assert_near(hit_below(scene, 10.5F, -19.5F).point.y, 3, 1e-5);
    assert_true(def_of(scene, "rungs").ladder && def_of(scene, "shelf").one_way && def_of(scene, "zone").sensor);
    assert_int_equal(def_of(scene, "zone").events, THUD_EVENT_STAY);
    thud_hit wall;
    assert_true(thud_cast_ray(thud_scene_world(scene), (thud_ray){{0, 50, 0}, {1, 0, 0}, 99},
                              &(thud_filter){.kinds = THUD_FIND_BOUNDS}, &wall));
    assert_near(wall.distance, 30, 1e-5);
}

static void assert_bodies_are_whole(const thud_scene *scene) {
    thud_body_def crate = def_of(scene, "crate"), drone = def_of(scene, "drone"), rock = def_of(scene, "rock");
    assert_true(crate.type == THUD_DYNAMIC && crate.mass == 20 && crate.layers == 3 && crate.mask == 5 && crate.asleep);
    assert_int_equal(crate.user_data, 123456789012);
    assert_vec3_near(crate.scale, thud_xyz(2, 1, 1), 0);
    assert_near(crate.rotation.y, 1, 0);
    assert_true(drone.gravity_scale == 0 && drone.density == 500 && !drone.can_sleep);
    assert_int_equal(drone.locks, THUD_LOCK_MOVE_Y | THUD_LOCK_TURN_X);
    assert_vec3_near(drone.shape.size, thud_xyz(0.4F, 1, 0.4F), 0);
    assert_vec3_near(drone.spin, thud_xyz(0, 1, 0), 1e-4F);
    assert_true(rock.shape.kind == THUD_SHAPE_HULL && rock.custom_centre && rock.bounce == 0.25F);
    assert_true(rock.rolling_resistance == 0.01F && rock.linear_damping == 0.125F && rock.angular_damping == 0.5F);
    assert_vec3_near(rock.centre, thud_xyz(0.2F, 0.1F, 0.2F), 0);
    assert_vec3_near(rock.inertia, thud_xyz(9, 9, 9), 0);
    assert_vec3_near(def_of(scene, "hammer").shape.size, thud_xyz(0.4F, 1.1F, 0.2F), 1e-6F);
    assert_true(def_of(scene, "shot").slide == 0.75F && def_of(scene, "shot").smooth);

    thud_joint_state rope = thud_joint_get_state(thud_scene_world(scene), thud_scene_find_joint(scene, "rope"));
    assert_true(rope.type == THUD_JOINT_DISTANCE && rope.a.id == thud_scene_find(scene, "wheel").id);
    assert_near(rope.coordinate, 2, 0.01);
    assert_int_equal(thud_joint_get_state(thud_scene_world(scene), thud_scene_find_joint(scene, "neck")).user_data, 4);

    thud_character_def hero =
        thud_character_get_def(thud_scene_world(scene), (thud_character){thud_scene_find(scene, "hero")});
    assert_true(hero.radius == 0.25F && hero.height == 1.75F && hero.crouch_height == 1.25F);
    assert_true(hero.eye_depth == 0.125F && hero.step_height == 0.5F && hero.jump_speed == 4);
    assert_true(hero.gravity_scale == 2 && hero.mass == 70 && hero.strength == 400 && hero.air_acceleration == 30);
    assert_true(hero.coyote_time == 0.125F && hero.jump_buffer == 0.25F && hero.ghost && !hero.manual);
    assert_true(hero.layers == 5 && hero.mask == 7 && hero.material == 2 && hero.user_data == 9);
    assert_near(hero.yaw, THUD_PI / 2, 1e-6);
    assert_near(hero.max_slope, THUD_PI / 4, 1e-6);
}

static void assert_one_second_has_passed(const thud_scene *scene) {
    const thud_world *world = thud_scene_world(scene);
    assert_int_equal(thud_world_step_count(world), 50);
    assert_vec3_near(def_of(scene, "lift").position, thud_xyz(5, 2, 5), 1e-5F);
    assert_near(thud_move_get_state(world, thud_scene_find(scene, "lift")).progress, 0.5, 1e-5);
    assert_vec3_near(def_of(scene, "gate").position, thud_xyz(-10, 1, -10), 1e-5F);
    assert_vec3_near(def_of(scene, "drone").position, thud_xyz(2, 20, 0), 1e-3F);
    assert_vec3_near(def_of(scene, "shot").position, thud_xyz(0, 25, 3), 1e-3F);
    assert_near(thud_joint_get_state(world, thud_scene_find_joint(scene, "axle")).coordinate, 30 * THUD_DEGREE, 0.02);
    thud_character_state hero = thud_character_get_state(world, (thud_character){thud_scene_find(scene, "hero")});
    assert_true(hero.grounded && hero.crouched);
    assert_vec3_near(hero.position, thud_xyz(2, 0, 15), 0.05F);
}

static void the_scene_opens_whole(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "scene-v1.json");
    assert_level_is_whole(scene);
    assert_bodies_are_whole(scene);
    assert_int_equal(def_of(scene, "shot").owner.id, thud_scene_find(scene, "hero").id);
    run_steps(thud_scene_world(scene), 50);
    assert_one_second_has_passed(scene);
    thud_scene_destroy(scene);
}

static void the_save_opens_whole_and_goes_on(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "scene-v1.json");
    thud_error error;
    if (thud_world_load_file(thud_scene_world(scene), FIXTURES "save-v1.thud", &error)) fail_msg("%s", error.message);
    assert_level_is_whole(scene);
    assert_bodies_are_whole(scene);
    assert_one_second_has_passed(scene);
    run_steps(thud_scene_world(scene), 100);
    assert_vec3_near(def_of(scene, "lift").position, thud_xyz(5, 2, 5), 1e-5F);
    assert_vec3_near(def_of(scene, "gate").scale, thud_xyz(1, 2, 1), 0);
    assert_vec3_near(def_of(scene, "rock").position, thud_xyz(-5, 0, 0), 0.02F);
    assert_near(def_of(scene, "hammer").position.y, 5, 0.02);
    thud_scene_destroy(scene);
}

static thud_vec3 vector_in(const json_t *object, const char *key) {
    const json_t *list = json_object_get(object, key);
    return thud_xyz((float)json_number_value(json_array_get(list, 0)),
                    (float)json_number_value(json_array_get(list, 1)),
                    (float)json_number_value(json_array_get(list, 2)));
}

static void assert_as_printed(const thud_scene *scene, const char *name, const json_t *printed) {
    thud_body_def def = def_of(scene, name);
    assert_vec3_near(def.position, vector_in(printed, "position"), 1e-6F);
    assert_vec3_near(def.velocity, vector_in(printed, "velocity"), 0);
    assert_vec3_near(def.spin, vector_in(printed, "spin"), 0);
    assert_int_equal(!def.asleep, json_is_true(json_object_get(printed, "awake")));
    // A mesh from a model may have other axes now.
    if (def.shape.kind == THUD_SHAPE_MESH) return;
    assert_vec3_near(thud_xyz(def.rotation.x, def.rotation.y, def.rotation.z), vector_in(printed, "rotation"), 0);
    assert_vec3_near(def.scale, vector_in(printed, "scale"), 0);
}

static void load_fixture(thud_scene *scene, const char *name) {
    char path[4096];
    thud_error error;
    thud_world *world = thud_scene_world(scene);
    (void)snprintf(path, sizeof path, FIXTURES "%s-v1.thud", name);
    if (thud_world_load_file(world, path, &error)) fail_msg("%s", error.message);
    (void)snprintf(path, sizeof path, FIXTURES "%s-v1.state.json", name);
    json_t *printed = json_load_file(path, 0, NULL), *value = NULL;
    const char *key = NULL;
    assert_true(json_object_size(json_object_get(printed, "bodies")) > 1);
    assert_int_equal(thud_world_step_count(world), json_integer_value(json_object_get(printed, "step")));
    json_object_foreach(json_object_get(printed, "bodies"), key, value) assert_as_printed(scene, key, value);
    json_object_foreach(json_object_get(printed, "characters"), key, value) {
        thud_character_state state = thud_character_get_state(world, (thud_character){thud_scene_find(scene, key)});
        assert_vec3_near(state.position, vector_in(value, "position"), 1e-6F);
        assert_vec3_near(state.velocity, vector_in(value, "velocity"), 1e-6F);
        assert_int_equal(state.grounded, json_is_true(json_object_get(value, "grounded")));
    }
    json_decref(printed);
}

static thud_vec3 feet_of(const thud_scene *scene, const char *name) {
    return thud_character_get_state(thud_scene_world(scene), (thud_character){thud_scene_find(scene, name)}).position;
}

static void the_course_goes_on_from_a_jump(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "course-v1.json");
    thud_world *world = thud_scene_world(scene);
    load_fixture(scene, "course");
    uint32_t awake = thud_world_stats(world).awake;
    thud_vec3 start = feet_of(scene, "player");
    run_steps(world, 12);
    assert_vec3_near(feet_of(scene, "player"),
                     thud_add(start, thud_xyz(0, 3.057F * 0.2F - 1.5F * 9.81F * 0.02F, -0.8F)), 0.01F);
    assert_int_equal(thud_world_stats(world).awake, awake);
    thud_scene_destroy(scene);
}

static void ragdolls_stay_whole(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "ragdolls-v1.json");
    thud_world *world = thud_scene_world(scene);
    load_fixture(scene, "ragdolls");
    thud_joint joints[30];
    for (int step = 0; step < 60; step++) {
        assert_int_equal(thud_world_joints(world, joints, 30), 30);
        for (size_t i = 0; i < 30; i++) {
            thud_joint_state joint = thud_joint_get_state(world, joints[i]);
            assert_vec3_near(joint.anchor_a, joint.anchor_b, 0.03F);
        }
        run_steps(world, 1);
    }
    thud_scene_destroy(scene);
}

// For 2.5 s the hero walks on, the ball rolls on and the crate sleeps.
static void assert_play_goes_on(const thud_scene *scene) {
    run_steps(thud_scene_world(scene), 150);
    assert_vec3_near(feet_of(scene, "hero"), thud_xyz(-3, 0, 3.5F), 0.03F);
    assert_vec3_near(def_of(scene, "ball").position, thud_xyz(-1.42F, 0.3F, 6), 0.03F);
    assert_true(def_of(scene, "crate").asleep);
}

static void a_level_of_concave_polygons_loads(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "yard-v1.json");
    load_fixture(scene, "yard");
    assert_play_goes_on(scene);
    // Also after the game has destroyed the level.
    assert_ok(thud_body_destroy(thud_scene_world(scene), thud_scene_find(scene, "level")));
    load_fixture(scene, "yard");
    assert_play_goes_on(scene);
    thud_scene_destroy(scene);
}

// The door is 1 m wide, 2 m tall and 0.1 m thick, and turns about its upright edge at (2, 2).
static void assert_door_is_at(const thud_scene *scene, float angle) {
    thud_quat turn = thud_quat_about(thud_xyz(0, 1, 0), angle);
    thud_ray ray = {thud_add(thud_xyz(2, 1.9F, 2), thud_rotate(turn, thud_xyz(0.9F, 0, 1))),
                    thud_rotate(turn, thud_xyz(0, 0, -1)), 2};
    thud_hit hit;
    assert_true(thud_cast_ray(thud_scene_world(scene), ray, NULL, &hit));
    assert_int_equal(hit.body.id, thud_scene_find(scene, "door").id);
    assert_near(hit.distance, 0.95, 1e-3);
    assert_vec3_near(def_of(scene, "knob").position,
                     thud_add(thud_xyz(2, 1, 2), thud_rotate(turn, thud_xyz(0.8F, 0, 0.2F))), 0.01F);
}

static void a_door_from_an_fbx_swings_on(void **state) {
    (void)state;
    thud_scene *scene = open_scene_file(FIXTURES "hall-v1.json");
    load_fixture(scene, "hall");
    assert_door_is_at(scene, 45 * THUD_DEGREE);
    run_steps(thud_scene_world(scene), 50);
    assert_door_is_at(scene, 60 * THUD_DEGREE);
    load_fixture(scene, "hall");
    assert_play_goes_on(scene);
    assert_door_is_at(scene, 90 * THUD_DEGREE);
    thud_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_opens_whole),
        cmocka_unit_test(the_save_opens_whole_and_goes_on),
        cmocka_unit_test(the_course_goes_on_from_a_jump),
        cmocka_unit_test(ragdolls_stay_whole),
        cmocka_unit_test(a_level_of_concave_polygons_loads),
        cmocka_unit_test(a_door_from_an_fbx_swings_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
