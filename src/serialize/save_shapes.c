// A save holds what hulls and compounds were made from, and they are built again as a game's are.
#include "serialize/save.h"
#include "shapes/hull/hull.h"

// clang-format off
static const Field RECIPE_FIELDS[] = {HASHED_FIELD(Recipe, hash, "hash") HASHED_FIELD(Recipe, count, "count")};
static const Field POINT_FIELDS[] = {{"position", 0, sizeof(Vec3), FIELD_FLOAT, true, 0, 0}};
static const Field PART_FIELDS[] = {
    HASHED_FIELD(thud_part, shape, "shape") HASHED_FIELD(thud_part, transform, "transform") HASHED_FIELD(thud_part, material, "material")};

#define CATALOGUE(array, name, fields) {ARRAY_TABLE(Catalogue, array, name, fields)}
static const Table CATALOGUE_TABLES[] = {
    CATALOGUE(hulls, "hulls", RECIPE_FIELDS), CATALOGUE(points, "points", POINT_FIELDS),
    CATALOGUE(compounds, "compounds", RECIPE_FIELDS), CATALOGUE(parts, "parts", PART_FIELDS)};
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

static bool describe_shape(Catalogue *catalogue, Allocator *allocator, const Shape *shape) {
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
