// Four lanes, on every x86-64 processor.
#ifndef SIMD_SSE2_H
#define SIMD_SSE2_H

#include "math/vector.h"

#include <emmintrin.h>

#define LANES 4
#define WIDE(name) name##_sse2

typedef __m128 Wide;
typedef __m128 Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_splat(float value) { return _mm_set1_ps(value); }
ALWAYS_INLINE Wide w_load(const float *from) { return _mm_loadu_ps(from); }
ALWAYS_INLINE void w_store(float *to, Wide a) { _mm_storeu_ps(to, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return _mm_add_ps(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return _mm_sub_ps(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return _mm_mul_ps(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return _mm_div_ps(a, b); }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return _mm_min_ps(a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return _mm_max_ps(a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return _mm_sqrt_ps(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return _mm_andnot_ps(w_splat(-0.0F), a); }
ALWAYS_INLINE Wide w_negate(Wide a) { return _mm_xor_ps(w_splat(-0.0F), a); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return _mm_cmplt_ps(a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return _mm_cmple_ps(a, b); }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return _mm_cmpeq_ps(a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return _mm_and_ps(a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return _mm_or_ps(a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return _mm_andnot_ps(b, a); }
ALWAYS_INLINE uint32_t m_bits(Mask mask) { return (uint32_t)_mm_movemask_ps(mask); }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return m_or(m_and(yes, mask), m_and_not(no, mask)); }

ALWAYS_INLINE float w_reduce_min(Wide a) {
    a = w_min(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(w_min(a, _mm_shuffle_ps(a, a, 1)));
}

ALWAYS_INLINE float w_reduce_max(Wide a) {
    a = w_max(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(w_max(a, _mm_shuffle_ps(a, a, 1)));
}

// Transposes each group of four lanes.
ALWAYS_INLINE Wide4 w_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide ab_low = _mm_unpacklo_ps(a, b), ab_high = _mm_unpackhi_ps(a, b);
    Wide cd_low = _mm_unpacklo_ps(c, d), cd_high = _mm_unpackhi_ps(c, d);
    return (Wide4){_mm_shuffle_ps(ab_low, cd_low, 0x44), _mm_shuffle_ps(ab_low, cd_low, 0xEE),
                   _mm_shuffle_ps(ab_high, cd_high, 0x44), _mm_shuffle_ps(ab_high, cd_high, 0xEE)};
}

ALWAYS_INLINE Wide4 w_gather4(const float *const *rows, size_t offset) {
    return w_transpose(w_load(rows[0] + offset), w_load(rows[1] + offset), w_load(rows[2] + offset),
                       w_load(rows[3] + offset));
}

ALWAYS_INLINE void w_scatter4(float *const *rows, size_t offset, Wide4 value) {
    Wide4 t = w_transpose(value.x, value.y, value.z, value.w);
    w_store(rows[0] + offset, t.x);
    w_store(rows[1] + offset, t.y);
    w_store(rows[2] + offset, t.z);
    w_store(rows[3] + offset, t.w);
}

#endif
