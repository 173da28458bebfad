// A register of pairs of boxes: the separating axis test (Gottschalk, Lin and Manocha, 1996), and then the crossing of
// two edges, or the corners of one face's overlap with another.
#ifndef COLLISION_MANIFOLD_BOX_LANES_INL
#define COLLISION_MANIFOLD_BOX_LANES_INL

#include "collision/manifold/manifold.h"
#include "collision/manifold/tolerances.h"
#include "simd/axes.wide.h"

// The cosine of the widest angle, 2.5 degrees, at which faces of boxes meet with no search for crossing edges.
#define BOXES_FACE_TO_FACE 0.999F
// Of the thinner box's inner radius: b's face is the axis only if it is better than a's by this much, and likewise a
// pair of edges.
#define OWN_FACE_PREFERENCE 0.004F
// The square of the sine under which two edges are parallel, and their cross product is no axis.
#define PARALLEL_EDGES 1e-4F
// Where each edge of one face enters the other and leaves it, and the other's corners.
#define BOX_CANDIDATES 12

typedef struct WideBox {
    WideAxes axes;
    Wide3 position, half;
} WideBox;

// The start of a manifold.
typedef struct BoxPoints {
    Vec3 normal;
    float count; // of all the candidates, though only the first are here
    Vec3 points[CONTACT_POINTS];
    float separations[CONTACT_POINTS];
} BoxPoints;

typedef struct BoxLanes {
    // A bit for each lane that is within its margin; that a face or two edges settle; and whose edges meet in a point.
    uint32_t near, on_face, on_edges, one_point;
    float separation[LANES];
    // Only for the lanes that are near.
    float inner[LANES], inner_b[LANES], axes_a[9][LANES], half_a[3][LANES];
    float centre[3][LANES], separations[3][LANES]; // b's, along a's axes
    float edge_normal[3][LANES], edge_point[3][LANES];
    float face_axes[9][LANES], face_middle[3][LANES];
    float candidates[BOX_CANDIDATES][3][LANES]; // along the face's axes, from its middle
    float candidate_bits[LANES];
    // Only for those that are on a face or meet in a point.
    uint32_t seam_possible, seam_likely;
    BoxPoints settled[LANES];
} BoxLanes;

ALWAYS_INLINE void store_vectors(float (*rows)[LANES], Wide3 v) {
    w_store(rows[0], v.x);
    w_store(rows[1], v.y);
    w_store(rows[2], v.z);
}

ALWAYS_INLINE Wide3 load_vectors(float (*rows)[LANES]) {
    return (Wide3){w_load(rows[0]), w_load(rows[1]), w_load(rows[2])};
}

ALWAYS_INLINE void store_axes(float (*rows)[LANES], WideAxes axes) {
    store_vectors(rows, axes.x);
    store_vectors(rows + 3, axes.y);
    store_vectors(rows + 6, axes.z);
}

ALWAYS_INLINE Wide w_sign(Wide v) { return w_select(w_less(v, w_zero()), w_splat(-1), w_splat(1)); }
ALWAYS_INLINE Wide3 w3_signs(Wide3 v) { return (Wide3){w_sign(v.x), w_sign(v.y), w_sign(v.z)}; }

// One of three axes, in each lane. Where neither mask is set, it is z.
typedef struct WideAxis {
    Mask x, y;
} WideAxis;

ALWAYS_INLINE WideAxis largest_axes(Wide3 v) {
    Mask x = w_greater_equal(v.x, w_max(v.y, v.z));
    return (WideAxis){x, m_and_not(w_greater_equal(v.y, v.z), x)};
}

// Cycles the coordinates so that this axis becomes z.
ALWAYS_INLINE Wide3 with_axis_last(Wide3 v, WideAxis axis) {
    return w3_select(axis.x, (Wide3){v.y, v.z, v.x}, w3_select(axis.y, (Wide3){v.z, v.x, v.y}, v));
}

