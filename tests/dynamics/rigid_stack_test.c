// Things at rest: stacks, mass ratios, every shape on every ground, sleep and waking.
#include "support/bodies.h"

static void stack_crates(thud_world *world, thud_body *crates, int count, bool asleep) {
    for (int i = 0; i < count; i++) {
        thud_body_def def = crate_def(0, 0.5F + (float)i, 0);
        def.asleep = asleep;
        crates[i] = add_body(world, def);
    }
}

static void a_tower_stands_and_sleeps_at_other_rates(void **state) {
    (void)state;
    const uint32_t settings[][2] = {{60, 4}, {30, 8}, {120, 2}, {240, 1}};
    for (int i = 0; i < 4; i++) {
        thud_world_def def = thud_world_defaults();
        def.rate = (float)settings[i][0], def.substeps = settings[i][1];
        thud_world *world = thud_world_create(&def, NULL);
        thud_body crates[10];
        add_body(world, floor_def());
        stack_crates(world, crates, 10, false);
        run_steps(world, 10 * (int)def.rate);
        assert_vec3_near(position_of(world, crates[9]), thud_xyz(0, 9.5F, 0), 0.03F);
        assert_int_equal(thud_world_stats(world).awake + thud_world_stats(world).contacts, 0);
        thud_world_destroy(world);
    }
}

static void a_pyramid_that_may_not_sleep_does_not_creep(void **state) {
    (void)state;
    thud_world_def def = thud_world_defaults();
    def.sleep = false;
    thud_world *world = thud_world_create(&def, NULL);
    thud_body top = add_body(world, floor_def());
    for (int row = 0; row < 12; row++)
        for (int i = row; i < 12; i++)
            top = add_body(world, crate_def(1.02F * ((float)i - 0.5F * (float)row - 5.5F), 0.5F + (float)row, 0));
    run_steps(world, 600);
    assert_vec3_near(position_of(world, top), thud_xyz(0, 11.5F, 0), 0.03F);
    assert_between(thud_length(velocity_of(world, top)), 0, 0.005);
    assert_int_equal(thud_world_stats(world).awake, 78);
    thud_world_destroy(world);
}

static void a_body_rests_on_one_a_hundred_times_lighter(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = crate_def(0, 0.5F, 0);
    def.mass = 10;
    thud_body light = add_body(world, def), heavy = add_body(world, crate_def(0.1F, 1.5F, 0));
    run_steps(world, 600);
    assert_vec3_near(position_of(world, light), def.position, 0.03F);
    assert_vec3_near(position_of(world, heavy), thud_xyz(0.1F, 1.5F, 0), 0.04F);
    assert_false(is_awake(world, heavy));
    thud_world_destroy(world);
}

static void overlapping_spawns_part_gently(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body left = add_body(world, crate_def(-0.1F, 0, 0)), right = add_body(world, crate_def(0.1F, 0, 0));
    run_steps(world, 40);
    assert_between(position_of(world, right).x - position_of(world, left).x, 0.99, 1.3);
    assert_between(thud_length(velocity_of(world, right)), 0, 0.5);
    thud_world_destroy(world);
}

enum { GROUND_SIDE = 41 };

// Flat, with a vertex at every metre from -20 to 20.
static void add_tiled_ground(thud_world *world, bool as_mesh) {
    static const float heights[GROUND_SIDE * GROUND_SIDE];
    static thud_triangle triangles[2 * GROUND_SIDE * GROUND_SIDE];
    static thud_vec3 corners[6 * GROUND_SIDE * GROUND_SIDE];
    thud_height_field_def field = thud_height_field_defaults();
    field.heights = heights, field.columns = field.rows = GROUND_SIDE;
    thud_shape shape = thud_height_field_create(&field, NULL, NULL);
    if (as_mesh) {
        thud_mesh_def mesh = thud_mesh_defaults();
        mesh.triangle_count = thud_shape_triangles(shape, triangles, 2 * GROUND_SIDE * GROUND_SIDE);
        mesh.vertices = corners, mesh.vertex_count = 3 * mesh.triangle_count;
        for (size_t i = 0; i < mesh.vertex_count; i++) corners[i] = triangles[i / 3].corners[i % 3];
        thud_shape_release(&shape);
        shape = thud_mesh_create(&mesh, NULL, NULL);
    }
    add_body(world, body_def(THUD_STATIC, shape, -20, 0, -20));
    thud_shape_release(&shape);
}

