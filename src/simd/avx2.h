// Eight lanes.
#ifndef SIMD_AVX2_H
#define SIMD_AVX2_H

#include "math/vector.h"

#include <immintrin.h>

#define LANES 8
#define WIDE(name) name##_avx2

typedef __m256 Wide;
typedef __m256 Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

typedef struct Wide8 {
    Wide4 low, high;
} Wide8;

ALWAYS_INLINE Wide w_splat(float value) { return _mm256_set1_ps(value); }
ALWAYS_INLINE Wide w_load(const float *from) { return _mm256_loadu_ps(from); }
ALWAYS_INLINE void w_store(float *to, Wide a) { _mm256_storeu_ps(to, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return _mm256_add_ps(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return _mm256_sub_ps(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return _mm256_mul_ps(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return _mm256_div_ps(a, b); }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return _mm256_sqrt_ps(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return _mm256_andnot_ps(w_splat(-0.0F), a); }
ALWAYS_INLINE Wide w_negate(Wide a) { return _mm256_xor_ps(w_splat(-0.0F), a); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return _mm256_and_ps(a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return _mm256_or_ps(a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return _mm256_andnot_ps(b, a); }
ALWAYS_INLINE uint32_t m_bits(Mask mask) { return (uint32_t)_mm256_movemask_ps(mask); }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return _mm256_blendv_ps(no, yes, mask); }

ALWAYS_INLINE float w_reduce_min(Wide a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_shuffle_ps(half, half, 1)));
}

ALWAYS_INLINE float w_reduce_max(Wide a) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_shuffle_ps(half, half, 1)));
}

// For each set of lanes, their numbers in order, four bits to each.
#define CHOSEN_1(later) (later), (later) << 4
#define CHOSEN_2(later) CHOSEN_1(later), CHOSEN_1((later) << 4 | 1)
#define CHOSEN_3(later) CHOSEN_2(later), CHOSEN_2((later) << 4 | 2)
#define CHOSEN_4(later) CHOSEN_3(later), CHOSEN_3((later) << 4 | 3)
#define CHOSEN_5(later) CHOSEN_4(later), CHOSEN_4((later) << 4 | 4)
#define CHOSEN_6(later) CHOSEN_5(later), CHOSEN_5((later) << 4 | 5)
#define CHOSEN_7(later) CHOSEN_6(later), CHOSEN_6((later) << 4 | 6)

ALWAYS_INLINE uint32_t w_copy_chosen(void *to, const void *from, uint32_t bits) {
    static const uint32_t chosen[256] = {CHOSEN_7(0U), CHOSEN_7(7U)};
    __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)chosen[bits]), shifts);
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from), order));
    return (uint32_t)_mm_popcnt_u32(bits);
}

// Transposes each group of four lanes.
ALWAYS_INLINE Wide4 w_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    Wide cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    return (Wide4){_mm256_shuffle_ps(ab_low, cd_low, 0x44), _mm256_shuffle_ps(ab_low, cd_low, 0xEE),
                   _mm256_shuffle_ps(ab_high, cd_high, 0x44), _mm256_shuffle_ps(ab_high, cd_high, 0xEE)};
}

// Every fourth row, one to each group of lanes.
ALWAYS_INLINE Wide w_load_rows(const float *const *rows, size_t offset) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(rows[0] + offset)), _mm_loadu_ps(rows[4] + offset),
                                1);
}

ALWAYS_INLINE Wide4 w_gather4(const float *const *rows, size_t offset) {
    return w_transpose(w_load_rows(rows, offset), w_load_rows(rows + 1, offset), w_load_rows(rows + 2, offset),
                       w_load_rows(rows + 3, offset));
}

