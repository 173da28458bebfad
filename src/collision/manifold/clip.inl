// The points of a manifold, once its normal is known: one face clipped by another, as seen along the normal.
#ifndef COLLISION_MANIFOLD_CLIP_INL
#define COLLISION_MANIFOLD_CLIP_INL

#include "collision/manifold/reduce.h"
#include "collision/manifold/sat.inl"

// A face with more corners is thinned out. Each side of the clipping face can add one more.
#define CLIP_MAX_CORNERS 32U
// The cosine of the steepest face that can still clip: gaps measured to a steeper one are mostly noise.
#define CLIP_MIN_FACING 0.3F

ALWAYS_INLINE uint32_t solid_face_corners(const Convex *s, uint32_t face, ContactPoint *corners) {
    const uint32_t *loop = s->core->loops + s->core->faces[face].first;
    uint32_t all = s->core->faces[face].count, stride = (all - 1) / CLIP_MAX_CORNERS + 1, count = 0;
    for (uint32_t i = 0; i < all; i += stride) corners[count++].at = convex_vertex(s, loop[i]);
    return count;
}

// The one or two points of a sphere or capsule that are furthest along a unit direction.
ALWAYS_INLINE uint32_t solid_round_ends(const Convex *s, Vec3 direction, ContactPoint *ends) {
    Vec3 middle = v3_add(s->position, convex_rounding(s, direction)), half = v3_scale(s->axes.y, s->scale.y);
    ends[0].at = v3_sub(middle, half);
    ends[1].at = v3_add(middle, half);
    return solid_is_ball(s) ? 1 : 2;
}

ALWAYS_INLINE ContactPoint point_between(ContactPoint from, ContactPoint to, float t) {
    return (ContactPoint){v3_lerp(from.at, to.at, t), from.gap + (to.gap - from.gap) * t};
}

// Where a height that changes steadily passes zero, if it does.
ALWAYS_INLINE float crossing_time(float before, float after) {
    return fabsf(before) / (fabsf(before) + fabsf(after) + FLT_MIN);
}

// Keeps the part of a loop that is behind a plane (Sutherland and Hodgman). It works out a crossing for every edge,
// which costs less than a wrong guess at a branch.
ALWAYS_INLINE uint32_t clip_polygon(const ContactPoint *from, uint32_t count, Vec3 out, float offset,
                                    ContactPoint *to) {
    uint32_t kept = 0, before = count - 1;
    float height_before = v3_dot(from[before].at, out) - offset;
    for (uint32_t i = 0; i < count && kept < MAX_CANDIDATES - 2; before = i++) {
        float height = v3_dot(from[i].at, out) - offset;
        to[kept] = point_between(from[before], from[i], crossing_time(height_before, height));
        kept += (height > 0) != (height_before > 0);
        to[kept] = from[i];
        kept += !(height > 0);
        height_before = height;
    }
    return kept;
}

// Fills a manifold with the best of the points that are within the margin.
ALWAYS_INLINE void manifold_from_points(Manifold *manifold, Vec3 normal, ContactPoint *points, uint32_t count,
                                        float margin, float tolerance) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[kept] = points[i];
        kept += points[i].gap <= margin;
    }
    manifold_set(manifold, normal, points,
                 kept > MANIFOLD_POINTS ? reduce_points(points, kept, normal, tolerance) : kept);
}

// A face of one solid, ready to clip another as seen along the normal.
typedef struct ReferenceFace {
    ContactPoint rim[CLIP_MAX_CORNERS];
    uint32_t sides;
    Vec3 slope; // dotted with an offset from the rim, this gives a gap
    Vec3 up;    // an edge of the rim, crossed with this, points outward
    float tolerance;
} ReferenceFace;

// The face looks along the unit `direction`.
ALWAYS_INLINE void reference_from_face(ReferenceFace *reference, const Convex *owner, uint32_t face, Vec3 direction,
                                       float tolerance) {
    const ContactPoint *rim = reference->rim;
    uint32_t sides = reference->sides = solid_face_corners(owner, face, reference->rim);
    // From the corners rather than the face's normal, since a mirror turns the loop round.
    Vec3 area = v3_cross(v3_sub(rim[sides / 2].at, rim[0].at), v3_sub(rim[sides * 3 / 4].at, rim[sides / 4].at));
    Vec3 normal = convex_face_normal(owner, face);
    reference->slope = v3_scale(normal, 1 / v3_dot(normal, direction));
    reference->up = v3_scale(direction, copysignf(1, v3_dot(area, normal)));
    reference->tolerance = tolerance;
}

