// Queries on one convex shape. An answer is checked by its own certificate: the normal must be a direction that
// separates by that distance, and no other direction may do better.
#include "support/reference.h"

static const double CLOSE = 3e-4;

static void release_both(Solid *a, Solid *b) {
    thud_shape_release(&a->shape);
    thud_shape_release(&b->shape);
}

static void overlaps_give_the_least_way_out(void **state) {
    (void)state;
    Chance chance = {1};
    int overlapping = 0;
    for (int i = 0; i < 1500; i++) {
        Solid a = chance_solid(&chance, 0.6F), b = chance_solid(&chance, 0.6F);
        thud_hit hit;
        if (thud_shape_overlap(a.shape, a.place, b.shape, b.place, &hit, NULL)) {
            overlapping++;
            assert_true(hit.started_inside);
            assert_near(solids_gap(&a, &b, point_of(hit.normal)), hit.distance, CLOSE);
            // The polytope that stands for a stretched ball has only so many sides.
            assert_between(solids_distance(&a, &b, point_of(hit.normal), &chance), -10, hit.distance * 0.99 + CLOSE);
            assert_between(solid_to_point(&a, hit.point, &chance), -10, CLOSE);
        } else {
            assert_between(solids_distance(&a, &b, (Point){0, 1, 0}, &chance), -0.03, 10);
        }
        release_both(&a, &b);
    }
    assert_between(overlapping, 600, 1400);
}

static void closest_points_lie_on_the_surface_inside_and_out(void **state) {
    (void)state;
    Chance chance = {2};
    int inside = 0;
    for (int i = 0; i < 1500; i++) {
        Solid a = chance_solid(&chance, 0.2F);
        thud_vec3 point = chance_vector(&chance, i % 2 ? 0.5F : 30);
        thud_hit hit;
        assert_true(thud_shape_closest_point(a.shape, a.place, point, INFINITY, &hit, NULL));
        assert_near(dot(point_of(hit.normal), point_of(point)) - solid_extent(&a, point_of(hit.normal)), hit.distance,
                    CLOSE);
        assert_between(solid_to_point(&a, point, &chance), -10, hit.distance + CLOSE + (hit.distance < 0 ? 0.005 : 0));
        assert_between(solid_to_point(&a, hit.point, &chance), -10, CLOSE);
        assert_int_equal(hit.started_inside, hit.distance < 0);
        inside += hit.started_inside;
        if (hit.distance > 0.01F)
            assert_false(thud_shape_closest_point(a.shape, a.place, point, hit.distance - 0.005F, NULL, NULL));
        thud_shape_release(&a.shape);
    }
    assert_between(inside, 100, 700);
}

static void check_impact(const Solid *a, Solid b, thud_vec3 travel, thud_hit hit, Chance *chance) {
    b.place.position = thud_add(b.place.position, thud_scale(thud_normalize(travel), hit.distance));
    assert_near(solids_gap(a, &b, point_of(hit.normal)), 0, CLOSE);
    assert_true(thud_dot(hit.normal, travel) < 0);
    assert_between(solid_to_point(a, hit.point, chance), -10, CLOSE);
    assert_between(solid_to_point(&b, hit.point, chance), -10, 10 * CLOSE);
}

static void sweeps_stop_at_first_touch(void **state) {
    (void)state;
    Chance chance = {3};
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        Solid a = chance_solid(&chance, 0.5F), b = chance_solid(&chance, i % 4 ? 4.0F : 100.0F);
        thud_vec3 travel = thud_sub(chance_vector(&chance, 1), b.place.position);
        travel = thud_scale(travel, chance_between(&chance, 0.6F, 2));
        thud_hit hit;
        bool found = thud_shape_sweep(a.shape, a.place, b.shape, b.place, travel, &hit, NULL);
        assert_int_equal(hit.started_inside, thud_shape_overlap(a.shape, a.place, b.shape, b.place, NULL, NULL));
        if (found && !hit.started_inside) hits++, check_impact(&a, b, travel, hit, &chance);
        for (int k = 0; !found && k < 40; k++) {
            b.place.position = thud_add(b.place.position, thud_scale(travel, 1.0F / 40));
            if (thud_shape_overlap(a.shape, a.place, b.shape, b.place, &hit, NULL)) assert_near(hit.distance, 0, CLOSE);
        }
        release_both(&a, &b);
    }
    assert_between(hits, 300, 900);
}

static void rays_enter_where_the_surface_is(void **state) {
    (void)state;
    Chance chance = {4};
    int hits = 0;
    for (int i = 0; i < 2000; i++) {
        Solid a = chance_solid(&chance, 0.3F);
        thud_vec3 origin = chance_vector(&chance, i % 3 ? 5 : 0.6F);
        thud_ray ray = {origin, thud_sub(chance_vector(&chance, 0.8F), origin), INFINITY};
        thud_hit hit, nearest;
        bool found = thud_shape_cast_ray(a.shape, a.place, ray, &hit, NULL);
        thud_shape_closest_point(a.shape, a.place, origin, INFINITY, &nearest, NULL);
        assert_int_equal(hit.started_inside, nearest.started_inside);
        if (found && !hit.started_inside) {
            hits++;
            assert_vec3_near(hit.point, thud_add(origin, thud_scale(thud_normalize(ray.direction), hit.distance)),
                             1e-5);
            assert_near(dot(point_of(hit.normal), point_of(hit.point)), solid_extent(&a, point_of(hit.normal)), CLOSE);
            assert_between(solid_to_point(&a, hit.point, &chance), -10, CLOSE);
            assert_true(thud_dot(hit.normal, ray.direction) < 0);
            ray.length = hit.distance * 0.999F;
            assert_false(thud_shape_cast_ray(a.shape, a.place, ray, NULL, NULL));
        }
        for (int k = 0; !found && k < 20; k++) {
            thud_vec3 on_ray = thud_add(origin, thud_scale(ray.direction, 0.7F + 0.03F * (float)k));
            assert_false(thud_shape_closest_point(a.shape, a.place, on_ray, 0, NULL, NULL));
        }
        thud_shape_release(&a.shape);
    }
    assert_between(hits, 500, 1500);
}

