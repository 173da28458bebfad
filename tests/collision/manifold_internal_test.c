// Manifolds between convex shapes and compounds.
#include "support/specimens.h"

enum { ROUNDS = 10000 };

// Gives false if an overlap was left by a way that is only the least of those near it.
static bool check_pair(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint) {
    Manifolds found = manifolds_of(a, b, margin, hint);
    Convex x = convex_from_shape(a.shape, a.transform, b.transform->position),
           y = convex_from_shape(b.shape, b.transform, b.transform->position);
    float truth = true_separation(&x, &y).distance, slack = 0.002F + 0.1F * fabsf(min_f(truth, 0));
    if (!found.count) {
        assert_between(found.clearance, margin, max_f(truth, 0) + 0.001F);
        assert_between(truth, margin - 0.001F, FLT_MAX);
        return true;
    }
    const Manifold *manifold = &found.items[0];
    assert_int_equal(found.count, 1);
    assert_between(manifold->count, 1, MANIFOLD_POINTS);
    assert_near(v3_length(manifold->normal), 1, 1e-5);
    assert_between(least_gap(&found), truth < 0 ? 1.5F * truth - 0.03F : truth - slack,
                   truth + slack + 0.05F * max_f(truth, 0));
    for (uint32_t i = 0; i < manifold->count; i++) {
        float gap = manifold->separations[i],
              off = 0.004F + 0.2F * fabsf(gap - min_f(truth, 0)) + 0.3F * fabsf(min_f(truth, 0));
        assert_between(gap, -FLT_MAX, margin);
        assert_between(distance_to_surface(&y, manifold->points[i]), -off - 0.7F * fabsf(gap - truth), off);
        assert_between(distance_to_surface(&x, v3_add_scaled(manifold->points[i], manifold->normal, -gap)), -FLT_MAX,
                       off);
    }
    return least_gap(&found) > truth - slack;
}

// Each pair is tried with no hint, then as it creeps about, and last with a hint of nonsense.
static void every_pair_agrees_with_the_queries(void **state) {
    (void)state;
    Chance chance = {1};
    uint32_t detours = 0;
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Shape a = specimen(&chance, i % SPECIMEN_KINDS), b = specimen(&chance, i / SPECIMEN_KINDS % SPECIMEN_KINDS);
        Transform at_a = {chance_vector(&chance, i % 7 ? 1 : 3000), chance_rotation(&chance), specimen_scale(&chance)};
        Transform at_b = {v3_add(at_a.position, chance_vector(&chance, 1)), at_a.rotation, specimen_scale(&chance)};
        if (i % 3) at_b.rotation = chance_rotation(&chance);
        PlacedShape first = {&a, &at_a}, second = {&b, &at_b};
        float margin = i % 2 ? 0.02F : 0.3F, depth = i % 11 ? 0.01F : 0.2F;
        ManifoldHint hint = {{0, 0}};
        for (uint32_t step = 0; step < 5; step++) {
            bring_to_gap(first, &b, &at_b, chance_between(&chance, -depth, step % 2 ? 0 : 1.3F * margin));
            if (step == 4)
                hint.words[0] = chance_below(&chance, UINT32_MAX), hint.words[1] = chance_below(&chance, UINT32_MAX);
            detours += !check_pair(first, second, margin, &hint);
            at_b.position = v3_add(at_b.position, chance_vector(&chance, 0.02F));
            if (i % 3)
                at_b.rotation =
                    quat_normalize(quat_mul(quat_from_rotation_vector(chance_vector(&chance, 0.05F)), at_b.rotation));
        }
        thud_shape_release(&a), thud_shape_release(&b);
    }
    assert_between(detours, 0, ROUNDS / 200.0);
}

