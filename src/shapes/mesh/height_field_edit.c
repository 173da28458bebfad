// Copying a height field, and changing a rectangle of it in place.
#include "base/error.h"
#include "base/hash.h"
#include "shapes/mesh/height_field.h"

static void *moved_member(const void *member, const Mesh *from, Mesh *to) {
    return member ? (char *)to + ((const char *)member - (const char *)from) : NULL;
}

static Shape clone_field(const Mesh *field, const thud_allocator *allocator, thud_error *error) {
    Mesh *copy = (Mesh *)geometry_allocate(THUD_SHAPE_HEIGHT_FIELD, field->geometry.bytes, allocator, error);
    if (!copy) return (Shape){0};
    memcpy(&copy->geometry + 1, &field->geometry + 1, field->geometry.bytes - sizeof field->geometry);
    copy->geometry.hash = field->geometry.hash;
    copy->geometry.bounds = field->geometry.bounds;
    copy->nodes = moved_member(field->nodes, field, copy);
    copy->heights = moved_member(field->heights, field, copy);
    copy->materials = moved_member(field->materials, field, copy);
    copy->edges = moved_member(field->edges, field, copy);
    return shape_from_geometry(&copy->geometry);
}

Shape editable_field_copy(const Mesh *field, const thud_allocator *allocator, thud_error *error) {
    if (field->editable) return clone_field(field, allocator, error);
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = field->heights;
    def.columns = field->columns;
    def.rows = field->rows;
    def.spacing_x = field->spacing_x;
    def.spacing_z = field->spacing_z;
    def.materials = field->materials;
    Shape shape = editable_field_create(&def, allocator, error);
    if (!shape.geometry) return shape;
    memcpy(((Mesh *)shape.geometry)->edges, field->edges, field->count);
    shape.geometry->hash = field->geometry.hash;
    return shape;
}

static bool check_edit_span(size_t first, size_t count, uint32_t samples, const char *name, thud_error *error) {
    if (count > 0 && first < samples && count <= samples - first) return true;
    return refuse(
        error, THUD_ERROR_ARGUMENT,
        "edit.%s is %zu and edit.%ss is %zu, but the edit must hold some of the field's %lu %ss and no others", name,
        first, name, count, (unsigned long)samples, name);
}

bool field_check_edit(const Mesh *field, const thud_height_field_edit *edit, thud_error *error) {
    if (!check_given(edit, "edit", error) ||
        !check_edit_span(edit->column, edit->columns, field->columns, "column", error) ||
        !check_edit_span(edit->row, edit->rows, field->rows, "row", error))
        return false;
    if (edit->holes && (edit->columns < 2 || edit->rows < 2))
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "edit.holes is given, but a cell lies between 2 columns and 2 rows, and the edit has %zu and %zu",
                      edit->columns, edit->rows);
    return !edit->heights || field_check_heights(edit->heights, edit->columns * edit->rows, "edit.heights", error);
}

// Samples, with both ends included.
typedef struct SampleRange {
    uint32_t first_column, last_column, first_row, last_row;
} SampleRange;

static SampleRange edit_range(const Mesh *field, const thud_height_field_edit *edit, uint32_t border) {
    uint32_t column = (uint32_t)edit->column, row = (uint32_t)edit->row;
    return (SampleRange){column - min_u32(column, border),
                         min_u32(column + (uint32_t)edit->columns - 1 + border, field->columns - 1),
                         row - min_u32(row, border), min_u32(row + (uint32_t)edit->rows - 1 + border, field->rows - 1)};
}

static Aabb samples_bounds(const Mesh *field, SampleRange range) {
    Aabb box = {v3((float)range.first_column * field->spacing_x, FLT_MAX, (float)range.first_row * field->spacing_z),
                v3((float)range.last_column * field->spacing_x, -FLT_MAX, (float)range.last_row * field->spacing_z)};
    for (uint32_t row = range.first_row; row <= range.last_row; row++) {
        for (uint32_t column = range.first_column; column <= range.last_column; column++) {
            box.min.y = min_f(box.min.y, field->heights[row * field->columns + column]);
            box.max.y = max_f(box.max.y, field->heights[row * field->columns + column]);
        }
    }
    return box;
}

