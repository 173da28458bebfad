#include "support/specimens.h"

#include "shapes/mass.h"

static void assert_inertia(Symmetric got, double xx, double yy, double zz) {
    assert_near(got.xx, xx, 1e-5 * xx);
    assert_near(got.yy, yy, 1e-5 * yy);
    assert_near(got.zz, zz, 1e-5 * zz);
    assert_near(fabsf(got.xy) + fabsf(got.xz) + fabsf(got.yz), 0, 1e-6 * xx);
}

static void simple_shapes_match_the_textbook(void **state) {
    (void)state;
    Shape box = thud_box(1, 2, 3), ball = thud_sphere(2), capsule = thud_capsule(1, 6);
    MassProperties bulk = shape_mass_properties(&box, v3(2, -1, 2));
    assert_near(bulk.volume, 24, 1e-5);
    assert_inertia(bulk.inertia, 40 / 12.0, 40 / 12.0, 8 / 12.0);
    assert_near(bulk.inner_radius, 1, 1e-6);
    assert_near(bulk.outer_radius, sqrt(11), 1e-6);

    bulk = shape_mass_properties(&ball, v3_splat(1));
    assert_near(bulk.volume, 32 * THUD_PI / 3, 1e-4);
    assert_inertia(bulk.inertia, 1.6, 1.6, 1.6);
    assert_true(bulk.rotation_radius == 0 && bulk.inner_radius == 2 && bulk.outer_radius == 2);
    assert_inertia(shape_mass_properties(&ball, v3(0.5F, 1, 1.5F)).inertia, 13 / 5.0, 10 / 5.0, 5 / 5.0);

    // Three quarters of it is the tube, which is 4 long.
    bulk = shape_mass_properties(&capsule, v3_splat(1));
    double across = 0.75 * (16 / 12.0 + 1 / 4.0) + 0.25 * (2 / 5.0 + 16 / 4.0 + 3 * 4 / 8.0);
    assert_near(bulk.volume, 16 * THUD_PI / 3, 1e-4);
    assert_inertia(bulk.inertia, across, 0.75 / 2 + 0.25 * 2 / 5, across);
    assert_true(bulk.rotation_radius == 2 && bulk.inner_radius == 1 && bulk.outer_radius == 3);

    // Stretched along x, its ends are ellipses with semi-axes of 6 and 3.
    Shape cylinder = thud_cylinder(3, 8);
    bulk = shape_mass_properties(&cylinder, v3(2, 1, 1));
    assert_near(bulk.volume, 144 * THUD_PI, 1e-3);
    assert_inertia(bulk.inertia, 9 / 4.0 + 64 / 12.0, 45 / 4.0, 36 / 4.0 + 64 / 12.0);
    bulk = shape_mass_properties(&cylinder, v3_splat(1));
    assert_near(bulk.inner_radius, 3, 1e-6);
    assert_near(bulk.outer_radius, 5, 1e-6);
}

static void a_wedge_is_the_same_far_from_its_origin(void **state) {
    (void)state;
    for (int far = 0; far <= 8192; far += 8192) {
        Vec3 points[] = {{0, 0, 0}, {3, 0, 0}, {0, 6, 0}, {0, 0, 1}, {3, 0, 1}, {0, 6, 1}};
        for (size_t i = 0; i < COUNT_OF(points); i++) points[i] = v3_add(points[i], v3_splat((float)far));
        Shape wedge = thud_hull_create(points, COUNT_OF(points), NULL, NULL);
        MassProperties bulk = shape_mass_properties(&wedge, v3(-1, 1, 1));
        assert_near(bulk.volume, 9, 1e-5);
        assert_vec3_near(bulk.centre, v3(-1 - (float)far, 2 + (float)far, 0.5F + (float)far), 1e-6);
        assert_near(bulk.inertia.zz, (9 + 36) / 18.0, 1e-5);
        assert_near(bulk.inertia.xy, -3 * 6 / 36.0, 1e-5);
        assert_near(bulk.inner_radius, 0.5, 1e-5);
        thud_shape_release(&wedge);
    }
}