enum { SPECIMENS = 5 };

// Each rests with its origin half a metre up.
static thud_shape specimen(int which) {
    const thud_vec3 points[] = {{-1, -0.5F, -1}, {1, -0.5F, -1}, {1, -0.5F, 1}, {-1, -0.5F, 1}, {0, 0.5F, 0}};
    thud_part parts[] = {{.shape = thud_box(2, 0.2F, 1), .transform = thud_transform_at(ZERO)},
                         {.shape = thud_box(0.2F, 0.5F, 1), .transform = thud_transform_at(thud_xyz(0.8F, -0.25F, 0))},
                         {.shape = thud_sphere(0.25F), .transform = thud_transform_at(thud_xyz(-0.8F, -0.25F, 0))}};
    const thud_shape plain[] = {thud_box(1, 1, 1), thud_sphere(0.5F), thud_capsule(0.5F, 2)};
    if (which < 3) return plain[which];
    return which == 3 ? thud_hull_create(points, 5, NULL, NULL) : thud_compound_create(parts, 3, NULL, NULL);
}

static thud_body add_specimen(thud_world *world, int which, float y, thud_vec3 velocity) {
    thud_body_def def = body_def(THUD_DYNAMIC, specimen(which), 0.3F, y, 0.2F);
    if (def.shape.kind == THUD_SHAPE_CAPSULE) def.rotation = thud_quat_about(thud_xyz(0, 0, 1), THUD_PI / 2);
    def.velocity = velocity, def.friction = thud_length(velocity) > 0 ? 0 : 0.5F;
    thud_body body = add_body(world, def);
    thud_shape_release(&def.shape);
    return body;
}

static void every_shape_rests_on_every_ground(void **state) {
    (void)state;
    for (int i = 0; i < 5 * SPECIMENS; i++) {
        int ground = i / SPECIMENS;
        thud_world *world = ground == 0 ? world_with_floor() : thud_world_create(NULL, NULL);
        if (ground == 1 || ground == 2) add_tiled_ground(world, ground == 2);
        if (ground >= 3) add_body(world, body_def(THUD_STATIC, thud_plane(), 0, ground == 3 ? 0.F : -1.F, 0));
        if (ground == 4) add_body(world, body_def(THUD_DYNAMIC, thud_box(4, 1, 4), 0, -0.5F, 0));
        thud_body body = add_specimen(world, i % SPECIMENS, 1, ZERO);
        run_steps(world, 150);
        assert_vec3_near(position_of(world, body), thud_xyz(0.3F, 0.5F, 0.2F), 0.02F);
        assert_false(is_awake(world, body));
        thud_world_destroy(world);
    }
}

static void nothing_bumps_on_inner_edges(void **state) {
    (void)state;
    for (int i = 0; i < 4 * SPECIMENS; i++) {
        thud_world *world = thud_world_create(NULL, NULL);
        add_tiled_ground(world, i % 2);
        thud_vec3 velocity = thud_scale(thud_xyz(0.8F, 0, 0.6F), i / 2 % 2 ? 20 : 3);
        thud_body body = add_specimen(world, i / 4, 0.5F, velocity);
        for (int step = 0; step < 55; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, body).y, 0.5, 0.003);
        }
        assert_vec3_near(velocity_of(world, body), velocity, 0.02F);
        thud_world_destroy(world);
    }
}

