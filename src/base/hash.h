// A 64-bit digest for state, geometry and checksums. Saves hold these, so the function must never change.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/core.h"

// Each step can be undone, so a change to any one word always changes the digest.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
    return hash ^ (hash >> 29);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    for (size_t left = size; left > 0;) {
        uint64_t word = 0;
        size_t taken = left < sizeof word ? left : sizeof word;
        memcpy(&word, next, taken);
        hash = hash_word(hash, word);
        next += taken;
        left -= taken;
    }
    return hash_word(hash, size);
}

#endif
