// What a game is told of a place on a surface.
#include "collision/cast.h"
#include "shapes/mesh/layout.h"

// As in a Hit. A point off the triangle is drawn back to it.
static Vec3 barycentric_at(PlacedShape target, uint32_t id, Vec3 point, Vec3 normal) {
    const Transform *transform = target.transform;
    Vec3 corners[3], facing = v3_div(quat_unrotate(transform->rotation, normal), transform->scale);
    mesh_triangle_corners(shape_mesh(target.shape), id, corners);
    Vec3 ab = v3_sub(corners[1], corners[0]), ac = v3_sub(corners[2], corners[0]), area = v3_cross(ab, ac);
    Vec3 to = v3_sub(inverse_transform_point(transform, point), corners[0]);
    float whole = v3_length_squared(area), b = v3_dot(area, v3_cross(to, ac)), c = v3_dot(area, v3_cross(ab, to));
    return v3_scale(v3_max(v3(whole - b - c, b, c), v3_splat(0)),
                    copysignf(1 / max_f(whole, FLT_MIN), v3_dot(area, facing)));
}

ALWAYS_INLINE Vec3 smooth_normal_of(PlacedShape target, const Hit *hit) {
    Vec3 normals[3], weights = hit->barycentric;
    if (!mesh_triangle_normals(shape_mesh(target.shape), hit->feature, normals)) return hit->normal;
    if (weights.x + weights.y + weights.z == 0) weights = barycentric_at(target, hit->feature, hit->point, hit->normal);
    Vec3 sum =
        v3_add_scaled(v3_add_scaled(v3_scale(normals[0], weights.x), normals[1], weights.y), normals[2], weights.z);
    Vec3 smooth =
        transform_is_translation(target.transform) ? v3_normalize(sum) : transform_normal(target.transform, sum);
    return v3_dot(smooth, hit->normal) > 0 ? smooth : hit->normal;
}

uint32_t shape_feature_material(const Shape *shape, uint32_t feature, uint32_t body_material) {
    if (shape_has_triangles(shape) && feature < shape_mesh(shape)->count)
        return mesh_triangle_material(shape_mesh(shape), feature, body_material);
    if (shape->kind != THUD_SHAPE_COMPOUND || feature >= shape_compound(shape)->count) return body_material;
    uint32_t own = shape_compound(shape)->parts[feature].material;
    return own ? own : body_material;
}

// Member by member: a copy of what was only just written would stall the processor.
void shape_describe_hit(PlacedShape target, const Hit *hit, uint32_t body_material, thud_hit *described) {
    uint32_t feature = hit->feature;
    described->body.id = described->user_data = 0;
    described->point = hit->point;
    described->normal = described->smooth_normal = hit->normal;
    described->distance = hit->distance;
    described->started_inside = hit->started_inside;
    described->failed = false;
    described->triangle = described->part = -1;
    described->material = body_material;
    if (shape_has_triangles(target.shape) && feature < shape_mesh(target.shape)->count) {
        described->triangle = mesh_triangle_index(shape_mesh(target.shape), feature);
        described->material = mesh_triangle_material(shape_mesh(target.shape), feature, body_material);
        described->smooth_normal = smooth_normal_of(target, hit);
    } else if (target.shape->kind == THUD_SHAPE_COMPOUND && feature < shape_compound(target.shape)->count) {
        described->part = (int32_t)feature;
        described->material = shape_feature_material(target.shape, feature, body_material);
    }
}

Surface shape_surface(PlacedShape target, uint32_t feature, Vec3 point, Vec3 normal, uint32_t body_material) {
    thud_hit hit;
    shape_describe_hit(target, &(Hit){point, normal, 0, feature, false, v3_splat(0)}, body_material, &hit);
    return (Surface){hit.smooth_normal, hit.triangle, hit.part, hit.material};
}
