// Ignored pairs, switching off, moving sensors, contacts, mass, lists for drawing, and the origin.
#include "support/car.h"
#include "support/monkey_checks.h"

static void ignored_pairs_agree_with_a_matrix(void **state) {
    (void)state;
    enum { COUNT = 24 };
    thud_world *world = weightless_world();
    thud_body bodies[COUNT] = {{0}};
    bool ignored[COUNT][COUNT] = {{false}};
    Chance chance = {1};
    for (int round = 0; round < 4000; round++) {
        uint32_t a = chance_below(&chance, COUNT), b = chance_below(&chance, COUNT), what = chance_below(&chance, 8);
        if (what == 0 || !bodies[a].id) {
            if (bodies[a].id) assert_ok(thud_body_destroy(world, bodies[a]));
            bodies[a] = add_body(world, ball_def(0.1F, (float)a, 0, 0));
            for (uint32_t i = 0; i < COUNT; i++) ignored[a][i] = ignored[i][a] = false;
        }
        if (a == b || !bodies[b].id) continue;
        assert_int_equal(thud_body_is_ignored(world, bodies[b], bodies[a]), ignored[a][b]);
        assert_ok(thud_body_set_ignored(world, bodies[a], bodies[b], what > 2));
        ignored[a][b] = ignored[b][a] = what > 2;
    }
    thud_world_destroy(world);
}

static void a_sleeping_crate_falls_through_what_it_ignores(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body low = add_body(world, crate_def(0, 0.5F, 0)), high = add_body(world, ball_def(0.25F, 0, 1.25F, 0));
    run_steps(world, 90);
    assert_ok(thud_body_set_ignored(world, low, high, true));
    assert_int_equal(step_until(world, THUD_EVENT_END, 1).b.id, high.id);
    assert_ok(thud_body_set_friction(world, high, 0.1F));
    run_steps(world, 90);
    assert_near(position_of(world, high).y, 0.25, 0.01);
    assert_ok(thud_body_set_ignored(world, low, high, false));
    assert_int_equal(step_until(world, THUD_EVENT_BEGIN, 1).b.id, high.id);
    thud_world_destroy(world);
}

static void a_body_that_is_off_is_not_there_and_comes_back_as_it_was(void **state) {
    (void)state;
    for (thud_body_type type = THUD_STATIC; type <= THUD_PROJECTILE; type++) {
        thud_world *world = weightless_world();
        thud_body_def def = body_def(type, thud_box(1, 1, 1), 0, 0, 0);
        def.velocity.x = type == THUD_STATIC ? 0 : 2;
        def.slide = 0.5F;
        thud_body body = add_body(world, def);
        thud_body_def before = thud_body_get_def(world, body);
        assert_ok(thud_body_set_enabled(world, body, false));
        thud_body_def bullet = ball_def(0.1F, 0, 0, 2);
        bullet.velocity.z = -8;
        thud_body passer = add_body(world, bullet);
        run_steps(world, 30);
        assert_vec3_near(velocity_of(world, passer), bullet.velocity, 0);
        assert_false(thud_cast_ray_any(world, (thud_ray){{0, 3, 0}, {0, -1, 0}, 9}, NULL));
        thud_body_state off = thud_body_get_state(world, body);
        assert_true(off.type == type && !off.enabled && !off.awake && off.position.x == 0);
        assert_ok(thud_body_set_enabled(world, body, true));
        assert_near(thud_body_get_def(world, body).slide, before.slide, 0);
        run_steps(world, 30);
        assert_near(position_of(world, body).x, def.velocity.x / 2, 1e-4);
        assert_true(thud_cast_ray_any(world, (thud_ray){{def.velocity.x / 2, 3, 0}, {0, -1, 0}, 9}, NULL));
        thud_world_destroy(world);
    }
}

static void its_joints_hold_nothing_while_it_is_off(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_joint_def rope = thud_joint_defaults();
    rope.a = add_body(world, body_def(THUD_STATIC, thud_sphere(0.1F), 0, 3, 0));
    rope.b = add_body(world, crate_def(0, 1, 0));
    rope.anchor = thud_xyz(0, 3, 0);
    add_joint(world, rope);
    for (int round = 0; round < 3; round++) {
        assert_ok(thud_body_set_enabled(world, rope.a, round != 1));
        run_steps(world, 120);
        assert_near(position_of(world, rope.b).y, round == 1 ? 0.5 : 1, 0.01);
    }
    thud_world_destroy(world);
}

