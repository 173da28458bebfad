// Manifolds between convex shapes and meshes.
#include "support/specimens.h"

#include "collision/manifold/points.h"
#include "shapes/mesh/mesh.h"

enum { ROUNDS = 3000 };

enum { MAX_CORNERS = 6 * 40 * 40 };

typedef struct Soup {
    Vec3 corners[MAX_CORNERS];
    size_t count;
} Soup;

static Soup soup;

// Wound at random.
static void add_quad(Chance *chance, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    Vec3 halves[2][3] = {{a, b, c}, {a, c, d}};
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t k = 0, flip = chance_below(chance, 2); k < 3; k++)
            soup.corners[soup.count++] = halves[i][flip ? 2 - k : k];
}

static Shape mesh_of_soup(void) {
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = soup.corners, def.vertex_count = soup.count, def.triangle_count = soup.count / 3;
    Shape shape = thud_mesh_create(&def, NULL, NULL);
    assert_non_null(shape.geometry);
    return shape;
}

static Vec3 hill_point(int column, int row, float cell, float height) {
    float x = (float)column * cell, z = (float)row * cell;
    return v3(x, height * thud_sin(x) * thud_cos(z), z);
}

static Shape hills(Chance *chance, int half_count, float cell, float height) {
    soup.count = 0;
    for (int i = -half_count; i < half_count; i++)
        for (int j = -half_count; j < half_count; j++)
            add_quad(chance, hill_point(i, j, cell, height), hill_point(i, j + 1, cell, height),
                     hill_point(i + 1, j + 1, cell, height), hill_point(i + 1, j, cell, height));
    return mesh_of_soup();
}

// A line of points in x and y, drawn out along z in strips.
static Shape profile(Chance *chance, const Vec3 *line, size_t count) {
    soup.count = 0;
    for (size_t i = 1; i < count; i++) {
        for (int strip = -4; strip < 4; strip++) {
            Vec3 near = v3(0, 0, 0.7F * (float)strip), far = v3(0, 0, 0.7F * (float)(strip + 1));
            add_quad(chance, v3_add(line[i - 1], near), v3_add(line[i - 1], far), v3_add(line[i], far),
                     v3_add(line[i], near));
        }
    }
    return mesh_of_soup();
}

// From the nearest of all the triangles.
static Separation soup_separation(const Transform *place, const Shape *b, const Transform *at) {
    Convex body = convex_from_shape(b, at, at->position);
    Transform moved = {v3_sub(place->position, at->position), place->rotation, place->scale};
    Separation least = {.distance = FLT_MAX}, found;
    for (size_t i = 0; i < soup.count; i += 3) {
        Vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = transform_point(&moved, soup.corners[i + k]);
        Convex triangle = convex_from_corners(corners, 3, 0);
        if (convex_separation(&triangle, &body, clamp_f(least.distance, 0, 1000), &found) &&
            found.distance < least.distance)
            least = found;
    }
    return least;
}

