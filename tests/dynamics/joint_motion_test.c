// What each joint lets free and holds fast, and the force that it carries.
#include "support/bodies.h"

static thud_joint_def joint_def(thud_joint_type type, thud_body a, thud_body b, thud_vec3 axis) {
    thud_joint_def def = thud_joint_defaults();
    def.type = type, def.a = a, def.b = b, def.axis = axis;
    return def;
}

static float gap_of(const thud_world *world, thud_joint joint) {
    thud_joint_state state = thud_joint_get_state(world, joint);
    return thud_length(thud_sub(state.anchor_a, state.anchor_b));
}

// From the first swing through the middle to the last, in one direction.
static double period_of_swings(thud_world *world, thud_body bob) {
    double first = 0, last = 0;
    int swings = -1;
    for (int i = 0; i < 600; i++) {
        float before = position_of(world, bob).x;
        run_steps(world, 1);
        float after = position_of(world, bob).x;
        if (!(before > 0 && after <= 0)) continue;
        last = (i + before / (before - after)) * STEP_SECONDS;
        if (++swings == 0) first = last;
    }
    return (last - first) / swings;
}

static void a_pendulum_keeps_its_period(void **state) {
    (void)state;
    const thud_joint_type types[] = {THUD_JOINT_BALL, THUD_JOINT_HINGE, THUD_JOINT_DISTANCE};
    for (int i = 0; i < 3; i++) {
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body_def bob = ball_def(0.4F, 2 * thud_sin(0.2F), -2 * thud_cos(0.2F), 0);
        thud_joint_def def = joint_def(types[i], (thud_body){0}, add_body(world, bob), thud_xyz(0, 0, 1));
        if (def.type == THUD_JOINT_DISTANCE) def.anchor_b = bob.position;
        add_joint(world, def);
        // On a rod to its centre the bob need not turn.
        double length = types[i] == THUD_JOINT_DISTANCE ? 2 : 2 + 0.4 * 0.4 * 0.4 / 2;
        assert_near(period_of_swings(world, def.b), 2 * THUD_PI * sqrt(length / GRAVITY) * (1 + 0.04 / 16), 0.003);
        thud_body_state end = thud_body_get_state(world, def.b);
        double height = end.position.y + 2 + thud_dot(end.velocity, end.velocity) * length / 2 / (2 * GRAVITY);
        assert_between(height / (2 - 2 * cos(0.2)), 0.9, 1.02);
        thud_world_destroy(world);
    }
}

static void each_joint_frees_only_its_own_motions(void **state) {
    (void)state;
    // A bit for moving along x, y and z, then for turning. The axis and the rod lie along x.
    const uint32_t freedoms[] = {070, 010, 001, 076, 000};
    for (int i = 0; i < 30; i++) {
        thud_world *world = weightless_world();
        thud_body crate = add_body(world, crate_def(0, 0, 0));
        thud_joint_def def = joint_def((thud_joint_type)(i / 6), (thud_body){0}, crate, thud_xyz(1, 0, 0));
        if (def.type == THUD_JOINT_DISTANCE) def.anchor.x = -10;
        add_joint(world, def);
        thud_vec3 way = thud_xyz(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        assert_ok(thud_body_set_velocity(world, crate, i % 6 < 3 ? way : ZERO, i % 6 < 3 ? ZERO : way));
        run_steps(world, 20);
        float kept = thud_length(velocity_of(world, crate)) + thud_length(spin_of(world, crate));
        assert_near(kept, (double)(freedoms[i / 6] >> i % 6 & 1), 0.01);
        thud_world_destroy(world);
    }
}

static void a_joint_reports_the_load_that_it_bears(void **state) {
    (void)state;
    for (thud_joint_type type = THUD_JOINT_BALL; type <= THUD_JOINT_FIXED; type++) {
        thud_world *world = thud_world_create(NULL, NULL);
        bool cantilever = type == THUD_JOINT_HINGE || type == THUD_JOINT_SLIDER || type == THUD_JOINT_FIXED;
        thud_body_def weight = crate_def(cantilever ? 1 : 0, cantilever ? 0 : -2, 0);
        weight.mass = 10;
        thud_joint_def def = joint_def(type, (thud_body){0}, add_body(world, weight), thud_xyz(1, 0, 0));
        if (type == THUD_JOINT_DISTANCE) def.anchor_b = weight.position;
        def.user_data = 5;
        thud_joint joint = add_joint(world, def);
        run_steps(world, 120);
        thud_joint_state held = thud_joint_get_state(world, joint);
        assert_vec3_near(held.force, thud_xyz(0, 10 * GRAVITY, 0), 0.5F);
        assert_vec3_near(held.torque, thud_xyz(0, 0, cantilever ? 10 * GRAVITY : 0), 0.5F);
        assert_vec3_near(position_of(world, def.b), weight.position, 0.005F);
        assert_vec3_near(held.axis, def.axis, 1e-5F);
        assert_true(held.type == type && held.a.id == 0 && held.b.id == def.b.id && held.user_data == 5);
        assert_false(is_awake(world, def.b));
        thud_world_destroy(world);
    }
}

static void joined_bodies_keep_their_momentum(void **state) {
    (void)state;
    for (thud_joint_type type = THUD_JOINT_BALL; type <= THUD_JOINT_FIXED; type++) {
        thud_world *world = weightless_world();
        thud_body_def def = crate_def(1, 0, 0);
        def.velocity = thud_xyz(1, 2, -1), def.spin = thud_xyz(1, 0, 2), def.mass = 3000;
        thud_body a = add_body(world, crate_def(-1, 0, 0)), b = add_body(world, def);
        thud_joint_def join = joint_def(type, a, b, thud_xyz(0, 1, 0));
        if (type == THUD_JOINT_DISTANCE) join.anchor_b = def.position;
        thud_joint joint = add_joint(world, join);
        run_steps(world, 120);
        assert_vec3_near(thud_add(velocity_of(world, a), thud_scale(velocity_of(world, b), 3)), thud_xyz(3, 6, -3),
                         2e-3F);
        if (type != THUD_JOINT_SLIDER) assert_near(gap_of(world, joint), type == THUD_JOINT_DISTANCE ? 1 : 0, 0.003);
        thud_world_destroy(world);
    }
}

static void a_swinging_chain_holds_together(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_joint joints[20];
    thud_joint_def def = thud_joint_defaults();
    for (int i = 0; i < 20; i++) {
        def.a = def.b, def.anchor.x = 0.5F * (float)i;
        def.b = add_body(world, body_def(THUD_DYNAMIC, thud_box(0.5F, 0.1F, 0.1F), def.anchor.x + 0.25F, 0, 0));
        joints[i] = add_joint(world, def);
    }
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        for (int i = 0; i < 20; i++) assert_between(gap_of(world, joints[i]), 0, 0.05);
    }
    thud_world_destroy(world);
}

