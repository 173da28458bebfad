// A ray against a mesh. Triangles are sheared so that the ray runs along z, where two that share an edge compute the
// same number for it, and no ray can pass between them (Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection", 2013). A miss by no more than rounding is a hit too, which closes T-junctions.
#include "collision/mesh_cast.h"
#include "shapes/mesh/traverse.wide.h"

// Of a coordinate: how far rounding can move a corner, from the artist's tool to the sheared space.
#define RAY_ROUNDING (2 * FLT_EPSILON)

typedef struct ShearedRay {
    Wide3 origin;
    Wide shear_x, shear_y;
    Wide loosest;   // no triangle of this mesh is rounded by more
    size_t axes[3]; // the mesh's that became x, y and z
    float origin_magnitude, rate, start;
} ShearedRay;

typedef struct RayBest {
    float key; // the distance, and a little more for a near miss, so that a true hit beside it wins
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
    return (ShearedRay){w3_splat(v3(origin[x], origin[y], origin[z])),
                        w_splat(direction[x] * rate[z]),
                        w_splat(direction[y] * rate[z]),
                        w_splat(RAY_ROUNDING * 3 * (magnitude + mesh->magnitude)),
                        {x, y, z},
                        magnitude,
                        rate[z],
                        ray->start};
}

// From the corner to the origin, since a subtraction can read its second part from memory.
ALWAYS_INLINE Wide3 sheared_corner(const ShearedRay *ray, const float *rows, size_t stride, size_t k) {
    const float *row = rows + 3 * k * stride;
    Wide3 corner = {w_load(row + ray->axes[0] * stride), w_load(row + ray->axes[1] * stride),
                    w_load(row + ray->axes[2] * stride)};
    corner = w3_sub(ray->origin, corner);
    return (Wide3){w_sub_mul(corner.x, ray->shear_x, corner.z), w_sub_mul(corner.y, ray->shear_y, corner.z), corner.z};
}

ALWAYS_INLINE Wide sheared_area(Wide3 from, Wide3 to) { return w_sub_mul(w_mul(from.x, to.y), from.y, to.x); }
ALWAYS_INLINE Wide sheared_span(Wide3 from, Wide3 to) {
    return w_add(w_abs(w_sub(to.x, from.x)), w_abs(w_sub(to.y, from.y)));
}

// For a ray on a triangle's boundary or just outside it. Gives the penalty in its sheared depth, or -1 for a miss.
static float test_ray_at_boundary(const ShearedRay *ray, const float *rows, size_t stride) {
    Vec3 p[3];
    float corners[3][3][BLOCK];
    for (size_t k = 0; k < 3; k++) w3_store(corners[k], 0, sheared_corner(ray, rows, stride, k));
    corners_from_rows((const float *)corners, BLOCK, p);
    Vec3 low = v3_min(v3_min(p[0], p[1]), p[2]), high = v3_max(v3_max(p[0], p[1]), p[2]);
    float rounding = RAY_ROUNDING * (ray->origin_magnitude + v3_max_component(v3_max(v3_abs(low), v3_abs(high))));
    if (max_f(max_f(low.x, low.y), -min_f(high.x, high.y)) > rounding) return -1;

    float areas[3], tolerances[3];
    for (int k = 0; k < 3; k++) {
        Vec3 from = p[k], to = p[(k + 1) % 3];
        areas[k] = from.x * to.y - from.y * to.x;
        tolerances[k] = rounding * (fabsf(to.x - from.x) + fabsf(to.y - from.y));
    }
    float whole = areas[0] + areas[1] + areas[2], side = whole < 0 ? -1.0F : 1.0F;
    if (areas[0] * side >= 0 && areas[1] * side >= 0 && areas[2] * side >= 0) return 0;
    // Beside a triangle that is seen edge on, its plane says nothing of where the ray passes.
    if (fabsf(whole) <= tolerances[0] + tolerances[1] + tolerances[2]) return -1;
    for (int k = 0; k < 3; k++)
        if (areas[k] * side < -tolerances[k]) return -1;
    return 16 * rounding;
}