// Bodies are lowered onto rolling hills, crags and open edges until they are just in, or just short.
static void the_deepest_point_is_that_of_the_nearest_triangle(void **state) {
    (void)state;
    Chance chance = {1};
    for (uint32_t level = 0; level < ROUNDS / 50; level++) {
        Shape mesh = hills(&chance, 3, level % 2 ? 0.3F : 0.9F, level % 3 == 0 ? 0.05F : level % 3 == 1 ? 0.2F : 1.5F);
        for (uint32_t i = 0; i < 50; i++) {
            Shape b = specimen(&chance, i % SPECIMEN_KINDS);
            Transform place = {chance_vector(&chance, i % 7 ? 1 : 2000), chance_rotation(&chance),
                               specimen_scale(&chance)};
            Vec3 start = v3_add(chance_vector(&chance, 1.5F), v3(0, i % 2 ? 5 : -5, 0));
            Transform at = {transform_point(&place, start), chance_rotation(&chance), specimen_scale(&chance)};
            float wanted = i % 3 ? chance_between(&chance, -0.004F, -0.001F) : chance_between(&chance, 0.006F, 0.05F);
            Separation truth = soup_separation(&place, &b, &at);
            at.position = v3_add_scaled(at.position, truth.normal, wanted - truth.distance);
            truth = soup_separation(&place, &b, &at);
            Manifolds found = fresh_manifolds(mesh, place, b, at, i % 4 ? 0.02F : 0.3F);
            // A ridge may go unseen until it is touched, but nothing is ever nearer than the truth.
            assert_between(least_gap(&found), truth.distance + min_f(truth.distance, 0) - 0.003F,
                           truth.distance < 0 ? truth.distance + 0.002F : FLT_MAX);
            if (!found.count) assert_between(found.clearance, 0, truth.distance + 0.001F);
            Convex body = convex_from_shape(&b, &at, at.position);
            for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
                assert_near(v3_length(manifold->normal), 1, 1e-5);
                for (uint32_t k = 0; k < manifold->count; k++)
                    assert_between(distance_to_surface(&body, manifold->points[k]),
                                   manifold->separations[k] < 0 ? -0.02 : -0.3, 0.003);
            }
            thud_shape_release(&b);
        }
        thud_shape_release(&mesh);
    }
}

static Separation soup_separation_of_parts(const Transform *place, const Shape *b, const Transform *at) {
    const Compound *compound = shape_compound(b);
    Separation least = {.distance = FLT_MAX};
    for (const thud_part *part = compound->parts; part < compound->parts + compound->count; part++) {
        Transform part_at = part_transform(part, at);
        Separation separation = soup_separation(place, &part->shape, &part_at);
        if (separation.distance < least.distance) least = separation;
    }
    return least;
}

// An axis that kept one part clear must not hide the ground from the next, nor must a wide margin lose any leaves.
static void a_compound_is_as_near_to_a_fine_mesh_as_its_nearest_part(void **state) {
    (void)state;
    Chance chance = {14};
    for (uint32_t level = 0; level < 8; level++) {
        Shape mesh = hills(&chance, 12, level % 2 ? 0.1F : 0.25F, level % 4 < 2 ? 0.2F : 1);
        for (uint32_t i = 0; i < 30; i++) {
            Shape b = specimen_row(&chance, 2 + i % 5);
            Transform place = {chance_vector(&chance, i % 7 ? 1 : 2000), chance_rotation(&chance),
                               specimen_scale(&chance)};
            Vec3 start = v3_add(chance_vector(&chance, 0.5F), v3(0, i % 2 ? 6 : -6, 0));
            Transform at = {transform_point(&place, start),
                            quat_mul(place.rotation, thud_quat_about(v3(0, 1, 0), chance_between(&chance, 0, 7))),
                            v3_splat(1)};
            float wanted = i % 3 ? -0.002F : chance_between(&chance, 0.03F, 0.2F);
            Separation truth = soup_separation_of_parts(&place, &b, &at);
            at.position = v3_add_scaled(at.position, truth.normal, wanted - truth.distance);
            Manifolds found = fresh_manifolds(mesh, place, b, at, i % 4 ? 0.02F : 0.5F);
            assert_between(least_gap(&found), wanted - 0.004F, wanted < 0 ? 0 : FLT_MAX);
            if (!found.count) assert_between(found.clearance, 0, wanted + 0.001F);
            thud_shape_release(&b);
        }
        thud_shape_release(&mesh);
    }
}

