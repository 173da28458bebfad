// Characters among each other.
#include "support/yard.h"

enum { CROWD = 40 };

static thud_vec3 feet_of(const Yard *yard, thud_character character) {
    return thud_character_get_state(yard->world, character).position;
}

// Between the axes of any two that stand on one floor.
static float least_spacing(const Yard *yard, const thud_character *crowd, int count) {
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        thud_vec3 feet = feet_of(yard, crowd[i]);
        for (int k = 0; k < i; k++) least = fminf(least, thud_length(thud_sub(feet, feet_of(yard, crowd[k]))));
    }
    return least;
}

static void two_that_meet_head_on_stop_without_shaking(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        Yard yard = yard_with_floor(false);
        float speed = i ? 200 : 3;
        thud_character pair[2] = {yard_hero(&yard, 0, 0, 0), yard_hero(&yard, 4, 0, 0)};
        assert_ok(thud_character_steer(yard.world, pair[1], going(-speed, 0)));
        yard_run(&yard, going(speed, 0), 1);
        assert_between(feet_of(&yard, pair[1]).x - hero_feet(&yard).x, 0.6, 0.6 + AIR);
        yard_run(&yard, going(speed, 0), 1);
        assert_near(yard.travel, 0, 1e-4);
        yard_close(&yard);
    }
}

static void passes_a_ghost_and_one_on_another_layer(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0, 0, 0);
    thud_character_def ghost = thud_character_defaults(), stranger = ghost;
    ghost.ghost = true;
    stranger.layers = 2;
    yard_character(&yard, ghost, thud_xyz(2, 0, 0));
    yard_character(&yard, stranger, thud_xyz(4, 0, 0));
    yard_hero(&yard, 6, 0, 0);
    assert_ok(thud_body_set_layers(yard.world, yard.hero.body, 1, 1));
    assert_near(yard_run(&yard, going(3, 0), 3).x, 5.4, AIR);
    yard_close(&yard);
}

static void stands_on_the_head_of_another(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    yard_hero(&yard, 0.05F, 3, 0);
    thud_character below = yard_hero(&yard, 0, 0, 0);
    assert_near(yard_wait(&yard, 1).y, 1.8, 2 * AIR);
    assert_true(hero_state(&yard).ground.id == below.body.id);
    assert_ok(thud_character_steer(yard.world, below, going(-2, 0)));
    assert_near(yard_wait(&yard, 1.5F).y, 0, AIR);
    yard_close(&yard);
}

static void many_put_at_one_point_part_and_come_to_rest(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_character crowd[CROWD];
    for (int i = 0; i < CROWD; i++) crowd[i] = yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 4);
    assert_true(least_spacing(&yard, crowd, CROWD) >= 0.6F);
    for (int i = 0; i < CROWD; i++) assert_true(thud_length(feet_of(&yard, crowd[i])) < 6);
    yard_wait(&yard, 0.2F);
    assert_true(yard.travel == 0);
    yard_close(&yard);
}

static void hundreds_put_at_one_point_spread_out_inside_their_room(void **state) {
    (void)state;
    enum { HUNDREDS = 400 };
    Yard yard = yard_with_floor(true);
    yard_profile(&yard, (float[]){1, -1, 1, 9}, 2);
    static thud_character crowd[HUNDREDS];
    for (int i = 0; i < HUNDREDS; i++) crowd[i] = yard_hero(&yard, 0, 0, 0);
    yard_wait(&yard, 0.5F);
    float spread = 0;
    for (int i = 0; i < HUNDREDS; i++) {
        thud_vec3 feet = feet_of(&yard, crowd[i]);
        assert_true(feet.x <= 0.7F && feet.y >= 0);
        spread += thud_length(feet) / HUNDREDS;
    }
    assert_between(spread, 1.5, 6);
    yard_close(&yard);
}

