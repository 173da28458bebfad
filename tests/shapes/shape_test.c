// Shapes as values: their checks, bounds, drawings and references, and compounds.
#include "support/ledger.h"
#include "support/reference.h"

enum { MOST_DRAWN = 3000 };

static const thud_ray DOWN = {{0, 9, 0}, {0, -1, 0}, INFINITY};

static thud_error refusal(thud_shape shape, thud_vec3 scale) {
    thud_error error;
    assert_false(thud_shape_cast_ray(shape, (thud_transform){{0, 0, 0}, {0, 0, 0, 1}, scale}, DOWN, NULL, &error));
    return error;
}

static void bad_shapes_are_refused_by_name(void **state) {
    (void)state;
    thud_vec3 one = thud_xyz(1, 1, 1);
    assert_error(refusal(thud_sphere(-1), one), THUD_ERROR_ARGUMENT, "radius of -1");
    assert_error(refusal(thud_box(1, NAN, 1), one), THUD_ERROR_ARGUMENT, "height");
    assert_error(refusal(thud_box(1, 1, 0), one), THUD_ERROR_ARGUMENT, "depth of 0");
    assert_error(refusal(thud_box(INFINITY, 1, 1), one), THUD_ERROR_ARGUMENT, "width");
    assert_error(refusal(thud_capsule(1, 1.5F), one), THUD_ERROR_ARGUMENT, "twice the radius");
    assert_error(refusal((thud_shape){0}, one), THUD_ERROR_ARGUMENT, "target is empty");
    assert_error(refusal((thud_shape){.kind = THUD_SHAPE_MESH}, one), THUD_ERROR_ARGUMENT, "was not made by");
    assert_error(refusal(thud_box(1, 1, 1), thud_xyz(1, 0, 1)), THUD_ERROR_ARGUMENT, "place.scale");
    assert_error(refusal(thud_box(1, 1, 1), thud_xyz(1, 1e-5F, 1)), THUD_ERROR_ARGUMENT, "thick");
    assert_error(refusal(thud_box(100, 1, 1), thud_xyz(1e5F, 1, 1)), THUD_ERROR_ARGUMENT, "limit");
    assert_int_equal(thud_shape_triangles(thud_sphere(NAN), NULL, 0), 0);
    assert_vec3_near(thud_shape_bounds(thud_sphere(NAN), unmoved()).max, thud_xyz(0, 0, 0), 0);
}

static void bounds_are_tight(void **state) {
    (void)state;
    Chance chance = {1};
    for (int i = 0; i < 300; i++) {
        Solid solid = chance_solid(&chance, 5);
        thud_aabb box = thud_shape_bounds(solid.shape, solid.place);
        for (int axis = 0; axis < 3; axis++) {
            Point way = {axis == 0, axis == 1, axis == 2};
            assert_near(dot(point_of(box.max), way), solid_extent(&solid, way), 1e-4);
            assert_near(-dot(point_of(box.min), way), solid_extent(&solid, times(way, -1)), 1e-4);
        }
        thud_shape_release(&solid.shape);
    }
}

// It is right only if the triangles are closed and face out.
static double drawn_volume(thud_shape shape) {
    static thud_triangle triangles[MOST_DRAWN];
    size_t count = thud_shape_triangles(shape, triangles, MOST_DRAWN);
    double volume = 0;
    assert_int_equal(count, thud_shape_triangles(shape, NULL, 0));
    for (size_t i = 0; i < count; i++) {
        Facet f = placed_facet(thud_transform_at(thud_xyz(1, 2, 3)), triangles[i].corners);
        volume += dot(f.p[0], facet_area(f)) / 6;
        for (int k = 0; k < 3; k++)
            assert_between(dot(point_of(triangles[i].normals[k]), unit(facet_area(f))), 0.95, 1.0001);
        assert_int_equal(triangles[i].index, -1);
    }
    return volume;
}