ALWAYS_INLINE WideAxes with_column_last(WideAxes m, WideAxis axis) {
    return axes_select(axis.x, (WideAxes){m.y, m.z, m.x}, axes_select(axis.y, (WideAxes){m.z, m.x, m.y}, m));
}

// b in the space of a.
typedef struct BoxView {
    WideAxes axes, extents;
    Wide3 centre, half_a, half_b;
    Wide3 from_b; // a's centre in the space of b
} BoxView;

// The incident box in the space of the reference face, which is centred on the origin. z runs along the contact's
// normal, away from the face.
typedef struct BoxFace {
    Mask is_of_b;
    WideAxes axes; // of that space
    Wide3 origin;
    Wide3 middle, u, v; // of its nearest face
    Wide half_x, half_y;
    Wide facing; // the cosine between that and the normal
} BoxFace;

ALWAYS_INLINE Wide3 sheared_along(Wide3 v, Wide3 normal, Wide inverse_z) {
    Wide z = w_mul(v.z, inverse_z);
    return (Wide3){w_sub_mul(v.x, z, normal.x), w_sub_mul(v.y, z, normal.y), z};
}

// `centre` is the incident box's, and `slant` is the normal, or NULL for the face's own. Both are in the space of the
// box that has the face.
ALWAYS_INLINE BoxFace view_from_face(const WideBox boxes[2], const BoxView *view, Mask of_b, WideAxis axis,
                                     Wide3 centre, const Wide3 *slant, Wide tolerance) {
    Wide3 half = with_axis_last(w3_select(of_b, view->half_b, view->half_a), axis);
    Wide3 other_half = w3_select(of_b, view->half_a, view->half_b);
    centre = with_axis_last(centre, axis);
    Wide3 normal = slant ? with_axis_last(*slant, axis) : centre;
    Wide side = w_sign(normal.z);
    normal.z = w_abs(normal.z);
    WideAxes own = with_column_last(axes_select(of_b, boxes[1].axes, boxes[0].axes), axis);
    own.z = w3_scale(own.z, side);

    WideAxes rows = with_column_last(axes_select(of_b, view->axes, axes_transposed(view->axes)), axis);
    rows.z = w3_scale(rows.z, side);
    // The incident box's half axes, each turned toward the face.
    Wide3 rises = slant ? axes_apply(rows, normal) : rows.z;
    Wide3 turned = w3_negate(w3_mul(other_half, w3_signs(rises))), facings = w3_abs(rises);
    WideAxes down = axes_transposed((WideAxes){w3_mul(rows.x, turned), w3_mul(rows.y, turned), w3_mul(rows.z, turned)});
    down = with_column_last(down, largest_axes(facings));
    BoxFace face = {.is_of_b = of_b,
                    .axes = own,
                    .origin = w3_add_scaled(w3_select(of_b, boxes[1].position, boxes[0].position), own.z, half.z),
                    .middle = w3_add((Wide3){centre.x, centre.y, w_sub(w_mul(centre.z, side), half.z)}, down.z),
                    .u = down.x,
                    .v = down.y,
                    .half_x = w_add(half.x, tolerance),
                    .half_y = w_add(half.y, tolerance),
                    .facing = w3_max_component(facings)};
    if (!slant) return face;
    Wide inverse_z = w_div(w_splat(1), normal.z);
    face.axes.z = axes_apply(own, normal);
    face.middle = sheared_along(face.middle, normal, inverse_z);
    face.u = sheared_along(face.u, normal, inverse_z);
    face.v = sheared_along(face.v, normal, inverse_z);
    return face;
}

// Where no pair of edges need be tried. A face is the way out if the lowest corner is further in from its edges than
// deep.
ALWAYS_INLINE Mask face_is_best(const BoxFace *face) {
    Wide3 lowest = w3_add(face->middle, w3_add(face->u, face->v));
    Wide outside = w_max(w_sub(w_abs(lowest.x), face->half_x), w_sub(w_abs(lowest.y), face->half_y));
    return m_or(w_greater_equal(face->facing, w_splat(BOXES_FACE_TO_FACE)),
                w_less_equal(outside, w_min(lowest.z, w_zero())));
}

