#include "world/checksum.h"

#include "base/hash.h"
#include "simd/wide.h"

// Fletcher's two running sums in each lane, with the second rotated so that high bits count too. The compiler turns
// the inner loop into whole registers.
uint64_t WIDE(checksum_blocks)(const unsigned char *bytes, size_t size) {
    uint32_t sums[BLOCK] = {0}, mixes[BLOCK] = {0};
    for (size_t at = 0; at < size; at += SUMMED_BLOCK) {
        for (size_t lane = 0; lane < BLOCK; lane++) {
            uint32_t word;
            memcpy(&word, bytes + at + lane * sizeof word, sizeof word);
            sums[lane] += word;
            mixes[lane] = (mixes[lane] << 5 | mixes[lane] >> 27) + sums[lane];
        }
    }
    uint64_t hash = size;
    for (size_t lane = 0; lane < BLOCK; lane++) hash = hash_word(hash, (uint64_t)sums[lane] << 32 | mixes[lane]);
    return hash;
}
