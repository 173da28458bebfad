#include "support/busy_world.h"
#include "support/check.h"
#include "support/ledger.h"

#include <stdlib.h>

typedef struct Snapshot {
    unsigned char *bytes;
    size_t size;
} Snapshot;

static Snapshot take(thud_world *world) {
    Snapshot snapshot = {.size = thud_world_snapshot_size(world)};
    snapshot.bytes = malloc(snapshot.size);
    assert_ok(thud_world_snapshot(world, snapshot.bytes, snapshot.size));
    return snapshot;
}

static void restore(thud_world *world, Snapshot snapshot) {
    assert_ok(thud_world_restore(world, snapshot.bytes, snapshot.size));
}

static void assert_refused(thud_world *world, const void *bytes, size_t size, const char *words) {
    uint64_t hash = thud_world_hash(world);
    assert_int_equal(thud_world_restore(world, bytes, size), THUD_ERROR_DATA);
    assert_error(thud_world_error(world), THUD_ERROR_DATA, words);
    assert_int_equal(thud_world_hash(world), hash);
}

// Jumps back and forth between snapshots, while the script makes and destroys things.
static void stepping_on_gives_the_same_bits_and_events(void **state) {
    (void)state;
    enum { COUNT = 24, APART = 7 };
    thud_world *world = busy_world(NULL), *untouched = busy_world(NULL);
    Snapshot snapshots[COUNT];
    uint64_t digests[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snapshots[i] = take(world);
        digests[i] = busy_run(world, APART);
        assert_int_equal(digests[i], busy_run(untouched, APART));
    }
    Chance chance = {1};
    for (int round = 0; round < 60; round++) {
        uint32_t i = chance_below(&chance, COUNT);
        restore(world, snapshots[i]);
        assert_int_equal(thud_world_step_count(world), i * APART);
        assert_int_equal(busy_run(world, APART), digests[i]);
    }
    for (int i = 0; i < COUNT; i++) free(snapshots[i].bytes);
    thud_world_destroy(world);
    thud_world_destroy(untouched);
}

static void handles_queries_and_events_are_as_they_were(void **state) {
    (void)state;
    thud_world *world = busy_level(NULL);
    thud_body rock = busy_add(world, THUD_DYNAMIC, busy_hull(0.5F), thud_xyz(3, 0.5F, 0));
    while (!thud_world_events(world).count && thud_world_step_count(world) < 60) run_steps(world, 1);
    Snapshot snapshot = take(world);

    assert_ok(thud_body_destroy(world, rock));
    thud_body crate = busy_add(world, THUD_STATIC, thud_sphere(1), thud_xyz(-3, 1, 0));
    run_steps(world, 2);
    restore(world, snapshot);

    assert_false(thud_body_exists(world, crate));
    thud_hit hit;
    assert_true(thud_cast_ray(world, (thud_ray){{3, 5, 0}, {0, -1, 0}, 9}, NULL, &hit));
    assert_int_equal(hit.body.id, rock.id);
    assert_false(thud_cast_ray_any(world, (thud_ray){{-3, 5, 0}, {0, -1, 0}, 4}, NULL));
    assert_int_equal(thud_world_events(world).count, 1);
    assert_int_equal(thud_world_events(world).items[0].kind, THUD_EVENT_BEGIN);
    assert_int_equal(thud_world_events(world).items[0].b.id, rock.id);
    free(snapshot.bytes);
    thud_world_destroy(world);
}

