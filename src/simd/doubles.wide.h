// Wide doubles, for sums that a float cannot hold. They are named as in wide.h, with wd_ for values and md_ for masks.
// A register has four lanes at most. Only wd_scatter fixes the sign of a zero, so nothing else may write to state.
#ifndef SIMD_DOUBLES_WIDE_H
#define SIMD_DOUBLES_WIDE_H

#include "simd/wide.h"

#include <math.h>

#if defined(WIDE_AVX2) || defined(WIDE_AVX512)
#define DOUBLE_LANES 4
typedef __m256d WideDouble;
typedef __m256d DoubleMask;

ALWAYS_INLINE WideDouble wd_splat(double value) { return _mm256_set1_pd(value); }
ALWAYS_INLINE WideDouble wd_add(WideDouble a, WideDouble b) { return _mm256_add_pd(a, b); }
ALWAYS_INLINE WideDouble wd_sub(WideDouble a, WideDouble b) { return _mm256_sub_pd(a, b); }
ALWAYS_INLINE WideDouble wd_mul(WideDouble a, WideDouble b) { return _mm256_mul_pd(a, b); }
ALWAYS_INLINE WideDouble wd_div(WideDouble a, WideDouble b) { return _mm256_div_pd(a, b); }
ALWAYS_INLINE WideDouble wd_min(WideDouble a, WideDouble b) { return _mm256_min_pd(a, b); }
ALWAYS_INLINE WideDouble wd_max(WideDouble a, WideDouble b) { return _mm256_max_pd(a, b); }
ALWAYS_INLINE WideDouble wd_sqrt(WideDouble a) { return _mm256_sqrt_pd(a); }
ALWAYS_INLINE DoubleMask wd_less(WideDouble a, WideDouble b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
ALWAYS_INLINE DoubleMask md_and(DoubleMask a, DoubleMask b) { return _mm256_and_pd(a, b); }
ALWAYS_INLINE DoubleMask md_or(DoubleMask a, DoubleMask b) { return _mm256_or_pd(a, b); }
ALWAYS_INLINE DoubleMask md_and_not(DoubleMask a, DoubleMask b) { return _mm256_andnot_pd(b, a); }
ALWAYS_INLINE uint32_t md_bits(DoubleMask mask) { return (uint32_t)_mm256_movemask_pd(mask); }
ALWAYS_INLINE WideDouble wd_select(DoubleMask mask, WideDouble yes, WideDouble no) {
    return _mm256_blendv_pd(no, yes, mask);
}
ALWAYS_INLINE WideDouble wd_only(DoubleMask mask, WideDouble yes) { return _mm256_and_pd(mask, yes); }
ALWAYS_INLINE WideDouble wd_gather(const float *const *rows, size_t offset) {
    return _mm256_cvtps_pd(_mm_setr_ps(rows[0][offset], rows[1][offset], rows[2][offset], rows[3][offset]));
}
ALWAYS_INLINE void wd_to_floats(float to[4], WideDouble a) { _mm_storeu_ps(to, _mm256_cvtpd_ps(a)); }

#elif defined(WIDE_SSE2)
#define DOUBLE_LANES 2
typedef __m128d WideDouble;
typedef __m128d DoubleMask;

ALWAYS_INLINE WideDouble wd_splat(double value) { return _mm_set1_pd(value); }
ALWAYS_INLINE WideDouble wd_add(WideDouble a, WideDouble b) { return _mm_add_pd(a, b); }
ALWAYS_INLINE WideDouble wd_sub(WideDouble a, WideDouble b) { return _mm_sub_pd(a, b); }
ALWAYS_INLINE WideDouble wd_mul(WideDouble a, WideDouble b) { return _mm_mul_pd(a, b); }
ALWAYS_INLINE WideDouble wd_div(WideDouble a, WideDouble b) { return _mm_div_pd(a, b); }
ALWAYS_INLINE WideDouble wd_min(WideDouble a, WideDouble b) { return _mm_min_pd(a, b); }
ALWAYS_INLINE WideDouble wd_max(WideDouble a, WideDouble b) { return _mm_max_pd(a, b); }
ALWAYS_INLINE WideDouble wd_sqrt(WideDouble a) { return _mm_sqrt_pd(a); }
ALWAYS_INLINE DoubleMask wd_less(WideDouble a, WideDouble b) { return _mm_cmplt_pd(a, b); }
ALWAYS_INLINE DoubleMask md_and(DoubleMask a, DoubleMask b) { return _mm_and_pd(a, b); }
ALWAYS_INLINE DoubleMask md_or(DoubleMask a, DoubleMask b) { return _mm_or_pd(a, b); }
ALWAYS_INLINE DoubleMask md_and_not(DoubleMask a, DoubleMask b) { return _mm_andnot_pd(b, a); }
ALWAYS_INLINE uint32_t md_bits(DoubleMask mask) { return (uint32_t)_mm_movemask_pd(mask); }
ALWAYS_INLINE WideDouble wd_select(DoubleMask mask, WideDouble yes, WideDouble no) {
    return _mm_or_pd(_mm_and_pd(mask, yes), _mm_andnot_pd(mask, no));
}
ALWAYS_INLINE WideDouble wd_only(DoubleMask mask, WideDouble yes) { return _mm_and_pd(mask, yes); }
ALWAYS_INLINE WideDouble wd_gather(const float *const *rows, size_t offset) {
    return _mm_setr_pd((double)rows[0][offset], (double)rows[1][offset]);
}
ALWAYS_INLINE void wd_to_floats(float to[4], WideDouble a) { _mm_storeu_ps(to, _mm_cvtpd_ps(a)); }

#elif defined(WIDE_NEON)
#define DOUBLE_LANES 2
typedef float64x2_t WideDouble;
typedef uint64x2_t DoubleMask;

ALWAYS_INLINE WideDouble wd_splat(double value) { return vdupq_n_f64(value); }
ALWAYS_INLINE WideDouble wd_add(WideDouble a, WideDouble b) { return vaddq_f64(a, b); }
ALWAYS_INLINE WideDouble wd_sub(WideDouble a, WideDouble b) { return vsubq_f64(a, b); }
ALWAYS_INLINE WideDouble wd_mul(WideDouble a, WideDouble b) { return vmulq_f64(a, b); }
ALWAYS_INLINE WideDouble wd_div(WideDouble a, WideDouble b) { return vdivq_f64(a, b); }
ALWAYS_INLINE WideDouble wd_min(WideDouble a, WideDouble b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
ALWAYS_INLINE WideDouble wd_max(WideDouble a, WideDouble b) { return vbslq_f64(vcltq_f64(b, a), a, b); }
ALWAYS_INLINE WideDouble wd_sqrt(WideDouble a) { return vsqrtq_f64(a); }
ALWAYS_INLINE DoubleMask wd_less(WideDouble a, WideDouble b) { return vcltq_f64(a, b); }
ALWAYS_INLINE DoubleMask md_and(DoubleMask a, DoubleMask b) { return vandq_u64(a, b); }
ALWAYS_INLINE DoubleMask md_or(DoubleMask a, DoubleMask b) { return vorrq_u64(a, b); }
ALWAYS_INLINE DoubleMask md_and_not(DoubleMask a, DoubleMask b) { return vbicq_u64(a, b); }
ALWAYS_INLINE uint32_t md_bits(DoubleMask mask) {
    return (uint32_t)((vgetq_lane_u64(mask, 0) & 1) | (vgetq_lane_u64(mask, 1) & 2));
}
ALWAYS_INLINE WideDouble wd_select(DoubleMask mask, WideDouble yes, WideDouble no) { return vbslq_f64(mask, yes, no); }
ALWAYS_INLINE WideDouble wd_only(DoubleMask mask, WideDouble yes) { return vbslq_f64(mask, yes, wd_splat(0)); }
ALWAYS_INLINE WideDouble wd_gather(const float *const *rows, size_t offset) {
    return vcvt_f64_f32(vld1_lane_f32(rows[1] + offset, vld1_dup_f32(rows[0] + offset), 1));
}
ALWAYS_INLINE void wd_to_floats(float to[4], WideDouble a) { vst1_f32(to, vcvt_f32_f64(a)); }

#elif defined(WIDE_SIMD128)
#define DOUBLE_LANES 2
typedef v128_t WideDouble;
typedef v128_t DoubleMask;

ALWAYS_INLINE WideDouble wd_splat(double value) { return wasm_f64x2_splat(value); }
ALWAYS_INLINE WideDouble wd_add(WideDouble a, WideDouble b) { return wasm_f64x2_add(a, b); }
ALWAYS_INLINE WideDouble wd_sub(WideDouble a, WideDouble b) { return wasm_f64x2_sub(a, b); }
ALWAYS_INLINE WideDouble wd_mul(WideDouble a, WideDouble b) { return wasm_f64x2_mul(a, b); }
ALWAYS_INLINE WideDouble wd_div(WideDouble a, WideDouble b) { return wasm_f64x2_div(a, b); }
ALWAYS_INLINE WideDouble wd_min(WideDouble a, WideDouble b) { return wasm_f64x2_pmin(b, a); }
ALWAYS_INLINE WideDouble wd_max(WideDouble a, WideDouble b) { return wasm_f64x2_pmax(b, a); }
ALWAYS_INLINE WideDouble wd_sqrt(WideDouble a) { return wasm_f64x2_sqrt(a); }
ALWAYS_INLINE DoubleMask wd_less(WideDouble a, WideDouble b) { return wasm_f64x2_lt(a, b); }
ALWAYS_INLINE DoubleMask md_and(DoubleMask a, DoubleMask b) { return wasm_v128_and(a, b); }
ALWAYS_INLINE DoubleMask md_or(DoubleMask a, DoubleMask b) { return wasm_v128_or(a, b); }
ALWAYS_INLINE DoubleMask md_and_not(DoubleMask a, DoubleMask b) { return wasm_v128_andnot(a, b); }
ALWAYS_INLINE uint32_t md_bits(DoubleMask mask) { return (uint32_t)wasm_i64x2_bitmask(mask); }
ALWAYS_INLINE WideDouble wd_select(DoubleMask mask, WideDouble yes, WideDouble no) {
    return wasm_v128_bitselect(yes, no, mask);
}
ALWAYS_INLINE WideDouble wd_only(DoubleMask mask, WideDouble yes) { return wasm_v128_and(mask, yes); }
ALWAYS_INLINE WideDouble wd_gather(const float *const *rows, size_t offset) {
    return wasm_f64x2_make((double)rows[0][offset], (double)rows[1][offset]);
}
ALWAYS_INLINE void wd_to_floats(float to[4], WideDouble a) { wasm_v128_store(to, wasm_f32x4_demote_f64x2_zero(a)); }

#else
#define DOUBLE_LANES 1
typedef double WideDouble;
typedef bool DoubleMask;

ALWAYS_INLINE WideDouble wd_splat(double value) { return value; }
ALWAYS_INLINE WideDouble wd_add(WideDouble a, WideDouble b) { return a + b; }
ALWAYS_INLINE WideDouble wd_sub(WideDouble a, WideDouble b) { return a - b; }
ALWAYS_INLINE WideDouble wd_mul(WideDouble a, WideDouble b) { return a * b; }
ALWAYS_INLINE WideDouble wd_div(WideDouble a, WideDouble b) { return a / b; }
ALWAYS_INLINE WideDouble wd_min(WideDouble a, WideDouble b) { return a < b ? a : b; }
ALWAYS_INLINE WideDouble wd_max(WideDouble a, WideDouble b) { return a > b ? a : b; }
ALWAYS_INLINE WideDouble wd_sqrt(WideDouble a) { return sqrt(a); }
ALWAYS_INLINE DoubleMask wd_less(WideDouble a, WideDouble b) { return a < b; }
ALWAYS_INLINE DoubleMask md_and(DoubleMask a, DoubleMask b) { return a && b; }
ALWAYS_INLINE DoubleMask md_or(DoubleMask a, DoubleMask b) { return a || b; }
ALWAYS_INLINE DoubleMask md_and_not(DoubleMask a, DoubleMask b) { return a && !b; }
ALWAYS_INLINE uint32_t md_bits(DoubleMask mask) { return mask; }
ALWAYS_INLINE WideDouble wd_select(DoubleMask mask, WideDouble yes, WideDouble no) { return mask ? yes : no; }
ALWAYS_INLINE WideDouble wd_only(DoubleMask mask, WideDouble yes) { return mask ? yes : 0; }
ALWAYS_INLINE WideDouble wd_gather(const float *const *rows, size_t offset) { return (double)rows[0][offset]; }
ALWAYS_INLINE void wd_to_floats(float to[4], WideDouble a) { to[0] = (float)a; }
#endif

ALWAYS_INLINE WideDouble wd_zero(void) { return wd_splat(0); }
ALWAYS_INLINE WideDouble wd_negate(WideDouble a) { return wd_sub(wd_zero(), a); }
ALWAYS_INLINE WideDouble wd_abs(WideDouble a) { return wd_max(a, wd_negate(a)); }
ALWAYS_INLINE WideDouble wd_clamp(WideDouble value, WideDouble low, WideDouble high) {
    return wd_max(low, wd_min(value, high));
}
ALWAYS_INLINE WideDouble wd_add_mul(WideDouble a, WideDouble b, WideDouble c) { return wd_add(a, wd_mul(b, c)); }
ALWAYS_INLINE WideDouble wd_sub_mul(WideDouble a, WideDouble b, WideDouble c) { return wd_sub(a, wd_mul(b, c)); }
ALWAYS_INLINE DoubleMask wd_greater(WideDouble a, WideDouble b) { return wd_less(b, a); }
ALWAYS_INLINE DoubleMask wd_positive(WideDouble a) { return wd_less(wd_zero(), a); }
ALWAYS_INLINE DoubleMask md_none(void) { return wd_positive(wd_zero()); }

// The reverse of md_bits.
ALWAYS_INLINE DoubleMask md_from_bits(uint32_t bits) {
    static const float values[] = {0, 1};
    const float *rows[DOUBLE_LANES];
    UNROLL for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++) rows[lane] = &values[bits >> lane & 1];
    return wd_positive(wd_gather(rows, 0));
}

// Adding zero makes every zero positive, so it makes no difference which terms of zero a register skipped.
ALWAYS_INLINE void wd_scatter(float *const *rows, size_t offset, WideDouble value) {
    float floats[4];
    wd_to_floats(floats, wd_add(value, wd_zero()));
    UNROLL for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++) rows[lane][offset] = floats[lane];
}

