// Shape casts and closest points against a mesh. Spheres and capsules are solved a register of triangles at a time;
// for other shapes the wide code only picks the triangles that are worth a scalar search.
#include "collision/mesh_cast.h"
#include "collision/triangle.inl"
#include "shapes/mesh/traverse.wide.h"

// Metres. Where rounding would blur a sweep by more, as on a triangle hundreds of metres wide, doubles take over.
#define MAX_WIDE_SLACK 2e-4F

// Triangles are brought into the probe's coordinates, and its box into the mesh's.
typedef struct MeshView {
    const Mesh *mesh;
    const Transform *transform;
    Vec3 origin; // the probe's, in the mesh's space
    Mat3 axes;
    bool plain, mirrored; // plain: neither rotated nor scaled
} MeshView;

typedef struct WideImpacts {
    float distances[LANES], gaps[LANES], points[3][BLOCK], normals[3][BLOCK];
    uint32_t solved, unsolved; // bits: hits, and triangles for the scalar search
} WideImpacts;

ALWAYS_INLINE MeshView view_mesh(PlacedShape target, const Probe *probe) {
    const Transform *transform = target.transform;
    MeshView view = {shape_mesh(target.shape),
                     transform,
                     v3_sub(probe->origin, transform->position),
                     {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                     transform_is_translation(transform),
                     false};
    if (view.plain) return view;
    view.origin = inverse_transform_point(transform, probe->origin);
    view.axes = scaled_axes(transform);
    view.mirrored = transform->scale.x * transform->scale.y * transform->scale.z < 0;
    return view;
}

ALWAYS_INLINE Vec3 view_vector(const MeshView *view, Vec3 v) {
    return view->plain ? v : v3_div(quat_unrotate(view->transform->rotation, v), view->transform->scale);
}

// Round the probe, and all within `margin` of its core.
ALWAYS_INLINE Aabb view_box(const MeshView *view, const Probe *probe, float margin) {
    const Mat3 *axes = &probe->half_axes;
    Vec3 centre = v3_add(view->origin, view_vector(view, probe->centre));
    Vec3 half = view->plain ? v3_splat(margin) : v3_div(v3_splat(margin), v3_abs(view->transform->scale));
    half = v3_add(v3_add(half, v3_abs(view_vector(view, axes->x))),
                  v3_add(v3_abs(view_vector(view, axes->y)), v3_abs(view_vector(view, axes->z))));
    return aabb_from_centre(centre, v3_add_scaled(half, v3_add(half, v3_abs(centre)), 2 * FLT_EPSILON));
}

ALWAYS_INLINE Wide3 view_corner(const MeshView *view, const MeshLeaf *leaf, size_t k, uint32_t lane) {
    Wide3 p = w3_sub(leaf_corner(leaf, k, lane), w3_splat(view->origin));
    if (view->plain) return p;
    return w3_add_scaled(w3_add_scaled(w3_scale(w3_splat(view->axes.x), p.x), w3_splat(view->axes.y), p.y),
                         w3_splat(view->axes.z), p.z);
}

ALWAYS_INLINE WideTriangles view_triangles(const MeshView *view, const MeshLeaf *leaf, uint32_t lane) {
    return triangles_of(view_corner(view, leaf, 0, lane), view_corner(view, leaf, 1, lane),
                        view_corner(view, leaf, 2, lane));
}

static ProbeTriangle view_triangle(const MeshView *view, const MeshLeaf *leaf, uint32_t slot) {
    ProbeTriangle triangle = {.id = leaf_id(leaf, slot), .mirrored = view->mirrored};
    triangle.edges = mesh_triangle_edges(view->mesh, triangle.id);
    corners_from_rows(leaf->rows + slot, leaf->stride, triangle.corners);
    for (int k = 0; k < 3; k++) {
        Vec3 corner = v3_sub(triangle.corners[k], view->origin);
        triangle.corners[k] = view->plain ? corner : mat3_apply(&view->axes, corner);
    }
    return triangle;
}

ALWAYS_INLINE Vec3 vector_of_rows(float rows[3][BLOCK], uint32_t lane) {
    return v3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

// How far the probe's box reaches from its centre along a direction.
ALWAYS_INLINE Wide probe_extent(const Probe *probe, Wide3 direction) {
    Wide extent = w_abs(w3_dot(direction, w3_splat(probe->half_axes.y)));
    if (probe_is_round(probe)) return extent;
    return w_add(w_add(extent, w_abs(w3_dot(direction, w3_splat(probe->half_axes.x)))),
                 w_abs(w3_dot(direction, w3_splat(probe->half_axes.z))));
}

ALWAYS_INLINE WideClosest closest_to_round_core(const Probe *probe, const WideTriangles *triangles, Wide3 centre) {
    if (convex_is_sphere(&probe->convex)) return triangles_to_point(triangles, centre);
    Vec3 half = probe->half_axes.y;
    return triangles_to_segment(triangles, w3_sub(centre, w3_splat(half)), w3_splat(v3_add(half, half)));
}

// The method of convex_sweep(), in each live lane, from a distance that is known to be clear.
ALWAYS_INLINE void advance_round_core(const Probe *probe, const WideTriangles *triangles, Mask live, Wide gone,
                                      Wide slack, WideImpacts *impacts) {
    Wide3 heading = w3_splat(probe->sweep->direction);
    Wide skin = w_splat(probe->sweep->skin), stop = w_splat(probe->convex.radius + probe->sweep->skin);
    Wide length = w_splat(probe_sweep_length(probe)), graze = w_mul(slack, w_splat(0.5F));
    for (int round = 0;; round++) {
        WideClosest near_point =
            closest_to_round_core(probe, triangles, w3_add_scaled(w3_splat(probe->centre), heading, gone));
        Wide apart = w_sqrt(near_point.square), clearance = w_sub(apart, stop);
        Wide3 normal = w3_scale(near_point.offset, w_div(w_splat(1), w_max(apart, graze)));
        Wide closing = w_negate(w3_dot(normal, heading));
        Mask arrived = w_less_equal(clearance, w_negate(graze)), nearing = w_greater(closing, w_zero());
        Mask reaches = m_and(nearing, w_less_equal(w_add(clearance, graze), w_mul(closing, w_sub(length, gone))));
        Mask moving = m_and(live, m_and_not(reaches, arrived));
        // A lane that has stopped stays where it is, and so gives the same numbers in every later round.
        if (m_bits(moving) && round < MAX_SWEEP_ROUNDS) {
            gone = w_select(moving, w_add(gone, w_div(w_add(clearance, slack), closing)), gone);
            continue;
        }
        uint32_t hits = m_bits(m_and(live, arrived)), pierced = m_bits(w_less(apart, w_add(slack, slack)));
        impacts->solved = hits & ~pierced;
        impacts->unsolved |= (hits & pierced) | m_bits(moving);
        Wide backed = w_clamp(w_select(nearing, w_add(gone, w_div(clearance, closing)), gone), w_zero(), length);
        w_store(impacts->distances, backed);
        w_store(impacts->gaps, w_select(w_equal(gone, w_zero()), w_add(skin, clearance), skin));
        w3_store(impacts->points, 0, near_point.point);
        w3_store(impacts->normals, 0, normal);
        return;
    }
}

ALWAYS_INLINE void sweep_triangles(const Probe *probe, const WideTriangles *triangles, Mask wanted,
                                   WideImpacts *impacts) {
    float stop = probe->convex.radius + probe->sweep->skin;
    Wide3 size =
        w3_max(w3_max(w3_abs(triangles->corners[0]), w3_abs(triangles->corners[1])), w3_abs(triangles->corners[2]));
    Wide slack = w_add_mul(w_splat(sweep_slack(stop)), w_max(w_max(size.x, size.y), size.z), w_splat(4 * FLT_EPSILON));
    Mask exact = w_less(slack, w_splat(probe_is_round(probe) ? min_f(MAX_WIDE_SLACK, stop / 4) : 0));
    slack = w_add(slack, w_splat(probe->rounding));

    // Most triangles are settled by their plane, which also gives the first step.
    Wide height = triangles_height(triangles, w3_splat(probe->centre)),
         rise = w3_dot(triangles->normal, w3_splat(probe->sweep->direction));
    Wide closing = w_select(w_less(height, w_zero()), rise, w_negate(rise));
    Wide clearance = w_sub(w_sub(w_abs(height), probe_extent(probe, triangles->normal)), w_splat(stop));
    Wide spare = w_add_mul(clearance, slack, w_select(exact, w_splat(0.5F), w_splat(-1)));
    Wide approach = w_mul(w_max(closing, w_zero()), w_splat(probe_sweep_length(probe)));
    Mask live = m_and(wanted, w_less_equal(spare, approach));
    impacts->solved = 0;
    impacts->unsolved = m_bits(m_and_not(live, exact));
    live = m_and(live, exact);
    if (!m_bits(live)) return;
    Wide gone = w_select(m_and(live, w_greater(spare, w_zero())), w_div(w_add(clearance, slack), closing), w_zero());
    advance_round_core(probe, triangles, live, gone, slack, impacts);
}

// The slab test of the tree, on each triangle's own box.
ALWAYS_INLINE Mask path_meets_triangles(const WidePath *path, const MeshLeaf *leaf, uint32_t lane, float end,
                                        float *entries) {
    static const float slots[BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Wide3 a = leaf_corner(leaf, 0, lane), b = leaf_corner(leaf, 1, lane), c = leaf_corner(leaf, 2, lane);
    MeshNode boxes;
    w3_store(boxes.sides, 0, w3_min(w3_min(a, b), c));
    w3_store(boxes.sides + 3, 0, w3_max(w3_max(a, b), c));
    return m_and(path_meets_boxes(path, &boxes, 0, 0, end, entries),
                 w_less(w_load(slots + lane), w_splat((float)leaf->count)));
}

// The whole leaf is tested against the limit as it stood before, so that the width cannot change a result.
static void sweep_leaf(const MeshView *view, const WidePath *path, const MeshLeaf *leaf, Probe *probe) {
    WideImpacts impacts[BLOCK / LANES];
    float entries[BLOCK];
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        WideImpacts *these = &impacts[lane / LANES];
        Mask wanted = path_meets_triangles(path, leaf, lane, probe->limit, entries + lane);
        these->solved = these->unsolved = 0;
        if (!m_bits(wanted)) continue;
        WideTriangles triangles = view_triangles(view, leaf, lane);
        sweep_triangles(probe, &triangles, wanted, these);
    }
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        WideImpacts *these = &impacts[lane / LANES];
        for (uint32_t bits = these->solved | these->unsolved; bits; bits &= bits - 1) {
            uint32_t i = lowest_bit(bits), solved = these->solved >> i & 1;
            if ((solved ? these->distances[i] : entries[lane + i]) > probe->limit) continue;
            ProbeTriangle triangle = view_triangle(view, leaf, lane + i);
            if (solved)
                probe_offer_triangle_impact(probe,
                                            (Impact){vector_of_rows(these->points, i),
                                                     vector_of_rows(these->normals, i), these->distances[i],
                                                     these->gaps[i]},
                                            &triangle);
            else
                probe_sweep_triangle(probe, &triangle);
        }
    }
}

void WIDE(mesh_sweep)(PlacedShape target, Probe *probe) {
    MeshView view = view_mesh(target, probe);
    Aabb box = view_box(&view, probe, probe->convex.radius + probe->sweep->skin);
    Vec3 rates = path_rates(view_vector(&view, probe->sweep->direction));
    Vec3 leading = v3(rates.x < 0 ? box.min.x : box.max.x, rates.y < 0 ? box.min.y : box.max.y,
                      rates.z < 0 ? box.min.z : box.max.z);
    Vec3 trailing = v3(rates.x < 0 ? box.max.x : box.min.x, rates.y < 0 ? box.max.y : box.min.y,
                       rates.z < 0 ? box.max.z : box.min.z);
    WidePath path = wide_path(leading, trailing, rates);
    StackEntry stack[BVH_STACK];
    TriangleBlock tile;
    size_t count = 0;
    uint32_t child = BVH_ROOT;
    do {
        float entries[BLOCK];
        uint32_t bits = 0;
        if (child & MESH_LEAF) {
            MeshLeaf leaf = leaf_open(view.mesh, child, &tile);
            sweep_leaf(&view, &path, &leaf, probe);
        } else {
            bits = path_meets_children(&path, &view.mesh->nodes[child], 0, probe->limit, entries);
        }
        child = stack_child(bits ? bvh_descend(stack, &count, &view.mesh->nodes[child], bits, entries)
                                 : stack_pop(stack, &count, probe->limit));
    } while (child != BVH_DONE);
}

// The square of the distance in the world between boxes of the mesh's space.
ALWAYS_INLINE Wide boxes_apart(const MeshView *view, const Aabb *box, Wide3 low, Wide3 high) {
    Wide3 gap =
        w3_max(w3_max(w3_sub(low, w3_splat(box->max)), w3_sub(w3_splat(box->min), high)), w3_splat(v3_splat(0)));
    gap = w3_mul(gap, w3_splat(view->transform->scale));
    return w3_dot(gap, gap);
}

// The square of the distance from the probe's core within which a better hit could lie.
ALWAYS_INLINE float nearest_reach(const Probe *probe) {
    float reach = max_f(probe->limit + probe->convex.radius, 0);
    return min_f(reach * reach, FLT_MAX);
}

static void search_leaf(const MeshView *view, const Aabb *box, const MeshLeaf *leaf, Probe *probe) {
    float squares[BLOCK], points[3][BLOCK], offsets[3][BLOCK];
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < leaf->count; lane += LANES) {
        Wide square;
        if (probe_is_round(probe)) {
            WideTriangles triangles = view_triangles(view, leaf, lane);
            WideClosest approach = closest_to_round_core(probe, &triangles, w3_splat(probe->centre));
            w3_store(points, lane, approach.point);
            w3_store(offsets, lane, approach.offset);
            square = approach.square;
        } else {
            Wide3 a = leaf_corner(leaf, 0, lane), b = leaf_corner(leaf, 1, lane), c = leaf_corner(leaf, 2, lane);
            square = boxes_apart(view, box, w3_min(w3_min(a, b), c), w3_max(w3_max(a, b), c));
        }
        w_store(squares + lane, square);
        bits |= m_bits(w_less_equal(square, w_splat(nearest_reach(probe)))) << lane;
    }
    for (bits &= leaf_lanes(leaf, 0); bits; bits &= bits - 1) {
        uint32_t slot = lowest_bit(bits);
        if (squares[slot] > nearest_reach(probe)) continue;
        // So near the core, the offset is too short to give a direction.
        if (probe_is_round(probe) && squares[slot] > THUD_MIN_SIZE * THUD_MIN_SIZE) {
            float apart = sqrtf(squares[slot]);
            probe_offer_nearest(probe, vector_of_rows(points, slot), v3_scale(vector_of_rows(offsets, slot), 1 / apart),
                                apart - probe->convex.radius, leaf_id(leaf, slot));
        } else {
            ProbeTriangle triangle = view_triangle(view, leaf, slot);
            probe_near_triangle(probe, &triangle);
        }
    }
}

void WIDE(mesh_nearest)(PlacedShape target, Probe *probe) {
    MeshView view = view_mesh(target, probe);
    Aabb box = view_box(&view, probe, 0);
    StackEntry stack[BVH_STACK];
    TriangleBlock tile;
    size_t count = 0;
    uint32_t child = BVH_ROOT;
    do {
        float squares[BLOCK];
        uint32_t bits = 0;
        if (child & MESH_LEAF) {
            MeshLeaf leaf = leaf_open(view.mesh, child, &tile);
            search_leaf(&view, &box, &leaf, probe);
        } else {
            const MeshNode *node = &view.mesh->nodes[child];
            for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
                Wide square = boxes_apart(&view, &box, w3_load(node->sides, lane), w3_load(node->sides + 3, lane));
                w_store(squares + lane, square);
                bits |= m_bits(w_less_equal(square, w_splat(nearest_reach(probe)))) << lane;
            }
        }
        child = stack_child(bits ? bvh_descend(stack, &count, &view.mesh->nodes[child], bits, squares)
                                 : stack_pop(stack, &count, nearest_reach(probe)));
    } while (child != BVH_DONE);
}
