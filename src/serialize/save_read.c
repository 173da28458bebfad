// Loading fills a world of nothing but tables, checks it, and only then touches the real one.
#include "base/hash.h"
#include "serialize/save.h"
#include "thud/snapshot.h"

#include <inttypes.h>

// A row in memory may be this many times its size in the save. More would let a small file take all memory.
enum { MAX_ROW_GROWTH = 8 };

typedef struct Cursor {
    const unsigned char *next, *end;
    bool overran;
} Cursor;

static Cursor take_bytes(Cursor *cursor, uint64_t size) {
    cursor->overran |= size > (uint64_t)(cursor->end - cursor->next);
    const unsigned char *start = cursor->next;
    cursor->next = cursor->overran ? cursor->end : start + size;
    return (Cursor){start, cursor->next, false};
}

static uint64_t take_number(Cursor *cursor, uint32_t width) {
    Cursor bytes = take_bytes(cursor, width);
    uint64_t number = 0;
    while (bytes.end > bytes.next) number = number << 8 | *--bytes.end;
    return number;
}

static bool name_is(Cursor name, const char *text) {
    return (size_t)(name.end - name.next) == strlen(text) && !memcmp(name.next, text, strlen(text));
}

typedef struct Column {
    Cursor name;
    uint64_t type;
    Numbers numbers;
} Column;

static Column take_column(Cursor *cursor) {
    Column column = {.name = take_bytes(cursor, take_number(cursor, 1))};
    column.type = take_number(cursor, 1);
    column.numbers.width = (uint32_t)take_number(cursor, 1);
    column.numbers.count = (uint32_t)take_number(cursor, 2);
    return column;
}

// A table in a save.
typedef struct Section {
    Cursor name, columns, rows;
    uint32_t row_count;
    uint64_t row_size;
} Section;

static Section take_section(Cursor *cursor) {
    Section section = {.name = take_bytes(cursor, take_number(cursor, 1))};
    section.row_count = (uint32_t)take_number(cursor, 4);
    uint64_t column_count = take_number(cursor, 2);
    section.columns.next = cursor->next;
    for (uint64_t i = 0; i < column_count && !cursor->overran; i++) {
        Column column = take_column(cursor);
        section.row_size += (uint64_t)column.numbers.count * column.numbers.width;
    }
    section.columns.end = cursor->next;
    cursor->overran |= section.row_size > UINT32_MAX;
    section.rows = take_bytes(cursor, section.row_size * section.row_count);
    return section;
}

typedef struct Loader {
    Cursor sections;
    Allocator *allocator;
    Catalogue catalogue;
    thud_world staged;
    thud_error *error;
} Loader;

bool refuse_damaged(thud_error *error, const char *part, const char *fault) {
    return refuse(error, THUD_ERROR_DATA, "the save is damaged: in its %s, %s", part, fault);
}

static bool take_shape(const Loader *loader, Cursor *cursor, const Table *table, Shape *shape) {
    uint64_t kind = take_number(cursor, 4);
    uint32_t size[3];
    for (size_t i = 0; i < 3; i++) size[i] = (uint32_t)take_number(cursor, 4);
    uint64_t hash = take_number(cursor, 8);
    if (kind > THUD_SHAPE_PLANE) return refuse_damaged(loader->error, table->name, "a shape is of no known kind");
    *shape = (Shape){.kind = (thud_shape_kind)kind};
    memcpy(&shape->size, size, sizeof size);
    if (kind < THUD_SHAPE_HULL || kind > THUD_SHAPE_HEIGHT_FIELD)
        return v3_within(shape->size, FLT_MAX) || refuse_damaged(loader->error, table->name, "a size is not finite");
    const SetShape *known = shape_set_find(&loader->catalogue.shapes, hash);
    if (known && known->shape.kind == shape->kind) {
        *shape = known->shape;
        return true;
    }
    if (!shape_has_triangles(shape)) return refuse_damaged(loader->error, table->name, "a shape is missing");
    return refuse(loader->error, THUD_ERROR_DATA,
                  "the save is from another scene: this world lacks its %s %016" PRIx64
                  ", which was changed, or destroyed without thud_world_keep_shape()",
                  kind == THUD_SHAPE_MESH ? "mesh" : "height field", hash);
}

static bool is_finite_number(FieldType type, uint64_t bits) {
    return type == FIELD_FLOAT ? (bits >> 23 & 0xFF) != 0xFF : type != FIELD_DOUBLE || (bits >> 52 & 0x7FF) != 0x7FF;
}

