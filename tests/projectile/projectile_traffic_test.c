// Projectiles among things that move.
#include "support/ledger.h"
#include "support/motion_kit.h"

#include <stdlib.h>

static void a_bat_of_any_speed_hits(void **state) {
    (void)state;
    const float speeds[] = {2, 60, 3000};
    for (size_t i = 0; i < 6; i++) {
        thud_world *world = make_world(60, 0);
        thud_body_def bat = body_of(THUD_KINEMATIC, i < 3 ? tiled_sheet(2) : thud_box(2, 0.01F, 2), V(0, -1.3, 0));
        bat.velocity = V(0, speeds[i % 3], 0);
        add(world, bat);
        thud_body ball = add(world, shot_of(thud_sphere(0.01F), V(0, 0, 0), V(0, 0, 0), 0.5F));
        assert_near(await_event(world, THUD_EVENT_IMPACT, 60).speed, speeds[i % 3], 0.01);
        assert_vec3_near(velocity_of(world, ball), thud_scale(bat.velocity, 1.5F), speeds[i % 3] / 1000);
        thud_world_destroy(world);
    }
}

static void a_turning_blade_hits_with_the_speed_of_its_edge(void **state) {
    (void)state;
    // The last is more than a whole turn in a step.
    const float spins[] = {3, 40, 400};
    for (size_t i = 0; i < 6; i++) {
        thud_world *world = make_world(60, 0);
        thud_body_def blade = body_of(THUD_KINEMATIC, i < 3 ? tiled_sheet(4) : thud_box(4, 0.002F, 4), V(0, 0, 0));
        blade.spin = V(0, 0, spins[i % 3]);
        add(world, blade);
        thud_body ball = add(world, shot_of(thud_sphere(0.01F), V(0, 1.5, 0), V(0, 0, 0), 1));
        await_event(world, THUD_EVENT_IMPACT, 60);
        float speed = 2 * 1.5F * spins[i % 3];
        assert_vec3_near(velocity_of(world, ball), V(-speed, 0, 0), speed / 50);
        thud_world_destroy(world);
    }
}

static void a_growing_body_hits_with_the_speed_of_its_face(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        thud_world *world = make_world(60, 0);
        thud_body crate = add(world, body_of(THUD_KINEMATIC, i ? box_mesh(1, 1, 1) : thud_box(1, 1, 1), V(0, 0, 0)));
        thud_move_def def = thud_move_defaults();
        def.seconds = 0.1F;
        def.to_scale = true, def.scale = V(9, 1, 1);
        start(world, crate, def);
        thud_body ball = add(world, shot_of(thud_sphere(0.05F), V(2, 0, 0), V(0, 0, 0), 0.5F));
        run_seconds(world, 0.2F);
        assert_vec3_near(velocity_of(world, ball), V(1.5 * 40, 0, 0), 0.1);
        thud_world_destroy(world);
    }
}

static void rides_a_platform_without_drift(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        thud_world *world = make_world(60, GRAVITY);
        thud_body deck =
            add(world, body_of(THUD_KINEMATIC, i & 1 ? tiled_sheet(6) : thud_box(6, 0.001F, 6), V(0, 0, 0)));
        thud_shape shape = i & 2 ? thud_box(0.2F, 0.2F, 0.2F) : thud_sphere(0.1F);
        thud_body rider = add(world, shot_of(shape, V(1.5, 0.11, 0), V(0, 0, 0), 0.5F));
        run_seconds(world, 0.5F);
        thud_move_def def = move_to(V(4, i & 1 ? 6 : -6, 0), 6);
        def.ease = THUD_EASE_SMOOTH;
        def.yaw = 4;
        start(world, deck, def);
        assert_int_equal(count_over(world, THUD_EVENT_END, 400), 0);
        thud_frame frame = thud_frame_from_transform(thud_body_transform(world, deck));
        assert_vec3_near(thud_frame_point_to_local(frame, position_of(world, rider)), V(1.5, 0.1, 0), 0.005);
        assert_false(thud_body_get_state(world, rider).awake);
        thud_world_destroy(world);
    }
}

