// Two doubles side by side, which every instruction set can do at once. Compilers find few such pairs by themselves.
#ifndef MATH_DOUBLE_PAIR_H
#define MATH_DOUBLE_PAIR_H

#include "base/core.h"

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__) || defined(__wasm_simd128__))
typedef double DoublePair __attribute__((vector_size(16)));

ALWAYS_INLINE DoublePair d2_add(DoublePair a, DoublePair b) { return a + b; }
ALWAYS_INLINE DoublePair d2_sub(DoublePair a, DoublePair b) { return a - b; }
ALWAYS_INLINE DoublePair d2_mul(DoublePair a, DoublePair b) { return a * b; }
ALWAYS_INLINE double d2_sum(DoublePair a) { return a[0] + a[1]; }
#else
typedef struct DoublePair {
    double first, second;
} DoublePair;

ALWAYS_INLINE DoublePair d2_add(DoublePair a, DoublePair b) {
    return (DoublePair){a.first + b.first, a.second + b.second};
}
ALWAYS_INLINE DoublePair d2_sub(DoublePair a, DoublePair b) {
    return (DoublePair){a.first - b.first, a.second - b.second};
}
ALWAYS_INLINE DoublePair d2_mul(DoublePair a, DoublePair b) {
    return (DoublePair){a.first * b.first, a.second * b.second};
}
ALWAYS_INLINE double d2_sum(DoublePair a) { return a.first + a.second; }
#endif

ALWAYS_INLINE DoublePair d2_splat(double value) { return (DoublePair){value, value}; }
// a + b * k and a - b * k, rounded twice.
ALWAYS_INLINE DoublePair d2_sub_scaled(DoublePair a, DoublePair b, double k) {
    return d2_sub(a, d2_mul(b, d2_splat(k)));
}
ALWAYS_INLINE DoublePair d2_add_scaled(DoublePair a, DoublePair b, double k) {
    return d2_add(a, d2_mul(b, d2_splat(k)));
}

ALWAYS_INLINE DoublePair d2_load(const double *from) {
    DoublePair pair;
    memcpy(&pair, from, sizeof pair);
    return pair;
}

ALWAYS_INLINE void d2_store(double *to, DoublePair pair) { memcpy(to, &pair, sizeof pair); }

#endif