// In these lanes, takes the faces that look most nearly along a normal from a to b.
ALWAYS_INLINE void slant_box_face(BoxFace *face, Mask lanes, const WideBox boxes[2], const BoxView *view, Wide3 normal,
                                  Wide tolerance) {
    Wide3 in_a = axes_apply_back(boxes[0].axes, normal), in_b = w3_negate(axes_apply_back(view->axes, in_a));
    Mask of_b =
        w_greater(w3_max_component(w3_abs(in_b)), w_add(w3_max_component(w3_abs(in_a)), w_splat(CONTACT_TOLERANCE)));
    Wide3 slant = w3_select(of_b, in_b, in_a), centre = w3_select(of_b, view->from_b, view->centre);
    BoxFace slanted = view_from_face(boxes, view, of_b, largest_axes(w3_abs(slant)), centre, &slant, tolerance);
    face->is_of_b = m_or(m_and(lanes, of_b), m_and_not(face->is_of_b, lanes));
    face->axes = axes_select(lanes, slanted.axes, face->axes);
    face->origin = w3_select(lanes, slanted.origin, face->origin);
    face->middle = w3_select(lanes, slanted.middle, face->middle);
    face->u = w3_select(lanes, slanted.u, face->u);
    face->v = w3_select(lanes, slanted.v, face->v);
    face->half_x = w_select(lanes, slanted.half_x, face->half_x);
    face->half_y = w_select(lanes, slanted.half_y, face->half_y);
}

// The candidates so far that are within the margin.
typedef struct BoxCandidates {
    Wide margin, bits, least;
    Wide deepest; // of their separations
    Mask exists[BOX_CANDIDATES];
} BoxCandidates;

ALWAYS_INLINE void offer_candidate(BoxCandidates *found, uint32_t slot, Wide3 at, Mask exists, BoxLanes *lanes) {
    at.z = w_max(at.z, found->deepest);
    exists = m_and(exists, w_less_equal(at.z, found->margin));
    store_vectors(lanes->candidates[slot], at);
    found->exists[slot] = exists;
    found->bits = w_add(found->bits, w_select(exists, w_splat((float)(1U << slot)), w_zero()));
    found->least = w_select(exists, w_min(at.z, found->least), found->least);
}

// The times, either side of its middle, at which a line is within `half` of zero along one axis. `rate` is the inverse
// of its run.
ALWAYS_INLINE void clip_to_slab(Wide middle, Wide rate, Wide half, Wide *enter, Wide *leave) {
    Wide centre = w_negate(w_mul(middle, rate)), reach = w_mul(half, w_abs(rate));
    *enter = w_max(w_sub(centre, reach), *enter);
    *leave = w_min(w_add(centre, reach), *leave);
}

ALWAYS_INLINE Wide rate_of_run(Wide run) { return w_div(w_sign(run), w_max(w_abs(run), w_splat(1e-12F))); }

// Two opposite edges of the incident face, clipped by the reference (Liang and Barsky). A corner that is inside counts
// once, for the edge that goes forward from it.
ALWAYS_INLINE void offer_edges(BoxCandidates *found, uint32_t slot, const BoxFace *face, Wide3 along, Wide3 aside,
                               BoxLanes *lanes) {
    Wide rate_x = rate_of_run(along.x), rate_y = rate_of_run(along.y);
    UNROLL for (uint32_t back = 0; back < 2; back++) {
        Wide3 middle = back ? w3_sub(face->middle, aside) : w3_add(face->middle, aside);
        Wide enter = w_splat(-1), leave = w_splat(1);
        clip_to_slab(middle.x, rate_x, face->half_x, &enter, &leave);
        clip_to_slab(middle.y, rate_y, face->half_y, &enter, &leave);
        Mask meets = w_less_equal(enter, leave);
        Wide first = back ? leave : enter, last = back ? enter : leave;
        offer_candidate(found, slot + 2 * back, w3_add_scaled(middle, along, first), meets, lanes);
        offer_candidate(found, slot + 2 * back + 1, w3_add_scaled(middle, along, last),
                        m_and(meets, w_less(w_abs(last), w_splat(1))), lanes);
    }
}

