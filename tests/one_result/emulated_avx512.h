// Stands in for the AVX-512 intrinsics on a processor that has AVX2, through SIMDe.
#ifndef ONE_RESULT_EMULATED_AVX512_H
#define ONE_RESULT_EMULATED_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#endif