// A quarter turn leaves the normal off its axis by a rounding error, and the box must still end near the plane.
static void a_wall_is_bounded_on_its_open_side(void **state) {
    (void)state;
    const float half = 0.70710678F, edge = THUD_MAX_COORDINATE;
    thud_transform wall = {{5, 0, 0}, {0, 0, -half, half}, {1, 1, 1}};
    thud_aabb box = thud_shape_bounds(thud_plane(), wall);
    assert_true(box.max.x >= 5 && box.max.x < 6 && box.min.x < -edge && box.min.y < -edge && box.max.z > edge);
    // A floor that rises by one in ten, from the far corner of the world to the other.
    thud_transform slope = {{-edge, 0, 0}, {0, 0, sinf(atanf(0.1F) / 2), cosf(atanf(0.1F) / 2)}, {1, 1, 1}};
    assert_true(thud_shape_bounds(thud_plane(), slope).max.y >= 0.2F * edge);
}

static void drawings_enclose_the_shape(void **state) {
    (void)state;
    const thud_vec3 corner[] = {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}};
    thud_shape hull = thud_hull_create(corner, 4, NULL, NULL);
    const thud_part parts[] = {{.shape = hull, .transform = {{5, 0, 0}, {0, 1, 0, 1}, {-2, 1, 1}}},
                               {.shape = thud_box(1, 2, 3), .transform = unmoved()}};
    thud_shape compound = thud_compound_create(parts, 2, NULL, NULL);
    assert_near(drawn_volume(thud_box(1, 2, 3)), 6, 1e-5);
    assert_near(drawn_volume(hull), 1, 1e-5);
    assert_near(drawn_volume(compound), 8, 1e-4);
    assert_between(drawn_volume(thud_sphere(1)) / THUD_PI, 0.96 * 4 / 3, 4.0 / 3);
    assert_between(drawn_volume(thud_capsule(1, 5)) / THUD_PI, 0.97 * 13 / 3, 13.0 / 3);
    thud_shape_release(&hull);
    thud_shape_release(&compound);
}

static void memory_goes_with_the_last_reference(void **state) {
    (void)state;
    const thud_vec3 corner[] = {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}};
    Ledger ledger = {0};
    thud_allocator allocator = ledger_allocator(&ledger);
    thud_part part = {.shape = thud_hull_create(corner, 4, &allocator, NULL), .transform = unmoved()};
    thud_shape compound = thud_compound_create(&part, 1, &allocator, NULL), copy = thud_shape_retain(compound);
    size_t bytes = ledger.bytes;
    thud_error error;
    ledger.refuse_count = LEDGER_ALL;
    assert_int_equal(thud_compound_create(&part, 1, &allocator, &error).kind, THUD_SHAPE_NONE);
    assert_error(error, THUD_ERROR_MEMORY, "out of memory");

    thud_shape_release(&part.shape);
    thud_shape_release(&compound);
    thud_shape_release(&compound);
    thud_shape_release(NULL);
    assert_int_equal(ledger.bytes, bytes);
    assert_true(thud_shape_closest_point(copy, unmoved(), thud_xyz(0, 3, 0), 1.01F, NULL, NULL));
    thud_shape_release(&copy);
    assert_int_equal(ledger.bytes, 0);
}

static void bad_compounds_are_refused(void **state) {
    (void)state;
    thud_part parts[] = {{.shape = thud_sphere(1), .transform = {{0, 0, 0}, {1, 0, 0, 2}, {1, 1, 1}}},
                         {.shape = thud_plane(), .transform = unmoved()}};
    thud_error error;
    thud_compound_create(parts, 2, NULL, &error);
    assert_error(error, THUD_ERROR_ARGUMENT, "parts[1].shape must be");
    parts[1] = (thud_part){.shape = thud_sphere(1)};
    thud_compound_create(parts, 2, NULL, &error);
    assert_error(error, THUD_ERROR_ARGUMENT, "parts[1].transform.rotation");
    thud_compound_create(parts, 0, NULL, &error);
    assert_error(error, THUD_ERROR_ARGUMENT, "at least one");
    thud_compound_create(parts, THUD_MAX_PARTS + 1, NULL, &error);
    assert_error(error, THUD_ERROR_LIMIT, "at most");
    thud_compound_create(NULL, 1, NULL, &error);
    assert_error(error, THUD_ERROR_ARGUMENT, "parts is NULL");
    thud_shape turned_part = thud_compound_create(parts, 1, NULL, NULL);
    assert_error(refusal(turned_part, thud_xyz(1, 2, 1)), THUD_ERROR_ARGUMENT, "shear");
    thud_shape_release(&turned_part);
}

