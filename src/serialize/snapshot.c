// A snapshot is the world's arrays as they lie in memory, one after another.
#include "thud/snapshot.h"

#include "base/hash.h"
#include "serialize/checksum.h"
#include "serialize/save.h"

#include <inttypes.h>

enum { MAX_TABLES = 96 };

typedef struct SnapshotHead {
    char magic[8];
    uint64_t identity, serial, step, size;
    uint32_t counts[MAX_TABLES];
    uint64_t checksum; // of the head above it, and of all that follows the head
} SnapshotHead;

static size_t in_chunks(size_t size) { return (size + SUMMED_CHUNK - 1) / SUMMED_CHUNK * SUMMED_CHUNK; }

static size_t snapshot_bytes_of(const Table *table, uint32_t count) {
    if (table->form != TABLE_SINGLE) return (size_t)count * table->row_size;
    size_t size = 0;
    for (uint32_t i = 0; i < table->field_count; i++) size += table->fields[i].size;
    return size;
}

size_t thud_world_snapshot_size(const thud_world *world) {
    if (!world) return 0;
    size_t size = in_chunks(sizeof(SnapshotHead));
    for (WorldTable at = {0}; next_table(world, &at);)
        size += in_chunks(snapshot_bytes_of(at.table, table_rows(at.table, at.in.self).count));
    return size;
}

static uint64_t seal_of(const SnapshotHead *head, const Checksum *rest) {
    return hash_bytes(hash_bytes(0, rest, sizeof *rest), head, offsetof(SnapshotHead, checksum));
}

static bool seal_is_whole(const thud_world *world, const SnapshotHead *head, const unsigned char *buffer) {
    size_t start = in_chunks(sizeof *head);
    if (head->size < start || head->size % SUMMED_CHUNK) return false;
    Checksum rest = {{0}, {0}};
    DISPATCH(world->space.simd, checksum_take_in)(&rest, buffer + start, (size_t)head->size - start);
    return head->checksum == seal_of(head, &rest);
}

static unsigned char *copy_table_out(const thud_world *world, const WorldTable *at, unsigned char *to, Checksum *sum) {
    const Table *table = at->table;
    Rows rows = table_rows(table, at->in.self);
    size_t size = snapshot_bytes_of(table, rows.count), summed = 0;
    if (table->form == TABLE_SINGLE) {
        for (size_t i = 0, done = 0; i < table->field_count; done += table->fields[i++].size)
            memcpy(to + done, rows.items + table->fields[i].offset, table->fields[i].size);
    } else if (size) {
        summed = size - size % SUMMED_CHUNK;
        DISPATCH(world->space.simd, checksum_copy)(sum, to, rows.items, summed);
        memcpy(to + summed, rows.items + summed, size - summed);
    }
    memset(to + size, 0, in_chunks(size) - size);
    DISPATCH(world->space.simd, checksum_take_in)(sum, to + summed, in_chunks(size) - summed);
    return to + in_chunks(size);
}

static const unsigned char *copy_table_in(const Table *table, void *owner, const unsigned char *from, uint32_t count) {
    Rows rows = table_rows(table, owner);
    size_t size = snapshot_bytes_of(table, count);
    if (table->form == TABLE_SINGLE) {
        for (size_t i = 0, done = 0; i < table->field_count; done += table->fields[i++].size)
            memcpy(rows.items + table->fields[i].offset, from + done, table->fields[i].size);
    } else if (size) {
        memcpy(rows.items, from, size);
    }
    rows.count = count;
    table_set_rows(table, owner, rows);
    return from + in_chunks(size);
}

