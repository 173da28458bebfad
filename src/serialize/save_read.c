// Loading fills a world of its own, which each module checks, and only then touches the real one.
#include "base/hash.h"
#include "serialize/save_v1.h"
#include "thud/snapshot.h"

#include <inttypes.h>

// A row in memory may be this many times its size in the save. More would let a small file take all memory.
enum { MAX_ROW_GROWTH = 16 };

typedef struct Loader {
    Loading loading;
    Allocator *allocator;
    Catalogue catalogue;
    ARRAY(unsigned char) copy; // of a save that must be migrated
    thud_world staged;         // its bodies hold no references to their shapes: the catalogue does
    thud_error *error;
} Loader;

static bool take_shape(const Loader *loader, const SavedColumn *column, uint32_t row, Shape *shape) {
    uint64_t kind = saved_bits(column, row, 0), hash = saved_bits(column, row, 4) | saved_bits(column, row, 5) << 32;
    uint32_t size[3];
    for (uint32_t i = 0; i < 3; i++) size[i] = (uint32_t)saved_bits(column, row, i + 1);
    if (kind > UINT8_MAX || (kind && shape_kind_traits((thud_shape_kind)kind).category == SHAPE_INVALID))
        return refuse_column(loader->error, "damaged", column, "has an unknown kind");
    *shape = (Shape){.kind = (thud_shape_kind)kind};
    memcpy(&shape->size, size, sizeof size);
    if (!shape_kind_traits(shape->kind).owns_geometry)
        return v3_within(shape->size, FLT_MAX) ||
               refuse_column(loader->error, "damaged", column, "has a size that is not finite");
    const SetShape *known = shape_set_find(&loader->catalogue.shapes, hash);
    if (known && known->shape.kind == shape->kind) {
        *shape = known->shape;
        return true;
    }
    if (!shape_has_triangles(shape)) return refuse_column(loader->error, "damaged", column, "names a missing shape");
    return refuse(loader->error, THUD_ERROR_DATA,
                  "the save is from another scene: this world lacks its %s %016" PRIx64
                  ", which was changed, or destroyed without thud_world_keep_shape()",
                  kind == THUD_SHAPE_MESH ? "mesh" : "height field", hash);
}

static void take_numbers(const SavedColumn *column, uint32_t row, const Field *field, unsigned char *record) {
    for (uint32_t i = 0; i < column->count; i++) {
        void *member = record + field_number_offset(field, i);
        uint64_t number = saved_bits(column, row, i);
        uint32_t word = field->type == FIELD_CONTACT ? (number ? 0 : NO_INDEX) : (uint32_t)number;
        if (field->type == FIELD_BOOL)
            *(bool *)member = number != 0;
        else if (column->width == sizeof number)
            memcpy(member, &number, sizeof number);
        else
            memcpy(member, &word, sizeof word);
    }
}

static bool column_suits(const SavedColumn *column, const Field *field) {
    Numbers wanted = field_numbers(field);
    return column && column->type == (uint32_t)field->type && column->count == wanted.count &&
           column->width == wanted.width;
}

static bool load_field(const Loader *loader, const Table *table, const Field *field, Rows rows) {
    if (loader->loading.stale && field_is_bookkeeping(table, field)) return true;
    const SavedColumn *column = saved_column(&loader->loading, table->name, field->name);
    if (!column) return true;
    if (!column_suits(column, field)) return refuse_column(loader->error, "damaged", column, "has the wrong type");
    if (column->rows != rows.count) return refuse_damaged(loader->error, table->name, "the count is wrong");
    for (uint32_t row = 0; row < rows.count; row++) {
        unsigned char *record = rows.items + (size_t)row * table->row_size;
        if (field->type != FIELD_SHAPE)
            take_numbers(column, row, field, record);
        else if (!take_shape(loader, column, row, (void *)(record + field->offset)))
            return false;
    }
    return true;
}

// Any column of the table, or NULL if the save lacks it.
static const SavedColumn *saved_table(const Loading *loading, const Table *table) {
    for (uint32_t i = 0; table->fields && i < loading->columns.count; i++)
        if (saved_name_is(loading->columns.items[i].table, table->name)) return &loading->columns.items[i];
    return NULL;
}