enum { PARTS = 6 };

// `hits` are those on each part alone, in the compound's own space.
static void check_against_parts(thud_hit hit, bool found, const thud_hit *hits, const bool *finds, float scale) {
    int best = -1;
    for (int k = 0; k < PARTS; k++)
        if (finds[k] && (best < 0 || hits[k].distance < hits[best].distance)) best = k;
    assert_int_equal(found, best >= 0);
    if (!found) return;
    assert_near(hit.distance, scale * hits[best].distance, 3e-3);
    assert_near(hits[hit.part].distance, hits[best].distance, 3e-3);
    assert_int_equal(hit.material, 10 + hit.part);
}

static void a_compound_is_its_parts_at_any_pose(void **state) {
    (void)state;
    Chance chance = {2};
    for (int i = 0; i < 200; i++) {
        thud_part parts[PARTS];
        for (uint32_t k = 0; k < PARTS; k++) {
            Solid solid = chance_solid(&chance, 1.5F);
            parts[k] = (thud_part){solid.shape, solid.place, 10 + k};
        }
        thud_shape compound = thud_compound_create(parts, PARTS, NULL, NULL);
        thud_transform place = chance_transform(&chance, 9);
        float scale = fabsf(place.scale.z);
        place.scale = thud_xyz(i & 1 ? scale : -scale, i & 2 ? scale : -scale, i & 4 ? scale : -scale);
        thud_vec3 own_from = chance_vector(&chance, 5), own_travel = thud_sub(chance_vector(&chance, 1), own_from);
        thud_vec3 from = thud_transform_point(place, own_from);
        thud_vec3 travel = thud_sub(thud_transform_point(place, thud_add(own_from, own_travel)), from);
        thud_shape ball = thud_sphere(0.3F * scale);

        thud_hit hits[3][PARTS], hit, back;
        bool finds[3][PARTS];
        for (int k = 0; k < PARTS; k++) {
            finds[0][k] = thud_shape_cast_ray(parts[k].shape, parts[k].transform,
                                              (thud_ray){own_from, own_travel, INFINITY}, &hits[0][k], NULL);
            finds[1][k] =
                thud_shape_closest_point(parts[k].shape, parts[k].transform, own_from, INFINITY, &hits[1][k], NULL);
            finds[2][k] = thud_shape_sweep(parts[k].shape, parts[k].transform, thud_sphere(0.3F),
                                           thud_transform_at(own_from), own_travel, &hits[2][k], NULL);
            thud_shape_release(&parts[k].shape);
        }
        bool found = thud_shape_cast_ray(compound, place, (thud_ray){from, travel, INFINITY}, &hit, NULL);
        check_against_parts(hit, found, hits[0], finds[0], scale);
        found = thud_shape_closest_point(compound, place, from, INFINITY, &hit, NULL);
        check_against_parts(hit, found, hits[1], finds[1], scale);
        found = thud_shape_sweep(compound, place, ball, thud_transform_at(from), travel, &hit, NULL);
        check_against_parts(hit, found, hits[2], finds[2], scale);
        assert_int_equal(
            thud_shape_sweep(ball, thud_transform_at(from), compound, place, thud_scale(travel, -1), &back, NULL),
            found);
        assert_near(back.distance, hit.distance, 3e-3);
        thud_shape_release(&compound);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_shapes_are_refused_by_name),      cmocka_unit_test(bounds_are_tight),
        cmocka_unit_test(a_wall_is_bounded_on_its_open_side),  cmocka_unit_test(drawings_enclose_the_shape),
        cmocka_unit_test(memory_goes_with_the_last_reference), cmocka_unit_test(bad_compounds_are_refused),
        cmocka_unit_test(a_compound_is_its_parts_at_any_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
