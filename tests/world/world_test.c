// The world's clock, settings, hooks and bookkeeping.
#include "support/bodies.h"

static thud_body add_glider(thud_world *world) {
    thud_body_def def = ball_def(0.1F, 0, 0, 0);
    def.velocity = thud_xyz(6, 0, 0);
    return add_body(world, def);
}

static void advance_runs_the_same_steps_at_any_frame_rate(void **state) {
    (void)state;
    const int frame_rates[] = {30, 60, 144, 1000};
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        thud_world *world = weightless_world();
        thud_body glider = add_glider(world);
        for (int frame = 1; frame <= 2 * frame_rates[i]; frame++) {
            assert_ok(thud_world_advance(world, 1.0 / frame_rates[i]));
            // Drawing runs exactly one step behind the game's time.
            double drawn = fmax((double)frame / frame_rates[i] - 1.0 / 60, 0);
            assert_near(thud_body_draw_transform(world, glider).position.x, 6 * drawn, 1e-4);
        }
        assert_int_equal(thud_world_step_count(world), 120);
        hashes[i] = thud_world_hash(world);
        assert_int_equal(hashes[i], hashes[0]);
        thud_world_destroy(world);
    }
}

static void advance_drops_time_beyond_its_cap(void **state) {
    (void)state;
    thud_world_def def = thud_world_defaults();
    def.rate = 100, def.max_catch_up = 3;
    thud_world *world = thud_world_create(&def, NULL);
    assert_near(thud_world_step_seconds(world), 0.01, 1e-9);
    assert_ok(thud_world_advance(world, 1e300));
    assert_int_equal(thud_world_step_count(world), 3);
    assert_ok(thud_world_advance(world, 0.0025));
    assert_int_equal(thud_world_step_count(world), 3);
    assert_near(thud_world_blend(world), 0.25, 1e-5);
    run_steps(world, 1);
    assert_near(thud_world_blend(world), 1, 0);
    thud_world_destroy(world);
}

static void a_teleport_is_drawn_at_once(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body glider = add_glider(world);
    assert_ok(thud_world_advance(world, 0.025));
    assert_ok(thud_body_teleport(world, glider, thud_transform_at(thud_xyz(0, 9, 0))));
    assert_vec3_near(thud_body_draw_transform(world, glider).position, thud_xyz(0, 9, 0), 1e-6F);
    assert_vec3_near(velocity_of(world, glider), thud_xyz(6, 0, 0), 0);
    thud_world_destroy(world);
}

static void hover(void *body, thud_world *world) {
    assert_ok(thud_body_add_force(world, *(thud_body *)body, thud_xyz(0, 1000 * GRAVITY, 0)));
    assert_int_equal(thud_world_step(world), THUD_ERROR_ARGUMENT);
    thud_world_destroy(world);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "before_step");
}

static void before_step_acts_in_every_step_but_cannot_step(void **state) {
    (void)state;
    thud_body crate;
    thud_world_def def = thud_world_defaults();
    def.before_step = hover, def.step_context = &crate;
    thud_world *world = thud_world_create(&def, NULL);
    crate = add_body(world, crate_def(0, 0, 0));
    assert_ok(thud_world_advance(world, 0.1));
    assert_int_equal(thud_world_step_count(world), 6);
    assert_vec3_near(position_of(world, crate), ZERO, 1e-5F);
    thud_world_destroy(world);
}

static void run_jobs_backwards(void *calls, void (*job)(void *argument, uint32_t index), void *argument,
                               uint32_t count) {
    ++*(int *)calls;
    while (count > 0) job(argument, --count);
}

static uint64_t hash_of_pile(const thud_world_def *def) {
    thud_world *world = thud_world_create(def, NULL);
    Chance chance = {9};
    add_body(world, floor_def());
    for (int i = 0; i < 768; i++) {
        int column = i % 16, row = i / 16 % 16, layer = i / 256;
        thud_body_def body = crate_def(1.01F * (float)column + 0.4F * (float)layer, 0.5F + (float)layer,
                                       1.01F * (float)row + 0.4F * (float)layer);
        body.velocity = chance_vector(&chance, 2);
        add_body(world, body);
    }
    run_steps(world, 20);
    uint64_t hash = thud_world_hash(world);
    thud_world_destroy(world);
    return hash;
}

static void threads_and_a_games_own_jobs_give_the_same_bits(void **state) {
    (void)state;
    thud_world_def def = thud_world_defaults();
    uint64_t alone = hash_of_pile(&def);
    def.threads = 3;
    assert_int_equal(hash_of_pile(&def), alone);
    int calls = 0;
    def.threads = 5, def.jobs = (thud_jobs){run_jobs_backwards, &calls};
    assert_int_equal(hash_of_pile(&def), alone);
    assert_true(calls >= 20);
}

