#include "math/vector.h"

Quat quat_from_rotation_vector(Vec3 turn) {
    float angle = v3_length(turn);
    Vec3 v = v3_scale(turn, angle > 1e-6F ? thud_sin(angle / 2) / angle : 0.5F);
    return (Quat){v.x, v.y, v.z, thud_cos(angle / 2)};
}

Vec3 quat_to_rotation_vector(Quat q) {
    if (q.w < 0) q = quat_scale(q, -1);
    float sine = v3_length(quat_vector(q));
    return v3_scale(quat_vector(q), sine > 1e-6F ? 2 * thud_atan2(sine, q.w) / sine : 2);
}

// Shepperd's method: start from the largest component, which is the best conditioned.
Quat quat_from_axes(Mat3 m) {
    Quat q;
    if (m.x.x + m.y.y + m.z.z > 0)
        q = (Quat){m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + m.x.x + m.y.y + m.z.z};
    else if (m.x.x >= m.y.y && m.x.x >= m.z.z)
        q = (Quat){1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.z.x + m.x.z, m.y.z - m.z.y};
    else if (m.y.y >= m.z.z)
        q = (Quat){m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z};
    else
        q = (Quat){m.z.x + m.x.z, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x};
    return quat_normalize(q);
}

Transform transform_interpolate(const Transform *from, const Transform *to, float t) {
    if (t >= 1) return *to;
    Transform between = {v3_lerp(from->position, to->position, t), from->rotation, v3_lerp(from->scale, to->scale, t)};
    if (quat_equal(from->rotation, to->rotation)) return between;
    Vec3 turn = quat_to_rotation_vector(quat_mul(to->rotation, quat_inverse(from->rotation)));
    between.rotation = quat_mul(quat_from_rotation_vector(v3_scale(turn, t)), from->rotation);
    return between;
}

static Vec3 turned_half_size(Quat rotation, Vec3 half) {
    Mat3 axes = mat3_from_quat(rotation);
    Mat3 spread = {v3_abs(axes.x), v3_abs(axes.y), v3_abs(axes.z)};
    return mat3_apply(&spread, half);
}

Aabb aabb_transformed(Aabb local, const Transform *t) {
    return aabb_from_centre(transform_point(t, aabb_centre(local)),
                            turned_half_size(t->rotation, v3_mul(aabb_half(local), v3_abs(t->scale))));
}

Aabb aabb_inverse_transformed(Aabb box, const Transform *t) {
    return aabb_from_centre(inverse_transform_point(t, aabb_centre(box)),
                            v3_div(turned_half_size(quat_inverse(t->rotation), aabb_half(box)), v3_abs(t->scale)));
}

Vec3 thud_xyz(float x, float y, float z) { return v3(x, y, z); }
Vec3 thud_add(Vec3 a, Vec3 b) { return v3_add(a, b); }
Vec3 thud_sub(Vec3 a, Vec3 b) { return v3_sub(a, b); }
Vec3 thud_scale(Vec3 v, float factor) { return v3_scale(v, factor); }
float thud_dot(Vec3 a, Vec3 b) { return v3_dot(a, b); }
Vec3 thud_cross(Vec3 a, Vec3 b) { return v3_cross(a, b); }
float thud_length(Vec3 v) { return v3_length(v); }
Vec3 thud_normalize(Vec3 v) { return v3_normalize(v); }
Quat thud_quat_multiply(Quat second, Quat first) { return quat_mul(second, first); }
Quat thud_quat_inverse(Quat q) { return quat_inverse(q); }
Vec3 thud_rotate(Quat q, Vec3 v) { return quat_rotate(q, v); }
Vec3 thud_transform_point(Transform transform, Vec3 point) { return transform_point(&transform, point); }
Transform thud_transform_at(Vec3 position) { return (Transform){position, quat_identity(), v3_splat(1)}; }

Quat thud_quat_about(Vec3 axis, float angle) {
    Vec3 unit = v3_normalize(axis);
    if (v3_is_zero(unit)) return quat_identity();
    Vec3 v = v3_scale(unit, thud_sin(angle / 2));
    return (Quat){v.x, v.y, v.z, thud_cos(angle / 2)};
}

void thud_transform_matrix(Transform transform, float matrix[16]) {
    if (!matrix) return;
    Mat3 axes = mat3_from_quat(transform.rotation);
    Vec3 columns[4] = {v3_scale(axes.x, transform.scale.x), v3_scale(axes.y, transform.scale.y),
                       v3_scale(axes.z, transform.scale.z), transform.position};
    for (size_t i = 0; i < 4; i++) {
        memcpy(&matrix[4 * i], &columns[i], sizeof(Vec3));
        matrix[4 * i + 3] = i == 3 ? 1.0F : 0.0F;
    }
}