static void a_press_never_forces_it_through_the_floor(void **state) {
    (void)state;
    for (int i = 0; i < 12; i++) {
        thud_world *world = make_world(60, GRAVITY);
        add(world, body_of(THUD_STATIC, tiled_sheet(2000), V(0, 0, 0)));
        thud_body press =
            add(world, body_of(THUD_KINEMATIC, i & 1 ? box_mesh(4, 1, 4) : thud_box(4, 1, 4), V(0, 1.5, 0)));
        start(world, press, move_to(V(0, -2, 0), i & 2 ? 0.2F : 3));
        thud_body ball = add(world, shot_of(thud_sphere(0.1F), V(0.3, 0.1, 0.1), V(0, 0, 0), (float)(i >> 2) / 2));
        for (int step = 0; step < 200; step++) {
            run_steps(world, 1);
            assert_between(position_of(world, ball).y, 0.099, 1000);
        }
        thud_world_destroy(world);
    }
}

static void passes_its_owner_until_clear_of_it(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add_floor(world);
    add(world, body_of(THUD_STATIC, thud_box(1, 9, 9), V(3, 0, 0)));
    thud_character_def hero_def = thud_character_defaults();
    thud_character hero = thud_character_create(world, &hero_def);
    thud_body_def def = shot_of(thud_sphere(0.05F), V(-0.1, 1, 0), V(4, 0, 0), 1);
    def.gravity_scale = 0;
    def.owner = hero.body;
    thud_body shot = add(world, def);
    run_steps(world, 2);
    assert_int_equal(thud_body_get_def(world, shot).owner.id, hero.body.id);
    assert_int_not_equal(await_event(world, THUD_EVENT_IMPACT, 60).a.id, hero.body.id);
    thud_event back = await_event(world, THUD_EVENT_IMPACT, 60);
    assert_int_equal(back.a.id, hero.body.id);
    assert_vec3_near(back.normal, V(1, 0, 0), 1e-3);
    thud_world_destroy(world);
}

static thud_body add_crate(thud_world *world, float mass, thud_vec3 position) {
    thud_body_def def = body_of(THUD_DYNAMIC, thud_box(1, 1, 1), position);
    def.mass = mass;
    return add(world, def);
}

static void shares_its_momentum_by_the_rule(void **state) {
    (void)state;
    const float masses[] = {0.1F, 10, 1000};
    for (size_t i = 0; i < 9; i++) {
        thud_world *world = make_world(60, 0);
        thud_body crate = add_crate(world, 10, V(0, 0, 0));
        run_seconds(world, 2);
        assert_false(thud_body_get_state(world, crate).awake);
        size_t bounce = i / 3;
        thud_shape shape = i % 2 ? thud_box(0.3F, 0.3F, 0.3F) : thud_sphere(0.02F);
        thud_body_def def = shot_of(shape, V(-3.1, 0, 0), V(40, 0, 0), (float)bounce / 2);
        def.mass = masses[i % 3];
        thud_body shot = add(world, def);
        float impulse = (1 + def.bounce) * 40 * def.mass * 10 / (def.mass + 10);
        assert_near(await_event(world, THUD_EVENT_BEGIN, 10).impulse, impulse, impulse / 1000);
        run_steps(world, 10);
        assert_vec3_near(velocity_of(world, crate), V(impulse / 10, 0, 0), 0.02);
        assert_vec3_near(velocity_of(world, shot), V(40 - impulse / def.mass, 0, 0), 0.02);
        thud_world_destroy(world);
    }
}

