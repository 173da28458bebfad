// Buoyancy and drag, against Archimedes and a count of points.
#include "support/bodies.h"

static thud_body add_water(thud_world *world, thud_body_def def, thud_vec3 flow) {
    def.sensor = true;
    thud_body sensor = add_body(world, def);
    thud_water_def water = thud_water_defaults();
    water.flow = flow;
    assert_ok(thud_body_set_water(world, sensor, &water));
    return sensor;
}

// Its surface is at y = 0.
static thud_body_def pool_def(void) { return body_def(THUD_STATIC, thud_box(100, 40, 100), 0, -20, 0); }

static thud_world *world_with_pool(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    add_water(world, pool_def(), ZERO);
    return world;
}

static thud_shape any_solid(Chance *chance, uint32_t kind) {
    float a = chance_between(chance, 0.2F, 1), b = chance_between(chance, 0.2F, 1), c = chance_between(chance, 0.2F, 1);
    if (kind == 0) return thud_box(a, b, c);
    if (kind == 1) return thud_sphere(a / 2);
    if (kind == 2) return thud_capsule(a / 3, a + b);
    if (kind == 3) return thud_cylinder(a / 2, b);
    thud_vec3 points[12];
    for (int i = 0; i < 12; i++) points[i] = thud_add(chance_vector(chance, a), thud_xyz(b, 0, 0));
    if (kind == 4) return thud_hull_create(points, 12, NULL, NULL);
    const thud_part parts[] = {{.shape = thud_box(a, b, c), .transform = thud_transform_at(thud_xyz(-a / 2, 0, 0))},
                               {.shape = thud_sphere(b / 2), .transform = thud_transform_at(thud_xyz(b / 2, 0, 0))}};
    return thud_compound_create(parts, 2, NULL, NULL);
}

// By vertical rays through a grid: the volume below y = 0, and its centroid.
static float volume_below_by_rays(thud_shape shape, thud_transform transform, thud_vec3 *centroid) {
    enum { SIDE = 60 };
    thud_aabb box = thud_shape_bounds(shape, transform);
    thud_vec3 cell = thud_scale(thud_sub(box.max, box.min), 1.F / SIDE), moment = ZERO;
    float volume = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        float x = box.min.x + cell.x * ((float)(i % SIDE) + 0.5F), z = box.min.z + cell.z * ((float)row + 0.5F);
        thud_hit low, high;
        if (!thud_shape_cast_ray(shape, transform, (thud_ray){{x, -9, z}, {0, 1, 0}, 9}, &low, NULL) ||
            !thud_shape_cast_ray(shape, transform, (thud_ray){{x, 9, z}, {0, -1, 0}, 18}, &high, NULL))
            continue;
        float top = fminf(high.point.y, 0), column = (top - low.point.y) * cell.x * cell.z;
        volume += column;
        moment = thud_add(moment, thud_scale(thud_xyz(x, (top + low.point.y) / 2, z), column));
    }
    *centroid = thud_scale(moment, 1 / volume);
    return volume;
}

static void buoyancy_is_that_of_the_displaced_volume(void **state) {
    (void)state;
    Chance chance = {1};
    for (uint32_t round = 0; round < 40; round++) {
        thud_world_def brief = thud_world_defaults();
        brief.rate = 10000;
        thud_world *world = thud_world_create(&brief, NULL);
        add_water(world, pool_def(), ZERO);
        thud_body_def def = body_def(THUD_DYNAMIC, any_solid(&chance, round % 5), 0, 0, 0);
        if (round >= 5) def.rotation = chance_rotation(&chance);
        if (round % 3 == 1) def.scale = thud_xyz(-1.5F, 0.7F, 1);
        thud_body body = add_body(world, def);
        def.position.y = chance_between(&chance, -0.05F, 0.05F) - thud_body_get_state(world, body).centre.y;
        assert_ok(thud_body_set_position(world, body, def.position));
        thud_body_state before = thud_body_get_state(world, body);
        thud_vec3 centroid;
        float fraction =
            1000 * volume_below_by_rays(def.shape, thud_body_transform(world, body), &centroid) / before.mass;
        assert_near(thud_body_submerged(world, body), fraction, 0.015);
        run_steps(world, 1);
        assert_near(velocity_of(world, body).y * 10000, (fraction - 1) * GRAVITY, 0.15);
        thud_vec3 spin = thud_rotate(thud_quat_inverse(before.rotation), thud_scale(spin_of(world, body), 10000));
        thud_mass_properties mass = thud_body_get_mass(world, body);
        thud_vec3 torque = {thud_dot(mass.inertia[0], spin), thud_dot(mass.inertia[1], spin),
                            thud_dot(mass.inertia[2], spin)};
        assert_vec3_near(thud_scale(thud_rotate(before.rotation, torque), 1 / (before.mass * GRAVITY)),
                         thud_cross(thud_sub(centroid, before.centre), thud_xyz(0, fraction, 0)), 0.004F);
        thud_shape_release(&def.shape);
        thud_world_destroy(world);
    }
}

