#include "support/busy_world.h"
#include "support/check.h"
#include "support/save_bytes.h"

#include <stdlib.h>

typedef struct Save {
    unsigned char *bytes;
    size_t size;
} Save;

enum { SPARE_BYTES = 64 };

static Save save_of(const thud_world *world) {
    Save save = {.size = thud_world_save_size(world)};
    save.bytes = calloc(save.size + SPARE_BYTES, 1);
    assert_ok(thud_world_save(world, save.bytes, save.size));
    return save;
}

static void load(thud_world *world, Save save) {
    if (thud_world_load(world, save.bytes, save.size) != THUD_OK) fail_msg("%s", thud_world_error(world).message);
}

static void assert_refused(thud_world *world, const void *bytes, size_t size, const char *words) {
    uint64_t hash = thud_world_hash(world);
    assert_int_equal(thud_world_load(world, bytes, size), THUD_ERROR_DATA);
    assert_error(thud_world_error(world), THUD_ERROR_DATA, words);
    assert_int_equal(thud_world_hash(world), hash);
}

// The joiner has none of the hulls or compounds, and another instruction set.
static void a_late_joiner_goes_on_the_same(void **state) {
    (void)state;
    thud_world_def scalar = thud_world_defaults();
    scalar.simd = THUD_SIMD_SCALAR;
    thud_world *host = busy_world(NULL);
    for (int round = 0; round < 40; round++) {
        thud_world *joiner = busy_level(&scalar);
        Save save = save_of(host);
        load(joiner, save);
        Save again = save_of(joiner);
        assert_int_equal(again.size, save.size);
        assert_memory_equal(again.bytes, save.bytes, save.size);
        assert_int_equal(busy_run(joiner, 5), busy_run(host, 5));
        free(save.bytes), free(again.bytes);
        thud_world_destroy(joiner);
    }
    thud_world_destroy(host);
}

static void a_save_loads_over_a_later_state_and_a_snapshot_undoes_that(void **state) {
    (void)state;
    thud_world *world = busy_world(NULL);
    busy_run(world, 30);
    Save save = save_of(world);
    uint64_t first = busy_run(world, 60);
    size_t size = thud_world_snapshot_size(world);
    void *snapshot = malloc(size);
    assert_ok(thud_world_snapshot(world, snapshot, size));
    uint64_t second = busy_run(world, 20);

    assert_ok(thud_world_load(world, save.bytes, save.size + SPARE_BYTES));
    assert_int_equal(busy_run(world, 60), first);
    load(world, save);
    assert_ok(thud_world_restore(world, snapshot, size));
    assert_int_equal(busy_run(world, 20), second);
    free(save.bytes), free(snapshot);
    thud_world_destroy(world);
}

static void meshes_are_referred_to(void **state) {
    (void)state;
    thud_world *world = busy_level(NULL);
    Save without_door = save_of(world);
    thud_body door = busy_add(world, THUD_KINEMATIC, busy_ground(3), thud_xyz(0, 0, 0));
    Save with_door = save_of(world);
    load(world, without_door);
    assert_false(thud_body_exists(world, door));
    load(world, with_door);
    assert_int_equal(thud_body_get_def(world, door).shape.kind, THUD_SHAPE_MESH);

    thud_world *joiner = busy_level(NULL);
    assert_refused(joiner, with_door.bytes, with_door.size, "another scene: this world lacks its mesh");
    thud_shape shape = busy_ground(3);
    assert_ok(thud_world_keep_shape(joiner, shape));
    thud_shape_release(&shape);
    load(joiner, with_door);
    assert_int_equal(thud_world_hash(joiner), thud_world_hash(world));
    free(without_door.bytes), free(with_door.bytes);
    thud_world_destroy(world);
    thud_world_destroy(joiner);
}

