#include "support/ledger.h"

#include "shapes/mass.h"

enum { MAX_POINTS = 200000 };
static Vec3 points[MAX_POINTS];

static double height_over_face(const Hull *hull, const HullFace *face, Vec3 point) {
    Vec3 base = hull->vertices[hull->loops[face->first]], n = face->normal;
    return (double)n.x * ((double)point.x - (double)base.x) + (double)n.y * ((double)point.y - (double)base.y) +
           (double)n.z * ((double)point.z - (double)base.z);
}

static bool face_has_edge(const Hull *hull, uint32_t face, uint32_t from, uint32_t to) {
    const uint32_t *loop = hull->loops + hull->faces[face].first, count = hull->faces[face].count;
    for (uint32_t i = 0; i < count; i++)
        if (loop[i] == from && loop[(i + 1) % count] == to) return true;
    return false;
}

// Gives the rule that is broken, or NULL. Every `stride`th point is tried against every face.
static const char *broken_hull_rule(const Hull *hull, const Vec3 *cloud, size_t count, size_t stride) {
    Aabb bounds = hull->geometry.bounds;
    float slack = 2e-4F * v3_length(v3_sub(bounds.max, bounds.min)) +
                  32 * FLT_EPSILON * v3_max_component(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    if (hull->vertex_count + hull->face_count != hull->edge_count + 2) return "it is not a closed surface";
    if (!(hull->moments.volume > 0)) return "it has no volume";
    for (const HullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
        if (!face_has_edge(hull, edge->left, edge->from, edge->to) ||
            !face_has_edge(hull, edge->right, edge->to, edge->from))
            return "an edge is not in its faces";
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        if (face->count < 3 || !(fabsf(v3_length(face->normal) - 1) < 1e-5F)) return "a face has no plane";
        for (uint32_t i = 0; i < face->count; i++)
            if (fabs(height_over_face(hull, face, hull->vertices[hull->loops[face->first + i]])) > (double)slack)
                return "a face is not flat";
        for (size_t i = 0; i < count; i += stride)
            if (height_over_face(hull, face, cloud[i]) > (double)slack) return "a point is outside";
    }
    return NULL;
}

static Shape checked_hull(size_t count) {
    thud_error error = {0};
    Shape shape = thud_hull_create(points, count, NULL, &error);
    if (!shape.geometry) fail_msg("%s", error.message);
    const Hull *hull = shape_hull(&shape);
    const char *broken = broken_hull_rule(hull, points, count, count * hull->face_count / 2000000 + 1);
    if (broken) fail_msg("with %u points, %s", (unsigned)count, broken);
    return shape;
}

// The corners, then points on the edges and faces and inside, with many twice over.
static void scatter_in_box(Chance *chance, const Transform *place, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Vec3 p = v3_max(v3_min(chance_vector(chance, 2), v3_splat(1)), v3_splat(-1));
        size_t corner = count - 1 - i;
        if (corner < 8) p = v3(corner & 1 ? 1.F : -1.F, corner & 2 ? 1.F : -1.F, corner & 4 ? 1.F : -1.F);
        points[i] = transform_point(place, v3_scale(p, 0.5F));
    }
}

static void any_cloud_in_a_box_gives_six_faces(void **state) {
    (void)state;
    Chance chance = {1};
    const Vec3 sizes[] = {
        {1, 1, 1}, {100, 0.01F, 60}, {0.01F, 30, 0.02F}, {0.002F, 0.001F, 0.003F}, {9e4F, 4e4F, 2e4F}};
    for (size_t i = 0; i < 300; i++) {
        Vec3 size = sizes[i % COUNT_OF(sizes)];
        Transform place = {chance_vector(&chance, i % 3 ? 0 : 2000 * v3_min_component(size) / (1 + size.z / 100)),
                           quat_identity(), size};
        if (i % 4) place.rotation = chance_rotation(&chance);
        size_t count = 8 + chance_below(&chance, 300);
        scatter_in_box(&chance, &place, count);
        Shape shape = checked_hull(count);
        // Rounding can bevel an edge of a turned slab that is ten thousand times as wide as thick.
        bool may_bevel = i % COUNT_OF(sizes) == 1 && i % 4;
        assert_between(shape_hull(&shape)->face_count, 6, may_bevel ? 8 : 6);
        assert_between(shape_hull(&shape)->vertex_count, 8, may_bevel ? 12 : 8);
        assert_near(shape_mass_properties(&shape, v3_splat(1)).volume / (size.x * size.y * size.z), 1, 0.003);
        thud_shape_release(&shape);
    }
}

static void level_faces_are_exactly_level(void **state) {
    (void)state;
    Transform place = {{3, 1, -7}, quat_identity(), {5, 0.3F, 2}};
    scatter_in_box(&(Chance){2}, &place, 50);
    Shape shape = checked_hull(50);
    for (uint32_t i = 0; i < 6; i++) {
        Vec3 n = v3_abs(shape_hull(&shape)->faces[i].normal);
        assert_true(n.x + n.y + n.z == 1 && v3_max_component(n) == 1);
    }
    thud_shape_release(&shape);
}

// Lattices, balls, drums and domes, with noise on either side of what counts as flat.
static Vec3 awkward_point(Chance *chance, uint32_t kind, float noise) {
    Vec3 p = chance_vector(chance, 1), round = v3_normalize(v3(p.x, 0, p.z));
    if (kind == 0) p = v3(floorf(p.x * 3), floorf(p.y * 2), floorf(p.z * 3));
    if (kind == 1) p = v3_normalize(p);
    if (kind == 2) p = v3(round.x, p.y < 0 ? -1.F : 1.F, round.z);
    if (kind == 3) p.y = p.y < -0.8F ? -1 : -0.001F * (p.x * p.x + p.z * p.z);
    if (kind == 4) p = p.y > 0.7F ? v3(0, 1, 0) : round;
    return v3_add(p, chance_vector(chance, noise));
}

