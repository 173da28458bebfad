// The matrices of a model's nodes, in doubles, so that a deep tree of them loses nothing that a float could show.
#ifndef IO_MODEL_AFFINE_H
#define IO_MODEL_AFFINE_H

#include "base/common.h"

typedef struct DVec3 {
    double x, y, z;
} DVec3;

static inline DVec3 dvec3_of(thud_vec3 v) { return (DVec3){(double)v.x, (double)v.y, (double)v.z}; }
static inline DVec3 dvec3_scale(DVec3 t, double k) { return (DVec3){t.x * k, t.y * k, t.z * k}; }
static inline DVec3 dvec3_add(DVec3 a, DVec3 b) { return (DVec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline DVec3 dvec3_sub(DVec3 a, DVec3 b) { return (DVec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline double dvec3_dot(DVec3 a, DVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline DVec3 dvec3_cross(DVec3 a, DVec3 b) {
    return (DVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline thud_vec3 dvec3_round(DVec3 t) { return (thud_vec3){(float)t.x, (float)t.y, (float)t.z}; }

// Three rows; the fourth column is the translation.
typedef struct Affine {
    double m[3][4];
} Affine;

static inline Affine affine_scaling(double scale) {
    return (Affine){{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
}

static inline Affine affine_identity(void) { return affine_scaling(1); }
static inline Affine affine_stretch(DVec3 s) { return (Affine){{{s.x, 0, 0, 0}, {0, s.y, 0, 0}, {0, 0, s.z, 0}}}; }
static inline Affine affine_translation(DVec3 t) { return (Affine){{{1, 0, 0, t.x}, {0, 1, 0, t.y}, {0, 0, 1, t.z}}}; }
static inline DVec3 affine_column(const Affine *a, int j) { return (DVec3){a->m[0][j], a->m[1][j], a->m[2][j]}; }

// Scale, then the quaternion x, y, z, w of any length, then translation.
INTERNAL Affine affine_compose(DVec3 translation, const double *quaternion, DVec3 scale);
INTERNAL Affine affine_of_transform(thud_transform transform);
// From 16 numbers, column after column.
INTERNAL Affine affine_of_cells(const double *cells);
// About the axis 0, 1 or 2.
INTERNAL Affine affine_rotation(int axis, double degrees);

INTERNAL Affine affine_after(Affine second, Affine first);
// Swaps rows and columns, and drops the translation: the inverse of a rotation.
INTERNAL Affine affine_transposed(Affine a);
// All zero if there is none.
INTERNAL Affine affine_inverse(Affine a);
// sum += weight * a, for skinning.
INTERNAL void affine_accumulate(Affine *sum, const Affine *a, double weight);
INTERNAL bool affine_is_finite(const Affine *a);
INTERNAL DVec3 affine_apply(const Affine *a, DVec3 point);
INTERNAL thud_vec3 affine_point(const Affine *a, thud_vec3 point);
// Of unit length, or zero.
INTERNAL thud_vec3 affine_normal(const Affine *a, thud_vec3 normal);

// A matrix as `rest` followed by `transform`. A transform can't hold shear or a scale of zero: `rest` takes those.
typedef struct Decomposition {
    thud_transform transform;
    Affine exact; // `transform`, before rounding
    Affine rest;
    bool has_rest; // otherwise `rest` is the identity
} Decomposition;

INTERNAL Decomposition affine_decompose(const Affine *a);

#endif
