#include "base/sort.h"

enum { FEW_KEYS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort_keys(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift) {
    uint32_t starts[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++) starts[(from[i] >> shift) % DIGITS]++;
    counts_to_starts(starts, DIGITS, 0);
    for (uint32_t i = 0; i < count; i++) to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
}

void sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= FEW_KEYS) {
        insertion_sort_keys(keys, count);
        return;
    }
    uint64_t varying = 0;
    for (uint32_t i = 1; i < count; i++) varying |= keys[i] ^ keys[0];
    uint64_t *from = keys, *to = spare;
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0) continue;
        sort_by_digit(from, to, count, shift);
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
}

static void sift_down(uint32_t *heap, uint32_t at, uint32_t count) {
    uint32_t value = heap[at];
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= value) break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

// Heapsort.
void sort_indices(uint32_t *indices, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;) sift_down(indices, at, count);
    while (count-- > 1) {
        uint32_t largest = indices[0];
        indices[0] = indices[count];
        indices[count] = largest;
        sift_down(indices, 0, count);
    }
}
