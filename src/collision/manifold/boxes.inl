// A box against a sphere, or against another box from its lane of box_lanes.inl.
#ifndef COLLISION_MANIFOLD_BOXES_INL
#define COLLISION_MANIFOLD_BOXES_INL

#include "collision/manifold/box_lanes.inl"
#include "collision/manifold/clip.inl"

ALWAYS_INLINE uint32_t largest_axis(Vec3 v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; }
ALWAYS_INLINE Vec3 mat3_column(const Mat3 *m, uint32_t k) { return k == 0 ? m->x : k == 1 ? m->y : m->z; }
ALWAYS_INLINE Vec3 unit_axis(uint32_t k) { return v3(k == 0, k == 1, k == 2); }

// The face of a box along one of its axes, on the side that a point of its own space is on.
ALWAYS_INLINE Vec3 box_face_toward(const Convex *box, uint32_t axis, Vec3 local) {
    return v3_scale(mat3_column(&box->axes, axis), v3_axis(local, axis) < 0 ? -1.F : 1.F);
}

// From b's separations along the box's axes, and the normal and b's centre in the box's space.
// `graze` and `own` are b's graze_depth and on_face_cosine.
ALWAYS_INLINE SeamRisk box_seam_risk(Vec3 half, float graze, float own, Vec3 separations, Vec3 normal, Vec3 centre) {
    Vec3 heights = v3_abs(separations), facings = v3_abs(normal), beyond = v3_sub(v3_abs(centre), half);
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
    manifold->seam = sphere_is_b ? box_seam_risk(box->scale, graze_depth(sphere), on_face_cosine(sphere),
                                                 v3_sub(beyond, v3_splat(sphere->radius)), outside, local)
                                 : SEAM_NONE;
    return manifold_of_one(manifold, sphere_is_b ? normal : v3_negate(normal), at, distance - sphere->radius, margin);
}

ALWAYS_INLINE Vec3 vector_in_lane(const float (*rows)[LANES], uint32_t lane) {
    return v3(rows[0][lane], rows[1][lane], rows[2][lane]);
}

ALWAYS_INLINE Mat3 axes_in_lane(const float (*rows)[LANES], uint32_t lane) {
    return (Mat3){vector_in_lane(rows, lane), vector_in_lane(rows + 3, lane), vector_in_lane(rows + 6, lane)};
}

// For a face with more candidates than a contact has room for.
static void reduce_box_face(const BoxLanes *lanes, uint32_t lane, bool rocking, Manifold *manifold) {
    ContactPoint points[BOX_CANDIDATES];
    uint32_t count = 0;
    for (uint32_t bits = (uint32_t)lanes->candidate_bits[lane]; bits; bits &= bits - 1) {
        Vec3 at = vector_in_lane(lanes->candidates[lowest_bit(bits)], lane);
        points[count++] = (ContactPoint){at, at.z};
    }
    count = reduce_points(points, count, v3(0, 0, 1), CONTACT_TOLERANCE * lanes->inner[lane], rocking);
    Mat3 axes = axes_in_lane(lanes->face_axes, lane);
    Vec3 middle = vector_in_lane(lanes->face_middle, lane);
    manifold->count = count;
    for (uint32_t i = 0; i < count; i++) {
        manifold->points[i] = v3_add(middle, mat3_apply(&axes, points[i].at));
        manifold->separations[i] = points[i].separation;
    }
}

ALWAYS_INLINE PairAxis axis_between_edges(const BoxLanes *lanes, uint32_t lane) {
    return (PairAxis){vector_in_lane(lanes->edge_normal, lane), lanes->separation[lane],
                      vector_in_lane(lanes->edge_point, lane)};
}

