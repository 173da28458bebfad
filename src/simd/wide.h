// The one wide-float interface; doubles.wide.h adds to it. Only *.wide.c and *.wide.h files include it.
//
// Each instruction set's file gives LANES, WIDE(name), the types Wide and Mask, and:
//   w_splat  w_load  w_store             any alignment
//   w_add  w_sub  w_mul  w_div  w_sqrt  w_abs  w_negate
//   w_min(a, b) = a < b ? a : b        w_max(a, b) = a > b ? a : b
//   w_less  w_less_equal  w_equal      false for NaN
//   m_and  m_or  m_and_not(a, b) = a & ~b
//   m_bits                             one bit a lane
//   w_select(mask, yes, no)
//   w_reduce_min  w_reduce_max              across the lanes; must not hold NaN, and the sign of a zero is not defined
//   w_gather4(rows, offset)            four floats from `rows[lane] + offset` for each lane, transposed
//   w_scatter4(rows, offset, value)    the reverse, in lane order
//   w_gather8  w_scatter8              the same for two such runs in a row, as a Wide8
//   w_add6(rows, six, minus)           adds to the first three floats of a row's first two runs, or subtracts. The
//                                      fourth changes as the third does. A row that lanes share is left undefined.
//   w_copy_chosen(to, from, bits)      packs those of LANES four-byte items that have their bit set, and gives how
//                                      many; it may write all LANES
//
// A result must not depend on LANES: keep lanes independent, never add across them, give ties to the lowest index,
// and skip a register only where masking its lanes would leave the same bits.
#ifndef SIMD_WIDE_H
#define SIMD_WIDE_H

#include "math/vector.h"
#include "simd/dispatch.h"

#if defined(WIDE_AVX512)
#include "simd/avx512.h"
#elif defined(WIDE_AVX2)
#include "simd/avx2.h"
#elif defined(WIDE_SSE2)
#include "simd/sse2.h"
#elif defined(WIDE_NEON)
#include "simd/neon.h"
#elif defined(WIDE_SIMD128)
#include "simd/simd128.h"
#else
#include "simd/scalar.h"
#endif

// The narrow sets share this one.
#if LANES < 8
ALWAYS_INLINE uint32_t w_copy_chosen(void *to, const void *from, uint32_t bits) {
    size_t count = 0;
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        memcpy((char *)to + 4 * count, (const char *)from + 4 * lane, 4);
        count += bits >> lane & 1;
    }
    return (uint32_t)count;
}
#endif

#if LANES == 4
ALWAYS_INLINE void w_add6(float *const *rows, const Wide six[6], bool minus) {
    float *const own[] = {rows[0], rows[1], rows[2], rows[3]};
    UNROLL for (size_t at = 0; at < 8; at += 4, six += 3) {
        Wide4 t = w_transpose(six[0], six[1], six[2], six[2]);
        Wide each[] = {t.x, t.y, t.z, t.w};
        UNROLL for (size_t i = 0; i < 4; i++) each[i] =
            minus ? w_sub(w_load(own[i] + at), each[i]) : w_add(w_load(own[i] + at), each[i]);
        UNROLL for (size_t i = 0; i < 4; i++) w_store(own[i] + at, each[i]);
    }
}
#endif

#if LANES != 8
typedef struct Wide8 {
    Wide4 low, high;
} Wide8;

ALWAYS_INLINE Wide8 w_gather8(const float *const *rows, size_t offset) {
    return (Wide8){w_gather4(rows, offset), w_gather4(rows, offset + 4)};
}

ALWAYS_INLINE void w_scatter8(float *const *rows, size_t offset, Wide8 value) {
    w_scatter4(rows, offset, value.low);
    w_scatter4(rows, offset + 4, value.high);
}
#endif

ALWAYS_INLINE Wide w_zero(void) { return w_splat(0); }
ALWAYS_INLINE Mask w_greater(Wide a, Wide b) { return w_less(b, a); }
ALWAYS_INLINE Mask w_greater_equal(Wide a, Wide b) { return w_less_equal(b, a); }
ALWAYS_INLINE Wide w_clamp(Wide value, Wide low, Wide high) { return w_max(low, w_min(value, high)); }
// a + b * c and a - b * c, rounded twice.
ALWAYS_INLINE Wide w_add_mul(Wide a, Wide b, Wide c) { return w_add(a, w_mul(b, c)); }
ALWAYS_INLINE Wide w_sub_mul(Wide a, Wide b, Wide c) { return w_sub(a, w_mul(b, c)); }