static void awkward_clouds_give_sound_hulls_that_can_be_built_again(void **state) {
    (void)state;
    Chance chance = {3};
    const float noises[] = {0, 1e-7F, 1e-6F, 1e-5F, 3e-5F, 1e-4F, 1e-3F};
    for (uint32_t i = 0; i < 420; i++) {
        size_t count = 40 + chance_below(&chance, i % 8 ? 100 : 1500);
        if (i % 31 == 1) count += 6000; // enough to be put in order first
        Quat rotation = i % 3 ? chance_rotation(&chance) : quat_identity();
        for (size_t k = 0; k < count; k++)
            points[k] = quat_rotate(rotation, awkward_point(&chance, i % 6, noises[i % 7]));
        Shape shape = checked_hull(count);
        const Hull *hull = shape_hull(&shape);
        Shape again = thud_hull_create(hull->sources, hull->source_count, NULL, NULL);
        assert_true(again.geometry->hash == hull->geometry.hash && again.geometry->bytes == hull->geometry.bytes);
        assert_memory_equal(shape_hull(&again)->faces, hull->faces, hull->face_count * sizeof(HullFace));
        thud_shape_release(&shape), thud_shape_release(&again);
    }
}

static void a_huge_ball_of_points_has_the_bulk_of_a_ball(void **state) {
    (void)state;
    Chance chance = {4};
    for (size_t i = 0; i < MAX_POINTS; i++) points[i] = v3_scale(awkward_point(&chance, 1, 0), i % 8 ? 1.99F : 2);
    Shape shape = checked_hull(MAX_POINTS);
    MassProperties bulk = shape_mass_properties(&shape, v3_splat(1));
    assert_near(bulk.volume, 32 * THUD_PI / 3, 0.04);
    assert_near(bulk.inertia.yy, 0.4 * 4, 0.002);
    assert_between(bulk.inner_radius, 1.99, 2);
    thud_shape_release(&shape);
}

// Points on a sphere are the worst case: each is a vertex.
static void memory_grows_no_faster_than_the_points(void **state) {
    (void)state;
    Chance chance = {5};
    for (size_t i = 0; i < MAX_POINTS; i++) points[i] = awkward_point(&chance, 1, 0);
    for (size_t count = MAX_POINTS / 1000; count <= MAX_POINTS; count *= 10) {
        Ledger ledger = {0};
        thud_allocator allocator = ledger_allocator(&ledger);
        Shape shape = thud_hull_create(points, count, &allocator, NULL);
        assert_in_range(shape_hull(&shape)->vertex_count, count / 2, count);
        assert_in_range(ledger.peak, 1, 700 * count);
        thud_shape_release(&shape);
    }
}

static void assert_refused(const Vec3 *given, size_t count, thud_result code, const char *words) {
    thud_error error = {0};
    assert_int_equal(thud_hull_create(given, count, NULL, &error).kind, THUD_SHAPE_NONE);
    assert_error(error, code, words);
    assert_int_equal(thud_hull_create(given, count, NULL, NULL).kind, THUD_SHAPE_NONE);
}

static void clouds_without_volume_are_refused(void **state) {
    (void)state;
    Chance chance = {5};
    const char *causes[] = {"one place", "one line", "flat"};
    for (uint32_t i = 0; i < 90; i++) {
        Transform place = {
            chance_vector(&chance, i % 2 ? 3000 : 0), chance_rotation(&chance), {i % 3 > 0, 0, i % 3 > 1}};
        scatter_in_box(&chance, &place, 20);
        assert_refused(points, 20, THUD_ERROR_ARGUMENT, causes[i % 3]);
    }
    assert_refused(points, 20, THUD_ERROR_ARGUMENT, "give them some thickness");
    assert_refused(points, 1, THUD_ERROR_ARGUMENT, "at least 4");
    assert_refused(NULL, 9, THUD_ERROR_ARGUMENT, "points is NULL");
    assert_refused(points, THUD_MAX_HULL_POINTS + 1, THUD_ERROR_LIMIT, "at most");
    points[7].y = NAN;
    assert_refused(points, 20, THUD_ERROR_ARGUMENT, "points[7]");
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    Chance chance = {6};
    enum { COUNT = 5000 };
    for (size_t i = 0; i < COUNT; i++) points[i] = chance_vector(&chance, 1);
    bool built = false;
    for (uint32_t call = 1; !built; call++) {
        Ledger ledger = {.refuse_from = call, .refuse_count = 1};
        thud_allocator allocator = ledger_allocator(&ledger);
        thud_error error = {0};
        Shape shape = thud_hull_create(points, COUNT, &allocator, &error);
        built = shape.geometry;
        assert_true(built == (ledger.refusals == 0));
        if (!built) assert_error(error, THUD_ERROR_MEMORY, "out of memory");
        thud_shape_release(&shape);
        assert_int_equal(ledger.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cloud_in_a_box_gives_six_faces),
        cmocka_unit_test(level_faces_are_exactly_level),
        cmocka_unit_test(awkward_clouds_give_sound_hulls_that_can_be_built_again),
        cmocka_unit_test(a_huge_ball_of_points_has_the_bulk_of_a_ball),
        cmocka_unit_test(memory_grows_no_faster_than_the_points),
        cmocka_unit_test(clouds_without_volume_are_refused),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
