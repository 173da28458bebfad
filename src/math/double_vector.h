// Vectors of doubles, for the few steps where a small shape meets a huge one and floats would lose the answer.
#ifndef MATH_DOUBLE_VECTOR_H
#define MATH_DOUBLE_VECTOR_H

#include "math/vector.h"

typedef struct DVec3 {
    double x, y, z;
} DVec3;

static inline DVec3 d3_of(Vec3 v) { return (DVec3){(double)v.x, (double)v.y, (double)v.z}; }
static inline Vec3 d3_rounded(DVec3 p) { return v3((float)p.x, (float)p.y, (float)p.z); }
static inline DVec3 d3_add(DVec3 a, DVec3 b) { return (DVec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline DVec3 d3_sub(DVec3 a, DVec3 b) { return (DVec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline DVec3 d3_negate(DVec3 p) { return (DVec3){-p.x, -p.y, -p.z}; }
static inline DVec3 d3_scale(DVec3 p, double k) { return (DVec3){p.x * k, p.y * k, p.z * k}; }
static inline DVec3 d3_add_scaled(DVec3 a, DVec3 b, double k) { return d3_add(a, d3_scale(b, k)); }
static inline double d3_dot(DVec3 a, DVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double d3_length_squared(DVec3 p) { return d3_dot(p, p); }
static inline double d3_length(DVec3 p) { return sqrt(d3_dot(p, p)); }
static inline DVec3 d3_cross(DVec3 a, DVec3 b) {
    return (DVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// Zero if it has no length.
static inline DVec3 d3_normalize(DVec3 p) {
    double square = d3_length_squared(p);
    return d3_scale(p, square > 0 ? 1 / sqrt(square) : 0);
}
// Twice the area long, and on the side from which the corners run anticlockwise.
static inline DVec3 d3_area(const Vec3 corners[3]) {
    DVec3 first = d3_of(corners[0]);
    return d3_cross(d3_sub(d3_of(corners[1]), first), d3_sub(d3_of(corners[2]), first));
}

#endif