// From foam to nearly water, and from chips to logs.
static void anything_lighter_than_water_floats_and_sleeps(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 60; seed++) {
        Chance chance = {seed};
        thud_world *world = world_with_pool();
        float size = powf(10, chance_between(&chance, -1, 0.5F));
        thud_body_def def = body_def(THUD_DYNAMIC, any_solid(&chance, seed % 6), 0, seed % 4 ? 2 : -3, 0);
        def.scale = thud_xyz(size, seed % 7 ? size : size / 10, size);
        def.rotation = chance_rotation(&chance);
        def.density = powf(10, chance_between(&chance, 0.5F, 2.9F));
        thud_body body = add_body(world, def);
        for (int step = 0; step < 3000 && is_awake(world, body); step++) {
            run_steps(world, 1);
            assert_between(thud_body_get_state(world, body).centre.y, -20, 4 + 2 * size);
        }
        if (is_awake(world, body)) fail_msg("seed %u is awake", (unsigned)seed);
        assert_near(thud_body_submerged(world, body), def.density / 1000, 0.03);
        thud_shape_release(&def.shape);
        thud_world_destroy(world);
    }
}

static void a_light_float_bears_its_full_load(void **state) {
    (void)state;
    thud_world *world = world_with_pool();
    thud_body_def foam = body_def(THUD_DYNAMIC, thud_box(3, 0.5F, 3), 0, 0, 0), cargo = crate_def(0, 0.75F, 0);
    foam.density = 10;
    thud_body raft = add_body(world, foam);
    add_body(world, cargo);
    thud_body_def ball = ball_def(0.3F, 20, -5, 0);
    ball.density = 5;
    thud_joint_def rope = thud_joint_defaults();
    rope.type = THUD_JOINT_DISTANCE;
    rope.b = add_body(world, ball);
    rope.anchor = thud_xyz(20, -7, 0);
    rope.anchor_b = ball.position;
    thud_joint tether = add_joint(world, rope);
    run_steps(world, 600);
    assert_near(thud_body_submerged(world, raft), (1000 + 45) / 4500.0, 0.005);
    assert_near(thud_length(thud_joint_get_state(world, tether).force), 995 * GRAVITY * 4 / 3 * THUD_PI * 0.027F, 10);
    assert_int_equal(thud_world_stats(world).awake, 0);
    thud_world_destroy(world);
}

// 1,500 kg, pushed along its 6 m: a drag coefficient of 0.2 on the displaced volume over that length.
static void a_boat_has_the_speed_and_draught_of_its_settings(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        thud_world *world = thud_world_create(NULL, NULL);
        add_water(world, body_def(THUD_STATIC, thud_plane(), 0, 0, 0), ZERO);
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(2.6F, 0.6F, 6), 0, 0.2F, 0);
        def.mass = 1500;
        def.buoyancy = i ? 0.5F : 1;
        def.water_drag = i ? 2 : 1;
        thud_body boat = add_body(world, def);
        for (int step = 0; step < 1800; step++) {
            assert_ok(thud_body_add_force(world, boat, thud_xyz(0, 0, 2500)));
            run_steps(world, 1);
        }
        float speed = velocity_of(world, boat).z, displaced = 1500 / def.buoyancy;
        assert_near(def.water_drag * displaced * (0.2F * speed * speed / 12 + 0.25F), 2500, 25);
        assert_near(thud_body_submerged(world, boat), displaced / 9360, 0.002);
        assert_near(thud_body_get_def(world, boat).water_drag, def.water_drag, 0);
        thud_world_destroy(world);
    }
}

