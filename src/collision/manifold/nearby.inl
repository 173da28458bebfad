// The few triangles of a mesh that are near a body, in the mesh's directions and from the body's origin.
#ifndef COLLISION_MANIFOLD_NEARBY_INL
#define COLLISION_MANIFOLD_NEARBY_INL

#include "collision/manifold/sheet.inl"
#include "shapes/mesh/traverse.wide.h"

#define NEARBY_MAX (2 * BLOCK)
// With room to fill up the last register.
#define NEARBY_ROW (NEARBY_MAX + LANES)

typedef struct Nearby {
    float corners[3][3][NEARBY_ROW];
    float planes[4][4][NEARBY_ROW]; // numbered as in a Sheet: a normal, then an offset
    uint32_t ids[NEARBY_MAX];
    float gaps[NEARBY_ROW]; // no more than the distance from the body to each; FLT_MAX past the last
    uint32_t count;
    uint32_t live, back; // a bit for each that may be within the margin, and for each that the body is behind

    float clearance; // from the search box to the rest of the mesh, in the mesh's units
} Nearby;

// A bit for each box that overlaps the search box. The others lower `clearance`.
ALWAYS_INLINE uint32_t boxes_met(Wide3 low, Wide3 high, const Wide3 search[2], Mask real, Wide *clearance) {
    Wide3 gaps = w3_max(w3_sub(low, search[1]), w3_sub(search[0], high));
    Wide gap = w_max(w_max(gaps.x, gaps.y), gaps.z);
    Mask met = w_less_equal(gap, w_zero());
    *clearance = w_select(m_and_not(real, met), w_min(gap, *clearance), *clearance);
    return m_bits(m_and(met, real));
}

// The lanes from `lane` on that are among the first `count`.
ALWAYS_INLINE Mask lanes_below(uint32_t lane, uint32_t count) {
    static const float numbers[BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return w_less(w_load(numbers), w_splat((float)(int32_t)(count - lane)));
}

ALWAYS_INLINE bool nearby_take_leaf(Nearby *nearby, const Mesh *mesh, uint32_t child, const Wide3 search[2],
                                    Wide *clearance) {
    TriangleBlock tile;
    MeshLeaf leaf = leaf_open(mesh, child, &tile);
    uint32_t bits = 0, count = nearby->count;
    for (uint32_t lane = 0; lane < leaf.count; lane += LANES) {
        Wide3 a = leaf_corner(&leaf, 0, lane), b = leaf_corner(&leaf, 1, lane), c = leaf_corner(&leaf, 2, lane);
        Wide3 low = w3_min(w3_min(a, b), c), high = w3_max(w3_max(a, b), c);
        bits |= boxes_met(low, high, search, lanes_below(lane, leaf.count), clearance) << lane;
    }
    for (; bits && count < NEARBY_MAX; bits &= bits - 1, count++) {
        uint32_t slot = lowest_bit(bits), id = leaf_id(&leaf, slot);
        const float *from = leaf.rows + slot;
        UNROLL for (uint32_t k = 0; k < 3; k++, from += 3 * leaf.stride) {
            nearby->corners[k][0][count] = from[0];
            nearby->corners[k][1][count] = from[leaf.stride];
            nearby->corners[k][2][count] = from[2 * leaf.stride];
        }
        nearby->ids[count] = id;
    }
    nearby->count = count;
    return !bits;
}

// Gives false if there are too many.
ALWAYS_INLINE bool nearby_gather(Nearby *nearby, const Mesh *mesh, Aabb box) {
    const Wide3 search[] = {w3_splat(box.min), w3_splat(box.max)};
    Wide clearance = w_splat(FLT_MAX);
    uint32_t stack[BVH_STACK], count = 0;

    nearby->count = 0;
    for (uint32_t child = BVH_ROOT;; child = stack[--count]) {
        if (child & MESH_LEAF) {
            if (!nearby_take_leaf(nearby, mesh, child, search, &clearance)) return false;
        } else {
            const MeshNode *node = &mesh->nodes[child];
            uint32_t bits = 0;
            UNROLL for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
                Wide3 low = w3_load(node->sides, lane), high = w3_load(node->sides + 3, lane);
                bits |= boxes_met(low, high, search, w_equal(w_zero(), w_zero()), &clearance) << lane;
            }
            for (; bits; bits &= bits - 1) stack[count++] = node->children[lowest_bit(bits)];
        }
        if (!count) break;
    }
    nearby->clearance = w_reduce_min(clearance);
    return true;
}