// Its corners are on the mesh's, where several triangles hold each. One part alone must be reduced as well as many.
static void a_row_of_cubes_on_a_floor_is_held_at_its_four_corners(void **state) {
    (void)state;
    Shape mesh = hills(&(Chance){15}, 20, 0.25F, 0);
    thud_part parts[BLOCK];
    for (uint32_t count = 1; count <= BLOCK; count++) {
        float length = 0.5F * (float)count;
        for (uint32_t i = 0; i < count; i++)
            parts[i] =
                (thud_part){thud_box(0.5F, 0.5F, 0.5F), placed_at(0.5F * (float)i + 0.25F - length / 2, 0.25F, 0), 0};
        Shape row = thud_compound_create(parts, count, NULL, NULL);
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), row, placed_at(0, -0.001F, 0), 0.02F);
        assert_true(found.count == 1 && found.items[0].count == 4);
        Vec3 sum = v3_splat(0);
        for (uint32_t k = 0; k < 4; k++) {
            assert_vec3_near(v3_abs(found.items[0].points[k]), v3(length / 2, 0, 0.25F), 1e-5);
            assert_near(found.items[0].separations[k], -0.001, 1e-5);
            sum = v3_add(sum, found.items[0].points[k]);
        }
        assert_vec3_near(sum, v3_splat(0), 1e-4);
        thud_shape_release(&row);
    }
    thud_shape_release(&mesh);
}

// Its centre may lie behind the plane of a triangle that one of its corners is over.
static void a_long_body_that_passes_a_slope_is_not_in_it(void **state) {
    (void)state;
    Chance chance = {11};
    Transform place = placed_at(0, 0, 0);
    for (uint32_t level = 0; level < ROUNDS / 25; level++) {
        Shape mesh = hills(&chance, 3, chance_between(&chance, 0.6F, 1.4F), chance_between(&chance, 0.4F, 1));
        for (uint32_t i = 0; i < 500; i++) {
            float width = chance_between(&chance, 0.1F, 0.6F);
            Shape b = thud_box(width, chance_between(&chance, 1, 3), width);
            Transform at = {v3_add(chance_vector(&chance, 1), v3(0, 3.5F, 0)), chance_rotation(&chance), v3_splat(1)};
            float wanted = chance_between(&chance, 0.01F, 0.2F);
            Separation truth = soup_separation(&place, &b, &at);
            at.position = v3_add_scaled(at.position, truth.normal, wanted - truth.distance);
            Manifolds found = fresh_manifolds(mesh, place, b, at, 0.02F);
            assert_between(least_gap(&found), wanted - 0.003F, FLT_MAX);
        }
        thud_shape_release(&mesh);
    }
}

// Where it is just sunk into the plane y = 0: on its side, turned about the vertical.
static Transform resting_at(Chance *chance, const Shape *shape, float x, float z) {
    Quat lying = thud_quat_about(v3(0, 0, 1), shape->kind == THUD_SHAPE_HULL ? 0 : THUD_PI / 2);
    Transform at = {v3_splat(0), quat_mul(thud_quat_about(v3(0, 1, 0), chance_between(chance, 0, 7)), lying),
                    v3_splat(1)};
    Convex convex = convex_from_shape(shape, &at, v3_splat(0));
    at.position = v3(x, -convex_support(&convex, v3(0, -1, 0)).y - 0.0005F, z);
    return at;
}

static void a_flat_floor_is_one_upright_manifold_however_it_is_cut(void **state) {
    (void)state;
    Chance chance = {2};
    const float cells[] = {0.05F, 0.3F, 1, 50};
    const uint32_t points[SPECIMEN_KINDS] = {1, 2, 4, 1, 3, 2};
    for (uint32_t level = 0; level < COUNT_OF(cells); level++) {
        Shape mesh = hills(&chance, 20, cells[level], 0);
        for (uint32_t i = 0; i < 200; i++) {
            Shape b = specimen(&chance, i % SPECIMEN_KINDS);
            Vec3 spot = chance_vector(&chance, i % 3 ? 0.2F : 0);
            Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), b, resting_at(&chance, &b, spot.x, spot.z),
                                              i % 2 ? 0.02F : 0.3F);
            const Manifold *manifold = &found.items[0];
            assert_int_equal(found.count, 1);
            assert_vec3_near(manifold->normal, v3(0, 1, 0), 1e-4);
            assert_near(least_gap(&found), -0.0005, 2e-4);
            assert_between(manifold->count, points[i % SPECIMEN_KINDS],
                           i % SPECIMEN_KINDS == SPHERE ? 1 : MANIFOLD_POINTS);
            for (uint32_t k = 0; b.kind == THUD_SHAPE_BOX && k < 4; k++)
                assert_near(v3_length(manifold->points[k]), v3_length(b.size) / 2, cells[level] < 1 ? 0.1 : 0.001);
            thud_shape_release(&b);
        }
        thud_shape_release(&mesh);
    }
}