static void a_fast_crate_never_passes_it_by(void **state) {
    (void)state;
    for (int i = 0; i < 10; i++) {
        thud_world *world = make_world(60, 0);
        thud_body crate = add_crate(world, 1000, V(0, 0, 0));
        assert_ok(thud_body_set_velocity(world, crate, V(300, 0, 0), V(0, 0, 0)));
        thud_body ball = add(world, shot_of(thud_sphere(0.02F), V(20 + i, 0, 0), V(0, 0, 0), 0.5F));
        run_steps(world, 10);
        assert_vec3_near(velocity_of(world, ball), V(450, 0, 0), 0.1);
        thud_world_destroy(world);
    }
}

static void a_volley_keeps_momentum_and_adds_no_energy(void **state) {
    (void)state;
    enum { COUNT = 100 };
    Chance chance = {1};
    for (int round = 0; round < 20; round++) {
        thud_world *world = make_world(60, 0);
        thud_body crate = add_crate(world, 6, V(0, 0, 0)), shots[COUNT];
        int count = round % 2 ? COUNT : 1;
        float energy = 0, mass = chance_between(&chance, 0.1F, 5);
        thud_vec3 momentum = V(0, 0, 0);
        for (int i = 0; i < count; i++) {
            thud_vec3 offset = chance_vector(&chance, 0.4F),
                      velocity = thud_add(chance_vector(&chance, 20), V(40, 0, 0));
            thud_body_def def = shot_of(thud_sphere(0.02F), V(-0.55, offset.y, offset.z), velocity, 1);
            def.mass = mass;
            shots[i] = add(world, def);
            energy += mass * thud_dot(velocity, velocity) / 2;
            momentum = thud_add(momentum, thud_scale(velocity, mass));
        }
        run_steps(world, 1);
        // A cube of 6 kg and 1 m has a moment of 1 about every axis.
        thud_body_state hit = thud_body_get_state(world, crate);
        float energy_after = (6 * thud_dot(hit.velocity, hit.velocity) + thud_dot(hit.spin, hit.spin)) / 2;
        assert_true(energy_after > 0);
        thud_vec3 momentum_after = thud_scale(hit.velocity, 6);
        for (int i = 0; i < count; i++) {
            thud_vec3 velocity = velocity_of(world, shots[i]);
            energy_after += mass * thud_dot(velocity, velocity) / 2;
            momentum_after = thud_add(momentum_after, thud_scale(velocity, mass));
        }
        assert_between(energy_after, 0, energy * 1.0001);
        assert_vec3_near(momentum_after, momentum, thud_length(momentum) / 10000);
        thud_world_destroy(world);
    }
}

static void rests_on_a_loose_crate_and_lets_it_sleep(void **state) {
    (void)state;
    const float masses[] = {0.1F, 10, 300};
    for (size_t i = 0; i < 3; i++) {
        thud_world *world = make_world(60, GRAVITY);
        add_floor(world);
        thud_body crate = add_crate(world, 10, V(0, 0.5, 0));
        thud_body_def def = shot_of(thud_sphere(0.1F), V(0.2, 1.12, 0), V(0, 0, 0), 0.5F);
        def.mass = masses[i];
        thud_body shot = add(world, def);
        run_seconds(world, 4);
        assert_vec3_near(position_of(world, shot), V(0.2, 1.1, 0), 0.02);
        assert_false(thud_body_get_state(world, crate).awake);
        assert_false(thud_body_get_state(world, shot).awake);
        assert_ok(thud_body_destroy(world, crate));
        run_seconds(world, 4);
        assert_near(position_of(world, shot).y, 0.1, 0.005);
        thud_world_destroy(world);
    }
}

