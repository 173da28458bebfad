// Convex decomposition, against solids whose distance from any point has a closed form.
#include "support/check.h"
#include "support/ledger.h"

enum { MAX_CORNERS = 3 * 4000 };

typedef struct Solid {
    thud_vec3 corners[MAX_CORNERS];
    size_t count;
    Chance chance;
} Solid;

static Solid solid;

// Wound at random.
static void add_triangle(thud_vec3 a, thud_vec3 b, thud_vec3 c) {
    bool flipped = chance_below(&solid.chance, 2);
    solid.corners[solid.count++] = a;
    solid.corners[solid.count++] = flipped ? c : b;
    solid.corners[solid.count++] = flipped ? b : c;
}

static void add_box(thud_vec3 centre, thud_vec3 size) {
    thud_triangle faces[12];
    thud_shape_triangles(thud_box(size.x, size.y, size.z), faces, 12);
    for (int i = 0; i < 12; i++)
        add_triangle(thud_add(centre, faces[i].corners[0]), thud_add(centre, faces[i].corners[1]),
                     thud_add(centre, faces[i].corners[2]));
}

static thud_vec3 torus_point(thud_quat turn, int around, int across) {
    float u = 2 * THUD_PI * (float)(around % 40) / 40, v = 2 * THUD_PI * (float)(across % 20) / 20,
          out = 1 + 0.3F * cosf(v);
    return thud_rotate(turn, thud_xyz(out * cosf(u), 0.3F * sinf(v), out * sinf(u)));
}

static void make_torus(thud_quat turn) {
    solid.count = 0;
    for (int i = 0; i < 40; i++) {
        for (int k = 0; k < 20; k++) {
            add_triangle(torus_point(turn, i, k), torus_point(turn, i + 1, k), torus_point(turn, i + 1, k + 1));
            add_triangle(torus_point(turn, i, k), torus_point(turn, i + 1, k + 1), torus_point(turn, i, k + 1));
        }
    }
}

// Its legs run into its top, as when a model is put together from boxes.
static void make_table(void) {
    solid.count = 0;
    add_box(thud_xyz(0, 0.75F, 0), thud_xyz(1.6F, 0.1F, 1));
    for (int i = 0; i < 4; i++)
        add_box(thud_xyz(i & 1 ? 0.7F : -0.7F, 0.375F, i & 2 ? 0.4F : -0.4F), thud_xyz(0.1F, 0.75F, 0.1F));
}

static thud_concave_def solid_def(void) {
    thud_concave_def def = thud_concave_defaults();
    def.vertices = solid.corners;
    def.vertex_count = solid.count;
    def.triangle_count = solid.count / 3;
    return def;
}

static float distance_to(thud_shape shape, thud_vec3 point) {
    thud_hit hit;
    assert_true(thud_shape_closest_point(shape, thud_transform_at(thud_xyz(0, 0, 0)), point, INFINITY, &hit, NULL));
    return hit.distance;
}

static void a_ring_is_followed_to_within_the_tolerance(void **state) {
    (void)state;
    Chance chance = {1};
    for (int round = 0; round < 3; round++) {
        thud_quat turn = thud_quat_about(chance_vector(&chance, 1), (float)round),
                  back = {-turn.x, -turn.y, -turn.z, turn.w};
        make_torus(turn);
        // A hole or two make no difference.
        solid.count -= 3 * (size_t)round;
        thud_concave_def def = solid_def();
        def.tolerance = 0.05F;
        thud_shape ring = thud_concave_create(&def, NULL, NULL);
        assert_between(thud_compound_parts(ring, NULL, 0), 6, 20);
        for (int i = 0; i < 1500; i++) {
            thud_vec3 point = chance_vector(&chance, 1.4F), own = thud_rotate(back, point);
            float truth = hypotf(hypotf(own.x, own.z) - 1, own.y) - 0.3F, found = distance_to(ring, point);
            assert_between(fmaxf(found, 0), fmaxf(truth, 0) - 1.3F * def.tolerance,
                           fmaxf(truth, 0) + 0.4F * def.tolerance);
        }
        thud_shape_release(&ring);
    }
}

static void a_table_of_boxes_comes_out_as_its_boxes(void **state) {
    (void)state;
    make_table();
    thud_concave_def def = solid_def();
    thud_shape table = thud_concave_create(&def, NULL, NULL);
    assert_int_equal(thud_compound_parts(table, NULL, 0), 5);
    thud_world *world = thud_world_create(NULL, NULL);
    thud_body_def body = thud_body_defaults();
    body.type = THUD_DYNAMIC;
    body.shape = table;
    assert_near(thud_body_get_mass(world, thud_body_create(world, &body)).mass, 1000 * (1.6 * 0.1 + 4 * 0.01 * 0.7),
                0.1);
    thud_world_destroy(world);
    thud_shape_release(&table);

    solid.count = 36;
    def = solid_def();
    table = thud_concave_create(&def, NULL, NULL);
    assert_int_equal(thud_compound_parts(table, NULL, 0), 1);
    thud_shape_release(&table);
}

static thud_vec3 lathe_point(const float profile[2], int side) {
    float angle = 2 * THUD_PI * (float)(side % 16) / 16;
    return thud_xyz(profile[0] * cosf(angle), profile[1], profile[0] * sinf(angle));
}

