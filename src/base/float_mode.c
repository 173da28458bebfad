#include "base/float_mode.h"

#if defined(__x86_64__) || defined(_M_X64) || defined(__SSE2_MATH__)
#include <xmmintrin.h>
// MXCSR: every exception masked, round to nearest, denormals kept. The low bits only record what has happened.
enum { IEEE_MODE = 0x1F80, STATUS_BITS = 0x3F };
static FloatMode read_float_mode(void) { return _mm_getcsr() & ~(unsigned)STATUS_BITS; }
static void write_float_mode(FloatMode mode) { _mm_setcsr((unsigned)mode); }
#elif defined(_M_ARM64) && !defined(__clang__)
enum { IEEE_MODE = 0 };
static FloatMode read_float_mode(void) { return (FloatMode)_ReadStatusReg(ARM64_FPCR); }
static void write_float_mode(FloatMode mode) { _WriteStatusReg(ARM64_FPCR, (__int64)mode); }
#elif defined(__aarch64__)
enum { IEEE_MODE = 0 };
static FloatMode read_float_mode(void) {
    FloatMode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
}
static void write_float_mode(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
// WebAssembly has one mode only.
enum { IEEE_MODE = 0 };
static FloatMode read_float_mode(void) { return IEEE_MODE; }
static void write_float_mode(FloatMode mode) { (void)mode; }
#endif

FloatMode float_mode_enter(void) {
    FloatMode before = read_float_mode();
    if (before != IEEE_MODE) write_float_mode(IEEE_MODE);
    return before;
}

void float_mode_leave(FloatMode before) {
    if (before != IEEE_MODE) write_float_mode(before);
}