static bool take_field(const Loader *loader, Cursor cursor, const Table *table, const Field *field,
                       unsigned char *row) {
    if (field->type == FIELD_SHAPE) return take_shape(loader, &cursor, table, (void *)(row + field->offset));
    Numbers numbers = field_numbers(field);
    for (uint32_t i = 0; i < numbers.count; i++) {
        void *member = row + field_number_offset(field, i);
        uint64_t number = take_number(&cursor, numbers.width);
        uint32_t word = field->type == FIELD_CONTACT ? (number ? 0 : NO_INDEX) : (uint32_t)number;
        if (!is_finite_number(field->type, number))
            return refuse(loader->error, THUD_ERROR_DATA,
                          "the save is damaged: in its %s, a number in %s is not finite", table->name, field->name);
        if (field->type == FIELD_BOOL)
            *(bool *)member = number != 0;
        else if (numbers.width == sizeof number)
            memcpy(member, &number, sizeof number);
        else
            memcpy(member, &word, sizeof word);
    }
    return true;
}

// A field that the save lacks stays zero, and a column that names no field is passed over.
static bool load_field(const Loader *loader, const Section *section, const Table *table, const Field *field,
                       Rows rows) {
    Numbers wanted = field_numbers(field);
    size_t offset = 0;
    for (Cursor columns = section->columns; wanted.count && columns.next < columns.end;) {
        Column column = take_column(&columns);
        if (!name_is(column.name, field->name)) {
            offset += (size_t)column.numbers.count * column.numbers.width;
            continue;
        }
        if (column.type != field->type || column.numbers.count != wanted.count || column.numbers.width != wanted.width)
            return refuse_damaged(loader->error, table->name, "a field has the wrong type");
        for (size_t i = 0; i < rows.count; i++) {
            Cursor cell = {section->rows.next + i * section->row_size + offset, section->rows.end, false};
            if (!take_field(loader, cell, table, field, rows.items + i * table->row_size)) return false;
        }
        break;
    }
    return true;
}

static bool load_section(const Loader *loader, const Section *section, const Table *table, void *owner) {
    bool single = table->form == TABLE_SINGLE;
    if (single ? section->row_count != 1 : table->row_size > MAX_ROW_GROWTH * section->row_size)
        return refuse_damaged(loader->error, table->name, "the rows are of the wrong size or number");
    if (!table_reserve(table, owner, loader->allocator, section->row_count))
        return refuse_memory(loader->error, "the save");
    Rows rows = table_rows(table, owner);
    rows.count = section->row_count;
    table_set_rows(table, owner, rows);
    if (!single && rows.count) memset(rows.items, 0, (size_t)rows.count * table->row_size);
    for (uint32_t i = 0; i < table->field_count; i++)
        if (!load_field(loader, section, table, &table->fields[i], rows)) return false;
    return true;
}

// A table that the save lacks stays empty.
static bool load_tables(const Loader *loader, const Table *tables, uint32_t count, void *owner) {
    for (const Table *table = tables; table < tables + count; table++) {
        for (Cursor cursor = loader->sections; table->fields && cursor.next < cursor.end;) {
            Section section = take_section(&cursor);
            if (cursor.overran) return refuse_damaged(loader->error, "tables", "one runs past the end");
            if (!name_is(section.name, table->name)) continue;
            if (!load_section(loader, &section, table, owner)) return false;
            break;
        }
    }
    return true;
}

static bool stage_save(Loader *loader, thud_world *world) {
    Catalogue *catalogue = &loader->catalogue;
    Tables shapes = catalogue_tables(), tables = world_tables();
    if (!catalogue_take_stock(catalogue, world)) return refuse_memory(loader->error, "the save");
    return load_tables(loader, shapes.items, PARTS_TABLE, catalogue) &&
           catalogue_build_hulls(catalogue, loader->allocator, loader->error) &&
           load_tables(loader, shapes.items + PARTS_TABLE, 1, catalogue) &&
           catalogue_build_compounds(catalogue, loader->allocator, loader->error) &&
           load_tables(loader, tables.items, tables.count, &loader->staged) &&
           check_loaded_state(&loader->staged, loader->allocator, loader->error);
}

// Room for the state, and for all that the rooms may add to it without asking.
static bool make_room_for(thud_world *world, const thud_world *staged) {
    Tables tables = world_tables();
    uint32_t bodies = staged->space.bodies.count;
    for (const Table *table = tables.items; table < tables.items + tables.count; table++)
        if (!table_reserve(table, world, &world->allocator, table_rows(table, staged).count)) return false;
    return space_reserve(&world->space, bodies - min_u32(bodies, world->space.living)) &&
           dynamics_reserve(&world->dynamics, &world->allocator, bodies) &&
           ARRAY_RESERVE(&world->allocator, world->dynamics.free_contacts, staged->dynamics.contacts.count);
}

