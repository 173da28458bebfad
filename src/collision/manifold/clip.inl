// The points of a manifold, once its normal is known: the incident feature of one shape, clipped by the reference face
// of the other as seen along the normal. A feature is a face, a cylinder's cap, or else a segment or point.
#ifndef COLLISION_MANIFOLD_CLIP_INL
#define COLLISION_MANIFOLD_CLIP_INL

#include "collision/manifold/reduce.inl"
#include "collision/manifold/sat.inl"

// A face with more corners is thinned out. Each side of the reference face can add one more.
#define CLIP_MAX_CORNERS 32U
// The cosine of the steepest face that can still clip: separations measured to a steeper one are mostly noise.
#define CLIP_MIN_FACING 0.3F
// The square of the sine of the widest angle, 6 degrees, at which segments lie along each other on two points.
#define SEGMENTS_ALONGSIDE 0.011F
// The cosine of 45 degrees, within which a cylinder is on its cap rather than its side.
#define CAP_FACING 0.7071F
// Radians: a cap that is tilted by less keeps the same points of its rim, so that a stack keeps its warm start.
#define CAP_LEVEL 0.01F
#define CAP_CORNERS 8

// The face that looks most nearly along a unit direction, or NO_INDEX. A cylinder's face 0 is its upper cap.
ALWAYS_INLINE Extreme supporting_face(const Convex *c, Vec3 direction) {
    if (convex_is_polyhedron(c)) return convex_face_along(c, direction);
    float along = v3_dot(direction, c->axes.y);
    if (!convex_is_cylinder(c) || fabsf(along) < CAP_FACING) return (Extreme){NO_INDEX, -1};
    return (Extreme){along < 0, fabsf(along)};
}

ALWAYS_INLINE Vec3 supporting_normal(const Convex *c, uint32_t face) {
    return c->curved ? v3_scale(c->axes.y, face ? -1.F : 1.F) : convex_face_normal(c, face);
}

// Points on a cap's true rim, the first of them its farthest along the direction. Against a small `other` they crowd
// toward that, which would otherwise find itself outside the polygon. t is the tangent of half of each one's angle.
static uint32_t cap_corners(const Convex *c, uint32_t face, Vec3 direction, const Convex *other,
                            ContactPoint *corners) {
    Vec3 x = v3_scale(c->axes.x, c->semi_axes.x), z = v3_scale(c->axes.z, c->semi_axes.z);
    float radius = max_f(c->semi_axes.x, c->semi_axes.z);
    float t[] = {0, 0.41421356F, 1, 2.41421356F};
    Vec3 first = v3(v3_dot(x, direction), 0, v3_dot(z, direction));
    if (other && other->outer < radius) {
        Vec3 offset = mat3_apply_transposed(&c->axes, v3_sub(other->centre, c->position));
        first = v3(offset.x / c->semi_axes.x, 0, offset.z / c->semi_axes.z);
        t[1] = 0.3F * other->outer / radius;
        t[2] = 2 * t[1];
        t[3] = 1.5F;
    } else if (v3_length(first) < CAP_LEVEL * radius) {
        first = v3_splat(0);
    }
    first = v3_normalize_or(first, v3(1, 0, 0));
    Vec3 u = v3_add_scaled(v3_scale(x, first.x), z, first.z), v = v3_add_scaled(v3_scale(z, first.x), x, -first.z);
    Vec3 middle = v3_add_scaled(c->position, supporting_normal(c, face), c->scale.y);
    for (uint32_t i = 0; i < COUNT_OF(t); i++) {
        float inverse = 1 / (1 + t[i] * t[i]);
        Vec3 along = v3_add_scaled(middle, u, (1 - t[i] * t[i]) * inverse), across = v3_scale(v, 2 * t[i] * inverse);
        corners[(CAP_CORNERS - i) % CAP_CORNERS].at = v3_sub(along, across);
        corners[i].at = v3_add(along, across);
    }
    corners[CAP_CORNERS / 2].at = v3_sub(middle, u);
    return CAP_CORNERS;
}

