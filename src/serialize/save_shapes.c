// A save holds what hulls, compounds and edited height fields were made from, and they are built again as a game's are.
#include "serialize/save.h"
#include "shapes/hull/hull.h"
#include "shapes/mesh/height_field.h"

// clang-format off
static const Field RECIPE_FIELDS[] = {HASHED_FIELD(Recipe, hash, "hash") HASHED_FIELD(Recipe, count, "count")};
static const Field POINT_FIELDS[] = {{"position", 0, sizeof(Vec3), FIELD_FLOAT, true, 0, 0}};
static const Field GRID_FIELDS[] = {
    HASHED_FIELD(FieldRecipe, hash, "hash") HASHED_FIELD(FieldRecipe, columns, "columns") HASHED_FIELD(FieldRecipe, rows, "rows")
    HASHED_FIELD(FieldRecipe, spacing_x, "spacing_x") HASHED_FIELD(FieldRecipe, spacing_z, "spacing_z")
    HASHED_FIELD(FieldRecipe, material_count, "material_count")};
static const Field HEIGHT_FIELDS[] = {{"height", 0, sizeof(float), FIELD_FLOAT, FIELD_HASHED, 0, 0}};
static const Field HOLE_FIELDS[] = {{"hole", 0, sizeof(bool), FIELD_BOOL, FIELD_HASHED, 0, 0}};
static const Field CELL_MATERIAL_FIELDS[] = {{"material", 0, sizeof(uint32_t), FIELD_TYPE_OF((uint32_t)0), FIELD_HASHED, 0, 0}};
static const Field PART_FIELDS[] = {
    HASHED_FIELD(thud_part, shape, "shape") HASHED_FIELD(thud_part, transform, "transform") HASHED_FIELD(thud_part, material, "material")};

#define CATALOGUE(array, name, fields) {ARRAY_TABLE(Catalogue, array, name, fields)}
static const Table CATALOGUE_TABLES[] = {
    CATALOGUE(hulls, "hulls", RECIPE_FIELDS), CATALOGUE(points, "points", POINT_FIELDS),
    CATALOGUE(compounds, "compounds", RECIPE_FIELDS), CATALOGUE(parts, "parts", PART_FIELDS),
    CATALOGUE(fields, "height_fields", GRID_FIELDS), CATALOGUE(heights, "heights", HEIGHT_FIELDS),
    CATALOGUE(holes, "holes", HOLE_FIELDS), CATALOGUE(cell_materials, "cell_materials", CELL_MATERIAL_FIELDS)};
// clang-format on

Tables catalogue_tables(void) { return (Tables){CATALOGUE_TABLES, COUNT_OF(CATALOGUE_TABLES)}; }

void catalogue_release(Catalogue *catalogue, Allocator *allocator) {
    tables_release(catalogue_tables(), catalogue, allocator);
    shape_set_release(&catalogue->shapes, allocator);
}

static bool stock_shape(Catalogue *catalogue, Allocator *allocator, Shape shape) {
    if (!shape.geometry || shape_set_find(&catalogue->shapes, shape.geometry->hash)) return true;
    for (uint32_t i = 0; shape.kind == THUD_SHAPE_COMPOUND && i < shape_compound(&shape)->count; i++)
        if (!stock_shape(catalogue, allocator, shape_compound(&shape)->parts[i].shape)) return false;
    return shape_set_add(&catalogue->shapes, allocator, shape.geometry->hash, shape) != NULL;
}

static bool stock_bodies(Catalogue *catalogue, const Space *space) {
    for (uint32_t i = 0; i < space->bodies.count; i++)
        if (!stock_shape(catalogue, space->allocator, space_body(space, i)->shape)) return false;
    return true;
}

static bool describe_field(Catalogue *catalogue, Allocator *allocator, const Mesh *field) {
    uint32_t cells = field->count / 2;
    FieldRecipe recipe = {field->geometry.hash, field->columns,   field->rows,
                          field->spacing_x,     field->spacing_z, field->materials ? cells : 0};
    for (uint32_t i = 0; i < field->columns * field->rows; i++)
        if (!ARRAY_PUSH(allocator, catalogue->heights, field->heights[i])) return false;
    for (size_t i = 0; i < cells; i++)
        if (!ARRAY_PUSH(allocator, catalogue->holes, field->edges[2 * i] == FIELD_HOLE)) return false;
    for (uint32_t i = 0; field->materials && i < cells; i++)
        if (!ARRAY_PUSH(allocator, catalogue->cell_materials, field->materials[i])) return false;
    return ARRAY_PUSH(allocator, catalogue->fields, recipe);
}

static bool describe_shape(Catalogue *catalogue, Allocator *allocator, const Shape *shape) {
    if (shape_has_triangles(shape) && shape_mesh(shape)->editable)
        return describe_field(catalogue, allocator, shape_mesh(shape));
    if (shape->kind == THUD_SHAPE_HULL) {
        const Hull *hull = shape_hull(shape);
        Recipe recipe = {hull->geometry.hash, hull->source_count};
        for (uint32_t i = 0; i < recipe.count; i++)
            if (!ARRAY_PUSH(allocator, catalogue->points, hull->sources[i])) return false;
        return ARRAY_PUSH(allocator, catalogue->hulls, recipe);
    }
    if (shape->kind != THUD_SHAPE_COMPOUND) return true;
    const Compound *compound = shape_compound(shape);
    Recipe recipe = {compound->geometry.hash, compound->count};
    for (uint32_t i = 0; i < recipe.count; i++)
        if (!ARRAY_PUSH(allocator, catalogue->parts, compound->parts[i])) return false;
    return ARRAY_PUSH(allocator, catalogue->compounds, recipe);
}

