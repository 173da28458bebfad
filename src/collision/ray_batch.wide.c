// Finds the triangles that a batch of rays hit. It goes through the tree in passes, each of which does one kind of work
// for all the rays that wait for it. A ray is sent on to its next pass without a branch, since its way through a tree
// cannot be predicted. Each pass is several short loops, which lets the processor overlap more rays.
#include "collision/ray_lanes.wide.h"

// Each ray has a stack of the children whose boxes it meets, and takes the nearest of the top STACK_WINDOW. Under it
// lie as many that are infinitely far.
enum {
    STACK_WINDOW = LANES > 8 ? LANES : 8,
    MOST_WAITING = 32,
    STACK_ROOM = STACK_WINDOW + MOST_WAITING + BLOCK,
    LEAF_REGISTERS = RAY_BATCH * BLOCK / LANES
};

typedef struct RayBatch {
    // The parts of a WidePath and a ShearedRay.
    _Alignas(CACHE_LINE) float origin[3][RAY_BATCH];
    float back_rate[3][RAY_BATCH];
    uint32_t entry_sides[3][RAY_BATCH], exit_sides[3][RAY_BATCH], axes[3][RAY_BATCH];
    float sheared_origin[3][RAY_BATCH], shear[2][RAY_BATCH];
    float loosest[RAY_BATCH], magnitude[RAY_BATCH], rate[RAY_BATCH], end[RAY_BATCH];

    // Where each ray is, and where it entered that box.
    uint32_t child[RAY_BATCH];
    float entry[RAY_BATCH];
    // Its best hit. The leaf is zero if it has none.
    float key[RAY_BATCH];
    uint32_t leaf[RAY_BATCH], id[RAY_BATCH];

    uint32_t top[RAY_BATCH]; // the end of its stack
    float stack_entries[RAY_BATCH * STACK_ROOM];
    uint32_t stack_children[RAY_BATCH * STACK_ROOM];

    uint32_t at_nodes[RAY_BATCH + 1], at_leaves[RAY_BATCH + 1], alone[RAY_BATCH];
    size_t node_count, leaf_count, alone_count;
} RayBatch;

ALWAYS_INLINE Vec3 column_of(const float rows[3][RAY_BATCH], size_t ray) {
    return v3(rows[0][ray], rows[1][ray], rows[2][ray]);
}

ALWAYS_INLINE void store_columns(float rows[3][RAY_BATCH], size_t first, Wide3 v) {
    w_store(rows[0] + first, v.x);
    w_store(rows[1] + first, v.y);
    w_store(rows[2] + first, v.z);
}

ALWAYS_INLINE size_t stack_bottom(size_t ray) { return ray * STACK_ROOM + STACK_WINDOW; }

ALWAYS_INLINE void start_lanes(RayBatch *batch, const Mesh *mesh, const RayLanes *rays, size_t first) {
    MajorAxes major = major_axes(rays->direction);
    Wide rate, magnitude = w3_max_component(w3_abs(rays->origin));
    Wide end = w_max(w_min(rays->length, w_splat(FLT_MAX)), w_zero()); // never minus zero, whose bits are large
    Shear shear = shear_lanes(rays, major, &rate);
    store_columns(batch->origin, first, rays->origin);
    store_columns(batch->sheared_origin, first, shear.origin);
    w_store(batch->shear[0] + first, shear.x);
    w_store(batch->shear[1] + first, shear.y);
    w_store(batch->loosest + first, w_mul(w_splat(RAY_ROUNDING * 3), w_add(magnitude, w_splat(mesh->magnitude))));
    w_store(batch->magnitude + first, magnitude);
    w_store(batch->rate + first, rate);
    w_store(batch->end + first, end);
    w_store(batch->key + first, end);

    float direction[3][BLOCK], axes[3][BLOCK];
    w3_store(direction, 0, rays->direction);
    w3_store(axes, 0, major_axis_last(major, w3_splat(v3(0, 1, 2))));
    UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            float along = path_rate(direction[axis][lane]);
            batch->back_rate[axis][first + lane] = along * PATH_BACK_SCALE;
            batch->entry_sides[axis][first + lane] = side_offset(axis, along < 0);
            batch->exit_sides[axis][first + lane] = side_offset(axis, !(along < 0));
            batch->axes[axis][first + lane] = (uint32_t)(int32_t)axes[axis][lane];
        }
    }
}

