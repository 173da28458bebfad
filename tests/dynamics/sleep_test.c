// What rests sleeps, and only that; and slow things move, however far from the origin.
#include "support/props.h"

static void a_heap_of_planks_sleeps(void **state) {
    (void)state;
    Chance chance = {1};
    thud_world *world = world_with_floor();
    for (int i = 0; i < 20; i++) {
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(2, 0.05F, 0.25F), 0, 0.3F + 0.3F * (float)i, 0);
        def.position.x = chance_between(&chance, -0.7F, 0.7F);
        def.rotation = thud_quat_about(thud_xyz(0, 1, 0), chance_between(&chance, 0, THUD_PI));
        add_body(world, def);
    }
    run_steps(world, 600);
    assert_int_equal(thud_world_stats(world).awake, 0);
    thud_world_destroy(world);
}

// Each lies on more points than a contact holds. Sleep is off, so only the contacts can stop them.
static void boxes_stop_rocking_on_wavy_ground(void **state) {
    (void)state;
    enum { SIDE = 81, ROWS = 14 };
    static float heights[SIDE * SIDE];
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) heights[z * SIDE + x] = 0.05F * sinf(0.6F * (float)x) * cosf(0.45F * (float)z);
    thud_world_def settings = thud_world_defaults();
    settings.sleep = false;
    thud_world *world = thud_world_create(&settings, NULL);
    thud_height_field_def field = thud_height_field_defaults();
    field.heights = heights, field.columns = field.rows = SIDE, field.spacing_x = field.spacing_z = 0.5F;
    thud_body_def ground = body_def(THUD_STATIC, thud_height_field_create(&field, NULL, NULL), 0, 0, 0);
    add_body(world, ground);
    thud_shape_release(&ground.shape);
    Chance chance = {5};
    thud_body boxes[ROWS][ROWS];
    for (int z = 0; z < ROWS; z++) {
        for (int x = 0; x < ROWS; x++) {
            thud_shape shape = thud_box(1.3F, chance_ratio(&chance, 0.05F, 1), chance_ratio(&chance, 0.1F, 1.2F));
            thud_body_def def = body_def(THUD_DYNAMIC, shape, 3 + 2.5F * (float)x, 0.6F, 3 + 2.5F * (float)z);
            def.rotation = thud_quat_about(thud_xyz(0, 1, 0), chance_between(&chance, 0, 6));
            boxes[z][x] = add_body(world, def);
        }
    }
    run_steps(world, 360);
    for (int step = 0; step < 30; step++) {
        run_steps(world, 1);
        for (int z = 0; z < ROWS; z++)
            for (int x = 0; x < ROWS; x++) assert_between(thud_length(spin_of(world, boxes[z][x])), 0, 0.1);
    }
    thud_world_destroy(world);
}

static void a_body_under_a_steady_force_sleeps_until_it_changes(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body crate = add_body(world, crate_def(0, 0.5F, 0));
    for (int step = 0; step < 180; step++) {
        if (step == 120) assert_false(is_awake(world, crate));
        assert_ok(thud_body_add_force(world, crate, thud_xyz(step < 120 ? 1000 : 6905, 0, 0)));
        run_steps(world, 1);
    }
    assert_near(velocity_of(world, crate).x, 6.905 - 0.5 * GRAVITY, 0.05);
    thud_world_destroy(world);
}

static void a_slow_motor_and_a_slow_pendulum_stay_awake(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_joint_def clock = joint_def(THUD_JOINT_HINGE, NO_BODY, add_body(world, crate_def(9, 0, 0)), thud_xyz(9, 0, 0));
    clock.motor = (thud_joint_motor){0.002F, 1000};
    thud_joint hand = add_joint(world, clock);
    thud_body bob = add_body(world, ball_def(0.1F, 0.03F, -10, 0));
    add_joint(world, joint_def(THUD_JOINT_BALL, NO_BODY, bob, ZERO));
    run_steps(world, 600);
    assert_near(thud_joint_get_state(world, hand).coordinate, 0.02, 0.001);
    assert_near(position_of(world, bob).x, 0.03 * cos(10 * sqrt(GRAVITY / 10.0)), 0.002);
    thud_world_destroy(world);
}

static void slow_bodies_move_and_stacks_stand_20_km_out(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    add_body(world, body_def(THUD_STATIC, thud_box(10, 2, 10), 20000, -1, 20000));
    thud_body top = NO_BODY;
    for (int i = 0; i < 8; i++) top = add_body(world, crate_def(20000, 0.5F + (float)i, 20000));
    thud_body_def def = ball_def(0.1F, 20000, 20, 20000);
    def.gravity_scale = 0;
    def.velocity.x = 0.02F;
    thud_body drifter = add_body(world, def);
    run_steps(world, 300);
    assert_near(position_of(world, drifter).x, 20000.1, 0.003);
    assert_vec3_near(position_of(world, top), thud_xyz(20000, 7.5F, 20000), 0.015);
    assert_false(is_awake(world, top));
    thud_world_destroy(world);
}

