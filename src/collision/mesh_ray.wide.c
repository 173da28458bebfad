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
    float origin_magnitude, rate, start, end;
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
                        ray->start,
                        min_f(ray->end, FLT_MAX)};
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

typedef struct ShearedTriangles {
    Wide3 depths, weights; // of the three corners
    Wide outside;          // negative where the ray passes inside all three edges
    uint32_t close;        // a bit for each that it may hit
} ShearedTriangles;

ALWAYS_INLINE ShearedTriangles shear_triangles(const ShearedRay *ray, const MeshLeaf *leaf, uint32_t lane) {
    const float *rows = leaf->rows + lane;
    Wide3 a = sheared_corner(ray, rows, leaf->stride, 0), b = sheared_corner(ray, rows, leaf->stride, 1);
    Wide3 c = sheared_corner(ray, rows, leaf->stride, 2);
    Wide u = sheared_area(b, c), v = sheared_area(c, a), w = sheared_area(a, b);
    Wide outside = w_min(w_negate(w_min(w_min(u, v), w)), w_max(w_max(u, v), w));
    Mask close = w_less_equal(outside, w_mul(ray->loosest, w_add(sheared_span(a, b), sheared_span(b, c))));
    return (ShearedTriangles){{a.z, b.z, c.z}, {u, v, w}, outside, m_bits(close) & leaf_lanes(leaf, lane)};
}

// Of equal hits the first in the mesh wins, so that the order of the search makes no difference.
ALWAYS_INLINE void ray_meets_lanes(const ShearedRay *ray, const MeshLeaf *leaf, uint32_t child, uint32_t lane,
                                   RayBest *best, MeshCrossing *crossing) {
    const float *rows = leaf->rows + lane;
    ShearedTriangles seen = shear_triangles(ray, leaf, lane);
    uint32_t bits = seen.close;
    if (!bits) return;

    Wide u = seen.weights.x, v = seen.weights.y, w = seen.weights.z, outside = seen.outside;
    Wide depth = w_add_mul(w_add_mul(w_mul(u, seen.depths.x), v, seen.depths.y), w, seen.depths.z);
    float distances[LANES], weights[3][BLOCK];
    w_store(distances, w_div(w_mul(depth, w_splat(-ray->rate)), w_add(w_add(u, v), w)));
    w3_store(weights, 0, (Wide3){u, v, w});
    for (uint32_t sure = m_bits(w_less(outside, w_zero())); bits; bits &= bits - 1) {
        uint32_t i = lowest_bit(bits);
        float key = distances[i];
        if (!(key >= ray->start && key <= best->key)) continue;
        if (!(sure >> i & 1)) {
            float penalty = test_ray_at_boundary(ray, rows + i, leaf->stride);
            key = min_f(key + penalty * fabsf(ray->rate), ray->end);
            if (penalty < 0 || key > best->key) continue;
        }
        if (key == best->key && best->child && child >= best->child) continue;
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
    finish_crossing(&leaf, best.slot, crossing);
    return true;
}

// Compiled twice: making a height field's triangles would crowd a mesh's ray out of the registers.
bool WIDE(mesh_ray)(const Mesh *mesh, const MeshRay *ray, MeshCrossing *crossing) {
    return mesh->heights ? traverse_with_ray(mesh, true, ray, crossing) : traverse_with_ray(mesh, false, ray, crossing);
}

// A batch goes through the tree in passes, each of which does one kind of work for all the rays that wait for it. A ray
// is sent on to its next pass without a branch, since one ray's way through a tree cannot be predicted.
enum { MAX_FORKS = 6 };

// A node, and where the ray enters those of its children that it has yet to visit.
typedef struct Fork {
    float entries[BLOCK];
    const MeshNode *node;
} Fork;

typedef struct RayWalk {
    WidePath path;
    ShearedRay sheared;
    RayBest best;
    uint32_t child, depth;
    Fork forks[MAX_FORKS + 1];
} RayWalk;

// In a pass over triangles, an item is a ray's number plus RAY_BATCH for each triangle before its register.
typedef struct RayQueue {
    uint16_t items[RAY_BATCH * BLOCK / LANES + 1];
} RayQueue;

typedef struct RayBatch {
    const Mesh *mesh;
    RayWalk walks[RAY_BATCH];
    RayQueue at_nodes, at_leaves, at_forks;
    uint32_t too_deep; // a bit for each ray that must go alone
} RayBatch;

// Counts that are kept out of memory while a pass runs.
typedef struct QueueEnds {
    uint32_t nodes, leaves, forks;
} QueueEnds;

ALWAYS_INLINE void queue_if(RayQueue *queue, uint32_t *end, uint32_t item, uint32_t wanted) {
    queue->items[*end] = (uint16_t)item;
    *end += wanted;
}

typedef struct ForkChoice {
    uint32_t nearest, left; // a bit for each child that is as near as any, and for each that still matters
} ForkChoice;

ALWAYS_INLINE ForkChoice choose_at_fork(const RayWalk *walk) {
    const float *entries = walk->forks[walk->depth - 1].entries;
    Wide least = w_load(entries);
    UNROLL for (uint32_t lane = LANES; lane < BLOCK; lane += LANES) least = w_min(w_load(entries + lane), least);
    least = w_splat(w_reduce_min(least));
    ForkChoice choice = {0, 0};
    UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        choice.nearest |= m_bits(w_less_equal(w_load(entries + lane), least)) << lane;
        choice.left |= m_bits(w_less_equal(w_load(entries + lane), w_splat(walk->best.key))) << lane;
    }
    return choice;
}

