// Memory may run out at any allocation, a steady step needs none, and a heap of bodies needs no more than its share.
#include "support/bodies.h"
#include "support/busy_world.h"
#include "support/ledger.h"
#include "support/monkey_checks.h"

enum { TRIAL_CALLS = 160 };

typedef struct Trial {
    bool refused, reported;
    uint64_t digest;
} Trial;

static Trial play_with_refusals(uint32_t seed, uint32_t first, uint32_t count) {
    Ledger ledger = {0};
    Monkey *monkey = monkey_create(seed, ledger_world_def(&ledger));
    ledger.refuse_from = ledger.calls + first, ledger.refuse_count = count;
    uint64_t hash = 0;
    bool reported = false;
    while (monkey->calls < TRIAL_CALLS) {
        // Hashing is slow, so the checks start shortly before the refusal.
        bool soon = ledger.calls + 40 > ledger.refuse_from && ledger.refusals < count;
        if (soon && !hash) hash = thud_world_hash(monkey->world);
        thud_result result = soon ? monkey_call_checked(monkey, &hash) : monkey_call(monkey);
        if (result != THUD_ERROR_MEMORY) continue;
        assert_error(thud_world_error(monkey->world), THUD_ERROR_MEMORY, "memory");
        reported = true;
    }
    ledger.refuse_count = 0;
    thud_result result = thud_world_step(monkey->world);
    reported |= result == THUD_ERROR_MEMORY;
    check_events(monkey);
    check_bodies_and_joints(monkey);
    Trial trial = {ledger.refusals > 0, reported, monkey->digest + thud_world_hash(monkey->world)};
    monkey_clear(monkey);
    // Only now, since an edited height field is a shape from the world's allocator.
    monkey_assert(monkey, thud_world_stats(monkey->world).bytes == ledger.bytes);
    monkey_destroy(monkey);
    assert_int_equal(ledger.bytes, 0);
    return trial;
}

// A refusal may go unreported only where the world found another way to the very same result.
static void try_refusals(uint32_t seed) {
    Trial plenty = play_with_refusals(seed, 0, 0), trial = {.refused = true};
    uint32_t first = 1, reported = 0;
    for (; trial.refused; first++) {
        trial = play_with_refusals(seed, first, 1);
        reported += trial.reported;
        if (!trial.reported && trial.digest != plenty.digest)
            fail_msg("seed %u: refusal %u changed the result in silence", (unsigned)seed, (unsigned)first);
    }
    assert_true(!plenty.reported && reported > 40);
    for (uint32_t from = 1; from < first; from += 7) play_with_refusals(seed, from, 12);
}

static void each_refusal_is_reported_and_the_world_goes_on(void **state) {
    (void)state;
    for_each_seed(2, try_refusals);
}

// Balls land, a weld breaks, a lift arrives, and bullets cross a thin sensor within one step and bounce off a wall.
static thud_world *eventful_world(const thud_world_def *def) {
    thud_world *world = thud_world_create(def, NULL);
    assert_ok(thud_world_set_events(world, THUD_EVENTS_DEFAULT | THUD_EVENT_IMPACT));
    add_body(world, floor_def());
    add_body(world, body_def(THUD_STATIC, thud_box(1, 40, 40), 12, 0, 0));
    thud_body_def gate = body_def(THUD_STATIC, thud_box(0.01F, 40, 40), 2, 0, 0);
    gate.sensor = true;
    add_body(world, gate);
    for (int i = 0; i < 12; i++) {
        thud_body_def bullet = body_def(THUD_PROJECTILE, thud_sphere(0.05F), 0, 9, (float)i);
        bullet.velocity.x = 200;
        bullet.bounce = 1;
        add_body(world, bullet);
        add_body(world, ball_def(0.3F, -3, 0.4F, (float)i));
    }
    thud_joint_def weld = thud_joint_defaults();
    weld.b = add_body(world, crate_def(-9, 20, 0));
    weld.anchor = thud_xyz(-9, 20, 0);
    weld.break_force = 10;
    add_joint(world, weld);
    thud_move_def move = thud_move_defaults();
    move.seconds = 0.1F;
    move.up = 1;
    assert_ok(thud_move_start(world, add_body(world, body_def(THUD_KINEMATIC, thud_sphere(1), -20, 5, 0)), &move));
    return world;
}