static void a_shape_lives_until_its_snapshots_are_forgotten(void **state) {
    (void)state;
    Ledger ledger = {0};
    thud_allocator allocator = ledger_allocator(&ledger);
    const thud_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body body = busy_add(world, THUD_DYNAMIC, thud_hull_create(points, 4, &allocator, NULL), thud_xyz(0, 0, 0));
    run_steps(world, 5);
    Snapshot snapshot = take(world);
    assert_ok(thud_body_destroy(world, body));
    assert_ok(thud_world_forget_snapshots(world, 5));
    assert_int_equal(ledger.blocks, 1);
    restore(world, snapshot);
    run_steps(world, 1);

    assert_ok(thud_body_destroy(world, body));
    assert_ok(thud_world_forget_snapshots(world, 6));
    assert_int_equal(ledger.blocks, 0);
    assert_refused(world, snapshot.bytes, snapshot.size, "thud_world_forget_snapshots");

    // With no snapshot left, nothing is kept.
    body = busy_add(world, THUD_DYNAMIC, thud_hull_create(points, 4, &allocator, NULL), thud_xyz(0, 0, 0));
    assert_ok(thud_body_destroy(world, body));
    assert_int_equal(ledger.blocks, 0);
    free(snapshot.bytes);
    thud_world_destroy(world);
}

static void a_snapshot_holds_only_what_moves(void **state) {
    (void)state;
    enum { COUNT = 1500 };
    thud_world *world = busy_level(NULL);
    busy_add(world, THUD_DYNAMIC, thud_sphere(1), thud_xyz(0, 1, 0));
    run_steps(world, 2);
    size_t size = thud_world_snapshot_size(world);
    static thud_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) busy_add(world, THUD_STATIC, thud_sphere(1), thud_xyz(50, 0, (float)i));
    assert_int_equal(thud_world_snapshot_size(world), size);
    for (int i = 0; i < COUNT; i++)
        bodies[i] = busy_add(world, THUD_DYNAMIC, thud_sphere(0.4F), thud_xyz(50, 1.4F, (float)i));
    run_steps(world, 2);
    Snapshot full = take(world);
    uint64_t hash = thud_world_hash(world);
    for (int i = 0; i < COUNT; i++) assert_ok(thud_body_destroy(world, bodies[i]));
    run_steps(world, 2);
    assert_between((double)thud_world_snapshot_size(world), 0, 2 * (double)size);
    free(take(world).bytes);
    restore(world, full);
    assert_int_equal(thud_world_hash(world), hash);
    free(full.bytes);
    thud_world_destroy(world);
}

// The second snapshot passes over the long runs of bodies that the first found it could leave out.
static void a_lone_mover_is_restored_wherever_it_lies_among_the_static(void **state) {
    (void)state;
    enum { BODIES = 1700, STRIDE = 31 };
    for (int mover = 0; mover < BODIES; mover += STRIDE) {
        thud_world *world = thud_world_create(NULL, NULL);
        for (int i = 0; i < BODIES; i++)
            busy_add(world, i == mover ? THUD_DYNAMIC : THUD_STATIC, thud_sphere(0.5F), thud_xyz(2 * (float)i, 0, 0));
        run_steps(world, 1);
        free(take(world).bytes);
        Snapshot snapshot = take(world);
        uint64_t hash = thud_world_hash(world);
        run_steps(world, 2);
        restore(world, snapshot);
        assert_int_equal(thud_world_hash(world), hash);
        free(snapshot.bytes);
        thud_world_destroy(world);
    }
}

// The game takes a snapshot each frame, and never says to forget one.
static void edits_between_snapshots_take_bounded_memory(void **state) {
    (void)state;
    Ledger ledger = {0}, shapes = {0};
    thud_world_def def = ledger_world_def(&ledger);
    thud_allocator allocator = ledger_allocator(&shapes);
    const thud_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    thud_world *world = thud_world_create(&def, NULL);
    thud_body marker = busy_add(world, THUD_STATIC, thud_sphere(1), thud_xyz(0, 0, 0));
    size_t bytes = 0;
    for (int frame = 0; frame < 200; frame++) {
        free(take(world).bytes);
        assert_ok(thud_body_set_position(world, marker, thud_xyz((float)frame, 0, 0)));
        thud_body chip =
            busy_add(world, THUD_DYNAMIC, thud_hull_create(points, 4, &allocator, NULL), thud_xyz(0, 9, 0));
        run_steps(world, 1);
        assert_ok(thud_body_destroy(world, chip));
        assert_int_equal(shapes.blocks, 0);
        if (frame == 20) bytes = ledger.bytes;
    }
    assert_int_equal(ledger.bytes, bytes);
    thud_world_destroy(world);
}