typedef struct WideManifold {
    Wide3 normal, points[CONTACT_POINTS];
    Wide count, separations[CONTACT_POINTS];
} WideManifold;

// From the last candidate to the first, each that exists pushes the others back a place.
ALWAYS_INLINE void take_first_candidates(const BoxCandidates *found, const BoxFace *face, BoxLanes *lanes,
                                         WideManifold *manifold) {
    Wide3 first[CONTACT_POINTS] = {w3_zero(), w3_zero(), w3_zero(), w3_zero()};
    Wide count = w_zero();
    for (uint32_t slot = BOX_CANDIDATES; slot-- > 0;) {
        Mask exists = found->exists[slot];
        UNROLL for (uint32_t i = CONTACT_POINTS - 1; i > 0; i--) first[i] = w3_select(exists, first[i - 1], first[i]);
        first[0] = w3_select(exists, load_vectors(lanes->candidates[slot]), first[0]);
        count = w_add(count, w_select(exists, w_splat(1), w_zero()));
    }
    // Where the face is b's, the points are moved onto it.
    WideAxes axes = face->axes;
    manifold->normal = w3_select(face->is_of_b, w3_negate(axes.z), axes.z);
    manifold->count = count;
    axes.z = w3_scale(axes.z, w_select(face->is_of_b, w_zero(), w_splat(1)));
    store_axes(lanes->face_axes, axes);
    store_vectors(lanes->face_middle, face->origin);
    UNROLL for (uint32_t i = 0; i < CONTACT_POINTS; i++) {
        manifold->points[i] = w3_add(face->origin, axes_apply(axes, first[i]));
        manifold->separations[i] = first[i].z;
    }
}

// Gives the least separation among the corners of the overlap.
ALWAYS_INLINE Wide find_box_candidates(const BoxFace *face, Wide deepest, Wide margin, BoxLanes *lanes,
                                       WideManifold *manifold) {
    const float on_edge = 1.00001F;
    BoxCandidates found;
    found.margin = margin;
    found.bits = w_zero();
    found.least = w_splat(FLT_MAX);
    found.deepest = deepest;
    Wide3 u = face->u, v = face->v;
    offer_edges(&found, 0, face, u, w3_negate(v), lanes);
    offer_edges(&found, 4, face, v, u, lanes);
    Wide inverse_area = w_div(w_splat(1), w_sub_mul(w_mul(u.x, v.y), u.y, v.x));
    UNROLL for (uint32_t corner = 0; corner < 4; corner++) {
        Wide x = corner & 1 ? w_negate(face->half_x) : face->half_x, dx = w_sub(x, face->middle.x);
        Wide y = corner & 2 ? w_negate(face->half_y) : face->half_y, dy = w_sub(y, face->middle.y);
        Wide s = w_mul(w_sub_mul(w_mul(dx, v.y), dy, v.x), inverse_area);
        Wide t = w_mul(w_sub_mul(w_mul(dy, u.x), dx, u.y), inverse_area);
        offer_candidate(&found, 8 + corner, (Wide3){x, y, w_add_mul(w_add_mul(face->middle.z, u.z, s), v.z, t)},
                        w_less_equal(w_max(w_abs(s), w_abs(t)), w_splat(on_edge)), lanes);
    }
    w_store(lanes->candidate_bits, found.bits);
    take_first_candidates(&found, face, lanes, manifold);
    return found.least;
}

