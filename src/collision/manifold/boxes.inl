// A box against a sphere or another box, in closed form.
#ifndef COLLISION_MANIFOLD_BOXES_INL
#define COLLISION_MANIFOLD_BOXES_INL

#include "collision/manifold/clip.inl"

// The cosine of the widest angle, 2.5 degrees, at which faces of boxes meet with no search for crossing edges.
#define BOXES_FACE_TO_FACE 0.999F
// Of the thinner box's inner radius: b's face is the axis only if it is better than a's by this much, and likewise a
// pair of edges.
#define OWN_FACE_PREFERENCE 0.004F
// The square of the sine under which two edges are parallel, and their cross product is no axis.
#define PARALLEL_EDGES 1e-4F

ALWAYS_INLINE uint32_t largest_axis(Vec3 v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; }
ALWAYS_INLINE Vec3 mat3_column(const Mat3 *m, uint32_t k) { return k == 0 ? m->x : k == 1 ? m->y : m->z; }
ALWAYS_INLINE Vec3 unit_axis(uint32_t k) { return v3(k == 0, k == 1, k == 2); }

// The face of a box along one of its axes, on the side that a point of its own space is on.
ALWAYS_INLINE Vec3 box_face_toward(const Convex *box, uint32_t axis, Vec3 local) {
    return v3_scale(mat3_column(&box->axes, axis), v3_axis(local, axis) < 0 ? -1.F : 1.F);
}

// From b's separations along the box's axes, and the normal and b's centre in the box's space.
ALWAYS_INLINE SeamRisk box_seam_risk(const Convex *box, const Convex *b, Vec3 separations, Vec3 normal, Vec3 centre) {
    float graze = graze_depth(b), own = on_face_cosine(b);
    Vec3 heights = v3_abs(separations), facings = v3_abs(normal), beyond = v3_sub(v3_abs(centre), box->scale);
    if (((heights.x < graze) & (facings.x < own)) | ((heights.y < graze) & (facings.y < own)) |
        ((heights.z < graze) & (facings.z < own)))
        return SEAM_LIKELY;
    bool over_face = (beyond.x > 0) + (beyond.y > 0) + (beyond.z > 0) <= 1;
    return over_face && v3_max_component(facings) >= PARALLEL_NORMAL ? SEAM_NONE : SEAM_POSSIBLE;
}

ALWAYS_INLINE float collide_box_sphere(const Convex *box, const Convex *sphere, bool sphere_is_b, float margin,
                                       Manifold *manifold) {
    Vec3 local = mat3_apply_transposed(&box->axes, v3_sub(sphere->position, box->position));
    Vec3 beyond = v3_sub(v3_abs(local), box->scale), outside = v3_max(beyond, v3_splat(0));
    float distance = v3_length(outside);
    if (distance - sphere->radius > margin) return manifold_of_none(manifold, distance - sphere->radius);
    if (distance > AXIS_ACCURACY * sphere->radius) {
        outside = v3_scale(outside, 1 / distance);
    } else {
        outside = unit_axis(largest_axis(beyond));
        distance = v3_max_component(beyond);
    }
    Vec3 normal = mat3_apply(&box->axes, v3_mul(outside, scale_signs(local)));
    Vec3 at = v3_add_scaled(sphere->position, normal, sphere_is_b ? -sphere->radius : -distance);
    manifold->seam =
        sphere_is_b ? box_seam_risk(box, sphere, v3_sub(beyond, v3_splat(sphere->radius)), outside, local) : SEAM_NONE;
    return manifold_of_one(manifold, sphere_is_b ? normal : v3_negate(normal), at, distance - sphere->radius, margin);
}

// One box in the space of another, the reference.
typedef struct BoxView {
    Vec3 centre;
    Mat3 halves;      // from the centre to three faces
    Vec3 separations; // along the reference's axes
} BoxView;

