// Triangles that draw a shape.
#include "math/double_vector.h"
#include "shapes/hull/hull.h"
#include "shapes/mesh/layout.h"

enum { BALL_SLICES = 24, BALL_RINGS = 12 };
// Metres from its origin to the side of the square that stands for a plane.
static const float DRAWN_PLANE_REACH = 1000;

typedef struct TriangleSink {
    thud_triangle *triangles;
    size_t capacity, count;
    const thud_part *part; // that is being drawn, or NULL
} TriangleSink;

static void place_in_compound(thud_triangle *triangle, const thud_part *part) {
    const Transform *place = &part->transform;
    const thud_triangle own = *triangle;
    bool mirrored = place->scale.x * place->scale.y * place->scale.z < 0;
    for (int k = 0; k < 3; k++) {
        triangle->corners[mirrored ? 2 - k : k] = transform_point(place, own.corners[k]);
        triangle->normals[mirrored ? 2 - k : k] = transform_normal(place, own.normals[k]);
    }
    triangle->material = part->material;
}

static void emit_triangle(TriangleSink *sink, thud_triangle triangle) {
    if (sink->part) place_in_compound(&triangle, sink->part);
    if (sink->count < sink->capacity) sink->triangles[sink->count] = triangle;
    sink->count++;
}

static void emit_flat(TriangleSink *sink, Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    emit_triangle(sink, (thud_triangle){{a, b, c}, {normal, normal, normal}, 0, -1});
}

// `u` and `v` are half of its sides, and their cross product points out.
static void emit_rectangle(TriangleSink *sink, Vec3 centre, Vec3 u, Vec3 v) {
    Vec3 low = v3_sub(centre, v), high = v3_add(centre, v), normal = v3_cross(v3_normalize(u), v3_normalize(v));
    emit_flat(sink, v3_sub(low, u), v3_add(low, u), v3_add(high, u), normal);
    emit_flat(sink, v3_sub(low, u), v3_add(high, u), v3_sub(high, u), normal);
}

static void emit_box(TriangleSink *sink, Vec3 size) {
    const Vec3 halves[3] = {{size.x / 2, 0, 0}, {0, size.y / 2, 0}, {0, 0, size.z / 2}};
    for (int axis = 0; axis < 3; axis++) {
        emit_rectangle(sink, halves[axis], halves[(axis + 1) % 3], halves[(axis + 2) % 3]);
        emit_rectangle(sink, v3_negate(halves[axis]), halves[(axis + 2) % 3], halves[(axis + 1) % 3]);
    }
}

// Rings count from the top, and the equator is two of them, with a capsule's straight part between.
static void round_corner(const Shape *shape, int ring, int slice, Vec3 *point, Vec3 *normal) {
    bool upper = ring <= BALL_RINGS / 2;
    float from_pole = (float)(upper ? ring : BALL_RINGS + 1 - ring) * (THUD_PI / BALL_RINGS);
    float around = (float)(slice % BALL_SLICES) * (2 * THUD_PI / BALL_SLICES), out = thud_sin(from_pole);
    float rise = ring == BALL_RINGS / 2 || ring == BALL_RINGS / 2 + 1 ? 0 : thud_cos(from_pole), sign = upper ? 1 : -1;
    *normal = v3(out * thud_sin(around), sign * rise, out * thud_cos(around));
    *point = v3_add_scaled(v3(0, sign * shape_half_length(shape), 0), *normal, shape->size.x / 2);
}

static void emit_round(TriangleSink *sink, const Shape *shape) {
    for (int ring = 0; ring <= BALL_RINGS; ring++) {
        if (ring == BALL_RINGS / 2 && shape_half_length(shape) == 0) continue;
        for (int slice = 0; slice < BALL_SLICES; slice++) {
            Vec3 p[4], n[4];
            for (int k = 0; k < 4; k++) round_corner(shape, ring + (k == 1 || k == 2), slice + k / 2, &p[k], &n[k]);
            if (ring < BALL_RINGS) emit_triangle(sink, (thud_triangle){{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, 0, -1});
            if (ring > 0) emit_triangle(sink, (thud_triangle){{p[0], p[2], p[3]}, {n[0], n[2], n[3]}, 0, -1});
        }
    }
}

static void emit_hull(TriangleSink *sink, const Hull *hull) {
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint32_t *loop = hull->loops + face->first;
        for (uint32_t i = 2; i < face->count; i++)
            emit_flat(sink, hull->vertices[loop[0]], hull->vertices[loop[i - 1]], hull->vertices[loop[i]],
                      face->normal);
    }
}

static void emit_convex(TriangleSink *sink, const Shape *shape) {
    if (shape->kind == THUD_SHAPE_BOX)
        emit_box(sink, shape->size);
    else if (shape->kind == THUD_SHAPE_HULL)
        emit_hull(sink, shape_hull(shape));
    else
        emit_round(sink, shape);
}

static void emit_mesh(TriangleSink *sink, const Mesh *mesh) {
    for (uint32_t id = 0; id < mesh->count; id++) {
        if (mesh_triangle_edges(mesh, id) == FIELD_HOLE || sink->count++ >= sink->capacity) continue;
        thud_triangle *triangle = &sink->triangles[sink->count - 1];
        mesh_triangle_corners(mesh, id, triangle->corners);
        if (!mesh_triangle_normals(mesh, id, triangle->normals))
            triangle->normals[0] = triangle->normals[1] = triangle->normals[2] =
                d3_rounded(d3_normalize(d3_area(triangle->corners)));
        triangle->material = mesh_triangle_material(mesh, id, 0), triangle->index = mesh_triangle_index(mesh, id);
    }
}

size_t thud_shape_triangles(Shape shape, thud_triangle *triangles, size_t capacity) {
    if (!shape_check(&shape, v3_splat(1), "shape", NULL)) return 0;
    TriangleSink sink = {triangles, triangles ? capacity : 0, 0, NULL};
    if (shape_has_triangles(&shape)) {
        emit_mesh(&sink, shape_mesh(&shape));
    } else if (shape.kind == THUD_SHAPE_PLANE) {
        emit_rectangle(&sink, v3_splat(0), v3(0, 0, DRAWN_PLANE_REACH), v3(DRAWN_PLANE_REACH, 0, 0));
    } else if (shape.kind == THUD_SHAPE_COMPOUND) {
        for (uint32_t i = 0; i < shape_compound(&shape)->count; i++) {
            sink.part = &shape_compound(&shape)->parts[i];
            emit_convex(&sink, &sink.part->shape);
        }
    } else {
        emit_convex(&sink, &shape);
    }
    return sink.count;
}
