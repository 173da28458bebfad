// Where triangles meet, nothing leaks through and nothing catches: however the mesh was exported, and wherever it is.
#include "support/reference.h"

enum { MOST_CORNERS = 12000 };

typedef struct Soup {
    thud_vec3 corners[MOST_CORNERS];
    size_t count;
} Soup;

static void add_either_way(Soup *soup, Point a, Point b, Point c, Chance *chance) {
    bool reversed = chance_below(chance, 2);
    soup->corners[soup->count++] = rounded(a);
    soup->corners[soup->count++] = rounded(reversed ? c : b);
    soup->corners[soup->count++] = rounded(reversed ? b : c);
}

// Cuts a triangle up without regard to its neighbours, which leaves T-junctions, slivers, repeats and empty triangles.
static void add_exported(Soup *soup, Facet f, Chance *chance) {
    uint32_t first = chance_below(chance, 3), style = chance_below(chance, 5);
    Point a = f.p[first], b = f.p[(first + 1) % 3], c = f.p[(first + 2) % 3];
    Point cut = along(a, minus(b, a), style == 0 ? 0.003 : chance_between(chance, 0.2F, 0.8F));
    if (style < 3) add_either_way(soup, a, cut, c, chance), add_either_way(soup, cut, b, c, chance);
    if (style == 2) add_either_way(soup, a, cut, b, chance), add_either_way(soup, a, a, c, chance);
    for (uint32_t copy = 3; copy <= style; copy++) add_either_way(soup, a, b, c, chance);
}

// The drawing of a capsule: closed, convex, and with up to 24 triangles at a vertex.
static void make_shell(Soup *soup, thud_transform baked, bool exported, Chance *chance) {
    static thud_triangle triangles[1000];
    size_t count = thud_shape_triangles(thud_capsule(4, 12), triangles, 1000);
    soup->count = 0;
    for (size_t i = 0; i < count; i++) {
        Facet f = placed_facet(baked, triangles[i].corners);
        if (exported)
            add_exported(soup, f, chance);
        else
            add_either_way(soup, f.p[0], f.p[1], f.p[2], chance);
    }
}

static void rays_never_leak_from_a_closed_shell(void **state) {
    (void)state;
    Chance chance = {1};
    static Soup soup;
    for (int round = 0; round < 24; round++) {
        thud_transform baked = chance_transform(&chance, round % 4 == 1 ? 8000.0F : 1.0F);
        thud_transform place = chance_transform(&chance, round % 4 == 2 ? 8000.0F : 1.0F);
        if (round < 2) baked = place = unmoved();
        make_shell(&soup, baked, round % 3 > 0, &chance);
        thud_shape shell = built_mesh(soup_def(soup.corners, soup.count / 3));
        for (size_t i = 0; i < 2 * soup.count; i++) {
            Point corner = point_of(soup.corners[i / 2]), next = point_of(soup.corners[i / 6 * 3 + (i / 2 + 1) % 3]);
            Point aim = placed(place, along(corner, minus(next, corner), i % 2 ? chance_between(&chance, 0, 1) : 0));
            thud_vec3 origin =
                rounded(placed(place, placed(baked, point_of(chance_vector(&chance, i % 5 ? 2.0F : 0.0F)))));
            thud_ray ray = {origin, rounded(minus(aim, point_of(origin))), INFINITY};
            thud_hit hit;
            assert_true(thud_shape_cast_ray(shell, place, ray, &hit, NULL));
            assert_near(hit.distance, thud_length(ray.direction), 0.03);
        }
        thud_shape_release(&shell);
    }
}

// Ten metres square about the origin, at y = 0.
static thud_shape exported_floor(Chance *chance) {
    static Soup soup;
    soup.count = 0;
    for (int row = -5; row < 5; row++) {
        for (int column = -5; column < 5; column++) {
            double x = column, z = row;
            add_exported(&soup, (Facet){{{x, 0, z}, {x, 0, z + 1}, {x + 1, 0, z}}}, chance);
            add_exported(&soup, (Facet){{{x + 1, 0, z + 1}, {x + 1, 0, z}, {x, 0, z + 1}}}, chance);
        }
    }
    return built_mesh(soup_def(soup.corners, soup.count / 3));
}