enum { BY_IMPULSE, BY_CALL, BY_GRAVITY, BY_HIT, BY_LIFT, BY_LOST_FLOOR, BY_LOST_CRATE, BY_TELEPORT, BY_MASK, WAYS };

static void disturb(thud_world *world, int way, thud_body floor, thud_body bottom) {
    thud_body_def ball = ball_def(0.2F, -1, 0.5F, 0);
    ball.velocity = thud_xyz(10, 0, 0);
    thud_transform lower = thud_transform_at(thud_xyz(0, -9, 0));
    if (way == BY_IMPULSE) assert_ok(thud_body_add_impulse(world, bottom, thud_xyz(1, 0, 0)));
    if (way == BY_CALL) assert_ok(thud_body_wake(world, bottom));
    if (way == BY_GRAVITY) assert_ok(thud_world_set_gravity(world, thud_xyz(0, -5, 0)));
    if (way == BY_HIT) add_body(world, ball);
    if (way == BY_LIFT) assert_ok(thud_body_set_type(world, floor, THUD_KINEMATIC));
    if (way == BY_LIFT) assert_ok(thud_body_set_velocity(world, floor, thud_xyz(0, -1, 0), ZERO));
    if (way == BY_LOST_FLOOR || way == BY_LOST_CRATE)
        assert_ok(thud_body_destroy(world, way == BY_LOST_FLOOR ? floor : bottom));
    if (way == BY_TELEPORT) assert_ok(thud_body_teleport(world, floor, lower));
    if (way == BY_MASK) assert_ok(thud_body_set_layers(world, bottom, 0, 0));
}

static void a_sleeping_stack_wakes_when_disturbed(void **state) {
    (void)state;
    for (int i = 0; i < 2 * WAYS; i++) {
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body floor = add_body(world, floor_def()), crates[3];
        stack_crates(world, crates, 3, i >= WAYS);
        run_steps(world, i >= WAYS ? 1 : 120);
        thud_vec3 top = position_of(world, crates[2]);
        run_steps(world, 10);
        assert_vec3_near(position_of(world, crates[2]), top, 0);
        assert_int_equal(thud_world_stats(world).awake, 0);
        disturb(world, i % WAYS, floor, crates[0]);
        run_steps(world, 5);
        if (!is_awake(world, crates[2])) fail_msg("case %d left the top asleep", i);
        thud_world_destroy(world);
    }
}

static void islands_sleep_apart_and_a_lift_wakes_its_load(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def def = floor_def();
    def.type = THUD_KINEMATIC;
    thud_body lift = add_body(world, def), sleeper = add_body(world, crate_def(0, 0.5F, 0));
    def = crate_def(5, 0.5F, 0), def.can_sleep = false;
    thud_body wakeful = add_body(world, def), rider = add_body(world, crate_def(5, 1.5F, 0));
    run_steps(world, 120);
    assert_true(!is_awake(world, sleeper) && is_awake(world, wakeful) && is_awake(world, rider));
    // Slower than the speed at which things fall asleep.
    assert_ok(thud_body_set_velocity(world, lift, thud_xyz(0, -0.01F, 0), ZERO));
    run_steps(world, 600);
    assert_near(position_of(world, sleeper).y, 0.4, 0.005);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tower_stands_and_sleeps_at_other_rates),
        cmocka_unit_test(a_pyramid_that_may_not_sleep_does_not_creep),
        cmocka_unit_test(a_body_rests_on_one_a_hundred_times_lighter),
        cmocka_unit_test(overlapping_spawns_part_gently),
        cmocka_unit_test(every_shape_rests_on_every_ground),
        cmocka_unit_test(nothing_bumps_on_inner_edges),
        cmocka_unit_test(a_sleeping_stack_wakes_when_disturbed),
        cmocka_unit_test(islands_sleep_apart_and_a_lift_wakes_its_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
