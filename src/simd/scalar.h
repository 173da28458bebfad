// One lane, in plain C: the reference that the others must match.
#ifndef SIMD_SCALAR_H
#define SIMD_SCALAR_H

#include "math/vector.h"

#define LANES 1
#define WIDE(name) name##_scalar

typedef float Wide;
typedef bool Mask;

typedef struct Wide4 {
    Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_splat(float value) { return value; }
ALWAYS_INLINE Wide w_load(const float *from) { return *from; }
ALWAYS_INLINE void w_store(float *to, Wide a) { *to = a; }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return a + b; }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return a - b; }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return a * b; }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return a / b; }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return min_f(a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return max_f(a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return sqrtf(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return fabsf(a); }
ALWAYS_INLINE Wide w_negate(Wide a) { return -a; }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return a < b; }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return a <= b; }
ALWAYS_INLINE Mask w_equal(Wide a, Wide b) { return a == b; }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return a && b; }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return a || b; }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return a && !b; }
ALWAYS_INLINE uint32_t m_bits(Mask mask) { return mask; }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return mask ? yes : no; }
ALWAYS_INLINE float w_reduce_min(Wide a) { return a; }
ALWAYS_INLINE float w_reduce_max(Wide a) { return a; }

ALWAYS_INLINE Wide4 w_gather4(const float *const *rows, size_t offset) {
    Wide4 value;
    memcpy(&value, rows[0] + offset, sizeof value);
    return value;
}

ALWAYS_INLINE void w_scatter4(float *const *rows, size_t offset, Wide4 value) {
    memcpy(rows[0] + offset, &value, sizeof value);
}

ALWAYS_INLINE void w_add6(float *const *rows, const Wide six[6], bool minus) {
    for (size_t i = 0; i < 8; i++) {
        Wide change = six[i / 4 * 3 + (i % 4 < 3 ? i % 4 : 2)];
        rows[0][i] += minus ? -change : change;
    }
}

#endif