// The top of a block, a seam with a crack in it, and the brow of a slope.
static void nothing_level_or_lower_stands_in_the_way(void **state) {
    (void)state;
    Chance chance = {3};
    const Vec3 lines[][4] = {{{-3, 0, 0}, {0, 0, 0}, {0, -2, 0}, {3, -2, 0}},
                             {{-3, 0, 0}, {0, 0, 0}, {0.002F, -0.002F, 0}, {3, 0, 0}},
                             {{-3, 0, 0}, {-1, 0, 0}, {0, 0, 0}, {3, -1, 0}}};
    for (uint32_t level = 0; level < COUNT_OF(lines); level++) {
        Shape mesh = profile(&chance, lines[level], 4);
        for (uint32_t i = 0; i < 500; i++) {
            uint32_t kind = i % 4 == ROCK ? DRUM : i % 4;
            Shape b = specimen(&chance, kind);
            float x = chance_between(&chance, -1.2F, -0.02F);
            Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), b,
                                              resting_at(&chance, &b, x, chance_between(&chance, -1, 1)), 0.3F);
            assert_true(found.count > 0);
            // The slope may wait under what overhangs it, but faces away.
            for (uint32_t k = 0; k < found.count; k++)
                if (level < 2 || found.items[k].normal.x < 0.1F)
                    assert_vec3_near(found.items[k].normal, v3(0, 1, 0), level < 2 ? 0.002 : 0.01);
            thud_shape_release(&b);
        }
        thud_shape_release(&mesh);
    }
}

static void a_wall_or_ramp_is_seen_before_it_is_reached(void **state) {
    (void)state;
    Chance chance = {4};
    for (uint32_t i = 0; i < 200; i++) {
        float slope = i % 2 ? THUD_PI / 2 : 0.5F;
        Vec3 line[] = {{-3, 0, 0}, {0, 0, 0}, {3 * thud_cos(slope), 3 * thud_sin(slope), 0}};
        Vec3 normal = {-thud_sin(slope), thud_cos(slope), 0};
        Shape mesh = profile(&chance, line, 3), b = specimen(&chance, i % SPECIMEN_KINDS);
        Transform at = resting_at(&chance, &b, 0, chance_between(&chance, -1, 1));
        Convex convex = convex_from_shape(&b, &at, v3_splat(0));
        float way = chance_between(&chance, 0, 0.2F);
        at.position.x = v3_dot(normal, convex_support(&convex, v3_negate(normal))) / thud_sin(slope) - way;
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), b, at, 0.3F);
        assert_int_equal(found.count, 2);
        if (found.items[0].normal.y > 0.99F) found.items[0] = found.items[1];
        found.count = 1;
        assert_vec3_near(found.items[0].normal, normal, 1e-4);
        assert_between(least_gap(&found), way * thud_sin(slope) - 0.001F, way + 0.001F);
        thud_shape_release(&b), thud_shape_release(&mesh);
    }
}

static void a_sunken_body_leaves_by_the_side_that_its_centre_is_on(void **state) {
    (void)state;
    Chance chance = {5};
    Shape meshes[] = {hills(&chance, 10, 0.2F, 0), hills(&chance, 1, 30, 0)};
    for (uint32_t i = 0; i < 2 * ROUNDS; i++) {
        Shape b = specimen(&chance, i % 4 == ROCK ? DRUM : i % 4);
        Transform at = {v3_mul(chance_vector(&chance, 1), v3(1, 0.05F, 1)), chance_rotation(&chance), v3_splat(1)};
        if (b.kind == THUD_SHAPE_HULL) at.position.y = at.position.y < 0 ? -0.02F : 0.02F;
        Vec3 out = v3(0, at.position.y < 0 ? -1 : 1, 0);
        Convex convex = convex_from_shape(&b, &at, v3_splat(0));
        Manifolds found = fresh_manifolds(meshes[i / 4 % 2], placed_at(0, 0, 0), b, at, 0.02F);
        assert_int_equal(found.count, 1);
        assert_vec3_near(found.items[0].normal, out, 1e-4);
        float depth = v3_dot(out, convex_support(&convex, v3_negate(out)));
        assert_between(least_gap(&found), depth - 0.001F, depth / 2);
        thud_shape_release(&b);
    }
    thud_shape_release(&meshes[0]), thud_shape_release(&meshes[1]);
}