#define EACH_OF_THREE(i) UNROLL for (size_t i = 0; (i) < 3; (i)++)

// Three floats that lie `stride` apart.
ALWAYS_INLINE void wd3_gather(WideDouble to[3], const float *const *rows, size_t offset, size_t stride) {
    EACH_OF_THREE(i) to[i] = wd_gather(rows, offset + i * stride);
}

ALWAYS_INLINE WideDouble wd3_dot(const WideDouble a[3], const WideDouble b[3]) {
    return wd_add_mul(wd_add_mul(wd_mul(a[0], b[0]), a[1], b[1]), a[2], b[2]);
}

ALWAYS_INLINE void wd3_cross(WideDouble *restrict to, const WideDouble a[3], const WideDouble b[3]) {
    EACH_OF_THREE(i) to[i] = wd_sub_mul(wd_mul(a[(i + 1) % 3], b[(i + 2) % 3]), a[(i + 2) % 3], b[(i + 1) % 3]);
}

ALWAYS_INLINE void wd3_add_scaled(WideDouble sum[3], const WideDouble v[3], WideDouble scale) {
    EACH_OF_THREE(i) sum[i] = wd_add_mul(sum[i], v[i], scale);
}

// A symmetric matrix is six doubles, in the order of Symmetric.
ALWAYS_INLINE size_t symmetric_entry(size_t i, size_t k) { return i == k ? i : 2 + i + k; }

ALWAYS_INLINE void wd3_apply_symmetric(WideDouble *restrict to, const WideDouble m[6], const WideDouble v[3]) {
    EACH_OF_THREE(i) {
        const WideDouble row[] = {m[symmetric_entry(i, 0)], m[symmetric_entry(i, 1)], m[symmetric_entry(i, 2)]};
        to[i] = wd3_dot(row, v);
    }
}

#endif
