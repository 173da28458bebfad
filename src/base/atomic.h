// The few atomic operations that the core needs. MSVC's C has no <stdatomic.h> without a flag.
#ifndef BASE_ATOMIC_H
#define BASE_ATOMIC_H

#include "base/core.h"

typedef struct Atomic {
    uint32_t value;
} Atomic;

#if defined(_MSC_VER) && !defined(__clang__)
static inline uint32_t shared_load(Atomic *a) { return (uint32_t)_InterlockedOr((volatile long *)&a->value, 0); }
static inline uint32_t shared_swap(Atomic *a, uint32_t value) {
    return (uint32_t)_InterlockedExchange((volatile long *)&a->value, (long)value);
}
static inline void shared_store(Atomic *a, uint32_t value) { shared_swap(a, value); }
static inline uint32_t shared_add(Atomic *a, uint32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)&a->value, (long)amount);
}
static inline bool shared_replace(Atomic *a, uint32_t expected, uint32_t value) {
    return (uint32_t)_InterlockedCompareExchange((volatile long *)&a->value, (long)value, (long)expected) == expected;
}
#else
static inline uint32_t shared_load(Atomic *a) { return __atomic_load_n(&a->value, __ATOMIC_SEQ_CST); }
static inline uint32_t shared_swap(Atomic *a, uint32_t value) {
    return __atomic_exchange_n(&a->value, value, __ATOMIC_SEQ_CST);
}
static inline void shared_store(Atomic *a, uint32_t value) { __atomic_store_n(&a->value, value, __ATOMIC_RELEASE); }
// Gives the value from before.
static inline uint32_t shared_add(Atomic *a, uint32_t amount) {
    return __atomic_fetch_add(&a->value, amount, __ATOMIC_SEQ_CST);
}
static inline bool shared_replace(Atomic *a, uint32_t expected, uint32_t value) {
    return __atomic_compare_exchange_n(&a->value, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
#endif

// For sections of a few instructions that are rarely contended.
static inline void spin_lock(Atomic *lock) {
    while (shared_swap(lock, 1)) continue;
}
static inline void spin_unlock(Atomic *lock) { shared_store(lock, 0); }

#endif
