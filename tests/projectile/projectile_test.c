// Projectiles in a level that stands still.
#include "support/motion_kit.h"

// The most air that a projectile may keep.
#define AIR 0.005

static thud_shape any_convex(uint32_t which, float radius) {
    thud_vec3 points[] = {V(radius, 0, 0),  V(-radius, 0, 0), V(0, radius, 0),
                          V(0, -radius, 0), V(0, 0, radius),  V(0, 0, -radius)};
    if (which % 4 == 3) return thud_hull_create(points, 6, NULL, NULL);
    if (which % 4 == 2) return thud_capsule(radius / 2, 2 * radius);
    return which % 4 ? thud_box(radius, 2 * radius, radius) : thud_sphere(radius);
}

static void follows_the_parabola_at_any_rate(void **state) {
    (void)state;
    const float rates[] = {1, 20, 240};
    for (size_t i = 0; i < 3; i++) {
        thud_world *world = make_world(rates[i], GRAVITY);
        thud_body_def def = shot_of(thud_sphere(0.1F), V(0, 0, 0), V(3, 10, 0), 0);
        def.gravity_scale = 0.5F;
        thud_body shot = add(world, def);
        run_seconds(world, 2);
        assert_vec3_near(position_of(world, shot), V(6, 20 - GRAVITY, 0), 2e-3);
        thud_world_destroy(world);
    }
}

static void damping_is_exponential(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body_def def = shot_of(thud_sphere(0.1F), V(0, 0, 0), V(10, 0, 0), 0);
    def.spin = V(0, 10, 0);
    def.linear_damping = 1, def.angular_damping = 2;
    thud_body shot = add(world, def);
    run_seconds(world, 1);
    assert_near(velocity_of(world, shot).x, 10 * exp(-1), 1e-3);
    assert_near(thud_body_get_state(world, shot).spin.y, 10 * exp(-2), 1e-3);
    thud_world_destroy(world);
}

static void any_shape_deflects_by_the_rule(void **state) {
    (void)state;
    Chance chance = {1};
    for (uint32_t i = 0; i < 240; i++) {
        thud_world *world = make_world(60, 0);
        thud_shape ground = i % 3 == 0 ? tiled_sheet(200) : i % 3 == 1 ? thud_plane() : thud_box(200, 0.001F, 200);
        thud_body_def level = body_of(THUD_STATIC, ground, chance_vector(&chance, 30));
        level.rotation = chance_rotation(&chance);
        add(world, level);
        thud_vec3 own = chance_vector(&chance, 20);
        own.y = -chance_between(&chance, 2, 200);
        thud_body_def def =
            shot_of(any_convex(i, 0.1F), thud_add(level.position, thud_rotate(level.rotation, V(0, 1, 0))),
                    thud_rotate(level.rotation, own), chance_between(&chance, 0, 1));
        def.slide = chance_between(&chance, 0, 1);
        def.rotation = chance_rotation(&chance);
        thud_body shot = add(world, def);
        assert_int_equal(count_over(world, THUD_EVENT_IMPACT, 40), 1);
        thud_vec3 wanted = V(own.x * def.slide, -own.y * def.bounce, own.z * def.slide);
        assert_vec3_near(velocity_of(world, shot), thud_rotate(level.rotation, wanted), 0.002 * thud_length(own));
        assert_vec3_near(thud_rotate(thud_body_transform(world, shot).rotation, V(1, 0, 0)),
                         thud_rotate(def.rotation, V(1, 0, 0)), 0);
        thud_world_destroy(world);
    }
}