// Gives the table as many rows as the save has, each with its defaults.
static bool size_table(const Loader *loader, const Table *table, void *owner) {
    const SavedColumn *saved =
        loader->loading.stale && table->bookkeeping ? NULL : saved_table(&loader->loading, table);
    uint32_t count = table->form == TABLE_PER_BODY ? loader->staged.space.bodies.count : saved ? saved->rows : 0;
    if (saved && table->row_size > (uint64_t)MAX_ROW_GROWTH * saved->stride)
        return refuse_damaged(loader->error, table->name, "the rows are of the wrong size");
    if (!table_reserve(table, owner, loader->allocator, count)) return refuse_memory(loader->error, "the save");
    Rows rows = table_rows(table, owner);
    rows.count = count;
    table_set_rows(table, owner, rows);
    if (count) memset(rows.items, 0, (size_t)count * table->row_size);
    for (size_t i = 0; table->defaults && i < count; i++)
        memcpy(rows.items + i * table->row_size, table->defaults, table->row_size);
    return true;
}

static bool load_tables(const Loader *loader, const Table *tables, uint32_t count, void *owner) {
    for (const Table *table = tables; table < tables + count; table++) {
        if (table->form != TABLE_SINGLE && !size_table(loader, table, owner)) return false;
        for (uint32_t i = 0; i < table->field_count; i++)
            if (!load_field(loader, table, &table->fields[i], table_rows(table, owner))) return false;
    }
    return true;
}

static bool save_has_bookkeeping(const Loading *loading, Tables tables) {
    for (const Table *table = tables.items; table < tables.items + tables.count; table++) {
        if (!saved_table(loading, table)) continue;
        for (const Field *field = table->fields; field < table->fields + table->field_count; field++)
            if (field_is_bookkeeping(table, field) &&
                !column_suits(saved_column(loading, table->name, field->name), field))
                return false;
    }
    return true;
}

static bool load_module(Loader *loader, const StateModule *module, void *self) {
    Loading *loading = &loader->loading;
    const SavedColumn *version = saved_column(loading, VERSIONS_TABLE, module->name);
    loading->version = version ? (uint32_t)saved_bits(version, 0, 0) : 1;
    loading->stale = loading->version != module->version || loader->catalogue.stand_ins.entries.count ||
                     !save_has_bookkeeping(loading, module->tables);
    return load_tables(loader, module->tables.items, module->tables.count, self) &&
           (!module->load || module->load(self, loading));
}

// To pass over physical state would lose it in silence.
static bool check_all_is_known(const Loading *loading) {
    for (uint32_t i = 0; i < loading->columns.count; i++) {
        const SavedColumn *column = &loading->columns.items[i];
        if (!column->known && !column->bookkeeping)
            return refuse_column(loading->error, "newer than this release", column, "is unknown");
    }
    return true;
}

static bool find_columns(Loader *loader, const Space *world, SaveBody save) {
    if (save.version > 1) return find_saved_columns(&loader->loading.columns, &save, loader->allocator, loader->error);
    size_t size = (size_t)(save.end - save.start);
    if (!size) return true;
    if (!ARRAY_RESERVE(loader->allocator, loader->copy, size)) return refuse_memory(loader->error, "the save");
    save.start = memcpy(loader->copy.items, save.start, size);
    save.end = save.start + size;
    return find_saved_columns(&loader->loading.columns, &save, loader->allocator, loader->error) &&
           (replace_version_1_meshes(&loader->loading, &loader->catalogue, world) ||
            refuse_memory(loader->error, "the save"));
}