ALWAYS_INLINE BoxView box_view(const Convex *reference, const Convex *incident, const Mat3 *rotation) {
    BoxView view;
    view.centre = mat3_apply_transposed(&reference->axes, v3_sub(incident->position, reference->position));
    view.halves = mat3_stretched(*rotation, incident->scale);
    Vec3 reach = v3_add(v3_add(v3_abs(view.halves.x), v3_abs(view.halves.y)), v3_abs(view.halves.z));
    view.separations = v3_sub(v3_sub(v3_abs(view.centre), reference->scale), reach);
    return view;
}

// The incident box as the reference's best face sees it.
typedef struct BoxFace {
    uint32_t axis, incident_axis;
    Vec3 normal;
    Vec3 down[3]; // the incident box's half axes, each turned toward the face
    Vec3 limits;  // of the face, with none along the normal
    bool is_best; // no pair of edges need be tried
} BoxFace;

ALWAYS_INLINE BoxFace box_face(const Convex *reference, const Convex *incident, const BoxView *view, float tolerance) {
    BoxFace face;
    face.axis = largest_axis(view->separations);
    face.normal = v3_scale(unit_axis(face.axis), v3_axis(view->centre, face.axis) < 0 ? -1.F : 1.F);
    Vec3 rises = mat3_apply_transposed(&view->halves, face.normal), facings = v3_div(v3_abs(rises), incident->scale);
    face.incident_axis = largest_axis(facings);
    face.down[0] = v3_scale(view->halves.x, copysignf(1, -rises.x));
    face.down[1] = v3_scale(view->halves.y, copysignf(1, -rises.y));
    face.down[2] = v3_scale(view->halves.z, copysignf(1, -rises.z));
    face.limits = v3_add(v3_add(reference->scale, v3_splat(tolerance)), v3_scale(v3_abs(face.normal), FLT_MAX / 2));
    // The face is the way out if the lowest corner is further in from its edges than deep.
    Vec3 lowest = v3_add(v3_add(view->centre, face.down[0]), v3_add(face.down[1], face.down[2]));
    float outside = v3_max_component(v3_sub(v3_abs(lowest), face.limits));
    face.is_best =
        (v3_max_component(facings) >= BOXES_FACE_TO_FACE) || (outside <= min_f(v3_max_component(view->separations), 0));
    return face;
}

// A parallelogram over a rectangle that is centred on the origin and lies across z.
typedef struct FaceOverlap {
    Vec3 middle, u, v;
    float half_x, half_y;
} FaceOverlap;

// Each edge of a square from -1 to 1, and then each again backward.
static const float EDGE_START_U[BLOCK] = {1, -1, -1, 1, -1, -1, 1, 1}, EDGE_RUN_U[BLOCK] = {-2, 0, 2, 0, 2, 0, -2, 0};
static const float EDGE_START_V[BLOCK] = {1, 1, -1, -1, 1, -1, -1, 1}, EDGE_RUN_V[BLOCK] = {0, -2, 0, 2, 0, 2, 0, -2};
// A corner that is inside counts once, for the edge that goes forward from it.
static const float EDGE_EARLIEST[BLOCK] = {-1, -1, -1, -1, 0, 0, 0, 0};

// Narrows the times at which a line is within `half` of zero along one axis.
ALWAYS_INLINE void clip_to_slab(Wide from, Wide run, float half, Wide *enter, Wide *leave) {
    Wide rate = w_div(w_splat(1), w_max(w_abs(run), w_splat(1e-20F)));
    Wide along = w_select(w_less(run, w_zero()), w_negate(from), from);
    *enter = w_max(w_mul(w_sub(w_splat(-half), along), rate), *enter);
    *leave = w_min(w_mul(w_sub(w_splat(half), along), rate), *leave);
}