static void nothing_leaves_a_closed_room(void **state) {
    (void)state;
    Chance chance = {2};
    thud_world *world = make_world(60, GRAVITY);
    add(world, body_of(THUD_STATIC, box_mesh(2, 2, 2), V(0, 0, 0)));
    thud_body shots[40];
    for (uint32_t i = 0; i < 40; i++) {
        thud_body_def def = shot_of(any_convex(i, i % 3 ? 0.1F : 0.001F), V(0, 0, 0), V(0, 0, 0), (float)(i % 5) / 4);
        def.velocity = i < 5 ? V(30, 30, 30) : chance_vector(&chance, i == 9 ? 50000 : 200);
        def.spin = chance_vector(&chance, i % 7 ? 0 : 20);
        shots[i] = add(world, def);
    }
    for (int step = 0; step < 120; step++) {
        run_steps(world, 1);
        for (size_t i = 0; i < 40; i++) {
            thud_vec3 p = position_of(world, shots[i]);
            assert_between(fmaxf(fabsf(p.x), fmaxf(fabsf(p.y), fabsf(p.z))), 0, 1);
        }
    }
    thud_world_destroy(world);
}

static void a_perfect_bounce_keeps_its_height(void **state) {
    (void)state;
    const float rates[] = {5, 20, 60, 500};
    for (size_t i = 0; i < 4; i++) {
        thud_world *world = make_world(rates[i], GRAVITY);
        add_floor(world);
        thud_body ball = add(world, shot_of(thud_sphere(0.1F), V(0, 1, 0), V(0, 0, 0), 1));
        run_seconds(world, 20);
        float speed = velocity_of(world, ball).y;
        assert_near(position_of(world, ball).y + speed * speed / (2 * GRAVITY), 1, 0.02);
        thud_world_destroy(world);
    }
}

static void skids_as_far_as_friction_lets_it(void **state) {
    (void)state;
    const float rates[] = {20, 60, 1000};
    for (uint32_t i = 0; i < 12; i++) {
        thud_world *world = make_world(rates[i % 3], GRAVITY);
        add(world, body_of(THUD_STATIC, tiled_sheet(8), V(0, 0, 0)));
        thud_body shot = add(world, shot_of(any_convex(i, 0.1F), V(-2, 0.1, -1), V(4, 0, 3), 1));
        assert_int_equal(count_over(world, THUD_EVENT_BEGIN | THUD_EVENT_END, (int)(1.5F * rates[i % 3])), 1);
        float distance = 25 / (2 * 0.5F * GRAVITY);
        assert_vec3_near(position_of(world, shot), V(-2 + 0.8F * distance, 0.1, -1 + 0.6F * distance), 0.01);
        assert_false(thud_body_get_state(world, shot).awake);
        thud_world_destroy(world);
    }
}

static void holds_or_slides_on_a_slope(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 8; i++) {
        // A friction of 0.5 holds up to 26.6 degrees.
        float angle = (i % 2 ? 28.F : 25.F) * THUD_DEGREE;
        thud_world *world = make_world(i & 2 ? 30 : 240, GRAVITY);
        thud_body_def slope = body_of(THUD_STATIC, tiled_sheet(20), V(i & 4 ? 3000 : 0, 0, 0));
        slope.rotation = thud_quat_about(V(1, 0, 0), angle);
        add(world, slope);
        thud_vec3 origin = thud_add(slope.position, thud_rotate(slope.rotation, V(0, 0.1, 0)));
        thud_body shot = add(world, shot_of(thud_sphere(0.1F), origin, V(0, 0, 0), 0.5F));
        run_seconds(world, 3);
        float slid = fmaxf(GRAVITY * (sinf(angle) - 0.5F * cosf(angle)) * 9 / 2, 0);
        assert_near(thud_length(thud_sub(position_of(world, shot), origin)), slid, AIR + slid / 100);
        assert_int_equal(thud_body_get_state(world, shot).awake, i % 2);
        thud_world_destroy(world);
    }
}