// Forty head for one doorway, with jumps now and then. Gives the hash at the end.
static uint64_t file_through_doorway(uint32_t threads, thud_simd simd, bool checked) {
    thud_world_def def = thud_world_defaults();
    def.threads = threads, def.simd = simd;
    Yard yard = {.world = thud_world_create(&def, NULL), .rate = 60, .meshes = true};
    yard_floor(&yard);
    yard_block(&yard, thud_xyz(0, 0, 0.7F), thud_xyz(0.3F, 3, 20));
    yard_block(&yard, thud_xyz(0, 0, -20), thud_xyz(0.3F, 3, -0.7F));
    yard_stairs(&yard, 2, 0.2F, 0.4F);
    thud_character crowd[CROWD];
    for (int i = 0; i < CROWD; i++) crowd[i] = yard_hero(&yard, -2 - (float)(i >> 3), 0, (float)(i % 8) - 3.4F);
    Chance chance = {7};
    int through = 0;
    for (int step = 0; step < (checked ? 3000 : 150) && through < CROWD; step++) {
        through = 0;
        for (int i = 0; i < CROWD; i++) {
            thud_vec3 feet = feet_of(&yard, crowd[i]);
            thud_vec3 aim = feet.x < 0 ? thud_xyz(0.5F - feet.x, 0, -feet.z) : thud_xyz(feet.x < 20 ? 1 : -1, 0, 0);
            through += feet.x > 1;
            // Characters do not shove each other, so an arch in the doorway holds until they step back.
            if (step % 100 >= 90 && feet.x < 0) aim = thud_scale(aim, -1);
            thud_input input = {.move = thud_add(thud_scale(thud_normalize(aim), 3), chance_vector(&chance, 4))};
            input.jump = !checked && chance_below(&chance, 100) == 0;
            assert_ok(thud_character_steer(yard.world, crowd[i], input));
        }
        run_steps(yard.world, 1);
        if (checked && step % 4 == 0) assert_true(least_spacing(&yard, crowd, CROWD) >= 0.6F);
    }
    if (checked) assert_int_equal(through, CROWD);
    uint64_t hash = thud_world_hash(yard.world);
    yard_close(&yard);
    return hash;
}

static void a_crowd_files_through_a_doorway_without_overlap(void **state) {
    (void)state;
    file_through_doorway(1, THUD_SIMD_AUTO, true);
}

static void a_crowd_is_the_same_on_any_threads_and_instruction_set(void **state) {
    (void)state;
    uint64_t expected = file_through_doorway(1, THUD_SIMD_SCALAR, false);
    for (uint32_t simd = THUD_SIMD_SCALAR; simd <= THUD_SIMD_SIMD128; simd++)
        if (thud_simd_supported((thud_simd)simd))
            assert_true(file_through_doorway(simd + 1, (thud_simd)simd, false) == expected);
}

static void a_wall_pushes_one_into_another_and_both_along(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_body wall = yard_typed_block(&yard, THUD_KINEMATIC, thud_xyz(-1, 0, -9), thud_xyz(-0.5F, 3, 9));
    thud_character row[3] = {yard_hero(&yard, 0, 0, 0), yard_hero(&yard, 1, 0, 0), yard_hero(&yard, 2, 0, 0)};
    yard_send(&yard, wall, thud_xyz(4, 0, 0), 2);
    assert_near(yard_wait(&yard, 3).x, 3.8, AIR);
    assert_true(least_spacing(&yard, row, 3) >= 0.6F && feet_of(&yard, row[1]).x > 4.4F);
    yard_close(&yard);
}

static void the_others_go_on_when_one_is_destroyed(void **state) {
    (void)state;
    Yard yard = yard_with_floor(false);
    thud_character first = yard_hero(&yard, 1, 0, 0);
    yard.hero = yard_hero(&yard, 0, 0, 0);
    assert_near(yard_run(&yard, going(2, 0), 1).x, 0.4, AIR);
    assert_ok(thud_body_destroy(yard.world, first.body));
    assert_near(yard_run(&yard, going(2, 0), 1).x, 2.4, AIR);
    yard_close(&yard);
}

static void two_meet_at_the_sum_of_their_speeds(void **state) {
    (void)state;
    for (int i = 0; i < 20; i++) {
        Yard yard = yard_with_floor(false);
        yard_hero(&yard, 0, 0, 0);
        thud_character other = yard_hero(&yard, 2 + 0.005F * (float)i, 0, 0);
        assert_ok(thud_character_steer(yard.world, yard.hero, going(3, 0)));
        assert_ok(thud_character_steer(yard.world, other, going(-2, 0)));
        thud_event begin = {0};
        for (int left = 30; left > 0 && !count_events(&yard, THUD_EVENT_BEGIN, yard.hero.body, &begin); left--)
            run_steps(yard.world, 1);
        assert_near(begin.speed, 5, 0.01);
        yard_close(&yard);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_that_meet_head_on_stop_without_shaking),
        cmocka_unit_test(passes_a_ghost_and_one_on_another_layer),
        cmocka_unit_test(stands_on_the_head_of_another),
        cmocka_unit_test(many_put_at_one_point_part_and_come_to_rest),
        cmocka_unit_test(hundreds_put_at_one_point_spread_out_inside_their_room),
        cmocka_unit_test(a_crowd_files_through_a_doorway_without_overlap),
        cmocka_unit_test(a_crowd_is_the_same_on_any_threads_and_instruction_set),
        cmocka_unit_test(a_wall_pushes_one_into_another_and_both_along),
        cmocka_unit_test(the_others_go_on_when_one_is_destroyed),
        cmocka_unit_test(two_meet_at_the_sum_of_their_speeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
