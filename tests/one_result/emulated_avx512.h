// Stands in for the AVX-512 intrinsics on a processor that has AVX2, through SIMDe.
#ifndef ONE_RESULT_EMULATED_AVX512_H
#define ONE_RESULT_EMULATED_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// SIMDe 0.7 lacks these two.
#ifndef _mm512_reduce_min_ps
static inline float reduce_lanes(simde__m512 wide, int largest) {
    float lanes[16];
    simde_mm512_storeu_ps(lanes, wide);
    float best = lanes[0];
    for (int i = 1; i < 16; i++)
        if (largest ? lanes[i] >= best : lanes[i] <= best) best = lanes[i];
    return best;
}
#define _mm512_reduce_min_ps(wide) reduce_lanes(wide, 0)
#define _mm512_reduce_max_ps(wide) reduce_lanes(wide, 1)
#endif

#endif
