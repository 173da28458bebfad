// Queries on one mesh or height field, against brute force over its triangles.
#include "support/reference.h"

enum { MOST_FACETS = 700, SIDE = 14, GRID_FACETS = 2 * SIDE * SIDE };

typedef struct Scene {
    thud_shape shape;
    thud_transform place;
    Facet facets[MOST_FACETS];
    size_t count;
} Scene;

static void place_scene(Scene *scene, const thud_vec3 *corners, Chance *chance) {
    scene->place = chance_transform(chance, 1);
    thud_aabb box = thud_shape_bounds(scene->shape, scene->place);
    scene->place.position = thud_sub(scene->place.position, thud_scale(thud_add(box.min, box.max), 0.45F));
    for (size_t i = 0; i < scene->count; i++) scene->facets[i] = placed_facet(scene->place, corners + 3 * i);
}

static void make_field(Scene *scene, Chance *chance) {
    float heights[(SIDE + 1) * (SIDE + 1)];
    thud_vec3 corners[3 * GRID_FACETS];
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++) heights[i] = chance_between(chance, -0.7F, 0.7F);
    for (int i = 0; i < 3 * GRID_FACETS; i++) {
        int x = i / 6 % SIDE + "001110"[i % 6] - '0', z = i / 6 / SIDE + "010101"[i % 6] - '0';
        corners[i] = thud_xyz((float)x * 0.5F, heights[z * (SIDE + 1) + x], (float)z * 0.75F);
    }
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights, def.columns = def.rows = SIDE + 1, def.spacing_x = 0.5F, def.spacing_z = 0.75F;
    scene->shape = thud_height_field_create(&def, NULL, NULL), scene->count = GRID_FACETS;
    place_scene(scene, corners, chance);
}

// A soup of any size, or every third time a rough height field.
static void make_scene(Scene *scene, int round, Chance *chance) {
    thud_vec3 corners[3 * MOST_FACETS];
    if (round % 3 == 2) {
        make_field(scene, chance);
        return;
    }
    scene->count = 1 + chance_below(chance, round % 3 ? MOST_FACETS : 40);
    chance_soup(chance, corners, scene->count, round % 3 ? 5 : 3);
    scene->shape = built_mesh(soup_def(corners, scene->count));
    place_scene(scene, corners, chance);
}

static double scene_ray(const Scene *scene, thud_ray ray, double margin) {
    double least = INFINITY;
    for (size_t i = 0; i < scene->count; i++)
        least = fmin(least, facet_ray(scene->facets[i], point_of(ray.origin), unit(point_of(ray.direction)), margin));
    return least <= ray.length ? least : INFINITY;
}

static void rays_match_brute_force(void **state) {
    (void)state;
    Chance chance = {1};
    Scene scene;
    int hits = 0;
    for (int round = 0; round < 24; round++) {
        make_scene(&scene, round, &chance);
        for (int i = 0; i < 150; i++) {
            thud_ray ray = {chance_vector(&chance, 6), {0, -1, 0}, i % 2 ? INFINITY : 7};
            if (i % 8) ray.direction = thud_sub(chance_vector(&chance, 3), ray.origin);
            thud_hit hit;
            bool found = thud_shape_cast_ray(scene.shape, scene.place, ray, &hit, NULL);
            assert_int_equal(thud_shape_cast_ray(scene.shape, scene.place, ray, NULL, NULL), found);
            assert_between(found ? hit.distance : INFINITY, scene_ray(&scene, ray, -2e-5) - 1e-3,
                           scene_ray(&scene, ray, 2e-5) + 1e-3);
            if (!found) continue;
            hits++;
            assert_near(facet_to_point(scene.facets[hit.triangle], point_of(hit.point)), 0, 2e-5);
            assert_near(fabs(dot(unit(facet_area(scene.facets[hit.triangle])), point_of(hit.normal))), 1, 1e-5);
            assert_true(thud_dot(hit.normal, ray.direction) < 0);
            assert_true(thud_dot(hit.normal, hit.smooth_normal) > 0);
        }
        thud_shape_release(&scene.shape);
    }
    assert_between(hits, 800, 3000);
}

enum { MOST_EDGES = 3 * 16 };

// A sphere or capsule as a segment and a radius, or a polyhedron as its edges and faces.
typedef struct Mover {
    Solid solid;
    Point ends[MOST_EDGES][2];
    Facet faces[MOST_EDGES / 3];
    size_t edge_count, face_count;
    double radius;
} Mover;

static Mover make_mover(Chance *chance) {
    Mover mover = {.solid = chance_solid(chance, 6), .edge_count = 1};
    // The reference knows only flat faces and round cores.
    while (mover.solid.shape.kind == THUD_SHAPE_CYLINDER) mover.solid = chance_solid(chance, 6);
    thud_shape shape = mover.solid.shape;
    thud_transform *place = &mover.solid.place;
    if (shape.kind == THUD_SHAPE_SPHERE || shape.kind == THUD_SHAPE_CAPSULE) {
        place->scale = thud_xyz(place->scale.x, -place->scale.x, place->scale.x);
        mover.radius = fabsf(place->scale.x) * shape.size.x / 2;
        for (int end = 0; end < 2; end++)
            mover.ends[0][end] = placed(*place, (Point){0, (end - 0.5) * (shape.size.y - shape.size.x), 0});
        return mover;
    }
    thud_triangle triangles[MOST_EDGES / 3];
    mover.face_count = thud_shape_triangles(shape, triangles, MOST_EDGES / 3), mover.edge_count = 3 * mover.face_count;
    for (size_t i = 0; i < mover.edge_count; i++) {
        Facet face = mover.faces[i / 3] = placed_facet(*place, triangles[i / 3].corners);
        mover.ends[i][0] = face.p[i % 3], mover.ends[i][1] = face.p[(i + 1) % 3];
    }
    return mover;
}