// The plane on the edge between two corners, a tolerance further out.
ALWAYS_INLINE Vec3 reference_side(const ReferenceFace *reference, uint32_t from, uint32_t to, float *offset) {
    Vec3 out = v3_cross(v3_sub(reference->rim[to].at, reference->rim[from].at), reference->up);
    *offset = v3_dot(out, reference->rim[to].at) + reference->tolerance * v3_max_component(v3_abs(out));
    return out;
}

// For one point, or the segment between two (Liang and Barsky).
ALWAYS_INLINE uint32_t reference_clip_ends(const ReferenceFace *reference, ContactPoint *ends, uint32_t count) {
    ContactPoint from = ends[0], to = ends[count - 1];
    float enter = 0, leave = 1, offset = 0;
    bool misses = false;
    for (uint32_t i = 0, before = reference->sides - 1; i < reference->sides; before = i++) {
        Vec3 out = reference_side(reference, before, i, &offset);
        float start = v3_dot(from.at, out) - offset, end = v3_dot(to.at, out) - offset, t = crossing_time(start, end);
        enter = max_f(enter, t * (float)(start > 0));
        leave = min_f(leave, t + (float)(end <= 0));
        misses |= min_f(start, end) > 0;
    }
    ends[0] = point_between(from, to, enter);
    ends[1] = point_between(from, to, leave);
    return (misses | (enter > leave)) ? 0 : count;
}

// Clips the side of `other` that looks back along the unit `direction` by a face of `owner`, which looks along it.
// Gives the points on `other`, in one of the two buffers.
static uint32_t clip_by_face(const Convex *owner, uint32_t face, const Convex *other, uint32_t other_face,
                             Vec3 direction, float tolerance, ContactPoint buffers[2][MAX_CANDIDATES],
                             ContactPoint **points) {
    ReferenceFace reference;
    reference_from_face(&reference, owner, face, direction, tolerance);
    ContactPoint *from = *points = buffers[0], *to = buffers[1];
    uint32_t count = solid_is_round(other) ? solid_round_ends(other, v3_negate(direction), from)
                                           : solid_face_corners(other, other_face, from);
    for (uint32_t i = 0; i < count; i++) from[i].gap = v3_dot(v3_sub(from[i].at, reference.rim[0].at), reference.slope);
    if (solid_is_round(other)) return reference_clip_ends(&reference, from, count);
    for (uint32_t i = 0, before = reference.sides - 1; i < reference.sides && count; before = i++) {
        float offset = 0;
        Vec3 out = reference_side(&reference, before, i, &offset);
        count = clip_polygon(from, count, out, offset, to);
        *points = to;
        to = from;
        from = *points;
    }
    return count;
}

// A bit for each vertex that reaches along a direction to within `band` of `height`. All, if there are many.
ALWAYS_INLINE uint32_t vertices_within(const Convex *s, Vec3 direction, float height, float band) {
    if (s->core->vertex_count > BLOCK) return UINT32_MAX;
    return vertices_above(s->core, 0, convex_direction(s, direction), height - band - v3_dot(s->position, direction));
}

// Whether only a corner comes within the margin, or only two edges that cross at more than 30 degrees.
ALWAYS_INLINE bool meet_in_one_point(const Convex *a, const Convex *b, const PairAxis *axis, float band) {
    float level = v3_dot(axis->normal, axis->on_b);
    uint32_t near_a = vertices_within(a, axis->normal, level - axis->gap - a->radius, band);
    uint32_t near_b = vertices_within(b, v3_negate(axis->normal), -level - b->radius, band);
    uint32_t more_a = near_a & (near_a - 1), more_b = near_b & (near_b - 1);
    if (!more_a | !more_b) return true;
    if ((more_a & (more_a - 1)) | (more_b & (more_b - 1))) return false;
    Vec3 edge_a = v3_sub(convex_vertex(a, lowest_bit(near_a)), convex_vertex(a, lowest_bit(more_a)));
    Vec3 edge_b = v3_sub(convex_vertex(b, lowest_bit(near_b)), convex_vertex(b, lowest_bit(more_b)));
    return 4 * v3_length_squared(v3_cross(edge_a, edge_b)) > v3_length_squared(edge_a) * v3_length_squared(edge_b);
}