// The plane of the far slope passes over the plank's centre, though that is above the ground.
static void a_plank_that_has_sunk_into_a_crest_is_only_pushed_up(void **state) {
    (void)state;
    Chance chance = {12};
    for (uint32_t i = 0; i < 200; i++) {
        float fall = chance_between(&chance, 0.1F, 0.3F);
        Vec3 line[] = {{-2, 0, 0}, {0, 0, 0}, {2, -2 * fall, 0}};
        Shape mesh = profile(&chance, line, COUNT_OF(line));
        Transform at = placed_at(chance_between(&chance, -0.35F, -0.25F), chance_between(&chance, 0.002F, 0.01F), 0.3F);
        at.rotation = thud_quat_about(v3(0, 0, 1), chance_between(&chance, -0.08F, 0));
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), thud_box(0.9F, 0.045F, 0.2F), at, 0.02F);
        assert_true(found.count > 0);
        for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++)
            assert_true(manifold->normal.y > 0 || manifold_least(manifold) > -0.005F);
        thud_shape_release(&mesh);
    }
}

static void both_sides_of_a_thin_wall_push_back_a_rod_that_has_pierced_it(void **state) {
    (void)state;
    Chance chance = {13};
    Vec3 line[] = {{0, -2, 0}, {0, 2, 0}, {0.03F, 2, 0}, {0.03F, -2, 0}};
    Shape mesh = profile(&chance, line, COUNT_OF(line));
    for (uint32_t i = 0; i < 100; i++) {
        Transform at = placed_at(chance_between(&chance, -0.44F, -0.3F), chance_between(&chance, 1.9F, 1.97F), 0.3F);
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), thud_box(1, 0.05F, 0.05F), at, 0.02F);
        assert_true(found.count > 0);
        for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++)
            assert_between(manifold->normal.x, -1.001, 0.01);
    }
    thud_shape_release(&mesh);
}

static void a_plank_lies_across_a_ridge_on_two_points(void **state) {
    (void)state;
    Vec3 roof[] = {{-2, -2, 0}, {0, 0, 0}, {2, -2, 0}};
    Shape mesh = profile(&(Chance){6}, roof, 3);
    Manifolds found =
        fresh_manifolds(mesh, placed_at(0, 0, 0), thud_box(3, 0.1F, 1), placed_at(0.2F, 0.049F, 0.1F), 0.02F);
    assert_true(found.count == 1 && found.items[0].count == 2);
    assert_vec3_near(found.items[0].normal, v3(0, 1, 0), 1e-4);
    assert_near(fabsf(found.items[0].points[0].z - found.items[0].points[1].z), 1, 0.001);
    assert_near(least_gap(&found), -0.001, 1e-5);
    thud_shape_release(&mesh);
}

static void a_body_that_leans_over_a_ledge_is_not_in_its_top(void **state) {
    (void)state;
    Chance chance = {7};
    const Vec3 line[] = {{0, -2, 0}, {0, 0, 0}, {3, 0, 0}};
    Shape mesh = profile(&chance, line, 3), block = thud_box(3, 2, 6);
    Transform block_at = placed_at(1.5F, -1, 0);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Shape b = specimen(&chance, i % 2 ? BOX : ROCK);
        Transform at = placed_at(-1, chance_between(&chance, -0.3F, 0), 0);
        at.rotation = thud_quat_about(chance_vector(&chance, 1), chance_between(&chance, 0, 3));
        float gap = chance_between(&chance, 0.006F, 0.03F);
        bring_to_gap((PlacedShape){&block, &block_at}, &b, &at, gap);
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), b, at, 0.02F);
        assert_true(least_gap(&found) > -0.0051F);
        thud_shape_release(&b);
    }
    thud_shape_release(&mesh);
}