// The same first four points must come back however the pair trembles, or a stack loses its warm start.
static void stacked_boxes_keep_four_steady_points(void **state) {
    (void)state;
    Chance chance = {2};
    Shape cubes[] = {thud_box(1, 1, 1), box_hull(v3_splat(1))};
    uint32_t moved = 0, tried = 0;
    for (uint32_t i = 0; i < 200; i++) {
        Transform below = placed_at(0, 0, 0), above = placed_at(0.03F, 0.9999F, -0.02F);
        Quat yaw = thud_quat_about(v3(0, 1, 0), i % 5 ? chance_between(&chance, 0, 6) : 0);
        ManifoldHint hint = {{0, 0}};
        Manifold last = {0};
        for (uint32_t step = 0; step < 10; step++) {
            above.rotation = quat_mul(quat_from_rotation_vector(chance_vector(&chance, 2e-5F)), yaw);
            Manifolds found = manifolds_of((PlacedShape){&cubes[i % 2], &below},
                                           (PlacedShape){&cubes[i / 2 % 2], &above}, 0.02F, &hint);
            const Manifold *now = &found.items[0];
            assert_true(found.count == 1 && now->count >= 4);
            assert_vec3_near(now->normal, v3(0, 1, 0), 1e-3);
            for (uint32_t k = 0; k < min_u32(last.count, 4); k++, tried++) {
                float nearest = FLT_MAX;
                for (uint32_t j = 0; j < 4; j++)
                    nearest = min_f(nearest, v3_length(v3_sub(now->points[j], last.points[k])));
                moved += nearest > 0.01F;
                assert_between(v3_length(v3(now->points[k].x, 0, now->points[k].z)), 0.45, 0.71);
            }
            last = *now;
        }
    }
    assert_between(moved, 0, tried / 100.0);
    thud_shape_release(&cubes[1]);
}

// Two tiles meet at x = 0, as parts of one compound or as two shapes, and the whole is turned any way.
static void a_level_neighbour_is_no_wall(void **state) {
    (void)state;
    Chance chance = {5};
    Shape tiles[] = {thud_box(2, 1, 2), box_hull(v3(2, 1, 2))};
    Shape sliders[] = {thud_box(0.5F, 0.5F, 0.5F), box_hull(v3_splat(0.5F)), thud_sphere(0.25F), thud_capsule(0.25F, 1),
                       thud_cylinder(0.25F, 0.7F)};
    for (uint32_t i = 0; i < 10 * 200; i++) {
        uint32_t kind = i % 5, along = i / 10;
        Transform whole = {v3_splat(0), chance_rotation(&chance), v3_splat(1)};
        Quat lying =
            quat_mul(thud_quat_about(v3(0, 1, 0), (float)(along % 3)), thud_quat_about(v3(0, 0, 1), THUD_PI / 2));
        Vec3 position = {-0.8F + 0.008F * (float)along, along % 4 ? 0.2495F : 0.27F, 0.3F},
             up = quat_rotate(whole.rotation, v3(0, 1, 0));
        Transform at = {transform_point(&whole, position), quat_mul(whole.rotation, lying), v3_splat(1)};
        thud_part parts[] = {{tiles[i / 5 % 2], placed_at(-1, -0.5F, 0), 0},
                             {tiles[i / 5 % 2], placed_at(1, -0.5F, 0), 0}};
        Shape floor = thud_compound_create(parts, 2, NULL, NULL);
        Manifolds found = fresh_manifolds(floor, whole, sliders[kind], at, 0.3F);
        assert_int_equal(found.count, 1);
        assert_vec3_near(found.items[0].normal, up, 0.005);
        thud_shape_release(&floor);

        Transform places[] = {part_transform(&parts[0], &whole), part_transform(&parts[1], &whole)};
        for (uint32_t k = 0; k < 2; k++) {
            FacePlanes planes = {0};
            PlacedShape slider = {&sliders[kind], &at}, own = {&parts[k].shape, &places[k]};
            DISPATCH(simd_widest(), find_face_planes)
            ((PlacedShape){&parts[!k].shape, &places[!k]}, slider, 0.3F, &planes);
            found = manifolds_of(own, slider, 0.3F, &(ManifoldHint){{0, 0}});
            if (found.count && found.items[0].seam)
                DISPATCH(simd_widest(), find_manifolds_among)(own, slider, 0.3F, &planes, &found);
            if (found.count) assert_vec3_near(found.items[0].normal, up, 0.005);
        }
    }
    thud_shape_release(&tiles[1]);
    thud_shape_release(&sliders[1]);
}

