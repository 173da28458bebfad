// Reading a finished mesh.
#include "collision/mesh_cast.h"
#include "shapes/mesh/layout.h"

bool mesh_visit(thud_simd simd, const Mesh *mesh, Aabb box, TriangleVisitor visit, void *context) {
    return DISPATCH(simd, mesh_visit_box)(mesh, &box, visit, context);
}

void mesh_triangle_corners(const Mesh *mesh, uint32_t id, Vec3 corners[3]) {
    if (mesh->heights) {
        field_corners(mesh, id, corners);
        return;
    }
    uint32_t slot = mesh->seats[id] / BLOCK;
    corners_from_rows(mesh->corners + (size_t)(id - slot) * 9 + slot, leaf_count(mesh->seats[id]), corners);
}

int32_t mesh_triangle_index(const Mesh *mesh, uint32_t id) {
    return (int32_t)(mesh->heights ? id : mesh->triangles[id].label >> LABEL_EDGE_BITS);
}

uint32_t mesh_triangle_material(const Mesh *mesh, uint32_t id, uint32_t fallback) {
    return mesh->materials ? mesh->materials[mesh->heights ? id / 2 : id] : fallback;
}

// Sixteen bits each way on an unfolded octahedron (Meyer and others, 2010). The result is never FLAT_NORMAL.
uint32_t normal_pack(Vec3 normal) {
    Vec3 on = v3_scale(normal, 1 / (fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z)));
    float x = on.y < 0 ? copysignf(1 - fabsf(on.z), on.x) : on.x;
    float z = on.y < 0 ? copysignf(1 - fabsf(on.x), on.z) : on.z;
    return (uint32_t)(x * PACKED_ONE + (PACKED_ZERO + 0.5F)) << 16 | (uint32_t)(z * PACKED_ONE + (PACKED_ZERO + 0.5F));
}
