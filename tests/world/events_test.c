// The collision queue, for characters and projectiles.
#include "support/motion_kit.h"

static void a_bounce_begins_and_then_ends(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    thud_body_def def = shot_of(thud_sphere(0.1F), V(0.3, 1, 0.1), V(0, -10, 0), 0.5F);
    def.user_data = 22, def.material = 5, def.mass = 2;
    thud_body shot = add(world, def);
    def = body_of(THUD_STATIC, tiled_sheet(10), V(0, 0, 0));
    def.user_data = 11, def.material = 4;
    thud_body sheet = add(world, def);
    thud_event begin = await_event(world, THUD_EVENT_BEGIN, 60);
    assert_true(begin.a.id == sheet.id && begin.b.id == shot.id && !begin.sensor);
    assert_true(begin.user_data_a == 11 && begin.user_data_b == 22 && begin.material == 4 && begin.material_b == 5);
    assert_int_equal(begin.step, 6);
    assert_int_equal(begin.triangle, 111);
    assert_vec3_near(begin.point, V(0.3, 0, 0.1), 1e-4);
    assert_vec3_near(begin.normal, V(0, 1, 0), 1e-5);
    assert_near(begin.speed, 10, 1e-4);
    assert_near(begin.impulse, 30, 1e-3);
    thud_event end = await_event(world, THUD_EVENT_END, 1);
    assert_true(end.a.id == sheet.id && end.b.id == shot.id && end.user_data_b == 22);
    assert_int_equal(count_over(world, THUD_EVENTS_ALL, 5), 0);
    thud_world_destroy(world);
}

static void each_impact_on_one_body_is_told(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add(world, body_of(THUD_STATIC, box_mesh(1.2F, 9, 9), V(0, 0, 0)));
    add(world, shot_of(thud_sphere(0.1F), V(0, 0, 0), V(240, 0, 0), 1));
    run_steps(world, 1);
    thud_events events = thud_world_events(world);
    assert_int_equal(events.count, 5);
    assert_int_equal(events.items[0].kind, THUD_EVENT_BEGIN);
    for (size_t i = 1; i < 5; i++) {
        assert_int_equal(events.items[i].kind, THUD_EVENT_IMPACT);
        assert_near(events.items[i].normal.x, i % 2 ? -1 : 1, 1e-5);
    }
    thud_world_destroy(world);
}

static void a_wall_met_on_the_floor_is_an_impact(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    add(world, body_of(THUD_STATIC, box_mesh(4, 4, 4), V(0, 2, 0)));
    add(world, shot_of(thud_sphere(0.1F), V(0, 0.1, 0), V(8, 0, 0), 0.5F));
    run_steps(world, 1);
    assert_vec3_near(await_event(world, THUD_EVENT_IMPACT, 60).normal, V(-1, 0, 0), 1e-5);
    assert_int_equal(count_events(world, THUD_EVENT_BEGIN | THUD_EVENT_END), 0);
    thud_world_destroy(world);
}

static void only_the_kinds_asked_for_come(void **state) {
    (void)state;
    thud_world *world = make_world(60, GRAVITY);
    assert_ok(thud_world_set_events(world, 0));
    add_floor(world);
    thud_body_def def = shot_of(thud_sphere(0.1F), V(0, 0.1, 0), V(0, 0, 0), 0);
    thud_body quiet = add(world, def);
    def.events = THUD_EVENT_STAY;
    thud_body loud = add(world, def);
    assert_int_equal(count_over(world, THUD_EVENTS_ALL, 30), 29);
    assert_int_equal(thud_world_events(world).items[0].b.id, loud.id);

    // The touch was tracked all along, so it ends without beginning again.
    assert_ok(thud_world_set_events(world, THUD_EVENT_BEGIN | THUD_EVENT_END));
    assert_int_equal(count_over(world, THUD_EVENT_BEGIN | THUD_EVENT_END, 5), 0);
    assert_ok(thud_body_set_velocity(world, quiet, V(0, 9, 0), V(0, 0, 0)));
    assert_int_equal(await_event(world, THUD_EVENT_END, 2).b.id, quiet.id);

    assert_int_equal(thud_world_set_events(world, 256), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "kinds");
    assert_int_equal(thud_world_events(NULL).count, 0);
    thud_world_destroy(world);
}

static void advance_keeps_the_events_of_all_its_steps(void **state) {
    (void)state;
    thud_world *world = make_world(60, 0);
    add_floor(world);
    add(world, shot_of(thud_sphere(0.1F), V(0, 0.35, 0), V(0, -10, 0), 1));
    assert_ok(thud_world_advance(world, 5.2 / 60));
    thud_events events = thud_world_events(world);
    assert_int_equal(events.count, 3);
    assert_true(events.items[0].kind == THUD_EVENT_BEGIN && events.items[0].step == 2);
    assert_true(events.items[2].kind == THUD_EVENT_END && events.items[2].step == 3);
    assert_ok(thud_world_advance(world, 0.1 / 60));
    assert_int_equal(thud_world_events(world).count, 0);
    thud_world_destroy(world);
}