// The foot of a wedge is a sharp edge, whose own normal points along the floor.
static void a_ramp_that_starts_at_the_floor_is_no_wall(void **state) {
    (void)state;
    const Vec3 corners[] = {{0, 0, -2}, {0, 0, 2}, {4, 0, -2}, {4, 0, 2}, {4, 1, -2}, {4, 1, 2}};
    thud_part parts[] = {{thud_box(20, 1, 20), placed_at(0, -0.5F, 0), 0},
                         {thud_hull_create(corners, 6, NULL, NULL), placed_at(0, 0, 0), 0}};
    Shape level = thud_compound_create(parts, 2, NULL, NULL);
    for (uint32_t i = 0; i < 40; i++) {
        Transform at = placed_at(-0.25F - 0.005F * (float)i, 0.2495F, 0);
        Manifolds found = fresh_manifolds(level, placed_at(0, 0, 0), thud_box(0.5F, 0.5F, 0.5F), at, 0.3F);
        assert_int_equal(found.count, 2);
        assert_vec3_near(found.items[1].normal, v3_normalize(v3(-1, 4, 0)), 1e-4);
    }
    thud_shape_release(&parts[1].shape);
    thud_shape_release(&level);
}

static void a_lying_capsule_has_two_points_on_anything_level(void **state) {
    (void)state;
    Shape floors[] = {thud_plane(), thud_box(400, 1, 400), thud_box(1, 1, 1), box_hull(v3_splat(1)),
                      thud_capsule(0.5F, 3)};
    Transform lying = {{0, 0.7F, 0}, thud_quat_about(v3(0, 0, 1), THUD_PI / 2), v3_splat(1)};
    for (uint32_t i = 0; i < COUNT_OF(floors); i++) {
        Transform at = {{0, i ? 0 : 0.5F, 0}, i == 4 ? lying.rotation : quat_identity(), v3_splat(1)};
        Manifolds found = fresh_manifolds(floors[i], at, thud_capsule(0.2F, 1.2F), lying, 0.02F);
        const Manifold *manifold = &found.items[0];
        assert_true(found.count == 1 && manifold->count == 2);
        assert_vec3_near(manifold->normal, v3(0, 1, 0), 1e-5);
        assert_near(fabsf(manifold->points[0].x - manifold->points[1].x), 0.8, 1e-5);
        assert_near(manifold->separations[0], 0, 1e-5);
        assert_near(manifold->separations[1], 0, 1e-5);
    }
    thud_shape_release(&floors[3]);
}

static void planes_hold_the_lowest_point_of_anything(void **state) {
    (void)state;
    Chance chance = {3};
    for (uint32_t i = 0; i < 2000; i++) {
        Shape b = specimen(&chance, i % SPECIMEN_KINDS);
        Transform plane = {chance_vector(&chance, 1), chance_rotation(&chance), specimen_scale(&chance)};
        Transform at = {v3_add(plane.position, chance_vector(&chance, 1)), chance_rotation(&chance),
                        specimen_scale(&chance)};
        Convex convex = convex_from_shape(&b, &at, plane.position);
        Vec3 up = plane_normal(&plane);
        float truth = v3_dot(up, convex_support(&convex, v3_negate(up)));
        Manifolds found = fresh_manifolds(thud_plane(), plane, b, at, 0.1F);
        assert_near(found.count ? least_gap(&found) : found.clearance, truth, 0.002);
        assert_true(found.count ? v3_equal(found.items[0].normal, up) : truth > 0.0999F);
        thud_shape_release(&b);
    }
}

static void shapes_in_one_place_still_have_a_way_out(void **state) {
    (void)state;
    for (uint32_t i = 0; i < SPECIMEN_KINDS * SPECIMEN_KINDS; i++) {
        Shape a = specimen(&(Chance){4}, i % SPECIMEN_KINDS), b = specimen(&(Chance){4}, i / SPECIMEN_KINDS);
        Transform at = placed_at(5, 6, 7);
        assert_true(check_pair((PlacedShape){&a, &at}, (PlacedShape){&b, &at}, 0.02F, &(ManifoldHint){{0, 0}}));
        thud_shape_release(&a), thud_shape_release(&b);
    }
}

