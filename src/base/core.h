// What every source file of the core starts from. Include it, or a header that does, first.
#ifndef BASE_CORE_H
#define BASE_CORE_H

// Where gcc knows which registers a function spares, it calls it from AVX code without clearing their upper halves.
// If that function is SSE code, each call then costs a hundred cycles.
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
#pragma GCC optimize("no-ipa-ra")
#endif

#include "base/strict_float.h"
#include "thud/base.h"

#include <string.h>

// Marks a function that other files of the core call. The one-file build makes these static.
#ifndef INTERNAL
#define INTERNAL
#endif

// With a sanitizer's checks in them, the fully inlined kernels would take minutes to compile. Unoptimised, they would
// also take megabytes of stack.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
#define NO_FORCED_INLINING
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define NO_FORCED_INLINING
#endif
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)
#define PRINTF_LIKE(format_at, arguments_at)
#define PREFETCH(address) ((void)(address))
#define PREFETCH_FOR_LATER(address) ((void)(address))
#define PREFETCH_TO_WRITE(address) ((void)(address))
#define UNROLL
#define UNROLL_FULLY
#else
#ifdef NO_FORCED_INLINING
#define ALWAYS_INLINE static inline __attribute__((unused))
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#endif
#define NEVER_INLINE static __attribute__((noinline))
#define PREFETCH(address) __builtin_prefetch(address)
// Into an outer cache only.
#define PREFETCH_FOR_LATER(address) __builtin_prefetch(address, 0, 1)
// Also takes the line from another core. Compilers give x86 the plain kind unless a flag says otherwise.
#ifdef __x86_64__
static inline void prefetch_to_write(const void *address) {
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
}
#define PREFETCH_TO_WRITE(address) prefetch_to_write(address)
#else
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#endif
// For a short loop whose arrays should live in registers.
#ifdef __clang__
#define UNROLL
#define UNROLL_FULLY
#else
#define UNROLL _Pragma("GCC unroll 6")
#define UNROLL_FULLY _Pragma("GCC unroll 64")
#endif
// To MinGW's gcc, plain `printf` means Microsoft's old one, which lacks %zu.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(gnu_printf, format_at, arguments_at)))
#else
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#endif
#endif

#define NO_INDEX UINT32_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SWAP(Type, a, b)    \
    do {                    \
        Type swapped = (a); \
        (a) = (b);          \
        (b) = swapped;      \
    } while (0)

// The slots in a block of wide data, at every register width.
enum { BLOCK = 16, CACHE_LINE = 64 };

// Every cache line that holds a byte of the record from `first` to `last`.
ALWAYS_INLINE void prefetch_bytes(const void *record, size_t first, size_t last, bool to_write) {
    UNROLL for (size_t at = first; at < last + CACHE_LINE; at += CACHE_LINE) {
        const char *byte = (const char *)record + (at < last ? at : last);
        if (to_write)
            PREFETCH_TO_WRITE(byte);
        else
            PREFETCH(byte);
    }
}

// Shows that a definition came from its defaults function.
enum { DEF_TAG = 0x54687564 };

static inline uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t max_u32(uint32_t a, uint32_t b) { return a > b ? a : b; }

// Where a table of what lies below a matrix's diagonal keeps an entry, row by row.
ALWAYS_INLINE uint32_t below_diagonal(uint32_t row, uint32_t column) { return row * (row - 1) / 2 + column; }
// The same with the diagonal. A symmetric matrix has the rest there too.
ALWAYS_INLINE size_t lower_triangle(size_t row, size_t column) {
    return row < column ? column * (column + 1) / 2 + row : row * (row + 1) / 2 + column;
}

// The same address, as a base for constant offsets. Left to itself, gcc works out each address anew, or keeps each on
// the stack, which adds a tenth to a kernel.
ALWAYS_INLINE void *as_base(const void *address) {
#if defined(__GNUC__) && !defined(__clang__)
    __asm__("" : "+r"(address));
#endif
    return (void *)address;
}

// On WebAssembly and Arm, clang turns a compare and select into a min or max instruction, which gives a zero another
// sign. It can't if it doesn't see where the condition came from.
static inline bool as_written(uint32_t condition) {
#if defined(__clang__) && !defined(__x86_64__)
    __asm__("" : "+r"(condition));
#endif
    return condition;
}

// `bits` must not be zero.
static inline uint32_t lowest_bit(uint32_t bits) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

// Likewise.
static inline uint32_t highest_bit(uint32_t bits) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long index;
    _BitScanReverse(&index, bits);
    return index;
#else
    return 31 - (uint32_t)__builtin_clz(bits);
#endif
}

// Appends those of BLOCK items that have their bit set, and gives the list's new length. It takes four at a time, to
// spare the processor a guess at how many there are, so the list needs room for one more.
ALWAYS_INLINE uint32_t append_chosen(uint32_t *list, uint32_t count, const uint32_t *items, uint32_t bits) {
    while (bits) {
        UNROLL for (uint32_t i = 0; i < 4; i++, bits &= bits - 1) {
            list[count] = items[lowest_bit(bits | 1U << (BLOCK - 1))];
            count += bits != 0;
        }
    }
    return count;
}

#endif
