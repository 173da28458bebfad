// A snapshot's checksum, which must run at the speed of a copy.
#ifndef WORLD_CHECKSUM_H
#define WORLD_CHECKSUM_H

#include "simd/dispatch.h"

enum { SUMMED_BLOCK = BLOCK * sizeof(uint32_t) };

// A change to any one word always changes it. `size` is a multiple of SUMMED_BLOCK.
DECLARE_WIDE(uint64_t, checksum_blocks, (const unsigned char *bytes, size_t size));

#endif