// The corners of the feature that supporting_face found. `other` may be NULL.
ALWAYS_INLINE uint32_t feature_corners(const Convex *c, uint32_t face, Vec3 direction, const Convex *other,
                                       ContactPoint *corners) {
    if (face == NO_INDEX) {
        Vec3 middle = v3_add(c->position, convex_rounding(c, direction)), half = v3_scale(c->axes.y, c->scale.y);
        corners[0].at = v3_sub(middle, half);
        corners[1].at = v3_add(middle, half);
        return c->scale.y == 0 ? 1 : 2;
    }
    if (c->curved) return cap_corners(c, face, direction, other, corners);
    const uint32_t *loop = c->core->loops + c->core->faces[face].first;
    uint32_t all = c->core->faces[face].count, stride = (all - 1) / CLIP_MAX_CORNERS + 1, count = 0;
    for (uint32_t i = 0; i < all; i += stride) corners[count++].at = convex_vertex(c, loop[i]);
    return count;
}

ALWAYS_INLINE ContactPoint point_between(ContactPoint from, ContactPoint to, float t) {
    return (ContactPoint){v3_lerp(from.at, to.at, t), from.separation + (to.separation - from.separation) * t};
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
        kept += points[i].separation <= margin;
    }
    manifold_set(manifold, normal, points,
                 kept > CONTACT_POINTS ? reduce_points(points, kept, normal, tolerance, true) : kept);
}

// A face of one shape, ready to clip the other as seen along the normal.
typedef struct ReferenceFace {
    ContactPoint corners[CLIP_MAX_CORNERS];
    uint32_t sides;
    Vec3 slope;   // dotted with an offset from the face, this gives a separation
    Vec3 winding; // an edge, crossed with this, points outward
    float border; // metres by which the face is widened
} ReferenceFace;

// The face looks along the unit `direction`.
ALWAYS_INLINE void reference_from_face(ReferenceFace *reference, const Convex *owner, uint32_t face,
                                       const Convex *other, Vec3 direction, float border) {
    const ContactPoint *c = reference->corners;
    uint32_t sides = reference->sides = feature_corners(owner, face, direction, other, reference->corners);
    // From the corners rather than the face's normal, since a mirror reverses the loop.
    Vec3 area = v3_cross(v3_sub(c[sides / 2].at, c[0].at), v3_sub(c[sides * 3 / 4].at, c[sides / 4].at));
    Vec3 normal = supporting_normal(owner, face);
    reference->slope = v3_scale(normal, 1 / v3_dot(normal, direction));
    reference->winding = v3_scale(direction, copysignf(1, v3_dot(area, normal)));
    reference->border = border;
}