static void a_table_stands_on_its_four_legs(void **state) {
    (void)state;
    thud_part parts[5] = {{.shape = thud_box(2, 0.1F, 1), .transform = placed_at(0, 1, 0)}};
    for (int i = 0; i < 4; i++)
        parts[i + 1] = (thud_part){.shape = thud_capsule(0.05F, 1),
                                   .transform = placed_at(i & 1 ? 0.9F : -0.9F, 0.5F, i & 2 ? 0.4F : -0.4F)};
    Shape table = thud_compound_create(parts, 5, NULL, NULL);
    Shape floors[] = {thud_plane(), thud_box(9, 2.1F, 9), table};
    for (uint32_t i = 0; i < COUNT_OF(floors); i++) {
        Transform floor = placed_at(4096, i ? -1.05F : 0, 4096);
        Manifolds found = fresh_manifolds(floors[i], floor, table, placed_at(4096, 0.001F, 4096), 0.02F);
        assert_true(found.count == 1 && found.items[0].count == 4);
        assert_int_equal(found.items[0].feature_a, i == 2 ? 0 : NO_INDEX);
        assert_between(found.items[0].feature_b, 1, 4);
        for (uint32_t k = 0; k < 4; k++) {
            assert_vec3_near(v3_abs(found.items[0].points[k]), v3(0.9F, 0, 0.4F), 1e-5);
            assert_near(found.items[0].separations[k], 0.001, 1e-5);
        }
        found = fresh_manifolds(floors[i], floor, table, placed_at(4096, 0.5F, 4096), 0.02F);
        assert_int_equal(found.count, 0);
        assert_between(found.clearance, 0.4, 0.5001);
    }
    thud_shape_release(&table);
}

// Each pair of a register must come out as it does alone, whatever the others are doing.
static void boxes_side_by_side_are_as_each_alone(void **state) {
    (void)state;
    Chance chance = {9};
    uint32_t touching = 0;
    for (uint32_t round = 0; round < 300; round++) {
        Shape shapes[BLOCK][2];
        Transform places[BLOCK][2];
        ManifoldHint hints[BLOCK] = {0};
        Manifolds found[BLOCK];
        ManifoldQuery queries[BLOCK];
        uint32_t count = 1 + round % BLOCK;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t side = 0; side < 2; side++) {
                Vec3 size = v3_add(v3_splat(0.8F), chance_vector(&chance, 0.5F)), at = chance_vector(&chance, 0.7F);
                shapes[i][side] = thud_box(size.x, size.y, size.z);
                places[i][side] = (Transform){at, i % 5 ? chance_rotation(&chance) : quat_identity(), v3(1, -1, 1)};
            }
            queries[i] = (ManifoldQuery){.a = {&shapes[i][0], &places[i][0]},
                                         .b = {&shapes[i][1], &places[i][1]},
                                         .margin = 0.05F,
                                         .hint = &hints[i],
                                         .found = &found[i]};
        }
        thud_simd simd = round / BLOCK % 2 ? THUD_SIMD_SCALAR : simd_widest();
        DISPATCH(simd, find_many_manifolds)(queries, count);
        for (uint32_t i = 0; i < count; i++) {
            Manifolds alone = manifolds_of(queries[i].a, queries[i].b, 0.05F, &(ManifoldHint){{0, 0}});
            assert_same_manifolds(&found[i], &alone);
            touching += alone.count;
        }
    }
    assert_between(touching, 500, 2400);
}

static float distance_to_points(const Manifold *manifold, Vec3 point) {
    float least = FLT_MAX;
    for (uint32_t k = 0; k < manifold->count; k++) least = min_f(least, v3_length(v3_sub(manifold->points[k], point)));
    return least;
}

