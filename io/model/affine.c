#include "model/affine.h"

#include <math.h>

// The cosine between two axes above which they are sheared, and not merely rounded.
static const double LEAST_SHEAR = 1e-5;
// A node's scale outside this range goes into its vertices, so that a body always accepts its transform.
static const double LEAST_NODE_SCALE = 1e-4, MOST_NODE_SCALE = 1e4;

typedef struct Triple {
    double x, y, z;
} Triple;

static Triple column_of(const Affine *a, int j) { return (Triple){a->m[0][j], a->m[1][j], a->m[2][j]}; }
static Triple triple_scale(Triple t, double k) { return (Triple){t.x * k, t.y * k, t.z * k}; }
static Triple triple_add(Triple a, Triple b) { return (Triple){a.x + b.x, a.y + b.y, a.z + b.z}; }
static double triple_dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Triple triple_cross(Triple a, Triple b) {
    return (Triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static Triple triple_unit(Triple t) {
    double length = sqrt(triple_dot(t, t));
    return length > 0 && isfinite(length) ? triple_scale(t, 1 / length) : (Triple){0, 0, 0};
}
static thud_vec3 triple_round(Triple t) { return (thud_vec3){(float)t.x, (float)t.y, (float)t.z}; }

Affine affine_after(const Affine *second, const Affine *first) {
    Affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = second->m[i];
        for (int j = 0; j < 4; j++) product.m[i][j] = triple_dot((Triple){row[0], row[1], row[2]}, column_of(first, j));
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

static Triple combine(Triple x, Triple y, Triple z, thud_vec3 v) {
    return triple_add(triple_add(triple_scale(x, (double)v.x), triple_scale(y, (double)v.y)),
                      triple_scale(z, (double)v.z));
}

thud_vec3 affine_point(const Affine *a, thud_vec3 point) {
    return triple_round(triple_add(combine(column_of(a, 0), column_of(a, 1), column_of(a, 2), point), column_of(a, 3)));
}

// By the cofactors, which are the inverse transpose times the determinant.
thud_vec3 affine_normal(const Affine *a, thud_vec3 normal) {
    Triple x = column_of(a, 0), y = column_of(a, 1), z = column_of(a, 2);
    Triple turned = triple_unit(combine(triple_cross(y, z), triple_cross(z, x), triple_cross(x, y), normal));
    return triple_round(triple_scale(turned, triple_dot(x, triple_cross(y, z)) < 0 ? -1 : 1));
}

// Shepperd's method: of the four ways to the quaternion, the one with the largest divisor.
static thud_quat quat_from_axes(Triple x, Triple y, Triple z) {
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

static Affine affine_of_columns(Triple x, Triple y, Triple z, Triple shift) {
    return (Affine){{{x.x, y.x, z.x, shift.x}, {x.y, y.y, z.y, shift.y}, {x.z, y.z, z.z, shift.z}}};
}

static bool is_plain_column(Triple column, Triple axis) {
    double length = sqrt(triple_dot(column, column));
    Triple off_axis = triple_cross(column, axis);
    return length >= LEAST_NODE_SCALE && length <= MOST_NODE_SCALE &&
           sqrt(triple_dot(off_axis, off_axis)) <= LEAST_SHEAR * length;
}

Split affine_split(const Affine *a) {
    Triple x = column_of(a, 0), y = column_of(a, 1), z = column_of(a, 2), shift = column_of(a, 3);
    // A mirror ends up in x.
    Triple back = triple_unit(z), right = triple_unit(triple_cross(y, back)), up = triple_cross(back, right);
    if (triple_dot(up, up) < 0.5) right = (Triple){1, 0, 0}, up = (Triple){0, 1, 0}, back = (Triple){0, 0, 1};
    Split split = {{triple_round(shift), quat_from_axes(right, up, back), {1, 1, 1}}, *a, affine_scaling(1)};
    if (is_plain_column(x, right) && is_plain_column(y, up) && is_plain_column(z, back)) {
        split.transform.scale = triple_round((Triple){triple_dot(x, right), triple_dot(y, up), triple_dot(z, back)});
        return split;
    }
    split.exact = affine_of_columns(right, up, back, shift);
    Affine unturn = affine_transposed(&split.exact), unshifted = affine_of_columns(x, y, z, (Triple){0, 0, 0});
    split.rest = affine_after(&unturn, &unshifted);
    return split;
}
