// Limits, motors and springs, on every joint that has a coordinate.
#include "support/bodies.h"

// A body of 2 kg and 2 kg m^2 whose coordinate runs along or about x, so that one law serves all four joints.
typedef struct Rig {
    thud_world *world;
    thud_body body;
    thud_joint joint;
    bool turns;
    float start;
} Rig;

static Rig make_rig(thud_joint_type type, float cone_angle) {
    Rig rig = {.world = thud_world_create(NULL, NULL), .turns = type <= THUD_JOINT_HINGE};
    thud_body_def body = crate_def(0, 0, 0);
    body.mass = 2, body.inertia = thud_xyz(2, 2, 2), body.gravity_scale = 0;
    thud_joint_def def = thud_joint_defaults();
    def.type = type, def.axis = thud_xyz(1, 0, 0), def.cone_angle = cone_angle;
    def.b = rig.body = add_body(rig.world, body);
    if (type == THUD_JOINT_DISTANCE) rig.start = 5, def.anchor.x = -5;
    rig.joint = add_joint(rig.world, def);
    run_steps(rig.world, 40);
    assert_false(is_awake(rig.world, rig.body));
    return rig;
}

static float travel_of(const Rig *rig) { return thud_joint_get_state(rig->world, rig->joint).coordinate - rig->start; }
static float speed_of(const Rig *rig) { return (rig->turns ? spin_of : velocity_of)(rig->world, rig->body).x; }

static void press(const Rig *rig, thud_vec3 load, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok((rig->turns ? thud_body_add_torque : thud_body_add_force)(rig->world, rig->body, load));
        run_steps(rig->world, 1);
    }
}

static void limits_stop_at_both_ends_and_bear_the_load(void **state) {
    (void)state;
    for (thud_joint_type type = THUD_JOINT_BALL; type < THUD_JOINT_FIXED; type++) {
        Rig rig = make_rig(type, THUD_PI);
        thud_joint_limits limits = {true, rig.start - 0.4F, rig.start + 0.7F};
        assert_ok(thud_joint_set_limits(rig.world, rig.joint, limits));
        for (int i = 0; i < 120; i++) {
            press(&rig, thud_xyz(i < 60 ? 50 : -50, 0, 0), 1);
            assert_between(travel_of(&rig), -0.405, 0.705);
            if (i == 59) assert_near(travel_of(&rig), 0.7, 0.005);
        }
        assert_near(travel_of(&rig), -0.4, 0.005);
        thud_joint_state held = thud_joint_get_state(rig.world, rig.joint);
        assert_near((rig.turns ? held.torque : held.force).x, 50, 0.5);
        thud_world_destroy(rig.world);
    }
}

static void a_motor_gains_speed_by_its_strength_and_brakes_as_friction(void **state) {
    (void)state;
    for (thud_joint_type type = THUD_JOINT_BALL; type < THUD_JOINT_FIXED; type++) {
        Rig rig = make_rig(type, THUD_PI);
        assert_ok(thud_joint_set_motor(rig.world, rig.joint, (thud_joint_motor){1.5F, 4}));
        run_steps(rig.world, 30);
        assert_near(speed_of(&rig), 1, 0.01);
        run_steps(rig.world, 30);
        assert_near(speed_of(&rig), 1.5, 0.001);
        float before = travel_of(&rig);
        assert_ok(thud_joint_set_motor(rig.world, rig.joint, (thud_joint_motor){0, 3}));
        run_steps(rig.world, 70);
        press(&rig, thud_xyz(2.9F, 0, 0), 60);
        assert_near(travel_of(&rig) - before, 1.5 * 1.5 / (2 * 1.5), 0.01);
        thud_world_destroy(rig.world);
    }
}

static void a_hinge_counts_whole_turns_up_to_a_far_limit(void **state) {
    (void)state;
    Rig rig = make_rig(THUD_JOINT_HINGE, THUD_PI);
    assert_ok(thud_joint_set_motor(rig.world, rig.joint, (thud_joint_motor){10, 1e4F}));
    assert_ok(thud_joint_set_limits(rig.world, rig.joint, (thud_joint_limits){true, 0, 15}));
    run_steps(rig.world, 60);
    assert_near(travel_of(&rig), 10, 0.02);
    run_steps(rig.world, 60);
    assert_near(travel_of(&rig), 15, 0.05);
    thud_world_destroy(rig.world);
}

