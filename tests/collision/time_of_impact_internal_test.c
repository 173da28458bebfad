// Times of impact, against the depth of overlap at many moments along the way.
#include "support/specimens.h"

#include "collision/time_of_impact.h"

static const float DEPTH = 0.005F;

static Transform pose_at(const ShapeMotion *motion, float fraction) {
    Transform at = *motion->start.transform;
    Quat turn = quat_from_rotation_vector(v3_scale(motion->rotation, fraction));
    Vec3 pivot = v3_add_scaled(v3_add(at.position, motion->pivot), motion->translation, fraction);
    at.position = v3_sub(pivot, quat_rotate(turn, motion->pivot));
    at.rotation = quat_normalize(quat_mul(turn, at.rotation));
    return at;
}

static float separation_at(const ShapeMotion *a, const ShapeMotion *b, float fraction) {
    Transform at_a = pose_at(a, fraction), at_b = pose_at(b, fraction);
    Hit hit;
    bool near = shape_nearest(THUD_SIMD_SCALAR, (PlacedShape){a->start.shape, &at_a},
                              (PlacedShape){b->start.shape, &at_b}, 0.1F, &hit);
    return near ? hit.distance : 0.1F;
}

static Shape cross_of_parts(void) {
    thud_part parts[] = {{.shape = thud_box(1.5F, 0.05F, 0.2F), .transform = placed_at(0, 0, 0)},
                         {.shape = thud_capsule(0.05F, 1.2F), .transform = placed_at(0.5F, 0, 0)}};
    return thud_compound_create(parts, COUNT_OF(parts), NULL, NULL);
}

static Shape flat_field(void) {
    static const float heights[9 * 9];
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights;
    def.columns = def.rows = 9;
    return thud_height_field_create(&def, NULL, NULL);
}

static void nothing_is_deeper_before_the_impact_or_without_one(void **state) {
    (void)state;
    Chance chance = {1};
    uint32_t impacts = 0;
    for (uint32_t i = 0; i < 400; i++) {
        uint32_t kind_a = i % (SPECIMEN_KINDS + 3), kind_b = i / 7 % (SPECIMEN_KINDS + 1);
        Shape a = kind_a < SPECIMEN_KINDS        ? specimen(&chance, kind_a)
                  : kind_a == SPECIMEN_KINDS     ? cross_of_parts()
                  : kind_a == SPECIMEN_KINDS + 1 ? flat_field()
                                                 : thud_plane();
        Shape b = kind_b < SPECIMEN_KINDS ? specimen(&chance, kind_b) : cross_of_parts();
        Transform at_a = {chance_vector(&chance, 50), chance_rotation(&chance), v3_splat(1)};
        Vec3 aim = transform_point(&at_a, a.kind == THUD_SHAPE_HEIGHT_FIELD ? v3(4, 0, 4) : v3_splat(0));
        Vec3 up = quat_rotate(at_a.rotation, v3(0, 1, 0));
        Transform at_b = {v3_add_scaled(aim, up, 2.5F), chance_rotation(&chance), v3_splat(1)};
        ShapeMotion first = {{&a, &at_a}, v3_sub(aim, at_a.position), chance_vector(&chance, 0.3F), v3_splat(0)};
        ShapeMotion second = {{&b, &at_b}, chance_vector(&chance, 0.1F), chance_vector(&chance, 1), v3_splat(0)};
        second.translation = v3_add_scaled(second.translation, up, -chance_between(&chance, 1, 8));
        if (i % 3) second.rotation = chance_vector(&chance, 3);
        if (i % 4 == 0) first.rotation = chance_vector(&chance, 0.5F);
        TimeOfImpact impact = {.fraction = 1};
        if (shape_time_of_impact(THUD_SIMD_SCALAR, &first, &second, DEPTH, 1, &impact)) {
            impacts++;
            assert_between(separation_at(&first, &second, impact.fraction), -1.5F * DEPTH, -0.4F * DEPTH);
            Transform then = pose_at(&first, impact.fraction);
            Hit hit;
            assert_true(shape_closest_point(THUD_SIMD_SCALAR, (PlacedShape){&a, &then}, impact.point, 1e-3F, &hit));
        }
        for (uint32_t k = 1; k <= 40; k++)
            assert_between(separation_at(&first, &second, impact.fraction * (float)k / 40), -1.5F * DEPTH, 1);
        thud_shape_release(&a);
        thud_shape_release(&b);
    }
    assert_between(impacts, 150, 390);
}

static void sliding_and_spinning_over_seams_is_no_impact(void **state) {
    (void)state;
    thud_part tiles[8];
    for (uint32_t i = 0; i < COUNT_OF(tiles); i++)
        tiles[i] = (thud_part){.shape = thud_box(1, 1, 16), .transform = placed_at((float)i, -0.5F, 0)};
    Shape floors[] = {flat_field(), thud_compound_create(tiles, COUNT_OF(tiles), NULL, NULL), thud_plane()};
    Shape sliders[] = {thud_box(1, 0.5F, 1), thud_sphere(0.25F), thud_cylinder(0.5F, 0.5F)};
    Transform origin = placed_at(0, 0, 0), start = placed_at(1, 0.249F, 3);
    for (uint32_t i = 0; i < 9; i++) {
        ShapeMotion floor = {.start = {&floors[i / 3], &origin}};
        ShapeMotion slider = {{&sliders[i % 3], &start}, v3_splat(0), v3(5, 0, 1), v3(0, 2, 0)};
        TimeOfImpact impact;
        assert_false(shape_time_of_impact(THUD_SIMD_SCALAR, &floor, &slider, DEPTH, 1, &impact));
        slider.translation.y = -0.04F;
        assert_true(shape_time_of_impact(THUD_SIMD_SCALAR, &floor, &slider, DEPTH, 1, &impact));
        assert_between(impact.fraction, (0.75 * DEPTH - 0.001) / 0.04 - 1e-3, (DEPTH - 0.001) / 0.04 + 1e-3);
        assert_vec3_near(impact.normal, v3(0, 1, 0), i % 3 == 1 ? 0.1 : 1e-3);
    }
    thud_shape_release(&floors[0]);
    thud_shape_release(&floors[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_deeper_before_the_impact_or_without_one),
        cmocka_unit_test(sliding_and_spinning_over_seams_is_no_impact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
