// Joints by axis, drives, frames, wheels, gears and pulleys, against closed forms.
#include "support/props.h"

static const thud_vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// A ball of 2 kg and 2 kg m^2.
static thud_body add_unit(thud_world *world, thud_vec3 at) {
    thud_body_def def = ball_def(0.1F, at.x, at.y, at.z);
    def.mass = 2;
    def.inertia = thud_xyz(2, 2, 2);
    return add_body(world, def);
}

static thud_joint_def aligned(thud_joint_type type, thud_body a, thud_body b, thud_vec3 anchor) {
    thud_joint_def def = joint_def(type, a, b, anchor);
    def.axis = AXES[0];
    def.axis_y = AXES[1];
    return def;
}

static void each_axis_alone_moves_up_to_its_limit(void **state) {
    (void)state;
    for (int axis = 0; axis < THUD_AXIS_COUNT; axis++) {
        thud_world *world = weightless_world();
        thud_joint_def def = aligned(THUD_JOINT_FIXED, NO_BODY, add_unit(world, ZERO), ZERO);
        def.axes[axis].limits = (thud_joint_limits){true, -0.2F, 0.6F};
        thud_joint joint = add_joint(world, def);
        for (int step = 0; step < 90; step++) {
            assert_ok(thud_body_add_force(world, def.b, thud_xyz(5, 5, 5)));
            assert_ok(thud_body_add_torque(world, def.b, thud_xyz(5, 5, 5)));
            run_steps(world, 1);
        }
        thud_joint_state end = thud_joint_get_state(world, joint);
        for (int i = 0; i < THUD_AXIS_COUNT; i++) assert_near(end.coordinates[i], i == axis ? 0.6 : 0, 0.002);
        thud_world_destroy(world);
    }
}

static void each_axis_has_its_own_motor_and_spring(void **state) {
    (void)state;
    for (int axis = 0; axis < THUD_AXIS_COUNT; axis++) {
        thud_world *world = weightless_world();
        thud_joint_def def = aligned(THUD_JOINT_FIXED, NO_BODY, add_unit(world, ZERO), ZERO);
        def.axes[axis].motor = (thud_joint_motor){5, 3};
        thud_joint joint = add_joint(world, def);
        run_steps(world, 30);
        assert_vec3_near((axis < 3 ? velocity_of : spin_of)(world, def.b), thud_scale(AXES[axis % 3], 0.75F), 0.01);
        thud_axis_def both = thud_joint_get_axis(world, joint, (thud_joint_axis)axis);
        both.spring = (thud_joint_spring){.stiffness = 30, .damper = 15, .target = 0.2F};
        assert_ok(thud_joint_set_axis(world, joint, (thud_joint_axis)axis, both));
        run_steps(world, 180);
        assert_near(thud_joint_get_state(world, joint).coordinates[axis], 0.2 + 3.0 / 30, 0.002);
        thud_world_destroy(world);
    }
}

static void a_drive_reaches_its_pose_and_never_passes_its_force(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_joint_def def = joint_def(THUD_JOINT_FREE, NO_BODY, add_unit(world, ZERO), ZERO);
    def.drive = (thud_joint_drive){.frequency = 2, .damping = 1, .force = 40, .torque = 30};
    thud_joint grip = add_joint(world, def);
    thud_transform pose = thud_transform_at(thud_xyz(1, 2, -2));
    pose.rotation = thud_quat_about(thud_xyz(1, 1, 0), 2);
    assert_ok(thud_joint_drive_to(world, grip, thud_transform_at(ZERO), pose));
    run_steps(world, 6);
    assert_near(thud_length(velocity_of(world, def.b)), 40.0 / 2 * 0.1, 0.02);
    assert_near(thud_length(spin_of(world, def.b)), 30.0 / 2 * 0.1, 0.02);
    run_steps(world, 300);
    thud_transform end = thud_body_transform(world, def.b);
    assert_vec3_near(end.position, pose.position, 0.001);
    for (int i = 0; i < 3; i++)
        assert_vec3_near(thud_rotate(end.rotation, AXES[i]), thud_rotate(pose.rotation, AXES[i]), 0.001);
    thud_world_destroy(world);
}

static void a_grip_does_not_push_a_prop_into_a_wall(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_vec3 at = thud_xyz(0, 1, 0);
    thud_joint_def def = joint_def(THUD_JOINT_FREE, NO_BODY, add_weighed(world, thud_box(1, 1, 1), at, 10), at);
    def.drive = (thud_joint_drive){.offset = {0, -3, 0}, .frequency = 10, .damping = 1, .force = 1000, .torque = 100};
    thud_joint grip = add_joint(world, def);
    run_steps(world, 60);
    assert_near(position_of(world, def.b).y, 0.5, 0.005);
    assert_near(thud_joint_get_state(world, grip).force.y, -1000, 1);
    thud_world_destroy(world);
}