ALWAYS_INLINE void ray_meets_lanes(const ShearedRay *ray, const MeshLeaf *leaf, uint32_t child, uint32_t lane,
                                   RayBest *best, MeshCrossing *crossing) {
    const float *rows = leaf->rows + lane;
    Wide3 a = sheared_corner(ray, rows, leaf->stride, 0), b = sheared_corner(ray, rows, leaf->stride, 1);
    Wide3 c = sheared_corner(ray, rows, leaf->stride, 2);
    Wide u = sheared_area(b, c), v = sheared_area(c, a), w = sheared_area(a, b);
    // Negative where the ray passes inside all three edges.
    Wide outside = w_min(w_negate(w_min(w_min(u, v), w)), w_max(w_max(u, v), w));
    Mask close = w_less_equal(outside, w_mul(ray->loosest, w_add(sheared_span(a, b), sheared_span(b, c))));
    uint32_t bits = m_bits(close) & leaf_lanes(leaf, lane);
    if (!bits) return;

    Wide depth = w_add_mul(w_add_mul(w_mul(u, a.z), v, b.z), w, c.z);
    float distances[LANES], weights[3][BLOCK];
    w_store(distances, w_div(w_mul(depth, w_splat(-ray->rate)), w_add(w_add(u, v), w)));
    w3_store(weights, 0, (Wide3){u, v, w});
    for (uint32_t sure = m_bits(w_less(outside, w_zero())); bits; bits &= bits - 1) {
        uint32_t i = lowest_bit(bits);
        float key = distances[i];
        if (!(key >= ray->start && key <= best->key)) continue;
        if (!(sure >> i & 1)) {
            float penalty = test_ray_at_boundary(ray, rows + i, leaf->stride);
            key += penalty * fabsf(ray->rate);
            if (!best->child) key = min_f(key, best->key);
            if (penalty < 0 || key > best->key) continue;
        }
        *best = (RayBest){key, child, lane + i};
        crossing->distance = distances[i];
        crossing->weights = v3(weights[0][i], weights[1][i], weights[2][i]);
    }
}

// The first register apart, since it is most often the only one, and setting up a loop takes half as long again.
ALWAYS_INLINE void ray_meets_leaf(const ShearedRay *ray, const MeshLeaf *leaf, uint32_t child, RayBest *best,
                                  MeshCrossing *crossing) {
    ray_meets_lanes(ray, leaf, child, 0, best, crossing);
    for (uint32_t lane = LANES; lane < leaf->count; lane += LANES)
        ray_meets_lanes(ray, leaf, child, lane, best, crossing);
}

ALWAYS_INLINE void prefetch_descriptions(const Mesh *mesh, const MeshLeaf *leaf) {
    PREFETCH(&mesh->triangles[leaf->first + leaf->count / 4]);
    PREFETCH(&mesh->triangles[leaf->first + leaf->count * 3 / 4]);
}

ALWAYS_INLINE bool traverse_with_ray(const Mesh *mesh, bool is_field, const MeshRay *ray, MeshCrossing *crossing) {
    Vec3 rates = path_rates(ray->direction);
    WidePath path = wide_path(ray->origin, ray->origin, rates);
    ShearedRay sheared = shear_ray(mesh, ray, rates);
    RayBest best = {min_f(ray->end, FLT_MAX), 0, 0};
    StackEntry stack[BVH_STACK];
    TriangleBlock tile;
    size_t count = 0;
    uint32_t child = BVH_ROOT;
    do {
        if (child & MESH_LEAF) {
            MeshLeaf leaf = is_field ? leaf_open(mesh, child, &tile) : leaf_of_mesh(mesh, child);
            if (!is_field && !ray->any) prefetch_descriptions(mesh, &leaf);
            ray_meets_leaf(&sheared, &leaf, child, &best, crossing);
            if (ray->any && best.child) return true;
            child = stack_pop(stack, &count, best.key);
        } else {
            float entries[BLOCK];
            const MeshNode *node = &mesh->nodes[child];
            uint32_t bits = path_meets_children(&path, node, ray->start, best.key, entries);
            child = bits ? bvh_descend(stack, &count, node, bits, entries) : stack_pop(stack, &count, best.key);
        }
    } while (child != BVH_DONE);
    if (!best.child) return false;

    MeshLeaf leaf = is_field ? leaf_open(mesh, best.child, &tile) : leaf_of_mesh(mesh, best.child);
    corners_from_rows(leaf.rows + best.slot, leaf.stride, crossing->corners);
    crossing->id = leaf_id(&leaf, best.slot);
    return true;
}

// Compiled twice: making a height field's triangles would crowd a mesh's ray out of the registers.
bool WIDE(mesh_ray)(const Mesh *mesh, const MeshRay *ray, MeshCrossing *crossing) {
    return mesh->heights ? traverse_with_ray(mesh, true, ray, crossing) : traverse_with_ray(mesh, false, ray, crossing);
}
