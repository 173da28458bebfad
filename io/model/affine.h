// The matrices of a model's nodes, in doubles, so that a deep tree of them loses nothing that a float could show.
#ifndef IO_MODEL_AFFINE_H
#define IO_MODEL_AFFINE_H

#include "base/common.h"

// Three rows; the fourth column is the shift.
typedef struct Affine {
    double m[3][4];
} Affine;

static inline Affine affine_scaling(double scale) {
    return (Affine){{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
}

INTERNAL Affine affine_after(const Affine *second, const Affine *first);
// Swaps rows and columns, and drops the shift: the inverse of a rotation.
INTERNAL Affine affine_transposed(const Affine *a);
INTERNAL thud_vec3 affine_point(const Affine *a, thud_vec3 point);
// Of unit length, or zero.
INTERNAL thud_vec3 affine_normal(const Affine *a, thud_vec3 normal);

// A matrix as `rest` followed by `transform`. A transform can't hold shear or a scale of zero: `rest` takes those.
typedef struct Decomposition {
    thud_transform transform;
    Affine exact; // `transform`, before rounding
    Affine rest;
} Decomposition;

INTERNAL Decomposition affine_decompose(const Affine *a);

#endif