// Its corner resists with its weight times a hundredth of its inner radius, and its inertia is a sixth of its mass.
static void a_cube_that_spins_on_its_corner_stops(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = crate_def(0, sqrtf(0.75F), 0);
    def.rotation = thud_quat_about(thud_xyz(-1, 0, 1), acosf(sqrtf(1.F / 3)));
    def.locks = THUD_LOCK_TURN_X | THUD_LOCK_TURN_Z;
    def.spin = thud_xyz(0, 0.6F, 0);
    thud_body cube = add_body(world, def);
    run_steps(world, 60);
    assert_near(spin_of(world, cube).y, 0.6 - 0.005 * GRAVITY * 6, 0.04);
    run_steps(world, 150);
    assert_false(is_awake(world, cube));
    thud_world_destroy(world);
}

// A rod lies across a narrow rail, and tips from one of its edges to the other. Each landing takes a share of about
// 6 w^2 / L^2 of its energy (Housner, 1963), which is under a hundredth here.
static void a_seesaw_comes_to_rest(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    add_body(world, body_def(THUD_STATIC, thud_box(0.06F, 1, 1), 0, 0.5F, 0));
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1.5F, 0.04F, 0.08F), 0, 1.02F, 0);
    def.spin = thud_xyz(0, 0, 0.8F);
    thud_body rod = add_body(world, def);
    run_steps(world, 480);
    assert_false(is_awake(world, rod));
    assert_near(position_of(world, rod).y, 1.02, 0.002);
    thud_world_destroy(world);
}

// Each keeps a few mm/s: on ice, by rolling, and on a slope that just balances its friction.
static void only_what_friction_grips_sleeps_as_it_creeps(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        thud_world *world = world_with_floor();
        thud_body_def def = crate_def(0, 0.5F, 0);
        def.velocity.x = 0.006F;
        if (kind == 0) def.friction = 0;
        if (kind == 1) {
            def.shape = thud_cylinder(0.5F, 0.2F);
            def.rotation = thud_quat_about(thud_xyz(1, 0, 0), THUD_PI / 2);
            def.velocity.x = 0.004F;
            def.spin.z = -0.008F;
        }
        thud_body body = add_body(world, def);
        if (kind == 2) {
            run_steps(world, 20);
            assert_ok(thud_world_set_gravity(world, thud_xyz(def.friction * GRAVITY, -GRAVITY, 0)));
            run_steps(world, 20);
            assert_ok(thud_body_set_velocity(world, body, def.velocity, ZERO));
        }
        run_steps(world, 60);
        assert_near(velocity_of(world, body).x, def.velocity.x, 0.002);
        run_steps(world, 150);
        assert_int_equal(is_awake(world, body), kind != 2);
        thud_world_destroy(world);
    }
}

// Taut, it hums at about half the step rate. A tile's mean velocity over a step is then greatest when it is at rest.
static void a_net_under_a_heavy_crate_sleeps(void **state) {
    (void)state;
    enum { SIDE = 11 };
    const float pitch = 0.3F;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body tiles[SIDE][SIDE];
    for (int i = 0; i < SIDE; i++) {
        bool held = i == 0 || i == SIDE - 1;
        for (int k = 0; k < SIDE; k++) {
            float x = (float)i * pitch, z = (float)k * pitch;
            thud_body_def def = body_def(held ? THUD_STATIC : THUD_DYNAMIC, thud_box(0.26F, 0.04F, 0.26F), x, 0, z);
            def.mass = 0.5F;
            tiles[i][k] = add_body(world, def);
            if (i)
                add_joint(world,
                          joint_def(THUD_JOINT_BALL, tiles[i - 1][k], tiles[i][k], thud_xyz(x - pitch / 2, 0, z)));
            if (k && !held)
                add_joint(world,
                          joint_def(THUD_JOINT_BALL, tiles[i][k - 1], tiles[i][k], thud_xyz(x, 0, z - pitch / 2)));
        }
    }
    thud_body crate = add_weighed(world, thud_box(0.6F, 0.6F, 0.6F), thud_xyz(1.52F, 0.76F, 1.62F), 100);
    run_steps(world, 600);
    assert_false(is_awake(world, crate));
    assert_between(position_of(world, crate).y, 0.2, 0.32);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_of_planks_sleeps),
        cmocka_unit_test(boxes_stop_rocking_on_wavy_ground),
        cmocka_unit_test(a_body_under_a_steady_force_sleeps_until_it_changes),
        cmocka_unit_test(a_slow_motor_and_a_slow_pendulum_stay_awake),
        cmocka_unit_test(slow_bodies_move_and_stacks_stand_20_km_out),
        cmocka_unit_test(a_cube_that_spins_on_its_corner_stops),
        cmocka_unit_test(a_seesaw_comes_to_rest),
        cmocka_unit_test(a_net_under_a_heavy_crate_sleeps),
        cmocka_unit_test(only_what_friction_grips_sleeps_as_it_creeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