static void parties_may_be_destroyed_while_the_queue_is_read(void **state) {
    (void)state;
    enum { COUNT = 500 };
    thud_world *world = make_world(60, GRAVITY);
    add_floor(world);
    for (int i = 0; i < COUNT; i++) add(world, shot_of(thud_sphere(0.1F), V(i % 25, 0.1, i % 31), V(0, 0, 0), 0));
    run_steps(world, 1);
    thud_events events = thud_world_events(world);
    uint64_t begun = 0;
    for (size_t i = 0; i < events.count; i++) {
        if (events.items[i].kind != THUD_EVENT_BEGIN) continue;
        assert_ok(thud_body_set_user_data(world, events.items[i].b, ++begun));
        assert_ok(thud_body_destroy(world, events.items[i].b));
        // The newcomer takes the same place in the world's arrays.
        add(world, shot_of(thud_sphere(0.1F), V(0, 0.1, 0), V(0, 0, 0), 0));
    }
    assert_int_equal(begun, COUNT);
    run_steps(world, 1);
    assert_int_equal(count_events(world, THUD_EVENT_END), COUNT);
    assert_int_equal(count_events(world, THUD_EVENT_BEGIN), COUNT);
    events = thud_world_events(world);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(events.items[i].user_data_b, i + 1);
        assert_false(thud_body_exists(world, events.items[i].b));
    }
    thud_world_destroy(world);
}

enum { CROWD = 24, MOST_OPEN = 1000 };

// The pairs that the events say are touching.
typedef struct Ledger {
    uint64_t pairs[MOST_OPEN][2];
    size_t count, begun;
} Ledger;

static void keep_ledger(Ledger *ledger, const thud_world *world) {
    thud_events events = thud_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        if (event->kind > THUD_EVENT_END) continue;
        uint64_t a = event->a.id, b = event->b.id, pair[2] = {a < b ? a : b, a < b ? b : a};
        size_t at = 0;
        while (at < ledger->count && memcmp(ledger->pairs[at], pair, sizeof pair) != 0) at++;
        if ((at == ledger->count) != (event->kind == THUD_EVENT_BEGIN))
            fail_msg("an event of kind %d is out of turn in step %d", (int)event->kind, (int)event->step);
        if (event->kind == THUD_EVENT_END) memmove(ledger->pairs[at], ledger->pairs[--ledger->count], sizeof pair);
        if (event->kind != THUD_EVENT_BEGIN) continue;
        assert_true(ledger->count < MOST_OPEN);
        memcpy(ledger->pairs[ledger->count++], pair, sizeof pair);
        ledger->begun++;
    }
}

static thud_body add_anything(thud_world *world, Chance *chance) {
    thud_vec3 position = thud_add(chance_vector(chance, 1.5F), V(0, 2, 0));
    thud_body_type type = (thud_body_type)chance_below(chance, 5);
    if (type == THUD_CHARACTER) {
        thud_character_def def = thud_character_defaults();
        def.position = position;
        return thud_character_create(world, &def).body;
    }
    thud_body_def def =
        body_of(type, chance_below(chance, 2) ? thud_sphere(0.4F) : thud_box(0.7F, 0.7F, 0.7F), position);
    def.sensor = type <= THUD_KINEMATIC && chance_below(chance, 3);
    if (type != THUD_STATIC) def.velocity = chance_vector(chance, 1);
    return add(world, def);
}

static void meddle(thud_world *world, Chance *chance, thud_body *body) {
    uint32_t action = chance_below(chance, 5);
    if (action == 0) {
        assert_ok(thud_body_set_layers(world, *body, 1, chance_below(chance, 4) ? ~0U : 0));
    } else if (action == 1 || thud_character_of(world, *body).body.id) {
        assert_ok(thud_body_destroy(world, *body));
        *body = add_anything(world, chance);
    } else if (action == 2) {
        assert_ok(
            thud_body_teleport(world, *body, thud_transform_at(thud_add(chance_vector(chance, 1), V(0, 1.4, 0)))));
    } else {
        thud_body_def def = thud_body_get_def(world, *body);
        def.type = (thud_body_type)chance_below(chance, 4);
        def.sensor = def.type <= THUD_KINEMATIC && chance_below(chance, 2);
        def.velocity = def.spin = V(0, 0, 0);
        assert_ok(thud_body_set_def(world, *body, &def));
    }
}

static void no_phase_is_lost_or_doubled_whatever_the_game_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        Chance chance = {seed};
        Ledger ledger = {0};
        thud_world *world = make_world(60, GRAVITY);
        add_floor(world);
        thud_body bodies[CROWD];
        for (size_t i = 0; i < CROWD; i++) bodies[i] = add_anything(world, &chance);
        for (int step = 0; step < 500; step++) {
            while (step % 250 < 100 && chance_below(&chance, 2))
                meddle(world, &chance, &bodies[chance_below(&chance, CROWD)]);
            run_steps(world, 1);
            keep_ledger(&ledger, world);
        }
        for (size_t i = 0; i < CROWD; i++) assert_ok(thud_body_destroy(world, bodies[i]));
        run_steps(world, 1);
        keep_ledger(&ledger, world);
        assert_true(ledger.begun > 100);
        assert_int_equal(ledger.count, 0);
        thud_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_begins_and_then_ends),
        cmocka_unit_test(each_impact_on_one_body_is_told),
        cmocka_unit_test(a_wall_met_on_the_floor_is_an_impact),
        cmocka_unit_test(only_the_kinds_asked_for_come),
        cmocka_unit_test(advance_keeps_the_events_of_all_its_steps),
        cmocka_unit_test(parties_may_be_destroyed_while_the_queue_is_read),
        cmocka_unit_test(no_phase_is_lost_or_doubled_whatever_the_game_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
