// Some compiler options change results without a sign that the source can see, clang's -ffp-contract=fast among them.
// So a little arithmetic with a known answer is tried before a world is made.
#ifndef SIMD_EXACT_H
#define SIMD_EXACT_H

#include "base/error.h"
#include "simd/dispatch.h"

DECLARE_WIDE(bool, arithmetic_is_exact, (void));

// Call it in the IEEE float mode.
static inline bool check_exact_arithmetic(thud_simd simd, thud_error *error) {
    return DISPATCH(simd, arithmetic_is_exact)() ||
           refuse(error, THUD_ERROR_SYSTEM,
                  "Thud was compiled with options that change arithmetic, so it cannot give one result everywhere: "
                  "compile it with -fno-fast-math -ffp-contract=off");
}

#endif