static void frames_read_back_make_the_same_joint_in_another_pose(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_joint_def def =
        joint_def(THUD_JOINT_HINGE, add_unit(world, ZERO), add_unit(world, AXES[0]), thud_xyz(0.5F, 0, 0));
    def.motor = (thud_joint_motor){1, 100};
    thud_joint first = add_joint(world, def);
    run_steps(world, 60);
    thud_joint_state bent = thud_joint_get_state(world, first);
    assert_ok(thud_joint_destroy(world, first));
    def = joint_def(THUD_JOINT_HINGE, def.a, def.b, ZERO);
    def.local_frames = true;
    def.frame_a = bent.frame_a;
    def.frame_b = bent.frame_b;
    thud_joint_state again = thud_joint_get_state(world, add_joint(world, def));
    assert_near(again.coordinate, 1, 0.03);
    assert_near(again.coordinate, bent.coordinate, 1e-4);
    assert_vec3_near(again.anchor_b, bent.anchor_b, 1e-5);
    thud_world_destroy(world);
}

static void a_wheel_rides_its_spring_steers_and_spins(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_joint_def def = aligned(THUD_JOINT_WHEEL, NO_BODY, add_unit(world, ZERO), ZERO);
    def.motor = (thud_joint_motor){10, 100};
    def.axes[THUD_AXIS_MOVE_Y].spring = (thud_joint_spring){.stiffness = 200, .damper = 40};
    def.axes[THUD_AXIS_TURN_Y].spring = (thud_joint_spring){.frequency = 5, .damping = 1, .target = 0.5F};
    add_joint(world, def);
    run_steps(world, 120);
    assert_vec3_near(position_of(world, def.b), thud_xyz(0, -2 * GRAVITY / 200, 0), 0.002);
    assert_vec3_near(spin_of(world, def.b), thud_xyz(10 * cosf(0.5F), 0, -10 * sinf(0.5F)), 0.1);
    thud_world_destroy(world);
}

static void gears_share_a_torque_by_their_ratio(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_joint_def def = joint_def(THUD_JOINT_GEAR, add_unit(world, ZERO), add_unit(world, AXES[0]), ZERO);
    add_joint(world, joint_def(THUD_JOINT_HINGE, NO_BODY, def.a, ZERO));
    add_joint(world, joint_def(THUD_JOINT_HINGE, NO_BODY, def.b, AXES[0]));
    def.ratio = -3;
    add_joint(world, def);
    for (int step = 0; step < 60; step++) {
        assert_ok(thud_body_add_torque(world, def.a, thud_xyz(0, 20, 0)));
        run_steps(world, 1);
    }
    assert_near(spin_of(world, def.a).y, 20.0 / (2 + 9 * 2), 0.005);
    assert_near(spin_of(world, def.b).y, -3, 0.015);
    thud_world_destroy(world);
}

static void a_pulley_is_atwoods_machine(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_joint_def def = joint_def(THUD_JOINT_PULLEY, add_weighed(world, thud_sphere(0.1F), ZERO, 3),
                                   add_weighed(world, thud_sphere(0.1F), AXES[0], 1), ZERO);
    def.anchor_b = AXES[0];
    def.pulley_a = thud_xyz(0, 5, 0);
    def.pulley_b = thud_xyz(1, 5, 0);
    thud_joint rope = add_joint(world, def);
    run_steps(world, 60);
    assert_near(velocity_of(world, def.a).y, -GRAVITY / 2, 0.02);
    assert_near(velocity_of(world, def.b).y, GRAVITY / 2, 0.02);
    thud_joint_state end = thud_joint_get_state(world, rope);
    assert_near(end.force.y, 1.5 * GRAVITY, 0.1);
    assert_vec3_near(end.pulley_b, def.pulley_b, 0);
    thud_world_destroy(world);
}

static void a_weld_breaks_by_an_impulse_and_takes_only_its_strength(void **state) {
    (void)state;
    for (int strong = 0; strong < 2; strong++) {
        thud_world *world = weightless_world();
        thud_joint_def def = joint_def(THUD_JOINT_FIXED, NO_BODY, add_unit(world, ZERO), ZERO);
        def.break_force = strong ? 3000 : 200;
        thud_joint weld = add_joint(world, def);
        assert_ok(thud_body_add_impulse(world, def.b, thud_xyz(20, 0, 0)));
        run_steps(world, 1);
        assert_int_equal(thud_joint_exists(world, weld), strong);
        assert_int_equal(find_event(world, THUD_EVENT_JOINT_BROKE) == NULL, strong);
        assert_near(velocity_of(world, def.b).x, strong ? 0 : (20 - 200 * STEP_SECONDS) / 2, 0.1);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_axis_alone_moves_up_to_its_limit),
        cmocka_unit_test(each_axis_has_its_own_motor_and_spring),
        cmocka_unit_test(a_drive_reaches_its_pose_and_never_passes_its_force),
        cmocka_unit_test(a_grip_does_not_push_a_prop_into_a_wall),
        cmocka_unit_test(frames_read_back_make_the_same_joint_in_another_pose),
        cmocka_unit_test(a_wheel_rides_its_spring_steers_and_spins),
        cmocka_unit_test(gears_share_a_torque_by_their_ratio),
        cmocka_unit_test(a_pulley_is_atwoods_machine),
        cmocka_unit_test(a_weld_breaks_by_an_impulse_and_takes_only_its_strength),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
