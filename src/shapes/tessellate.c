#include "shapes/type.h"

enum { HALF_CIRCLE_LINES = 12 };

static void place_in_compound(thud_triangle *triangle, const thud_part *part) {
    const Transform *transform = &part->transform;
    const thud_triangle own = *triangle;
    bool mirrored = transform->scale.x * transform->scale.y * transform->scale.z < 0;
    for (int k = 0; k < 3; k++) {
        triangle->corners[mirrored ? 2 - k : k] = transform_point(transform, own.corners[k]);
        triangle->normals[mirrored ? 2 - k : k] = transform_normal(transform, own.normals[k]);
    }
    triangle->material = part->material;
}

void emit_triangle(TriangleSink *sink, thud_triangle triangle) {
    if (sink->part) place_in_compound(&triangle, sink->part);
    if (sink->count < sink->capacity) sink->triangles[sink->count] = triangle;
    sink->count++;
}

void emit_flat(TriangleSink *sink, Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    emit_triangle(sink, (thud_triangle){{a, b, c}, {normal, normal, normal}, 0, -1});
}

void emit_rectangle(TriangleSink *sink, Vec3 centre, Vec3 u, Vec3 v) {
    Vec3 low = v3_sub(centre, v), high = v3_add(centre, v), normal = v3_cross(v3_normalize(u), v3_normalize(v));
    emit_flat(sink, v3_sub(low, u), v3_add(low, u), v3_add(high, u), normal);
    emit_flat(sink, v3_sub(low, u), v3_add(high, u), v3_sub(high, u), normal);
}

static Vec3 aabb_corner(Aabb box, uint32_t bits) {
    return v3(bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y, bits & 4 ? box.max.z : box.min.z);
}

void emit_box_edges(const LineSink *sink, Aabb box) {
    for (uint32_t corner = 0; corner < 8; corner++)
        for (uint32_t bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit)) sink->line(sink->context, aabb_corner(box, corner), aabb_corner(box, corner | bit));
}

void emit_half_circle(const LineSink *sink, Vec3 centre, Vec3 start, Vec3 middle) {
    Vec3 last = v3_add(centre, start);
    for (uint32_t i = 1; i <= HALF_CIRCLE_LINES; i++) {
        float angle = THUD_PI * (float)i / HALF_CIRCLE_LINES;
        Vec3 next = v3_add_scaled(v3_add_scaled(centre, start, thud_cos(angle)), middle, thud_sin(angle));
        sink->line(sink->context, last, next);
        last = next;
    }
}

size_t thud_shape_triangles(Shape shape, thud_triangle *triangles, size_t capacity) {
    if (!shape_check(&shape, v3_splat(1), "shape", NULL)) return 0;
    TriangleSink sink = {triangles, triangles ? capacity : 0, 0, NULL};
    shape_type(&shape)->triangles(&shape, &sink);
    return sink.count;
}
