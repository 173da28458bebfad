// The leaves of a mesh's tree that a body's bounds meet. They are listed and fetched before any is opened.
#ifndef COLLISION_MANIFOLD_MESH_WALK_INL
#define COLLISION_MANIFOLD_MESH_WALK_INL

#include "collision/manifold/manifold.h"
#include "shapes/mesh/traverse.wide.h"

enum { WALK_LEAVES = 3 * BLOCK };

typedef struct MeshWalk {
    const Mesh *mesh;
    Aabb box;   // in the mesh's own space
    Wide clear; // the nodes that it has passed over are at least this far from the box
    uint32_t depth, leaf_count;
    ManifoldHint *hint;
    uint32_t leaves[WALK_LEAVES], stack[BVH_STACK];
} MeshWalk;

// Bounds and their margin, in the space of a mesh whose point p is at p * scale - origin.
ALWAYS_INLINE Aabb box_in_mesh(Aabb bounds, float margin, Vec3 scale, Vec3 origin) {
    Aabb box = aabb_expanded(bounds, margin + 2 * FLT_EPSILON * v3_max_component(v3_abs(origin)));
    box = (Aabb){v3_add(box.min, origin), v3_add(box.max, origin)};
    if (v3_equal(scale, v3_splat(1))) return box;
    Vec3 low = v3_div(box.min, scale), high = v3_div(box.max, scale);
    return (Aabb){v3_min(low, high), v3_max(low, high)};
}

ALWAYS_INLINE void walk_begin(MeshWalk *walk, const Mesh *mesh, Aabb box, ManifoldHint *hint) {
    walk->mesh = mesh;
    walk->hint = hint;
    walk->box = box;
    walk->clear = w_splat(THUD_MAX_COORDINATE);
    walk->stack[0] = BVH_ROOT;
    walk->depth = 1;
}

// A lower bound on the distance to each of a register of boxes; not positive where they overlap.
ALWAYS_INLINE Wide boxes_separation(Wide3 low, Wide3 high, const Aabb *box) {
    return w3_max_component(w3_max(w3_sub(low, w3_splat(box->max)), w3_sub(w3_splat(box->min), high)));
}

ALWAYS_INLINE void prefetch_mesh_node(const MeshNode *node) {
    prefetch_bytes(node, 0, sizeof *node - CACHE_LINE, false);
}

ALWAYS_INLINE void prefetch_leaf(const Mesh *mesh, uint32_t child) {
    if (mesh->heights) return;
    // By halves of a full leaf, since a loop to its very end costs more than it saves.
    const size_t half = sizeof(float[9][BLOCK / 2]);
    const float *rows = leaf_of_mesh(mesh, child).rows;
    prefetch_bytes(rows, 0, half - CACHE_LINE / 2, false);
    if (leaf_count(child) > BLOCK / 2) prefetch_bytes(rows, half + CACHE_LINE / 2, 2 * half, false);
    PREFETCH(mesh->edges + leaf_first(child));
}

// A pair's hint is the last node at which it met anything, and a bit for each child that it met there. A later search
// mostly comes to the same, so those are fetched in two steps while the pairs before it are done.
enum { HINTED_NODE, HINTED_CHILDREN };

ALWAYS_INLINE const MeshNode *hinted_node(const Mesh *mesh, const ManifoldHint *hint) {
    return &mesh->nodes[hint->words[HINTED_NODE] < mesh->node_count ? hint->words[HINTED_NODE] : BVH_ROOT];
}

ALWAYS_INLINE void prefetch_hinted_node(const Mesh *mesh, const ManifoldHint *hint) {
    prefetch_mesh_node(hinted_node(mesh, hint));
}

ALWAYS_INLINE void prefetch_hinted_leaves(const Mesh *mesh, const ManifoldHint *hint) {
    const MeshNode *node = hinted_node(mesh, hint);
    for (uint32_t bits = hint->words[HINTED_CHILDREN] % (1U << BLOCK); bits; bits &= bits - 1)
        if (node->children[lowest_bit(bits)] & MESH_LEAF) prefetch_leaf(mesh, node->children[lowest_bit(bits)]);
}

// Lists the next few leaves. Gives false if none is left.
ALWAYS_INLINE bool walk_on(MeshWalk *walk) {
    uint32_t depth = walk->depth, count = 0;
    Wide clear = walk->clear;
    Aabb box = walk->box;
    while (depth && count <= WALK_LEAVES - BLOCK) {
        uint32_t index = walk->stack[--depth], bits = 0;
        const MeshNode *node = &walk->mesh->nodes[index];
        UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            Wide apart = boxes_separation(w3_load(node->sides, lane), w3_load(node->sides + 3, lane), &box);
            Mask met = w_less_equal(apart, w_zero());
            clear = w_select(met, clear, w_min(apart, clear));
            bits |= m_bits(met) << lane;
        }
        if (bits) *walk->hint = (ManifoldHint){{index, bits}};
        for (; bits; bits &= bits - 1) {
            uint32_t child = node->children[lowest_bit(bits)];
            if (child & MESH_LEAF) {
                walk->leaves[count++] = child;
                prefetch_leaf(walk->mesh, child);
            } else {
                walk->stack[depth++] = child;
                prefetch_mesh_node(&walk->mesh->nodes[child]);
            }
        }
    }
    walk->clear = clear;
    walk->depth = depth;
    walk->leaf_count = count;
    return count > 0;
}

#endif