// The signed squares of the separations along the cross products of an edge of b with each of a's three. `across` is
// b's reach from its other two edges.
ALWAYS_INLINE Wide3 edge_separations(const BoxView *view, Wide3 edge, Wide3 across) {
    Wide3 squares = w3_mul(edge, edge), reach = w3_add(across, w3_cross_bound(view->half_a, w3_abs(edge)));
    Wide3 apart = w3_sub(w3_abs(w3_cross(edge, view->centre)), reach);
    const Wide lengths[] = {w_add(squares.y, squares.z), w_add(squares.z, squares.x), w_add(squares.x, squares.y)};
    Wide each[] = {apart.x, apart.y, apart.z};
    UNROLL for (uint32_t i = 0; i < 3; i++) each[i] =
        w_select(w_greater(lengths[i], w_splat(PARALLEL_EDGES)),
                 w_div(w_mul(each[i], w_abs(each[i])), w_max(lengths[i], w_splat(PARALLEL_EDGES))), w_splat(-FLT_MAX));
    return (Wide3){each[0], each[1], each[2]};
}

typedef struct EdgePairs {
    WideAxis of_a, of_b;
    Wide separation;
} EdgePairs;

ALWAYS_INLINE EdgePairs best_edge_pairs(const BoxView *view) {
    const WideAxes *e = &view->extents;
    Wide3 h = view->half_b;
    WideAxes all = {edge_separations(view, view->axes.x, w3_add_scaled(w3_scale(e->z, h.y), e->y, h.z)),
                    edge_separations(view, view->axes.y, w3_add_scaled(w3_scale(e->x, h.z), e->z, h.x)),
                    edge_separations(view, view->axes.z, w3_add_scaled(w3_scale(e->y, h.x), e->x, h.y))};
    WideAxis of_b = largest_axes((Wide3){w3_max_component(all.x), w3_max_component(all.y), w3_max_component(all.z)});
    Wide3 squares = with_column_last(all, of_b).z;
    Wide best = w3_max_component(squares);
    return (EdgePairs){largest_axes(squares), of_b, w_mul(w_sign(best), w_sqrt(w_abs(best)))};
}

// Gives the lanes in which the edges' lines are closest within both edges. In `alone`, no other edge comes within
// `band` either, and the two cross at more than 30 degrees.
ALWAYS_INLINE Mask cross_edges(const WideBox boxes[2], const BoxView *view, const EdgePairs *edges, Wide band,
                               Mask *alone, BoxLanes *lanes) {
    // With a's edge along z, and b's as its own z.
    WideAxes rows = with_column_last(axes_transposed(view->axes), edges->of_a);
    WideAxes b = with_column_last(axes_transposed(rows), edges->of_b);
    Wide3 centre = with_axis_last(view->centre, edges->of_a), half_a = with_axis_last(view->half_a, edges->of_a),
          half_b = with_axis_last(view->half_b, edges->of_b);
    Wide square = w_max(w_add_mul(w_mul(b.z.x, b.z.x), b.z.y, b.z.y), w_splat(PARALLEL_EDGES));
    Wide inverse = w_div(w_splat(1), square);
    Wide scale = w_mul(w_sqrt(inverse), w_sign(w_sub_mul(w_mul(b.z.x, centre.y), b.z.y, centre.x)));
    Wide x = w_negate(w_mul(b.z.y, scale)), y = w_mul(b.z.x, scale);
    Wide rise_x = w_mul(w_add_mul(w_mul(b.x.x, x), b.x.y, y), half_b.x),
         rise_y = w_mul(w_add_mul(w_mul(b.y.x, x), b.y.y, y), half_b.y);
    Wide3 on_b = w3_sub(
        centre, w3_add(w3_scale(b.x, w_mul(half_b.x, w_sign(rise_x))), w3_scale(b.y, w_mul(half_b.y, w_sign(rise_y)))));
    Wide t = w_mul(w_add_mul(w_mul(w_sub(w_mul(half_a.x, w_sign(x)), on_b.x), b.z.x),
                             w_sub(w_mul(half_a.y, w_sign(y)), on_b.y), b.z.y),
                   inverse);
    on_b = w3_add_scaled(on_b, b.z, t);
    WideAxes world = with_column_last(boxes[0].axes, edges->of_a);
    store_vectors(lanes->edge_normal, w3_add_scaled(w3_scale(world.x, x), world.y, y));
    store_vectors(lanes->edge_point, w3_add(boxes[0].position, axes_apply(world, on_b)));
    Wide least_rise =
        w_min(w_min(w_abs(rise_x), w_abs(rise_y)), w_min(w_mul(w_abs(x), half_a.x), w_mul(w_abs(y), half_a.y)));
    *alone = m_and(w_greater_equal(w_add(least_rise, least_rise), band), w_greater(square, w_splat(0.25F)));
    return m_and(w_less_equal(w_abs(on_b.z), half_a.z), w_less_equal(w_abs(t), half_b.z));
}