static void a_dynamic_sensor_falls_through_what_it_senses(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body_def def = ball_def(0.5F, 0, 2, 0);
    def.sensor = true;
    thud_body sensor = add_body(world, def);
    thud_event event = step_until(world, THUD_EVENT_BEGIN, 60);
    assert_true(event.sensor && event.a.id == sensor.id);
    assert_near(position_of(world, sensor).y, 0.45, 0.06);
    step_until(world, THUD_EVENT_END, 60);
    assert_near(velocity_of(world, sensor).y, -GRAVITY * STEP_SECONDS * (float)thud_world_step_count(world), 1e-3);
    thud_world_destroy(world);
}

static void an_attached_sensor_rides_on_its_parent(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def hub = crate_def(0, 0, 0), arm = body_def(THUD_STATIC, thud_box(4, 0.1F, 0.1F), 2, 0, 0);
    hub.spin.y = THUD_PI / 2;
    arm.sensor = true;
    thud_body parent = add_body(world, hub), sensor = add_body(world, arm);
    thud_body post = add_body(world, body_def(THUD_STATIC, thud_sphere(0.2F), 0, 0, -3));
    assert_ok(thud_body_attach(world, sensor, parent));
    assert_int_equal(step_until(world, THUD_EVENT_BEGIN, 60).b.id, post.id);
    run_steps(world, 60 - (int)thud_world_step_count(world));
    assert_vec3_near(position_of(world, sensor), thud_xyz(0, 0, -2), 1e-3F);
    assert_near(spin_of(world, parent).y, THUD_PI / 2, 1e-4);
    assert_ok(thud_body_destroy(world, parent));
    run_steps(world, 5);
    thud_contact contact;
    assert_int_equal(thud_body_contacts(world, sensor, &contact, 1), 1);
    assert_true(contact.sensor && contact.other.id == post.id && !thud_body_parent(world, sensor).id);
    assert_int_equal(thud_body_attach(world, post, sensor), THUD_ERROR_ARGUMENT);
    thud_world_destroy(world);
}

static void contacts_bear_the_weight(void **state) {
    (void)state;
    thud_world *world = world_with_floor();
    thud_body low = add_body(world, crate_def(0, 0.5F, 0)), high = add_body(world, crate_def(0, 1.5F, 0));
    run_steps(world, 120);
    thud_contact contacts[3];
    assert_int_equal(thud_body_contacts(world, low, contacts, 3), 2);
    for (int i = 0; i < 2; i++) {
        bool above = contacts[i].other.id == high.id;
        assert_vec3_near(contacts[i].normal, thud_xyz(0, above ? -1 : 1, 0), 1e-3F);
        assert_near(contacts[i].impulse / STEP_SECONDS, (above ? 1000 : 2000) * GRAVITY, 50);
    }
    thud_world_destroy(world);
}

static void the_inertia_is_the_one_that_the_simulation_uses(void **state) {
    (void)state;
    thud_world *world = weightless_world();
    thud_body_def def = body_def(THUD_DYNAMIC, thud_box(1, 2, 3), 0, 0, 0);
    def.rotation = thud_quat_about(thud_xyz(1, 2, 3), 1);
    thud_body body = add_body(world, def);
    assert_ok(thud_body_set_mass(world, body, 12));
    thud_mass_properties mass = thud_body_get_mass(world, body);
    assert_vec3_near(thud_add(mass.inertia[0], thud_add(mass.inertia[1], mass.inertia[2])), thud_xyz(13, 10, 5), 1e-4F);
    assert_ok(thud_body_add_angular_impulse(world, body, thud_xyz(0, 1, 0)));
    assert_vec3_near(spin_of(world, body), mass.inverse_inertia[1], 1e-6F);
    thud_world_destroy(world);
}

// A renderer that updates only the moved bodies always has every matrix right.
static void try_moved_bodies(uint32_t seed) {
    enum { SLOTS = MONKEY_BODIES + 8 };
    Monkey *monkey = monkey_create(seed, thud_world_defaults());
    static float drawn[SLOTS][16], matrices[SLOTS][16];
    thud_body bodies[SLOTS];
    for (int call = 0; call < 1200; call++) {
        bool rests = call % 300 > 200;
        if (rests) assert_ok(thud_world_advance(monkey->world, 0.013));
        if (rests) check_events(monkey);
        if (!rests && (monkey_call(monkey) != THUD_OK || strcmp(monkey->last_call, "step") != 0)) continue;
        size_t count = thud_world_moved_bodies(monkey->world, bodies, SLOTS);
        assert_ok(thud_body_draw_matrices(monkey->world, bodies, count, matrices[0]));
        for (size_t i = 0; i < count; i++) memcpy(drawn[(uint32_t)bodies[i].id], matrices[i], sizeof matrices[i]);
        count = thud_world_bodies(monkey->world, bodies, SLOTS);
        assert_ok(thud_body_draw_matrices(monkey->world, bodies, count, matrices[0]));
        for (size_t i = 0; i < count * 16; i++) {
            float value = matrices[i / 16][i % 16];
            monkey_assert(monkey, fabsf(value - drawn[(uint32_t)bodies[i / 16].id][i % 16]) <=
                                      1e-4F * (1 + fabsf(matrices[i / 16][i % 4]) + fabsf(value)));
        }
    }
    monkey_destroy(monkey);
}

