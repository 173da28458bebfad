// Searches over a convex shape's vertices and faces, a block at a time.
#ifndef COLLISION_MANIFOLD_SUPPORT_INL
#define COLLISION_MANIFOLD_SUPPORT_INL

#include "collision/manifold/tolerances.h"
#include "simd/wide.h"

typedef struct Extreme {
    uint32_t index;
    float height;
} Extreme;

// With a scale, the block holds normals, and each height is a cosine.
ALWAYS_INLINE Extreme block_extreme(const HullBlock *block, Wide3 direction, const Wide3 *inverse_scale) {
    Wide heights[BLOCK / LANES], highest = w_splat(-FLT_MAX);
    UNROLL for (uint32_t i = 0; i < BLOCK / LANES; i++) {
        Wide3 v = w3_load(block->rows, i * LANES);
        if (inverse_scale) v = w3_mul(v, *inverse_scale);
        heights[i] = inverse_scale ? w_div(w3_dot(v, direction), w3_length(v)) : w3_dot(v, direction);
        highest = i ? w_max(heights[i], highest) : heights[i];
    }
    float height = w_reduce_max(highest) + 0.0F; // never a negative zero
    uint32_t bits = 0;
    UNROLL for (uint32_t i = 0; i < BLOCK / LANES; i++) bits |= m_bits(w_equal(heights[i], w_splat(height)))
                                                                << (i * LANES);
    return (Extreme){lowest_bit(bits | 1U << BLOCK) % BLOCK, height};
}

ALWAYS_INLINE Extreme blocks_extreme(const HullBlock *blocks, uint32_t count, Vec3 direction,
                                     const Wide3 *inverse_scale) {
    Wide3 along = w3_splat(direction);
    Extreme best = block_extreme(blocks, along, inverse_scale);
    for (uint32_t first = BLOCK; first < count; first += BLOCK) {
        Extreme next = block_extreme(++blocks, along, inverse_scale);
        best.index = next.height > best.height ? first + next.index : best.index;
        best.height = max_f(next.height, best.height);
    }
    return best;
}

// The core's furthest vertex along a direction.
ALWAYS_INLINE Extreme convex_extreme(const Convex *s, Vec3 direction) {
    Extreme best = blocks_extreme(s->core->vertex_blocks, s->core->vertex_count, convex_direction(s, direction), NULL);
    best.height += v3_dot(s->position, direction);
    return best;
}

// How far the surface reaches along a unit direction.
static float convex_reach(const Convex *s, Vec3 direction) {
    return convex_extreme(s, direction).height + v3_dot(convex_rounding(s, direction), direction);
}

// The point of the surface that does.
ALWAYS_INLINE Vec3 convex_farthest(const Convex *s, Vec3 direction) {
    return v3_add(convex_vertex(s, convex_extreme(s, direction).index), convex_rounding(s, direction));
}

// The face that looks most nearly along a unit direction, and the cosine between them.
ALWAYS_INLINE Extreme convex_face_along(const Convex *s, Vec3 direction) {
    const Hull *core = s->core;
    Vec3 local = mat3_apply_transposed(&s->axes, direction);
    if (!convex_is_skewed(s)) return blocks_extreme(core->normal_blocks, core->face_count, local, NULL);
    Wide3 inverse_scale = w3_splat(v3_div(v3_splat(1), s->scale));
    return blocks_extreme(core->normal_blocks, core->face_count, local, &inverse_scale);
}

// A bit for each vertex of a block that is higher than `level`. The direction is from convex_direction.
ALWAYS_INLINE uint32_t vertices_above(const Hull *core, uint32_t first, Vec3 direction, float level) {
    uint32_t bits = 0;
    UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        Wide heights = w3_dot(w3_load(core->vertex_blocks[first / BLOCK].rows, lane), w3_splat(direction));
        bits |= m_bits(w_greater(heights, w_splat(level))) << lane;
    }
    return bits & ((1U << min_u32(core->vertex_count - first, BLOCK)) - 1);
}

// Along each of a register of directions.
ALWAYS_INLINE Wide box_extents(const Mat3 *half_axes, Wide3 direction) {
    return w_add(
        w_add(w_abs(w3_dot(direction, w3_splat(half_axes->x))), w_abs(w3_dot(direction, w3_splat(half_axes->y)))),
        w_abs(w3_dot(direction, w3_splat(half_axes->z))));
}

#endif