static bool stage_save(Loader *loader, thud_world *world, const SaveBody *save) {
    Catalogue *catalogue = &loader->catalogue;
    Tables shapes = catalogue_tables();
    if (!catalogue_take_stock(catalogue, world)) return refuse_memory(loader->error, "the save");
    if (!find_columns(loader, &world->space, *save) || !load_tables(loader, shapes.items, PARTS_TABLE, catalogue) ||
        !catalogue_build_hulls(catalogue, loader->allocator, loader->error) ||
        !load_tables(loader, shapes.items + PARTS_TABLE, shapes.count - PARTS_TABLE, catalogue) ||
        !catalogue_build_compounds(catalogue, loader->allocator, loader->error) ||
        !catalogue_build_fields(catalogue, loader->allocator, loader->error))
        return false;
    for (WorldModule at = {0}; next_module(&loader->staged, &at);)
        if (!load_module(loader, at.module, at.self)) return false;
    return check_all_is_known(&loader->loading);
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

// The world ends up with the larger of the two arrays, since its snapshots rely on the room that it had.
static void move_table(const Table *table, void *from_owner, void *to_owner) {
    Rows from = table_rows(table, from_owner), to = table_rows(table, to_owner);
    if (table->form == TABLE_SINGLE) {
        for (const Field *field = table->fields; field < table->fields + table->field_count; field++)
            memcpy(to.items + field->offset, from.items + field->offset, field->size);
    } else if (from.capacity > to.capacity) {
        table_set_rows(table, to_owner, from);
        table_set_rows(table, from_owner, to);
    } else {
        if (from.count) memcpy(to.items, from.items, (size_t)from.count * table->row_size);
        to.count = from.count;
        table_set_rows(table, to_owner, to);
    }
}

// The catalogue holds the shapes meanwhile, so none that moves between bodies is freed on the way.
static void exchange_shapes(const Space *leaving, const Space *coming) {
    for (uint32_t i = 0; i < coming->bodies.count; i++) thud_shape_retain(space_body(coming, i)->shape);
    for (uint32_t i = 0; i < leaving->bodies.count; i++) thud_shape_release(&space_body(leaving, i)->shape);
}

static bool take_staged_state(thud_world *world, thud_world *staged) {
    const unsigned char *bodies = (const unsigned char *)staged->space.bodies.items;
    uint32_t count = staged->space.bodies.count;
    if (!space_reserve_caches(&world->space, count) || !keep_leaving_meshes(world, bodies, count) ||
        !history_reserve(&world->history, &world->allocator, count) || !world_prepare_edit_all(world))
        return false;
    exchange_shapes(&world->space, &staged->space);
    SWAP(BroadPhase, world->space.broad, staged->space.broad);
    SWAP(Indices, world->space.moved_slots, staged->space.moved_slots);
    for (WorldTable from = {0}, to = {0}; next_table(staged, &from) && next_table(world, &to);)
        move_table(from.table, from.in.self, to.in.self);
    world->space.pose_changes.all_since = true;
    state_forget_caches(world);
    return true;
}

static bool read_save_head(const thud_world *world, const unsigned char *buffer, size_t size, SaveBody *save,
                           thud_error *error) {
    if (!size) return refuse(error, THUD_ERROR_DATA, "the save is empty");
    if (size >= SAVE_VERSION_AT && !memcmp(buffer, SNAPSHOT_MAGIC, SAVE_VERSION_AT))
        return refuse(error, THUD_ERROR_DATA,
                      "this is a snapshot, not a save: give it to thud_world_restore() on the world that it came from, "
                      "or write a save with thud_world_save()");
    if (memcmp(buffer, SAVE_MAGIC, size < SAVE_VERSION_AT ? size : SAVE_VERSION_AT) != 0)
        return refuse(error, THUD_ERROR_DATA, "this is no save: it does not start with \"" SAVE_MAGIC "\"");
    if (size < SAVE_HEAD_SIZE) return refuse(error, THUD_ERROR_DATA, "the save is cut off after %zu bytes", size);
    SavedColumn head = {.cells = buffer + SAVE_VERSION_AT, .rows = 1, .count = 4, .width = 8};
    uint64_t version = saved_bits(&head, 0, 0), stated = saved_bits(&head, 0, 1);
    uint64_t checksum = saved_bits(&head, 0, 2), scene = saved_bits(&head, 0, 3);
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
    *save = (SaveBody){buffer + SAVE_HEAD_SIZE, buffer + stated, version};
    return true;
}

thud_result thud_world_load(thud_world *world, const void *buffer, size_t size) {
    if (!world_may_step(world, "thud_world_load")) return THUD_ERROR_ARGUMENT;
    if (!buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    thud_error error;
    Loader loader = {.allocator = &world->allocator, .error = &error};
    loader.loading = (Loading){.space = &loader.staged.space, .step = &loader.staged.settings.step, .error = &error};
    world_init_modules(&loader.staged, &world->allocator, world->space.tasks, world->space.simd);
    SaveBody save = {0};
    FloatMode mode = float_mode_enter();
    bool loaded = read_save_head(world, buffer, size, &save, &error) && stage_save(&loader, world, &save) &&
                  (take_staged_state(world, &loader.staged) || refuse_memory(&error, "the save"));
    float_mode_leave(mode);
    loader.staged.space.bodies.count = 0;
    world_release_modules(&loader.staged);
    ARRAY_RELEASE(&world->allocator, loader.loading.columns);
    ARRAY_RELEASE(&world->allocator, loader.copy);
    shape_set_release(&loader.catalogue.stand_ins, &world->allocator);
    catalogue_release(&loader.catalogue, &world->allocator);
    return loaded ? THUD_OK : world_fail(world, &error);
}