// As box_seam_risk. `separations` are b's, along a's axes.
ALWAYS_INLINE void find_seam_risks(const BoxView *view, Wide3 separations, Wide3 normal, Wide inner_b,
                                   BoxLanes *lanes) {
    Wide graze = w_min(w_splat(GRAZE_DEPTH), w_mul(w_splat(GRAZE_FRACTION), inner_b)), own = w_splat(SHARED_NORMAL);
    Wide3 heights = w3_abs(separations), facings = w3_abs(normal), centre = w3_abs(view->centre);
    lanes->seam_likely = m_bits(m_or(m_or(m_and(w_less(heights.x, graze), w_less(facings.x, own)),
                                          m_and(w_less(heights.y, graze), w_less(facings.y, own))),
                                     m_and(w_less(heights.z, graze), w_less(facings.z, own))));
    Mask x = w_greater(centre.x, view->half_a.x), y = w_greater(centre.y, view->half_a.y),
         z = w_greater(centre.z, view->half_a.z), past_edge = m_or(m_and(x, m_or(y, z)), m_and(y, z));
    lanes->seam_possible =
        m_bits(m_or(past_edge, w_less(w3_max_component(facings), w_splat(PARALLEL_NORMAL)))) | lanes->seam_likely;
}

ALWAYS_INLINE void store_box_points(const WideManifold *manifold, BoxLanes *lanes) {
    float *rows[LANES];
    UNROLL_FULLY for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (float *)&lanes->settled[lane];
    const Wide3 *p = manifold->points;
    const Wide *s = manifold->separations;
    w_scatter8(rows, 0, (Wide8){w4_of(manifold->normal, manifold->count), w4_of(p[0], p[1].x)});
    w_scatter8(rows, 8, (Wide8){{p[1].y, p[1].z, p[2].x, p[2].y}, {p[2].z, p[3].x, p[3].y, p[3].z}});
    w_scatter4(rows, 16, (Wide4){s[0], s[1], s[2], s[3]});
}

// In these lanes, the one point is where two edges cross.
ALWAYS_INLINE void take_crossings(Mask crossing, BoxLanes *lanes, WideManifold *manifold) {
    manifold->normal = w3_select(crossing, load_vectors(lanes->edge_normal), manifold->normal);
    manifold->points[0] = w3_select(crossing, load_vectors(lanes->edge_point), manifold->points[0]);
    manifold->separations[0] = w_select(crossing, w_load(lanes->separation), manifold->separations[0]);
    manifold->count = w_select(crossing, w_splat(1), manifold->count);
}