thud_result thud_world_snapshot(thud_world *world, void *buffer, size_t capacity) {
    if (!world || !buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    size_t size = thud_world_snapshot_size(world);
    if (capacity < size)
        return world_refuse(world, THUD_ERROR_LIMIT,
                            "capacity is %zu bytes, but the snapshot needs %zu: see thud_world_snapshot_size()",
                            capacity, size);
    history_note_snapshot(&world->history, world->space.steps);
    SnapshotHead head = {
        .identity = world->history.identity, .serial = world->history.taken, .step = world->space.steps, .size = size};
    memcpy(head.magic, SNAPSHOT_MAGIC, sizeof head.magic);
    Checksum rest = {{0}, {0}};
    unsigned char *next = (unsigned char *)buffer + in_chunks(sizeof head);
    uint32_t *count = head.counts;
    for (WorldTable at = {0}; next_table(world, &at);) {
        *count++ = table_rows(at.table, at.in.self).count;
        next = copy_table_out(world, &at, next, &rest);
    }
    head.checksum = seal_of(&head, &rest);
    memset(buffer, 0, in_chunks(sizeof head));
    memcpy(buffer, &head, sizeof head);
    return THUD_OK;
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
    if (head->serial <= history->forgotten_count && head->step < history->forgotten_step)
        return refuse(error, THUD_ERROR_DATA,
                      "buffer holds a snapshot of step %" PRIu64 ", which thud_world_forget_snapshots() gave up",
                      head->step);
    return true;
}

// A body that lost its shape since the snapshot left it in the history, unless that has been forgotten.
static bool check_shapes_live(const thud_world *world, const unsigned char *bodies, uint32_t count, thud_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        Shape shape = shape_in_row(bodies, count, i);
        if (!shape.geometry) continue;
        const Shape *own = i < world->space.bodies.count ? &space_body(&world->space, i)->shape : NULL;
        if ((!own || own->geometry != shape.geometry || own->kind != shape.kind) &&
            !history_holds(&world->history, &shape))
            return refuse(error, THUD_ERROR_DATA,
                          "buffer holds a snapshot with a shape that thud_world_forget_snapshots() has freed");
    }
    return true;
}

// No array ever shrinks, so this world still has the room that it had at the snapshot.
static bool restore_snapshot(thud_world *world, const unsigned char *buffer, size_t size, thud_error *error) {
    SnapshotHead head = {0};
    if (!read_snapshot_head(world, buffer, size, &head, error)) return false;
    const uint32_t *count = head.counts;
    for (WorldTable at = {0}; next_table(world, &at);)
        if (!table_reserve(at.table, at.in.self, &world->allocator, *count++))
            return refuse_memory(error, "the restored state");
    const unsigned char *next = buffer + in_chunks(sizeof head);
    const unsigned char *bodies = next;
    if (!check_shapes_live(world, bodies, head.counts[0], error)) return false;
    if (!state_keep_leaving_shapes(world, bodies, head.counts[0]))
        return refuse_memory(error, "the shapes that other snapshots need");

    state_exchange_shapes(world, bodies, head.counts[0]);
    count = head.counts;
    for (WorldTable at = {0}; next_table(world, &at);) next = copy_table_in(at.table, at.in.self, next, *count++);
    state_forget_caches(world);
    return true;
}

thud_result thud_world_restore(thud_world *world, const void *buffer, size_t size) {
    if (!world_may_step(world, "thud_world_restore")) return THUD_ERROR_ARGUMENT;
    if (!buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    thud_error error;
    return restore_snapshot(world, buffer, size, &error) ? THUD_OK : world_fail(world, &error);
}

thud_result thud_world_forget_snapshots(thud_world *world, uint64_t step) {
    if (!world) return THUD_ERROR_ARGUMENT;
    history_forget(&world->history, step);
    return THUD_OK;
}

thud_result thud_world_keep_shape(thud_world *world, thud_shape shape) {
    if (!world) return THUD_ERROR_ARGUMENT;
    thud_error error;
    if (!shape.geometry && !shape_check(&shape, v3_splat(1), "shape", &error)) return world_fail(world, &error);
    if (history_keep_for_saves(&world->history, &world->allocator, shape)) return THUD_OK;
    return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for keeping the shape");
}
