// Continuous collision: nothing tunnels, and nothing is stopped by what it would have missed.
#include "support/bodies.h"

static thud_body_def shot_def(Chance *chance, int which, float speed) {
    const thud_shape shapes[] = {thud_sphere(0.05F), thud_box(0.1F, 0.1F, 0.1F), thud_capsule(0.04F, 0.4F),
                                 thud_box(0.5F, 0.03F, 0.5F)};
    thud_body_def def = body_def(THUD_DYNAMIC, shapes[which % 4], chance_between(chance, -3, -1), 0, 0);
    def.rotation = chance_rotation(chance), def.spin = chance_vector(chance, which % 3 ? 10.F : 0.F);
    def.velocity = thud_scale(thud_add(thud_xyz(1, 0, 0), chance_vector(chance, 0.3F)), speed);
    return def;
}

// The inside of a cube of 8 m, with walls of no thickness.
static void add_mesh_room(thud_world *world) {
    thud_triangle triangles[12];
    thud_vec3 corners[36];
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.triangle_count = thud_shape_triangles(thud_box(8, 8, 8), triangles, 12);
    for (int i = 0; i < 36; i++) corners[i] = triangles[i / 3].corners[i % 3];
    mesh.vertices = corners, mesh.vertex_count = 36;
    thud_shape shape = thud_mesh_create(&mesh, NULL, NULL);
    add_body(world, body_def(THUD_STATIC, shape, 0, 0, 0));
    thud_shape_release(&shape);
}

static void add_box_room(thud_world *world, thud_body_type type) {
    for (int i = 0; i < 6; i++) {
        float size[] = {9, 9, 9}, place[] = {0, 0, 0};
        size[i / 2] = 0.02F, place[i / 2] = i % 2 ? 4.F : -4.F;
        add_body(world, body_def(type, thud_box(size[0], size[1], size[2]), place[0], place[1], place[2]));
    }
}

static void no_shot_leaves_a_room_with_thin_walls(void **state) {
    (void)state;
    Chance chance = {6};
    int escapes = 0;
    for (int trial = 0; trial < 360; trial++) {
        thud_world *world = thud_world_create(NULL, NULL);
        if (trial % 3 == 2) add_mesh_room(world);
        if (trial % 3 != 2) add_box_room(world, (thud_body_type)(trial % 3));
        thud_body_def def = shot_def(&chance, trial / 3, (float[]){30, 200, 1000}[trial / 120]);
        def.bounce = trial / 12 % 2 ? 0.8F : 0;
        thud_body shot = add_body(world, def);
        run_steps(world, 40);
        thud_vec3 end = position_of(world, shot);
        if (fmaxf(fabsf(end.x), fmaxf(fabsf(end.y), fabsf(end.z))) > 4)
            print_error("trial %d left\n", trial), escapes++;
        thud_world_destroy(world);
    }
    assert_int_equal(escapes, 0);
}

static void a_swept_shot_hands_its_momentum_to_a_loose_plate(void **state) {
    (void)state;
    Chance chance = {7};
    for (int trial = 0; trial < 30; trial++) {
        thud_world *world = weightless_world();
        thud_body_def def = shot_def(&chance, trial, 300);
        def.mass = 1, def.velocity = thud_xyz(300, 0, 0);
        thud_body shot = add_body(world, def);
        def = body_def(THUD_DYNAMIC, thud_box(0.05F, 6, 6), 0, 0, 0);
        def.mass = 299, def.asleep = trial % 2;
        thud_body plate = add_body(world, def);
        run_steps(world, 6);
        assert_true(position_of(world, shot).x < position_of(world, plate).x);
        assert_near(velocity_of(world, plate).x, 1, 0.3);
        thud_world_destroy(world);
    }
}