ALWAYS_INLINE void w_scatter4(float *const *rows, size_t offset, Wide4 value) {
    Wide4 t = w_transpose(value.x, value.y, value.z, value.w);
    _mm_storeu_ps(rows[0] + offset, _mm256_castps256_ps128(t.x));
    _mm_storeu_ps(rows[1] + offset, _mm256_castps256_ps128(t.y));
    _mm_storeu_ps(rows[2] + offset, _mm256_castps256_ps128(t.z));
    _mm_storeu_ps(rows[3] + offset, _mm256_castps256_ps128(t.w));
    _mm_storeu_ps(rows[4] + offset, _mm256_extractf128_ps(t.x, 1));
    _mm_storeu_ps(rows[5] + offset, _mm256_extractf128_ps(t.y, 1));
    _mm_storeu_ps(rows[6] + offset, _mm256_extractf128_ps(t.z, 1));
    _mm_storeu_ps(rows[7] + offset, _mm256_extractf128_ps(t.w, 1));
}

ALWAYS_INLINE Wide w_low_halves(Wide a, Wide b) { return _mm256_insertf128_ps(a, _mm256_castps256_ps128(b), 1); }
ALWAYS_INLINE Wide w_high_halves(Wide a, Wide b) { return _mm256_permute2f128_ps(a, b, 0x31); }

ALWAYS_INLINE Wide4 w_halves(Wide4 a, Wide4 b, bool high) {
    return high ? (Wide4){w_high_halves(a.x, b.x), w_high_halves(a.y, b.y), w_high_halves(a.z, b.z),
                          w_high_halves(a.w, b.w)}
                : (Wide4){w_low_halves(a.x, b.x), w_low_halves(a.y, b.y), w_low_halves(a.z, b.z),
                          w_low_halves(a.w, b.w)};
}

// A row fills a register, so these take half the loads and stores of two runs of four.
ALWAYS_INLINE Wide8 w_gather8(const float *const *rows, size_t offset) {
    Wide4 fours[2];
    UNROLL for (size_t i = 0; i < 2; i++, rows += 4) fours[i] = w_transpose(
        w_load(rows[0] + offset), w_load(rows[1] + offset), w_load(rows[2] + offset), w_load(rows[3] + offset));
    return (Wide8){w_halves(fours[0], fours[1], false), w_halves(fours[0], fours[1], true)};
}

ALWAYS_INLINE void w_scatter8(float *const *rows, size_t offset, Wide8 value) {
    UNROLL for (size_t i = 0; i < 2; i++, rows += 4) {
        Wide4 half = w_halves(value.low, value.high, i), t = w_transpose(half.x, half.y, half.z, half.w);
        w_store(rows[0] + offset, t.x);
        w_store(rows[1] + offset, t.y);
        w_store(rows[2] + offset, t.z);
        w_store(rows[3] + offset, t.w);
    }
}

// All are read before any is written, so that a row which several lanes share holds none of them up.
ALWAYS_INLINE void w_add_to_four_rows(float *const *rows, Wide x, Wide y, Wide z, bool minus) {
    Wide low = _mm256_unpacklo_ps(x, y), high = _mm256_unpackhi_ps(x, y);
    Wide each[] = {_mm256_shuffle_ps(low, z, 0x04), _mm256_shuffle_ps(low, z, 0x5E), _mm256_shuffle_ps(high, z, 0xA4),
                   _mm256_shuffle_ps(high, z, 0xFE)};
    float *const own[] = {rows[0], rows[1], rows[2], rows[3]};
    UNROLL for (size_t i = 0; i < 4; i++) each[i] =
        minus ? w_sub(w_load(own[i]), each[i]) : w_add(w_load(own[i]), each[i]);
    UNROLL for (size_t i = 0; i < 4; i++) w_store(own[i], each[i]);
}

ALWAYS_INLINE void w_add6(float *const *rows, const Wide six[6], bool minus) {
    w_add_to_four_rows(rows, w_low_halves(six[0], six[3]), w_low_halves(six[1], six[4]), w_low_halves(six[2], six[5]),
                       minus);
    w_add_to_four_rows(rows + 4, w_high_halves(six[0], six[3]), w_high_halves(six[1], six[4]),
                       w_high_halves(six[2], six[5]), minus);
}

#endif
