// Levels with far more triangles round a character than it keeps, or than a survey has barriers for.
#include "support/ledger.h"
#include "support/yard.h"

enum { DENSE_SAMPLES = 200 };

// Four metres square about the origin, in cells of 2 cm.
static void add_dense_ground(Yard *yard, float (*height)(float x, float z)) {
    static float heights[DENSE_SAMPLES][DENSE_SAMPLES];
    for (int row = 0; row < DENSE_SAMPLES; row++)
        for (int column = 0; column < DENSE_SAMPLES; column++)
            heights[row][column] = height((float)column * 0.02F - 2, (float)row * 0.02F - 2);
    thud_height_field_def field = thud_height_field_defaults();
    field.heights = heights[0];
    field.rows = field.columns = DENSE_SAMPLES;
    field.spacing_x = field.spacing_z = 0.02F;
    yard_add(yard, def_of(thud_height_field_create(&field, NULL, NULL), thud_xyz(-2, 0, -2)));
}

static float gravel(float x, float z) { return 0.008F * sinf(97 * x + 31 * z) * sinf(113 * z); }
static float bowl(float x, float z) { return fminf(0.31F - sqrtf(fmaxf(0.31F * 0.31F - x * x - z * z, 0)), 0.1F); }
static float funnel(float x, float z) { return 3 * hypotf(x, z); }

static void crosses_gravel_at_full_speed_and_still_sees_a_wall(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    add_dense_ground(&yard, gravel);
    yard_profile(&yard, (float[]){1.8F, -1, 1.8F, 3}, 2);
    yard_hero(&yard, -1.5F, 0.02F, -0.5F);
    yard_wait(&yard, 0.2F);
    yard_run(&yard, going(5, 1), 0.5F);
    assert_near(yard.slowest, sqrt(26), 0.01);
    assert_int_equal(yard.aloft, 0);
    assert_near(yard_run(&yard, going(9, 0), 0.3F).x, 1.5, AIR);
    yard_close(&yard);
}

static void walks_out_of_a_hollow_that_fits_its_foot(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    add_dense_ground(&yard, bowl);
    yard_hero(&yard, 0, 0.2F, 0);
    assert_between(yard_wait(&yard, 0.4F).y, 0, 0.01);
    assert_vec3_near(yard_run(&yard, going(2, 0), 0.5F), thud_xyz(1, 0.1F, 0), 0.05F);
    yard_close(&yard);
}

static void rests_in_a_funnel_and_jumps_up_it(void **state) {
    (void)state;
    Yard yard = yard_at_rate(60);
    add_dense_ground(&yard, funnel);
    yard_hero(&yard, 0.03F, 1, 0);
    float bottom = yard_wait(&yard, 0.6F).y;
    assert_near(bottom, 0.305 * sqrt(10) - 0.3, 0.01);
    assert_true(hero_state(&yard).grounded);
    assert_near(yard_run(&yard, jumping(0, 0), 0.5F).y - bottom, 2.5 - YARD_GRAVITY / 8, 0.002);
    yard_close(&yard);
}

static void stays_put_while_there_is_no_memory_for_the_triangles(void **state) {
    (void)state;
    Ledger ledger = {0};
    thud_world_def def = ledger_world_def(&ledger);
    Yard yard = {.world = thud_world_create(&def, NULL), .rate = 60};
    add_dense_ground(&yard, gravel);
    yard_hero(&yard, 0, 2, 0);
    run_steps(yard.world, 1);
    ledger.refuse_count = LEDGER_ALL;
    int failures = 0;
    for (int i = 0; i < 60; i++) failures += thud_world_step(yard.world) == THUD_ERROR_MEMORY;
    thud_vec3 feet = hero_feet(&yard);
    assert_true(failures > 0 && feet.y > 0);
    assert_int_equal(thud_character_move(yard.world, yard.hero, going(1, 0), 0.5F), THUD_ERROR_MEMORY);
    assert_vec3_near(hero_feet(&yard), feet, 0);
    ledger.refuse_count = 0;
    assert_between(yard_wait(&yard, 0.3F).y, 0, 0.02);
    assert_true(hero_state(&yard).grounded);
    yard_close(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crosses_gravel_at_full_speed_and_still_sees_a_wall),
        cmocka_unit_test(walks_out_of_a_hollow_that_fits_its_foot),
        cmocka_unit_test(rests_in_a_funnel_and_jumps_up_it),
        cmocka_unit_test(stays_put_while_there_is_no_memory_for_the_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
