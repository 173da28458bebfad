// A snapshot's checksum, which must run at the speed of a copy. A change to any one word always changes it.
#ifndef SERIALIZE_CHECKSUM_H
#define SERIALIZE_CHECKSUM_H

#include "simd/dispatch.h"

enum { SUMMED_CHUNK = 4 * BLOCK * sizeof(uint32_t) };

// All zero is the sum of nothing.
typedef struct Checksum {
    uint32_t sums[BLOCK], mixes[BLOCK];
} Checksum;

// `size` is a multiple of SUMMED_CHUNK.
DECLARE_WIDE(void, checksum_take_in, (Checksum * checksum, const unsigned char *bytes, size_t size));
DECLARE_WIDE(void, checksum_copy, (Checksum * checksum, unsigned char *to, const unsigned char *from, size_t size));

#endif