static void make_cup(float wall, float base, float height, float flare) {
    const float profile[][2] = {
        {0, 0}, {0.6F, 0}, {0.6F + flare, height}, {0.6F + flare - wall, height}, {0.6F - wall, base}, {0, base}};
    for (int i = 0; i < 5; i++) {
        for (int k = 0; k < 16; k++) {
            add_triangle(lathe_point(profile[i], k), lathe_point(profile[i + 1], k),
                         lathe_point(profile[i + 1], k + 1));
            add_triangle(lathe_point(profile[i], k), lathe_point(profile[i + 1], k + 1),
                         lathe_point(profile[i], k + 1));
        }
    }
}

// Cuts run along the flat faces of these, and meet on them.
static void no_part_of_a_cup_or_of_joined_boxes_is_left_out(void **state) {
    (void)state;
    Chance chance = {2};
    for (int round = 0; round < 6; round++) {
        solid.count = 0;
        if (round % 2 == 0)
            make_cup(chance_between(&chance, 0.02F, 0.15F), chance_between(&chance, 0.02F, 0.15F),
                     chance_between(&chance, 0.3F, 1), round % 4 ? chance_between(&chance, 0, 0.3F) : 0);
        for (int i = 0; i < 6 && round % 2; i++)
            add_box(chance_vector(&chance, 0.4F), thud_add(thud_xyz(0.5F, 0.5F, 0.5F), chance_vector(&chance, 0.45F)));
        thud_concave_def def = solid_def();
        def.tolerance = 0.02F;
        thud_shape shape = thud_concave_create(&def, NULL, NULL);
        for (const thud_vec3 *c = solid.corners; c < solid.corners + solid.count; c += 3) {
            assert_between(distance_to(shape, c[0]), -1, def.tolerance);
            assert_between(distance_to(shape, thud_scale(thud_add(thud_add(c[0], c[1]), c[2]), 1.0F / 3)), -1,
                           def.tolerance);
        }
        thud_shape_release(&shape);
    }
}

static void cutting_stops_at_the_most_parts_and_always_alike(void **state) {
    (void)state;
    make_torus((thud_quat){0, 0, 0, 1});
    thud_concave_def def = solid_def();
    def.max_parts = 4;
    thud_shape shapes[] = {thud_concave_create(&def, NULL, NULL), thud_concave_create(&def, NULL, NULL)};
    static thud_triangle triangles[2][600];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(thud_compound_parts(shapes[i], NULL, 0), 4);
        assert_between(thud_shape_triangles(shapes[i], triangles[i], 600), 16, 600);
        thud_shape_release(&shapes[i]);
    }
    assert_memory_equal(triangles[0], triangles[1], sizeof triangles[0]);
}

static thud_error refusal(thud_concave_def def) {
    thud_error error = {0};
    assert_int_equal(thud_concave_create(&def, NULL, &error).kind, THUD_SHAPE_NONE);
    return error;
}

static void bad_input_is_refused_with_its_cause(void **state) {
    (void)state;
    make_table();
    thud_concave_def def = solid_def();
    def.max_parts = 0;
    assert_error(refusal(def), THUD_ERROR_ARGUMENT, "max_parts is 0");
    def = solid_def();
    def.tolerance = -1;
    assert_error(refusal(def), THUD_ERROR_ARGUMENT, "tolerance");
    assert_error(refusal((thud_concave_def){0}), THUD_ERROR_ARGUMENT, "thud_concave_defaults");
    solid.count = 0;
    add_box(thud_xyz(0, 0, 0), thud_xyz(1, 1, 1));
    solid.count -= 6;
    assert_error(refusal(solid_def()), THUD_ERROR_ARGUMENT, "open mesh");
    solid.count = 6;
    assert_error(refusal(solid_def()), THUD_ERROR_ARGUMENT, "open mesh");
    solid.corners[1].x = NAN;
    assert_error(refusal(solid_def()), THUD_ERROR_ARGUMENT, "vertices[1]");
}

static void it_is_made_whole_or_not_at_all(void **state) {
    (void)state;
    solid.count = 0;
    add_box(thud_xyz(0, 0, 0), thud_xyz(2, 1, 1));
    add_box(thud_xyz(0.5F, 1, 0), thud_xyz(1, 1, 1));
    thud_concave_def def = solid_def();
    def.tolerance = 0.2F;
    thud_shape shape = {0};
    for (uint32_t allowed = 0; !shape.kind; allowed += 1 + allowed / 8) {
        Ledger ledger = {.refuse_from = allowed + 1, .refuse_count = 1};
        thud_allocator allocator = ledger_allocator(&ledger);
        thud_error error = {0};
        shape = thud_concave_create(&def, &allocator, &error);
        if (!shape.kind) assert_error(error, THUD_ERROR_MEMORY, "out of memory");
        if (shape.kind) assert_int_equal(thud_compound_parts(shape, NULL, 0), 2);
        thud_shape_release(&(thud_shape){shape.kind, shape.size, shape.geometry});
        assert_int_equal(ledger.bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_is_followed_to_within_the_tolerance),
        cmocka_unit_test(a_table_of_boxes_comes_out_as_its_boxes),
        cmocka_unit_test(no_part_of_a_cup_or_of_joined_boxes_is_left_out),
        cmocka_unit_test(cutting_stops_at_the_most_parts_and_always_alike),
        cmocka_unit_test(bad_input_is_refused_with_its_cause),
        cmocka_unit_test(it_is_made_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
