// The search of a mesh for the triangles that may be within a body's margin.
//
// The ground near a body mostly faces one way, so the normal of one triangle is tried first as a separating axis for
// the next ones, and for the next part of a compound.
#ifndef COLLISION_MANIFOLD_MIDPHASE_INL
#define COLLISION_MANIFOLD_MIDPHASE_INL

#include "collision/manifold/mesh_walk.inl"
#include "collision/manifold/nearby.inl"

// The body lies between two heights along a direction of the mesh's own space. Heights are in metres.
typedef struct Slab {
    Vec3 direction;
    float low, high;
} Slab;

typedef struct Midphase {
    Nearby *nearby;
    Aabb box; // the walk's
    float least_scale, rounding;
    Slab slabs[3], last_axis; // those of the body's box, and one with no top
    Wide clear;               // the triangles that have been left out are at least this far away
} Midphase;

ALWAYS_INLINE Slab slab_along(const Midphase *search, Vec3 axis, float low, float high) {
    float shift = v3_dot(axis, search->nearby->origin);
    return (Slab){v3_mul(axis, search->nearby->scale), low + shift - search->rounding, high + shift + search->rounding};
}

ALWAYS_INLINE Slab slab_of_box(const Midphase *search, Vec3 axis, float half) {
    float middle = v3_dot(axis, search->nearby->box.centre);
    return slab_along(search, axis, middle - half, middle + half);
}

ALWAYS_INLINE void midphase_begin(Midphase *search, Nearby *nearby, Aabb search_box) {
    search->nearby = nearby;
    search->box = search_box;
    search->least_scale = v3_min_component(v3_abs(nearby->scale));
    search->clear = w_splat(FLT_MAX);
}

ALWAYS_INLINE void midphase_place_slabs(Midphase *search) {
    const Nearby *nearby = search->nearby;
    const Obb *box = &nearby->box;
    Vec3 axis = nearby->collector->last_axis;
    search->rounding = 8 * FLT_EPSILON * v3_max_component(v3_abs(nearby->origin));
    search->slabs[0] = slab_of_box(search, box->axes.x, box->half.x);
    search->slabs[1] = slab_of_box(search, box->axes.y, box->half.y);
    search->slabs[2] = slab_of_box(search, box->axes.z, box->half.z);
    search->last_axis =
        slab_along(search, axis, v3_is_zero(axis) ? 0 : -convex_reach(nearby->body, v3_negate(axis)), 0);
}

ALWAYS_INLINE Wide highest_corners(const Wide3 corners[3], Wide3 direction) {
    return w_max(w_max(w3_dot(corners[0], direction), w3_dot(corners[1], direction)), w3_dot(corners[2], direction));
}

ALWAYS_INLINE Wide separations_from_slab(const Slab *slab, const Wide3 corners[3]) {
    Wide3 along = w3_splat(slab->direction);
    Wide a = w3_dot(corners[0], along), b = w3_dot(corners[1], along), c = w3_dot(corners[2], along);
    return w_max(w_sub(w_min(w_min(a, b), c), w_splat(slab->high)), w_sub(w_splat(slab->low), w_max(w_max(a, b), c)));
}

// The least height of a body with no radius along each of a register of directions, which may be of any length.
ALWAYS_INLINE Wide lowest_heights(const Nearby *nearby, Wide3 direction) {
    if (!nearby->vertex_count || convex_is_box(nearby->body))
        return w_sub(w3_dot(direction, w3_splat(nearby->box.centre)), box_extents(&nearby->half_axes, direction));
    Wide lowest = w_splat(FLT_MAX);
    for (uint32_t i = 0; i < nearby->vertex_count; i++)
        lowest = w_min(w3_dot(direction, w3_splat(placed_vertex(nearby, i))), lowest);
    return lowest;
}

// The normals of a leaf's triangles, toward the body, and how low it reaches along each.
typedef struct LeafAxes {
    float normals[3][BLOCK], lowest[BLOCK];
} LeafAxes;