static void a_bad_save_is_refused_with_the_cause(void **state) {
    (void)state;
    thud_world *world = busy_world(NULL);
    Save save = save_of(world);
    busy_run(world, 10);
    assert_refused(world, save.bytes, 0, "empty");
    assert_refused(world, "{\"bodies\": []}", 14, "no save");
    size_t snapshot_size = thud_world_snapshot_size(world);
    void *snapshot = malloc(snapshot_size);
    assert_ok(thud_world_snapshot(world, snapshot, snapshot_size));
    assert_refused(world, snapshot, snapshot_size, "a snapshot, not a save: give it to thud_world_restore()");
    free(snapshot);
    for (size_t size = 1; size < save.size; size += 1 + size / 3) assert_refused(world, save.bytes, size, "cut off");
    for (size_t at = SAVE_CHECKSUM_OFFSET; at < save.size; at += 1 + at / 9) {
        save.bytes[at] ^= 0x10;
        assert_refused(world, save.bytes, save.size, "damaged");
        save.bytes[at] ^= 0x10;
    }
    thud_world_def def = thud_world_defaults();
    def.scene_id = 7;
    thud_world *other = busy_world(&def);
    assert_refused(other, save.bytes, save.size, "another scene");
    save.bytes[SAVE_VERSION_OFFSET] = 99;
    assert_refused(world, save.bytes, save.size, "version 99, newer");

    assert_int_equal(thud_world_save(world, save.bytes, 100), THUD_ERROR_LIMIT);
    assert_int_equal(thud_world_load(world, NULL, 100), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_world_save(NULL, save.bytes, save.size), THUD_ERROR_ARGUMENT);
    free(save.bytes);
    thud_world_destroy(world);
    thud_world_destroy(other);
}

static void unknown_bookkeeping_is_skipped_and_unknown_state_refused(void **state) {
    (void)state;
    thud_world *world = busy_level(NULL);
    thud_body ball = busy_add(world, THUD_DYNAMIC, thud_sphere(1), thud_xyz(1, 2, 3));
    Save save = save_of(world);
    static const char TABLE[] = "\5later\1\0\0\0\1\0\2x\33U\4\1\0abcd";
    memcpy(save.bytes + save.size, TABLE, sizeof TABLE - 1);
    save.size += sizeof TABLE - 1;
    save_reseal(save.bytes, save.size);
    load(world, save);
    assert_vec3_near(thud_body_get_state(world, ball).position, thud_xyz(1, 2, 3), 0);
    save.bytes[save.size - 8] = 'u';
    save_reseal(save.bytes, save.size);
    assert_refused(world, save.bytes, save.size, "newer than this release: in its later, the field \"x?\" is unknown");
    free(save.bytes);
    thud_world_destroy(world);
}

// Gives the size of the field that is described at `*at`, and moves on to the next.
static size_t pass_field(const unsigned char *save, size_t *at) {
    *at += 1 + save[*at] + 4;
    return save[*at - 3] * (size_t)save_get(save + *at - 2, 2);
}

// As if a later release had written it: the first table has each module's version.
static void make_stale(Save save) {
    size_t at = SAVE_TABLES_OFFSET + 1 + save.bytes[SAVE_TABLES_OFFSET] + 6, size = 0;
    for (uint64_t fields = save_get(save.bytes + at - 2, 2); fields > 0; fields--) size += pass_field(save.bytes, &at);
    for (size_t i = 0; i < size; i += 4) save.bytes[at + i + 1] = 1;
    save_reseal(save.bytes, save.size);
}

static size_t count_events(const thud_world *world, uint32_t kinds) {
    size_t found = 0;
    thud_events events = thud_world_events(world);
    for (size_t i = 0; i < events.count; i++) found += (events.items[i].kind & kinds) != 0;
    return found;
}

static void stale_bookkeeping_is_rebuilt_with_sleep_and_touches_kept(void **state) {
    (void)state;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body floor = busy_add(world, THUD_STATIC, thud_plane(), thud_xyz(0, 0, 0)), boxes[2][3];
    for (int stack = 0; stack < 2; stack++) {
        for (int i = 0; i < 3; i++)
            boxes[stack][i] =
                busy_add(world, THUD_DYNAMIC, thud_box(1, 1, 1), thud_xyz(3 * (float)stack, 0.5F + (float)i, 0));
        run_steps(world, stack ? 5 : 120);
    }
    assert_int_equal(thud_world_stats(world).awake, 3);
    Save save = save_of(world);
    uint64_t hash = thud_world_hash(world);
    make_stale(save);
    load(world, save);
    assert_int_not_equal(thud_world_hash(world), hash);
    for (int step = 0; step < 120; step++) {
        assert_ok(thud_world_step(world));
        assert_int_equal(count_events(world, THUD_EVENT_BEGIN | THUD_EVENT_END), 0);
        assert_true(thud_body_get_def(world, boxes[0][2]).asleep);
    }
    assert_near(thud_body_get_state(world, boxes[1][2]).position.y, 2.5, 0.02);

    load(world, save);
    assert_ok(thud_body_destroy(world, floor));
    assert_ok(thud_world_step(world));
    assert_int_equal(count_events(world, THUD_EVENT_END), 2);
    assert_int_equal(thud_world_stats(world).awake, 6);
    free(save.bytes);
    thud_world_destroy(world);
}