// The manifold along an axis whose gap is within the margin.
static void manifold_along_axis(const Convex *a, const Convex *b, const PairAxis *axis, float margin,
                                Manifold *manifold) {
    Vec3 normal = axis->normal, back = v3_negate(normal);
    ContactPoint nearest = {axis->on_b, axis->gap};
    float tolerance = CONTACT_TOLERANCE * min_f(a->inner, b->inner);
    manifold_set(manifold, normal, &nearest, 1);
    if (solid_is_ball(a) || solid_is_ball(b) || meet_in_one_point(a, b, axis, margin - axis->gap + tolerance)) return;

    Extreme none = {0, -1};
    Extreme face_a = solid_is_round(a) ? none : convex_face_along(a, normal);
    Extreme face_b = solid_is_round(b) ? none : convex_face_along(b, back);
    if (max_f(face_a.height, face_b.height) < CLIP_MIN_FACING) return;
    bool b_clips = face_b.height > face_a.height + CONTACT_TOLERANCE;
    ContactPoint buffers[2][MAX_CANDIDATES], *points = NULL;
    uint32_t count = b_clips ? clip_by_face(b, face_b.index, a, face_a.index, back, tolerance, buffers, &points)
                             : clip_by_face(a, face_a.index, b, face_b.index, normal, tolerance, buffers, &points);
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        points[i].gap = max_f(points[i].gap, axis->gap);
        points[i].at = v3_add_scaled(points[i].at, normal, b_clips ? points[i].gap : 0);
        least = min_f(least, points[i].gap);
    }
    if (least > min_f(axis->gap + tolerance, margin)) points[count++] = nearest;
    manifold_from_points(manifold, normal, points, count, margin, tolerance);
}

// The manifold of b against the plane of one face of a, as far as that face reaches. It may have no points.
static void manifold_on_face(const Convex *a, uint32_t face, const Convex *b, float margin, Manifold *manifold) {
    Vec3 normal = convex_face_normal(a, face);
    uint32_t face_b = solid_is_round(b) ? 0 : convex_face_along(b, v3_negate(normal)).index;
    float tolerance = CONTACT_TOLERANCE * min_f(a->inner, b->inner);
    ContactPoint buffers[2][MAX_CANDIDATES], *points = NULL;
    uint32_t count = clip_by_face(a, face, b, face_b, normal, tolerance, buffers, &points);
    manifold_from_points(manifold, normal, points, count, margin, tolerance);
}

// The manifold of b against a whole plane. Gives the gap if it has no points.
static float manifold_on_plane(Vec3 normal, float offset, const Convex *b, float margin, Manifold *manifold) {
    Vec3 back = v3_negate(normal);
    float tolerance = CONTACT_TOLERANCE * b->inner;
    ContactPoint points[MAX_CANDIDATES];
    uint32_t count = 0;
    if (solid_is_round(b)) {
        count = solid_round_ends(b, back, points);
        for (uint32_t i = 0; i < count; i++) points[i].gap = v3_dot(points[i].at, normal) - offset;
    } else {
        Vec3 down = convex_direction(b, back);
        float level = v3_dot(b->position, normal) - offset - margin;
        for (uint32_t first = 0; first < b->core->vertex_count; first += BLOCK) {
            if (count > MAX_CANDIDATES - BLOCK) count = reduce_points(points, count, normal, tolerance);
            for (uint32_t bits = vertices_above(b->core, first, down, level); bits; bits &= bits - 1) {
                Vec3 at = convex_vertex(b, first + lowest_bit(bits));
                points[count++] = (ContactPoint){at, v3_dot(at, normal) - offset};
            }
        }
    }
    manifold_from_points(manifold, normal, points, count, margin, tolerance);
    return manifold->count ? 0 : -convex_reach(b, back) - offset;
}

#endif