static void comes_to_rest_in_any_hollow(void **state) {
    (void)state;
    Chance chance = {3};
    for (uint32_t i = 0; i < 48; i++) {
        thud_world *world = make_world(i % 3 ? 60 : 144, GRAVITY);
        thud_body_def room = body_of(THUD_STATIC, box_mesh(2, 2, 2), chance_vector(&chance, 20));
        room.rotation = chance_rotation(&chance);
        add(world, room);
        thud_body_def def = shot_of(any_convex(i, 0.1F), room.position, chance_vector(&chance, 10), 0.5F);
        def.slide = 0.8F;
        def.spin = chance_vector(&chance, i % 5 ? 0 : 10);
        thud_body shot = add(world, def);
        run_seconds(world, 8);
        assert_false(thud_body_get_state(world, shot).awake);
        thud_body_def end = thud_body_get_def(world, shot);
        thud_hit hit;
        thud_filter level = {.ignore = shot};
        assert_int_equal(thud_overlap(world, end.shape, thud_body_transform(world, shot), &level, &hit, 1), 0);
        assert_true(thud_sweep(world, end.shape, thud_body_transform(world, shot), V(0, -AIR, 0), &level, &hit));
        thud_world_destroy(world);
    }
}

static void slides_along_and_rests_in_any_groove(void **state) {
    (void)state;
    const float slopes[] = {0.03F, 0.3F, 3, 20};
    for (uint32_t i = 0; i < 8; i++) {
        float rise = 10 * slopes[i % 4], speed = i < 4 ? 3 : 0;
        thud_vec3 groove[] = {V(0, 0, -20), V(0, 0, 20), V(10, rise, 0), V(0, 0, -20), V(0, 0, 20), V(-10, rise, 0)};
        thud_world *world = make_world(60, GRAVITY);
        add(world, body_of(THUD_STATIC, mesh_of(groove, NULL, 2), V(0, 0, 0)));
        float height = 0.1F * sqrtf(1 + slopes[i % 4] * slopes[i % 4]);
        thud_body_def def = shot_of(thud_sphere(0.1F), V(0, height * 1.02F, 0), V(0, 0, speed), 0);
        def.friction = 0;
        thud_body shot = add(world, def);
        run_seconds(world, 2);
        assert_vec3_near(position_of(world, shot), V(0, height, 2 * speed), 0.01 + height / 50);
        // Nothing damps its rocking in the shallowest, but that must stay under half a millimetre's worth of height.
        assert_vec3_near(velocity_of(world, shot), def.velocity, i % 4 ? 0.01 : 0.1);
        if (i % 4) assert_int_equal(thud_body_get_state(world, shot).awake, speed > 0);
        thud_world_destroy(world);
    }
}

static void wakes_when_its_world_changes(void **state) {
    (void)state;
    for (int change = 0; change < 12; change++) {
        thud_world *world = make_world(60, GRAVITY);
        thud_body shelf =
            add(world, body_of(change % 2 ? THUD_STATIC : THUD_KINEMATIC, thud_box(2, 1, 2), V(0, -0.5, 0)));
        thud_body shot = add(world, shot_of(thud_sphere(0.1F), V(0, 0.2, 0), V(0, 0, 0), 0));
        run_seconds(world, 1);
        add(world, body_of(THUD_STATIC, thud_box(1, 1, 1), V(9, 0, 0)));
        run_steps(world, 1);
        assert_false(thud_body_get_state(world, shot).awake);
        if (change / 2 == 0) assert_ok(thud_body_destroy(world, shelf));
        if (change / 2 == 1) assert_ok(thud_body_teleport(world, shelf, thud_transform_at(V(0, -20, 0))));
        if (change / 2 == 2) assert_ok(thud_body_set_layers(world, shelf, 1, 0));
        if (change / 2 == 3) assert_ok(thud_world_set_gravity(world, V(0, GRAVITY, 0)));
        if (change / 2 == 4) assert_ok(thud_body_set_layers(world, shot, 1, 0));
        thud_body_def ghost = body_of(THUD_PROJECTILE, thud_box(2, 1, 2), V(0, -0.5, 0));
        ghost.gravity_scale = 0;
        if (change / 2 == 5) assert_ok(thud_body_set_def(world, shelf, &ghost));
        assert_int_equal(count_over(world, THUD_EVENT_END, 60), 1);
        assert_near(fabsf(position_of(world, shot).y - 0.1F), GRAVITY / 2, AIR);
        thud_world_destroy(world);
    }
}

