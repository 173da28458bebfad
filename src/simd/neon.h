// Four lanes, on every 64-bit Arm processor. Its own min and max treat zeros and NaN differently from x86's.
#ifndef SIMD_NEON_H
#define SIMD_NEON_H

#include "math/vector.h"

#include <arm_neon.h>

#define LANES 4
#define WIDE(name) name##_neon

typedef float32x4_t Wide;
typedef uint32x4_t Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_splat(float value) { return vdupq_n_f32(value); }
ALWAYS_INLINE Wide w_load(const float *from) { return vld1q_f32(from); }
ALWAYS_INLINE void w_store(float *to, Wide a) { vst1q_f32(to, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return vaddq_f32(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return vsubq_f32(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return vmulq_f32(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return vdivq_f32(a, b); }
// For the reason given at as_written.
ALWAYS_INLINE Mask m_as_written(Mask mask) {
#ifdef __clang__
    __asm__("" : "+w"(mask));
#endif
    return mask;
}
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return vbslq_f32(m_as_written(vcltq_f32(a, b)), a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return vbslq_f32(m_as_written(vcgtq_f32(a, b)), a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return vsqrtq_f32(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return vabsq_f32(a); }
ALWAYS_INLINE Wide w_negate(Wide a) { return vnegq_f32(a); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return vcltq_f32(a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return vcleq_f32(a, b); }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return vceqq_f32(a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return vandq_u32(a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return vorrq_u32(a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return vbicq_u32(a, b); }
ALWAYS_INLINE uint32_t m_bits(Mask mask) {
    static const uint32_t bits[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return vbslq_f32(mask, yes, no); }
ALWAYS_INLINE float w_reduce_min(Wide a) { return vminvq_f32(a); }
ALWAYS_INLINE float w_reduce_max(Wide a) { return vmaxvq_f32(a); }

ALWAYS_INLINE Wide4 w_transpose(Wide a, Wide b, Wide c, Wide d) {
    Wide ac_low = vzip1q_f32(a, c), ac_high = vzip2q_f32(a, c), bd_low = vzip1q_f32(b, d), bd_high = vzip2q_f32(b, d);
    return (Wide4){vzip1q_f32(ac_low, bd_low), vzip2q_f32(ac_low, bd_low), vzip1q_f32(ac_high, bd_high),
                   vzip2q_f32(ac_high, bd_high)};
}

ALWAYS_INLINE Wide4 w_gather4(const float *const *rows, size_t offset) {
    return w_transpose(w_load(rows[0] + offset), w_load(rows[1] + offset), w_load(rows[2] + offset),
                       w_load(rows[3] + offset));
}

ALWAYS_INLINE void w_scatter4(float *const *rows, size_t offset, Wide4 value) {
    Wide4 t = w_transpose(value.x, value.y, value.z, value.w);
    w_store(rows[0] + offset, t.x), w_store(rows[1] + offset, t.y);
    w_store(rows[2] + offset, t.z), w_store(rows[3] + offset, t.w);
}

#endif