// The side plane on the edge between two corners.
ALWAYS_INLINE Vec3 reference_side(const ReferenceFace *reference, uint32_t from, uint32_t to, float *offset) {
    Vec3 out = v3_cross(v3_sub(reference->corners[to].at, reference->corners[from].at), reference->winding);
    *offset = v3_dot(out, reference->corners[to].at) + reference->border * v3_length(out);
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

// Points on the incident shape, in one of the two buffers.
typedef struct Clipped {
    ContactPoint buffers[2][MAX_CANDIDATES], *points;
    uint32_t count;
} Clipped;

// Clips the feature of `other` that looks back along the unit `direction` by a face of `owner`, which looks along it.
static void clip_by_face(const Convex *owner, uint32_t face, const Convex *other, uint32_t other_face, Vec3 direction,
                         float border, Clipped *clipped) {
    ReferenceFace reference;
    reference_from_face(&reference, owner, face, other, direction, border);
    ContactPoint *from = clipped->buffers[0], *to = clipped->buffers[1];
    uint32_t count = feature_corners(other, other_face, v3_negate(direction), owner, from);
    for (uint32_t i = 0; i < count; i++)
        from[i].separation = v3_dot(v3_sub(from[i].at, reference.corners[0].at), reference.slope);
    if (other_face == NO_INDEX) {
        count = reference_clip_ends(&reference, from, count);
    } else {
        for (uint32_t i = 0, before = reference.sides - 1; i < reference.sides && count; before = i++) {
            float offset = 0;
            Vec3 out = reference_side(&reference, before, i, &offset);
            count = clip_polygon(from, count, out, offset, to);
            SWAP(ContactPoint *, from, to);
        }
    }
    clipped->points = from;
    clipped->count = count;
}

// The ends of the stretch along which two round shapes lie side by side, if they do.
static void clip_by_segment(const Convex *a, const Convex *b, Vec3 normal, Clipped *clipped) {
    ContactPoint *ends = clipped->points = clipped->buffers[0];
    Vec3 along = a->axes.y, line = v3_add(a->position, convex_rounding(a, normal));
    clipped->count = 0;
    if (a->scale.y == 0 || b->scale.y == 0 || v3_length_squared(v3_cross(along, b->axes.y)) > SEGMENTS_ALONGSIDE)
        return;
    feature_corners(b, NO_INDEX, v3_negate(normal), NULL, ends);
    ContactPoint from = ends[0], to = ends[1];
    float start = v3_dot(v3_sub(from.at, line), along), end = v3_dot(v3_sub(to.at, line), along), half = a->scale.y;
    if (min_f(start, end) >= half || max_f(start, end) <= -half || start == end) return;
    float radii = a->radius + b->radius + v3_max_component(a->semi_axes) + v3_max_component(b->semi_axes);
    for (uint32_t i = 0; i < 2; i++) {
        float at = clamp_f(i ? end : start, -half, half);
        ends[i].at = v3_lerp(from.at, to.at, (at - start) / (end - start));
        Vec3 offset = v3_sub(ends[i].at, v3_add_scaled(line, along, at));
        // To one side of the line where they meet, the surfaces curve apart.
        ends[i].separation = v3_dot(offset, normal) + v3_length_squared(v3_cross(offset, normal)) / (2 * radii);
    }
    clipped->count = 2;
}

// A bit for each vertex that reaches along a direction to within `band` of `height`. All, if there are many.
ALWAYS_INLINE uint32_t vertices_within(const Convex *c, Vec3 direction, float height, float band) {
    if (c->core->vertex_count > BLOCK || c->curved) return UINT32_MAX;
    return vertices_above(c->core, 0, convex_direction(c, direction), height - band - v3_dot(c->position, direction));
}

// Whether only a corner comes within the margin, or only two edges that cross at more than 30 degrees.
ALWAYS_INLINE bool meet_in_one_point(const Convex *a, const Convex *b, const PairAxis *axis, float band) {
    float level = v3_dot(axis->normal, axis->on_b);
    uint32_t near_a = vertices_within(a, axis->normal, level - axis->separation - a->radius, band);
    uint32_t near_b = vertices_within(b, v3_negate(axis->normal), -level - b->radius, band);
    uint32_t more_a = near_a & (near_a - 1), more_b = near_b & (near_b - 1);
    if (!more_a | !more_b) return true;
    if ((more_a & (more_a - 1)) | (more_b & (more_b - 1))) return false;
    Vec3 edge_a = v3_sub(convex_vertex(a, lowest_bit(near_a)), convex_vertex(a, lowest_bit(more_a)));
    Vec3 edge_b = v3_sub(convex_vertex(b, lowest_bit(near_b)), convex_vertex(b, lowest_bit(more_b)));
    return 4 * v3_length_squared(v3_cross(edge_a, edge_b)) > v3_length_squared(edge_a) * v3_length_squared(edge_b);
}

// A face is widened so that noise does not clip one that is flush with it. A triangle is not, as the tip of a thin
// one would grow far.
ALWAYS_INLINE float face_border(const Convex *c, uint32_t face, float tolerance) {
    return c->curved || c->core->faces[face].count > 3 ? tolerance : 0;
}

// The manifold along an axis whose separation is within the margin.
static void manifold_along_axis(const Convex *a, const Convex *b, const PairAxis *axis, float margin,
                                Manifold *manifold) {
    Vec3 normal = axis->normal, back = v3_negate(normal);
    ContactPoint closest = {axis->on_b, axis->separation};
    float tolerance = pair_tolerance(a, b);
    manifold_set(manifold, normal, &closest, 1);
    if (convex_is_sphere(a) || convex_is_sphere(b) ||
        meet_in_one_point(a, b, axis, margin - axis->separation + tolerance))
        return;

    Extreme face_a = supporting_face(a, normal), face_b = supporting_face(b, back);
    bool b_clips = face_b.height > face_a.height + CONTACT_TOLERANCE;
    Clipped clipped;
    if (face_a.index == NO_INDEX && face_b.index == NO_INDEX)
        clip_by_segment(a, b, normal, &clipped);
    else if (max_f(face_a.height, face_b.height) < CLIP_MIN_FACING)
        return;
    else if (b_clips)
        clip_by_face(b, face_b.index, a, face_a.index, back, face_border(b, face_b.index, tolerance), &clipped);
    else
        clip_by_face(a, face_a.index, b, face_b.index, normal, face_border(a, face_a.index, tolerance), &clipped);
    ContactPoint *points = clipped.points;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < clipped.count; i++) {
        points[i].separation = max_f(points[i].separation, axis->separation);
        points[i].at = v3_add_scaled(points[i].at, normal, b_clips ? points[i].separation : 0);
        least = min_f(least, points[i].separation);
    }
    if (least > min_f(axis->separation + tolerance, margin)) points[clipped.count++] = closest;
    manifold_from_points(manifold, normal, points, clipped.count, margin, tolerance);
}

