// One result everywhere needs each operation rounded once, as written, to its own type. This turns off what the
// source can, and refuses what it can see. The rest is caught when a world is made: see simd/exact.h.
#ifndef BASE_STRICT_FLOAT_H
#define BASE_STRICT_FLOAT_H

#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST) || \
    (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0 && !defined(__SOFTFP__))
#error "Thud cannot give one result everywhere under fast-math: compile it with -fno-fast-math or /fp:precise"
#endif

// 16 only concerns half floats.
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Thud cannot give one result everywhere on the x87 unit: compile it with -msse2 -mfpmath=sse"
#endif

// clang has no macros for the parts of fast-math, but this pragma is an error under them.
#if defined(__clang__) && __clang_major__ >= 11 && defined(__x86_64__)
#pragma float_control(except, on, push) // Thud cannot give one result everywhere: compile it with -fno-fast-math
#pragma float_control(pop)
#endif

// A fused multiply-add rounds once where the source rounds twice, so it would tie results to the processor.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#endif