static void a_spring_swings_at_its_frequency_or_settles(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        Rig rig = make_rig((thud_joint_type)(i / 2), THUD_PI);
        bool damped = i % 2;
        assert_ok(thud_joint_set_spring(
            rig.world, rig.joint,
            (thud_joint_spring){.frequency = 0.5F, .damping = damped, .target = rig.start + 0.5F}));
        for (int step = 1; step <= 180; step++) {
            run_steps(rig.world, 1);
            double phase = THUD_PI * (float)step * STEP_SECONDS, left = damped ? (1 + phase) * exp(-phase) : cos(phase);
            assert_near(travel_of(&rig), 0.5 * (1 - left), 0.035);
            assert_true(!damped || travel_of(&rig) <= 0.5F);
        }
        press(&rig, thud_xyz(2, 0, 0), 240);
        if (damped) assert_near(travel_of(&rig), 0.5 + 1 / (THUD_PI * THUD_PI), 0.002);
        thud_world_destroy(rig.world);
    }
}

static float lean_of(const Rig *rig) {
    return acosf(fminf(thud_rotate(thud_body_transform(rig->world, rig->body).rotation, thud_xyz(1, 0, 0)).x, 1));
}

static void a_cone_holds_the_swing_in_every_direction(void **state) {
    (void)state;
    for (int i = 0; i < 16; i++) {
        float cone = i % 2 ? 0.5F : 2, heading = 0.4F * (float)i;
        Rig rig = make_rig(THUD_JOINT_BALL, cone);
        press(&rig, thud_xyz(0, 20 * thud_cos(heading), 20 * thud_sin(heading)), 60);
        assert_near(lean_of(&rig), cone, 0.01);
        thud_world_destroy(rig.world);
    }
}

static void cone_and_twist_hold_under_random_blows(void **state) {
    (void)state;
    Chance chance = {8};
    Rig rig = make_rig(THUD_JOINT_BALL, 1);
    assert_ok(thud_joint_set_limits(rig.world, rig.joint, (thud_joint_limits){true, -0.2F, 0.6F}));
    for (int i = 0; i < 2000; i++) {
        if (i % 20 == 0) assert_ok(thud_body_set_velocity(rig.world, rig.body, ZERO, chance_vector(&chance, 8)));
        run_steps(rig.world, 1);
        assert_between(lean_of(&rig), 0, 1.03);
        assert_between(travel_of(&rig), -0.23, 0.63);
    }
    thud_world_destroy(rig.world);
}

static void a_ball_joints_spring_and_friction_act_on_its_swing_too(void **state) {
    (void)state;
    Rig rig = make_rig(THUD_JOINT_BALL, THUD_PI);
    assert_ok(thud_joint_set_motor(rig.world, rig.joint, (thud_joint_motor){0, 2}));
    assert_ok(thud_body_set_velocity(rig.world, rig.body, ZERO, thud_xyz(0, 0.6F, 0.8F)));
    run_steps(rig.world, 90);
    assert_near(lean_of(&rig), 0.5, 0.02);
    assert_ok(thud_joint_set_motor(rig.world, rig.joint, (thud_joint_motor){0}));
    assert_ok(thud_joint_set_spring(rig.world, rig.joint, (thud_joint_spring){.frequency = 2, .damping = 1}));
    run_steps(rig.world, 90);
    assert_near(lean_of(&rig), 0, 0.005);
    thud_world_destroy(rig.world);
}

static void a_rope_is_slack_until_it_is_taut(void **state) {
    (void)state;
    Rig rig = make_rig(THUD_JOINT_DISTANCE, THUD_PI);
    assert_ok(thud_joint_set_limits(rig.world, rig.joint, (thud_joint_limits){true, 0, 6}));
    assert_ok(thud_body_set_velocity(rig.world, rig.body, thud_xyz(-20, 0, 0), ZERO));
    run_steps(rig.world, 30);
    // It has gone through the point where it is tied.
    assert_near(position_of(rig.world, rig.body).x, -10, 0.01);
    run_steps(rig.world, 30);
    assert_near(travel_of(&rig), 1, 0.01);
    thud_world_destroy(rig.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_stop_at_both_ends_and_bear_the_load),
        cmocka_unit_test(a_motor_gains_speed_by_its_strength_and_brakes_as_friction),
        cmocka_unit_test(a_hinge_counts_whole_turns_up_to_a_far_limit),
        cmocka_unit_test(a_spring_swings_at_its_frequency_or_settles),
        cmocka_unit_test(a_cone_holds_the_swing_in_every_direction),
        cmocka_unit_test(cone_and_twist_hold_under_random_blows),
        cmocka_unit_test(a_ball_joints_spring_and_friction_act_on_its_swing_too),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