// Where the parallelogram's edges enter the rectangle and leave it (Liang and Barsky). Gives a bit for each that does.
ALWAYS_INLINE uint32_t find_edge_entries(const FaceOverlap *f, float rows[3][BLOCK]) {
    Wide3 u = w3_splat(f->u), v = w3_splat(f->v);
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < 8; lane += LANES) {
        Wide3 from = w3_add_scaled(w3_add_scaled(w3_splat(f->middle), u, w_load(EDGE_START_U + lane)), v,
                                   w_load(EDGE_START_V + lane));
        Wide3 run = w3_add_scaled(w3_scale(u, w_load(EDGE_RUN_U + lane)), v, w_load(EDGE_RUN_V + lane));
        Wide enter = w_zero(), leave = w_splat(1);
        clip_to_slab(from.x, run.x, f->half_x, &enter, &leave);
        clip_to_slab(from.y, run.y, f->half_y, &enter, &leave);
        w3_store(rows, lane, w3_add_scaled(from, run, enter));
        bits |= m_bits(m_and(w_less_equal(enter, leave), w_greater(enter, w_load(EDGE_EARLIEST + lane)))) << lane;
    }
    return bits & 0xFF;
}

// The places on the parallelogram that are over the rectangle's corners. Gives a bit for each that there is.
ALWAYS_INLINE uint32_t find_covered_corners(const FaceOverlap *f, float rows[3][BLOCK]) {
    const float on_edge = 1.00001F;
    Wide3 u = w3_splat(f->u), v = w3_splat(f->v);
    Wide inverse_area = w_splat(1 / (f->u.x * f->v.y - f->u.y * f->v.x));
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < 4; lane += LANES) {
        Wide x = w_mul(w_load(EDGE_START_U + lane), w_splat(f->half_x)), dx = w_sub(x, w_splat(f->middle.x));
        Wide y = w_mul(w_load(EDGE_START_V + lane), w_splat(f->half_y)), dy = w_sub(y, w_splat(f->middle.y));
        Wide s = w_mul(w_sub_mul(w_mul(dx, v.y), dy, v.x), inverse_area);
        Wide t = w_mul(w_sub_mul(w_mul(dy, u.x), dx, u.y), inverse_area);
        w3_store(rows, lane, (Wide3){x, y, w_add_mul(w_add_mul(w_splat(f->middle.z), u.z, s), v.z, t)});
        bits |= m_bits(w_less_equal(w_max(w_abs(s), w_abs(t)), w_splat(on_edge))) << lane;
    }
    return bits & 0xF;
}

// Cycles the coordinates so that this axis becomes z.
ALWAYS_INLINE Vec3 with_axis_last(Vec3 v, uint32_t axis) {
    const float twice[] = {v.y, v.z, v.x, v.y, v.z};
    return v3(twice[axis], twice[axis + 1], twice[axis + 2]);
}

// Clips the incident box's nearest face by the reference's.
ALWAYS_INLINE void box_face_manifold(const Convex *reference, const BoxView *view, const BoxFace *face, float margin,
                                     float tolerance, Manifold *manifold) {
    uint32_t k = face->incident_axis, axis = face->axis, count = 0;
    Vec3 half = with_axis_last(reference->scale, axis);
    FaceOverlap overlap = {with_axis_last(v3_add(view->centre, face->down[k]), axis),
                           with_axis_last(face->down[(k + 1) % 3], axis), with_axis_last(face->down[(k + 2) % 3], axis),
                           half.x + tolerance, half.y + tolerance};
    float rows[2][3][BLOCK], side = face->normal.x + face->normal.y + face->normal.z;
    ContactPoint points[8 + 4];
    uint32_t bits = find_edge_entries(&overlap, rows[0]) | find_covered_corners(&overlap, rows[1]) << BLOCK;
    for (; bits; bits &= bits - 1) {
        uint32_t group = lowest_bit(bits) / BLOCK, slot = lowest_bit(bits) % BLOCK;
        Vec3 at = {rows[group][0][slot], rows[group][1][slot], rows[group][2][slot]};
        points[count] = (ContactPoint){at, at.z * side - half.z};
        count += at.z * side - half.z <= margin;
    }
    manifold->count = count > CONTACT_POINTS ? reduce_points(points, count, v3(0, 0, side), tolerance) : count;
    const Vec3 columns[] = {reference->axes.y, reference->axes.z, reference->axes.x, reference->axes.y,
                            reference->axes.z};
    Mat3 axes = {columns[axis], columns[axis + 1], columns[axis + 2]};
    manifold->normal = v3_scale(axes.z, side);
    for (uint32_t i = 0; i < manifold->count; i++) {
        manifold->points[i] = v3_add(reference->position, mat3_apply(&axes, points[i].at));
        manifold->separations[i] = points[i].separation;
    }
}

