#include "counted.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Receipt {
    void *given;
    size_t size;
} Receipt;

static atomic_size_t held, peak_held;
static size_t held_at_restart;

void *counted_allocate(size_t size, size_t alignment) {
    Receipt receipt = {malloc(size + alignment + sizeof receipt), size};
    if (!receipt.given) return NULL;
    char *memory = (char *)receipt.given + sizeof receipt;
    memory += (0 - (uintptr_t)memory) % alignment;
    memcpy(memory - sizeof receipt, &receipt, sizeof receipt);
    size_t now = atomic_fetch_add(&held, size) + size, peak = atomic_load(&peak_held);
    while (now > peak && !atomic_compare_exchange_weak(&peak_held, &peak, now)) continue;
    return memory;
}

void counted_release(void *memory) {
    if (!memory) return;
    Receipt receipt;
    memcpy(&receipt, (char *)memory - sizeof receipt, sizeof receipt);
    atomic_fetch_sub(&held, receipt.size);
    free(receipt.given);
}

void counted_restart(void) {
    held_at_restart = atomic_load(&held);
    atomic_store(&peak_held, held_at_restart);
}

size_t counted_peak(void) { return atomic_load(&peak_held) - held_at_restart; }
