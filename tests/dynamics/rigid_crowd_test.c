// So many bodies that the engine reorders its records as it goes, and cuts one island into many parts.
#include "support/bodies.h"

#include <stdlib.h>

enum { SIDE = 34, BALLS = SIDE * SIDE + (SIDE - 1) * (SIDE - 1), SLEEPERS = 20, SETTLING_STEPS = 24, LATER_STEPS = 12 };
static const float RADIUS = 0.5F;

typedef struct Tray {
    thud_world *world;
    thud_body floor, balls[BALLS], sleepers[SLEEPERS];
} Tray;

static float grid_at(int index, int side) { return (float)index - (float)(side - 1) / 2; }

// Two layers of balls in a tray, the upper in the hollows of the lower, made in a random order. Crates sleep on the
// same floor, so its list of pairs mixes those that are reordered with those that are not.
static void fill_tray(Tray *tray, uint32_t threads) {
    thud_world_def def = thud_world_defaults();
    def.threads = threads;
    tray->world = thud_world_create(&def, NULL);
    tray->floor = add_body(tray->world, floor_def());
    for (int end = -1; end <= 1; end += 2) {
        float wall = (float)end * (SIDE + 1) / 2;
        add_body(tray->world, body_def(THUD_STATIC, thud_box(1, 4, SIDE), wall, 0, 0));
        add_body(tray->world, body_def(THUD_STATIC, thud_box(SIDE, 4, 1), 0, 0, wall));
    }
    for (int i = 0; i < BALLS; i++) {
        int place = i * 1009 % BALLS, upper = place >= SIDE * SIDE, side = SIDE - upper;
        place -= upper * SIDE * SIDE;
        thud_body_def ball = ball_def(RADIUS, grid_at(place % side, side), RADIUS + (float)upper * sqrtf(0.5F),
                                      grid_at(place / side, side));
        ball.can_sleep = false;
        tray->balls[i] = add_body(tray->world, ball);
        if (i % 100 == 0 && i / 100 < SLEEPERS)
            tray->sleepers[i / 100] = add_body(tray->world, crate_def(SIDE, 0.5F, (float)i / 50));
    }
}

static size_t count_partings(const thud_world *world, thud_body from) {
    thud_events events = thud_world_events(world);
    size_t count = 0;
    for (size_t i = 0; i < events.count; i++)
        count += events.items[i].kind == THUD_EVENT_END && events.items[i].a.id == from.id;
    return count;
}

static void a_tray_of_balls_keeps_its_contacts(void **state) {
    (void)state;
    static Tray tray;
    fill_tray(&tray, 1);
    thud_world *world = tray.world;
    run_steps(world, 40);
    assert_int_equal(thud_world_stats(world).awake, BALLS);

    // The floor bears the whole weight in each step, through the next reordering.
    assert_ok(thud_world_set_events(world, THUD_EVENT_STAY | THUD_EVENT_END));
    float weight = BALLS * thud_body_get_state(world, tray.balls[0]).mass * GRAVITY;
    while (thud_world_step_count(world) < 132) {
        run_steps(world, 1);
        thud_events events = thud_world_events(world);
        double borne = 0;
        int touches = 0;
        for (const thud_event *event = events.items; event < events.items + events.count; event++)
            if (event->kind == THUD_EVENT_STAY && event->a.id == tray.floor.id) borne += event->impulse, touches++;
        assert_int_equal(touches, SIDE * SIDE);
        assert_near(borne / STEP_SECONDS, weight, 0.02 * weight);
    }

    // Each of the floor's pairs is still in its list.
    assert_ok(thud_body_destroy(world, tray.floor));
    assert_int_equal(thud_world_stats(world).awake, BALLS + SLEEPERS);
    run_steps(world, 1);
    assert_int_equal(count_partings(world, tray.floor), SIDE * SIDE + SLEEPERS);
    thud_world_destroy(world);
}

static void saves_and_threads_agree_across_a_reordering(void **state) {
    (void)state;
    static Tray alone, shared;
    fill_tray(&alone, 1), fill_tray(&shared, 3);
    for (int i = 0; i < BALLS; i += 7)
        assert_ok(thud_body_set_velocity(alone.world, alone.balls[i], thud_xyz(1, 3, 0), ZERO));
    // Loading checks every list, and numbers the contacts afresh.
    run_steps(alone.world, SETTLING_STEPS);
    for (int round = 0; round < 2; round++) {
        size_t size = thud_world_save_size(alone.world);
        void *save = malloc(size);
        assert_ok(thud_world_save(alone.world, save, size));
        assert_ok(thud_world_load(shared.world, save, size));
        free(save);
        run_steps(alone.world, LATER_STEPS), run_steps(shared.world, LATER_STEPS);
        assert_int_equal(thud_world_hash(shared.world), thud_world_hash(alone.world));
    }
    thud_world_destroy(alone.world), thud_world_destroy(shared.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tray_of_balls_keeps_its_contacts),
        cmocka_unit_test(saves_and_threads_agree_across_a_reordering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
