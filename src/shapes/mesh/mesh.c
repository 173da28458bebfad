// Reading a finished mesh.
#include "shapes/mesh/layout.h"
#include "shapes/type.h"

bool mesh_visit(thud_simd simd, const Mesh *mesh, Aabb box, TriangleVisitor visit, void *context) {
    return DISPATCH(simd, mesh_visit_box)(mesh, &box, visit, context);
}

void mesh_triangle_corners(const Mesh *mesh, uint32_t id, Vec3 corners[3]) {
    if (mesh->heights) {
        field_corners(mesh, id, corners);
        return;
    }
    uint32_t slot = mesh->leaf_slots[id] / BLOCK;
    corners_from_rows(mesh->corners + (size_t)(id - slot) * 9 + slot, leaf_count(mesh->leaf_slots[id]), corners);
}

int32_t mesh_triangle_index(const Mesh *mesh, uint32_t id) {
    return (int32_t)(mesh->heights ? id : mesh->triangles[id].index);
}

// Sixteen bits each way on an unfolded octahedron (Meyer and others, 2010). The result is never FLAT_NORMAL.
uint32_t normal_pack(Vec3 normal) {
    Vec3 on = v3_scale(normal, 1 / (fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z)));
    float x = on.y < 0 ? copysignf(1 - fabsf(on.z), on.x) : on.x;
    float z = on.y < 0 ? copysignf(1 - fabsf(on.x), on.z) : on.z;
    return (uint32_t)(x * PACKED_ONE + (PACKED_ZERO + 0.5F)) << 16 | (uint32_t)(z * PACKED_ONE + (PACKED_ZERO + 0.5F));
}

static void mesh_triangles(const Shape *shape, TriangleSink *sink) {
    const Mesh *mesh = shape_mesh(shape);
    for (uint32_t id = 0; id < mesh->count; id++) {
        if (mesh->edges[id] == FIELD_HOLE || sink->count++ >= sink->capacity) continue;
        thud_triangle *triangle = &sink->triangles[sink->count - 1];
        mesh_triangle_corners(mesh, id, triangle->corners);
        if (!mesh_triangle_normals(mesh, id, triangle->normals))
            triangle->normals[0] = triangle->normals[1] = triangle->normals[2] =
                d3_rounded(d3_normalize(d3_area(triangle->corners)));
        triangle->material = mesh_triangle_material(mesh, id, 0);
        triangle->index = mesh_triangle_index(mesh, id);
    }
}

const ShapeType *mesh_type(void) {
    static const ShapeType type = {.bounds = geometry_bounds, .triangles = mesh_triangles};
    return &type;
}
