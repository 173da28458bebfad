#include "model/affine.h"

#include <float.h>
#include <math.h>

// The cosine between two axes above which they are sheared, and not merely rounded.
static const double MIN_SHEAR = 1e-5;
// A node's scale outside this range goes into its vertices, so that a body always accepts its transform.
static const double MIN_NODE_SCALE = 1e-4, MAX_NODE_SCALE = 1e4;

static DVec3 dvec3_unit(DVec3 t) {
    double length = sqrt(dvec3_dot(t, t));
    return length > 0 && isfinite(length) ? dvec3_scale(t, 1 / length) : (DVec3){0, 0, 0};
}

static Affine affine_of_columns(DVec3 x, DVec3 y, DVec3 z, DVec3 shift) {
    return (Affine){{{x.x, y.x, z.x, shift.x}, {x.y, y.y, z.y, shift.y}, {x.z, y.z, z.z, shift.z}}};
}

Affine affine_compose(DVec3 translation, const double *quaternion, DVec3 scale) {
    double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    double norm = x * x + y * y + z * z + w * w, k = norm > 0 ? 2 / norm : 0;
    DVec3 right = {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)};
    DVec3 up = {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)};
    DVec3 back = {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)};
    return affine_of_columns(dvec3_scale(right, scale.x), dvec3_scale(up, scale.y), dvec3_scale(back, scale.z),
                             translation);
}

Affine affine_of_transform(thud_transform transform) {
    thud_quat q = transform.rotation;
    const double quaternion[4] = {(double)q.x, (double)q.y, (double)q.z, (double)q.w};
    return affine_compose(dvec3_of(transform.position), quaternion, dvec3_of(transform.scale));
}

Affine affine_of_cells(const double *cells) {
    Affine a;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++) a.m[i][j] = cells[4 * j + i];
    return a;
}

// Taylor's series, since the last bits of the C library's sine differ between systems. Right angles are exact.
static double sine_of_degrees(double degrees) {
    double turned = remainder(degrees, 360);
    if (fabs(turned) > 90) turned = copysign(180, turned) - turned;
    if (fabs(turned) == 90) return turned / 90;
    double x = turned * (3.14159265358979323846 / 180), sum = 1;
    for (int n = 22; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n + 1));
    return x * sum;
}

Affine affine_rotation(int axis, double degrees) {
    Affine a = affine_identity();
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    a.m[i][i] = a.m[j][j] = sine_of_degrees(90 - degrees);
    a.m[j][i] = sine_of_degrees(degrees);
    a.m[i][j] = -a.m[j][i];
    return a;
}

Affine affine_after(Affine second, Affine first) {
    Affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = second.m[i];
        for (int j = 0; j < 4; j++)
            product.m[i][j] = dvec3_dot((DVec3){row[0], row[1], row[2]}, affine_column(&first, j));
        product.m[i][3] += row[3];
    }
    return product;
}

Affine affine_transposed(Affine a) {
    Affine turned = {{{0}}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) turned.m[i][j] = a.m[j][i];
    return turned;
}

Affine affine_inverse(Affine a) {
    DVec3 x = affine_column(&a, 0), y = affine_column(&a, 1), z = affine_column(&a, 2);
    double determinant = dvec3_dot(x, dvec3_cross(y, z));
    Affine cofactors = affine_of_columns(dvec3_cross(y, z), dvec3_cross(z, x), dvec3_cross(x, y), (DVec3){0, 0, 0});
    Affine linear = affine_after(affine_scaling(determinant != 0 ? 1 / determinant : 0), affine_transposed(cofactors));
    return affine_after(linear, affine_translation(dvec3_scale(affine_column(&a, 3), -1)));
}

void affine_accumulate(Affine *sum, const Affine *a, double weight) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++) sum->m[i][j] += weight * a->m[i][j];
}

bool affine_is_finite(const Affine *a) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            if (!(fabs(a->m[i][j]) <= (double)FLT_MAX)) return false;
    return true;
}

static DVec3 combine(DVec3 x, DVec3 y, DVec3 z, DVec3 v) {
    return dvec3_add(dvec3_add(dvec3_scale(x, v.x), dvec3_scale(y, v.y)), dvec3_scale(z, v.z));
}

DVec3 affine_apply(const Affine *a, DVec3 point) {
    return dvec3_add(combine(affine_column(a, 0), affine_column(a, 1), affine_column(a, 2), point),
                     affine_column(a, 3));
}

thud_vec3 affine_point(const Affine *a, thud_vec3 point) { return dvec3_round(affine_apply(a, dvec3_of(point))); }

// By the cofactors, which are the inverse transpose times the determinant.
thud_vec3 affine_normal(const Affine *a, thud_vec3 normal) {
    DVec3 x = affine_column(a, 0), y = affine_column(a, 1), z = affine_column(a, 2);
    DVec3 turned = dvec3_unit(combine(dvec3_cross(y, z), dvec3_cross(z, x), dvec3_cross(x, y), dvec3_of(normal)));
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

static bool is_plain_column(DVec3 column, DVec3 axis) {
    double length = sqrt(dvec3_dot(column, column));
    DVec3 off_axis = dvec3_cross(column, axis);
    return length >= MIN_NODE_SCALE && length <= MAX_NODE_SCALE &&
           sqrt(dvec3_dot(off_axis, off_axis)) <= MIN_SHEAR * length;
}

Decomposition affine_decompose(const Affine *a) {
    DVec3 x = affine_column(a, 0), y = affine_column(a, 1), z = affine_column(a, 2), shift = affine_column(a, 3);
    // A mirror ends up in x.
    DVec3 back = dvec3_unit(z), right = dvec3_unit(dvec3_cross(y, back)), up = dvec3_cross(back, right);
    if (dvec3_dot(up, up) < 0.5) {
        right = (DVec3){1, 0, 0};
        up = (DVec3){0, 1, 0};
        back = (DVec3){0, 0, 1};
    }
    Decomposition split = {
        {dvec3_round(shift), quat_from_axes(right, up, back), {1, 1, 1}}, *a, affine_identity(), false};
    if (is_plain_column(x, right) && is_plain_column(y, up) && is_plain_column(z, back)) {
        split.transform.scale = dvec3_round((DVec3){dvec3_dot(x, right), dvec3_dot(y, up), dvec3_dot(z, back)});
        return split;
    }
    split.exact = affine_of_columns(right, up, back, shift);
    Affine unturn = affine_transposed(split.exact), unshifted = affine_of_columns(x, y, z, (DVec3){0, 0, 0});
    split.rest = affine_after(unturn, unshifted);
    split.has_rest = true;
    return split;
}
