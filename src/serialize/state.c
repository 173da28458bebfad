// Walks over the tables of state, and the hash.
#include "serialize/state.h"

#include "base/hash.h"
#include "thud/snapshot.h"

bool table_reserve(const Table *table, void *owner, Allocator *allocator, uint32_t count) {
    Rows rows = table_rows(table, owner);
    if (count > rows.capacity && !array_grow(allocator, &rows.items, &rows.capacity, count, table->row_size))
        return false;
    table_set_rows(table, owner, rows);
    return true;
}

void tables_release(Tables tables, void *owner, Allocator *allocator) {
    for (const Table *table = tables.items; table < tables.items + tables.count; table++) {
        Rows rows = table_rows(table, owner);
        if (table->form != TABLE_SINGLE) release_bytes(allocator, rows.items, (size_t)rows.capacity * table->row_size);
        table_set_rows(table, owner, (Rows){0});
    }
}

void table_visit(const Table *table, const void *owner, RowVisitor visit, void *context) {
    if (table->visit) {
        table->visit(table, owner, visit, context);
        return;
    }
    Rows rows = table_rows(table, owner);
    for (size_t i = 0; i < rows.count; i++) visit(context, table, rows.items + i * table->row_size);
}

Numbers field_numbers(const Field *field) {
    switch (field->type) {
    case FIELD_SHAPE:
        return (Numbers){SHAPE_NUMBERS, 4};
    case FIELD_BOOL:
    case FIELD_CONTACT:
        return (Numbers){1, 1};
    case FIELD_DOUBLE:
    case FIELD_U64:
        return (Numbers){field->size / 8 * (field->repeats + 1), 8};
    default:
        return (Numbers){field->size / 4 * (field->repeats + 1), 4};
    }
}

size_t field_number_offset(const Field *field, uint32_t index) {
    uint32_t along = index * field_numbers(field).width;
    return field->offset + (field->repeats ? along / field->size * field->stride + along % field->size : along);
}

static uint32_t word_at(const void *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, (const char *)bytes + index * sizeof word, sizeof word);
    return word;
}

static uint32_t shape_number(const Shape *shape, uint32_t index) {
    uint64_t hash = shape->geometry ? shape->geometry->hash : 0;
    if (index == 0) return (uint32_t)shape->kind;
    return index <= 3 ? word_at(&shape->size, index - 1) : (uint32_t)(hash >> 32 * (index - 4));
}

uint64_t field_number(const Field *field, const unsigned char *row, uint32_t index) {
    const void *member = row + field_number_offset(field, index);
    uint64_t number;
    switch (field->type) {
    case FIELD_SHAPE:
        return shape_number((const void *)(row + field->offset), index);
    case FIELD_BOOL:
        return *(const bool *)member;
    case FIELD_CONTACT:
        return word_at(member, 0) != NO_INDEX;
    case FIELD_DOUBLE:
    case FIELD_U64:
        memcpy(&number, member, sizeof number);
        return number;
    default:
        return word_at(member, 0);
    }
}

static void hash_row(void *context, const Table *table, const unsigned char *row) {
    uint64_t *total = context, hash = table->form == TABLE_UNORDERED ? 0 : *total;
    for (const Field *field = table->fields; field < table->fields + table->field_count; field++)
        for (uint32_t i = 0, count = field->flags & FIELD_HASHED ? field_numbers(field).count : 0; i < count; i++)
            hash = hash_word(hash, field_number(field, row, i));
    *total = table->form == TABLE_UNORDERED ? *total + hash : hash;
}

uint64_t thud_world_hash(const thud_world *world) {
    if (!world) return 0;
    uint64_t hash = 0, tables = 0;
    for (WorldTable at = {0}; next_table(world, &at);) {
        if (at.table->fields) table_visit(at.table, at.in.self, hash_row, &hash);
        hash = hash_word(hash, tables++);
    }
    return hash;
}

void state_forget_caches(thud_world *world) {
    history_note_restore(&world->history);
    for (WorldModule at = {0}; next_module(world, &at);)
        if (at.module->forget_caches) at.module->forget_caches(at.self);
}