static void a_joint_breaks_only_above_its_threshold(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body_def weight = crate_def(2, 0, 0);
        weight.mass = 10, weight.gravity_scale = 0;
        thud_joint_def def = joint_def(i == 3 ? THUD_JOINT_BALL : THUD_JOINT_FIXED, (thud_body){0},
                                       add_body(world, weight), thud_xyz(0, 1, 0));
        def.break_force = i == 1 ? 0 : 100, def.break_torque = i == 1 ? 200 : 0;
        thud_joint joint = add_joint(world, def);
        int load = 0;
        for (; load < 200 && thud_joint_exists(world, joint); load++) {
            assert_ok(thud_body_add_force(world, def.b,
                                          thud_scale(i < 2 ? thud_xyz(0, -1, 0) : thud_xyz(1, 0, 0), (float)load)));
            run_steps(world, 1);
        }
        assert_near(load, 102, 3);
        const thud_event *event = find_event(world, THUD_EVENT_JOINT_BROKE);
        assert_true(event && event->joint.id == joint.id && event->a.id == 0 && event->b.id == def.b.id);
        run_steps(world, 1);
        assert_null(find_event(world, THUD_EVENT_JOINT_BROKE));
        thud_world_destroy(world);
    }
}

static void joined_bodies_collide_only_if_asked_or_parted(void **state) {
    (void)state;
    for (int collide = 0; collide < 2; collide++) {
        thud_world *world = world_with_floor();
        thud_body lower = add_body(world, crate_def(0, 0.5F, 0)), upper = add_body(world, crate_def(0, 1.5F, 0));
        run_steps(world, 90);
        thud_joint_def def = joint_def(THUD_JOINT_SLIDER, lower, upper, thud_xyz(0, 1, 0));
        def.collide = collide, def.limits = (thud_joint_limits){true, -0.2F, 1};
        thud_joint joint = add_joint(world, def);
        run_steps(world, 120);
        assert_near(position_of(world, upper).y, collide ? 1.5 : 1.3, 0.01);
        assert_ok(thud_joint_destroy(world, joint));
        run_steps(world, 120);
        assert_near(position_of(world, upper).y, 1.5, 0.01);
        thud_world_destroy(world);
    }
}

static void a_joint_follows_a_moving_parent_and_goes_with_it(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body crane = add_body(world, body_def(THUD_KINEMATIC, thud_sphere(0.1F), 0, 0, 0));
    thud_body load = add_body(world, crate_def(0, -2, 0));
    thud_joint joint = add_joint(world, joint_def(THUD_JOINT_FIXED, crane, load, thud_xyz(0, 1, 0))), listed;
    run_steps(world, 60);
    assert_false(is_awake(world, load));
    assert_ok(thud_body_set_velocity(world, crane, thud_xyz(1, 0, 0), thud_xyz(0, 0, THUD_PI / 2)));
    run_steps(world, 60);
    assert_vec3_near(position_of(world, load), thud_xyz(3, 0, 0), 0.01F);
    assert_int_equal(thud_body_set_type(world, load, THUD_PROJECTILE), THUD_ERROR_ARGUMENT);
    assert_true(thud_world_joints(world, &listed, 1) == 1 && listed.id == joint.id);
    assert_ok(thud_body_destroy(world, crane));
    assert_false(thud_joint_exists(world, joint));
    assert_int_equal(thud_world_joints(world, NULL, 0), 0);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_its_period),
        cmocka_unit_test(each_joint_frees_only_its_own_motions),
        cmocka_unit_test(a_joint_reports_the_load_that_it_bears),
        cmocka_unit_test(joined_bodies_keep_their_momentum),
        cmocka_unit_test(a_swinging_chain_holds_together),
        cmocka_unit_test(a_joint_breaks_only_above_its_threshold),
        cmocka_unit_test(joined_bodies_collide_only_if_asked_or_parted),
        cmocka_unit_test(a_joint_follows_a_moving_parent_and_goes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