// Takes out a pair that is within its margin. Gives false if it needs clip_boxes.
ALWAYS_INLINE bool take_box_lane(const BoxLanes *lanes, uint32_t lane, bool rocking, Manifold *manifold) {
    if (!((lanes->on_face | lanes->one_point) >> lane & 1)) return false;
    const BoxPoints *settled = &lanes->settled[lane];
    manifold->normal = settled->normal;
    manifold->count = (uint32_t)(int32_t)settled->count;
    memcpy(manifold->points, settled->points, sizeof settled->points);
    memcpy(manifold->separations, settled->separations, sizeof settled->separations);
    _Static_assert(SEAM_POSSIBLE == 1 && SEAM_LIKELY == 2, "each bit adds one");
    manifold->seam = (SeamRisk)((lanes->seam_possible >> lane & 1) + (lanes->seam_likely >> lane & 1));
    if (manifold->count > CONTACT_POINTS) reduce_box_face(lanes, lane, rocking, manifold);
    return true;
}

ALWAYS_INLINE void set_box_seam_risk(const BoxLanes *lanes, uint32_t lane, Manifold *manifold) {
    Mat3 axes = axes_in_lane(lanes->axes_a, lane);
    manifold->seam = box_seam_risk(vector_in_lane(lanes->half_a, lane), graze_of_radius(lanes->inner_b[lane]),
                                   SHARED_NORMAL, vector_in_lane(lanes->separations, lane),
                                   mat3_apply_transposed(&axes, manifold->normal), vector_in_lane(lanes->centre, lane));
}

// The fifteen axes settle all but boxes that are apart with a corner nearest to an edge, which take the general search.
// Gives the separation.
static float clip_boxes(const BoxLanes *lanes, uint32_t lane, const Convex *a, const Convex *b, float margin,
                        ManifoldHint *hint, Manifold *manifold) {
    PairAxis axis = lanes->on_edges >> lane & 1 ? axis_between_edges(lanes, lane) : find_pair_axis(a, b, margin, hint);
    manifold->count = 0;
    if (axis.separation <= margin) manifold_along_axis(a, b, &axis, margin, manifold);
    if (manifold->count) set_box_seam_risk(lanes, lane, manifold);
    return axis.separation;
}

ALWAYS_INLINE WideBox wide_box_of(const Convex *box) {
    return (WideBox){axes_splat(&box->axes), w3_splat(box->position), w3_splat(box->scale)};
}

// Gives a lower bound on the separation, if there are no points.
ALWAYS_INLINE float manifold_of_box_lane(const BoxLanes *lanes, uint32_t lane, const Convex *a, const Convex *b,
                                         float margin, bool rocking, ManifoldHint *hint, Manifold *manifold) {
    float separation = lanes->separation[lane];
    if (!(lanes->near >> lane & 1)) return manifold_of_none(manifold, separation);
    if (!take_box_lane(lanes, lane, rocking, manifold))
        separation = clip_boxes(lanes, lane, a, b, margin, hint, manifold);
    return max_f(separation, 0);
}

// One pair alone, in every lane.
static float collide_boxes(const Convex *a, const Convex *b, float margin, ManifoldHint *hint, Manifold *manifold) {
    const WideBox boxes[2] = {wide_box_of(a), wide_box_of(b)};
    BoxLanes lanes;
    collide_box_lanes(boxes, w_splat(margin), &lanes);
    return manifold_of_box_lane(&lanes, 0, a, b, margin, true, hint, manifold);
}

// From a Convex for each lane.
ALWAYS_INLINE WideBox gather_boxes(const float *const *boxes) {
    _Static_assert(offsetof(Convex, scale) == offsetof(Convex, axes) + sizeof(Mat3) &&
                       offsetof(Convex, position) == offsetof(Convex, scale) + sizeof(Vec3),
                   "they are read as runs of four floats");
    size_t first = offsetof(Convex, axes) / sizeof(float);
    Wide8 head = w_gather8(boxes, first), tail = w_gather8(boxes, first + 8);
    Wide4 p = head.low, q = head.high, r = tail.low, s = tail.high;
    return (WideBox){{w3_of(p), {p.w, q.x, q.y}, {q.z, q.w, r.x}}, w3_of(s), {r.y, r.z, r.w}};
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

ALWAYS_INLINE bool needs_box_lane(const Convex *a, const Convex *b) {
    Vec3 normal;
    float offset = 0;
    return convex_is_box(a) && convex_is_box(b) && !box_is_plane_to(a, b, &normal, &offset);
}

#endif