bool catalogue_describe(Catalogue *catalogue, const Space *space) {
    if (!stock_bodies(catalogue, space)) return false;
    for (uint32_t i = 0; i < catalogue->shapes.entries.count; i++)
        if (!describe_shape(catalogue, space->allocator, &catalogue->shapes.entries.items[i].shape)) return false;
    return true;
}

bool catalogue_take_stock(Catalogue *catalogue, thud_world *world) {
    if (!stock_bodies(catalogue, &world->space)) return false;
    for (uint32_t i = 0; i < world->history.kept.entries.count; i++)
        if (!stock_shape(catalogue, &world->allocator, world->history.kept.entries.items[i].shape)) return false;
    return true;
}

// It goes under the save's hash, which a later version may work out in another way.
static bool build_recipe(Catalogue *catalogue, Allocator *allocator, Recipe recipe, const Vec3 *points,
                         const thud_part *parts, thud_error *error) {
    if (shape_set_find(&catalogue->shapes, recipe.hash)) return true;
    thud_error cause;
    Shape shape = parts ? thud_compound_create(parts, recipe.count, &allocator->hooks, &cause)
                        : thud_hull_create(points, recipe.count, &allocator->hooks, &cause);
    if (!shape.kind && cause.code != THUD_ERROR_MEMORY) return refuse_damaged(error, "shapes", cause.message);
    bool stocked = shape.kind && shape_set_add(&catalogue->shapes, allocator, recipe.hash, shape);
    thud_shape_release(&shape);
    return stocked || refuse_memory(error, "the save's shapes");
}

bool catalogue_build_hulls(Catalogue *catalogue, Allocator *allocator, thud_error *error) {
    for (uint32_t i = 0, used = 0; i < catalogue->hulls.count; used += catalogue->hulls.items[i++].count) {
        Recipe recipe = catalogue->hulls.items[i];
        if (!recipe.count || recipe.count > catalogue->points.count - used)
            return refuse_damaged(error, "hulls", "one lacks its points");
        if (!build_recipe(catalogue, allocator, recipe, catalogue->points.items + used, NULL, error)) return false;
    }
    return true;
}

bool catalogue_build_compounds(Catalogue *catalogue, Allocator *allocator, thud_error *error) {
    for (uint32_t i = 0, used = 0; i < catalogue->compounds.count; used += catalogue->compounds.items[i++].count) {
        Recipe recipe = catalogue->compounds.items[i];
        if (!recipe.count || recipe.count > catalogue->parts.count - used)
            return refuse_damaged(error, "compounds", "one lacks its parts");
        if (!build_recipe(catalogue, allocator, recipe, NULL, catalogue->parts.items + used, error)) return false;
    }
    return true;
}

// Its hash is that of the edits that made it, and later edits go on from that.
static bool build_field(Catalogue *catalogue, Allocator *allocator, uint64_t hash, const thud_height_field_def *def,
                        thud_error *error) {
    if (shape_set_find(&catalogue->shapes, hash)) return true;
    thud_error cause;
    Shape shape = editable_field_create(def, &allocator->hooks, &cause);
    if (!shape.geometry && cause.code != THUD_ERROR_MEMORY)
        return refuse_damaged(error, "height fields", cause.message);
    if (shape.geometry) shape.geometry->hash = hash;
    bool stocked = shape.geometry && shape_set_add(&catalogue->shapes, allocator, hash, shape);
    thud_shape_release(&shape);
    return stocked || refuse_memory(error, "the save's shapes");
}

bool catalogue_build_fields(Catalogue *catalogue, Allocator *allocator, thud_error *error) {
    uint64_t heights = 0, holes = 0, materials = 0;
    for (uint32_t i = 0; i < catalogue->fields.count; i++) {
        FieldRecipe recipe = catalogue->fields.items[i];
        uint64_t samples = (uint64_t)recipe.columns * recipe.rows,
                 cells = (uint64_t)(recipe.columns - 1) * (recipe.rows - 1);
        if (recipe.columns < 2 || recipe.rows < 2 || samples > catalogue->heights.count - heights ||
            cells > catalogue->holes.count - holes ||
            (recipe.material_count &&
             (recipe.material_count != cells || cells > catalogue->cell_materials.count - materials)))
            return refuse_damaged(error, "height fields", "one lacks its heights or cells");
        thud_height_field_def def = thud_height_field_defaults();
        def.heights = catalogue->heights.items + heights;
        def.columns = recipe.columns;
        def.rows = recipe.rows;
        def.spacing_x = recipe.spacing_x;
        def.spacing_z = recipe.spacing_z;
        def.holes = catalogue->holes.items + holes;
        def.materials = recipe.material_count ? catalogue->cell_materials.items + materials : NULL;
        if (!build_field(catalogue, allocator, recipe.hash, &def, error)) return false;
        heights += samples;
        holes += cells;
        materials += recipe.material_count;
    }
    return true;
}
