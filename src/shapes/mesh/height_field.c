// Height fields. Only the heights and edge flags are kept, and a leaf of the tree is a tile of cells.
#include "shapes/mesh/height_field.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "math/double_vector.h"
#include "shapes/mesh/bvh.h"

// The column and row, within a cell, of each corner of its two triangles. Both face up. Edge 1 is the diagonal.
static const uint8_t CELL_CORNERS[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 1}, {1, 0}, {0, 1}}};

typedef struct FieldCell {
    uint32_t column, row;
} FieldCell;

static FieldCell cell_of(const Mesh *field, uint32_t id) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a field has at least two columns.
    return (FieldCell){id / 2 % (field->columns - 1), id / 2 / (field->columns - 1)};
}

static inline Vec3 field_sample(const Mesh *field, uint32_t column, uint32_t row) {
    return v3((float)column * field->spacing_x, field->heights[row * field->columns + column],
              (float)row * field->spacing_z);
}

void field_corners(const Mesh *field, uint32_t id, Vec3 corners[3]) {
    FieldCell cell = cell_of(field, id);
    for (int k = 0; k < 3; k++)
        corners[k] =
            field_sample(field, cell.column + CELL_CORNERS[id % 2][k][0], cell.row + CELL_CORNERS[id % 2][k][1]);
}

// By central differences, or one-sided ones at the border.
void field_normals(const Mesh *field, uint32_t id, Vec3 normals[3]) {
    FieldCell cell = cell_of(field, id);
    for (int k = 0; k < 3; k++) {
        uint32_t column = cell.column + CELL_CORNERS[id % 2][k][0], row = cell.row + CELL_CORNERS[id % 2][k][1];
        Vec3 along_x = v3_sub(field_sample(field, column + (column + 1 < field->columns), row),
                              field_sample(field, column - (column > 0), row));
        Vec3 along_z = v3_sub(field_sample(field, column, row + (row + 1 < field->rows)),
                              field_sample(field, column, row - (row > 0)));
        normals[k] = v3_normalize_or(v3_cross(along_z, along_x), v3(0, 1, 0));
    }
}

static inline void set_tile_corner(TriangleBlock *tile, uint32_t slot, int k, Vec3 point) {
    tile->corners[k][0][slot] = point.x;
    tile->corners[k][1][slot] = point.y;
    tile->corners[k][2][slot] = point.z;
}

void field_tile(const Mesh *field, uint32_t first, TriangleBlock *tile) {
    FieldCell start = cell_of(field, first);
    uint32_t end_column = min_u32(start.column + TILE_COLUMNS, field->columns - 1), count = 0;
    uint32_t end_row = min_u32(start.row + TILE_ROWS, field->rows - 1);
    for (uint32_t row = start.row; row < end_row; row++) {
        for (uint32_t column = start.column; column < end_column; column++) {
            uint32_t id = 2 * (row * (field->columns - 1) + column);
            if (field->edges[id] == FIELD_HOLE) continue;
            Vec3 down = field_sample(field, column, row + 1), across = field_sample(field, column + 1, row);
            set_tile_corner(tile, count, 0, field_sample(field, column, row));
            set_tile_corner(tile, count + 1, 0, field_sample(field, column + 1, row + 1));
            set_tile_corner(tile, count, 1, down);
            set_tile_corner(tile, count + 1, 1, across);
            set_tile_corner(tile, count, 2, across);
            set_tile_corner(tile, count + 1, 2, down);
            tile->ids[count++] = id;
            tile->ids[count++] = id + 1;
        }
    }
    tile->count = count;
    for (uint32_t slot = count; slot < BLOCK; slot++)
        for (int k = 0; k < 3; k++) set_tile_corner(tile, slot, k, v3_splat(0));
}

thud_height_field_def thud_height_field_defaults(void) {
    return (thud_height_field_def){.spacing_x = 1, .spacing_z = 1, .tag = DEF_TAG};
}

static bool check_field_axis(size_t samples, float spacing, const char *count_name, const char *spacing_name,
                             thud_error *error) {
    if (samples < 2)
        return refuse(error, THUD_ERROR_ARGUMENT, "%s is %zu, but must be at least 2", count_name, samples);
    return check_range(spacing, THUD_MIN_SIZE, THUD_MAX_COORDINATE / (float)(samples - 1), spacing_name, error);
}