// The river is boxes laid edge to edge, and in the second round overlapping.
static void a_raft_drifts_down_a_river_at_one_height(void **state) {
    (void)state;
    for (int overlap = 0; overlap < 2; overlap++) {
        thud_world *world = thud_world_create(NULL, NULL);
        for (int i = 0; i < 12; i++)
            add_water(world, body_def(THUD_STATIC, thud_box(overlap ? 9 : 4, 4, 9), 4 * (float)i, -2, 0),
                      thud_xyz(2, 0, 0));
        thud_body_def def = body_def(THUD_DYNAMIC, thud_box(2, 0.6F, 2), 0, 0, 0);
        def.density = 500;
        thud_body raft = add_body(world, def);
        for (int step = 0; step < 900; step++) {
            run_steps(world, 1);
            assert_near(position_of(world, raft).y, 0, 0.02);
        }
        assert_vec3_near(velocity_of(world, raft), thud_xyz(2, 0, 0), 0.02F);
        thud_world_destroy(world);
    }
}

static void the_surface_is_the_top_against_gravity(void **state) {
    (void)state;
    const thud_shape shapes[] = {thud_box(40, 40, 40), thud_sphere(20), thud_plane()};
    for (int i = 0; i < 3; i++) {
        thud_world_def z_up = thud_world_defaults();
        z_up.gravity = thud_xyz(0, 0, -GRAVITY);
        thud_world *world = thud_world_create(&z_up, NULL);
        thud_body_def sea = body_def(THUD_STATIC, shapes[i], 0, 0, i == 2 ? 0 : -20), ball = ball_def(0.5F, 0, 0, 1);
        if (i == 2) sea.rotation = thud_quat_about(thud_xyz(1, 0, 0), THUD_PI / 2);
        thud_body water = add_water(world, sea, ZERO);
        ball.density = 500;
        thud_body body = add_body(world, ball);
        run_steps(world, 600);
        assert_vec3_near(position_of(world, body), ZERO, 0.01F);
        thud_water_sample sample;
        assert_true(thud_world_water_at(world, thud_xyz(0, 0, -3), &sample) && sample.body.id == water.id);
        assert_near(sample.depth, 3, 1e-5);
        assert_vec3_near(sample.normal, thud_xyz(0, 0, 1), 1e-5F);
        assert_false(thud_world_water_at(world, thud_xyz(0, 0, 0.1F), NULL));
        thud_world_destroy(world);
    }
}

static void a_sleeper_follows_water_that_rises_or_goes(void **state) {
    (void)state;
    for (int how = 0; how < 4; how++) {
        thud_world *world = thud_world_create(NULL, NULL);
        thud_body_def pool = pool_def(), def = ball_def(0.5F, 0, 0, 0);
        pool.type = THUD_KINEMATIC;
        def.density = 500;
        thud_body water = add_water(world, pool, ZERO), ball = add_body(world, def);
        run_steps(world, 90);
        assert_false(is_awake(world, ball));
        if (how == 0) assert_ok(thud_body_set_velocity(world, water, thud_xyz(0, 0.5F, 0), ZERO));
        if (how == 1) assert_ok(thud_body_set_water(world, water, NULL));
        if (how == 2) assert_ok(thud_body_set_enabled(world, water, false));
        if (how == 3) assert_ok(thud_body_destroy(world, water));
        run_steps(world, 120);
        assert_near(position_of(world, ball).y, how ? -2 * GRAVITY : 1, how ? 0.1 : 0.2);
        thud_world_destroy(world);
    }
}

static void water_needs_a_sensor(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body solid = add_body(world, floor_def()), pool = add_water(world, pool_def(), thud_xyz(1, 2, 3));
    thud_water_def water;
    assert_true(thud_body_get_water(world, pool, &water) && water.flow.z == 3 &&
                !thud_body_get_water(world, solid, NULL));
    uint64_t hash = thud_world_hash(world);
    assert_int_equal(thud_body_set_water(world, solid, &water), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "cannot hold water: make it a sensor");
    assert_int_equal(thud_body_set_shape(world, pool, thud_capsule(1, 4)), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "must be a box, a plane or a sphere");
    assert_int_equal(thud_world_hash(world), hash);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buoyancy_is_that_of_the_displaced_volume),
        cmocka_unit_test(anything_lighter_than_water_floats_and_sleeps),
        cmocka_unit_test(a_light_float_bears_its_full_load),
        cmocka_unit_test(a_boat_has_the_speed_and_draught_of_its_settings),
        cmocka_unit_test(a_raft_drifts_down_a_river_at_one_height),
        cmocka_unit_test(the_surface_is_the_top_against_gravity),
        cmocka_unit_test(a_sleeper_follows_water_that_rises_or_goes),
        cmocka_unit_test(water_needs_a_sensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
