// A block of a mesh's triangles as planes, in the body's own directions and turned to face its centre.
#ifndef COLLISION_MANIFOLD_SHEET_INL
#define COLLISION_MANIFOLD_SHEET_INL

#include "collision/manifold/solid.h"
#include "shapes/mesh/mesh.h"
#include "simd/wide.h"

// Plane k of a triangle stands on its edge k and looks outward. This one is the triangle's own.
#define SHEET_FACE 3
#define SHEET_ALL ((1U << BLOCK) - 1)

ALWAYS_INLINE bool scale_mirrors(Vec3 scale) { return scale.x * scale.y * scale.z < 0; }

// From a mesh's own space to the body's.
typedef struct SheetFrame {
    Vec3 scale, origin;
    Mat3 turn;
    bool mirrored; // which swaps the sides that the edge flags speak of
} SheetFrame;

typedef struct Sheet {
    float corners[3][3][BLOCK];
    float normals[4][3][BLOCK], offsets[4][BLOCK];
    const TriangleBlock *block;
    uint32_t live; // a bit for each triangle that is still in question,
    uint32_t back; // and for each that the body is behind
} Sheet;

ALWAYS_INLINE Vec3 sheet_corner(const Sheet *sheet, uint32_t k, uint32_t slot) {
    return v3(sheet->corners[k][0][slot], sheet->corners[k][1][slot], sheet->corners[k][2][slot]);
}

ALWAYS_INLINE Vec3 sheet_normal(const Sheet *sheet, uint32_t plane, uint32_t slot) {
    return v3(sheet->normals[plane][0][slot], sheet->normals[plane][1][slot], sheet->normals[plane][2][slot]);
}

ALWAYS_INLINE float sheet_height(const Sheet *sheet, uint32_t plane, uint32_t slot, Vec3 point) {
    return v3_dot(sheet_normal(sheet, plane, slot), point) - sheet->offsets[plane][slot];
}

ALWAYS_INLINE Wide sheet_heights(const Sheet *sheet, uint32_t plane, uint32_t lane, Wide3 point) {
    return w_sub(w3_dot(w3_load(sheet->normals[plane], lane), point), w_load(sheet->offsets[plane] + lane));
}

// From a triangle's flags, a bit for each edge that is a ridge as seen from the front, or from the back.
ALWAYS_INLINE uint32_t ridges_seen(uint32_t flags, uint32_t from_back) {
    flags >>= from_back;
    return (flags & 1) | (flags >> 1 & 2) | (flags >> 2 & 4);
}

// The same from the body's side, or from the other.
ALWAYS_INLINE uint32_t sheet_ridges(const Sheet *sheet, uint32_t slot, bool from_behind) {
    return ridges_seen(sheet->block->edges[slot], (sheet->back >> slot & 1) ^ from_behind);
}

ALWAYS_INLINE uint32_t sheet_hollows(const Sheet *sheet, uint32_t slot) {
    return sheet_ridges(sheet, slot, true) & ~sheet_ridges(sheet, slot, false);
}

ALWAYS_INLINE Wide3 sheet_frame_point(const SheetFrame *frame, Wide3 corner) {
    Wide3 offset = w3_sub(w3_mul(corner, w3_splat(frame->scale)), w3_splat(frame->origin));
    Wide3 sum = w3_add_scaled(w3_scale(w3_splat(frame->turn.x), offset.x), w3_splat(frame->turn.y), offset.y);
    return w3_add_scaled(sum, w3_splat(frame->turn.z), offset.z);
}

typedef struct TrianglePlanes {
    Wide3 normals[4]; // zero where there is no area
    Wide offsets[4];
    Mask behind; // the centre is on the side from which the corners run clockwise
} TrianglePlanes;

ALWAYS_INLINE TrianglePlanes triangle_planes(const Wide3 corners[3], Vec3 centre) {
    Wide3 edges[] = {w3_sub(corners[1], corners[0]), w3_sub(corners[2], corners[1]), w3_sub(corners[0], corners[2])};
    Wide squares[] = {w3_dot(edges[0], edges[0]), w3_dot(edges[1], edges[1]), w3_dot(edges[2], edges[2])};
    // The two long edges of a needle are nearly parallel, so the shortest must be one of those crossed.
    Mask first_is_shortest = w_less(squares[0], w_min(squares[1], squares[2]));
    Wide3 area = w3_cross(edges[1], w3_select(first_is_shortest, w3_negate(edges[0]), edges[2]));
    Wide one = w_splat(1), tiny = w_splat(FLT_MIN);
    Wide3 normal = w3_scale(area, w_div(one, w_sqrt(w_max(w3_dot(area, area), tiny))));
    TrianglePlanes planes;
    UNROLL for (uint32_t k = 0; k < 3; k++) {
        planes.normals[k] = w3_scale(w3_cross(edges[k], normal), w_div(one, w_sqrt(w_max(squares[k], tiny))));
        planes.offsets[k] = w3_dot(planes.normals[k], corners[k]);
    }
    planes.behind = w_less(w3_dot(area, w3_sub(w3_splat(centre), corners[0])), w_zero());
    planes.normals[SHEET_FACE] = w3_select(planes.behind, w3_negate(normal), normal);
    planes.offsets[SHEET_FACE] = w3_dot(planes.normals[SHEET_FACE], corners[0]);
    return planes;
}

