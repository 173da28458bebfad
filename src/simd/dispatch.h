// Choosing an instruction set at run time.
//
// A file named *.wide.c is compiled once for each set, and names its entry points WIDE(name). A header declares
// them with DECLARE_WIDE, and a caller picks one with DISPATCH(simd, name)(arguments).
#ifndef SIMD_DISPATCH_H
#define SIMD_DISPATCH_H

#include "base/core.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a parameter list.
#if defined(__x86_64__) || defined(_M_X64)
#define SIMD_X86 1
#define DECLARE_WIDE(Result, name, parameters) \
    INTERNAL Result name##_scalar parameters;  \
    INTERNAL Result name##_sse2 parameters;    \
    INTERNAL Result name##_avx2 parameters;    \
    INTERNAL Result name##_avx512 parameters
#define DISPATCH(simd, name)                      \
    ((simd) == THUD_SIMD_AVX2     ? name##_avx2   \
     : (simd) == THUD_SIMD_AVX512 ? name##_avx512 \
     : (simd) == THUD_SIMD_SSE2   ? name##_sse2   \
                                  : name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SIMD_ARM 1
#define DECLARE_WIDE(Result, name, parameters) \
    INTERNAL Result name##_scalar parameters;  \
    INTERNAL Result name##_neon parameters
#define DISPATCH(simd, name) ((simd) == THUD_SIMD_NEON ? name##_neon : name##_scalar)
#elif defined(__wasm_simd128__) && defined(SIMD_WITHOUT_SCALAR)
// For a smaller download. A module that holds any SIMD doesn't load where there is none, so it needs no fallback.
#define SIMD_WASM 1
#define DECLARE_WIDE(Result, name, parameters) INTERNAL Result name##_simd128 parameters
#define DISPATCH(simd, name) ((void)(simd), name##_simd128)
#elif defined(__wasm_simd128__)
#define SIMD_WASM 1
#define DECLARE_WIDE(Result, name, parameters) \
    INTERNAL Result name##_scalar parameters;  \
    INTERNAL Result name##_simd128 parameters
#define DISPATCH(simd, name) ((simd) == THUD_SIMD_SIMD128 ? name##_simd128 : name##_scalar)
#else
#define DECLARE_WIDE(Result, name, parameters) INTERNAL Result name##_scalar parameters
#define DISPATCH(simd, name) ((void)(simd), name##_scalar)
#endif
// NOLINTEND(bugprone-macro-parentheses)

// Asks the processor, which is slow under a hypervisor: keep the answer.
INTERNAL thud_simd simd_widest(void);

#endif