// The meshes that this save has no use for are kept, since the next one may.
static bool keep_leaving_meshes(thud_world *world, const unsigned char *bodies, uint32_t count) {
    for (uint32_t i = 0; i < world->space.bodies.count; i++) {
        Shape own = space_body(&world->space, i)->shape;
        if (own.geometry != shape_in_row(bodies, count, i).geometry &&
            !history_keep_for_saves(&world->history, &world->allocator, own))
            return false;
    }
    return true;
}

static bool take_staged_state(thud_world *world, const thud_world *staged) {
    Tables tables = world_tables();
    Rows bodies = table_rows(&tables.items[BODIES_TABLE], staged);
    if (!make_room_for(world, staged) || !keep_leaving_meshes(world, bodies.items, bodies.count) ||
        !state_keep_leaving_shapes(world, bodies.items, bodies.count))
        return false;
    state_exchange_shapes(world, bodies.items, bodies.count);
    for (const Table *table = tables.items; table < tables.items + tables.count; table++) {
        Rows from = table_rows(table, staged), to = table_rows(table, world);
        for (uint32_t i = 0; table->form == TABLE_SINGLE && i < table->field_count; i++)
            memcpy(to.items + table->fields[i].offset, from.items + table->fields[i].offset, table->fields[i].size);
        if (table->form != TABLE_SINGLE && from.count)
            memcpy(to.items, from.items, (size_t)from.count * table->row_size);
        to.count = from.count;
        table_set_rows(table, world, to);
    }
    space_rebuild(&world->space);
    state_forget_caches(world);
    return true;
}

static bool read_save_head(const thud_world *world, const unsigned char *buffer, size_t size, Cursor *sections,
                           thud_error *error) {
    if (!size) return refuse(error, THUD_ERROR_DATA, "the save is empty");
    if (size >= SAVE_VERSION_AT && !memcmp(buffer, SNAPSHOT_MAGIC, SAVE_VERSION_AT))
        return refuse(error, THUD_ERROR_DATA,
                      "this is a snapshot, not a save: give it to thud_world_restore() on the world that it came from, "
                      "or write a save with thud_world_save()");
    if (memcmp(buffer, SAVE_MAGIC, size < SAVE_VERSION_AT ? size : SAVE_VERSION_AT) != 0)
        return refuse(error, THUD_ERROR_DATA, "this is no save: it does not start with \"" SAVE_MAGIC "\"");
    if (size < SAVE_HEAD_SIZE) return refuse(error, THUD_ERROR_DATA, "the save is cut off after %zu bytes", size);
    Cursor head = {buffer + SAVE_VERSION_AT, buffer + SAVE_HEAD_SIZE, false};
    uint64_t version = take_number(&head, 8), stated = take_number(&head, 8);
    uint64_t checksum = take_number(&head, 8), scene = take_number(&head, 8);
    if (version > SAVE_VERSION)
        return refuse(error, THUD_ERROR_DATA,
                      "the save is of version %" PRIu64 ", newer than the %d that Thud %s reads", version, SAVE_VERSION,
                      thud_version());
    if (stated > size)
        return refuse(error, THUD_ERROR_DATA, "the save is cut off: it has %zu of its %" PRIu64 " bytes", size, stated);
    if (!version || stated < SAVE_HEAD_SIZE ||
        checksum != hash_bytes(0, buffer + SAVE_SCENE_AT, (size_t)stated - SAVE_SCENE_AT))
        return refuse(error, THUD_ERROR_DATA, "the save is damaged: its checksum is wrong");
    if (scene != world->scene_id)
        return refuse(error, THUD_ERROR_DATA,
                      "the save is from another scene: its scene_id is %016" PRIx64 ", and this world's is %016" PRIx64,
                      scene, world->scene_id);
    *sections = (Cursor){buffer + SAVE_HEAD_SIZE, buffer + stated, false};
    return true;
}

thud_result thud_world_load(thud_world *world, const void *buffer, size_t size) {
    if (!world_may_step(world, "thud_world_load")) return THUD_ERROR_ARGUMENT;
    if (!buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    thud_error error;
    Loader loader = {.allocator = &world->allocator, .error = &error};
    FloatMode mode = float_mode_enter();
    bool loaded = read_save_head(world, buffer, size, &loader.sections, &error) && stage_save(&loader, world) &&
                  (take_staged_state(world, &loader.staged) || refuse_memory(&error, "the save"));
    float_mode_leave(mode);
    tables_release(world_tables(), &loader.staged, &world->allocator);
    catalogue_release(&loader.catalogue, &world->allocator);
    return loaded ? THUD_OK : world_fail(world, &error);
}