ALWAYS_INLINE void pass_over_nodes(RayBatch *batch, QueueEnds *ends) {
    uint32_t count = ends->nodes;
    for (uint32_t turn = 0; turn < count; turn++) {
        RayWalk *walk = &batch->walks[batch->at_nodes.items[turn]];
        Fork *fork = &walk->forks[walk->depth++];
        const MeshNode *node = &batch->mesh->nodes[walk->child];
        fork->node = node;
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            float entries[BLOCK];
            Mask met = path_meets_boxes(&walk->path, node, lane, walk->sheared.start, walk->best.key, entries);
            w_store(fork->entries + lane, w_select(met, w_load(entries + lane), w_splat(INFINITY)));
        }
        bool fits = walk->depth <= MAX_FORKS;
        if (!fits) batch->too_deep |= 1U << batch->at_nodes.items[turn];
        queue_if(&batch->at_forks, &ends->forks, batch->at_nodes.items[turn], fits);
    }
    ends->nodes = 0;
}

// Sends each ray to the nearest child that is left at its last fork, or else back to the fork before. Short loops let
// the processor overlap more rays.
ALWAYS_INLINE void pass_over_forks(RayBatch *batch, QueueEnds *ends) {
    ForkChoice choices[RAY_BATCH];
    uint32_t count = ends->forks, children[RAY_BATCH], goes_back[RAY_BATCH];
    for (uint32_t turn = 0; turn < count; turn++)
        choices[turn] = choose_at_fork(&batch->walks[batch->at_forks.items[turn]]);
    for (uint32_t turn = 0; turn < count; turn++) {
        RayWalk *walk = &batch->walks[batch->at_forks.items[turn]];
        Fork *fork = &walk->forks[walk->depth - 1];
        uint32_t slot = lowest_bit(choices[turn].nearest), left = choices[turn].left;
        children[turn] = walk->child = fork->node->children[slot] & (0 - (uint32_t)(left != 0));
        walk->depth -= (left & (left - 1)) == 0;
        goes_back[turn] = (uint32_t)(left == 0) & (walk->depth > 0);
        fork->entries[slot] = INFINITY;
    }
    ends->forks = 0;
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t ray = batch->at_forks.items[turn];
        queue_if(&batch->at_nodes, &ends->nodes, ray, children[turn] - 1 < MESH_LEAF - 1);
        queue_if(&batch->at_leaves, &ends->leaves, ray, children[turn] >= MESH_LEAF);
        queue_if(&batch->at_forks, &ends->forks, ray, goes_back[turn]);
    }
}