static void bounds_hold_bodies_in_until_they_are_cleared(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body glider = add_glider(world), listed[2];
    assert_ok(thud_world_set_bounds(world, -1, -1, 9, 1));
    assert_ok(thud_world_set_bounds(world, -1, -1, 2, 1));
    thud_body wall = step_until(world, THUD_EVENT_BEGIN, 30).a;
    run_steps(world, 30);
    assert_vec3_near(position_of(world, glider), thud_xyz(1.9F, 0, 0), 0.005F);
    assert_int_equal(thud_body_destroy(world, wall), THUD_ERROR_ARGUMENT);
    assert_true(thud_world_bodies(world, listed, 2) == 1 && listed[0].id == glider.id);
    assert_ok(thud_world_clear_bounds(world));
    assert_ok(thud_body_set_velocity(world, glider, thud_xyz(6, 0, 0), ZERO));
    run_steps(world, 60);
    assert_near(position_of(world, glider).x, 7.9, 0.01);
    thud_world_destroy(world);
}

static void a_definition_comes_back_as_it_was_given_and_can_be_changed(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = crate_def(1, 0.5F, 3);
    def.friction = 0.3F, def.bounce = 0.2F, def.rolling_resistance = 0.01F, def.density = 50, def.gravity_scale = 2;
    def.linear_damping = 0.1F, def.angular_damping = 0.4F, def.locks = THUD_LOCK_TURN;
    def.layers = 3, def.mask = 7, def.material = 11, def.events = THUD_EVENT_STAY, def.user_data = 13;
    thud_body crate = add_body(world, def);
    thud_body_def read = thud_body_get_def(world, crate);
    assert_memory_equal(&read.position, &def.position,
                        offsetof(thud_body_def, slide) - offsetof(thud_body_def, position));
    assert_true(read.type == def.type && read.can_sleep && !read.asleep);
    step_until(world, THUD_EVENT_BEGIN, 1);
    read.shape = thud_sphere(0.75F);
    assert_ok(thud_body_set_def(world, crate, &read));
    assert_ok(thud_body_set_user_data(world, crate, 14));
    assert_int_equal(step_until(world, THUD_EVENT_STAY, 1).user_data_b, 14);
    run_steps(world, 120);
    assert_vec3_near(thud_body_transform(world, crate).position, thud_xyz(1, 0.75F, 3), 0.005F);
    thud_world_destroy(world);
}

static void a_body_at_the_highest_speeds_can_still_be_changed(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(0.1F, 1, 3), 0, 0, 0);
    def.velocity.x = THUD_MAX_SPEED, def.spin = thud_xyz(100, 100, THUD_MAX_SPIN);
    thud_body body = add_body(world, def);
    for (int i = 0; i < 100; i++) {
        assert_ok(thud_body_add_force_at(world, body, thud_xyz(1e9F, 0, 0), thud_xyz(0, 1, 0)));
        run_steps(world, 1);
        assert_ok(thud_body_teleport(world, body, thud_transform_at(ZERO)));
    }
    thud_world_destroy(world);
}

static void stats_and_stages_describe_the_last_step(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    add_body(world, crate_def(0, 0.5F, 0));
    assert_ok(thud_world_set_gravity(world, thud_xyz(0, -1, 0)));
    assert_vec3_near(thud_world_gravity(world), thud_xyz(0, -1, 0), 0);
    assert_ok(thud_world_set_timing(world, true));
    run_steps(world, 1);
    thud_stats stats = thud_world_stats(world);
    assert_true(stats.bodies == 2 && stats.awake == 1 && stats.joints == 0 && stats.contacts == 1);
    assert_true(stats.threads == 1 && stats.simd != THUD_SIMD_AUTO && thud_simd_supported(stats.simd));
    thud_stage stages[2] = {{0}};
    assert_true(thud_world_stages(world, stages, 1) > 2 && stages[0].name && !stages[1].name);
    assert_ok(thud_world_set_timing(world, false));
    run_steps(world, 1);
    thud_world_stages(world, stages, 1);
    assert_near(stages[0].seconds, 0, 0);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advance_runs_the_same_steps_at_any_frame_rate),
        cmocka_unit_test(advance_drops_time_beyond_its_cap),
        cmocka_unit_test(a_teleport_is_drawn_at_once),
        cmocka_unit_test(before_step_acts_in_every_step_but_cannot_step),
        cmocka_unit_test(threads_and_a_games_own_jobs_give_the_same_bits),
        cmocka_unit_test(bounds_hold_bodies_in_until_they_are_cleared),
        cmocka_unit_test(a_definition_comes_back_as_it_was_given_and_can_be_changed),
        cmocka_unit_test(a_body_at_the_highest_speeds_can_still_be_changed),
        cmocka_unit_test(stats_and_stages_describe_the_last_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
