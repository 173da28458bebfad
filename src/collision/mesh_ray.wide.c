// A single ray against a mesh or height field.
#include "collision/ray_triangle.wide.h"

typedef struct RayBest {
    float key;
    uint32_t child, slot;
} RayBest;

ALWAYS_INLINE ShearedRay shear_ray(const Mesh *mesh, const MeshRay *ray, Vec3 rates) {
    const float origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z}, rate[3] = {rates.x, rates.y, rates.z};
    const float direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    Vec3 size = v3_abs(ray->direction);
    size_t z = size.y > size.x;
    z += (2 - z) * (size.z > max_f(size.x, size.y));
    size_t x = (1U << z) & 3, y = (1U << x) & 3; // the next axis, and the next
    float magnitude = v3_max_component(v3_abs(ray->origin));
    return (ShearedRay){{w3_splat(v3(origin[x], origin[y], origin[z])), w_splat(direction[x] * rate[z]),
                         w_splat(direction[y] * rate[z])},
                        w_splat(RAY_ROUNDING * 3 * (magnitude + mesh->magnitude)),
                        {x, y, z},
                        magnitude,
                        rate[z],
                        ray->start,
                        min_f(ray->end, FLT_MAX)};
}

ALWAYS_INLINE void ray_meets_lanes(const ShearedRay *ray, const MeshLeaf *leaf, StackEntry place, uint32_t lane,
                                   RayBest *best, MeshCrossing *crossing) {
    const float *rows = leaf->rows + lane;
    ShearedTriangles seen = shear_triangles(ray, rows, leaf->stride);
    uint32_t bits = m_bits(seen.close) & leaf_lanes(leaf, lane), child = stack_child(place);
    if (!bits) return;

    float distances[LANES], weights[3][BLOCK];
    w_store(distances, sheared_distance(seen.weights, seen.depths, w_splat(ray->rate)));
    w3_store(weights, 0, seen.weights);
    for (uint32_t inside = m_bits(w_less(seen.outside, w_zero())); bits; bits &= bits - 1) {
        uint32_t i = lowest_bit(bits);
        if (!(distances[i] >= ray->start && distances[i] <= best->key)) continue;
        float key = hit_key(distances[i], stack_key(place));
        if (!(inside >> i & 1)) key = key_at_boundary(ray, rows + i, leaf->stride, key);
        if (key >= best->key && (key > best->key || (best->child && child >= best->child))) continue;
        *best = (RayBest){key, child, lane + i};
        crossing->distance = distances[i];
        crossing->weights = v3(weights[0][i], weights[1][i], weights[2][i]);
    }
}

// The first register apart, since it is most often the only one, and setting up a loop takes half as long again.
ALWAYS_INLINE void ray_meets_leaf(const ShearedRay *ray, const MeshLeaf *leaf, StackEntry place, RayBest *best,
                                  MeshCrossing *crossing) {
    ray_meets_lanes(ray, leaf, place, 0, best, crossing);
    for (uint32_t lane = LANES; lane < BLOCK && lane < leaf->count; lane += LANES)
        ray_meets_lanes(ray, leaf, place, lane, best, crossing);
}

ALWAYS_INLINE void prefetch_descriptions(const Mesh *mesh, const MeshLeaf *leaf) {
    PREFETCH(&mesh->triangles[leaf->first + leaf->count / 4]);
    PREFETCH(&mesh->triangles[leaf->first + leaf->count * 3 / 4]);
}

ALWAYS_INLINE void finish_crossing(const MeshLeaf *leaf, uint32_t slot, MeshCrossing *crossing) {
    corners_from_rows(leaf->rows + slot, leaf->stride, crossing->corners);
    crossing->id = leaf_id(leaf, slot);
}

ALWAYS_INLINE bool traverse_with_ray(const Mesh *mesh, bool is_field, const MeshRay *ray, MeshCrossing *crossing) {
    Vec3 rates = path_rates(ray->direction);
    WidePath path = wide_path(ray->origin, ray->origin, rates);
    ShearedRay sheared = shear_ray(mesh, ray, rates);
    RayBest best = {sheared.end, 0, 0};
    StackEntry stack[BVH_STACK];
    TriangleBlock tile;
    size_t count = 0;
    StackEntry place = BVH_ROOT;
    do {
        uint32_t child = stack_child(place);
        if (child & MESH_LEAF) {
            MeshLeaf leaf = is_field ? leaf_open(mesh, child, &tile) : leaf_of_mesh(mesh, child);
            if (!is_field && !ray->any) prefetch_descriptions(mesh, &leaf);
            ray_meets_leaf(&sheared, &leaf, place, &best, crossing);
            if (ray->any && best.child) return true;
            place = stack_pop(stack, &count, best.key);
        } else {
            float entries[BLOCK];
            const MeshNode *node = &mesh->nodes[child];
            uint32_t bits = path_meets_children(&path, node, ray->start, best.key, entries);
            place = bits ? bvh_descend(stack, &count, node, bits, entries) : stack_pop(stack, &count, best.key);
        }
    } while (stack_child(place) != BVH_DONE);
    if (!best.child) return false;

    MeshLeaf leaf = is_field ? leaf_open(mesh, best.child, &tile) : leaf_of_mesh(mesh, best.child);
    finish_crossing(&leaf, best.slot, crossing);
    return true;
}

// Compiled twice: making a height field's triangles would crowd a mesh's ray out of the registers.
bool WIDE(mesh_ray)(const Mesh *mesh, const MeshRay *ray, MeshCrossing *crossing) {
    return mesh->heights ? traverse_with_ray(mesh, true, ray, crossing) : traverse_with_ray(mesh, false, ray, crossing);
}