typedef struct EdgePair {
    uint32_t of_a, of_b;
    float signed_square; // of the separation along their cross product
} EdgePair;

// The separating axis test (Gottschalk, Lin and Manocha, 1996) for a's edge `i` against b's three. Each row holds one
// coordinate of b's axes in a's space: that along the edge, and the two across it.
ALWAYS_INLINE void try_edge_pairs(EdgePair *best, uint32_t i, Vec3 along, Vec3 p, Vec3 q, Vec3 half_b,
                                  const float centre[2], const float half_a[2]) {
    Vec3 distance = v3_abs(v3_sub(v3_scale(p, centre[1]), v3_scale(q, centre[0]))), r = v3_abs(along);
    Vec3 reach_a = v3_add(v3_scale(v3_abs(q), half_a[0]), v3_scale(v3_abs(p), half_a[1]));
    Vec3 reach_b =
        v3(half_b.y * r.z + half_b.z * r.y, half_b.z * r.x + half_b.x * r.z, half_b.x * r.y + half_b.y * r.x);
    Vec3 apart = v3_sub(v3_sub(distance, reach_a), reach_b), lengths = v3_add(v3_mul(p, p), v3_mul(q, q));
    Vec3 squares = v3_div(v3_mul(apart, v3_abs(apart)), v3_max(lengths, v3_splat(PARALLEL_EDGES)));
    UNROLL for (uint32_t j = 0; j < 3; j++) {
        float square = v3_axis(lengths, j) > PARALLEL_EDGES ? v3_axis(squares, j) : -FLT_MAX;
        bool better = square > best->signed_square;
        best->of_a = better ? i : best->of_a;
        best->of_b = better ? j : best->of_b;
        best->signed_square = max_f(square, best->signed_square);
    }
}

ALWAYS_INLINE EdgePair best_edge_pair(const Convex *a, const Convex *b, const Mat3 *rows, Vec3 t) {
    EdgePair best = {0, 0, -FLT_MAX};
    Vec3 h = a->scale;
    try_edge_pairs(&best, 0, rows->x, rows->y, rows->z, b->scale, (float[]){t.y, t.z}, (float[]){h.y, h.z});
    try_edge_pairs(&best, 1, rows->y, rows->z, rows->x, b->scale, (float[]){t.z, t.x}, (float[]){h.z, h.x});
    try_edge_pairs(&best, 2, rows->z, rows->x, rows->y, b->scale, (float[]){t.x, t.y}, (float[]){h.x, h.y});
    return best;
}

// The middle of the edge along one axis that is farthest along a direction.
ALWAYS_INLINE Vec3 box_edge_toward(const Convex *box, uint32_t axis, Vec3 direction) {
    Vec3 signs = scale_signs(mat3_apply_transposed(&box->axes, direction));
    return convex_point(box, v3_sub(signs, v3_mul(signs, unit_axis(axis))));
}

// Gives false if the edges' lines are closest beyond the end of one.
ALWAYS_INLINE bool axis_between_edges(const Convex *a, const Convex *b, EdgePair edges, float separation,
                                      PairAxis *axis) {
    Vec3 along_a = mat3_column(&a->axes, edges.of_a), along_b = mat3_column(&b->axes, edges.of_b);
    Vec3 across = v3_cross(along_a, along_b);
    float inverse = 1 / v3_length_squared(across);
    Vec3 normal = v3_scale(across, copysignf(sqrtf(inverse), v3_dot(across, v3_sub(b->position, a->position))));
    Vec3 on_b = box_edge_toward(b, edges.of_b, v3_negate(normal));
    Vec3 between = v3_sub(on_b, box_edge_toward(a, edges.of_a, normal));
    float s = v3_dot(v3_cross(between, along_b), across) * inverse,
          t = v3_dot(v3_cross(between, along_a), across) * inverse;
    *axis = (PairAxis){normal, separation, v3_add_scaled(on_b, along_b, t)};
    return (fabsf(s) <= v3_axis(a->scale, edges.of_a)) && (fabsf(t) <= v3_axis(b->scale, edges.of_b));
}

