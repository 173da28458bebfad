// Height fields that are changed in place, against fields that are made anew with the same heights.
#include "support/bodies.h"

#include <stdlib.h>

enum { SIDE = 40, CELLS = (SIDE - 1) * (SIDE - 1), MOST = 6 };

typedef struct Land {
    float heights[SIDE * SIDE];
    bool holes[CELLS];
    uint32_t materials[CELLS];
} Land;

static thud_shape land_shape(const Land *land) {
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = land->heights;
    def.holes = land->holes;
    def.materials = land->materials;
    def.columns = def.rows = SIDE;
    def.spacing_x = 0.5F;
    return thud_height_field_create(&def, NULL, NULL);
}

static thud_body add_land(thud_world *world, const Land *land) {
    thud_shape shape = land_shape(land);
    thud_body body = add_body(world, body_def(THUD_STATIC, shape, 0, 0, 0));
    thud_shape_release(&shape);
    return body;
}

// Makes the same change to the body and to `land`.
static void edit_at_random(thud_world *world, thud_body body, Land *land, Chance *chance, float depth) {
    float heights[MOST * MOST];
    bool holes[MOST * MOST];
    thud_height_field_edit edit = {.columns = 2 + chance_below(chance, MOST - 1)};
    edit.rows = 2 + chance_below(chance, MOST - 1);
    edit.column = chance_below(chance, (uint32_t)(SIDE + 1 - edit.columns));
    edit.row = chance_below(chance, (uint32_t)(SIDE + 1 - edit.rows));
    edit.heights = chance_below(chance, 4) ? heights : NULL;
    edit.holes = chance_below(chance, 2) ? holes : NULL;
    for (size_t row = 0; row < edit.rows; row++) {
        for (size_t column = 0; column < edit.columns; column++) {
            size_t z = edit.row + row, x = edit.column + column;
            if (edit.heights)
                land->heights[z * SIDE + x] = heights[row * edit.columns + column] =
                    chance_between(chance, -depth, depth);
            if (edit.holes && row + 1 < edit.rows && column + 1 < edit.columns)
                land->holes[z * (SIDE - 1) + x] = holes[row * (edit.columns - 1) + column] = !chance_below(chance, 3);
        }
    }
    assert_ok(thud_body_edit_height_field(world, body, &edit));
}

static void an_edited_field_is_as_one_made_so(void **state) {
    (void)state;
    static Land land;
    for (uint32_t i = 0; i < CELLS; i++) {
        land.holes[i] = i < 4 * SIDE;
        land.materials[i] = i;
    }
    Chance chance = {1};
    thud_world *world = thud_world_create(NULL, NULL);
    thud_shape first = land_shape(&land);
    thud_body body = add_body(world, body_def(THUD_STATIC, first, 0, 0, 0));
    thud_transform origin = thud_transform_at(thud_xyz(0, 0, 0));
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 10; i++) edit_at_random(world, body, &land, &chance, 0.2F * (float)round);
        thud_shape fresh = land_shape(&land);
        for (int i = 0; i < 100; i++) {
            thud_transform start = thud_transform_at(thud_xyz(chance_between(&chance, 0, 20), 9, 0));
            start.position.z = chance_between(&chance, 0, SIDE);
            thud_vec3 way = thud_add(thud_xyz(0, -20, 0), chance_vector(&chance, 5));
            thud_hit found, expected;
            assert_int_equal(thud_sweep(world, thud_sphere(0.1F), start, way, NULL, &found),
                             thud_shape_sweep(fresh, origin, thud_sphere(0.1F), start, way, &expected, NULL));
            assert_near(found.distance, expected.distance, 1e-3);
            thud_ray ray = {start.position, way, INFINITY};
            assert_int_equal(thud_cast_ray(world, ray, NULL, &found),
                             thud_shape_cast_ray(fresh, origin, ray, &expected, NULL));
            assert_true(found.triangle == expected.triangle && found.material == expected.material);
            assert_vec3_near(found.smooth_normal, expected.smooth_normal, 1e-5);
        }
        thud_shape_release(&fresh);
    }
    assert_near(thud_shape_bounds(first, origin).max.y, 0, 0);
    thud_shape_release(&first);
    thud_world_destroy(world);
}

