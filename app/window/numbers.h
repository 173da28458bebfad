// Interpolation and other small helpers.
#ifndef WINDOW_NUMBERS_H
#define WINDOW_NUMBERS_H

#include <math.h>
#include <thud/thud.h>

static inline float clamp(float value, float low, float high) { return fminf(fmaxf(value, low), high); }

static inline float lerp(float from, float to, float fraction) { return from + (to - from) * fraction; }

// Rises from 0 at `from` to 1 at `to`.
static inline float smoothstep(float from, float to, float value) {
    float u = clamp((value - from) / (to - from), 0, 1);
    return u * u * (3 - 2 * u);
}

// Exponential smoothing towards `target`, independent of the frame rate.
static inline float approach(float value, float target, float rate, float seconds) {
    return lerp(target, value, expf(-rate * seconds));
}

static inline thud_vec3 lerp_points(thud_vec3 from, thud_vec3 to, float fraction) {
    return thud_add(from, thud_scale(thud_sub(to, from), fraction));
}

static inline thud_vec3 raised(thud_vec3 point, float height) { return thud_xyz(point.x, point.y + height, point.z); }

static inline float distance_between(thud_vec3 a, thud_vec3 b) { return thud_length(thud_sub(a, b)); }

static inline thud_aabb aabb_union(thud_aabb a, thud_aabb b) {
    return (thud_aabb){{fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z)},
                       {fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z)}};
}

// A hash, from 0 to 1: a random number with no state to keep.
static inline float hash_unit(uint32_t seed) {
    seed = (seed ^ (seed >> 15) ^ 0x9e3779b9U) * 0x85ebca6bU;
    seed = (seed ^ (seed >> 13)) * 0xc2b2ae35U;
    return (float)((seed ^ (seed >> 16)) >> 8) / (1 << 24);
}

// 0xRRGGBB from red, green and blue between 0 and 1.
static inline uint32_t pack_colour(thud_vec3 colour) {
    return (uint32_t)lroundf(clamp(colour.x, 0, 1) * 255) << 16 | (uint32_t)lroundf(clamp(colour.y, 0, 1) * 255) << 8 |
           (uint32_t)lroundf(clamp(colour.z, 0, 1) * 255);
}

// One of the red (0), green (1) and blue (2) of 0xRRGGBB, from 0 to 1.
static inline float colour_channel(uint32_t colour, int channel) {
    return (float)((colour >> (16 - 8 * channel)) & 255) / 255;
}

#endif
