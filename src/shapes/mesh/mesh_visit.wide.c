// Gathers the triangles of a mesh that may touch a box.
#include "shapes/mesh/traverse.wide.h"

ALWAYS_INLINE uint32_t box_meets_children(const MeshNode *node, Wide3 low, Wide3 high) {
    uint32_t bits = 0;
    UNROLL
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES)
        bits |= boxes_overlap_bits(w3_load(node->sides, lane), w3_load(node->sides + 3, lane), low, high) << lane;
    return bits;
}

ALWAYS_INLINE void append_triangle(TriangleBlock *block, const Mesh *mesh, const MeshLeaf *leaf, uint32_t slot) {
    uint32_t at = block->count++, id = leaf_id(leaf, slot);
    const float *from = leaf->rows + slot;
    UNROLL
    for (int k = 0; k < 3; k++, from += 3 * leaf->stride) {
        block->corners[k][0][at] = from[0];
        block->corners[k][1][at] = from[leaf->stride];
        block->corners[k][2][at] = from[2 * leaf->stride];
    }
    block->ids[at] = id;
    block->edges[at] = (uint8_t)mesh_triangle_edges(mesh, id);
}

ALWAYS_INLINE void clear_triangle_block(TriangleBlock *block) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        UNROLL
        for (int k = 0; k < 3; k++) w3_store(block->corners[k], lane, w3_splat(v3_splat(0)));
    }
    memset(block->ids, 0, sizeof block->ids);
    memset(block->edges, 0, sizeof block->edges);
    block->count = 0;
}

bool WIDE(mesh_visit_box)(const Mesh *mesh, const Aabb *box, TriangleVisitor visit, void *context) {
    // An endless box must still miss the empty slots, whose sides are infinite.
    Wide3 low = w3_splat(v3_max(box->min, v3_splat(-FLT_MAX))), high = w3_splat(v3_min(box->max, v3_splat(FLT_MAX)));
    TriangleBlock block, tile;
    uint32_t stack[BVH_STACK], count = 0;
    clear_triangle_block(&block);
    stack[count++] = BVH_ROOT;
    while (count > 0) {
        uint32_t child = stack[--count];
        if (!(child & MESH_LEAF)) {
            const MeshNode *node = &mesh->nodes[child];
            for (uint32_t bits = box_meets_children(node, low, high); bits; bits &= bits - 1)
                stack[count++] = node->children[lowest_bit(bits)];
            continue;
        }
        MeshLeaf leaf = leaf_open(mesh, child, &tile);
        for (uint32_t bits = leaf_overlaps(&leaf, low, high); bits; bits &= bits - 1) {
            append_triangle(&block, mesh, &leaf, lowest_bit(bits));
            if (block.count < BLOCK) continue;
            if (!visit(context, &block)) return false;
            block.count = 0;
        }
    }
    return block.count == 0 || visit(context, &block);
}
