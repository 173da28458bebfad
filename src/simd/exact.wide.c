#include "simd/exact.h"
#include "simd/wide.h"

// Keeps the compiler from working out the answer itself.
static float opaque(float value) {
    volatile float hidden = value;
    return hidden;
}

bool WIDE(arithmetic_is_exact)(void) {
    // The product is 1 - 2^-26, which rounds to 1.
    Wide difference = w_add_mul(w_splat(opaque(-1)), w_splat(opaque(1 + 0x1p-13F)), w_splat(opaque(1 - 0x1p-13F)));
    bool rounds_products = m_bits(w_equal(difference, w_zero())) != 0;

    float large = opaque(0x1p25F), not_a_number = opaque(0) / opaque(0);
    bool keeps_order = (opaque(1) + large) - large == 0;
    bool divides = opaque(5) / 3 == opaque(5) / opaque(3);
    bool signs_zeros = !signbit(opaque(-0.0F) + 0);
    return rounds_products && keeps_order && divides && signs_zeros && isnan(not_a_number);
}