// Thin planks that meet at crossing edges have their other edges within the margin too.
static void crossed_boxes_have_the_points_of_the_same_hulls(void **state) {
    (void)state;
    Chance chance = {16};
    uint32_t compared = 0;
    for (uint32_t round = 0; round < 1000; round++) {
        Vec3 size = v3(2, chance_between(&chance, 0.05F, 0.2F), chance_between(&chance, 0.05F, 0.2F));
        Shape box = thud_box(size.x, size.y, size.z), hull = box_hull(size);
        Transform at_a = {v3_splat(0), chance_rotation(&chance), v3_splat(1)};
        Transform at_b = {chance_vector(&chance, 0.4F), chance_rotation(&chance), v3_splat(1)};
        bring_to_gap((PlacedShape){&box, &at_a}, &box, &at_b, chance_between(&chance, -0.001F, 0.01F));
        Manifolds boxes = fresh_manifolds(box, at_a, box, at_b, 0.05F),
                  hulls = fresh_manifolds(hull, at_a, hull, at_b, 0.05F);
        thud_shape_release(&hull);
        const Manifold *x = boxes.items, *y = hulls.items;
        assert_true(boxes.count == 1 && hulls.count == 1);
        bool on_face = max_f(v3_max_component(v3_abs(quat_unrotate(at_a.rotation, x->normal))),
                             v3_max_component(v3_abs(quat_unrotate(at_b.rotation, x->normal)))) > 0.9999F;
        if (on_face || y->count > CONTACT_POINTS) continue;
        assert_vec3_near(x->normal, y->normal, 0.001);
        assert_near(least_gap(&boxes), least_gap(&hulls), 1e-4);
        for (uint32_t k = 0; k < y->count; k++)
            if (y->separations[k] < 0.049F) assert_near(distance_to_points(x, y->points[k]), 0, 0.002);
        for (uint32_t k = 0; k < x->count; k++)
            if (x->separations[k] < 0.049F) assert_near(distance_to_points(y, x->points[k]), 0, 0.002);
        compared += y->count > 1;
    }
    assert_between(compared, 300, 1000);
}

// Their parts share a queue, which some pairs fill several times and others not at all.
static void compounds_side_by_side_are_as_each_alone(void **state) {
    (void)state;
    Chance chance = {14};
    Shape shapes[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++)
        shapes[i] = i < 3 ? specimen(&chance, BOX + i) : specimen_row(&chance, 2 * i - 5);
    uint32_t touching = 0;
    for (uint32_t round = 0; round < 200; round++) {
        Transform places[BLOCK][2];
        ManifoldHint hints[BLOCK] = {0};
        Manifolds found[BLOCK];
        ManifoldQuery queries[BLOCK];
        uint32_t count = 1 + round % BLOCK;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t side = 0; side < 2; side++)
                places[i][side] = (Transform){chance_vector(&chance, 1),
                                              i % 4 ? chance_rotation(&chance) : quat_identity(), v3_splat(1)};
            queries[i] = (ManifoldQuery){{&shapes[chance_below(&chance, BLOCK)], &places[i][0]},
                                         {&shapes[chance_below(&chance, BLOCK)], &places[i][1]},
                                         0.05F,
                                         {.margin = 0.05F},
                                         &hints[i],
                                         &found[i]};
        }
        thud_simd simd = round / BLOCK % 2 ? THUD_SIMD_SCALAR : simd_widest();
        DISPATCH(simd, find_many_manifolds)(queries, count);
        for (uint32_t i = 0; i < count; i++) {
            Manifolds alone = manifolds_of(queries[i].a, queries[i].b, 0.05F, &(ManifoldHint){{0, 0}});
            assert_same_manifolds(&found[i], &alone);
            touching += alone.count > 0;
        }
    }
    assert_between(touching, 500, 1400);
    for (uint32_t i = 0; i < BLOCK; i++) thud_shape_release(&shapes[i]);
}

static Separation nearest_parts(const Shape *a, const Transform *at_a, const Shape *b, const Transform *at_b) {
    const Compound *x = shape_compound(a), *y = shape_compound(b);
    Separation least = {.distance = FLT_MAX};
    for (uint32_t i = 0; i < x->count * y->count; i++) {
        const thud_part *of_a = &x->parts[i / y->count], *of_b = &y->parts[i % y->count];
        Transform place_a = part_transform(of_a, at_a), place_b = part_transform(of_b, at_b);
        Convex first = convex_from_shape(&of_a->shape, &place_a, at_b->position),
               second = convex_from_shape(&of_b->shape, &place_b, at_b->position);
        Separation separation = true_separation(&first, &second);
        if (separation.distance < least.distance) least = separation;
    }
    return least;
}