// The points of b over one face of a, which is widened by `border`. They include b's lowest, if that is over it.
static void clip_to_face(const Convex *a, uint32_t face, const Convex *b, float border, Clipped *clipped) {
    Vec3 normal = convex_face_normal(a, face), back = v3_negate(normal);
    float tolerance = pair_tolerance(a, b);
    clip_by_face(a, face, b, supporting_face(b, back).index, normal, border + tolerance, clipped);
    if (convex_is_capsule(b)) return;
    ContactPoint lowest[2] = {{convex_farthest(b, back), 0}};
    lowest->separation =
        v3_dot(normal, v3_sub(lowest->at, convex_vertex(a, a->core->loops[a->core->faces[face].first])));
    for (uint32_t i = 0; i < clipped->count; i++)
        if (clipped->points[i].separation < lowest->separation + tolerance) return;
    ReferenceFace reference;
    reference_from_face(&reference, a, face, b, normal, border + tolerance);
    if (reference_clip_ends(&reference, lowest, 1)) clipped->points[clipped->count++] = lowest[0];
}

// It may have no points.
static void manifold_on_face(const Convex *a, uint32_t face, const Convex *b, float border, float margin,
                             Manifold *manifold) {
    Clipped clipped;
    clip_to_face(a, face, b, border, &clipped);
    manifold_from_points(manifold, convex_face_normal(a, face), clipped.points, clipped.count, margin,
                         pair_tolerance(a, b));
}

// The manifold of b against a whole plane. Gives the separation if it has no points.
static float manifold_on_plane(Vec3 normal, float offset, const Convex *b, float margin, Manifold *manifold) {
    Vec3 back = v3_negate(normal);
    float tolerance = CONTACT_TOLERANCE * b->inner;
    ContactPoint points[MAX_CANDIDATES];
    uint32_t count = 0;
    if (convex_is_polyhedron(b)) {
        Vec3 down = convex_direction(b, back);
        float level = v3_dot(b->position, normal) - offset - margin;
        for (uint32_t first = 0; first < b->core->vertex_count; first += BLOCK) {
            if (count > MAX_CANDIDATES - BLOCK) count = reduce_points(points, count, normal, tolerance, true);
            for (uint32_t bits = vertices_above(b->core, first, down, level); bits; bits &= bits - 1) {
                Vec3 at = convex_vertex(b, first + lowest_bit(bits));
                points[count++] = (ContactPoint){at, v3_dot(at, normal) - offset};
            }
        }
    } else {
        count = feature_corners(b, supporting_face(b, back).index, back, NULL, points);
        for (uint32_t i = 0; i < count; i++) points[i].separation = v3_dot(points[i].at, normal) - offset;
    }
    manifold_from_points(manifold, normal, points, count, margin, tolerance);
    manifold->seam = SEAM_NONE;
    return manifold->count ? 0 : -convex_reach(b, back) - offset;
}

ALWAYS_INLINE float manifold_of_one(Manifold *manifold, Vec3 normal, Vec3 at, float separation, float margin) {
    manifold->normal = normal;
    manifold->points[0] = at;
    manifold->separations[0] = separation;
    manifold->count = separation <= margin;
    return separation;
}

ALWAYS_INLINE float manifold_of_none(Manifold *manifold, float separation) {
    manifold->count = 0;
    return separation;
}

#endif
