// Sixteen lanes. It needs AVX-512F, and VL, without which gcc copies single floats in whole registers and leaves their
// upper halves in use.
#ifndef SIMD_AVX512_H
#define SIMD_AVX512_H

#include "math/vector.h"

#include <immintrin.h>

#define LANES 16
#define WIDE(name) name##_avx512

typedef __m512 Wide;
typedef __mmask16 Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_splat(float value) { return _mm512_set1_ps(value); }
ALWAYS_INLINE Wide w_load(const float *from) { return _mm512_loadu_ps(from); }
ALWAYS_INLINE void w_store(float *to, Wide a) { _mm512_storeu_ps(to, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return _mm512_add_ps(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return _mm512_sub_ps(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return _mm512_mul_ps(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return _mm512_div_ps(a, b); }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return _mm512_min_ps(a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return _mm512_max_ps(a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return _mm512_sqrt_ps(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return _mm512_abs_ps(a); }
ALWAYS_INLINE Wide w_negate(Wide a) {
    return _mm512_castsi512_ps(_mm512_xor_si512(_mm512_castps_si512(a), _mm512_set1_epi32(INT32_MIN)));
}
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return (Mask)(a & b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return (Mask)(a | b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return (Mask)(a & ~b); }
ALWAYS_INLINE uint32_t m_bits(Mask mask) { return mask; }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return _mm512_mask_blend_ps(mask, no, yes); }
ALWAYS_INLINE float w_reduce_min(Wide a) { return _mm512_reduce_min_ps(a); }
ALWAYS_INLINE float w_reduce_max(Wide a) { return _mm512_reduce_max_ps(a); }

ALWAYS_INLINE uint32_t w_copy_chosen(void *to, const void *from, uint32_t bits) {
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((Mask)bits, _mm512_loadu_si512(from)));
    return (uint32_t)_mm_popcnt_u32(bits);
}

// Transposes each group of four lanes.
ALWAYS_INLINE Wide4 w_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide ab_low = _mm512_unpacklo_ps(a, b), ab_high = _mm512_unpackhi_ps(a, b);
    Wide cd_low = _mm512_unpacklo_ps(c, d), cd_high = _mm512_unpackhi_ps(c, d);
    return (Wide4){_mm512_shuffle_ps(ab_low, cd_low, 0x44), _mm512_shuffle_ps(ab_low, cd_low, 0xEE),
                   _mm512_shuffle_ps(ab_high, cd_high, 0x44), _mm512_shuffle_ps(ab_high, cd_high, 0xEE)};
}

// Every fourth row, one to each group of lanes.
ALWAYS_INLINE Wide w_load_rows(const float *const *rows, size_t offset) {
    Wide all = _mm512_castps128_ps512(_mm_loadu_ps(rows[0] + offset));
    all = _mm512_insertf32x4(all, _mm_loadu_ps(rows[4] + offset), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(rows[8] + offset), 2);
    return _mm512_insertf32x4(all, _mm_loadu_ps(rows[12] + offset), 3);
}

ALWAYS_INLINE Wide4 w_gather4(const float *const *rows, size_t offset) {
    return w_transpose(w_load_rows(rows, offset), w_load_rows(rows + 1, offset), w_load_rows(rows + 2, offset),
                       w_load_rows(rows + 3, offset));
}

ALWAYS_INLINE void w_scatter4(float *const *rows, size_t offset, Wide4 value) {
    Wide4 t = w_transpose(value.x, value.y, value.z, value.w);
    _mm_storeu_ps(rows[0] + offset, _mm512_castps512_ps128(t.x));
    _mm_storeu_ps(rows[1] + offset, _mm512_castps512_ps128(t.y));
    _mm_storeu_ps(rows[2] + offset, _mm512_castps512_ps128(t.z));
    _mm_storeu_ps(rows[3] + offset, _mm512_castps512_ps128(t.w));
    _mm_storeu_ps(rows[4] + offset, _mm512_extractf32x4_ps(t.x, 1));
    _mm_storeu_ps(rows[5] + offset, _mm512_extractf32x4_ps(t.y, 1));
    _mm_storeu_ps(rows[6] + offset, _mm512_extractf32x4_ps(t.z, 1));
    _mm_storeu_ps(rows[7] + offset, _mm512_extractf32x4_ps(t.w, 1));
    _mm_storeu_ps(rows[8] + offset, _mm512_extractf32x4_ps(t.x, 2));
    _mm_storeu_ps(rows[9] + offset, _mm512_extractf32x4_ps(t.y, 2));
    _mm_storeu_ps(rows[10] + offset, _mm512_extractf32x4_ps(t.z, 2));
    _mm_storeu_ps(rows[11] + offset, _mm512_extractf32x4_ps(t.w, 2));
    _mm_storeu_ps(rows[12] + offset, _mm512_extractf32x4_ps(t.x, 3));
    _mm_storeu_ps(rows[13] + offset, _mm512_extractf32x4_ps(t.y, 3));
    _mm_storeu_ps(rows[14] + offset, _mm512_extractf32x4_ps(t.z, 3));
    _mm_storeu_ps(rows[15] + offset, _mm512_extractf32x4_ps(t.w, 3));
}

// Each register of the transpose holds two whole rows, four lanes apart.
ALWAYS_INLINE void w_add_to_eight_rows(float *const *rows, const Wide six[6], __m512i order, bool minus) {
    Wide z = _mm512_permutex2var_ps(six[2], order, six[5]);
    Wide4 t =
        w_transpose(_mm512_permutex2var_ps(six[0], order, six[3]), _mm512_permutex2var_ps(six[1], order, six[4]), z, z);
    const Wide twos[] = {t.x, t.y, t.z, t.w};
    __m256 each[8];
    UNROLL_FULLY for (size_t i = 0; i < 8; i++) {
        each[i] = i < 4 ? _mm512_castps512_ps256(twos[i % 4])
                        : _mm256_castpd_ps(_mm512_extractf64x4_pd(_mm512_castps_pd(twos[i % 4]), 1));
        each[i] =
            minus ? _mm256_sub_ps(_mm256_loadu_ps(rows[i]), each[i]) : _mm256_add_ps(_mm256_loadu_ps(rows[i]), each[i]);
    }
    UNROLL_FULLY for (size_t i = 0; i < 8; i++) _mm256_storeu_ps(rows[i], each[i]);
}

ALWAYS_INLINE void w_add6(float *const *rows, const Wide six[6], bool minus) {
    __m512i order = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    w_add_to_eight_rows(rows, six, order, minus);
    w_add_to_eight_rows(rows + 8, six, _mm512_add_epi32(order, _mm512_set1_epi32(8)), minus);
}

#endif
