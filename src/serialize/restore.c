// Restores snapshots. The bodies that one left out come back from the world's history, if they have changed since.
#include "dynamics/state/upkeep.h"
#include "serialize/snapshot.h"
#include "thud/snapshot.h"
#include "world/history/body_rows.h"

#include <inttypes.h>

typedef struct Restore {
    thud_world *world;
    SnapshotHead head;
    const unsigned char *runs, *bodies;
    uint32_t first_version, end_version; // those that were kept after it
} Restore;

static bool seal_is_whole(const thud_world *world, const SnapshotHead *head, const unsigned char *buffer) {
    size_t start = in_chunks(sizeof *head);
    if (head->size < start || head->size % SUMMED_CHUNK) return false;
    Checksum rest = {{0}, {0}};
    DISPATCH(world->space.simd, checksum_take_in)(&rest, buffer + start, (size_t)head->size - start);
    return head->checksum == snapshot_seal(head, &rest);
}

static bool read_snapshot_head(const thud_world *world, const unsigned char *buffer, size_t size, SnapshotHead *head,
                               thud_error *error) {
    const History *history = &world->history;
    if (size < sizeof head->magic || memcmp(buffer, SNAPSHOT_MAGIC, sizeof head->magic) != 0)
        return refuse(error, THUD_ERROR_DATA, "buffer holds no snapshot; a save goes to thud_world_load()");
    if (size >= sizeof *head) memcpy(head, buffer, sizeof *head);
    if (size < sizeof *head || size < head->size)
        return refuse(error, THUD_ERROR_DATA, "size is %zu bytes, so the snapshot is cut off", size);
    if (!seal_is_whole(world, head, buffer))
        return refuse(error, THUD_ERROR_DATA, "buffer holds a damaged snapshot: its checksum is wrong");
    if (head->identity != history->identity)
        return refuse(error, THUD_ERROR_DATA,
                      "buffer holds a snapshot of another world: thud_world_save() carries state between worlds");
    if ((head->serial <= history->forgotten_count && head->step < history->forgotten_step) ||
        head->serial <= history->lost_count)
        return refuse(error, THUD_ERROR_DATA,
                      "buffer holds a snapshot of step %" PRIu64 ", which thud_world_forget_snapshots() gave up",
                      head->step);
    return true;
}

static bool refuse_history_memory(thud_error *error) { return refuse_memory(error, "what other snapshots need"); }

// A body that lost its shape since the snapshot left it in the history, unless that has been forgotten.
static bool prepare_held_body(thud_world *world, uint32_t index, Shape shape, thud_error *error) {
    const Shape *own = index < world->space.bodies.count ? &space_body(&world->space, index)->shape : NULL;
    bool same = own && own->geometry == shape.geometry && (!shape.geometry || own->kind == shape.kind);
    if (!same && shape.geometry && !history_holds(&world->history, &shape))
        return refuse(error, THUD_ERROR_DATA,
                      "buffer holds a snapshot with a shape that thud_world_forget_snapshots() has freed");
    return !own || (same && !history_leaves_out(&world->history, index)) || world_prepare_edit(world, index) ||
           refuse_history_memory(error);
}

// To other snapshots, a restore is an edit like any other.
static bool prepare_bodies(Restore *restore, thud_error *error) {
    thud_world *world = restore->world;
    const History *history = &world->history;
    uint32_t count = world->space.bodies.count;
    restore->first_version = restore->end_version = history->versions.count;
    while (restore->first_version &&
           history_version(history, restore->first_version - 1)->serial >= restore->head.serial)
        restore->first_version--;
    for (uint32_t i = restore->first_version; i < restore->end_version; i++) {
        uint32_t index = history_version(history, i)->index;
        if (index < count && !world_prepare_edit(world, index)) return refuse_history_memory(error);
    }
    for (uint32_t i = restore->head.counts[0]; i < count; i++)
        if (!world_prepare_edit(world, i)) return refuse_history_memory(error);
    for (uint32_t i = 0, row = 0; i < restore->head.run_count; i++) {
        BodyRun run = run_at(restore->runs, i);
        for (uint32_t k = 0; k < run.count; k++)
            if (!prepare_held_body(world, run.first + k, shape_in_row(restore->bodies, NO_INDEX, row++), error))
                return false;
    }
    return true;
}

// The oldest version is the one that the snapshot saw, unless it holds the body itself.
static void restore_bodies(const Restore *restore) {
    thud_world *world = restore->world;
    uint32_t count = restore->head.counts[0];
    space_begin_restore(&world->space, count);
    for (uint32_t i = restore->end_version; i-- > restore->first_version;) {
        BodyVersion *version = history_version(&world->history, i);
        if (version->index >= count) continue;
        space_restore_body(&world->space, version->index, &version->body);
        copy_version_rows(world, version, true);
        rigid_unlink(&world->dynamics.rigids.items[version->index]);
    }
    const unsigned char *row = restore->bodies;
    for (uint32_t i = 0; i < restore->head.run_count; i++) {
        BodyRun run = run_at(restore->runs, i);
        for (uint32_t k = 0; k < run.count; k++, row += sizeof(Body))
            space_restore_body(&world->space, run.first + k, row);
    }
}

static void restore_table(const Restore *restore, const WorldTable *at, const unsigned char *from, uint32_t count) {
    const Table *table = at->table;
    Rows rows = table_rows(table, at->in.self);
    if (table->form == TABLE_SINGLE) {
        for (uint32_t i = 0; i < table->field_count; from += table->fields[i++].size)
            memcpy(rows.items + table->fields[i].offset, from, table->fields[i].size);
    } else if (table->form == TABLE_PER_BODY) {
        for (uint32_t i = 0; i < restore->head.run_count; i++) {
            BodyRun run = run_at(restore->runs, i);
            memcpy(rows.items + (size_t)run.first * table->row_size, from, (size_t)run.count * table->row_size);
            from += (size_t)run.count * table->row_size;
        }
    } else if (table->form != TABLE_BODIES && count) {
        memcpy(rows.items, from, (size_t)count * table->row_size);
    }
    rows.count = count;
    table_set_rows(table, at->in.self, rows);
}

// No table's capacity ever shrinks, so this world still has the room that it had at the snapshot.
static bool restore_snapshot(thud_world *world, const unsigned char *buffer, size_t size, thud_error *error) {
    Restore restore = {.world = world};
    if (!read_snapshot_head(world, buffer, size, &restore.head, error)) return false;
    restore.runs = buffer + in_chunks(sizeof restore.head);
    restore.bodies = restore.runs + in_chunks(restore.head.run_count * sizeof(BodyRun));
    if (!space_reserve_caches(&world->space, restore.head.counts[0])) return refuse_memory(error, "the restored state");
    if (!prepare_bodies(&restore, error)) return false;

    dynamics_unlink_static(&world->dynamics);
    restore_bodies(&restore);
    const unsigned char *next = restore.bodies;
    const uint32_t *count = restore.head.counts;
    for (WorldTable at = {0}; next_table(world, &at); count++) {
        restore_table(&restore, &at, next, *count);
        next += in_chunks(snapshot_bytes_of(&restore.head, at.table, *count));
    }
    space_end_restore(&world->space);
    dynamics_link_static(&world->dynamics);
    state_forget_caches(world);
    return true;
}

thud_result thud_world_restore(thud_world *world, const void *buffer, size_t size) {
    if (!world_may_step(world, "thud_world_restore")) return THUD_ERROR_ARGUMENT;
    if (!buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool restored = restore_snapshot(world, buffer, size, &error);
    float_mode_leave(mode);
    return restored ? THUD_OK : world_fail(world, &error);
}