bool field_check_heights(const float *heights, size_t count, const char *name, thud_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(heights[i]) <= THUD_MAX_COORDINATE))
            return refuse(error, THUD_ERROR_ARGUMENT, "%s[%zu] is %g, but must be a finite number of at most %g", name,
                          i, (double)heights[i], (double)THUD_MAX_COORDINATE);
    return true;
}

static bool check_field_def(const thud_height_field_def *def, thud_error *error) {
    if (!check_given(def, "def", error) || !check_tag(def->tag, "thud_height_field_defaults", error)) return false;
    if (def->columns > 1 && def->rows > 1 && def->rows - 1 > THUD_MAX_TRIANGLES / 2 / (def->columns - 1))
        return refuse(error, THUD_ERROR_LIMIT, "columns and rows are %zu and %zu, but at most %d cells are allowed",
                      def->columns, def->rows, THUD_MAX_TRIANGLES / 2);
    if (!check_field_axis(def->columns, def->spacing_x, "columns", "spacing_x", error) ||
        !check_field_axis(def->rows, def->spacing_z, "rows", "spacing_z", error) ||
        !check_given(def->heights, "heights", error))
        return false;
    return field_check_heights(def->heights, def->columns * def->rows, "heights", error);
}

// Empty if the tile is all holes.
static Aabb tile_bounds(const thud_height_field_def *def, size_t first_column, size_t first_row) {
    Aabb box = aabb_empty();
    for (size_t row = first_row; row < first_row + TILE_ROWS && row + 1 < def->rows; row++) {
        for (size_t column = first_column; column < first_column + TILE_COLUMNS && column + 1 < def->columns;
             column++) {
            if (def->holes && def->holes[row * (def->columns - 1) + column]) continue;
            for (size_t corner = 0; corner < 4; corner++) {
                size_t x = column + corner % 2, z = row + corner / 2;
                box = aabb_with_point(
                    box, v3((float)x * def->spacing_x, def->heights[z * def->columns + x], (float)z * def->spacing_z));
            }
        }
    }
    return box;
}

static void list_tiles(const thud_height_field_def *def, bool editable, BvhBuilder *tree) {
    thud_height_field_def listed = *def;
    if (editable) listed.holes = NULL;
    for (size_t row = 0; row + 1 < def->rows; row += TILE_ROWS) {
        for (size_t column = 0; column + 1 < def->columns; column += TILE_COLUMNS) {
            Aabb box = tile_bounds(&listed, column, row);
            if (box.min.x > box.max.x) continue;
            if (editable) box.min.y = box.max.y = 0;
            tree->boxes[tree->count] = padded_box(box);
            tree->items[tree->count++] = (uint32_t)(2 * (row * (def->columns - 1) + column));
        }
    }
}

static Vec3 field_face(const Mesh *field, uint32_t id, Vec3 corners[3]) {
    field_corners(field, id, corners);
    return d3_rounded(d3_normalize(d3_area(corners)));
}

// The triangle across edge k, or NO_INDEX. It has the same number for that edge.
static uint32_t field_neighbour(const Mesh *field, uint32_t id, uint32_t k) {
    FieldCell cell = cell_of(field, id);
    uint32_t row = 2 * (field->columns - 1), other = id ^ 1;
    if (k == 0 && id % 2 == 0) other = cell.column > 0 ? id - 1 : NO_INDEX;
    if (k == 0 && id % 2 == 1) other = cell.column + 2 < field->columns ? id + 1 : NO_INDEX;
    if (k == 2 && id % 2 == 0) other = cell.row > 0 ? id + 1 - row : NO_INDEX;
    if (k == 2 && id % 2 == 1) other = cell.row + 2 < field->rows ? id - 1 + row : NO_INDEX;
    return other == NO_INDEX || field->edges[other] == FIELD_HOLE ? NO_INDEX : other;
}

void field_find_edges(Mesh *field, uint32_t id) {
    if (field->edges[id] == FIELD_HOLE) return;
    Vec3 corners[3], others[3], normal = field_face(field, id, corners);
    uint32_t flags = 0;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t other = field_neighbour(field, id, k);
        if (other == NO_INDEX) {
            flags |= (uint32_t)EDGE_OPEN << 2 * k | HAS_SHARP_EDGE;
            continue;
        }
        Vec3 neighbour = field_face(field, other, others);
        flags |= active_edge_flags(v3_sub(corners[(k + 1) % 3], corners[k]), normal, neighbour) << 2 * k;
        if (v3_dot(normal, neighbour) < SHARP_EDGE_COSINE) flags |= HAS_SHARP_EDGE;
    }
    field->edges[id] = (uint8_t)flags;
}

