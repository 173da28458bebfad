#include "base/hash.h"
#include "serialize/save.h"
#include "thud/snapshot.h"

// Without a buffer it only counts.
typedef struct SaveWriter {
    unsigned char *buffer;
    uint64_t size;
} SaveWriter;

static void put_number(SaveWriter *writer, uint64_t number, uint32_t width) {
    for (uint32_t i = 0; writer->buffer && i < width; i++)
        writer->buffer[writer->size + i] = (unsigned char)(number >> 8 * i);
    writer->size += width;
}

static void put_letters(SaveWriter *writer, const char *text) {
    while (*text) put_number(writer, (unsigned char)*text++, 1);
}

static void put_name(SaveWriter *writer, const char *name) {
    put_number(writer, strlen(name), 1);
    put_letters(writer, name);
}

static void put_row(void *context, const Table *table, const unsigned char *row) {
    for (const Field *field = table->fields; field < table->fields + table->field_count; field++) {
        Numbers numbers = field_numbers(field);
        for (uint32_t i = 0; i < numbers.count; i++) put_number(context, field_number(field, row, i), numbers.width);
    }
}

static void count_row(void *context, const Table *table, const unsigned char *row) {
    (void)table;
    (void)row;
    ++*(uint32_t *)context;
}

static void put_table_head(SaveWriter *writer, const char *name, uint32_t rows, uint32_t fields) {
    put_name(writer, name);
    put_number(writer, rows, 4);
    put_number(writer, fields, 2);
}

static void put_field_head(SaveWriter *writer, const char *name, uint32_t type, Numbers numbers) {
    put_name(writer, name);
    put_number(writer, type, 1);
    put_number(writer, numbers.width, 1);
    put_number(writer, numbers.count, 2);
}

static void put_versions(SaveWriter *writer, const thud_world *world) {
    WorldModule last = {0};
    while (next_module(world, &last)) continue;
    put_table_head(writer, VERSIONS_TABLE, 1, last.next);
    for (WorldModule at = {0}; next_module(world, &at);)
        put_field_head(writer, at.module->name, FIELD_U32 ^ PHYSICAL_TYPE_BIT, (Numbers){1, 4});
    for (WorldModule at = {0}; next_module(world, &at);) put_number(writer, at.module->version, 4);
}

static void put_table(SaveWriter *writer, const Table *table, const void *owner) {
    uint32_t row_count = 0;
    uint64_t row_size = 0;
    table_visit(table, owner, count_row, &row_count);
    if (!row_count || !table->field_count) return;
    put_table_head(writer, table->name, row_count, table->field_count);
    for (const Field *field = table->fields; field < table->fields + table->field_count; field++) {
        Numbers numbers = field_numbers(field);
        uint32_t type = (uint32_t)field->type ^ (field_is_bookkeeping(table, field) ? PHYSICAL_TYPE_BIT : 0U);
        put_field_head(writer, field->name, type, numbers);
        row_size += (uint64_t)numbers.count * numbers.width;
    }
    if (writer->buffer)
        table_visit(table, owner, put_row, writer);
    else
        writer->size += row_count * row_size;
}

// Gives the size.
static uint64_t put_save(unsigned char *buffer, const thud_world *world, const Catalogue *catalogue) {
    SaveWriter writer = {buffer, SAVE_SCENE_AT}, head = {buffer, 0};
    put_number(&writer, world->scene_id, 8);
    put_versions(&writer, world);
    Tables shapes = catalogue_tables();
    for (uint32_t i = 0; i < shapes.count; i++) put_table(&writer, &shapes.items[i], catalogue);
    for (WorldTable at = {0}; next_table(world, &at);) put_table(&writer, at.table, at.in.self);
    if (!buffer) return writer.size;
    put_letters(&head, SAVE_MAGIC);
    put_number(&head, SAVE_VERSION, 8);
    put_number(&head, writer.size, 8);
    put_number(&head, hash_bytes(0, buffer + SAVE_SCENE_AT, (size_t)writer.size - SAVE_SCENE_AT), 8);
    return writer.size;
}

// Writes nothing unless it all fits. Gives the size that it needs, or zero if memory runs out.
static size_t write_save(const thud_world *world, void *buffer, size_t capacity) {
    Catalogue catalogue = {0};
    uint64_t size = catalogue_describe(&catalogue, &world->space) ? put_save(NULL, world, &catalogue) : 0;
    if (size > SIZE_MAX / 2) size = 0;
    if (size && size <= capacity) put_save(buffer, world, &catalogue);
    catalogue_release(&catalogue, world->space.allocator);
    if (!size) world_refuse(world, THUD_ERROR_MEMORY, "out of memory for the save");
    return (size_t)size;
}

size_t thud_world_save_size(const thud_world *world) { return world ? write_save(world, NULL, 0) : 0; }

thud_result thud_world_save(const thud_world *world, void *buffer, size_t capacity) {
    if (!world || !buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    size_t size = write_save(world, buffer, capacity);
    if (size <= capacity) return size ? THUD_OK : THUD_ERROR_MEMORY;
    return world_refuse(world, THUD_ERROR_LIMIT,
                        "capacity is %zu bytes, but the save needs %zu: see thud_world_save_size()", capacity, size);
}