static void a_smooth_normal_rounds_a_coarse_ball(void **state) {
    (void)state;
    thud_vec3 corners[24];
    for (int i = 0; i < 24; i++) {
        float sign = i / 3 >> i % 3 & 1 ? -1.F : 1.F;
        corners[i] = V(i % 3 == 0 ? sign : 0, i % 3 == 1 ? sign : 0, i % 3 == 2 ? sign : 0);
    }
    for (int smooth = 0; smooth < 2; smooth++) {
        thud_world *world = make_world(60, 0);
        add(world, body_of(THUD_STATIC, mesh_of(corners, corners, 8), V(0, 0, 0)));
        thud_vec3 point = V(0.5, 0.3, 0.2), outward = thud_normalize(point), flat = thud_normalize(V(1, 1, 1));
        thud_body_def def = shot_of(thud_sphere(0.001F), thud_scale(point, 3), thud_scale(outward, -10), 1);
        def.smooth = smooth;
        thud_body shot = add(world, def);
        thud_event hit = await_event(world, THUD_EVENT_IMPACT, 60);
        assert_vec3_near(hit.normal, flat, 1e-3);
        assert_vec3_near(hit.smooth_normal, outward, 0.01);
        thud_vec3 normal = smooth ? outward : flat;
        assert_vec3_near(velocity_of(world, shot),
                         thud_sub(def.velocity, thud_scale(normal, 2 * thud_dot(def.velocity, normal))), 0.1);
        thud_world_destroy(world);
    }
}

static void a_smooth_normal_never_aims_into_the_surface(void **state) {
    (void)state;
    Chance chance = {5};
    thud_vec3 corners[] = {V(-90, 0, -90), V(0, 0, 90), V(90, 0, -90)};
    for (int i = 0; i < 100; i++) {
        thud_world *world = make_world(60, 0);
        thud_vec3 lean = thud_normalize(thud_add(chance_vector(&chance, 1), V(0, 1.2, 0))),
                  normals[] = {lean, lean, lean};
        add(world, body_of(THUD_STATIC, mesh_of(corners, normals, 1), V(0, 0, 0)));
        thud_body_def def = shot_of(thud_sphere(0.05F), V(0, 0.2, 0), chance_vector(&chance, 10), 0.2F);
        def.velocity.y = -2;
        def.smooth = true;
        thud_body shot = add(world, def);
        assert_int_equal(count_over(world, THUD_EVENT_IMPACT, 20), 1);
        assert_between(velocity_of(world, shot).y, -1e-5, 20);
        assert_between(thud_length(velocity_of(world, shot)), 0, thud_length(def.velocity));
        thud_world_destroy(world);
    }
}

static void the_bounds_hold_it_in(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    assert_ok(thud_world_set_bounds(world, -2.5F, -9, 2.5F, 9));
    thud_body shot = add(world, shot_of(thud_sphere(0.5F), V(0, 900, 0), V(80, 0, 0), 1));
    thud_body outside = add(world, shot_of(thud_sphere(0.5F), V(0, 0, 20), V(0, 0, 1), 1));
    run_seconds(world, 1);
    assert_vec3_near(position_of(world, shot), V(0, 900, 0), 20 * AIR);
    assert_vec3_near(velocity_of(world, shot), V(80, 0, 0), 1e-3);
    assert_between(position_of(world, outside).z, -8.5, 8.5);
    thud_world_destroy(world);
}

static void a_hit_ends_a_timed_move(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add(world, body_of(THUD_STATIC, thud_box(1, 100, 100), V(5, 0, 0)));
    thud_body_def def = shot_of(thud_sphere(0.5F), V(0, 0, 0), V(0, 0, 0), 0.5F);
    def.slide = 0.8F;
    thud_body ship = add(world, def);
    start(world, ship, move_to(V(8, 0, 6), 2));
    thud_event hit = await_event(world, THUD_EVENT_BEGIN, 70);
    assert_near(hit.speed, 4, 1e-3);
    assert_near(hit.point.y, 0, 1e-4);
    assert_false(thud_move_get_state(world, ship).moving);
    assert_int_equal(count_over(world, THUD_EVENT_ARRIVED, 120), 0);
    assert_vec3_near(velocity_of(world, ship), V(-2, -2 * GRAVITY, 2.4), 0.02);
    thud_world_destroy(world);
}

