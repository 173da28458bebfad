// Fletcher's two running sums in each lane, with the second rotated so that high bits count too. The compiler turns
// the loop over the lanes into whole registers.
#include "serialize/checksum.h"

#include "simd/wide.h"

ALWAYS_INLINE uint32_t pass_word(unsigned char *restrict to, const unsigned char *restrict from, size_t index,
                                 bool copies) {
    uint32_t word;
    memcpy(&word, from + index * sizeof word, sizeof word);
    if (copies) memcpy(to + index * sizeof word, &word, sizeof word);
    return word;
}

ALWAYS_INLINE void sum_chunks(Checksum *checksum, unsigned char *restrict to, const unsigned char *restrict from,
                              size_t size, bool copies) {
    Checksum own = *checksum;
    for (size_t first = 0; first < size / sizeof(uint32_t); first += SUMMED_CHUNK / sizeof(uint32_t)) {
        for (size_t lane = 0; lane < BLOCK; lane++) {
            uint32_t a = own.sums[lane] + pass_word(to, from, first + lane, copies);
            uint32_t b = a + pass_word(to, from, first + lane + BLOCK, copies);
            uint32_t c = b + pass_word(to, from, first + lane + 2 * BLOCK, copies);
            uint32_t d = c + pass_word(to, from, first + lane + 3 * BLOCK, copies);
            own.sums[lane] = d;
            own.mixes[lane] = (own.mixes[lane] << 5 | own.mixes[lane] >> 27) + (a + b) + (c + d);
        }
    }
    *checksum = own;
}

void WIDE(checksum_take_in)(Checksum *checksum, const unsigned char *bytes, size_t size) {
    sum_chunks(checksum, NULL, bytes, size, false);
}

void WIDE(checksum_copy)(Checksum *checksum, unsigned char *restrict to, const unsigned char *restrict from,
                         size_t size) {
    sum_chunks(checksum, to, from, size, true);
}
