// What a game is told of a place on a surface.
#include "geometry/cast.h"
#include "geometry/mesh_layout.h"

// In the mesh's space, of any length, and on the side of `facing`. A point off the triangle is drawn back to it.
ALWAYS_INLINE Vec3 blend_normals(const Vec3 corners[3], const Vec3 normals[3], Vec3 point, Vec3 facing) {
    Vec3 ab = v3_sub(corners[1], corners[0]), ac = v3_sub(corners[2], corners[0]), to = v3_sub(point, corners[0]);
    Vec3 area = v3_cross(ab, ac);
    float whole = v3_square(area), b = v3_dot(area, v3_cross(to, ac)), c = v3_dot(area, v3_cross(ab, to));
    Vec3 sum = v3_scale(normals[0], max_f(whole - b - c, 0));
    sum = v3_add_scaled(v3_add_scaled(sum, normals[1], max_f(b, 0)), normals[2], max_f(c, 0));
    return v3_scale(sum, copysignf(1 / max_f(whole, FLT_MIN), v3_dot(area, facing)));
}

ALWAYS_INLINE Vec3 smooth_normal_at(Placed target, uint32_t id, Vec3 point, Vec3 normal) {
    const Mesh *mesh = shape_mesh(target.shape);
    const Transform *place = target.place;
    Vec3 corners[3], normals[3], smooth;
    if (!mesh_triangle_normals(mesh, id, normals)) return normal;
    mesh_triangle_corners(mesh, id, corners);
    if (transform_only_moves(place)) {
        smooth = v3_unit(blend_normals(corners, normals, v3_sub(point, place->position), normal));
    } else {
        Vec3 facing = v3_div(quat_unrotate(place->rotation, normal), place->scale);
        smooth = transform_normal(place, blend_normals(corners, normals, transform_point_back(place, point), facing));
    }
    return v3_dot(smooth, normal) > 0 ? smooth : normal;
}

// Member by member: a copy of what was only just written would stall the processor.
void shape_describe_hit(Placed target, const Hit *hit, uint32_t body_material, thud_hit *described) {
    uint32_t feature = hit->feature;
    described->body.id = described->user_data = described->reserved[0] = described->reserved[1] = 0;
    described->point = hit->point, described->normal = described->smooth_normal = hit->normal;
    described->distance = hit->distance, described->started_inside = hit->started_inside;
    described->triangle = described->part = -1, described->material = body_material;
    if (shape_has_triangles(target.shape) && feature < shape_mesh(target.shape)->count) {
        described->triangle = mesh_triangle_index(shape_mesh(target.shape), feature);
        described->material = mesh_triangle_material(shape_mesh(target.shape), feature, body_material);
        described->smooth_normal = smooth_normal_at(target, feature, hit->point, hit->normal);
    } else if (target.shape->kind == THUD_SHAPE_COMPOUND && feature < shape_compound(target.shape)->count) {
        uint32_t own = shape_compound(target.shape)->parts[feature].material;
        described->part = (int32_t)feature;
        described->material = own ? own : body_material;
    }
}

Surface shape_surface(Placed target, uint32_t feature, Vec3 point, Vec3 normal, uint32_t body_material) {
    thud_hit hit;
    shape_describe_hit(target, &(Hit){point, normal, 0, feature, false}, body_material, &hit);
    return (Surface){hit.smooth_normal, hit.triangle, hit.part, hit.material};
}