static void the_moved_bodies_are_all_that_need_drawing(void **state) {
    (void)state;
    for (uint32_t seed = 4; seed <= 16; seed += 4) try_moved_bodies(seed);
    thud_world *world = world_with_floor();
    add_body(world, crate_def(0, 0.5F, 0));
    run_steps(world, 120);
    assert_int_equal(thud_world_moved_bodies(world, NULL, 0), 0);
    thud_world_destroy(world);
}

static thud_world *world_to_shift(void) {
    thud_world *world = world_with_floor();
    for (int i = 0; i < 3; i++) add_body(world, crate_def(-9, 0.5F + (float)i, 0));
    thud_joint_def pendulum = thud_joint_defaults();
    pendulum.b = add_body(world, ball_def(0.2F, 9, 3, 0));
    pendulum.anchor = thud_xyz(8.5F, 5, 0);
    add_joint(world, pendulum);
    thud_move_def move = thud_move_defaults();
    move.seconds = 4;
    move.up = move.yaw = 2;
    assert_ok(
        thud_move_start(world, add_body(world, body_def(THUD_KINEMATIC, thud_box(3, 0.2F, 3), 0, 0.1F, 9)), &move));
    thud_character_def rider = thud_character_defaults();
    rider.position = thud_xyz(1, 0.2F, 9);
    thud_character_create(world, &rider);
    add_body(world, body_def(THUD_PROJECTILE, thud_sphere(0.1F), 5, 0.1F, 5));
    drive(world, add_car(world, car_def()), (thud_vehicle_input){.throttle = 0.2F}, 90);
    return world;
}

static void a_shift_of_the_origin_changes_nothing_else(void **state) {
    (void)state;
    thud_world *still = world_to_shift(), *shifted = world_to_shift();
    thud_vec3 origin = {300, -20, 100.3F};
    assert_ok(thud_world_shift_origin(shifted, origin));
    thud_body bodies[16];
    size_t count = thud_world_bodies(still, bodies, 16);
    for (int step = 0; step < 180; step++) {
        run_steps(still, 1);
        run_steps(shifted, 1);
        assert_int_equal(thud_world_events(shifted).count, thud_world_events(still).count);
        for (size_t i = 0; i < count; i++) {
            assert_vec3_near(thud_add(position_of(shifted, bodies[i]), origin), position_of(still, bodies[i]), 0.005F);
            assert_int_equal(is_awake(shifted, bodies[i]), is_awake(still, bodies[i]));
        }
    }
    double total[3];
    thud_world_origin(shifted, total);
    assert_true(total[0] == 300 && total[1] == -20);
    uint64_t hash = thud_world_hash(shifted);
    assert_int_equal(thud_world_shift_origin(shifted, thud_xyz(THUD_MAX_COORDINATE, 0, 0)), THUD_ERROR_LIMIT);
    assert_int_equal(thud_world_hash(shifted), hash);
    thud_world_destroy(still);
    thud_world_destroy(shifted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ignored_pairs_agree_with_a_matrix),
        cmocka_unit_test(a_sleeping_crate_falls_through_what_it_ignores),
        cmocka_unit_test(a_body_that_is_off_is_not_there_and_comes_back_as_it_was),
        cmocka_unit_test(its_joints_hold_nothing_while_it_is_off),
        cmocka_unit_test(a_dynamic_sensor_falls_through_what_it_senses),
        cmocka_unit_test(an_attached_sensor_rides_on_its_parent),
        cmocka_unit_test(contacts_bear_the_weight),
        cmocka_unit_test(the_inertia_is_the_one_that_the_simulation_uses),
        cmocka_unit_test(the_moved_bodies_are_all_that_need_drawing),
        cmocka_unit_test(a_shift_of_the_origin_changes_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
