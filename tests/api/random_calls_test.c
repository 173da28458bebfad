// Random calls over the whole API, wrong and extreme ones among them. tests/support/monkey_checks.h has what must hold
// after each.
#include "support/monkey_checks.h"

enum { CALLS_IN_SPELL = 100 };

static void play_spell(Monkey *monkey) {
    uint64_t hash = thud_world_hash(monkey->world);
    for (int i = 0; i < CALLS_IN_SPELL; i++) monkey_call_checked(monkey, &hash);
    monkey_rest(monkey);
}

static void play_quickly(Monkey *monkey, int spells) {
    for (int spell = 0; spell < spells; spell++) {
        for (int i = 0; i < CALLS_IN_SPELL; i++) monkey_call(monkey);
        monkey->digest = monkey->digest * 31 + thud_world_hash(monkey->world);
        if (one_in(monkey, 2)) monkey_rest(monkey);
    }
}

static void try_invariants(uint32_t seed) {
    Monkey *monkey = monkey_create(seed, thud_world_defaults());
    for (int spell = 0; spell < 6; spell++) play_spell(monkey);
    monkey_clear(monkey);
    monkey_destroy(monkey);
}

static void invariants_hold_after_every_call(void **state) {
    (void)state;
    for_each_seed(8, try_invariants);
}

static void try_snapshots(uint32_t seed) {
    Monkey *monkey = monkey_create(seed, thud_world_defaults()), *then = malloc(sizeof *then);
    for (int round = 0; round < 3; round++) {
        play_quickly(monkey, 1);
        size_t size = thud_world_snapshot_size(monkey->world);
        void *snapshot = malloc(size);
        assert_ok(thud_world_snapshot(monkey->world, snapshot, size));
        uint64_t hash = thud_world_hash(monkey->world);
        *then = *monkey;
        play_quickly(monkey, 1);
        uint64_t digest = monkey->digest;
        *monkey = *then;
        assert_ok(thud_world_restore(monkey->world, snapshot, size));
        monkey_assert(monkey, thud_world_hash(monkey->world) == hash);
        play_quickly(monkey, 1);
        monkey_assert(monkey, monkey->digest == digest);
        free(snapshot);
    }
    monkey_clear(monkey);
    monkey_destroy(monkey), free(then);
}

static void a_snapshot_replays_to_the_same_bits(void **state) {
    (void)state;
    for_each_seed(8, try_snapshots);
}

// Static bodies are in no snapshot, so each restore must undo, or do again, what was done to them on any branch.
static void try_branches(uint32_t seed) {
    enum { KEPT = 6 };
    Monkey *monkey = monkey_create(seed, thud_world_defaults()), *then = malloc(KEPT * sizeof *then);
    struct {
        void *bytes;
        size_t size;
        uint64_t hash, step;
    } kept[KEPT] = {{0}};
    Chance chance = {seed};
    for (uint32_t round = 0; round < 60; round++) {
        uint32_t i = chance_below(&chance, KEPT);
        if (kept[i].bytes && chance_below(&chance, 2)) {
            *monkey = then[i];
            monkey->chance.state += round;
            assert_ok(thud_world_restore(monkey->world, kept[i].bytes, kept[i].size));
            monkey_assert(monkey, thud_world_hash(monkey->world) == kept[i].hash);
            check_bodies_and_joints(monkey);
        } else {
            free(kept[i].bytes);
            kept[i].bytes = malloc(kept[i].size = thud_world_snapshot_size(monkey->world));
            assert_ok(thud_world_snapshot(monkey->world, kept[i].bytes, kept[i].size));
            kept[i].hash = thud_world_hash(monkey->world);
            kept[i].step = thud_world_step_count(monkey->world);
            then[i] = *monkey;
        }
        uint64_t oldest = UINT64_MAX;
        for (i = 0; i < KEPT; i++)
            if (kept[i].bytes && kept[i].step < oldest) oldest = kept[i].step;
        if (seed % 2) assert_ok(thud_world_forget_snapshots(monkey->world, oldest));
        for (uint32_t calls = chance_below(&chance, 50); calls > 0; calls--) monkey_call(monkey);
    }
    for (uint32_t i = 0; i < KEPT; i++) free(kept[i].bytes);
    monkey_destroy(monkey);
    free(then);
}

static void snapshots_restore_in_any_order(void **state) {
    (void)state;
    for_each_seed(6, try_branches);
}

static thud_world *world_from_save(Monkey *monkey) {
    size_t size = thud_world_save_size(monkey->world);
    void *save = malloc(size);
    assert_ok(thud_world_save(monkey->world, save, size));
    thud_world *world = thud_world_create(NULL, NULL);
    for (uint32_t i = 0; i < PROP_COUNT; i++) assert_ok(thud_world_keep_shape(world, monkey->props[i]));
    if (thud_world_load(world, save, size))
        fail_msg("seed %u: %s", (unsigned)monkey->seed, thud_world_error(world).message);
    free(save);
    return world;
}

static void try_saves(uint32_t seed) {
    Monkey *monkey = monkey_create(seed, thud_world_defaults()), *late = malloc(sizeof *late);
    for (int round = 0; round < 3; round++) {
        play_quickly(monkey, 1);
        *late = *monkey;
        late->world = world_from_save(monkey);
        monkey_assert(monkey, thud_world_hash(late->world) == thud_world_hash(monkey->world));
        play_quickly(monkey, 1), play_quickly(late, 1);
        monkey_assert(monkey, monkey->digest == late->digest);
        monkey_clear(late);
        thud_world_destroy(late->world);
    }
    monkey_destroy(monkey), free(late);
}

static void a_save_plays_on_to_the_same_bits(void **state) {
    (void)state;
    for_each_seed(8, try_saves);
}

static void try_threads(uint32_t seed) {
    thud_world_def def = thud_world_defaults();
    Monkey *one = monkey_create(seed, def);
    def.threads = 3, def.simd = THUD_SIMD_SCALAR;
    Monkey *three = monkey_create(seed, def);
    for (int spell = 0; spell < 5; spell++) {
        play_quickly(one, 1), play_quickly(three, 1);
        monkey_assert(one, one->digest == three->digest);
    }
    monkey_destroy(one), monkey_destroy(three);
}

static void threads_and_instruction_sets_agree(void **state) {
    (void)state;
    for_each_seed(4, try_threads);
    try_threads(119); // joints to the world blow up beside another island
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariants_hold_after_every_call),   cmocka_unit_test(a_snapshot_replays_to_the_same_bits),
        cmocka_unit_test(snapshots_restore_in_any_order),     cmocka_unit_test(a_save_plays_on_to_the_same_bits),
        cmocka_unit_test(threads_and_instruction_sets_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
