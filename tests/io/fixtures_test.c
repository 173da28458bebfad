// Version 1 files must open for good. Values are checked, and not a hash, which a fix to the physics may change.
// The save was made by: thud run tests/io/fixtures/scene-v1.json --steps 50 --save tests/io/fixtures/save-v1.thud
#include "files.h"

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
    assert_true(drone.gravity_scale == 0 && drone.density == 500 && !drone.can_sleep && drone.sweep_dynamic);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_opens_whole),
        cmocka_unit_test(the_save_opens_whole_and_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