static void a_bad_snapshot_is_refused(void **state) {
    (void)state;
    thud_world *world = busy_world(NULL), *twin = busy_world(NULL);
    Snapshot snapshot = take(world), foreign = take(twin);
    busy_run(world, 3);
    assert_refused(world, foreign.bytes, foreign.size, "another world");
    assert_refused(world, snapshot.bytes, snapshot.size - 1, "cut off");
    assert_refused(world, snapshot.bytes, 20, "cut off");
    assert_refused(world, snapshot.bytes, 0, "no snapshot");
    Chance chance = {2};
    for (int round = 0; round < 200; round++) {
        size_t at = round < 40 ? (size_t)round : 256 + chance_below(&chance, (uint32_t)snapshot.size - 256);
        unsigned char bit = (unsigned char)(1 << chance_below(&chance, 8));
        snapshot.bytes[at] ^= bit;
        assert_refused(world, snapshot.bytes, snapshot.size, "snapshot");
        snapshot.bytes[at] ^= bit;
    }
    assert_int_equal(thud_world_snapshot(world, snapshot.bytes, 64), THUD_ERROR_LIMIT);
    assert_int_equal(thud_world_snapshot(world, NULL, snapshot.size), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_world_restore(NULL, snapshot.bytes, snapshot.size), THUD_ERROR_ARGUMENT);
    restore(world, snapshot);
    assert_int_equal(thud_world_hash(world), thud_world_hash(twin));
    free(snapshot.bytes), free(foreign.bytes);
    thud_world_destroy(world);
    thud_world_destroy(twin);
}

static void a_buffer_may_be_unaligned_and_too_large(void **state) {
    (void)state;
    thud_world *world = busy_world(NULL);
    size_t capacity = thud_world_snapshot_size(world) + 100;
    unsigned char *buffer = malloc(capacity + 1);
    assert_ok(thud_world_snapshot(world, buffer + 1, capacity));
    uint64_t digest = busy_run(world, 20);
    assert_ok(thud_world_restore(world, buffer + 1, capacity));
    assert_int_equal(busy_run(world, 20), digest);
    free(buffer);
    thud_world_destroy(world);
}

static void the_hash_covers_the_simulation_and_no_more(void **state) {
    (void)state;
    thud_world *loud = busy_world(NULL), *quiet = busy_world(NULL);
    assert_ok(thud_world_set_events(quiet, 0));
    for (int i = 0; i < 100; i++) {
        busy_run(loud, 1), busy_run(quiet, 1);
        assert_int_equal(thud_world_hash(loud), thud_world_hash(quiet));
    }
    thud_body body = busy_add(loud, THUD_DYNAMIC, thud_sphere(1), thud_xyz(0, 9, 0));
    uint64_t hash = thud_world_hash(loud);
    assert_ok(thud_body_set_user_data(loud, body, 77));
    assert_int_equal(thud_world_hash(loud), hash);
    busy_add(quiet, THUD_DYNAMIC, thud_sphere(1), thud_xyz(0, nextafterf(9, 10), 0));
    assert_int_not_equal(thud_world_hash(quiet), hash);
    thud_world_destroy(loud);
    thud_world_destroy(quiet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_on_gives_the_same_bits_and_events),
        cmocka_unit_test(handles_queries_and_events_are_as_they_were),
        cmocka_unit_test(a_shape_lives_until_its_snapshots_are_forgotten),
        cmocka_unit_test(a_snapshot_holds_only_what_moves),
        cmocka_unit_test(a_lone_mover_is_restored_wherever_it_lies_among_the_static),
        cmocka_unit_test(edits_between_snapshots_take_bounded_memory),
        cmocka_unit_test(a_bad_snapshot_is_refused),
        cmocka_unit_test(a_buffer_may_be_unaligned_and_too_large),
        cmocka_unit_test(the_hash_covers_the_simulation_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