Aabb field_edit_bounds(const Mesh *field, const thud_height_field_edit *edit) {
    Aabb box = samples_bounds(field, edit_range(field, edit, 1));
    for (size_t i = 0; edit->heights && i < edit->columns * edit->rows; i++)
        box = aabb_with_point(box, v3(box.min.x, edit->heights[i], box.min.z));
    return box;
}

static Aabb child_box(const MeshNode *node, uint32_t slot) {
    return (Aabb){v3(node->sides[0][slot], node->sides[1][slot], node->sides[2][slot]),
                  v3(node->sides[3][slot], node->sides[4][slot], node->sides[5][slot])};
}

static Aabb leaf_bounds(const Mesh *field, uint32_t child) {
    uint32_t cell = leaf_first(child) / 2, cells_in_row = max_u32(field->columns - 1, 1);
    uint32_t column = cell % cells_in_row, row = cell / cells_in_row;
    return samples_bounds(field, (SampleRange){column, min_u32(column + TILE_COLUMNS, field->columns - 1), row,
                                               min_u32(row + TILE_ROWS, field->rows - 1)});
}

// Gives the node's bounds.
static Aabb refit_node(Mesh *field, uint32_t index, const Aabb *region) {
    MeshNode *node = &field->nodes[index];
    Aabb all = aabb_empty();
    for (uint32_t slot = 0; slot < BLOCK && node->children[slot]; slot++) {
        Aabb box = child_box(node, slot);
        uint32_t child = node->children[slot];
        if (aabb_overlaps(&box, region))
            mesh_node_set_box(node, slot,
                              child & MESH_LEAF ? leaf_bounds(field, child) : refit_node(field, child, region));
        all = aabb_union(all, child_box(node, slot));
    }
    return all;
}

void field_refit(Mesh *field, Aabb region) {
    region.min.y = -FLT_MAX;
    region.max.y = FLT_MAX;
    Aabb bounds = refit_node(field, 0, &region);
    // The boxes' padding must not take it past the limits of a shape.
    bounds = field->geometry.bounds =
        (Aabb){v3_clamp(bounds.min, THUD_MAX_COORDINATE), v3_clamp(bounds.max, THUD_MAX_COORDINATE)};
    field->magnitude = v3_max_component(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
}

static uint64_t hash_edit(uint64_t hash, const thud_height_field_edit *edit) {
    hash = hash_word(hash_word(hash_word(hash_word(hash, edit->column), edit->row), edit->columns), edit->rows);
    hash = hash_bytes(hash, edit->heights, edit->heights ? edit->columns * edit->rows * sizeof(float) : 0);
    return hash_bytes(hash, edit->holes, edit->holes ? (edit->columns - 1) * (edit->rows - 1) : 0);
}

void field_apply_edit(Mesh *field, const thud_height_field_edit *edit) {
    size_t cells_in_row = field->columns - 1;
    for (size_t row = 0; edit->heights && row < edit->rows; row++)
        memcpy(field->heights + (edit->row + row) * field->columns + edit->column, edit->heights + row * edit->columns,
               edit->columns * sizeof(float));
    for (size_t row = 0; edit->holes && row + 1 < edit->rows; row++) {
        for (size_t column = 0; column + 1 < edit->columns; column++) {
            uint8_t *flags = field->edges + 2 * ((edit->row + row) * cells_in_row + edit->column + column);
            flags[0] = flags[1] = edit->holes[row * (edit->columns - 1) + column] ? FIELD_HOLE : 0;
        }
    }
    // A sample tilts the cells round it, and those change the edges of the next.
    SampleRange range = edit_range(field, edit, 2);
    for (uint32_t row = range.first_row; row < range.last_row; row++)
        for (uint32_t at = 2 * range.first_column; at < 2 * range.last_column; at++)
            field_find_edges(field, 2 * row * (uint32_t)cells_in_row + at);
    field_refit(field, samples_bounds(field, edit_range(field, edit, 0)));
    field->geometry.hash = hash_edit(field->geometry.hash, edit);
}
