// The bytes of a save, as docs/networking.md describes them, for tests that change one.
#ifndef SUPPORT_SAVE_BYTES_H
#define SUPPORT_SAVE_BYTES_H

#include <stddef.h>
#include <stdint.h>

enum { SAVE_VERSION_OFFSET = 8, SAVE_SIZE_OFFSET = 16, SAVE_CHECKSUM_OFFSET = 24, SAVE_SUMMED_OFFSET = 32 };
enum { SAVE_TABLES_OFFSET = 40 };

static inline uint64_t save_get(const unsigned char *bytes, size_t width) {
    uint64_t number = 0;
    while (width--) number = number << 8 | bytes[width];
    return number;
}

static inline void save_put(unsigned char *bytes, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++) bytes[i] = (unsigned char)(number >> 8 * i);
}

static inline uint64_t save_mix(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15U + 1;
    return sum ^ (sum >> 29);
}

// Makes the size and the checksum right again. `size` is at least SAVE_TABLES_OFFSET.
static inline void save_reseal(unsigned char *save, size_t size) {
    uint64_t sum = 0;
    for (size_t at = SAVE_SUMMED_OFFSET; at < size; at += 8)
        sum = save_mix(sum, save_get(save + at, size - at < 8 ? size - at : 8));
    save_put(save + SAVE_SIZE_OFFSET, size, 8);
    save_put(save + SAVE_CHECKSUM_OFFSET, save_mix(sum, size - SAVE_SUMMED_OFFSET), 8);
}

#endif
