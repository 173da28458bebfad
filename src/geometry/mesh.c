// Reading a finished mesh.
#include "geometry/mesh_cast.h"
#include "geometry/mesh_layout.h"

enum { PACKED_ONE = 32767, PACKED_ZERO = 32768 };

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

static inline Vec3 normal_unpack(uint32_t packed) {
    float x = (float)((int32_t)(packed >> 16) - PACKED_ZERO), z = (float)((int32_t)(packed & 0xFFFF) - PACKED_ZERO);
    float y = PACKED_ONE - fabsf(x) - fabsf(z), folded = (fabsf(y) - y) / 2;
    Vec3 normal = v3(x - copysignf(folded, x), y, z - copysignf(folded, z));
    return v3_scale(normal, 1 / v3_length(normal));
}

bool mesh_triangle_normals(const Mesh *mesh, uint32_t id, Vec3 normals[3]) {
    if (mesh->heights) {
        field_normals(mesh, id, normals);
        return true;
    }
    const uint32_t *packed = mesh->triangles[id].normals;
    if ((packed[0] | packed[1] | packed[2]) == FLAT_NORMAL) return false;
    for (int k = 0; k < 3; k++) normals[k] = normal_unpack(packed[k]);
    return true;
}
