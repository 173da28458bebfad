// Finds the columns of a save.
#include "serialize/save_v1.h"

// Many times what a world has. It bounds the time and memory that a small file can take.
enum { MAX_SAVED_COLUMNS = 4096 };

typedef struct Cursor {
    const unsigned char *next, *end;
    bool overran;
} Cursor;

static const unsigned char *take_bytes(Cursor *cursor, uint64_t size) {
    cursor->overran |= size > (uint64_t)(cursor->end - cursor->next);
    const unsigned char *start = cursor->next;
    cursor->next = cursor->overran ? cursor->end : start + size;
    return start;
}

static uint32_t take_number(Cursor *cursor, uint32_t width) {
    const unsigned char *start = take_bytes(cursor, width);
    uint32_t number = 0;
    for (const unsigned char *byte = cursor->next; byte > start;) number = number << 8 | *--byte;
    return number;
}

static const unsigned char *take_name(Cursor *cursor) {
    const unsigned char *name = cursor->next;
    take_bytes(cursor, take_number(cursor, 1));
    return name;
}

static SavedColumn take_column(Cursor *cursor, const unsigned char *table, uint32_t rows) {
    SavedColumn column = {.table = table, .name = take_name(cursor), .rows = rows};
    column.type = take_number(cursor, 1);
    column.bookkeeping = !(column.type & PHYSICAL_TYPE_BIT);
    column.type |= PHYSICAL_TYPE_BIT;
    column.width = take_number(cursor, 1);
    column.count = take_number(cursor, 2);
    return column;
}

static bool take_table(Cursor *cursor, SavedColumns *columns, Allocator *allocator, thud_error *error) {
    const unsigned char *table = take_name(cursor);
    uint32_t rows = take_number(cursor, 4), count = take_number(cursor, 2), first = columns->count;
    if (first + count > MAX_SAVED_COLUMNS) return refuse_damaged(error, "tables", "there are too many fields");
    if (!ARRAY_RESERVE_MORE(allocator, *columns, count)) return refuse_memory(error, "the save");
    uint64_t stride = 0;
    for (uint32_t i = 0; i < count; i++) {
        SavedColumn column = take_column(cursor, table, rows);
        stride += (uint64_t)column.count * column.width;
        columns->items[columns->count++] = column;
    }
    cursor->overran |= stride > UINT32_MAX;
    const unsigned char *cells = take_bytes(cursor, stride * rows);
    if (cursor->overran) return refuse_damaged(error, "tables", "one runs past the end");
    for (uint32_t i = first; i < columns->count; i++) {
        SavedColumn *column = &columns->items[i];
        column->cells = cells;
        column->stride = (uint32_t)stride;
        if (rows) cells += (size_t)column->count * column->width;
    }
    return true;
}

bool refuse_column(thud_error *error, const char *problem, const SavedColumn *column, const char *fault) {
    enum { SHOWN = 32 };
    char names[2][SHOWN + 1] = {{0}};
    for (size_t which = 0; which < 2; which++) {
        const unsigned char *name = which ? column->name : column->table;
        for (size_t i = 0; i < name[0] && i < SHOWN; i++)
            names[which][i] = (char)(name[i + 1] >= ' ' && name[i + 1] <= '~' ? name[i + 1] : '?');
    }
    return refuse(error, THUD_ERROR_DATA, "the save is %s: in its %s, the field \"%s\" %s", problem, names[0], names[1],
                  fault);
}

static bool check_finite(const SavedColumn *column, thud_error *error) {
    if ((column->type != FIELD_FLOAT && column->type != FIELD_DOUBLE) || !column->count) return true;
    if (column->width != (column->type == FIELD_FLOAT ? 4 : 8))
        return refuse_column(error, "damaged", column, "has the wrong type");
    for (uint32_t row = 0; row < column->rows; row++)
        for (uint32_t i = 0; i < column->count; i++)
            if (column->type == FIELD_FLOAT ? !(fabsf(saved_float(column, row, i)) <= FLT_MAX)
                                            : (saved_bits(column, row, i) >> 52 & 0x7FF) == 0x7FF)
                return refuse_column(error, "damaged", column, "has a number that is not finite");
    return true;
}

bool find_saved_columns(SavedColumns *columns, const SaveBody *save, Allocator *allocator, thud_error *error) {
    for (Cursor cursor = {save->start, save->end, false}; cursor.next < cursor.end;)
        if (!take_table(&cursor, columns, allocator, error)) return false;
    for (uint32_t i = 0; i < columns->count; i++) {
        if (save->version == 1) columns->items[i].bookkeeping = was_bookkeeping_in_version_1(&columns->items[i]);
        if (!check_finite(&columns->items[i], error)) return false;
    }
    return true;
}
