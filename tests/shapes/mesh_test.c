// Building meshes and height fields, and what hits on them report.
#include "support/ledger.h"
#include "support/reference.h"

#include <stdlib.h>

static const thud_vec3 CORNER[] = {{0, 0, 0}, {0, 0, 8}, {8, 0, 0}};

static thud_hit hit_from_above(thud_shape shape, thud_transform place, float x, float z) {
    thud_hit hit;
    thud_shape_cast_ray(shape, place, (thud_ray){{x, 50, z}, {0, -1, 0}, 100}, &hit, NULL);
    return hit;
}

static thud_error mesh_refusal(thud_mesh_def def) {
    thud_error error = {0};
    assert_int_equal(thud_mesh_create(&def, NULL, &error).kind, THUD_SHAPE_NONE);
    return error;
}

static void bad_meshes_are_refused_by_name(void **state) {
    (void)state;
    const thud_vec3 with_nan[] = {{0, 0, 0}, {0, NAN, 1}, {1, 0, 0}}, in_line[] = {{0, 0, 0}, {1, 1, 1}, {3, 3, 3}};
    const uint32_t indices[] = {0, 1, 3};
    thud_mesh_def def = soup_def(CORNER, 1);
    assert_error(mesh_refusal((thud_mesh_def){0}), THUD_ERROR_ARGUMENT, "thud_mesh_defaults");
    assert_error(mesh_refusal(soup_def(CORNER, 0)), THUD_ERROR_ARGUMENT, "at least one triangle");
    assert_error(mesh_refusal(soup_def(CORNER, THUD_MAX_TRIANGLES + 1)), THUD_ERROR_LIMIT, "at most");
    assert_error(mesh_refusal(soup_def(NULL, 1)), THUD_ERROR_ARGUMENT, "vertices is NULL");
    assert_error(mesh_refusal(soup_def(with_nan, 1)), THUD_ERROR_ARGUMENT, "vertices[1]");
    assert_error(mesh_refusal(soup_def(in_line, 1)), THUD_ERROR_ARGUMENT, "zero area");
    def.triangle_count = 2;
    assert_error(mesh_refusal(def), THUD_ERROR_ARGUMENT, "need 6");
    def = soup_def(CORNER, 1), def.indices = indices;
    assert_error(mesh_refusal(def), THUD_ERROR_ARGUMENT, "indices[2]");
    def = soup_def(CORNER, 1), def.normals = CORNER, def.normal_count = 2;
    assert_error(mesh_refusal(def), THUD_ERROR_ARGUMENT, "normals has 2");
    def.normals = with_nan, def.normal_count = 3;
    assert_error(mesh_refusal(def), THUD_ERROR_ARGUMENT, "normals[1]");
    def = soup_def(CORNER, 1), def.crease_angle = 60;
    assert_error(mesh_refusal(def), THUD_ERROR_ARGUMENT, "crease_angle");
    assert_int_equal(thud_mesh_create(NULL, NULL, NULL).kind, THUD_SHAPE_NONE);
}

static void triangles_keep_their_numbers_and_materials(void **state) {
    (void)state;
    const thud_vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {-0.0F, 0, 0}};
    const uint32_t indices[] = {0, 0, 1, 0, 1, 2, 2, 1, 4, 1, 2, 3}, materials[] = {5, 6, 7, 8};
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = vertices, def.vertex_count = 5, def.indices = indices, def.triangle_count = 4,
    def.materials = materials;
    thud_shape mesh = built_mesh(def);
    thud_hit first = hit_from_above(mesh, unmoved(), 0.2F, 0.2F), last = hit_from_above(mesh, unmoved(), 0.8F, 0.8F);
    assert_int_equal(first.triangle, 1);
    assert_int_equal(first.material, 6);
    assert_int_equal(last.triangle, 3);
    assert_int_equal(last.material, 8);
    assert_int_equal(last.part, -1);
    assert_vec3_near(last.normal, thud_xyz(0, 1, 0), 0);

    thud_triangle drawn[2] = {{.index = 99}, {.index = 99}};
    assert_int_equal(thud_shape_triangles(mesh, drawn, 1), 2);
    assert_int_equal(drawn[0].material, materials[drawn[0].index]);
    assert_int_equal(drawn[1].index, 99);
    thud_shape_release(&mesh);
}