static void turning_or_growing_never_buries_it(void **state) {
    (void)state;
    for (int grows = 0; grows < 2; grows++) {
        thud_world *world = make_world(60, 0);
        add(world, body_of(THUD_STATIC, tiled_sheet(20), V(0, 0, 0)));
        thud_body ship = add(world, shot_of(thud_box(0.2F, 0.2F, 4), V(0, 1, 0), V(0, 0, 0), 0));
        thud_move_def def = thud_move_defaults();
        def.seconds = 1;
        def.pitch = grows ? 0 : 1.5F;
        if (grows) def.to_scale = true, def.scale = V(1, 30, 1);
        start(world, ship, def);
        await_event(world, THUD_EVENT_BEGIN, 40);
        assert_false(thud_move_get_state(world, ship).moving);
        assert_between(thud_shape_bounds(thud_box(0.2F, 0.2F, 4), thud_body_transform(world, ship)).min.y, 0, AIR);
        thud_world_destroy(world);
    }
}

static void assert_all_come_to_rest(thud_shape shape, float roughness) {
    enum { SIDE = 60, SHOTS = 1200 };
    Chance chance = {1};
    static float heights[SIDE + 1][SIDE + 1];
    static thud_vec3 vertices[6 * SIDE * SIDE];
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (int x = 0; x <= SIDE; x++)
        for (int z = 0; z <= SIDE; z++) heights[x][z] = chance_between(&chance, 0, roughness);
    for (int i = 0; i < 6 * SIDE * SIDE; i++) {
        int x = i / 6 / SIDE + corners[i % 6][0], z = i / 6 % SIDE + corners[i % 6][1];
        vertices[i] = V(0.15F * (float)x, heights[x][z], 0.15F * (float)z);
    }
    thud_world *world = make_world(60, GRAVITY);
    add(world,
        body_of(THUD_STATIC, mesh_of(vertices, NULL, sizeof vertices / sizeof *vertices / 3), V(-4.5, -4, -4.5)));
    thud_body shots[SHOTS];
    for (int i = 0; i < SHOTS; i++) {
        thud_vec3 start = chance_vector(&chance, 3);
        thud_body_def def = shot_of(shape, start, V(0, 0, 0), 0);
        def.rotation = chance_rotation(&chance);
        def.friction = 0.1F, def.slide = 0.5F;
        shots[i] = add(world, def);
    }
    run_seconds(world, 10);
    for (int i = 0; i < SHOTS; i++) assert_false(thud_body_get_state(world, shots[i]).awake);
    thud_world_destroy(world);
}

// Some end against more faces than a projectile remembers, and some across a shallow valley.
static void comes_to_rest_in_any_pit(void **state) {
    (void)state;
    assert_all_come_to_rest(thud_sphere(0.1F), 0.4F);
    assert_all_come_to_rest(thud_box(0.2F, 0.1F, 0.15F), 0.15F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_parabola_at_any_rate),
        cmocka_unit_test(damping_is_exponential),
        cmocka_unit_test(any_shape_deflects_by_the_rule),
        cmocka_unit_test(nothing_leaves_a_closed_room),
        cmocka_unit_test(a_perfect_bounce_keeps_its_height),
        cmocka_unit_test(skids_as_far_as_friction_lets_it),
        cmocka_unit_test(holds_or_slides_on_a_slope),
        cmocka_unit_test(comes_to_rest_in_any_hollow),
        cmocka_unit_test(slides_along_and_rests_in_any_groove),
        cmocka_unit_test(wakes_when_its_world_changes),
        cmocka_unit_test(a_smooth_normal_rounds_a_coarse_ball),
        cmocka_unit_test(a_smooth_normal_never_aims_into_the_surface),
        cmocka_unit_test(the_bounds_hold_it_in),
        cmocka_unit_test(a_hit_ends_a_timed_move),
        cmocka_unit_test(turning_or_growing_never_buries_it),
        cmocka_unit_test(comes_to_rest_in_any_pit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