ALWAYS_INLINE Wide separations_from_planes(const Nearby *nearby, const Wide3 in_mesh[3], LeafAxes *axes,
                                           uint32_t lane) {
    const Wide3 c[] = {nearby_from_mesh(nearby, in_mesh[0]), nearby_from_mesh(nearby, in_mesh[1]),
                       nearby_from_mesh(nearby, in_mesh[2])};
    Wide3 area = w3_cross(w3_sub(c[1], c[0]), w3_sub(c[2], c[0]));
    area = w3_select(w_less(w3_dot(area, w3_sub(w3_splat(nearby->box.centre), c[0])), w_zero()), w3_negate(area), area);
    Wide inverse = w_div(w_splat(1), w_sqrt(w_max(w3_dot(area, area), w_splat(FLT_MIN))));
    Wide lowest = w_mul(lowest_heights(nearby, area), inverse);
    w3_store(axes->normals, lane, w3_scale(area, inverse));
    w_store(axes->lowest + lane, lowest);
    // Rounding may turn a needle's normal far, so all its corners count.
    return w_sub_mul(lowest, highest_corners(c, area), inverse);
}

// Adds a leaf's triangles to the batch, but for those that some axis keeps apart. Each test counts only in the lanes
// that those before it have left. Without `has_slabs`, it tries only their boxes.
ALWAYS_INLINE void midphase_take_leaf(Midphase *search, uint32_t child, bool has_slabs) {
    Nearby *nearby = search->nearby;
    TriangleBlock tile;
    MeshLeaf leaf = leaf_open(nearby->mesh, child, &tile);
    Wide margin = w_splat(nearby->margin);
    LeafAxes axes;
    uint32_t count = nearby->count, tried = 0;
    for (uint32_t lane = 0; lane < leaf.count; lane += LANES) {
        const Wide3 c[] = {leaf_corner(&leaf, 0, lane), leaf_corner(&leaf, 1, lane), leaf_corner(&leaf, 2, lane)};
        Wide apart = boxes_separation(w3_min(w3_min(c[0], c[1]), c[2]), w3_max(w3_max(c[0], c[1]), c[2]), &search->box);
        apart = w_select(lanes_below(lane, leaf.count), w_add_mul(margin, apart, w_splat(search->least_scale)),
                         w_splat(FLT_MAX));
        if (has_slabs) {
            const Slab *last = &search->last_axis;
            apart = w_max(w_sub(w_splat(last->low), highest_corners(c, w3_splat(last->direction))), apart);
        }
        Mask near = w_less_equal(apart, margin);
        if (has_slabs && m_bits(near)) {
            Wide more = separations_from_slab(&search->slabs[0], c);
            UNROLL for (uint32_t k = 1; k < 3; k++) more = w_max(separations_from_slab(&search->slabs[k], c), more);
            if (!nearby->count) {
                more = w_max(separations_from_planes(nearby, c, &axes, lane), more);
                tried |= m_bits(near) << lane;
            }
            apart = w_select(near, more, apart);
            near = w_less_equal(apart, margin);
        }
        search->clear = w_select(near, search->clear, w_min(apart, search->clear));
        uint32_t bits = m_bits(near);
        if (!bits) continue;
        UNROLL_FULLY for (size_t row = 0; row < 9; row++)
            w_copy_chosen(nearby->corners[row / 3][row % 3] + count, leaf.rows + row * leaf.stride + lane, bits);
        uint32_t ids[LANES];
        for (uint32_t i = 0; i < LANES; i++) ids[i] = leaf.first + lane + i;
        count += w_copy_chosen(nearby->ids + count, leaf.ids ? leaf.ids + lane : ids, bits);
    }
    nearby->count = count;
    if (!tried) return;
    uint32_t slot = lowest_bit(tried);
    nearby->collector->last_axis = v3(axes.normals[0][slot], axes.normals[1][slot], axes.normals[2][slot]);
    search->last_axis = slab_along(search, nearby->collector->last_axis, axes.lowest[slot], 0);
}

#endif
