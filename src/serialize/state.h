// Reads and writes the tables of state that the modules list.
#ifndef SERIALIZE_STATE_H
#define SERIALIZE_STATE_H

#include "world/state.h"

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