// Each starts with the hint of the last, which is wrong, and then has its own.
static void two_compounds_are_as_near_as_their_nearest_parts(void **state) {
    (void)state;
    Chance chance = {15};
    ManifoldHint hint = {{0, 0}};
    for (uint32_t round = 0; round < 300; round++) {
        Shape a = specimen_row(&chance, 1 + round % 20), b = specimen_row(&chance, 1 + round % 7);
        Transform at_a = {chance_vector(&chance, 1), chance_rotation(&chance), v3_splat(1)};
        Transform at_b = {transform_point(&at_a, v3(0, 4, 0)), chance_rotation(&chance),
                          v3_splat(round % 3 ? 1 : -0.7F)};
        float wanted = round % 2 ? 0.001F : chance_between(&chance, 0.03F, 0.3F);
        Separation truth = nearest_parts(&a, &at_a, &b, &at_b);
        at_b.position = v3_add_scaled(at_b.position, truth.normal, wanted - truth.distance);
        for (uint32_t call = 0; call < 2; call++) {
            Manifolds found = manifolds_of((PlacedShape){&a, &at_a}, (PlacedShape){&b, &at_b}, 0.02F, &hint);
            if (round % 2)
                assert_near(least_gap(&found), wanted, 0.002);
            else if (!found.count)
                assert_between(found.clearance, 0.019, wanted + 0.001F);
        }
        thud_shape_release(&a), thud_shape_release(&b);
    }
}

// A row of balls swings down about its first, over a floor. Each is wanted if it could come within 2 cm in the step.
static void a_compounds_parts_are_found_as_far_off_as_each_moves(void **state) {
    (void)state;
    enum { BALLS = 4 };
    thud_part parts[BALLS];
    for (int i = 0; i < BALLS; i++) parts[i] = (thud_part){thud_sphere(0.1F), placed_at((float)i, 0, 0), 0};
    Shape row = thud_compound_create(parts, BALLS, NULL, NULL), floor = thud_box(20, 1, 20);
    Transform floor_at = placed_at(0, -0.5F, 0);
    for (uint32_t wanted = 0; wanted <= BALLS; wanted++) {
        Transform at = placed_at(0, 0.1F + 0.01F + 0.1F * (float)(BALLS - wanted), 0);
        Manifolds found;
        ManifoldQuery query = {{&floor, &floor_at},     {&row, &at}, 1, {v3_splat(0), v3(0, 0, -0.1F), 0.02F, false},
                               &(ManifoldHint){{0, 0}}, &found};
        DISPATCH(simd_widest(), find_many_manifolds)(&query, 1);
        assert_int_equal(found.count, wanted > 0);
        float nearest = BALLS;
        for (uint32_t k = 0; found.count && k < found.items[0].count; k++)
            nearest = min_f(nearest, found.items[0].points[k].x);
        assert_near(nearest, BALLS - wanted, 1e-4);
    }
    thud_shape_release(&row);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_agrees_with_the_queries),
        cmocka_unit_test(stacked_boxes_keep_four_steady_points),
        cmocka_unit_test(a_level_neighbour_is_no_wall),
        cmocka_unit_test(a_ramp_that_starts_at_the_floor_is_no_wall),
        cmocka_unit_test(a_lying_capsule_has_two_points_on_anything_level),
        cmocka_unit_test(planes_hold_the_lowest_point_of_anything),
        cmocka_unit_test(shapes_in_one_place_still_have_a_way_out),
        cmocka_unit_test(a_table_stands_on_its_four_legs),
        cmocka_unit_test(boxes_side_by_side_are_as_each_alone),
        cmocka_unit_test(crossed_boxes_have_the_points_of_the_same_hulls),
        cmocka_unit_test(compounds_side_by_side_are_as_each_alone),
        cmocka_unit_test(two_compounds_are_as_near_as_their_nearest_parts),
        cmocka_unit_test(a_compounds_parts_are_found_as_far_off_as_each_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