ALWAYS_INLINE void start_batch(RayBatch *batch, PlacedShape target, const thud_ray *rays, uint32_t count) {
    bool only_moved = transform_is_translation(target.transform);
    const float *rows[RAY_BATCH];
    for (uint32_t ray = 0; ray < RAY_BATCH; ray++) {
        rows[ray] = (const float *)&rays[min_u32(ray, count - 1)];
        batch->at_nodes[ray] = ray;
        batch->child[ray] = BVH_ROOT;
        batch->leaf[ray] = 0;
        batch->top[ray] = (uint32_t)stack_bottom(ray);
    }
    for (size_t first = 0; first < count; first += LANES) {
        RayLanes own = lanes_in_mesh(target.transform, only_moved, gather_rays(rows + first));
        start_lanes(batch, shape_mesh(target.shape), &own, first);
    }
    for (size_t ray = 0; ray < count; ray++)
        for (size_t lane = 0; lane < STACK_WINDOW; lane += LANES)
            w_store(batch->stack_entries + ray * STACK_ROOM + lane, w_splat(INFINITY));
    batch->node_count = count;
    batch->leaf_count = batch->alone_count = 0;
}

ALWAYS_INLINE WidePath batch_path(const RayBatch *batch, size_t ray) {
    Wide3 origin = w3_splat(column_of(batch->origin, ray));
    return (WidePath){origin,
                      origin,
                      w3_splat(column_of(batch->back_rate, ray)),
                      {batch->entry_sides[0][ray], batch->entry_sides[1][ray], batch->entry_sides[2][ray]},
                      {batch->exit_sides[0][ray], batch->exit_sides[1][ray], batch->exit_sides[2][ray]}};
}

ALWAYS_INLINE ShearedRay batch_sheared_ray(const RayBatch *batch, size_t ray) {
    Shear shear = {w3_splat(column_of(batch->sheared_origin, ray)), w_splat(batch->shear[0][ray]),
                   w_splat(batch->shear[1][ray])};
    return (ShearedRay){shear,
                        w_splat(batch->loosest[ray]),
                        {batch->axes[0][ray], batch->axes[1][ray], batch->axes[2][ray]},
                        batch->magnitude[ray],
                        batch->rate[ray],
                        0,
                        batch->end[ray]};
}

// Puts the children that each ray meets on its stack. One whose stack is full leaves the batch.
NEVER_INLINE void pass_over_nodes(RayBatch *restrict batch, const Mesh *mesh, size_t count) {
    _Alignas(CACHE_LINE) float entries[RAY_BATCH][BLOCK];
    uint32_t met[RAY_BATCH][BLOCK / LANES];
    const MeshNode *nodes[RAY_BATCH];
    for (size_t turn = 0; turn < count; turn++) {
        size_t ray = batch->at_nodes[turn];
        const MeshNode *node = nodes[turn] = &mesh->nodes[batch->child[ray]];
        WidePath path = batch_path(batch, ray);
        PREFETCH(node->children);
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) met[turn][lane / LANES] =
            m_bits(path_meets_boxes(&path, node, lane, 0, batch->key[ray], entries[turn]));
    }
    for (size_t turn = 0; turn < count; turn++) {
        size_t ray = batch->at_nodes[turn], top = batch->top[ray];
        const uint32_t *children = nodes[turn]->children;
        if (top > stack_bottom(ray) + MOST_WAITING) {
            batch->alone[batch->alone_count++] = (uint32_t)ray;
            batch->top[ray] = (uint32_t)stack_bottom(ray);
            continue;
        }
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            uint32_t bits = met[turn][lane / LANES];
            w_copy_chosen(batch->stack_entries + top, entries[turn] + lane, bits);
            top += w_copy_chosen(batch->stack_children + top, children + lane, bits);
        }
        batch->top[ray] = (uint32_t)top;
    }
}

