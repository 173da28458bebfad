// Manifolds of the very small, the very large and the very detailed.
#include "support/specimens.h"

static Shape flat_field(size_t side, float spacing) {
    static const float heights[200 * 200];
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights, def.columns = def.rows = side, def.spacing_x = def.spacing_z = spacing;
    return thud_height_field_create(&def, NULL, NULL);
}

// Powers of two scale without rounding, and in overlap no fixed length comes into it.
static void size_changes_nothing_but_size(void **state) {
    (void)state;
    Chance chance = {1};
    for (uint32_t i = 0; i < 1500; i++) {
        Shape a = specimen(&chance, i % SPECIMEN_KINDS), b = specimen(&chance, i / SPECIMEN_KINDS % SPECIMEN_KINDS);
        Transform at_a = {v3_splat(0), chance_rotation(&chance), v3_splat(1)};
        Transform at_b = {chance_vector(&chance, 1), chance_rotation(&chance), v3_splat(1)};
        bring_to_gap((PlacedShape){&a, &at_a}, &b, &at_b, -0.03F);
        Manifolds usual = fresh_manifolds(a, at_a, b, at_b, 0.02F);
        float size = i % 2 ? 1.0F / 1024 : 65536;
        at_a.scale = at_b.scale = v3_splat(size), at_b.position = v3_scale(at_b.position, size);
        Manifolds sized = fresh_manifolds(a, at_a, b, at_b, 0.02F * size);
        assert_true(usual.count == 1 && sized.count == 1);
        // On a curved surface the search ends where it is near enough.
        bool curved = a.kind == THUD_SHAPE_CYLINDER || b.kind == THUD_SHAPE_CYLINDER;
        assert_near(least_gap(&sized) / size, least_gap(&usual), curved ? 4e-4 : 1e-4);
        assert_vec3_near(sized.items[0].normal, usual.items[0].normal, curved ? 0.03 : 1e-3);
        thud_shape_release(&a), thud_shape_release(&b);
    }
}

static void a_small_body_finds_the_top_and_rim_of_a_huge_one(void **state) {
    (void)state;
    Chance chance = {2};
    Shape slabs[] = {thud_box(2000, 10, 2000), box_hull(v3(2000, 10, 2000))};
    for (uint32_t i = 0; i < 2000; i++) {
        Shape b = specimen(&chance, i % SPECIMEN_KINDS);
        Vec3 along = chance_vector(&chance, 900);
        Transform slab = placed_at(i % 3 ? along.x : -1000, -5, along.z), near = placed_at(i % 3 ? 0 : -5, -5, 0);
        Transform at = {v3_add(chance_vector(&chance, 0.4F), v3(0, 0.7F, 0)), chance_rotation(&chance), v3_splat(1)};
        Shape piece = thud_box(10, 10, 10);
        bring_to_gap((PlacedShape){&piece, &near}, &b, &at, -0.01F);
        Manifolds expected = fresh_manifolds(piece, near, b, at, 0.02F);
        Manifolds found = fresh_manifolds(slabs[i % 2], slab, b, at, 0.02F);
        assert_near(least_gap(&found), least_gap(&expected), 0.002);
        if (i % 3) assert_vec3_near(found.items[0].normal, v3(0, 1, 0), 0.002);
        thud_shape_release(&b);
    }
    thud_shape_release(&slabs[1]);
}

static void a_ball_of_many_vertices_touches_like_a_ball(void **state) {
    (void)state;
    static Vec3 points[4000];
    Chance chance = {3};
    for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = v3_normalize(chance_vector(&chance, 1));
    Shape ball = thud_hull_create(points, COUNT_OF(points), NULL, NULL);
    Shape under[] = {ball, thud_box(3, 2, 3), thud_capsule(1, 2), thud_plane(), flat_field(9, 0.5F)};
    ManifoldHint hint = {{0, 0}};
    for (uint32_t i = 0; i < 50; i++) {
        uint32_t kind = i / 10;
        Transform at_a = kind < 3 ? placed_at(0, -1, 0) : placed_at(-2, 0, -2);
        Transform at_b = {{0, i % 2 ? 0.98F : 0.7F, 0}, chance_rotation(&chance), v3_splat(1)};
        Manifolds found = manifolds_of((PlacedShape){&under[kind], &at_a}, (PlacedShape){&ball, &at_b}, 0.02F, &hint);
        assert_int_equal(found.count, 1);
        assert_near(least_gap(&found), at_b.position.y - 1, 0.012);
        assert_vec3_near(found.items[0].normal, v3(0, 1, 0), 0.2);
    }
    thud_shape_release(&ball), thud_shape_release(&under[4]);
}