// Sums over a lattice of points, each tried against every part.
static MassProperties sampled_bulk(const Shape *compound, Vec3 scale, Vec3 about) {
    enum { SIDE = 24 };
    double volume = 0, sums[9] = {0};
    MassProperties bulk = {0};
    Chance chance = {9};
    for (uint32_t k = 0; k < shape_compound(compound)->count; k++) {
        const thud_part *part = &shape_compound(compound)->parts[k];
        Convex convex = convex_from_shape(&part->shape, &part->transform, v3_splat(0));
        Aabb box = convex_bounds(&convex);
        Vec3 cell = v3_scale(aabb_half(box), 2.0F / SIDE);
        double share = fabsf(cell.x * cell.y * cell.z * scale.x * scale.y * scale.z);
        for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
            int column = i % SIDE, row = i / SIDE % SIDE, layer = i / SIDE / SIDE;
            Vec3 at =
                v3_add(v3((float)column + 0.5F, (float)row + 0.5F, (float)layer + 0.5F), chance_vector(&chance, 0.5F));
            Vec3 p = v3_add(box.min, v3_mul(at, cell));
            if (distance_to_surface(&convex, p) > 0) continue;
            p = v3_sub(v3_mul(p, scale), about);
            float terms[9] = {
                p.x,        p.y,        p.z,       p.y * p.y + p.z * p.z, p.x * p.x + p.z * p.z, p.x * p.x + p.y * p.y,
                -p.x * p.y, -p.x * p.z, -p.y * p.z};
            for (int j = 0; j < 9; j++) sums[j] += share * terms[j];
            volume += share, bulk.outer_radius = max_f(bulk.outer_radius, v3_length(p));
        }
    }
    float means[9];
    for (int j = 0; j < 9; j++) means[j] = (float)(sums[j] / volume);
    bulk.volume = (float)volume, bulk.centre = v3_add(about, v3(means[0], means[1], means[2]));
    bulk.inertia = (Symmetric){means[3], means[4], means[5], means[6], means[7], means[8]};
    return bulk;
}

static void compounds_match_a_sum_over_points(void **state) {
    (void)state;
    Chance chance = {1};
    for (uint32_t i = 0; i < 4; i++) {
        thud_part parts[4] = {0};
        for (uint32_t k = 0; k < COUNT_OF(parts); k++) {
            parts[k].shape = specimen(&chance, k);
            parts[k].transform.position = chance_vector(&chance, 0.7F);
            parts[k].transform.rotation = i % 2 ? chance_rotation(&chance) : quat_identity();
            parts[k].transform.scale = specimen_scale(&chance);
        }
        Shape compound = thud_compound_create(parts, COUNT_OF(parts), NULL, NULL);
        Vec3 scale = i % 2 ? v3(-1.5F, 1.5F, 1.5F) : v3(0.5F, -1, 2);
        MassProperties exact = shape_mass_properties(&compound, scale),
                       sampled = sampled_bulk(&compound, scale, exact.centre);
        float size = exact.inertia.xx + exact.inertia.yy + exact.inertia.zz;
        assert_near(sampled.volume / exact.volume, 1, 0.01);
        assert_vec3_near(sampled.centre, exact.centre, 0.01);
        for (int axis = 0; axis < 3; axis++) {
            Vec3 spin = v3(axis == 0, axis == 1, axis == 2);
            assert_vec3_near(symmetric_apply(&sampled.inertia, spin), symmetric_apply(&exact.inertia, spin),
                             0.005F * size);
        }
        assert_between(exact.outer_radius, sampled.outer_radius, 1.5 * sampled.outer_radius);
        thud_shape_release(&compound), thud_shape_release(&parts[ROCK].shape);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_shapes_match_the_textbook),
        cmocka_unit_test(a_wedge_is_the_same_far_from_its_origin),
        cmocka_unit_test(compounds_match_a_sum_over_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