ALWAYS_INLINE uint32_t nearest_in_window(const RayBatch *batch, size_t top) {
    const float *window = batch->stack_entries + top - STACK_WINDOW;
    Wide least = w_load(window);
    UNROLL for (uint32_t lane = LANES; lane < STACK_WINDOW; lane += LANES) least = w_min(w_load(window + lane), least);
    least = w_splat(w_reduce_min(least));
    uint32_t nearest = 0;
    UNROLL for (uint32_t lane = 0; lane < STACK_WINDOW; lane += LANES) nearest |=
        m_bits(w_equal(w_load(window + lane), least)) << lane;
    return (uint32_t)top - STACK_WINDOW + lowest_bit(nearest);
}

// Neither is negative, so they compare as their bits do.
ALWAYS_INLINE uint32_t is_in_reach(const RayBatch *batch, size_t ray, size_t at) {
    return float_bits(batch->stack_entries[at]) <= float_bits(batch->key[ray]);
}

// Sends each ray to its next node or leaf, if any is nearer than its hit. `rays` may be either queue, once emptied.
NEVER_INLINE void pass_over_stacks(RayBatch *batch, const uint32_t *rays, size_t count) {
    uint32_t nearest[RAY_BATCH];
    size_t nodes = batch->node_count, leaves = batch->leaf_count;
    for (size_t turn = 0; turn < count; turn++) nearest[turn] = nearest_in_window(batch, batch->top[rays[turn]]);
    for (size_t turn = 0; turn < count; turn++) {
        size_t ray = rays[turn], top = batch->top[ray], at = nearest[turn];
        while ((top > stack_bottom(ray) + STACK_WINDOW) > is_in_reach(batch, ray, at)) {
            top -= STACK_WINDOW;
            at = nearest_in_window(batch, top);
        }
        uint32_t goes_on = is_in_reach(batch, ray, at), child = batch->stack_children[at];
        uint32_t to_leaf = child / MESH_LEAF & goes_on;
        batch->child[ray] = child;
        batch->entry[ray] = batch->stack_entries[at];
        batch->top[ray] = (uint32_t)--top;
        batch->stack_entries[at] = batch->stack_entries[top];
        batch->stack_children[at] = batch->stack_children[top];
        batch->at_nodes[nodes] = batch->at_leaves[leaves] = (uint32_t)ray;
        nodes += goes_on - to_leaf;
        leaves += to_leaf;
    }
    batch->node_count = nodes;
    batch->leaf_count = leaves;
}

// A register of a leaf's triangles, and what one ray finds of them.
typedef struct LeafRegister {
    uint32_t ray, lane;
    uint32_t close, inside; // a bit for each triangle
} LeafRegister;

ALWAYS_INLINE void keep_best_of_register(RayBatch *batch, const Mesh *mesh, const LeafRegister *tested,
                                         const float *distances) {
    size_t ray = tested->ray;
    MeshLeaf leaf = leaf_of_mesh(mesh, batch->child[ray]);
    uint32_t bits = tested->close;
    do {
        uint32_t i = lowest_bit(bits), id = leaf.first + tested->lane + i;
        float key = hit_key(distances[i], batch->entry[ray]);
        if (!(tested->inside >> i & 1)) {
            ShearedRay sheared = batch_sheared_ray(batch, ray);
            key = key_at_boundary(&sheared, leaf.rows + tested->lane + i, leaf.stride, key);
        }
        if (key >= batch->key[ray] && (key > batch->key[ray] || (batch->leaf[ray] && id > batch->id[ray]))) continue;
        batch->key[ray] = key;
        batch->leaf[ray] = batch->child[ray];
        batch->id[ray] = id;
        PREFETCH(&mesh->triangles[id]);
    } while (bits &= bits - 1);
}