static void a_step_that_lacks_memory_loses_no_event(void **state) {
    (void)state;
    uint64_t expected = 0;
    for (uint32_t refused = 0, refusals = 1; refusals; refused++) {
        Ledger ledger = {0};
        thud_world_def def = ledger_world_def(&ledger);
        thud_world *world = eventful_world(&def);
        ledger.refuse_from = ledger.calls + refused;
        ledger.refuse_count = refused ? 1 + refused % 3 : 0;
        uint64_t digest = 0, count = 0;
        while (thud_world_step_count(world) < 20) {
            thud_world_step(world);
            thud_events events = thud_world_events(world);
            for (size_t i = 0; i < events.count; i++)
                digest += (events.items[i].a.id * 131 + events.items[i].b.id) * (events.items[i].kind + 1000);
            count += events.count;
        }
        if (!refused) expected = digest;
        assert_int_equal(count, 12 * (4 + 3 + 2) + 2);
        assert_int_equal(digest, expected);
        refusals = refused ? ledger.refusals : 1;
        thud_world_destroy(world);
    }
}

// So many balls enter the sensor that the step's events need memory. It turns solid while they wait for that.
static void a_touch_that_waits_for_memory_ends_before_it_begins_anew(void **state) {
    (void)state;
    for (uint32_t refused = 1, refusals = 1; refusals; refused++) {
        Ledger ledger = {0};
        thud_world_def def = ledger_world_def(&ledger);
        thud_world *world = thud_world_create(&def, NULL);
        thud_body_def slab = floor_def();
        slab.sensor = true;
        thud_body gate = add_body(world, slab), ball = add_body(world, ball_def(0.5F, -5, 0.45F, 0));
        step_until(world, THUD_EVENT_BEGIN, 1);
        for (int i = 0; i < 60; i++) add_body(world, ball_def(0.5F, 1.5F * (float)i, 0.45F, 0));
        ledger.refuse_from = ledger.calls + refused, ledger.refuse_count = 1;
        thud_world_step(world);
        ledger.refuse_count = 0, refusals = ledger.refusals;
        slab.sensor = false;
        assert_ok(thud_body_set_def(world, gate, &slab));
        run_steps(world, 1);
        thud_events events = thud_world_events(world);
        uint32_t kinds = 0;
        for (const thud_event *event = events.items; event < events.items + events.count; event++)
            if (event->a.id == ball.id || event->b.id == ball.id) kinds = 16 * kinds + event->kind;
        assert_int_equal(kinds, 16 * THUD_EVENT_END + THUD_EVENT_BEGIN);
        thud_world_destroy(world);
    }
}

static void a_world_is_made_whole_or_not_at_all(void **state) {
    (void)state;
    thud_world *world = NULL;
    for (uint32_t refused = 1; !world; refused++) {
        Ledger ledger = {.refuse_from = refused, .refuse_count = 1};
        thud_world_def def = ledger_world_def(&ledger);
        def.threads = 3;
        thud_error error;
        world = thud_world_create(&def, &error);
        assert_int_equal(world == NULL, ledger.refusals);
        if (!world) assert_error(error, THUD_ERROR_MEMORY, "memory");
        thud_world_destroy(world);
        assert_int_equal(ledger.bytes, 0);
    }
}

static void a_shape_is_made_whole_or_not_at_all(void **state) {
    (void)state;
    for (uint32_t refused = 1, refusals = 1; refusals; refused++) {
        Ledger ledger = {.refuse_from = refused, .refuse_count = 1};
        thud_allocator allocator = ledger_allocator(&ledger);
        thud_shape props[PROP_COUNT];
        make_props(props, &allocator);
        bool all_made = true;
        for (int i = 0; i < PROP_COUNT; i++) all_made &= props[i].kind != THUD_SHAPE_NONE;
        for (int i = 0; i < PROP_COUNT; i++) thud_shape_release(&props[i]);
        refusals = ledger.refusals;
        assert_int_equal(all_made, refusals == 0);
        assert_int_equal(ledger.bytes, 0);
    }
}