ALWAYS_INLINE Mask has_area(Wide3 normal) { return w_greater(w3_dot(normal, normal), w_splat(0.5F)); }

// Triangles with no area, and those that a ball of radius `reach` about the centre cannot touch, are not live.
ALWAYS_INLINE void sheet_load(Sheet *sheet, const TriangleBlock *block, const SheetFrame *frame, Vec3 centre,
                              float reach) {
    sheet->block = block;
    sheet->live = sheet->back = 0;
    for (uint32_t lane = 0; lane < block->count; lane += LANES) {
        Wide3 corners[3];
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            corners[k] = sheet_frame_point(frame, w3_load(block->corners[k], lane));
            w3_store(sheet->corners[k], lane, corners[k]);
        }
        TrianglePlanes planes = triangle_planes(corners, centre);
        Wide furthest = w_zero();
        UNROLL for (uint32_t k = 0; k < 4; k++) {
            w3_store(sheet->normals[k], lane, planes.normals[k]);
            w_store(sheet->offsets[k] + lane, planes.offsets[k]);
            furthest = w_max(furthest, w_sub(w3_dot(planes.normals[k], w3_splat(centre)), planes.offsets[k]));
        }

        sheet->live |= m_bits(m_and(has_area(planes.normals[SHEET_FACE]), w_less_equal(furthest, w_splat(reach))))
                       << lane;
        sheet->back |= m_bits(planes.behind) << lane;
    }
    sheet->live &= (1U << block->count) - 1;
    if (frame->mirrored) sheet->back = ~sheet->back;
}

// From a box about a body's origin, along the mesh's directions, to one that holds it and its margin in the mesh's
// own space.
ALWAYS_INLINE Aabb mesh_box_about(Aabb box, float margin, Vec3 origin, Vec3 scale) {
    box = aabb_expanded(box, margin + 2 * FLT_EPSILON * v3_max_component(v3_abs(origin)));
    box = (Aabb){v3_add(box.min, origin), v3_add(box.max, origin)};
    if (v3_equal(scale, v3_splat(1))) return box;
    Vec3 low = v3_div(box.min, scale), high = v3_div(box.max, scale);
    return (Aabb){v3_min(low, high), v3_max(low, high)};
}

// Whether the live triangles, of which there are some, all face one way but for rounding.
ALWAYS_INLINE bool sheet_is_one_plane(const Sheet *sheet) {
    Vec3 normal = sheet_normal(sheet, SHEET_FACE, lowest_bit(sheet->live));
    for (uint32_t bits = sheet->live & (sheet->live - 1); bits; bits &= bits - 1)
        if (!v3_within(v3_sub(sheet_normal(sheet, SHEET_FACE, lowest_bit(bits)), normal), CONTACT_TOLERANCE / 8))
            return false;
    return true;
}

// Where a point is, for all the triangles at once.
typedef struct Whereabouts {
    uint64_t beyond; // BLOCK bits for each plane: outside an edge, or higher than the ceiling over the face
    uint32_t near;   // under the ceiling, and no further outside than the brim
    uint32_t sunken; // under the floor
} Whereabouts;

typedef struct SheetLevels {
    float ceiling, floor, brim;
} SheetLevels;

ALWAYS_INLINE Whereabouts sheet_locate(const Sheet *sheet, Vec3 point, const SheetLevels *levels) {
    Whereabouts where = {0, 0, 0};
    Wide3 at = w3_splat(point);
    for (uint32_t lane = 0; lane < sheet->block->count; lane += LANES) {
        Wide height = sheet_heights(sheet, SHEET_FACE, lane, at);
        Mask high = w_greater(height, w_splat(levels->ceiling));
        where.sunken |= m_bits(w_less(height, w_splat(levels->floor))) << lane;
        Wide furthest = w_zero();
        uint64_t beyond = (uint64_t)m_bits(high) << SHEET_FACE * BLOCK;
        for (uint32_t k = 0; k < 3; k++) {
            Wide outside = sheet_heights(sheet, k, lane, at);
            beyond |= (uint64_t)m_bits(w_greater(outside, w_zero())) << k * BLOCK;
            furthest = w_max(outside, furthest);
        }
        where.beyond |= beyond << lane;
        where.near |= m_bits(m_and_not(w_less_equal(furthest, w_splat(levels->brim)), high)) << lane;
    }
    return where;
}

// The triangles for which a segment may cross an edge's plane under the ceiling.
ALWAYS_INLINE uint32_t sheet_crossings(uint64_t from, uint64_t to) {
    uint64_t both = from & to, either = from | to;
    both |= both >> 2 * BLOCK;
    return (uint32_t)((either | either >> BLOCK | either >> 2 * BLOCK) & ~(both | both >> BLOCK)) & SHEET_ALL;
}

#endif