static void collide_box_lanes(const WideBox boxes[2], Wide margin, BoxLanes *lanes) {
    const WideAxes *a = &boxes[0].axes, *b = &boxes[1].axes;
    BoxView view = {.axes = {axes_apply_back(*a, b->x), axes_apply_back(*a, b->y), axes_apply_back(*a, b->z)},
                    .centre = axes_apply_back(*a, w3_sub(boxes[1].position, boxes[0].position)),
                    .half_a = boxes[0].half,
                    .half_b = boxes[1].half};
    view.extents = axes_abs(view.axes);
    view.from_b = w3_negate(axes_apply_back(view.axes, view.centre));
    Wide3 along_a = w3_sub(w3_sub(w3_abs(view.centre), view.half_a), axes_apply(view.extents, view.half_b));
    Wide3 along_b = w3_sub(w3_sub(w3_abs(view.from_b), view.half_b), axes_apply_back(view.extents, view.half_a));
    Wide over_a = w3_max_component(along_a), over_b = w3_max_component(along_b), by_faces = w_max(over_a, over_b);
    Mask near = w_less_equal(by_faces, margin);
    w_store(lanes->separation, by_faces);
    lanes->near = m_bits(near);
    lanes->on_face = lanes->on_edges = lanes->one_point = 0;
    if (!lanes->near) return;

    Wide inner_b = w3_min_component(view.half_b), inner = w_min(w3_min_component(view.half_a), inner_b);
    Wide tolerance = w_mul(inner, w_splat(CONTACT_TOLERANCE)), preference = w_mul(inner, w_splat(OWN_FACE_PREFERENCE));
    Mask b_clips = w_greater(over_b, w_add(over_a, preference));
    BoxFace face = view_from_face(boxes, &view, b_clips, largest_axes(w3_select(b_clips, along_b, along_a)),
                                  w3_select(b_clips, view.from_b, view.centre), NULL, tolerance);
    Mask doubtful = m_and_not(near, face_is_best(&face)), by_face = near;
    // The faces serve if their lowest point is no higher than `needed`. Their borders must not take it below `deepest`.
    Wide needed = w_select(doubtful, w_add_mul(by_faces, preference, w_splat(2)), margin), deepest = w_splat(-FLT_MAX);
    if (m_bits(doubtful)) {
        EdgePairs edges = best_edge_pairs(&view);
        Mask apart = m_and(doubtful, w_greater(edges.separation, margin));
        Mask better = m_or(apart, m_and(doubtful, w_greater(edges.separation, w_add(by_faces, preference))));
        w_store(lanes->separation, w_select(better, edges.separation, by_faces));
        lanes->near &= ~m_bits(apart);
        by_face = m_and_not(near, better);
        if (m_bits(better) & lanes->near) {
            Mask alone;
            Wide band = w_add(w_sub(margin, edges.separation), tolerance);
            Mask crossed = m_and(m_and_not(better, apart), cross_edges(boxes, &view, &edges, band, &alone, lanes));
            Mask slanted = m_and_not(crossed, alone);
            lanes->on_edges = m_bits(crossed);
            lanes->one_point = m_bits(m_and(crossed, alone));
            if (m_bits(slanted)) {
                slant_box_face(&face, slanted, boxes, &view, load_vectors(lanes->edge_normal), tolerance);
                by_face = m_or(by_face, slanted);
                needed = w_select(slanted, w_add(edges.separation, tolerance), needed);
                deepest = w_select(slanted, edges.separation, deepest);
            }
        }
    }
    WideManifold manifold;
    Wide least = find_box_candidates(&face, deepest, margin, lanes, &manifold);
    lanes->on_face = m_bits(m_and(by_face, w_less_equal(least, w_min(needed, margin))));
    if (lanes->one_point) take_crossings(lanes_from_bits(lanes->one_point), lanes, &manifold);
    store_box_points(&manifold, lanes);
    find_seam_risks(&view, along_a, axes_apply_back(*a, manifold.normal), inner_b, lanes);
    w_store(lanes->inner, inner);
    w_store(lanes->inner_b, inner_b);
    store_axes(lanes->axes_a, *a);
    store_vectors(lanes->half_a, view.half_a);
    store_vectors(lanes->centre, view.centre);
    store_vectors(lanes->separations, along_a);
}

#endif
