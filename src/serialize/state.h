// Reads and writes the tables of state that the modules list.
#ifndef SERIALIZE_STATE_H
#define SERIALIZE_STATE_H

#include "world/state.h"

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

// Drops what was worked out from the state before it was overwritten.
INTERNAL void state_forget_caches(thud_world *world);

static inline Shape shape_in_row(const unsigned char *bodies, uint32_t count, uint32_t index) {
    Shape shape = {0};
    if (index < count) memcpy(&shape, bodies + index * sizeof(Body) + offsetof(Body, shape), sizeof shape);
    return shape;
}

#endif
