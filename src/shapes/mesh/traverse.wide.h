// Traversing a mesh's bounding volume hierarchy (BVH), nearest first.
#ifndef SHAPES_MESH_TRAVERSE_WIDE_H
#define SHAPES_MESH_TRAVERSE_WIDE_H

#include "shapes/mesh/layout.h"
#include "simd/wide.h"

// The root is no node's child, so its index can end a walk.
enum { BVH_ROOT = 0, BVH_DONE = 0, BVH_STACK = BLOCK * MESH_MAX_DEPTH };

// A child, below the bits of its key. A key is never negative, so these sort as their keys do.
typedef uint64_t StackEntry;

ALWAYS_INLINE StackEntry stack_entry(float key, uint32_t child) { return (uint64_t)float_bits(key) << 32 | child; }
ALWAYS_INLINE uint32_t stack_child(StackEntry entry) { return (uint32_t)entry; }
ALWAYS_INLINE float stack_key(StackEntry entry) {
    uint32_t bits = (uint32_t)(entry >> 32);
    float key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

// Gives the next child that is waiting with a key of at most `limit`, which is not negative either.
ALWAYS_INLINE StackEntry stack_pop(const StackEntry *stack, size_t *count, float limit) {
    while (*count > 0)
        if (stack[--*count] <= stack_entry(limit, UINT32_MAX)) return stack[*count];
    return BVH_DONE;
}

// Gives the nearest of the children in `bits`, which is not zero, and leaves the others waiting in order.
ALWAYS_INLINE StackEntry bvh_descend(StackEntry *stack, size_t *count, const MeshNode *node, uint32_t bits,
                                     const float *keys) {
    StackEntry nearest = stack_entry(keys[lowest_bit(bits)], node->children[lowest_bit(bits)]);
    size_t base = *count;
    for (bits &= bits - 1; bits; bits &= bits - 1) {
        StackEntry other = stack_entry(keys[lowest_bit(bits)], node->children[lowest_bit(bits)]);
        StackEntry further = other < nearest ? nearest : other;
        nearest = other < nearest ? other : nearest;
        size_t at = (*count)++;
        for (; at > base && stack[at - 1] < further; at--) stack[at] = stack[at - 1];
        stack[at] = further;
    }
    return nearest;
}

// A box on a straight path, ready for slab tests. Each entry comes a little early and each exit a little late, so that
// rounding loses nothing (Ize, "Robust BVH Ray Traversal", 2013).
typedef struct WidePath {
    Wide3 entry_origin, exit_origin;
    Wide3 back_rate;                      // negated, since a subtraction can read its second part from memory
    size_t entry_sides[3], exit_sides[3]; // in floats from the start of a node
} WidePath;

#define LEAST_DIRECTION 1e-30F
#define PATH_BACK_SCALE (4 * FLT_EPSILON - 1)

// Finite where the direction is zero, so that zero times it is not NaN.
ALWAYS_INLINE float path_rate(float direction) { return 1 / (direction + copysignf(LEAST_DIRECTION, direction)); }
ALWAYS_INLINE Vec3 path_rates(Vec3 direction) {
    return v3(path_rate(direction.x), path_rate(direction.y), path_rate(direction.z));
}

ALWAYS_INLINE uint32_t side_offset(uint32_t axis, uint32_t is_high) { return (axis + 3 * is_high) * BLOCK; }

ALWAYS_INLINE WidePath wide_path(Vec3 leading, Vec3 trailing, Vec3 rates) {
    uint32_t x = rates.x < 0, y = rates.y < 0, z = rates.z < 0;
    return (WidePath){w3_splat(leading),
                      w3_splat(trailing),
                      w3_splat(v3_scale(rates, PATH_BACK_SCALE)),
                      {side_offset(0, x), side_offset(1, y), side_offset(2, z)},
                      {side_offset(0, 1 - x), side_offset(1, 1 - y), side_offset(2, 1 - z)}};
}

ALWAYS_INLINE Wide3 node_sides(const MeshNode *node, const size_t sides[3], uint32_t lane) {
    const float *row = (const float *)node->sides + lane;
    return (Wide3){w_load(row + sides[0]), w_load(row + sides[1]), w_load(row + sides[2])};
}

// Which of a register of boxes the path meets between `start` and `end`. Writes where it enters them.
ALWAYS_INLINE Mask path_meets_boxes(const WidePath *path, const MeshNode *node, uint32_t lane, float start, float end,
                                    float *entries) {
    Wide3 in = w3_mul(w3_sub(path->entry_origin, node_sides(node, path->entry_sides, lane)), path->back_rate);
    Wide3 out = w3_mul(w3_sub(path->exit_origin, node_sides(node, path->exit_sides, lane)), path->back_rate);
    Wide entry = w_max(w_max(in.x, in.y), w_max(in.z, w_splat(start)));
    w_store(entries + lane, entry);
    Wide exit = w_mul(w_min(w_min(out.x, out.y), out.z), w_splat(1 + 9 * FLT_EPSILON));
    return w_less_equal(entry, w_min(exit, w_splat(end)));
}

ALWAYS_INLINE uint32_t path_meets_children(const WidePath *path, const MeshNode *node, float start, float end,
                                           float *entries) {
    uint32_t bits = 0;
    UNROLL
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES)
        bits |= m_bits(path_meets_boxes(path, node, lane, start, end, entries)) << lane;
    return bits;
}

ALWAYS_INLINE Wide3 leaf_corner(const MeshLeaf *leaf, size_t k, uint32_t lane) {
    const float *row = leaf->rows + 3 * k * leaf->stride + lane;
    return (Wide3){w_load(row), w_load(row + leaf->stride), w_load(row + 2 * leaf->stride)};
}

// The bits, from `lane` on, of slots that hold a triangle.
ALWAYS_INLINE uint32_t leaf_lanes(const MeshLeaf *leaf, uint32_t lane) { return ((1U << leaf->count) - 1) >> lane; }

ALWAYS_INLINE uint32_t boxes_overlap_bits(Wide3 low, Wide3 high, Wide3 other_low, Wide3 other_high) {
    Wide3 gap = w3_max(w3_sub(low, other_high), w3_sub(other_low, high));
    return m_bits(w_less_equal(w_max(w_max(gap.x, gap.y), gap.z), w_zero()));
}

// A bit for each triangle whose box overlaps this one.
ALWAYS_INLINE uint32_t leaf_overlaps(const MeshLeaf *leaf, Wide3 low, Wide3 high) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        Wide3 a = leaf_corner(leaf, 0, lane), b = leaf_corner(leaf, 1, lane), c = leaf_corner(leaf, 2, lane);
        bits |= boxes_overlap_bits(w3_min(w3_min(a, b), c), w3_max(w3_max(a, b), c), low, high) << lane;
    }
    return bits & leaf_lanes(leaf, 0);
}

#endif
