// A world's simulated state as tables of named fields. They drive the hash, the snapshot and the save alike.
#ifndef SERIALIZE_STATE_H
#define SERIALIZE_STATE_H

#include "world/world.h"

// The letters are those of a save.
typedef enum FieldType {
    FIELD_FLOAT = 'f',
    FIELD_DOUBLE = 'd',
    FIELD_U32 = 'u',
    FIELD_U64 = 'q',
    FIELD_BOOL = 'b',
    FIELD_SHAPE = 's',
    FIELD_CONTACT = 'c', // the index of a contact, which depends on threads: only whether there is one counts
    FIELD_CACHE = 0      // bytes that a snapshot copies because they are slow to rebuild
} FieldType;

typedef struct Field {
    const char *name;
    uint32_t offset, size;
    FieldType type;
    bool hashed; // false for what can't change the simulation
    // A member of each struct in a fixed array comes again `repeats` more times, `stride` bytes apart.
    uint32_t repeats, stride;
} Field;

typedef enum TableForm {
    TABLE_ARRAY,
    TABLE_UNORDERED, // an array whose order depends on the broad phase, and changes no result
    TABLE_CONTACTS,  // an array that a hash or a save takes pair by pair
    TABLE_SINGLE     // one row, which is the owner itself
} TableForm;

typedef struct Table {
    const char *name;
    TableForm form;
    uint32_t offset; // of the ARRAY in its owner
    uint32_t row_size;
    const Field *fields; // none in a cache
    uint32_t field_count;
} Table;

typedef struct Tables {
    const Table *items;
    uint32_t count;
} Tables;

// The first is the world's own single row, and the second its bodies.
INTERNAL Tables world_tables(void);
enum { SINGLES_TABLE, BODIES_TABLE, MAX_TABLES = 48 };

// Any ARRAY. It is copied in and out, since C lets no one pointer type stand for them all.
typedef ARRAY(unsigned char) Rows;

static inline Rows table_rows(const Table *table, const void *owner) {
    Rows rows = {(unsigned char *)owner, 1, 1};
    if (table->form != TABLE_SINGLE) memcpy(&rows, (const char *)owner + table->offset, sizeof rows);
    return rows;
}
static inline void table_set_rows(const Table *table, void *owner, Rows rows) {
    if (table->form != TABLE_SINGLE) memcpy((char *)owner + table->offset, &rows, sizeof rows);
}
INTERNAL bool table_reserve(const Table *table, void *owner, Allocator *allocator, uint32_t count);
// Frees the arrays, but not the shapes in them.
INTERNAL void tables_release(Tables tables, void *owner, Allocator *allocator);

// Visits the rows that are state, in an order that is the same on every run.
typedef void (*RowVisitor)(void *context, const Table *table, const unsigned char *row);
INTERNAL void table_visit(const Table *table, const void *owner, RowVisitor visit, void *context);

// A field as a save holds it: `count` numbers of `width` bytes, the same on every platform.
typedef struct Numbers {
    uint32_t count, width;
} Numbers;
enum { SHAPE_NUMBERS = 6 }; // kind, size, and the two halves of the geometry's hash
INTERNAL Numbers field_numbers(const Field *field);
INTERNAL size_t field_number_offset(const Field *field, uint32_t index);
INTERNAL uint64_t field_number(const Field *field, const unsigned char *row, uint32_t index);

// The world is about to take these bodies, which may be unaligned, in place of its own. The first call keeps the
// shapes that go, or gives false if memory runs out; the second moves the references.
INTERNAL bool state_keep_leaving_shapes(thud_world *world, const unsigned char *bodies, uint32_t count);
INTERNAL void state_exchange_shapes(thud_world *world, const unsigned char *bodies, uint32_t count);
// Drops what was worked out from the state before it was overwritten.
INTERNAL void state_forget_caches(thud_world *world);

static inline Shape shape_in_row(const unsigned char *bodies, uint32_t count, uint32_t index) {
    Shape shape = {0};
    if (index < count) memcpy(&shape, bodies + index * sizeof(Body) + offsetof(Body, shape), sizeof shape);
    return shape;
}

#endif