static Mesh *lay_out_field(const thud_height_field_def *def, const BvhBuilder *tree, thud_error *error) {
    size_t samples = def->columns * def->rows, cells = (def->columns - 1) * (def->rows - 1);
    size_t material_count = def->materials ? cells : 0;
    unsigned char *rest = NULL;
    Mesh *field =
        mesh_from_bvh(tree, THUD_SHAPE_HEIGHT_FIELD, (samples + material_count) * 4 + 2 * cells, &rest, error);
    if (!field) return NULL;
    field->count = (uint32_t)(2 * cells);
    field->columns = (uint32_t)def->columns;
    field->rows = (uint32_t)def->rows;
    field->spacing_x = def->spacing_x;
    field->spacing_z = def->spacing_z;
    field->heights = memcpy(rest, def->heights, samples * 4);
    if (def->materials) field->materials = memcpy(rest + samples * 4, def->materials, cells * 4);
    field->edges = rest + (samples + material_count) * 4;
    for (uint32_t id = 0; def->holes && id < field->count; id++) field->edges[id] = def->holes[id / 2] ? FIELD_HOLE : 0;
    for (uint32_t id = 0; id < field->count; id++) field_find_edges(field, id);
    for (uint32_t i = 0; i < tree->nodes.count * BLOCK; i++) {
        uint32_t *child = &field->nodes[i / BLOCK].children[i % BLOCK];
        if (*child & MESH_LEAF) *child = leaf_child(tree->items[leaf_first(*child)], BLOCK);
    }
    const float spacing[2] = {def->spacing_x, def->spacing_z};
    uint64_t hash = hash_bytes(hash_bytes(def->columns, spacing, sizeof spacing), rest, (samples + material_count) * 4);
    field->geometry.hash = hash_bytes(hash, def->holes, def->holes ? cells : 0);
    return field;
}

static Shape create_field(const thud_height_field_def *def, bool editable, const thud_allocator *allocator,
                          thud_error *error) {
    if (!check_field_def(def, error) || !allocator_check(allocator, error)) return (Shape){0};
    FloatMode mode = float_mode_enter();
    Allocator scratch = allocator_from(allocator);
    size_t tiles = (def->columns / TILE_COLUMNS + 1) * (def->rows / TILE_ROWS + 1);
    ARRAY(PaddedBox) boxes = {0};
    Indices firsts = {0};
    bool going = (ARRAY_RESERVE(&scratch, boxes, tiles) && ARRAY_RESERVE(&scratch, firsts, tiles)) ||
                 refuse_memory(error, "the height field's tiles");
    BvhBuilder tree = {
        .allocator = &scratch, .boxes = boxes.items, .items = firsts.items, .leaf_size = 1, .item_triangles = BLOCK};
    if (going) list_tiles(def, editable, &tree);
    going =
        going && (tree.count > 0 || refuse(error, THUD_ERROR_ARGUMENT, "holes cover every cell, leaving no surface"));
    going =
        going && ((bvh_build_binary(&tree) && bvh_collapse(&tree)) || refuse_memory(error, "the height field's tree"));
    Mesh *field = going ? lay_out_field(def, &tree, error) : NULL;
    if (field && editable) {
        field->editable = true;
        field_refit(field, aabb_expanded(field->geometry.bounds, THUD_MAX_COORDINATE));
    }
    Shape shape = field ? shape_from_geometry(&field->geometry) : (Shape){0};
    bvh_builder_release(&tree);
    ARRAY_RELEASE(&scratch, boxes);
    ARRAY_RELEASE(&scratch, firsts);
    float_mode_leave(mode);
    return shape;
}

Shape thud_height_field_create(const thud_height_field_def *def, const thud_allocator *allocator, thud_error *error) {
    return create_field(def, false, allocator, error);
}

Shape editable_field_create(const thud_height_field_def *def, const thud_allocator *allocator, thud_error *error) {
    return create_field(def, true, allocator, error);
}
