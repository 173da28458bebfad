// Vectors of doubles, for the few steps where a small shape meets a huge one and floats would lose the answer.
#ifndef GEOMETRY_PRECISE_H
#define GEOMETRY_PRECISE_H

#include "base/vector.h"

typedef struct Precise {
    double x, y, z;
} Precise;

static inline Precise p3_of(Vec3 v) { return (Precise){(double)v.x, (double)v.y, (double)v.z}; }
static inline Vec3 p3_rounded(Precise p) { return v3((float)p.x, (float)p.y, (float)p.z); }
static inline Precise p3_add(Precise a, Precise b) { return (Precise){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Precise p3_sub(Precise a, Precise b) { return (Precise){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Precise p3_negate(Precise p) { return (Precise){-p.x, -p.y, -p.z}; }
static inline Precise p3_scale(Precise p, double k) { return (Precise){p.x * k, p.y * k, p.z * k}; }
static inline Precise p3_add_scaled(Precise a, Precise b, double k) { return p3_add(a, p3_scale(b, k)); }
static inline double p3_dot(Precise a, Precise b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double p3_square(Precise p) { return p3_dot(p, p); }
static inline double p3_length(Precise p) { return sqrt(p3_dot(p, p)); }
static inline Precise p3_cross(Precise a, Precise b) {
    return (Precise){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// Zero if it has no length.
static inline Precise p3_unit(Precise p) {
    double square = p3_square(p);
    return p3_scale(p, square > 0 ? 1 / sqrt(square) : 0);
}
// Twice the area long, and on the side from which the corners run anticlockwise.
static inline Precise p3_area(const Vec3 corners[3]) {
    Precise first = p3_of(corners[0]);
    return p3_cross(p3_sub(p3_of(corners[1]), first), p3_sub(p3_of(corners[2]), first));
}

#endif