static void a_busy_world_goes_on_from_stale_bookkeeping(void **state) {
    (void)state;
    thud_world *host = busy_world(NULL), *joiner = busy_level(NULL);
    for (int round = 0; round < 10; round++) {
        busy_run(host, 17);
        Save save = save_of(host);
        make_stale(save);
        load(joiner, save);
        assert_int_equal(thud_world_stats(joiner).awake, thud_world_stats(host).awake);
        assert_int_equal(thud_world_stats(joiner).joints, thud_world_stats(host).joints);
        busy_run(joiner, 5);
        free(save.bytes);
        save = save_of(joiner);
        load(joiner, save);
        free(save.bytes);
    }
    thud_world_destroy(host);
    thud_world_destroy(joiner);
}

typedef struct Trial {
    thud_world *world;
    Save whole, changed;
    int loaded, refused;
} Trial;

static Trial start_trial(void) {
    thud_world *world = busy_world(NULL);
    busy_run(world, 45);
    return (Trial){world, save_of(world), save_of(world), 0, 0};
}

// The checksum is made right, as a hostile sender would.
static void try_change(Trial *trial) {
    save_reseal(trial->changed.bytes, trial->changed.size);
    uint64_t hash = thud_world_hash(trial->world);
    if (thud_world_load(trial->world, trial->changed.bytes, trial->changed.size) == THUD_OK) {
        run_steps(trial->world, 2);
        trial->loaded++;
    } else {
        assert_int_equal(thud_world_hash(trial->world), hash);
        trial->refused++;
    }
    memcpy(trial->changed.bytes, trial->whole.bytes, trial->whole.size);
}

static void end_trial(Trial *trial) {
    assert_true(trial->loaded > 30 && trial->refused > 30);
    free(trial->whole.bytes), free(trial->changed.bytes);
    thud_world_destroy(trial->world);
}

static void any_change_is_refused_or_plays_on(void **state) {
    (void)state;
    static const uint32_t WORDS[] = {0, 1, 2, 40, UINT32_MAX, 0x7FC00000, 0x7F7FFFFF, 0xBF800000};
    Trial trial = start_trial();
    Chance chance = {3};
    for (int round = 0; round < 400; round++) {
        if (round % 2) make_stale(trial.changed);
        size_t at = SAVE_TABLES_OFFSET + chance_below(&chance, (uint32_t)trial.whole.size - SAVE_TABLES_OFFSET - 4);
        save_put(trial.changed.bytes + at, WORDS[chance_below(&chance, sizeof WORDS / sizeof *WORDS)], 4);
        try_change(&trial);
    }
    end_trial(&trial);
}

static void every_field_at_an_extreme_is_refused_or_plays_on(void **state) {
    (void)state;
    static const uint32_t WORDS[] = {1, 0x7F7FFFFF, 0xC7AFC800}; // as floats: nearly zero, the largest, and -90,000
    Trial trial = start_trial();
    const unsigned char *save = trial.whole.bytes;
    for (size_t at = SAVE_TABLES_OFFSET; at < trial.whole.size;) {
        at += 1 + save[at] + 6;
        size_t rows = (size_t)save_get(save + at - 6, 4), fields = (size_t)save_get(save + at - 2, 2);
        size_t field = at, row_size = 0;
        for (size_t i = 0; i < fields; i++) row_size += pass_field(save, &at);
        for (size_t offset = 0, size; offset < row_size; offset += size) {
            size = pass_field(save, &field);
            for (size_t w = 0; w < sizeof WORDS / sizeof *WORDS; w++) {
                for (size_t word = 0; word < rows * (size / 4); word++)
                    save_put(trial.changed.bytes + at + word % rows * row_size + offset + word / rows * 4, WORDS[w], 4);
                try_change(&trial);
            }
        }
        at += rows * row_size;
    }
    end_trial(&trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_joiner_goes_on_the_same),
        cmocka_unit_test(a_save_loads_over_a_later_state_and_a_snapshot_undoes_that),
        cmocka_unit_test(meshes_are_referred_to),
        cmocka_unit_test(a_bad_save_is_refused_with_the_cause),
        cmocka_unit_test(unknown_bookkeeping_is_skipped_and_unknown_state_refused),
        cmocka_unit_test(stale_bookkeeping_is_rebuilt_with_sleep_and_touches_kept),
        cmocka_unit_test(a_busy_world_goes_on_from_stale_bookkeeping),
        cmocka_unit_test(any_change_is_refused_or_plays_on),
        cmocka_unit_test(every_field_at_an_extreme_is_refused_or_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
