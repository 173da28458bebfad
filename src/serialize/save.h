// The portable save. docs/networking.md describes its bytes.
#ifndef SERIALIZE_SAVE_H
#define SERIALIZE_SAVE_H

#include "serialize/state.h"

#define SAVE_MAGIC "THUDSAVE"
// A snapshot starts with as many other letters, so that one can be told for the other.
#define SNAPSHOT_MAGIC "THUDSNAP"
enum { SAVE_VERSION = 2 };
// The head is the same in every version: the magic, version, size, checksum and scene, of 8 bytes each. The checksum
// covers all that follows it.
enum { SAVE_VERSION_AT = 8, SAVE_SCENE_AT = 32, SAVE_HEAD_SIZE = 40 };

// The letter of a field's type is a capital for bookkeeping.
enum { PHYSICAL_TYPE_BIT = 'a' - 'A' };
// The table with a column for each module's version.
#define VERSIONS_TABLE "versions"

// The tables of a save whose head has been checked.
typedef struct SaveBody {
    const unsigned char *start, *end;
    uint64_t version;
} SaveBody;

// Lists them, and checks that they lie within the save and that every float is finite.
INTERNAL bool find_saved_columns(SavedColumns *columns, const SaveBody *save, Allocator *allocator, thud_error *error);
// Fills the error with "the save is `problem`", the column's name and the fault, and gives false.
INTERNAL bool refuse_column(thud_error *error, const char *problem, const SavedColumn *column, const char *fault);

static inline bool field_is_bookkeeping(const Table *table, const Field *field) {
    return table->bookkeeping || (field->flags & FIELD_BOOKKEEPING);
}

// The next `count` points make a hull, or the next `count` parts a compound.
typedef struct Recipe {
    uint64_t hash;
    uint32_t count;
} Recipe;

// The next heights, holes and materials make a height field that was edited.
typedef struct FieldRecipe {
    uint64_t hash;
    uint32_t columns, rows;
    float spacing_x, spacing_z;
    uint32_t material_count;
} FieldRecipe;

// How to make the hulls, compounds and edited height fields of a world again. All zero is empty.
typedef struct Catalogue {
    ARRAY(Recipe) hulls, compounds;
    ARRAY(Vec3) points;
    ARRAY(thud_part) parts;
    ARRAY(FieldRecipe) fields;
    ARRAY(float) heights;
    ARRAY(bool) holes;
    Indices cell_materials;
    ShapeSet shapes;    // by hash
    ShapeSet stand_ins; // by the hash that a save of version 1 has for them; the loader releases these
} Catalogue;

// Hulls, points, compounds and parts, in that order, and then those of height fields.
INTERNAL Tables catalogue_tables(void);
enum { PARTS_TABLE = 3 };
INTERNAL void catalogue_release(Catalogue *catalogue, Allocator *allocator);
// For saving. False if memory runs out.
INTERNAL bool catalogue_describe(Catalogue *catalogue, const Space *space);
// For loading: first the shapes that the world has, then those that it lacks. False if memory runs out.
INTERNAL bool catalogue_take_stock(Catalogue *catalogue, thud_world *world);
INTERNAL bool catalogue_build_hulls(Catalogue *catalogue, Allocator *allocator, thud_error *error);
INTERNAL bool catalogue_build_compounds(Catalogue *catalogue, Allocator *allocator, thud_error *error);
INTERNAL bool catalogue_build_fields(Catalogue *catalogue, Allocator *allocator, thud_error *error);

#endif
