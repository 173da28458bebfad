// Four lanes, in WebAssembly. Relaxed SIMD is never used: its results depend on the processor underneath.
#ifndef SIMD_SIMD128_H
#define SIMD_SIMD128_H

#include "math/vector.h"

#include <wasm_simd128.h>

#define LANES 4
#define WIDE(name) name##_simd128

typedef v128_t Wide;
typedef v128_t Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_splat(float value) { return wasm_f32x4_splat(value); }
ALWAYS_INLINE Wide w_load(const float *from) { return wasm_v128_load(from); }
ALWAYS_INLINE void w_store(float *to, Wide a) { wasm_v128_store(to, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return wasm_f32x4_add(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return wasm_f32x4_sub(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return wasm_f32x4_mul(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return wasm_f32x4_div(a, b); }
// pmin(x, y) is y < x ? y : x, so the arguments change places. The plain min and max treat zeros and NaN differently.
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return wasm_f32x4_pmin(b, a); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return wasm_f32x4_pmax(b, a); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return wasm_f32x4_sqrt(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return wasm_f32x4_abs(a); }
ALWAYS_INLINE Wide w_negate(Wide a) { return wasm_f32x4_neg(a); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return wasm_f32x4_lt(a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return wasm_f32x4_le(a, b); }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return wasm_f32x4_eq(a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return wasm_v128_and(a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return wasm_v128_or(a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return wasm_v128_andnot(a, b); }
ALWAYS_INLINE uint32_t m_bits(Mask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return wasm_v128_bitselect(yes, no, mask); }

ALWAYS_INLINE float w_reduce_min(Wide a) {
    a = w_min(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(w_min(a, wasm_i32x4_shuffle(a, a, 1, 0, 3, 2)), 0);
}

ALWAYS_INLINE float w_reduce_max(Wide a) {
    a = w_max(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1));
    return wasm_f32x4_extract_lane(w_max(a, wasm_i32x4_shuffle(a, a, 1, 0, 3, 2)), 0);
}

ALWAYS_INLINE Wide4 w_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide ab_low = wasm_i32x4_shuffle(a, b, 0, 4, 1, 5), ab_high = wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
    Wide cd_low = wasm_i32x4_shuffle(c, d, 0, 4, 1, 5), cd_high = wasm_i32x4_shuffle(c, d, 2, 6, 3, 7);
    return (Wide4){wasm_i64x2_shuffle(ab_low, cd_low, 0, 2), wasm_i64x2_shuffle(ab_low, cd_low, 1, 3),
                   wasm_i64x2_shuffle(ab_high, cd_high, 0, 2), wasm_i64x2_shuffle(ab_high, cd_high, 1, 3)};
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