// With all its points on one edge, it would rock for ever.
static void a_rod_in_gentle_hills_is_held_on_both_its_edges(void **state) {
    (void)state;
    Chance chance = {9};
    Shape ground = hills(&chance, 10, 0.3F, 0.02F);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Transform place = placed_at(chance_between(&chance, -2, 2), 0, chance_between(&chance, -2, 2));
        place.position.y = 0.02F * thud_sin(place.position.x) * thud_cos(place.position.z) + 0.035F;
        place.rotation = thud_quat_about(v3(0, 1, 0), chance_between(&chance, 0, 6));
        Manifolds found = fresh_manifolds(ground, placed_at(0, 0, 0), thud_box(1, 0.08F, 0.08F), place, 0.02F);
        Aabb held = aabb_empty();
        for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++)
            for (uint32_t k = 0; k < manifold->count; k++)
                held = aabb_with_point(held, quat_unrotate(place.rotation, manifold->points[k]));
        assert_between(held.max.z - held.min.z, 0.02, 0.081);
    }
    thud_shape_release(&ground);
}

// It is then steeper than all the ground, and would drop onto the crest unseen.
static void a_plank_that_overhangs_a_crest_keeps_it_when_it_tilts_up(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Chance chance = {seed};
        float side = seed % 2 ? 1.F : -1.F;
        const Vec3 line[] = {{-2, min_f(0.06F * side, 0), 0}, {0, 0, 0}, {2, min_f(-0.06F * side, 0), 0}};
        Shape mesh = profile(&chance, line, 3);
        float slope = -0.03F - chance_between(&chance, 0, 0.004F);
        Transform at = placed_at(0, 0.026F + 0.5F * (-slope - 0.03F), 0.1F);
        at.rotation = thud_quat_about(v3(0, 0, side), slope);
        Manifolds found = fresh_manifolds(mesh, placed_at(0, 0, 0), thud_box(1, 0.05F, 0.05F), at, 0.02F);
        float nearest = FLT_MAX;
        for (const Manifold *manifold = found.items; manifold < found.items + found.count; manifold++)
            for (uint32_t k = 0; k < manifold->count; k++) nearest = min_f(nearest, fabsf(manifold->points[k].x));
        assert_near(nearest, 0, 0.002);
        thud_shape_release(&mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deepest_point_is_that_of_the_nearest_triangle),
        cmocka_unit_test(a_compound_is_as_near_to_a_fine_mesh_as_its_nearest_part),
        cmocka_unit_test(a_row_of_cubes_on_a_floor_is_held_at_its_four_corners),
        cmocka_unit_test(a_long_body_that_passes_a_slope_is_not_in_it),
        cmocka_unit_test(a_flat_floor_is_one_upright_manifold_however_it_is_cut),
        cmocka_unit_test(nothing_level_or_lower_stands_in_the_way),
        cmocka_unit_test(a_wall_or_ramp_is_seen_before_it_is_reached),
        cmocka_unit_test(a_sunken_body_leaves_by_the_side_that_its_centre_is_on),
        cmocka_unit_test(a_plank_that_has_sunk_into_a_crest_is_only_pushed_up),
        cmocka_unit_test(both_sides_of_a_thin_wall_push_back_a_rod_that_has_pierced_it),
        cmocka_unit_test(a_plank_lies_across_a_ridge_on_two_points),
        cmocka_unit_test(a_body_that_leans_over_a_ledge_is_not_in_its_top),
        cmocka_unit_test(a_rod_in_gentle_hills_is_held_on_both_its_edges),
        cmocka_unit_test(a_plank_that_overhangs_a_crest_keeps_it_when_it_tilts_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