// Aligned boxes and shared centres make every simplex as degenerate as it can be.
static void aligned_shapes_give_exact_depths(void **state) {
    (void)state;
    thud_hit hit;
    for (int i = 0; i < 125; i++) {
        int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
        thud_vec3 at = thud_xyz((float)x / 2, (float)y / 2, (float)z / 2);
        float depth = 1 - fmaxf(fabsf(at.x), fmaxf(fabsf(at.y), fabsf(at.z)));
        assert_int_equal(
            thud_shape_overlap(thud_box(1, 1, 1), unmoved(), thud_box(1, 1, 1), thud_transform_at(at), &hit, NULL),
            depth > 0);
        assert_near(hit.distance, -depth, 1e-6);
    }
    const thud_shape rounds[] = {thud_sphere(0.5F), thud_capsule(0.5F, 3)};
    for (int i = 0; i < 4; i++) {
        assert_true(thud_shape_overlap(rounds[i % 2], unmoved(), rounds[i / 2], unmoved(), &hit, NULL));
        assert_near(hit.distance, -1, 1e-6);
        assert_near(thud_length(hit.normal), 1, 1e-6);
    }
}

static void a_speck_meets_a_vast_floor(void **state) {
    (void)state;
    const thud_shape specks[] = {thud_sphere(0.001F), thud_box(0.002F, 0.002F, 0.002F)};
    const thud_shape floors[] = {thud_box(1e5F, 2, 1e5F), thud_plane()};
    for (int i = 0; i < 4; i++) {
        thud_hit hit;
        thud_transform floor = thud_transform_at(thud_xyz(0, i / 2 ? 0.0F : -1.0F, 0));
        assert_true(thud_shape_sweep(floors[i / 2], floor, specks[i % 2],
                                     thud_transform_at(thud_xyz(3000, 4.001F, -70)), thud_xyz(6e4F, -8e4F, 0), &hit,
                                     NULL));
        assert_near(hit.distance, 5, 1e-4);
        assert_vec3_near(hit.normal, thud_xyz(0, 1, 0), 1e-5);
        assert_vec3_near(hit.point, thud_xyz(3003, 0, -70), 3e-3);
    }
}

static void what_rests_flush_slides_but_does_not_sink(void **state) {
    (void)state;
    const thud_shape movers[] = {thud_sphere(0.5F), thud_capsule(0.2F, 1), thud_box(1, 1, 1)};
    thud_transform start = thud_transform_at(thud_xyz(0, 0.5F, 0));
    for (int i = 0; i < 3; i++) {
        thud_hit hit;
        thud_transform ahead = thud_transform_at(thud_xyz(3, -1, 0)), below = thud_transform_at(thud_xyz(0, -1, 0));
        assert_false(thud_shape_sweep(thud_box(2, 2, 2), ahead, movers[i], start, thud_xyz(9, 0, 0), NULL, NULL));
        assert_false(thud_shape_sweep(thud_box(2, 2, 2), below, movers[i], start, thud_xyz(9, 0, 0), NULL, NULL));
        assert_false(thud_shape_sweep(thud_plane(), unmoved(), movers[i], start, thud_xyz(9, 0, 0), NULL, NULL));
        assert_false(thud_shape_overlap(thud_box(2, 2, 2), below, movers[i], start, NULL, NULL));
        assert_true(thud_shape_sweep(thud_box(2, 2, 2), below, movers[i], start, thud_xyz(1, -1, 0), &hit, NULL));
        assert_false(hit.started_inside);
        assert_near(hit.distance, 0, 1e-6);
        assert_vec3_near(hit.normal, thud_xyz(0, 1, 0), 1e-5);
    }
}

static void a_plane_is_solid_below(void **state) {
    (void)state;
    thud_transform ceiling = {{0, 3, 0}, {0, 0, 0, 1}, {2, -1, 2}};
    thud_hit hit;
    assert_true(thud_shape_cast_ray(thud_plane(), ceiling, (thud_ray){{9, 0, 0}, {4, 3, 0}, INFINITY}, &hit, NULL));
    assert_near(hit.distance, 5, 1e-5);
    assert_vec3_near(hit.normal, thud_xyz(0, -1, 0), 1e-6);
    assert_false(thud_shape_cast_ray(thud_plane(), ceiling, (thud_ray){{9, 0, 0}, {1, 0, 0}, INFINITY}, &hit, NULL));
    assert_true(thud_shape_cast_ray(thud_plane(), ceiling, (thud_ray){{9, 4, 0}, {1, 0, 0}, 1}, &hit, NULL));
    assert_true(hit.started_inside);
    assert_true(thud_shape_closest_point(thud_plane(), ceiling, thud_xyz(5, 7, 1), 0, &hit, NULL));
    assert_near(hit.distance, -4, 1e-6);
    assert_vec3_near(hit.point, thud_xyz(5, 3, 1), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_give_the_least_way_out),
        cmocka_unit_test(closest_points_lie_on_the_surface_inside_and_out),
        cmocka_unit_test(sweeps_stop_at_first_touch),
        cmocka_unit_test(rays_enter_where_the_surface_is),
        cmocka_unit_test(aligned_shapes_give_exact_depths),
        cmocka_unit_test(a_speck_meets_a_vast_floor),
        cmocka_unit_test(what_rests_flush_slides_but_does_not_sink),
        cmocka_unit_test(a_plane_is_solid_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