// The lanes from `lane` on that are among the first `count`.
ALWAYS_INLINE Mask lanes_below(uint32_t lane, uint32_t count) {
    static const float numbers[BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return w_less(w_load(numbers), w_splat((float)(int32_t)(count - lane)));
}

// Of whole numbers under 2^16. `weight` is a half over the bit's value: it shifts the bit to just after the point,
// where it decides whether rounding to a whole number goes up.
ALWAYS_INLINE Mask w_has_bit(Wide numbers, Wide weight) {
    Wide shifted = w_mul(w_add(numbers, w_splat(0.5F)), weight), whole = w_splat(0x1p23F);
    return w_greater(w_sub(w_add(shifted, whole), whole), shifted);
}

// The reverse of m_bits.
ALWAYS_INLINE Mask lanes_from_bits(uint32_t bits) {
    static const float weights[BLOCK] = {0x1p-1F, 0x1p-2F,  0x1p-3F,  0x1p-4F,  0x1p-5F,  0x1p-6F,  0x1p-7F,  0x1p-8F,
                                         0x1p-9F, 0x1p-10F, 0x1p-11F, 0x1p-12F, 0x1p-13F, 0x1p-14F, 0x1p-15F, 0x1p-16F};
    return w_has_bit(w_splat((float)(int32_t)(bits & 0xFFFF)), w_load(weights));
}

typedef struct Wide3 {
    Wide x, y, z;
} Wide3;

ALWAYS_INLINE Wide3 w3_splat(Vec3 v) { return (Wide3){w_splat(v.x), w_splat(v.y), w_splat(v.z)}; }
ALWAYS_INLINE Wide3 w3_zero(void) { return (Wide3){w_zero(), w_zero(), w_zero()}; }
ALWAYS_INLINE Wide3 w3_of(Wide4 v) { return (Wide3){v.x, v.y, v.z}; }
ALWAYS_INLINE Wide4 w4_of(Wide3 v, Wide w) { return (Wide4){v.x, v.y, v.z, w}; }
// From and to three rows of a block, starting at a place in the first, or at a lane.
ALWAYS_INLINE Wide3 w3_load_run(const float *from) {
    return (Wide3){w_load(from), w_load(from + BLOCK), w_load(from + (size_t)2 * BLOCK)};
}
ALWAYS_INLINE void w3_store_run(float *to, Wide3 v) {
    w_store(to, v.x);
    w_store(to + BLOCK, v.y);
    w_store(to + (size_t)2 * BLOCK, v.z);
}
ALWAYS_INLINE Wide3 w3_load(const float rows[3][BLOCK], uint32_t lane) {
    return w3_load_run((const float *)rows + lane);
}
ALWAYS_INLINE void w3_store(float rows[3][BLOCK], uint32_t lane, Wide3 v) { w3_store_run((float *)rows + lane, v); }
ALWAYS_INLINE Wide3 w3_add(Wide3 a, Wide3 b) { return (Wide3){w_add(a.x, b.x), w_add(a.y, b.y), w_add(a.z, b.z)}; }
ALWAYS_INLINE Wide3 w3_sub(Wide3 a, Wide3 b) { return (Wide3){w_sub(a.x, b.x), w_sub(a.y, b.y), w_sub(a.z, b.z)}; }
ALWAYS_INLINE Wide3 w3_mul(Wide3 a, Wide3 b) { return (Wide3){w_mul(a.x, b.x), w_mul(a.y, b.y), w_mul(a.z, b.z)}; }
ALWAYS_INLINE Wide3 w3_min(Wide3 a, Wide3 b) { return (Wide3){w_min(a.x, b.x), w_min(a.y, b.y), w_min(a.z, b.z)}; }
ALWAYS_INLINE Wide3 w3_max(Wide3 a, Wide3 b) { return (Wide3){w_max(a.x, b.x), w_max(a.y, b.y), w_max(a.z, b.z)}; }
ALWAYS_INLINE Wide3 w3_abs(Wide3 v) { return (Wide3){w_abs(v.x), w_abs(v.y), w_abs(v.z)}; }
ALWAYS_INLINE Wide3 w3_negate(Wide3 v) { return (Wide3){w_negate(v.x), w_negate(v.y), w_negate(v.z)}; }
ALWAYS_INLINE Wide3 w3_scale(Wide3 v, Wide k) { return (Wide3){w_mul(v.x, k), w_mul(v.y, k), w_mul(v.z, k)}; }
ALWAYS_INLINE Wide3 w3_add_scaled(Wide3 a, Wide3 b, Wide k) { return w3_add(a, w3_scale(b, k)); }
ALWAYS_INLINE Wide w3_dot(Wide3 a, Wide3 b) { return w_add_mul(w_add_mul(w_mul(a.x, b.x), a.y, b.y), a.z, b.z); }
ALWAYS_INLINE Wide w3_max_component(Wide3 v) { return w_max(w_max(v.x, v.y), v.z); }
ALWAYS_INLINE Wide w3_min_component(Wide3 v) { return w_min(w_min(v.x, v.y), v.z); }
ALWAYS_INLINE Wide w3_length(Wide3 v) { return w_sqrt(w3_dot(v, v)); }
ALWAYS_INLINE Wide3 w3_cross(Wide3 a, Wide3 b) {
    return (Wide3){w_sub_mul(w_mul(a.y, b.z), a.z, b.y), w_sub_mul(w_mul(a.z, b.x), a.x, b.z),
                   w_sub_mul(w_mul(a.x, b.y), a.y, b.x)};
}
// The most that each part of a cross product can be, given the sizes of its factors' parts.
ALWAYS_INLINE Wide3 w3_cross_bound(Wide3 a, Wide3 b) {
    return (Wide3){w_add_mul(w_mul(a.y, b.z), a.z, b.y), w_add_mul(w_mul(a.z, b.x), a.x, b.z),
                   w_add_mul(w_mul(a.x, b.y), a.y, b.x)};
}
ALWAYS_INLINE Wide3 w3_select(Mask mask, Wide3 yes, Wide3 no) {
    return (Wide3){w_select(mask, yes.x, no.x), w_select(mask, yes.y, no.y), w_select(mask, yes.z, no.z)};
}

#endif