static void given_normals_are_interpolated(void **state) {
    (void)state;
    const thud_vec3 normals[] = {{0, 5, 0}, {0, 0.8F, 0.6F}, {0.6F, 0.8F, 0}};
    thud_mesh_def def = soup_def(CORNER, 1);
    def.normals = normals, def.normal_count = 3;
    thud_shape mesh = built_mesh(def);
    thud_vec3 blend = thud_xyz(0.3F, 0.85F, 0.15F);
    thud_hit hit;
    assert_vec3_near(hit_from_above(mesh, unmoved(), 4, 2).smooth_normal, thud_normalize(blend), 1e-4);
    thud_shape_sweep(mesh, unmoved(), thud_sphere(0.1F), thud_transform_at(thud_xyz(4, -1, 2)), thud_xyz(0, 2, 0), &hit,
                     NULL);
    assert_vec3_near(hit.smooth_normal, thud_normalize(thud_scale(blend, -1)), 1e-4);
    thud_transform mirrored = {{0, 0, 0}, {0, 0, 0, 1}, {-2, 1, 1}};
    assert_vec3_near(hit_from_above(mesh, mirrored, -8, 2).smooth_normal,
                     thud_normalize(thud_xyz(-0.15F, 0.85F, 0.15F)), 1e-4);
    thud_shape_release(&mesh);
}

// Unwelded, and with every third triangle reversed.
static thud_shape mesh_drawn_from(thud_shape shape, float crease_angle) {
    static thud_triangle triangles[1000];
    static thud_vec3 corners[3000];
    size_t count = thud_shape_triangles(shape, triangles, 1000);
    for (size_t i = 0; i < 3 * count; i++) corners[i] = triangles[i / 3].corners[i / 3 % 3 ? i % 3 : 2 - i % 3];
    thud_mesh_def def = soup_def(corners, count);
    def.crease_angle = crease_angle;
    return built_mesh(def);
}

// The ball's own faces are up to 0.18 from round.
static void computed_normals_round_a_ball_and_keep_a_crease(void **state) {
    (void)state;
    Chance chance = {1};
    float usual = thud_mesh_defaults().crease_angle;
    thud_shape meshes[] = {mesh_drawn_from(thud_sphere(1), usual), mesh_drawn_from(thud_sphere(1), 0),
                           mesh_drawn_from(thud_box(2, 2, 2), usual), mesh_drawn_from(thud_box(2, 2, 2), 2)};
    for (int i = 0; i < 2000; i++) {
        thud_hit hit;
        assert_true(thud_shape_cast_ray(meshes[i % 4], unmoved(), (thud_ray){{0, 0, 0}, chance_vector(&chance, 1), 9},
                                        &hit, NULL));
        bool rounded_off = i % 4 == 0 || i % 4 == 3;
        assert_vec3_near(hit.smooth_normal, rounded_off ? thud_normalize(thud_scale(hit.point, -1)) : hit.normal,
                         i % 4 ? 1e-4 : 0.03);
    }
    for (int i = 0; i < 4; i++) thud_shape_release(&meshes[i]);
}

enum { COLUMNS = 11, ROWS = 6, CELLS = (COLUMNS - 1) * (ROWS - 1) };

static thud_height_field_def slope_def(float heights[COLUMNS * ROWS]) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) heights[row * COLUMNS + column] = (float)(column - row);
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights, def.columns = COLUMNS, def.rows = ROWS, def.spacing_x = 2, def.spacing_z = 4;
    return def;
}

static void a_height_field_has_cells_materials_and_holes(void **state) {
    (void)state;
    float heights[COLUMNS * ROWS];
    uint32_t materials[CELLS];
    bool holes[CELLS];
    size_t solid = 0;
    for (uint32_t i = 0; i < CELLS; i++)
        materials[i] = 100 + i, holes[i] = i % 7 == 3 || i % 10 > 7, solid += !holes[i];
    thud_height_field_def def = slope_def(heights);
    def.materials = materials, def.holes = holes;
    thud_shape field = thud_height_field_create(&def, NULL, NULL);
    for (int i = 0; i < 2 * CELLS; i++) {
        int column = i / 2 % (COLUMNS - 1), row = i / 2 / (COLUMNS - 1);
        float x = 2 * (float)column + (i % 2 ? 1.5F : 0.5F), z = 4 * (float)row + 2;
        thud_hit hit = hit_from_above(field, unmoved(), x, z);
        assert_int_equal(hit.triangle, holes[i / 2] ? -1 : i);
        if (holes[i / 2]) continue;
        assert_int_equal(hit.material, materials[i / 2]);
        assert_near(hit.point.y, x / 2 - z / 4, 1e-5);
        assert_vec3_near(hit.smooth_normal, thud_normalize(thud_xyz(-0.5F, 1, 0.25F)), 1e-5);
    }
    assert_int_equal(thud_shape_triangles(field, NULL, 0), 2 * solid);
    thud_shape_release(&field);
}

static thud_error field_refusal(thud_height_field_def def) {
    thud_error error = {0};
    assert_int_equal(thud_height_field_create(&def, NULL, &error).kind, THUD_SHAPE_NONE);
    return error;
}

