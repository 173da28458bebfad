// A batch of rays at a level must give the bits of single rays, which mesh_query_test.c compares with brute force.
#include "support/reference.h"

enum { TRIANGLES = 3000, CORNERS = 3 * TRIANGLES, RAYS = 151, BAD_RAY = 70, PLACES = 4 };

static thud_vec3 corners[CORNERS];

// Every other ray is aimed at a corner, where triangles tie. Some run along an axis, or have no length.
static void aim_rays(Chance *chance, thud_transform place, thud_ray *rays) {
    for (size_t i = 0; i < RAYS; i++) {
        thud_vec3 aim = i % 2 ? corners[57 * i] : chance_vector(chance, 5), origin = chance_vector(chance, 7);
        if (i % 7 == 0) origin = thud_xyz(aim.x, origin.y, aim.z);
        rays[i] = thud_ray_between(thud_transform_point(place, origin), thud_transform_point(place, aim));
        rays[i].length = i % 3 ? INFINITY : i % 5 ? 2 : -0.0F;
    }
    rays[BAD_RAY].length = -1;
}

static size_t check_batch(const thud_world *world, const thud_ray *rays, size_t count) {
    static thud_hit batch[RAYS];
    size_t found = thud_cast_rays(world, rays, count, NULL, batch), singles = 0;
    assert_int_equal(thud_cast_rays(world, rays, count, NULL, NULL), found);
    for (size_t i = 0; i < count; i++) {
        thud_hit hit;
        singles += thud_cast_ray(world, rays[i], NULL, &hit);
        assert_int_equal(batch[i].triangle, hit.triangle);
        assert_memory_equal(&batch[i], &hit, offsetof(thud_hit, failed));
        assert_int_equal(batch[i].failed, i == BAD_RAY);
    }
    assert_int_equal(found, singles);
    return found;
}

// Alone, and then with a dynamic and a static crate.
static void check_placed_level(thud_shape level, thud_transform place, thud_simd simd, const thud_ray *rays) {
    thud_world_def settings = thud_world_defaults();
    settings.simd = simd;
    thud_world *world = thud_world_create(&settings, NULL);
    thud_body_def def = thud_body_defaults(), crate = thud_body_defaults();
    def.shape = level, def.material = 3, def.user_data = 77;
    def.position = place.position, def.rotation = place.rotation, def.scale = place.scale;
    crate.shape = thud_box(4, 4, 4);
    assert_int_not_equal(thud_body_create(world, &def).id, 0);
    for (size_t count = 1; count < 20; count += 4) check_batch(world, rays + count, count);
    for (int others = 0; others < 3; others++) {
        assert_in_range(check_batch(world, rays, RAYS), RAYS / 4, RAYS - 9);
        crate.type = others ? THUD_STATIC : THUD_DYNAMIC;
        crate.position.x = others ? -4 : 4;
        thud_body_create(world, &crate);
    }
    thud_world_destroy(world);
}

static void check_level(Chance *chance, thud_mesh_def def) {
    thud_shape level = built_mesh(def);
    for (int round = 0; round < PLACES; round++) {
        thud_transform place = chance_transform(chance, 2);
        if (round < 2) place = round ? thud_transform_at(place.position) : unmoved();
        thud_ray rays[RAYS];
        aim_rays(chance, place, rays);
        for (thud_simd simd = THUD_SIMD_SCALAR; simd <= THUD_SIMD_SIMD128; simd++)
            if (thud_simd_supported(simd)) check_placed_level(level, place, simd, rays);
    }
    thud_shape_release(&level);
}

// Half the triangles shrink toward a point, to make a deep tree.
static void shrink_half(void) {
    for (size_t i = 0; i < CORNERS / 2; i++) corners[i] = thud_scale(corners[i], powf(0.94F, floorf((float)i / 30)));
}

static void in_a_deep_tree(void **state) {
    (void)state;
    Chance chance = {3};
    chance_soup(&chance, corners, TRIANGLES, 5);
    for (size_t i = 3; i < CORNERS; i += 6) corners[i] = corners[i - 1];
    shrink_half();
    check_level(&chance, soup_def(corners, TRIANGLES));
}

static void with_materials_and_smooth_normals(void **state) {
    (void)state;
    static thud_vec3 normals[CORNERS];
    static uint32_t materials[TRIANGLES];
    Chance chance = {4};
    chance_soup(&chance, corners, TRIANGLES, 5);
    for (size_t i = 0; i < CORNERS; i++) normals[i] = chance_vector(&chance, 1);
    for (size_t i = 0; i < TRIANGLES; i++) materials[i] = chance_below(&chance, 9);
    thud_mesh_def def = soup_def(corners, TRIANGLES);
    def.normals = normals, def.normal_count = CORNERS, def.materials = materials;
    check_level(&chance, def);
}

// Rounding puts some of these hits before their flat boxes, and a batch takes boxes in another order.
static void among_triangles_that_overlap_in_one_plane(void **state) {
    (void)state;
    Chance chance = {5};
    chance_soup(&chance, corners, TRIANGLES, 5);
    for (size_t i = 0; i < CORNERS; i++) corners[i] = thud_xyz(corners[i].x * 5, 0, corners[i].z * 5);
    check_level(&chance, soup_def(corners, TRIANGLES));
}

// A ray meets nearly every box, which is more than its stack in a batch holds.
static void in_a_thicket_of_slivers(void **state) {
    (void)state;
    Chance chance = {6};
    for (size_t i = 0; i < CORNERS; i += 3) {
        corners[i] = chance_vector(&chance, 6);
        corners[i + 1] = thud_sub(chance_vector(&chance, 2), corners[i]);
        corners[i + 2] = thud_add(corners[i], chance_vector(&chance, 0.01F));
    }
    shrink_half();
    check_level(&chance, soup_def(corners, TRIANGLES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_deep_tree),
        cmocka_unit_test(with_materials_and_smooth_normals),
        cmocka_unit_test(among_triangles_that_overlap_in_one_plane),
        cmocka_unit_test(in_a_thicket_of_slivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