// Moves the solid along the normal until it is `gap` above the plane through the origin.
static void set_down(Solid *solid, thud_vec3 normal, double gap) {
    double height = -solid_extent(solid, times(point_of(normal), -1));
    solid->place.position = rounded(along(point_of(solid->place.position), point_of(normal), gap - height));
}

static void nothing_catches_on_a_flat_floor(void **state) {
    (void)state;
    Chance chance = {2};
    thud_shape floor = exported_floor(&chance);
    for (int i = 0; i < 600; i++) {
        thud_transform place = chance_transform(&chance, 0);
        Solid solid = chance_solid(&chance, 0.3F);
        thud_vec3 up = thud_rotate(place.rotation, thud_xyz(0, i % 2 ? 1.0F : -1.0F, 0));
        thud_vec3 slide = thud_normalize(thud_cross(up, chance_vector(&chance, 1)));
        thud_hit hit;
        place.scale = thud_scale(place.scale, 2);
        set_down(&solid, up, 0);
        assert_false(thud_shape_sweep(floor, place, solid.shape, solid.place, slide, &hit, NULL));

        set_down(&solid, up, 0.01);
        assert_true(thud_shape_sweep(floor, place, solid.shape, solid.place, thud_sub(slide, thud_scale(up, 0.02F)),
                                     &hit, NULL));
        assert_near(hit.distance, 0.5, 0.005);
        assert_vec3_near(hit.normal, up, 0.01);

        set_down(&solid, up, -0.02);
        assert_true(thud_shape_overlap(floor, place, solid.shape, solid.place, &hit, NULL));
        assert_near(hit.distance, -0.02, 1e-4);
        assert_vec3_near(hit.normal, up, 0.01);
        thud_shape_release(&solid.shape);
    }
    thud_shape_release(&floor);
}

// The shortest way out of any one triangle is sideways, so only the edge flags can say that it is up.
static void a_post_in_a_floor_leaves_upwards_but_at_the_rim(void **state) {
    (void)state;
    Chance chance = {3};
    thud_shape floor = exported_floor(&chance), post = thud_box(0.02F, 4, 0.02F);
    thud_hit hit;
    for (int i = 0; i < 2000; i++) {
        thud_vec3 at = chance_vector(&chance, 4.5F);
        at.y = 0.5F;
        assert_true(thud_shape_overlap(floor, unmoved(), post, thud_transform_at(at), &hit, NULL));
        assert_near(hit.distance, -1.5, 1e-5);
        assert_vec3_near(hit.normal, thud_xyz(0, 1, 0), 1e-5);
    }
    assert_true(thud_shape_sweep(floor, unmoved(), post, thud_transform_at(thud_xyz(7, 0, 0.3F)), thud_xyz(-4, 0, 0),
                                 &hit, NULL));
    assert_near(hit.distance, 1.99, 1e-4);
    assert_vec3_near(hit.normal, thud_xyz(1, 0, 0), 1e-4);
    thud_shape_release(&floor);
}

// Lowered until it touches and then 5 mm more, a solid is at most 5 mm deep, and its way out is back.
static void a_shallow_overlap_with_terrain_is_shallow(void **state) {
    (void)state;
    static float heights[41 * 41];
    for (int row = 0; row < 41; row++)
        for (int column = 0; column < 41; column++)
            heights[41 * row + column] = 0.25F * sinf(0.2F * (float)column) * sinf(0.3F * (float)row);
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights;
    def.rows = def.columns = 41;
    def.spacing_x = def.spacing_z = 0.5F;
    thud_shape land = thud_height_field_create(&def, NULL, NULL);
    Chance chance = {5};
    for (int i = 0; i < 1500; i++) {
        Solid solid = chance_solid(&chance, 7);
        float side = i % 2 ? 1 : -1;
        solid.place.position = thud_xyz(solid.place.position.x + 10, 4 * side, solid.place.position.z + 10);
        thud_hit hit;
        assert_true(thud_shape_sweep(land, unmoved(), solid.shape, solid.place, thud_xyz(0, -8 * side, 0), &hit, NULL));
        solid.place.position.y -= side * (hit.distance + 0.005F);
        assert_true(thud_shape_overlap(land, unmoved(), solid.shape, solid.place, &hit, NULL));
        assert_between(hit.distance, -0.006, -0.002);
        assert_between(side * hit.normal.y, 0.8, 1.001);
        thud_shape_release(&solid.shape);
    }
    thud_shape_release(&land);
}

