// An allocator that counts, and refuses when told to.
#ifndef SUPPORT_LEDGER_H
#define SUPPORT_LEDGER_H

#include "support/check.h"

#include <stdlib.h>

// A refuse_count that never runs out.
enum { LEDGER_ALL = INT32_MAX };

typedef struct Ledger {
    uint32_t calls, refusals;
    uint32_t refuse_from, refuse_count; // the first call is number 1
    size_t blocks, bytes, peak;
} Ledger;

typedef struct LedgerEntry {
    void *start;
    size_t size;
} LedgerEntry;

// The memory comes filled with ones, which as floats are NaN.
static inline void *ledger_allocate(void *context, size_t size, size_t alignment) {
    Ledger *ledger = context;
    if (++ledger->calls - ledger->refuse_from < ledger->refuse_count) return ledger->refusals++, NULL;
    unsigned char *start = malloc(size + alignment + sizeof(LedgerEntry)), *memory = start + sizeof(LedgerEntry);
    memory += (alignment - (uintptr_t)memory % alignment) % alignment;
    memcpy(memory - sizeof(LedgerEntry), &(LedgerEntry){start, size}, sizeof(LedgerEntry));
    ledger->blocks++, ledger->bytes += size;
    if (ledger->bytes > ledger->peak) ledger->peak = ledger->bytes;
    return memset(memory, 0xFF, size);
}

static inline void ledger_release(void *context, void *memory, size_t size) {
    LedgerEntry entry;
    memcpy(&entry, (unsigned char *)memory - sizeof entry, sizeof entry);
    assert_int_equal(size, entry.size);
    Ledger *ledger = context;
    ledger->blocks--, ledger->bytes -= size;
    free(entry.start);
}

static inline thud_allocator ledger_allocator(Ledger *ledger) {
    return (thud_allocator){ledger_allocate, ledger_release, ledger};
}

static inline thud_world_def ledger_world_def(Ledger *ledger) {
    thud_world_def def = thud_world_defaults();
    def.allocator = ledger_allocator(ledger);
    return def;
}

#endif