static thud_world *make_hailstorm(uint32_t threads, int crates, Ledger *ledger) {
    Chance chance = {2};
    thud_world_def world_def = thud_world_defaults();
    world_def.threads = threads;
    if (ledger) world_def.allocator = ledger_allocator(ledger);
    world_def.events = THUD_EVENTS_ALL;
    thud_world *world = thud_world_create(&world_def, NULL);
    add(world, body_of(THUD_STATIC, box_mesh(8, 8, 8), V(0, 0, 0)));
    thud_body_def blade = body_of(THUD_KINEMATIC, thud_box(6, 1, 0.1F), V(0, -3.4, 0));
    blade.spin = V(0, 1, 0);
    add(world, blade);
    blade.sensor = true, blade.position.y = 0;
    add(world, blade);
    for (int i = 0; i < crates; i++) add_crate(world, 20, chance_vector(&chance, 3));
    for (int i = 0; i < 300; i++) {
        thud_vec3 position = chance_vector(&chance, 3);
        thud_body_def def = shot_of(thud_sphere(0.05F), position, chance_vector(&chance, 10), 0.3F);
        def.slide = 0.5F;
        add(world, def);
    }
    return world;
}

static void assert_same_step(thud_world *one, thud_world *other) {
    run_steps(one, 1);
    run_steps(other, 1);
    thud_events events = thud_world_events(one);
    assert_int_equal(events.count, thud_world_events(other).count);
    if (events.count)
        assert_memory_equal(events.items, thud_world_events(other).items, events.count * sizeof(thud_event));
}

static void threads_change_nothing(void **state) {
    (void)state;
    thud_world *one = make_hailstorm(1, 5, NULL), *three = make_hailstorm(3, 5, NULL);
    for (int step = 0; step < 150; step++) assert_same_step(one, three);
    assert_int_equal(thud_world_hash(one), thud_world_hash(three));
    thud_world_destroy(one);
    thud_world_destroy(three);
}

static void a_save_at_any_step_changes_nothing(void **state) {
    (void)state;
    thud_world *one = make_hailstorm(1, 5, NULL), *other = make_hailstorm(1, 5, NULL);
    for (int step = 0; step < 200; step++) {
        assert_same_step(one, other);
        if (step % 7) continue;
        size_t size = thud_world_save_size(one);
        void *save = malloc(size);
        assert_ok(thud_world_save(one, save, size));
        assert_ok(thud_world_load(other, save, size));
        free(save);
    }
    assert_int_equal(thud_world_hash(one), thud_world_hash(other));
    thud_world_destroy(one);
    thud_world_destroy(other);
}

static void they_fly_the_same_with_no_memory_to_spare(void **state) {
    (void)state;
    Ledger ledger = {0};
    thud_world *one = make_hailstorm(1, 0, NULL), *starved = make_hailstorm(1, 0, &ledger);
    int failures = 0;
    run_steps(one, 1);
    run_steps(starved, 1);
    for (int step = 0; step < 300; step++) {
        ledger.refuse_count = step < 100 ? LEDGER_ALL : 0;
        if (step == 250) ledger.calls = 0;
        failures += thud_world_step(starved) == THUD_ERROR_MEMORY;
        if (thud_world_step_count(one) < thud_world_step_count(starved)) run_steps(one, 1); // a step may be refused
    }
    assert_between(failures, 1, 100);
    assert_int_equal(ledger.calls, 0);
    assert_int_equal(thud_world_hash(one), thud_world_hash(starved));
    thud_world_destroy(one);
    thud_world_destroy(starved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bat_of_any_speed_hits),
        cmocka_unit_test(a_turning_blade_hits_with_the_speed_of_its_edge),
        cmocka_unit_test(a_growing_body_hits_with_the_speed_of_its_face),
        cmocka_unit_test(rides_a_platform_without_drift),
        cmocka_unit_test(a_press_never_forces_it_through_the_floor),
        cmocka_unit_test(passes_its_owner_until_clear_of_it),
        cmocka_unit_test(shares_its_momentum_by_the_rule),
        cmocka_unit_test(a_fast_crate_never_passes_it_by),
        cmocka_unit_test(a_volley_keeps_momentum_and_adds_no_energy),
        cmocka_unit_test(rests_on_a_loose_crate_and_lets_it_sleep),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_save_at_any_step_changes_nothing),
        cmocka_unit_test(they_fly_the_same_with_no_memory_to_spare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