static void a_sweep_from_touch_is_free_however_far_out(void **state) {
    (void)state;
    static const thud_vec3 corners[] = {{-9, 0.5F, -9}, {-9, 0.5F, 30}, {30, 0.5F, -9}};
    thud_shape floors[] = {thud_box(10, 1, 10), thud_plane(), built_mesh(soup_def(corners, 1))};
    const thud_shape movers[] = {thud_sphere(0.3F), thud_box(0.5F, 0.5F, 0.5F), thud_cylinder(0.3F, 1),
                                 thud_capsule(0.3F, 1)};
    Chance chance = {6};
    for (int i = 0; i < 1200; i++) {
        thud_transform at = thud_transform_at(chance_vector(&chance, i % 5 ? 1000 : 20000));
        at.rotation = chance_rotation(&chance);
        thud_transform start = thud_transform_at(thud_transform_point(at, thud_xyz(0, 3, 0)));
        thud_vec3 down = thud_rotate(at.rotation, thud_xyz(0, -1, 0));
        thud_shape floor = floors[i % 3], mover = movers[i % 4];
        thud_hit hit;
        assert_true(thud_shape_sweep(floor, at, mover, start, thud_scale(down, 6), &hit, NULL));
        start.position = thud_add(start.position, thud_scale(down, hit.distance));
        thud_vec3 along_floor = thud_normalize(thud_cross(hit.normal, chance_vector(&chance, 1)));
        assert_false(thud_shape_sweep(floor, at, mover, start, along_floor, NULL, NULL));
        assert_false(thud_shape_sweep(floor, at, mover, start, hit.normal, NULL, NULL));
        assert_true(thud_shape_sweep(floor, at, mover, start, down, NULL, NULL));
    }
    thud_shape_release(&floors[2]);
}

static void no_size_or_speed_tunnels(void **state) {
    (void)state;
    Chance chance = {4};
    static Soup soup;
    for (int round = 0; round < 6; round++) {
        thud_transform baked = chance_transform(&chance, round % 2 ? 5000.0F : 1.0F);
        if (round > 3) baked.scale = thud_scale(baked.scale, 500);
        make_shell(&soup, baked, true, &chance);
        thud_shape shell = built_mesh(soup_def(soup.corners, soup.count / 3));
        for (size_t i = 0; i < soup.count; i += 5) {
            float size = i % 2 ? 0.001F : 0.3F;
            const thud_shape movers[] = {thud_sphere(size), thud_capsule(size, 4 * size), thud_box(size, size, size)};
            thud_vec3 path = thud_sub(soup.corners[i], baked.position);
            thud_hit hit;
            assert_true(thud_shape_sweep(shell, unmoved(), movers[i % 3], thud_transform_at(baked.position),
                                         thud_scale(path, 100), &hit, NULL));
            assert_between(hit.distance, thud_length(path) * 0.99 - 10 * size, thud_length(path) + 0.01);
        }
        thud_shape_release(&shell);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_never_leak_from_a_closed_shell),
        cmocka_unit_test(nothing_catches_on_a_flat_floor),
        cmocka_unit_test(a_post_in_a_floor_leaves_upwards_but_at_the_rim),
        cmocka_unit_test(a_shallow_overlap_with_terrain_is_shallow),
        cmocka_unit_test(a_sweep_from_touch_is_free_however_far_out),
        cmocka_unit_test(no_size_or_speed_tunnels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