static void a_fast_bat_does_not_pass_through_a_ball(void **state) {
    (void)state;
    for (int trial = 0; trial < 24; trial++) {
        thud_world *world = thud_world_create(NULL, NULL);
        assert_ok(thud_world_set_gravity(world, ZERO));
        thud_body_def def = ball_def(0.1F, 0, 0, 0);
        def.asleep = trial % 2, def.bounce = trial / 2 % 2 ? 1 : 0;
        thud_body ball = add_body(world, def);
        thud_body_def swing = body_def(THUD_KINEMATIC, thud_box(0.05F, 1, 1), -3 - 0.13F * (float)trial, 0, 0);
        swing.velocity.x = trial < 12 ? 30 : 200;
        thud_body bat = add_body(world, swing);
        run_steps(world, 20);
        assert_true(position_of(world, ball).x > position_of(world, bat).x);
        assert_near(velocity_of(world, ball).x, (1 + def.bounce) * swing.velocity.x, 0.02 * swing.velocity.x);
        thud_world_destroy(world);
    }
}

static void a_swung_bat_hits_a_ball(void **state) {
    (void)state;
    for (int trial = 0; trial < 10; trial++) {
        thud_world *world = weightless_world();
        thud_body ball = add_body(world, ball_def(0.05F, 0, 0, -0.9F));
        thud_body_def bat = body_def(THUD_KINEMATIC, thud_box(2, 0.2F, 0.05F), 0, 0, 0);
        bat.spin.y = 20 + 2 * (float)trial;
        add_body(world, bat);
        run_steps(world, 6);
        assert_between(-velocity_of(world, ball).x, 0.7 * 0.9 * bat.spin.y, 1.3 * 0.9 * bat.spin.y);
        thud_world_destroy(world);
    }
}

static void a_near_miss_is_not_disturbed(void **state) {
    (void)state;
    for (int trial = 0; trial < 120; trial++) {
        thud_world *world = weightless_world();
        add_body(world, body_def(THUD_STATIC, trial % 2 ? thud_box(1, 1, 1) : thud_sphere(0.5F), 0, 0, 0));
        thud_shape shape = trial / 2 % 2 ? thud_box(0.2F, 0.2F, 0.2F) : thud_sphere(0.1F);
        thud_body_def def = body_def(THUD_DYNAMIC, shape, -2 - 0.037F * (float)trial, 0.61F, 0);
        def.velocity.x = (float[]){10, 40, 300}[trial % 3];
        thud_body shot = add_body(world, def);
        for (int i = 0; i < 45; i++) {
            run_steps(world, 1);
            assert_null(find_event(world, THUD_EVENT_BEGIN));
        }
        assert_vec3_near(velocity_of(world, shot), def.velocity, 1e-3F);
        thud_world_destroy(world);
    }
}

static void separate_floor_tiles_trip_nothing(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        thud_world *world = thud_world_create(NULL, NULL);
        for (int i = 0; i < 62; i++) add_body(world, body_def(THUD_STATIC, thud_box(1, 1, 4), (float)i, -0.5F, 0));
        const thud_shape shapes[] = {thud_box(0.5F, 0.5F, 0.5F), thud_sphere(0.25F), thud_box(1.5F, 0.5F, 1)};
        thud_body_def def = body_def(THUD_DYNAMIC, shapes[trial % 3], 0.3F, 0.25F, 0);
        def.friction = 0, def.velocity.x = (float[]){2, 7, 20, 60}[trial / 3];
        thud_body slider = add_body(world, def);
        run_steps(world, 60);
        assert_vec3_near(velocity_of(world, slider), def.velocity, 0.01F * def.velocity.x);
        assert_near(position_of(world, slider).y, 0.25, 0.005);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_shot_leaves_a_room_with_thin_walls),
        cmocka_unit_test(a_swept_shot_hands_its_momentum_to_a_loose_plate),
        cmocka_unit_test(a_fast_bat_does_not_pass_through_a_ball),
        cmocka_unit_test(a_swung_bat_hits_a_ball),
        cmocka_unit_test(a_near_miss_is_not_disturbed),
        cmocka_unit_test(separate_floor_tiles_trip_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