// It covers fifty thousand triangles.
static void a_wide_slab_rests_on_its_corners_on_a_fine_field(void **state) {
    (void)state;
    Shape field = flat_field(200, 0.05F);
    Manifolds found =
        fresh_manifolds(field, placed_at(3000, 0, 3000), thud_box(8, 1, 8), placed_at(3005, 0.499F, 3005), 0.02F);
    assert_true(found.count == 1 && found.items[0].count == 4);
    assert_near(least_gap(&found), -0.001, 1e-5);
    for (uint32_t k = 0; k < 4; k++) assert_vec3_near(v3_abs(found.items[0].points[k]), v3(4, 0.5F, 4), 0.5);
    thud_shape_release(&field);
}

static void the_lowest_of_many_parts_is_never_lost(void **state) {
    (void)state;
    static thud_part parts[400];
    Chance chance = {4};
    Shape field = flat_field(50, 1);
    for (uint32_t i = 0; i < 10; i++) {
        uint32_t lowest = chance_below(&chance, COUNT_OF(parts));
        for (uint32_t k = 0; k < COUNT_OF(parts); k++) {
            uint32_t column = k % 20, row = k / 20;
            float height = k == lowest ? 0.09F : chance_between(&chance, 0.095F, 0.12F);
            parts[k].shape = k % 2 ? thud_sphere(0.1F) : thud_box(0.2F, 0.2F, 0.2F);
            parts[k].transform = placed_at((float)column, height, (float)row);
        }
        Shape rake = thud_compound_create(parts, COUNT_OF(parts), NULL, NULL);
        Manifolds found = fresh_manifolds(field, placed_at(0, 0, 0), rake, placed_at(10.3F, 0, 10.6F), 0.02F);
        assert_true(found.count && found.count <= 2 && found.items[0].feature_b == lowest);
        assert_near(least_gap(&found), -0.01, 1e-5);
        thud_shape_release(&rake);
    }
    thud_shape_release(&field);
}

static void the_limits_of_size_give_finite_manifolds(void **state) {
    (void)state;
    Chance chance = {5};
    Shape field = flat_field(3, 1);
    const float sizes[] = {1e-3F, 1, 1, 1e3F, 3e5F};
    for (uint32_t i = 0; i < 6000; i++) {
        Shape shapes[] = {i % 7 == SPECIMEN_KINDS ? thud_shape_retain(field) : specimen(&chance, i % 7),
                          specimen(&chance, i / 7 % SPECIMEN_KINDS)};
        Transform places[2];
        for (uint32_t k = 0; k < 2; k++) {
            float x = sizes[chance_below(&chance, 5)], y = i % 5 < 3 ? x : sizes[chance_below(&chance, 5)];
            places[k] = (Transform){chance_vector(&chance, i % 11 ? x / 2 : 0), quat_identity(), {x, y, x}};
            if (i % 13 > 3) places[k].rotation = chance_rotation(&chance);
        }
        Manifolds found = fresh_manifolds(shapes[0], places[0], shapes[1], places[1], i % 17 ? 0.02F : 1000);
        if (!found.count) assert_between(found.clearance, 0, FLT_MAX);
        for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
            assert_between(manifold->count, 1, MANIFOLD_POINTS);
            assert_near(v3_length(manifold->normal), 1, 1e-4);
            for (uint32_t k = 0; k < manifold->count; k++)
                assert_true(v3_within(manifold->points[k], 1e7F) && fabsf(manifold->separations[k]) < 1e7F);
        }
        thud_shape_release(&shapes[0]), thud_shape_release(&shapes[1]);
    }
    thud_shape_release(&field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_changes_nothing_but_size),
        cmocka_unit_test(a_small_body_finds_the_top_and_rim_of_a_huge_one),
        cmocka_unit_test(a_ball_of_many_vertices_touches_like_a_ball),
        cmocka_unit_test(a_wide_slab_rests_on_its_corners_on_a_fine_field),
        cmocka_unit_test(the_lowest_of_many_parts_is_never_lost),
        cmocka_unit_test(the_limits_of_size_give_finite_manifolds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