ALWAYS_INLINE Wide3 nearby_corners(const Nearby *nearby, uint32_t k, uint32_t lane) {
    const float(*rows)[NEARBY_ROW] = nearby->corners[k];
    return (Wide3){w_load(rows[0] + lane), w_load(rows[1] + lane), w_load(rows[2] + lane)};
}

ALWAYS_INLINE Wide3 nearby_normals(const Nearby *nearby, uint32_t plane, uint32_t lane) {
    const float(*rows)[NEARBY_ROW] = nearby->planes[plane];
    return (Wide3){w_load(rows[0] + lane), w_load(rows[1] + lane), w_load(rows[2] + lane)};
}

ALWAYS_INLINE Vec3 nearby_normal(const Nearby *nearby, uint32_t slot) {
    const float(*rows)[NEARBY_ROW] = nearby->planes[SHEET_FACE];
    return v3(rows[0][slot], rows[1][slot], rows[2][slot]);
}

ALWAYS_INLINE Wide nearby_heights(const Nearby *nearby, uint32_t plane, uint32_t lane, Wide3 point) {
    return w_sub(w3_dot(nearby_normals(nearby, plane, lane), point), w_load(nearby->planes[plane][3] + lane));
}

ALWAYS_INLINE void nearby_store(float (*rows)[NEARBY_ROW], uint32_t lane, Wide3 v) {
    w_store(rows[0] + lane, v.x);
    w_store(rows[1] + lane, v.y);
    w_store(rows[2] + lane, v.z);
}

// Moves the corners to the body's origin, and works out the planes.
ALWAYS_INLINE void nearby_prepare(Nearby *nearby, Vec3 scale, Vec3 origin, Vec3 centre) {
    UNROLL for (uint32_t k = 0; k < 3; k++) nearby_store(nearby->corners[k], nearby->count, w3_splat(v3_splat(0)));
    uint32_t back = 0;
    for (uint32_t lane = 0; lane < nearby->count; lane += LANES) {
        Wide3 corners[3];
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            corners[k] = w3_sub(w3_mul(nearby_corners(nearby, k, lane), w3_splat(scale)), w3_splat(origin));
            nearby_store(nearby->corners[k], lane, corners[k]);
        }
        TrianglePlanes planes = triangle_planes(corners, centre);
        UNROLL for (uint32_t k = 0; k < 4; k++) {
            nearby_store(nearby->planes[k], lane, planes.normals[k]);
            w_store(nearby->planes[k][3] + lane, planes.offsets[k]);
        }
        back |= m_bits(planes.behind) << lane;
    }
    nearby->back = scale_mirrors(scale) ? ~back : back;
}

// Moves up to a block of the live triangles out of `left`, for the general way.
ALWAYS_INLINE void nearby_fill_block(const Nearby *nearby, const Mesh *mesh, uint32_t *left, TriangleBlock *block) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        UNROLL for (uint32_t k = 0; k < 3; k++) w3_store(block->corners[k], lane, w3_splat(v3_splat(0)));
    }
    for (block->count = 0; *left && block->count < BLOCK; *left &= *left - 1, block->count++) {
        uint32_t slot = lowest_bit(*left), at = block->count;
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            UNROLL for (uint32_t axis = 0; axis < 3; axis++) block->corners[k][axis][at] =
                nearby->corners[k][axis][slot];
        }
        block->ids[at] = nearby->ids[slot];
        block->edges[at] = (uint8_t)mesh_triangle_edges(mesh, nearby->ids[slot]);
    }
}

#endif
