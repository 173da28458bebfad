#include "simd/dispatch.h"

#if defined(SIMD_X86) && defined(_MSC_VER)
#include <immintrin.h>

thud_simd simd_widest(void) {
    enum { SAVES_STATE = 1 << 27, HAS_AVX2 = 1 << 5, SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
    const uint32_t f_and_vl = 1U << 16 | 1U << 31;
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    uint64_t saved = basic[2] & SAVES_STATE ? _xgetbv(0) : 0;
    if ((saved & SAVES_YMM) != SAVES_YMM || !(extended[1] & HAS_AVX2)) return THUD_SIMD_SSE2;
    bool has_avx512 = ((uint32_t)extended[1] & f_and_vl) == f_and_vl;
    return (saved & SAVES_ZMM) == SAVES_ZMM && has_avx512 ? THUD_SIMD_AVX512 : THUD_SIMD_AVX2;
}
#elif defined(SIMD_X86)
thud_simd simd_widest(void) {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2")) return THUD_SIMD_SSE2;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") ? THUD_SIMD_AVX512 : THUD_SIMD_AVX2;
}
#elif defined(SIMD_ARM)
thud_simd simd_widest(void) { return THUD_SIMD_NEON; }
#elif defined(SIMD_WASM)
thud_simd simd_widest(void) { return THUD_SIMD_SIMD128; }
#else
thud_simd simd_widest(void) { return THUD_SIMD_SCALAR; }
#endif

bool thud_simd_supported(thud_simd simd) {
#ifdef SIMD_WITHOUT_SCALAR
    if (simd == THUD_SIMD_SCALAR) return false;
#endif
    thud_simd widest = simd_widest();
    if (simd == THUD_SIMD_AUTO || simd == THUD_SIMD_SCALAR || simd == widest) return true;
    return widest <= THUD_SIMD_AVX512 && simd >= THUD_SIMD_SSE2 && simd < widest;
}

const char *thud_simd_name(thud_simd simd) {
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon", "simd128"};
    return (size_t)simd < COUNT_OF(names) ? names[simd] : NULL;
}