// The fifteen axes settle all but boxes that are apart with a corner nearest to an edge, which take the general search.
static float collide_boxes(const Convex *a, const Convex *b, float margin, ManifoldHint *hint, Manifold *manifold) {
    Mat3 rotation = {mat3_apply_transposed(&a->axes, b->axes.x), mat3_apply_transposed(&a->axes, b->axes.y),
                     mat3_apply_transposed(&a->axes, b->axes.z)};
    Mat3 rows = {{rotation.x.x, rotation.y.x, rotation.z.x},
                 {rotation.x.y, rotation.y.y, rotation.z.y},
                 {rotation.x.z, rotation.y.z, rotation.z.z}};
    BoxView from_a = box_view(a, b, &rotation), from_b = box_view(b, a, &rows);
    float over_a = v3_max_component(from_a.separations), over_b = v3_max_component(from_b.separations);
    float separation = max_f(over_a, over_b), tolerance = pair_tolerance(a, b);
    if (separation > margin) return manifold_of_none(manifold, separation);

    float preference = OWN_FACE_PREFERENCE * min_f(a->inner, b->inner), by_edges = -FLT_MAX;
    bool b_clips = over_b > over_a + preference, settled = false;
    const BoxView *view = b_clips ? &from_b : &from_a;
    BoxFace face = box_face(b_clips ? b : a, b_clips ? a : b, view, tolerance);
    PairAxis axis;
    if (!face.is_best) {
        EdgePair edges = best_edge_pair(a, b, &rows, from_a.centre);
        by_edges = copysignf(sqrtf(fabsf(edges.signed_square)), edges.signed_square);
        if (by_edges > margin) return manifold_of_none(manifold, by_edges);
        settled = by_edges > separation + preference && axis_between_edges(a, b, edges, by_edges, &axis);
        if (settled) manifold_along_axis(a, b, &axis, margin, manifold);
    }
    if (!(by_edges > separation + preference)) {
        box_face_manifold(b_clips ? b : a, view, &face, margin, tolerance, manifold);
        settled = manifold->count && (face.is_best || manifold_least(manifold) < separation + 2 * preference);
        if (b_clips) manifold_flip(manifold);
    }
    if (!settled) {
        axis = find_pair_axis(a, b, margin, hint);
        if (axis.separation > margin) return manifold_of_none(manifold, axis.separation);
        manifold_along_axis(a, b, &axis, margin, manifold);
    }
    manifold->seam =
        box_seam_risk(a, b, from_a.separations, mat3_apply_transposed(&a->axes, manifold->normal), from_a.centre);
    return max_f(separation, 0);
}

// Gives true, and the plane, if b is well within the edges of the box's nearest face, as on most floors.
ALWAYS_INLINE bool box_is_plane_to(const Convex *box, const Convex *b, Vec3 *normal, float *offset) {
    if (box->outer < 2 * b->outer) return false;
    Vec3 local = mat3_apply_transposed(&box->axes, v3_sub(b->centre, box->position));
    Vec3 beyond = v3_sub(v3_abs(local), box->scale);
    uint32_t axis = largest_axis(beyond);
    float outside = max_f(v3_axis(beyond, (axis + 1) % 3), v3_axis(beyond, (axis + 2) % 3));
    if (outside + b->outer > min_f(v3_axis(beyond, axis) - b->outer, 0)) return false;
    *normal = box_face_toward(box, axis, local);
    *offset = v3_dot(*normal, box->position) + v3_axis(box->scale, axis);
    return true;
}

#endif