// Between the surfaces, or 1 if that is less. It is blind to a triangle that lies wholly inside a polyhedron.
static double scene_to_mover(const Scene *scene, const Mover *mover, Point shift) {
    double least = 1 + mover->radius;
    for (size_t i = 0; i < scene->count; i++) {
        Facet f = scene->facets[i];
        for (int k = 0; k < 3; k++) f.p[k] = minus(f.p[k], shift);
        Point centre = point_of(mover->solid.place.position);
        if (norm(minus(f.p[0], centre)) > 13 || facet_to_point(f, centre) > least + 2.3) continue;
        for (size_t e = 0; e < mover->edge_count; e++)
            least = fmin(least, facet_to_segment(f, mover->ends[e][0], mover->ends[e][1]));
        for (size_t e = 0; e < 3 * mover->face_count; e++)
            least = fmin(least, facet_to_segment(mover->faces[e / 3], f.p[e % 3], f.p[(e + 1) % 3]));
    }
    return least - mover->radius;
}

static void check_sweep(const Scene *scene, const Mover *mover, thud_vec3 travel, thud_hit hit, bool found) {
    Point direction = unit(point_of(travel));
    double end = found ? hit.distance : thud_length(travel), gone = 0;
    while (gone < end) {
        double gap = scene_to_mover(scene, mover, times(direction, gone));
        assert_true(gap > 0 || end - gone < 0.02 || (mover->radius > 0 && gap > -1e-4));
        gone += fmax(gap, 0.15);
    }
    if (!found) return;
    assert_near(scene_to_mover(scene, mover, times(direction, end)), 0, 1e-4);
    if (end > 0.02) assert_true(scene_to_mover(scene, mover, times(direction, end - 0.02)) > 0);
    assert_near(facet_to_point(scene->facets[hit.triangle], point_of(hit.point)), 0, 1e-4);
    assert_near(thud_length(hit.normal), 1, 1e-4);
    assert_true(thud_dot(hit.normal, travel) < 0);
}

static void sweeps_match_brute_force(void **state) {
    (void)state;
    Chance chance = {2};
    Scene scene;
    int hits = 0;
    for (int round = 0; round < 15; round++) {
        make_scene(&scene, round, &chance);
        for (int i = 0; i < 24; i++) {
            Mover mover = make_mover(&chance);
            Solid *solid = &mover.solid;
            thud_vec3 travel = thud_sub(chance_vector(&chance, 3), solid->place.position);
            thud_hit hit;
            bool found = thud_shape_sweep(scene.shape, scene.place, solid->shape, solid->place, travel, &hit, NULL);
            assert_int_equal(hit.started_inside,
                             thud_shape_overlap(scene.shape, scene.place, solid->shape, solid->place, NULL, NULL));
            if (!hit.started_inside) hits += found, check_sweep(&scene, &mover, travel, hit, found);
            thud_shape_release(&solid->shape);
        }
        thud_shape_release(&scene.shape);
    }
    assert_between(hits, 100, 300);
}

static void overlaps_and_closest_points_match_brute_force(void **state) {
    (void)state;
    Chance chance = {3};
    Scene scene;
    int overlapping = 0;
    for (int round = 0; round < 18; round++) {
        make_scene(&scene, round, &chance);
        for (int i = 0; i < 60; i++) {
            Mover mover = make_mover(&chance);
            thud_vec3 centre = mover.solid.place.position;
            thud_hit hit;
            double gap = scene_to_mover(&scene, &mover, (Point){0, 0, 0}), least = INFINITY;
            bool found = thud_shape_overlap(scene.shape, scene.place, mover.solid.shape, mover.solid.place, &hit, NULL);
            overlapping += found;
            if (gap <= 0 || mover.radius > 0) assert_int_equal(found, gap <= 0);
            if (found && gap > -mover.radius && mover.radius > 0) assert_near(hit.distance, gap, 2e-5);
            if (found) assert_between(solid_to_point(&mover.solid, hit.point, &chance), -10, 1e-4 - hit.distance);

            for (size_t k = 0; k < scene.count; k++)
                least = fmin(least, facet_to_point(scene.facets[k], point_of(centre)));
            assert_true(thud_shape_closest_point(scene.shape, scene.place, centre, INFINITY, &hit, NULL));
            assert_near(hit.distance, least, 2e-5);
            assert_near(facet_to_point(scene.facets[hit.triangle], point_of(hit.point)), 0, 2e-5);
            assert_vec3_near(thud_add(hit.point, thud_scale(hit.normal, hit.distance)), centre, 2e-5);
            assert_false(thud_shape_closest_point(scene.shape, scene.place, centre, hit.distance * 0.99F, NULL, NULL));
            thud_shape_release(&mover.solid.shape);
        }
        thud_shape_release(&scene.shape);
    }
    assert_between(overlapping, 100, 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_match_brute_force),
        cmocka_unit_test(sweeps_match_brute_force),
        cmocka_unit_test(overlaps_and_closest_points_match_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
