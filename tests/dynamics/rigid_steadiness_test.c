// Scenes in which a solver's own errors would grow if it let them.
#include "support/check.h"

static const float G = 9.81F;

static thud_world *restless_world(void) {
    thud_world_def def = thud_world_defaults();
    def.sleep = false;
    return thud_world_create(&def, NULL);
}

static thud_body_def loose(thud_shape shape, float x, float y, float z) {
    thud_body_def def = thud_body_defaults();
    def.type = THUD_DYNAMIC, def.shape = shape, def.position = thud_xyz(x, y, z);
    return def;
}

static void add_ground(thud_world *world, thud_shape shape) {
    thud_body_def def = thud_body_defaults();
    def.shape = shape;
    assert_true(thud_body_create(world, &def).id);
}

static void add_pivot(thud_world *world, thud_body a, thud_body b, thud_vec3 anchor) {
    thud_joint_def def = thud_joint_defaults();
    def.a = a, def.b = b, def.anchor = anchor;
    assert_true(thud_joint_create(world, &def).id);
}

static void a_crooked_column_of_thirty_stands(void **state) {
    (void)state;
    thud_world *world = restless_world();
    add_ground(world, thud_plane());
    Chance chance = {3};
    thud_body_def def;
    thud_body top = {0};
    for (int i = 0; i < 30; i++) {
        thud_vec3 off = chance_vector(&chance, 0.03F);
        def = loose(thud_box(1, 1, 1), off.x, (float)i + 0.5F, off.z);
        def.rotation = thud_quat_about(thud_xyz(0, 1, 0), chance_between(&chance, 0, THUD_PI / 2));
        top = thud_body_create(world, &def);
    }
    run_steps(world, 900);
    assert_vec3_near(thud_body_transform(world, top).position, def.position, 0.2F);
    thud_world_destroy(world);
}

static void a_brick_wall_never_starts_to_shake(void **state) {
    (void)state;
    thud_world *world = restless_world();
    add_ground(world, thud_plane());
    thud_body top = {0};
    for (int row = 0; row < 12; row++) {
        for (int i = 0; i < 6 - row % 2; i++) {
            thud_body_def def = loose(thud_box(2, 0.5F, 1), (float)(2 * i + row % 2), 0.25F + 0.505F * (float)row, 0);
            top = thud_body_create(world, &def);
        }
    }
    run_steps(world, 900);
    for (int i = 0; i < 60; i++) {
        run_steps(world, 1);
        assert_between(thud_length(thud_body_get_state(world, top).velocity), 0, 0.001);
    }
    thud_world_destroy(world);
}

static void a_knock_passes_down_a_row_of_balls(void **state) {
    (void)state;
    enum { BALLS = 6 };
    thud_world *world = restless_world();
    thud_body balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        thud_body_def def = loose(thud_sphere(0.5F), i ? (float)i : -0.777F, 0, 0);
        def.bounce = 1, def.gravity_scale = 0, def.velocity.x = i ? 0 : 3;
        balls[i] = thud_body_create(world, &def);
    }
    run_steps(world, 60);
    for (int i = 0; i < BALLS; i++)
        assert_near(thud_body_get_state(world, balls[i]).velocity.x, i == BALLS - 1 ? 3 : 0, 0.01);
    thud_world_destroy(world);
}

static void nothing_is_pressed_through_a_sheet(void **state) {
    (void)state;
    const thud_vec3 corners[] = {{-30, 0, -30}, {0, 0, 30}, {30, 0, -30}};
    const thud_shape shapes[] = {thud_sphere(0.25F), thud_box(0.5F, 0.5F, 0.5F)};
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = corners, mesh.vertex_count = 3, mesh.triangle_count = 1;
    thud_shape sheet = thud_mesh_create(&mesh, NULL, NULL);
    for (int i = 0; i < 4; i++) {
        thud_world *world = restless_world();
        add_ground(world, sheet);
        thud_body_def light = loose(shapes[i % 2], 0.2F, 0.25F, 0.1F), heavy = loose(thud_box(2, 1, 2), 0, 6, 0);
        light.mass = 1, heavy.mass = i < 2 ? 1e3F : 1e5F;
        thud_body victim = thud_body_create(world, &light);
        thud_body_create(world, &heavy);
        for (int step = 0; step < 150; step++) {
            run_steps(world, 1);
            assert_between(thud_body_transform(world, victim).position.y, 0, 3);
        }
        thud_world_destroy(world);
    }
    thud_shape_release(&sheet);
}

static void a_chain_under_a_thousand_times_its_mass_stays_whole(void **state) {
    (void)state;
    thud_world *world = restless_world();
    thud_body last = {0};
    for (int i = 0; i < 12; i++) {
        thud_body_def def = loose(thud_box(0.5F, 0.2F, 0.2F), 0.5F * (float)i + 0.25F, 0, 0);
        def.mass = i == 11 ? 1000 : 1;
        thud_body link = thud_body_create(world, &def);
        add_pivot(world, last, link, thud_xyz(0.5F * (float)i, 0, 0));
        last = link;
    }
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        thud_vec3 weight = thud_body_transform(world, last).position;
        assert_between(thud_length(weight), 0, 1.01 * 5.75);
        assert_between(weight.y, -1.01 * 5.75, 0.06);
    }
    thud_world_destroy(world);
}

static void a_wide_swing_keeps_its_energy(void **state) {
    (void)state;
    thud_world *world = restless_world();
    thud_body_def def = loose(thud_sphere(0.03F), sqrtf(3), -1, 0);
    thud_body bob = thud_body_create(world, &def);
    add_pivot(world, (thud_body){0}, bob, thud_xyz(0, 0, 0));
    run_steps(world, 600);
    thud_body_state end = thud_body_get_state(world, bob);
    assert_near(end.position.y + thud_dot(end.velocity, end.velocity) / (2 * G), -1, 0.015);
    thud_world_destroy(world);
}

// By Euler's equations a rod's spin about its length never changes, and nor does the length of the rest.
static void a_whirling_rod_keeps_its_spin(void **state) {
    (void)state;
    thud_world *world = restless_world();
    thud_body_def def = loose(thud_box(3, 0.05F, 0.05F), 0, 0, 0);
    def.spin = thud_xyz(7, 20, 10), def.gravity_scale = 0;
    thud_body rod = thud_body_create(world, &def);
    run_steps(world, 300);
    thud_body_state end = thud_body_get_state(world, rod);
    assert_near(thud_dot(end.spin, thud_rotate(end.rotation, thud_xyz(1, 0, 0))), 7, 0.1);
    assert_near(thud_length(end.spin), thud_length(def.spin), 0.1);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crooked_column_of_thirty_stands),
        cmocka_unit_test(a_brick_wall_never_starts_to_shake),
        cmocka_unit_test(a_knock_passes_down_a_row_of_balls),
        cmocka_unit_test(nothing_is_pressed_through_a_sheet),
        cmocka_unit_test(a_chain_under_a_thousand_times_its_mass_stays_whole),
        cmocka_unit_test(a_wide_swing_keeps_its_energy),
        cmocka_unit_test(a_whirling_rod_keeps_its_spin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
