// What every test starts from: cmocka, comparisons with a tolerance, and seeded chance.
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>
#include <thud/thud.h>

#define assert_between(value, low, high)                                              \
    do {                                                                              \
        double value_ = (value), low_ = (low), high_ = (high);                        \
        if (!(value_ >= low_ && value_ <= high_))                                     \
            fail_msg("%s is %.7g, not in [%.7g, %.7g]", #value, value_, low_, high_); \
    } while (0)

#define assert_near(value, expected, tolerance) \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define assert_vec3_near(value, expected, tolerance)                                                               \
    do {                                                                                                           \
        thud_vec3 got_ = (value), wanted_ = (expected);                                                            \
        if (!(thud_length(thud_sub(got_, wanted_)) <= (tolerance)))                                                \
            fail_msg("%s is (%g, %g, %g), not (%g, %g, %g)", #value, got_.x, got_.y, got_.z, wanted_.x, wanted_.y, \
                     wanted_.z);                                                                                   \
    } while (0)

#define assert_ok(call) assert_int_equal((call), THUD_OK)

// The error has this code, and its message holds these words.
#define assert_error(error, expected_code, words)                                                   \
    do {                                                                                            \
        thud_error error_ = (error);                                                                \
        assert_int_equal(error_.code, expected_code);                                               \
        if (!strstr(error_.message, words)) fail_msg("\"%s\" lacks \"%s\"", error_.message, words); \
    } while (0)

// Knuth's linear congruential generator. C leaves the order of a call's arguments open, so draw one number a statement
// wherever compilers must agree.
typedef struct Chance {
    uint64_t state;
} Chance;

static inline uint32_t chance_below(Chance *chance, uint32_t limit) {
    chance->state = chance->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(((chance->state >> 32) * limit) >> 32);
}

static inline float chance_between(Chance *chance, float low, float high) {
    return low + (high - low) * ((float)chance_below(chance, 1 << 24) / (1 << 24));
}

static inline thud_vec3 chance_vector(Chance *chance, float reach) {
    float x = chance_between(chance, -reach, reach);
    float y = chance_between(chance, -reach, reach);
    return thud_xyz(x, y, chance_between(chance, -reach, reach));
}

static inline thud_quat chance_rotation(Chance *chance) {
    thud_vec3 axis = chance_vector(chance, 1);
    return thud_quat_about(axis, chance_between(chance, 0, 2 * THUD_PI));
}

static inline void run_steps(thud_world *world, int count) {
    for (int i = 0; i < count; i++) assert_ok(thud_world_step(world));
}

#endif