static void only_what_lies_there_wakes(void **state) {
    (void)state;
    static const Land flat;
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body land = add_land(world, &flat), balls[3];
    for (int i = 0; i < 3; i++)
        balls[i] = add_body(world, body_def(THUD_DYNAMIC, thud_box(0.4F, 0.4F, 0.4F), 2, 0.2F, 4 + 10 * (float)i));
    run_steps(world, 120);
    float low[5 * 5];
    for (int i = 0; i < 5 * 5; i++) low[i] = -1;
    assert_ok(thud_body_edit_height_field(world, land, &(thud_height_field_edit){2, 2, 5, 5, low, NULL}));
    bool open[4 * 4];
    memset(open, true, sizeof open);
    assert_ok(thud_body_edit_height_field(world, land, &(thud_height_field_edit){2, 12, 5, 5, NULL, open}));
    for (int i = 0; i < 120; i++) {
        run_steps(world, 1);
        assert_false(is_awake(world, balls[2]));
    }
    assert_near(position_of(world, balls[0]).y, -0.8, 0.005);
    assert_between(position_of(world, balls[1]).y, -30, -10);

    // A hill that rises under a falling body catches it, though that was far above the field.
    thud_body falling = add_body(world, body_def(THUD_DYNAMIC, thud_box(0.4F, 0.4F, 0.4F), 12, 9, 32));
    run_steps(world, 5);
    for (int i = 0; i < 5 * 5; i++) low[i] = 8;
    assert_ok(thud_body_edit_height_field(world, land, &(thud_height_field_edit){22, 30, 5, 5, low, NULL}));
    run_steps(world, 90);
    assert_near(position_of(world, falling).y, 8.2, 0.005);
    thud_world_destroy(world);
}

static thud_world *littered_world(thud_body *land) {
    static const Land flat;
    thud_world *world = thud_world_create(NULL, NULL);
    *land = add_land(world, &flat);
    for (int i = 0; i < 30; i++)
        add_body(world, body_def(THUD_DYNAMIC, i % 2 ? thud_sphere(0.4F) : thud_box(1, 1, 1), 2 + 4 * (float)(i % 5), 1,
                                 (float)i + 4));
    return world;
}

static uint64_t dig_and_run(thud_world *world, thud_body body, uint64_t seed) {
    static Land unused;
    Chance chance = {seed};
    for (int i = 0; i < 15; i++) {
        edit_at_random(world, body, &unused, &chance, 0.2F);
        edit_at_random(world, body, &unused, &chance, 0.2F);
        run_steps(world, 2);
    }
    return thud_world_hash(world);
}

static void edits_roll_back_and_are_saved(void **state) {
    (void)state;
    thud_body land;
    thud_world *world = littered_world(&land), *other = littered_world(&land);
    for (uint64_t round = 0; round < 3; round++) {
        size_t snapshot_size = thud_world_snapshot_size(world), save_size = thud_world_save_size(world);
        void *snapshot = malloc(snapshot_size), *save = malloc(save_size);
        assert_ok(thud_world_snapshot(world, snapshot, snapshot_size));
        assert_ok(thud_world_save(world, save, save_size));
        uint64_t before = thud_world_hash(world), after = dig_and_run(world, land, round);
        assert_ok(thud_world_restore(world, snapshot, snapshot_size));
        assert_true(thud_world_hash(world) == before && dig_and_run(world, land, round) == after);
        for (int i = 0; i < 2; i++) {
            assert_ok(thud_world_load(i ? world : other, save, save_size));
            assert_true(dig_and_run(i ? world : other, land, round) == after);
        }
        free(snapshot);
        free(save);
    }
    thud_world_destroy(world);
    thud_world_destroy(other);
}

static void a_bad_edit_changes_nothing(void **state) {
    (void)state;
    thud_body land;
    thud_world *world = littered_world(&land);
    thud_body ball = add_body(world, ball_def(1, 0, 5, 0));
    uint64_t hash = thud_world_hash(world);
    const float heights[] = {1, 2, NAN, 4};
    const bool hole = true;
    const thud_height_field_edit edits[] = {{SIDE - 1, 0, 2, 1, heights, NULL},
                                            {0, SIZE_MAX, 1, 2, heights, NULL},
                                            {0, 0, 0, 1, heights, NULL},
                                            {0, 0, 2, 2, heights, NULL},
                                            {0, 0, 1, 1, NULL, &hole}};
    const char *const causes[] = {"edit.column is 39", "edit.row", "edit.columns is 0", "edit.heights[2]",
                                  "edit.holes"};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_int_equal(thud_body_edit_height_field(world, land, &edits[i]), THUD_ERROR_ARGUMENT);
        assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, causes[i]);
    }
    assert_int_equal(thud_body_edit_height_field(world, land, NULL), THUD_ERROR_ARGUMENT);
    assert_int_equal(thud_body_edit_height_field(world, ball, edits), THUD_ERROR_ARGUMENT);
    assert_error(thud_world_error(world), THUD_ERROR_ARGUMENT, "not a height field");
    assert_true(thud_world_hash(world) == hash);
    thud_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_field_is_as_one_made_so),
        cmocka_unit_test(only_what_lies_there_wakes),
        cmocka_unit_test(edits_roll_back_and_are_saved),
        cmocka_unit_test(a_bad_edit_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
