#include "simd/wide.h"
#include "space/broad.h"

enum { BROAD_STACK = BLOCK * (TREE_MAX_HEIGHT + 1) + TREE_COUNT };

ALWAYS_INLINE uint32_t slots_in_box(const TreeNode *node, Wide3 low, Wide3 high) {
    uint32_t slots = 0;
    UNROLL for (uint32_t lane = 0; lane < (LANES < 8 ? node->count : BLOCK); lane += LANES) {
        Wide3 from = w3_load(node->low, lane), to = w3_load(node->high, lane);
        Mask x = m_and(w_less_equal(from.x, high.x), w_less_equal(low.x, to.x));
        Mask y = m_and(w_less_equal(from.y, high.y), w_less_equal(low.y, to.y));
        Mask z = m_and(w_less_equal(from.z, high.z), w_less_equal(low.z, to.z));
        slots |= m_bits(m_and(m_and(x, y), z)) << lane;
    }
    return slots & ((1U << node->count) - 1);
}

// Gives how many they are. It may write BLOCK of them.
ALWAYS_INLINE uint32_t copy_children(uint32_t *to, const TreeNode *node, uint32_t slots) {
    if (LANES < 8) return append_chosen(to, 0, node->children, slots);
    uint32_t count = 0;
    UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) count +=
        w_copy_chosen(to + count, node->children + lane, slots >> lane & ((1U << LANES) - 1));
    return count;
}

// Leaves are listed before any is opened, so that no test waits for the one before.
bool WIDE(broad_visit_box)(const BroadPhase *broad, uint32_t trees, Aabb box, const Aabb *known, BodyVisitor visit,
                           void *context) {
    Wide3 low = w3_splat(box.min), high = w3_splat(box.max);
    uint32_t stack[BROAD_STACK], depth = 0, leaves[3 * BLOCK], leaf_count = 0, found[2 * BLOCK], count = 0;
    for (trees &= broad->occupied; trees; trees &= trees - 1) {
        uint32_t root = broad->trees[lowest_bit(trees)].root;
        *(broad->nodes.items[root].height ? &stack[depth++] : &leaves[leaf_count++]) = root;
    }
    for (; depth || leaf_count; leaf_count = 0) {
        while (depth && leaf_count <= 2 * BLOCK) {
            const TreeNode *node = &broad->nodes.items[stack[--depth]];
            uint32_t slots = slots_in_box(node, low, high);
            if (node->height > 1)
                depth += copy_children(stack + depth, node, slots);
            else
                leaf_count += copy_children(leaves + leaf_count, node, slots);
        }
        for (uint32_t i = 0; i < leaf_count; i++) {
            const TreeNode *leaf = &broad->nodes.items[leaves[i]];
            uint32_t slots = slots_in_box(leaf, low, high);
            if (known) slots &= leaf->marks | ~slots_in_box(leaf, w3_splat(known->min), w3_splat(known->max));
            count += copy_children(found + count, leaf, slots);
            if (count < BLOCK) continue;
            count -= BLOCK;
            if (!visit(context, found + count, BLOCK)) return false;
        }
    }
    return count == 0 || visit(context, found, count);
}

typedef struct PathSlabs {
    Wide3 origin, half, inverse_direction;
} PathSlabs;

typedef struct PathEntry {
    uint32_t child;
    float entry;
} PathEntry;

// Large but finite along an axis that the path doesn't move on, so that no product is NaN.
ALWAYS_INLINE float safe_reciprocal(float direction) { return fabsf(direction) > 1e-20F ? 1 / direction : 1e20F; }

ALWAYS_INLINE uint32_t slots_on_path(const TreeNode *node, const PathSlabs *path, float length, float *entries) {
    // Rounding must never lose a box that the path only grazes.
    const float stretch = 1.000002F;
    uint32_t slots = 0;
    for (uint32_t lane = 0; lane < node->count; lane += LANES) {
        Wide3 from =
            w3_mul(w3_sub(w3_sub(w3_load(node->low, lane), path->origin), path->half), path->inverse_direction);
        Wide3 to = w3_mul(w3_add(w3_sub(w3_load(node->high, lane), path->origin), path->half), path->inverse_direction);
        Wide3 in = w3_min(from, to), out = w3_max(from, to);
        Wide entry = w_mul(w_max(w_max(in.x, in.y), w_max(in.z, w_zero())), w_splat(1 / stretch));
        slots |= m_bits(w_less_equal(entry, w_min(w_min(out.x, out.y), w_min(out.z, w_splat(length))))) << lane;
        w_store(entries + lane, entry);
    }
    return slots & ((1U << node->count) - 1);
}

void WIDE(broad_visit_path)(const BroadPhase *broad, uint32_t trees, const Path *path, PathVisitor visit,
                            void *context) {
    const uint32_t is_body = 1U << 31;
    // A box is as exact as its coordinates, and a path along its very face must still meet it.
    float rounding = 4 * FLT_EPSILON * (1 + v3_max_component(v3_abs(path->origin)));
    Vec3 way = path->direction;
    PathSlabs slabs = {w3_splat(path->origin), w3_splat(v3_add(path->half, v3_splat(rounding))),
                       w3_splat(v3(safe_reciprocal(way.x), safe_reciprocal(way.y), safe_reciprocal(way.z)))};
    PathEntry stack[BROAD_STACK];
    uint32_t depth = 0;
    for (trees &= broad->occupied; trees; trees &= trees - 1)
        stack[depth++] = (PathEntry){broad->trees[lowest_bit(trees)].root, 0};
    for (float length = path->length; depth && length >= 0;) {
        PathEntry stop = stack[--depth];
        if (stop.entry > length) continue;
        if (stop.child & is_body) {
            length = visit(context, stop.child & ~is_body, length);
            continue;
        }
        const TreeNode *node = &broad->nodes.items[stop.child];
        float entries[BLOCK];
        uint32_t first = depth;
        for (uint32_t slots = slots_on_path(node, &slabs, length, entries); slots; slots &= slots - 1) {
            uint32_t slot = lowest_bit(slots), at = depth++;
            for (; at > first && stack[at - 1].entry < entries[slot]; at--) stack[at] = stack[at - 1];
            stack[at] = (PathEntry){node->children[slot] | (node->height ? 0 : is_body), entries[slot]};
        }
    }
}
