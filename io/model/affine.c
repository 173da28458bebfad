#include "model/affine.h"

#include <math.h>

// The cosine between two axes above which they are sheared, and not merely rounded.
static const double MIN_SHEAR = 1e-5;
// A node's scale outside this range goes into its vertices, so that a body always accepts its transform.
static const double MIN_NODE_SCALE = 1e-4, MAX_NODE_SCALE = 1e4;

typedef struct DVec3 {
    double x, y, z;
} DVec3;

static DVec3 column_of(const Affine *a, int j) { return (DVec3){a->m[0][j], a->m[1][j], a->m[2][j]}; }
static DVec3 dvec3_scale(DVec3 t, double k) { return (DVec3){t.x * k, t.y * k, t.z * k}; }
static DVec3 dvec3_add(DVec3 a, DVec3 b) { return (DVec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static double dvec3_dot(DVec3 a, DVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static DVec3 dvec3_cross(DVec3 a, DVec3 b) {
    return (DVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static DVec3 dvec3_unit(DVec3 t) {
    double length = sqrt(dvec3_dot(t, t));
    return length > 0 && isfinite(length) ? dvec3_scale(t, 1 / length) : (DVec3){0, 0, 0};
}
static thud_vec3 dvec3_round(DVec3 t) { return (thud_vec3){(float)t.x, (float)t.y, (float)t.z}; }

Affine affine_after(const Affine *second, const Affine *first) {
    Affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = second->m[i];
        for (int j = 0; j < 4; j++) product.m[i][j] = dvec3_dot((DVec3){row[0], row[1], row[2]}, column_of(first, j));
        product.m[i][3] += row[3];
    }
    return product;
}

Affine affine_transposed(const Affine *a) {
    Affine turned = {{{0}}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) turned.m[i][j] = a->m[j][i];
    return turned;
}

static DVec3 combine(DVec3 x, DVec3 y, DVec3 z, thud_vec3 v) {
    return dvec3_add(dvec3_add(dvec3_scale(x, (double)v.x), dvec3_scale(y, (double)v.y)), dvec3_scale(z, (double)v.z));
}

thud_vec3 affine_point(const Affine *a, thud_vec3 point) {
    return dvec3_round(dvec3_add(combine(column_of(a, 0), column_of(a, 1), column_of(a, 2), point), column_of(a, 3)));
}

// By the cofactors, which are the inverse transpose times the determinant.
thud_vec3 affine_normal(const Affine *a, thud_vec3 normal) {
    DVec3 x = column_of(a, 0), y = column_of(a, 1), z = column_of(a, 2);
    DVec3 turned = dvec3_unit(combine(dvec3_cross(y, z), dvec3_cross(z, x), dvec3_cross(x, y), normal));
    return dvec3_round(dvec3_scale(turned, dvec3_dot(x, dvec3_cross(y, z)) < 0 ? -1 : 1));
}

// Shepperd's method: of the four ways to the quaternion, the one with the largest divisor.
static thud_quat quat_from_axes(DVec3 x, DVec3 y, DVec3 z) {
    const double ways[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (ways[i][i] > ways[best][best]) best = i;
    const double *q = ways[best];
    double length = 2 * sqrt(q[best]);
    return (thud_quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length), (float)(q[3] / length)};
}

static Affine affine_of_columns(DVec3 x, DVec3 y, DVec3 z, DVec3 shift) {
    return (Affine){{{x.x, y.x, z.x, shift.x}, {x.y, y.y, z.y, shift.y}, {x.z, y.z, z.z, shift.z}}};
}

static bool is_plain_column(DVec3 column, DVec3 axis) {
    double length = sqrt(dvec3_dot(column, column));
    DVec3 off_axis = dvec3_cross(column, axis);
    return length >= MIN_NODE_SCALE && length <= MAX_NODE_SCALE &&
           sqrt(dvec3_dot(off_axis, off_axis)) <= MIN_SHEAR * length;
}

Decomposition affine_decompose(const Affine *a) {
    DVec3 x = column_of(a, 0), y = column_of(a, 1), z = column_of(a, 2), shift = column_of(a, 3);
    // A mirror ends up in x.
    DVec3 back = dvec3_unit(z), right = dvec3_unit(dvec3_cross(y, back)), up = dvec3_cross(back, right);
    if (dvec3_dot(up, up) < 0.5) {
        right = (DVec3){1, 0, 0};
        up = (DVec3){0, 1, 0};
        back = (DVec3){0, 0, 1};
    }
    Decomposition split = {{dvec3_round(shift), quat_from_axes(right, up, back), {1, 1, 1}}, *a, affine_scaling(1)};
    if (is_plain_column(x, right) && is_plain_column(y, up) && is_plain_column(z, back)) {
        split.transform.scale = dvec3_round((DVec3){dvec3_dot(x, right), dvec3_dot(y, up), dvec3_dot(z, back)});
        return split;
    }
    split.exact = affine_of_columns(right, up, back, shift);
    Affine unturn = affine_transposed(&split.exact), unshifted = affine_of_columns(x, y, z, (DVec3){0, 0, 0});
    split.rest = affine_after(&unturn, &unshifted);
    return split;
}
