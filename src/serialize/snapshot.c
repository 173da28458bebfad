// Takes snapshots.
#include "serialize/snapshot.h"

#include "base/hash.h"
#include "thud/snapshot.h"
#include "world/history/body_rows.h"

size_t snapshot_bytes_of(const SnapshotHead *head, const Table *table, uint32_t count) {
    if (table->form == TABLE_BODIES || table->form == TABLE_PER_BODY) return (size_t)head->body_count * table->row_size;
    if (table->form != TABLE_SINGLE) return (size_t)count * table->row_size;
    size_t size = 0;
    for (uint32_t i = 0; i < table->field_count; i++) size += table->fields[i].size;
    return size;
}

uint64_t snapshot_seal(const SnapshotHead *head, const Checksum *rest) {
    return hash_bytes(hash_bytes(0, rest, sizeof *rest), head, offsetof(SnapshotHead, checksum));
}

// The first word from `word` on that may have a clear bit. A large level fills thousands in a row.
static uint32_t skip_full_words(const uint32_t *words, uint32_t word, uint32_t count) {
    for (; word + BLOCK < count; word += BLOCK) {
        uint32_t all = UINT32_MAX;
        for (size_t i = 0; i < BLOCK; i++) all &= words[word + i];
        if (all != UINT32_MAX) break;
    }
    return word;
}

// Counts the bodies that a snapshot must hold. Given `runs`, it writes them there, and marks the others as left out.
static void list_runs_of_bodies(const thud_world *world, SnapshotHead *head, unsigned char *runs) {
    uint32_t *left_out = world->history.left_out.items, count = world->space.bodies.count;
    BodyRun run = {NO_INDEX, 0};
    head->run_count = head->body_count = 0;
    for (uint32_t word = 0; 32 * word < count; word++) {
        if (word % BLOCK == 0) word = skip_full_words(left_out, word, count / 32);
        for (uint32_t bits = ~left_out[word]; bits && 32 * word + lowest_bit(bits) < count; bits &= bits - 1) {
            uint32_t body = 32 * word + lowest_bit(bits);
            if (body_may_be_left_out(world, body)) {
                if (runs) left_out[word] |= 1U << body % 32;
                continue;
            }
            if (body != run.first + run.count) {
                run = (BodyRun){body, 0};
                head->run_count++;
            }
            run.count++;
            head->body_count++;
            if (runs) memcpy(runs + (head->run_count - 1) * sizeof run, &run, sizeof run);
        }
    }
}

static SnapshotHead plan_snapshot(const thud_world *world) {
    SnapshotHead head = {0};
    list_runs_of_bodies(world, &head, NULL);
    head.size = in_chunks(sizeof head) + in_chunks(head.run_count * sizeof(BodyRun));
    uint32_t *count = head.counts;
    for (WorldTable at = {0}; next_table(world, &at); count++) {
        *count = table_rows(at.table, at.in.self).count;
        head.size += in_chunks(snapshot_bytes_of(&head, at.table, *count));
    }
    return head;
}

size_t thud_world_snapshot_size(const thud_world *world) { return world ? (size_t)plan_snapshot(world).size : 0; }

typedef struct SnapshotWriter {
    const SnapshotHead *head;
    const unsigned char *runs;
    unsigned char *next;
    size_t size, summed; // of the part that starts at `next`
    Checksum sum;
    thud_simd simd;
} SnapshotWriter;

// Whole chunks are summed as they are copied, where all before them have been.
static void put_bytes(SnapshotWriter *writer, const unsigned char *from, size_t size) {
    size_t whole = writer->summed == writer->size ? size - size % SUMMED_CHUNK : 0;
    if (whole) DISPATCH(writer->simd, checksum_copy)(&writer->sum, writer->next + writer->size, from, whole);
    if (size) memcpy(writer->next + writer->size + whole, from + whole, size - whole);
    writer->summed += whole;
    writer->size += size;
}

static void end_part(SnapshotWriter *writer) {
    size_t padded = in_chunks(writer->size);
    memset(writer->next + writer->size, 0, padded - writer->size);
    DISPATCH(writer->simd, checksum_take_in)(&writer->sum, writer->next + writer->summed, padded - writer->summed);
    writer->next += padded;
    writer->size = writer->summed = 0;
}

static void put_snapshot_table(SnapshotWriter *writer, const Table *table, Rows rows) {
    if (table->form == TABLE_SINGLE) {
        for (uint32_t i = 0; i < table->field_count; i++)
            put_bytes(writer, rows.items + table->fields[i].offset, table->fields[i].size);
    } else if (table->form == TABLE_BODIES || table->form == TABLE_PER_BODY) {
        for (uint32_t i = 0; i < writer->head->run_count; i++) {
            BodyRun run = run_at(writer->runs, i);
            put_bytes(writer, rows.items + (size_t)run.first * table->row_size, (size_t)run.count * table->row_size);
        }
    } else {
        put_bytes(writer, rows.items, (size_t)rows.count * table->row_size);
    }
    end_part(writer);
}

thud_result thud_world_snapshot(thud_world *world, void *buffer, size_t capacity) {
    if (!world || !buffer) return world_refuse(world, THUD_ERROR_ARGUMENT, "buffer is NULL");
    SnapshotHead head = plan_snapshot(world);
    if (capacity < head.size)
        return world_refuse(world, THUD_ERROR_LIMIT,
                            "capacity is %zu bytes, but the snapshot needs %zu: see thud_world_snapshot_size()",
                            capacity, (size_t)head.size);
    history_note_snapshot(&world->history, world->space.steps);
    memcpy(head.magic, SNAPSHOT_MAGIC, sizeof head.magic);
    head.identity = world->history.identity;
    head.serial = world->history.taken;
    head.step = world->space.steps;
    unsigned char *runs = (unsigned char *)buffer + in_chunks(sizeof head);
    list_runs_of_bodies(world, &head, runs);
    SnapshotWriter writer = {
        .head = &head, .runs = runs, .next = runs, .size = head.run_count * sizeof(BodyRun), .simd = world->space.simd};
    end_part(&writer);
    for (WorldTable at = {0}; next_table(world, &at);)
        put_snapshot_table(&writer, at.table, table_rows(at.table, at.in.self));
    head.checksum = snapshot_seal(&head, &writer.sum);
    memset(buffer, 0, in_chunks(sizeof head));
    memcpy(buffer, &head, sizeof head);
    return THUD_OK;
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