NEVER_INLINE void pass_over_leaves(RayBatch *restrict batch, const Mesh *mesh, size_t count) {
    LeafRegister registers[LEAF_REGISTERS + 1];
    _Alignas(CACHE_LINE) float distances[LEAF_REGISTERS][LANES];
    uint16_t close[LEAF_REGISTERS + 1];
    size_t register_count = 0, close_count = 0;
    for (size_t turn = 0; turn < count; turn++) {
        uint32_t ray = batch->at_leaves[turn];
        MeshLeaf leaf = leaf_of_mesh(mesh, batch->child[ray]);
        UNROLL for (size_t row = 0; row < 9; row += 2) PREFETCH(leaf.rows + row * leaf.stride);
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            registers[register_count].ray = ray;
            registers[register_count].lane = lane;
            register_count += lane < leaf.count;
        }
    }
    for (size_t turn = 0; turn < register_count; turn++) {
        LeafRegister *tested = &registers[turn];
        MeshLeaf leaf = leaf_of_mesh(mesh, batch->child[tested->ray]);
        ShearedRay ray = batch_sheared_ray(batch, tested->ray);
        ShearedTriangles seen = shear_triangles(&ray, leaf.rows + tested->lane, leaf.stride);
        Wide distance = sheared_distance(seen.weights, seen.depths, w_splat(ray.rate));
        Mask in_reach =
            m_and(w_less_equal(w_zero(), distance), w_less_equal(distance, w_splat(batch->key[tested->ray])));
        w_store(distances[turn], distance);
        tested->close = m_bits(m_and(seen.close, in_reach)) & leaf_lanes(&leaf, tested->lane);
        tested->inside = m_bits(w_less(seen.outside, w_zero()));
    }
    for (size_t turn = 0; turn < register_count; turn++) {
        close[close_count] = (uint16_t)turn;
        close_count += registers[turn].close != 0;
    }
    for (size_t turn = 0; turn < close_count; turn++)
        keep_best_of_register(batch, mesh, &registers[close[turn]], distances[close[turn]]);
}

// Gives how many rays of the queue at the leaves are left.
ALWAYS_INLINE size_t drop_rays_with_hits(RayBatch *batch, size_t count) {
    size_t left = 0;
    for (size_t turn = 0; turn < count; turn++) {
        uint32_t ray = batch->at_leaves[left] = batch->at_leaves[turn];
        left += batch->leaf[ray] == 0;
    }
    return left;
}

// Always for the nearest hit, since a search for any does not say which it found.
ALWAYS_INLINE void cast_alone(RayBatch *batch, PlacedShape target, const thud_ray *rays, size_t ray) {
    const Mesh *mesh = shape_mesh(target.shape);
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.transform, &rays[ray], &own);
    if (!WIDE(mesh_ray)(mesh, &own, &crossing)) return;
    batch->leaf[ray] = leaf_of_triangle(mesh, crossing.id);
    batch->id[ray] = crossing.id;
}

void WIDE(mesh_rays)(PlacedShape target, const thud_ray *rays, uint32_t count, bool any, RayFinds *finds) {
    const Mesh *mesh = shape_mesh(target.shape);
    RayBatch batch;
    start_batch(&batch, target, rays, count);
    // The longer queue goes first, so that passes are few.
    while (batch.node_count | batch.leaf_count) {
        size_t nodes = batch.node_count, leaves = batch.leaf_count;
        if (nodes >= leaves) {
            batch.node_count = 0;
            pass_over_nodes(&batch, mesh, nodes);
            pass_over_stacks(&batch, batch.at_nodes, nodes);
        } else {
            batch.leaf_count = 0;
            pass_over_leaves(&batch, mesh, leaves);
            pass_over_stacks(&batch, batch.at_leaves, any ? drop_rays_with_hits(&batch, leaves) : leaves);
        }
    }
    for (size_t turn = 0; turn < batch.alone_count; turn++) cast_alone(&batch, target, rays, batch.alone[turn]);
    uint32_t found = 0;
    for (uint32_t ray = 0; ray < count; ray++) {
        finds->items[found] = (RayFind){ray, batch.leaf[ray], batch.id[ray]};
        found += batch.leaf[ray] != 0;
    }
    finds->count = found;
}
