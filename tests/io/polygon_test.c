// A polygon's triangles cover it exactly once, whatever its shape, its plane and its first corner.
#include "models.h"

enum { GRID = 7, MAX_CORNERS = 512 };

typedef struct Outline {
    float x[MAX_CORNERS], y[MAX_CORNERS];
    int count;
} Outline;

static void add_corner(Outline *outline, float x, float y) {
    assert_true(outline->count < MAX_CORNERS);
    outline->x[outline->count] = x;
    outline->y[outline->count++] = y;
}

// Walks round a random tree of cells. Where cells of different branches meet, it runs along their common edge twice,
// and so it has every hard case: holes reached by bridges, repeated corners, and corners in line.
static void walk_cell(Chance *chance, bool taken[GRID][GRID], int x, int y, int entered, Outline *outline) {
    static const int STEP[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}}, CORNER[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    taken[x][y] = true;
    for (int k = entered < 0 ? 0 : 1; k < 4; k++) {
        int side = (k + (entered < 0 ? 0 : entered)) % 4, nx = x + STEP[side][0], ny = y + STEP[side][1];
        bool open = nx >= 0 && nx < GRID && ny >= 0 && ny < GRID && !taken[nx][ny];
        if (open && chance_below(chance, 10) < 6)
            walk_cell(chance, taken, nx, ny, (side + 2) % 4, outline);
        else
            add_corner(outline, (float)(x + CORNER[side][0]), (float)(y + CORNER[side][1]));
    }
}

static void make_star(Chance *chance, Outline *outline) {
    int count = 4 + (int)chance_below(chance, 30);
    for (int i = 0; i < count; i++) {
        float angle = 2 * THUD_PI * ((float)i + chance_between(chance, 0, 0.9F)) / (float)count,
              radius = chance_between(chance, 0.1F, 4);
        add_corner(outline, radius * cosf(angle), radius * sinf(angle));
    }
}

// The signed areas of any triangulation add up to the polygon's. So if the unsigned ones do too, none is turned over,
// and they neither overlap nor reach outside.
static void assert_cut_exactly(const Outline *outline, thud_quat rotation, int first, bool backwards) {
    static Text text;
    text.size = 0;
    double area = 0, covered = 0;
    for (int i = 0; i < outline->count; i++) {
        int next = (i + 1) % outline->count;
        area += (outline->x[i] * outline->y[next] - outline->x[next] * outline->y[i]) / 2;
        thud_vec3 v = thud_rotate(rotation, thud_xyz(outline->x[i], outline->y[i], 3));
        text_add(&text, "v %.9g %.9g %.9g\n", v.x, v.y, v.z);
    }
    text_add(&text, "f");
    for (int i = 0; i < outline->count; i++)
        text_add(&text, " %d", 1 + (first + (backwards ? outline->count - i : i)) % outline->count);
    thud_model *model = open_model(write_text("polygon.obj", text.bytes), NULL);
    const thud_node *node = thud_model_node(model, 1);
    assert_int_equal(node->mesh.triangle_count, outline->count - 2);
    for (size_t i = 0; i < 3 * node->mesh.triangle_count; i += 3) {
        thud_vec3 a = node_corner(node, i);
        covered +=
            thud_length(thud_cross(thud_sub(node_corner(node, i + 1), a), thud_sub(node_corner(node, i + 2), a))) / 2;
    }
    assert_near(covered, area, 1e-3);
    thud_model_destroy(model);
}

static void random_polygons_are_covered_exactly(void **state) {
    (void)state;
    Chance chance = {1};
    for (int i = 0; i < 600; i++) {
        Outline outline = {.count = 0};
        bool taken[GRID][GRID] = {{false}};
        if (i % 4)
            walk_cell(&chance, taken, GRID / 2, GRID / 2, -1, &outline);
        else
            make_star(&chance, &outline);
        thud_quat rotation = i % 3 ? chance_rotation(&chance) : (thud_quat){0, 0, 0, 1};
        assert_cut_exactly(&outline, rotation, (int)chance_below(&chance, (uint32_t)outline.count), i % 5 < 2);
    }
}

static void a_face_beyond_the_limit_is_refused(void **state) {
    (void)state;
    static Text text;
    text_add(&text, "v 0 0 0\nf");
    for (int i = 0; i <= THUD_MAX_FACE_CORNERS; i++) text_add(&text, " 1");
    assert_error(model_error(write_text("large.obj", text.bytes)), THUD_ERROR_LIMIT, "export it as triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_polygons_are_covered_exactly),
        cmocka_unit_test(a_face_beyond_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
