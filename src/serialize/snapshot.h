// The layout of a snapshot: a head, the runs of bodies that it holds, and then each table as it lies in memory. Of a
// table with a row for each body, it has those runs alone.
#ifndef SERIALIZE_SNAPSHOT_H
#define SERIALIZE_SNAPSHOT_H

#include "serialize/checksum.h"
#include "serialize/save.h"

enum { MAX_TABLES = 114 };

typedef struct SnapshotHead {
    char magic[8];
    uint64_t identity, serial, step, size;
    uint32_t run_count, body_count; // of those that it holds
    uint32_t counts[MAX_TABLES];
    uint64_t checksum; // of the head above it, and of all that follows the head
} SnapshotHead;

_Static_assert(sizeof(SnapshotHead) % SUMMED_CHUNK == 0, "the checksum must cover the head to its end");

typedef struct BodyRun {
    uint32_t first, count;
} BodyRun;

static inline BodyRun run_at(const unsigned char *runs, uint32_t index) {
    BodyRun run;
    memcpy(&run, runs + index * sizeof run, sizeof run);
    return run;
}

static inline size_t in_chunks(size_t size) { return (size + SUMMED_CHUNK - 1) / SUMMED_CHUNK * SUMMED_CHUNK; }

// Without the padding to a whole chunk. `count` is the table's own.
INTERNAL size_t snapshot_bytes_of(const SnapshotHead *head, const Table *table, uint32_t count);
INTERNAL uint64_t snapshot_seal(const SnapshotHead *head, const Checksum *rest);

#endif
