// The testbed's controls, and that each of its scenes does what it is there to show.
#include "support/check.h"

#include "view/testbed.h"
#include "window/list.h"

static void open_scene(Testbed *testbed, const char *name) {
    Options options = options_defaults();
    options.path = name;
    thud_error error;
    if (!testbed_start(testbed, &options, &error)) fail_msg("%s", error.message);
}

static void pass_frames(Testbed *testbed, Input *input, int count) {
    for (int i = 0; i < count; i++) {
        testbed_update(testbed, input, 1.0f / 60);
        testbed_draw(testbed, 1280, 720);
        input_next_frame(input);
    }
}

static void press(Testbed *testbed, int key, int frames) {
    Input input = {0};
    input_set_button(&input, key, true);
    pass_frames(testbed, &input, frames);
}

static thud_vec3 where(const Testbed *testbed, const char *name) {
    thud_body body = thud_scene_find(testbed->level.scene, name);
    assert_true(thud_body_exists(testbed->level.world, body));
    return thud_body_transform(testbed->level.world, body).position;
}

static void point_at(const Testbed *testbed, Input *input, thud_vec3 point) {
    float x, y;
    assert_true(picture_project(&testbed->picture, point, &x, &y));
    input->pointer_x = x / testbed->picture.overlay.width;
    input->pointer_y = y / testbed->picture.overlay.height;
}

static void it_pauses_steps_restarts_and_times(void **state) {
    (void)state;
    Testbed testbed;
    open_scene(&testbed, "seesaw");
    press(&testbed, GLFW_KEY_SPACE, 10);
    assert_int_equal(thud_world_step_count(testbed.level.world), 0);
    for (int i = 0; i < 3; i++) press(&testbed, GLFW_KEY_S, 5);
    assert_int_equal(thud_world_step_count(testbed.level.world), 3);
    double seconds = 0;
    for (size_t i = 0; i < testbed.stage_count; i++) seconds += testbed.stages[i].seconds;
    assert_true(testbed.stage_count > 2 && seconds > 0);
    assert_int_equal(arrlen(testbed.picture.lines), 0);
    press(&testbed, GLFW_KEY_G, 1);
    assert_true(arrlen(testbed.picture.lines) > 0);
    press(&testbed, GLFW_KEY_R, 1);
    assert_int_equal(thud_world_step_count(testbed.level.world), 0);
    press(&testbed, GLFW_KEY_2, 1);
    assert_string_equal(testbed.level.source.path, "dominoes");
    testbed_free(&testbed);
}

static void dragging_the_sky_orbits_and_the_wheel_zooms(void **state) {
    (void)state;
    Testbed testbed;
    open_scene(&testbed, "seesaw");
    Orbit before = testbed.orbit;
    Input input = {0};
    input_set_button(&input, MOUSE(LEFT), true);
    pass_frames(&testbed, &input, 1);
    input.motion_x = 100;
    input.scroll = 2;
    pass_frames(&testbed, &input, 1);
    assert_near(testbed.orbit.yaw, before.yaw - 0.6, 1e-4);
    assert_between(testbed.orbit.distance / before.distance, 0.7, 0.9);
    thud_frame camera = testbed.picture.camera;
    assert_vec3_near(thud_add(camera.position, thud_scale(camera.front, testbed.orbit.distance)), before.target, 1e-3f);
    testbed_free(&testbed);
}

static void assert_lifts(const char *scene, const char *name, int settling_steps) {
    Testbed testbed;
    open_scene(&testbed, scene);
    run_steps(testbed.level.world, settling_steps);
    uint32_t joints = thud_world_stats(testbed.level.world).joints;
    thud_vec3 goal = thud_add(where(&testbed, name), thud_xyz(1.5f, 2.5f, 0));
    Input input = {0};
    point_at(&testbed, &input, where(&testbed, name));
    input_set_button(&input, MOUSE(LEFT), true);
    pass_frames(&testbed, &input, 1);
    assert_true(testbed.drag.joint.id != 0);
    thud_body held = thud_joint_get_state(testbed.level.world, testbed.drag.joint).b;
    point_at(&testbed, &input, goal);
    pass_frames(&testbed, &input, 180);
    assert_vec3_near(thud_joint_get_state(testbed.level.world, testbed.drag.joint).anchor_b, testbed.drag.target,
                     0.1f); // It sags, and may still swing.
    float height = thud_body_transform(testbed.level.world, held).position.y;
    assert_near(height, goal.y, 1.2); // It keeps its distance from the camera, and hangs below the cursor.
    input_set_button(&input, MOUSE(LEFT), false);
    // A swing may carry it up first.
    for (int frame = 0; thud_body_transform(testbed.level.world, held).position.y > height - 0.5f; frame++) {
        assert_true(frame < 120);
        pass_frames(&testbed, &input, 1);
    }
    assert_int_equal(thud_world_stats(testbed.level.world).joints, joints);
    testbed_free(&testbed);
}

static void the_mouse_lifts_a_box_or_a_whole_ragdoll(void **state) {
    (void)state;
    assert_lifts("pyramid", "top", 120);
    assert_lifts("ragdolls", "doll 2 head", 600);
}

static void the_pyramid_stands_and_the_dominoes_fall(void **state) {
    (void)state;
    Testbed testbed;
    open_scene(&testbed, "pyramid");
    run_steps(testbed.level.world, 300);
    assert_vec3_near(where(&testbed, "top"), thud_xyz(0, 9.75f, 0), 0.1f);
    press(&testbed, GLFW_KEY_2, 1);
    run_steps(testbed.level.world, 300);
    assert_near(where(&testbed, "last").y, 0.5, 0.01);
    run_steps(testbed.level.world, 2400);
    assert_true(where(&testbed, "last").y < 0.3f);
    testbed_free(&testbed);
}

static void the_seesaw_throws_the_bridge_holds_and_the_dolls_tumble(void **state) {
    (void)state;
    Testbed testbed;
    open_scene(&testbed, "seesaw");
    run_steps(testbed.level.world, 100);
    assert_true(where(&testbed, "crate 1").y > 3);
    press(&testbed, GLFW_KEY_4, 1);
    run_steps(testbed.level.world, 400);
    assert_between(where(&testbed, "plank 12").y, 1.4, 2.1);
    assert_true(where(&testbed, "crate 3").y > 1.5f);
    press(&testbed, GLFW_KEY_5, 1);
    run_steps(testbed.level.world, 600);
    assert_between(where(&testbed, "doll 2 hips").y, 0, 3);
    assert_between(thud_length(thud_sub(where(&testbed, "doll 2 head"), where(&testbed, "doll 2 hips"))), 0.55, 0.7);
    testbed_free(&testbed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_pauses_steps_restarts_and_times),
        cmocka_unit_test(dragging_the_sky_orbits_and_the_wheel_zooms),
        cmocka_unit_test(the_mouse_lifts_a_box_or_a_whole_ragdoll),
        cmocka_unit_test(the_pyramid_stands_and_the_dominoes_fall),
        cmocka_unit_test(the_seesaw_throws_the_bridge_holds_and_the_dolls_tumble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