static void a_load_is_whole_or_changes_nothing(void **state) {
    (void)state;
    thud_world *source = busy_world(NULL);
    busy_run(source, 30);
    size_t size = thud_world_save_size(source);
    void *save = malloc(size);
    assert_ok(thud_world_save(source, save, size));
    for (uint32_t refused = 1, refusals = 1; refusals; refused++) {
        Ledger ledger = {0};
        thud_world_def def = ledger_world_def(&ledger);
        thud_world *world = busy_level(&def);
        uint64_t hash = thud_world_hash(world);
        ledger.refuse_from = ledger.calls + refused, ledger.refuse_count = 1;
        thud_result result = thud_world_load(world, save, size);
        refusals = ledger.refusals, ledger.refuse_count = 0;
        assert_int_equal(result, refusals ? THUD_ERROR_MEMORY : THUD_OK);
        assert_int_equal(thud_world_hash(world), refusals ? hash : thud_world_hash(source));
        run_steps(world, 1);
        thud_world_destroy(world);
        assert_int_equal(ledger.bytes, 0);
    }
    thud_world_destroy(source), free(save);
}

static void a_steady_step_allocates_nothing(void **state) {
    (void)state;
    for (uint32_t threads = 1; threads <= 2; threads++) {
        Ledger ledger = {0};
        thud_world_def def = ledger_world_def(&ledger);
        def.threads = threads, def.sleep = false;
        thud_world *world = busy_world(&def);
        for (int i = 0; i < 300; i++) {
            int column = i % 10, row = i / 10 % 10, layer = i / 100;
            add_body(world, body_def(THUD_DYNAMIC, thud_box(0.3F, 0.3F, 0.3F), 4 + 0.4F * (float)column,
                                     0.3F + 0.31F * (float)layer, -4 + 0.4F * (float)row));
        }
        run_steps(world, 400);
        uint32_t calls = ledger.calls;
        run_steps(world, 200);
        assert_int_equal(ledger.calls, calls);
        assert_true(thud_world_stats(world).contacts > 300);
        thud_world_destroy(world);
    }
}

// Gives the peak of bytes for each body.
static size_t heap_bodies_up(thud_body_type type, thud_shape shape, int count, int steps, float *fastest) {
    Ledger ledger = {0};
    thud_world_def def = ledger_world_def(&ledger);
    def.gravity = ZERO;
    thud_world *world = thud_world_create(&def, NULL);
    thud_body *bodies = malloc((size_t)count * sizeof *bodies);
    for (int i = 0; i < count; i++) bodies[i] = add_body(world, body_def(type, shape, 0, 0, 0));
    run_steps(world, steps);
    float farthest = 0;
    for (int i = 0; i < count; i++) {
        *fastest = fmaxf(*fastest, thud_length(velocity_of(world, bodies[i])));
        farthest = fmaxf(farthest, thud_length(position_of(world, bodies[i])));
    }
    assert_true((farthest > 0.05F) == (type == THUD_DYNAMIC));
    for (int i = 0; i < count; i++) assert_ok(thud_body_destroy(world, bodies[i]));
    thud_world_destroy(world), free(bodies);
    return ledger.peak / (size_t)count;
}

static void ten_thousand_bodies_at_one_point_take_memory_in_proportion(void **state) {
    (void)state;
    for (thud_body_type type = THUD_STATIC; type <= THUD_PROJECTILE; type++) {
        float fastest = 0;
        size_t few = heap_bodies_up(type, thud_sphere(0.5F), 1000, 6, &fastest);
        assert_between((double)heap_bodies_up(type, thud_sphere(0.5F), 10000, 6, &fastest), 0, 1.3 * (double)few);
        assert_between(fastest, 0, 100);
    }
}

static void a_few_dozen_bodies_at_one_point_part_gently(void **state) {
    (void)state;
    // Each heap is chaotic, so it is the mean of several that counts.
    float sum = 0;
    for (int count = 24; count < 36; count++) {
        float fastest = 0;
        heap_bodies_up(THUD_DYNAMIC, count % 2 ? thud_box(1, 1, 1) : thud_sphere(0.5F), count, 120, &fastest);
        assert_between(fastest, 0, 20);
        sum += fastest;
    }
    assert_between(sum / 12, 0, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_is_reported_and_the_world_goes_on),
        cmocka_unit_test(a_step_that_lacks_memory_loses_no_event),
        cmocka_unit_test(a_touch_that_waits_for_memory_ends_before_it_begins_anew),
        cmocka_unit_test(a_world_is_made_whole_or_not_at_all),
        cmocka_unit_test(a_shape_is_made_whole_or_not_at_all),
        cmocka_unit_test(a_load_is_whole_or_changes_nothing),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(ten_thousand_bodies_at_one_point_take_memory_in_proportion),
        cmocka_unit_test(a_few_dozen_bodies_at_one_point_part_gently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