ALWAYS_INLINE void pass_over_leaves(RayBatch *batch, bool any, QueueEnds *ends, MeshCrossing *crossings) {
    RayQueue registers;
    bool is_close[COUNT_OF(registers.items)];
    uint32_t count = 0, close = 0;
    for (uint32_t turn = 0; turn < ends->leaves; turn++) {
        uint32_t ray = batch->at_leaves.items[turn];
        MeshLeaf leaf = leaf_of_mesh(batch->mesh, batch->walks[ray].child);
        UNROLL for (size_t row = 0; row < 9; row += 2) PREFETCH(leaf.rows + row * leaf.stride);
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES)
            queue_if(&registers, &count, ray + RAY_BATCH * lane, lane < leaf.count);
    }
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t item = registers.items[turn];
        const RayWalk *walk = &batch->walks[item % RAY_BATCH];
        MeshLeaf leaf = leaf_of_mesh(batch->mesh, walk->child);
        is_close[turn] = shear_triangles(&walk->sheared, &leaf, item / RAY_BATCH).close != 0;
    }
    for (uint32_t turn = 0; turn < count; turn++) queue_if(&registers, &close, registers.items[turn], is_close[turn]);
    for (uint32_t turn = 0; turn < close; turn++) {
        uint32_t item = registers.items[turn], ray = item % RAY_BATCH;
        RayWalk *walk = &batch->walks[ray];
        MeshLeaf leaf = leaf_of_mesh(batch->mesh, walk->child);
        ray_meets_lanes(&walk->sheared, &leaf, walk->child, item / RAY_BATCH, &walk->best, &crossings[ray]);
    }
    for (uint32_t turn = 0; turn < ends->leaves; turn++) {
        const RayWalk *walk = &batch->walks[batch->at_leaves.items[turn]];
        uint32_t is_done = (uint32_t)(walk->depth == 0) | ((uint32_t)any & (walk->best.child != 0));
        queue_if(&batch->at_forks, &ends->forks, batch->at_leaves.items[turn], !is_done);
    }
    ends->leaves = 0;
}

uint32_t WIDE(mesh_rays)(const Mesh *mesh, const MeshRay *rays, uint32_t count, MeshCrossing *crossings) {
    RayBatch batch;
    batch.mesh = mesh;
    batch.too_deep = 0;
    for (uint32_t i = 0; i < count; i++) {
        RayWalk *walk = &batch.walks[i];
        Vec3 rates = path_rates(rays[i].direction);
        walk->path = wide_path(rays[i].origin, rays[i].origin, rates);
        walk->sheared = shear_ray(mesh, &rays[i], rates);
        walk->best = (RayBest){walk->sheared.end, 0, 0};
        walk->child = BVH_ROOT;
        walk->depth = 0;
        batch.at_nodes.items[i] = (uint16_t)i;
    }
    for (QueueEnds ends = {count, 0, 0}; ends.nodes | ends.leaves | ends.forks;) {
        pass_over_nodes(&batch, &ends);
        pass_over_forks(&batch, &ends);
        // Leaves wait until there are enough to be worth their passes.
        if (ends.leaves > ends.nodes) pass_over_leaves(&batch, rays[0].any, &ends, crossings);
    }
    uint32_t hits = 0;
    for (uint32_t i = 0; i < count; i++) hits |= (uint32_t)(batch.walks[i].best.child != 0) << i;
    hits &= ~batch.too_deep;
    for (uint32_t bits = hits; bits; bits &= bits - 1) {
        const RayBest *best = &batch.walks[lowest_bit(bits)].best;
        MeshLeaf leaf = leaf_of_mesh(mesh, best->child);
        finish_crossing(&leaf, best->slot, &crossings[lowest_bit(bits)]);
        PREFETCH(&mesh->triangles[leaf.first + best->slot]);
    }
    for (uint32_t bits = batch.too_deep; bits; bits &= bits - 1)
        hits |= (uint32_t)WIDE(mesh_ray)(mesh, &rays[lowest_bit(bits)], &crossings[lowest_bit(bits)])
                << lowest_bit(bits);
    return hits;
}