static void bad_height_fields_are_refused_by_name(void **state) {
    (void)state;
    float heights[COLUMNS * ROWS];
    const bool hole = true;
    thud_height_field_def def = slope_def(heights);
    heights[7] = INFINITY;
    assert_error(field_refusal(def), THUD_ERROR_ARGUMENT, "heights[7]");
    def.rows = 1;
    assert_error(field_refusal(def), THUD_ERROR_ARGUMENT, "rows is 1");
    def.rows = def.columns = SIZE_MAX;
    assert_error(field_refusal(def), THUD_ERROR_LIMIT, "at most");
    def = slope_def(heights), def.spacing_z = -1;
    assert_error(field_refusal(def), THUD_ERROR_ARGUMENT, "spacing_z");
    def = slope_def(heights), def.heights = NULL;
    assert_error(field_refusal(def), THUD_ERROR_ARGUMENT, "heights is NULL");
    def = slope_def(heights), def.rows = def.columns = 2, def.holes = &hole;
    assert_error(field_refusal(def), THUD_ERROR_ARGUMENT, "holes");
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    Chance chance = {2};
    thud_vec3 corners[3 * 500];
    float heights[COLUMNS * ROWS];
    chance_soup(&chance, corners, 500, 9);
    thud_mesh_def mesh = soup_def(corners, 500);
    thud_height_field_def field = slope_def(heights);
    for (int kind = 0; kind < 2; kind++) {
        thud_shape shape = {0};
        for (uint32_t allowed = 0; shape.kind == THUD_SHAPE_NONE; allowed++) {
            Ledger ledger = {.refuse_from = allowed + 1, .refuse_count = LEDGER_ALL};
            thud_allocator allocator = ledger_allocator(&ledger);
            thud_error error = {0};
            shape = kind ? thud_height_field_create(&field, &allocator, &error)
                         : thud_mesh_create(&mesh, &allocator, &error);
            if (shape.kind == THUD_SHAPE_NONE) assert_error(error, THUD_ERROR_MEMORY, "out of memory");
            if (shape.kind != THUD_SHAPE_NONE) assert_true(allowed > 3);
            thud_shape_release(&(thud_shape){shape.kind, shape.size, shape.geometry});
            assert_int_equal(ledger.bytes, 0);
        }
    }
}

typedef enum Worst { IDENTICAL, NEARLY_IDENTICAL, ONE_EDGE, ONE_VERTEX, DOUBLING, WORST_KINDS } Worst;

static void set_worst_triangle(Worst kind, size_t index, size_t count, thud_vec3 corners[3], Chance *chance) {
    float share = (float)index / (float)count, next = (float)(index + 1) / (float)count;
    memcpy(corners, CORNER, sizeof CORNER);
    for (int k = 0; kind == NEARLY_IDENTICAL && k < 3; k++)
        corners[k] = thud_add(corners[k], chance_vector(chance, 1e-3F));
    for (int k = 0; kind == DOUBLING && k < 3; k++)
        corners[k] = thud_scale(corners[k], ldexpf(1 + share, (int)(index % 36) - 20));
    if (kind == ONE_EDGE) corners[2].y = -share;
    if (kind == ONE_VERTEX)
        corners[1] = thud_xyz(8 * share, 0, 8 - 8 * share), corners[2] = thud_xyz(8 * next, 0, 8 - 8 * next);
}

// Any stage that took quadratic time would keep this from ending.
static void the_worst_meshes_build_and_stay_small(void **state) {
    (void)state;
    Chance chance = {3};
    thud_vec3 *corners = malloc(3000000 * sizeof *corners);
    assert_non_null(corners);
    for (Worst kind = IDENTICAL; kind < WORST_KINDS; kind++) {
        size_t count = kind == IDENTICAL ? 1000000 : 100000;
        for (size_t i = 0; i < count; i++) set_worst_triangle(kind, i, count, corners + 3 * i, &chance);
        Ledger ledger = {0};
        thud_allocator allocator = ledger_allocator(&ledger);
        thud_mesh_def def = soup_def(corners, count);
        thud_shape mesh = thud_mesh_create(&def, &allocator, NULL);
        assert_between((double)ledger.bytes, 1, kind == IDENTICAL ? 2000 : 60.0 * (double)count);
        assert_near(hit_from_above(mesh, unmoved(), 1, 2).distance, 50, 2e-3);
        thud_shape_release(&mesh);
    }
    free(corners);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_meshes_are_refused_by_name),
        cmocka_unit_test(triangles_keep_their_numbers_and_materials),
        cmocka_unit_test(given_normals_are_interpolated),
        cmocka_unit_test(computed_normals_round_a_ball_and_keep_a_crease),
        cmocka_unit_test(a_height_field_has_cells_materials_and_holes),
        cmocka_unit_test(bad_height_fields_are_refused_by_name),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(the_worst_meshes_build_and_stay_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
