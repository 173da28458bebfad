// One convex shape against another. Each function fills a manifold, and gives a lower bound on the gap if that has
// no points.
#ifndef COLLISION_MANIFOLD_PAIRS_INL
#define COLLISION_MANIFOLD_PAIRS_INL

#include "collision/manifold/clip.inl"

// The square of the sine of the widest angle, 6 degrees, at which capsules lie along each other on two points.
#define CAPSULES_ALONGSIDE 0.011F
// The cosine of the widest angle, 2.5 degrees, at which faces of boxes meet with no search for crossing edges.
#define BOXES_FACE_TO_FACE 0.999F
// Of the thinner box's inner radius: b's face is the axis only if it is better than a's by this much.
#define OWN_FACE_PREFERENCE 0.004F
// The cosine of the widest angle, a quarter of a degree, at which a normal is no different from a face's.
#define ALREADY_UPRIGHT 0.99999F

ALWAYS_INLINE float manifold_of_one(Manifold *manifold, Vec3 normal, Vec3 at, float gap, float margin) {
    manifold->normal = normal;
    manifold->points[0] = at;
    manifold->separations[0] = gap;
    manifold->count = gap <= margin;
    return gap;
}

// Spheres and capsules, as the line from centre - axis * half to centre + axis * half.
typedef struct Capsule {
    Vec3 centre, axis;
    float half, radius;
} Capsule;

// Adds the ends of the stretch along which two capsules lie side by side.
static void add_capsule_ends(const Capsule *a, const Capsule *b, float margin, Manifold *manifold) {
    float cosine = v3_dot(a->axis, b->axis), middle = v3_dot(v3_sub(a->centre, b->centre), a->axis) / cosine;
    float reach = a->half / fabsf(cosine), tolerance = CONTACT_TOLERANCE * min_f(a->radius, b->radius);
    float ends[] = {max_f(middle - reach, -b->half), min_f(middle + reach, b->half)};
    if (ends[1] - ends[0] < 100 * tolerance) return;
    ContactPoint points[3] = {[2] = {manifold->points[0], manifold->separations[0]}};
    for (uint32_t i = 0; i < 2; i++) {
        Vec3 on_b = v3_add_scaled(b->centre, b->axis, ends[i]), offset = v3_sub(on_b, a->centre);
        float distance = v3_length(v3_add_scaled(offset, a->axis, -v3_dot(offset, a->axis)));
        points[i] = (ContactPoint){v3_add_scaled(on_b, manifold->normal, -b->radius), distance - a->radius - b->radius};
    }
    bool middle_is_deeper = min_f(points[0].gap, points[1].gap) > min_f(points[2].gap + tolerance, margin);
    manifold_from_points(manifold, manifold->normal, points, middle_is_deeper ? 3 : 2, margin, tolerance);
}

ALWAYS_INLINE float collide_capsules(const Capsule *a, const Capsule *b, float margin, Manifold *manifold) {
    Vec3 offset = v3_sub(b->centre, a->centre), across = v3_cross(a->axis, b->axis);
    float cosine = v3_dot(a->axis, b->axis), along_a = v3_dot(offset, a->axis), along_b = v3_dot(offset, b->axis);
    float skew = v3_length_squared(across);
    float s = clamp_f((along_a - cosine * along_b) / max_f(skew, FLT_EPSILON), -a->half, a->half);
    float t = clamp_f(s * cosine - along_b, -b->half, b->half);
    s = clamp_f(t * cosine + along_a, -a->half, a->half);
    Vec3 on_b = v3_add_scaled(b->centre, b->axis, t), between = v3_sub(on_b, v3_add_scaled(a->centre, a->axis, s));
    float distance = v3_length(between), radii = a->radius + b->radius;
    if (distance - radii > margin) {
        manifold->count = 0;
        return distance - radii;
    }
    Vec3 normal = distance > AXIS_ACCURACY * radii ? v3_scale(between, 1 / distance)
                  : skew > FLT_EPSILON             ? v3_normalize(across)
                                                   : v3_perpendicular(a->half > 0 ? a->axis : b->axis);
    manifold_of_one(manifold, normal, v3_add_scaled(on_b, normal, -b->radius), distance - radii, margin);
    if ((skew < CAPSULES_ALONGSIDE) & (min_f(a->half, b->half) > 0)) add_capsule_ends(a, b, margin, manifold);
    return 0;
}

ALWAYS_INLINE uint32_t largest_axis(Vec3 v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; }
ALWAYS_INLINE Vec3 mat3_column(const Mat3 *m, uint32_t k) { return k == 0 ? m->x : k == 1 ? m->y : m->z; }
ALWAYS_INLINE Vec3 axes_upward(const Mat3 *m) { return v3(m->x.y, m->y.y, m->z.y); }

// The face of a box along one of its axes, on the side that a point of its own space is on.
ALWAYS_INLINE Vec3 box_face_toward(const Convex *box, uint32_t axis, Vec3 local) {
    return v3_scale(mat3_column(&box->axes, axis), v3_axis(local, axis) < 0 ? -1.F : 1.F);
}

// Whether b, not yet stopped by the rim of a's top face, is level with that face and should slide onto it.
ALWAYS_INLINE bool slides_onto_top(const Convex *b, float gap, float gap_over_top) {
    return fabsf(gap_over_top) < solid_graze(b) && (gap > 0 || !solid_is_round(b));
}

ALWAYS_INLINE float collide_box_sphere(const Convex *box, const Convex *ball, bool ball_is_b, float margin,
                                       Manifold *manifold) {
    Vec3 local = mat3_apply_transposed(&box->axes, v3_sub(ball->position, box->position));
    Vec3 beyond = v3_sub(v3_abs(local), box->scale), outside = v3_max(beyond, v3_splat(0));
    float distance = v3_length(outside);
    if (distance - ball->radius > margin) {
        manifold->count = 0;
        return distance - ball->radius;
    }
    Vec3 normal;
    if (distance > AXIS_ACCURACY * ball->radius) {
        normal = mat3_apply(&box->axes, v3_scale(v3_mul(outside, scale_signs(local)), 1 / distance));
        uint32_t top = largest_axis(v3_abs(axes_upward(&box->axes)));
        float over = v3_axis(beyond, top), gap = distance - ball->radius;
        if (ball_is_b && distance > over + CONTACT_TOLERANCE * GRAZE_DEPTH) {
            float give = rim_give(solid_graze(ball), over - ball->radius);
            if (slides_onto_top(ball, gap + give, over - ball->radius)) {
                manifold->count = 0;
                return max_f(gap, 0);
            }
            distance += give;
        }
    } else {
        normal = box_face_toward(box, largest_axis(beyond), local);
        distance = v3_max_component(beyond);
    }
    Vec3 at = v3_add_scaled(ball->position, normal, ball_is_b ? -ball->radius : -distance);
    return manifold_of_one(manifold, ball_is_b ? normal : v3_negate(normal), at, distance - ball->radius, margin);
}

static float collide_solids(const Convex *a, const Convex *b, float margin, ManifoldHint *hint, Manifold *manifold) {
    PairAxis axis = find_pair_axis(a, b, margin, hint);
    if (axis.gap > margin) {
        manifold->count = 0;
        return axis.gap;
    }
    if (!solid_is_round(a) && b->centre.y > a->centre.y) {
        uint32_t top = convex_face_along(a, v3(0, 1, 0)).index;
        Vec3 up = convex_face_normal(a, top);
        if (v3_dot(up, axis.normal) < ALREADY_UPRIGHT) {
            float level = v3_dot(up, convex_vertex(a, a->core->loops[a->core->faces[top].first]));
            float over = -convex_reach(b, v3_negate(up)) - level;
            float give = solid_is_round(b) ? rim_give(solid_graze(b), over) : 0;
            // This also mends an axis through a's side that was kept from before b slid onto it.
            if (slides_onto_top(b, axis.gap + give, over)) {
                manifold_on_face(a, top, b, margin, manifold);
                return max_f(axis.gap, 0);
            }
            axis.gap += give;
        }
    }
    manifold_along_axis(a, b, &axis, margin, manifold);
    return 0;
}

// One box as another sees it.
typedef struct BoxView {
    Vec3 centre;
    Mat3 halves; // from the centre to three faces
    Vec3 gaps;   // along the seer's axes
} BoxView;

ALWAYS_INLINE BoxView box_view(const Convex *seer, const Convex *seen, const Mat3 *turn) {
    BoxView view = {
        mat3_apply_transposed(&seer->axes, v3_sub(seen->position, seer->position)),
        {v3_scale(turn->x, seen->scale.x), v3_scale(turn->y, seen->scale.y), v3_scale(turn->z, seen->scale.z)},
        seer->scale};
    Vec3 reach = v3_add(v3_add(v3_abs(view.halves.x), v3_abs(view.halves.y)), v3_abs(view.halves.z));
    view.gaps = v3_sub(v3_sub(v3_abs(view.centre), seer->scale), reach);
    return view;
}

// Clips the seen box's nearest face by the seer's face on one axis. Gives false if edges may cross instead.
ALWAYS_INLINE bool box_face_manifold(const Convex *seer, const Convex *seen, const BoxView *view, uint32_t axis,
                                     float margin, Manifold *manifold) {
    float side = v3_axis(view->centre, axis) < 0 ? -1.F : 1.F,
          tolerance = CONTACT_TOLERANCE * min_f(seer->inner, seen->inner);
    Vec3 normal = v3_scale(v3(axis == 0, axis == 1, axis == 2), side);
    Vec3 rises = mat3_apply_transposed(&view->halves, normal), facings = v3_div(v3_abs(rises), seen->scale);
    uint32_t k = largest_axis(facings);
    Vec3 down[3], lowest = view->centre;
    for (uint32_t i = 0; i < 3; i++) {
        down[i] = v3_scale(mat3_column(&view->halves, i), v3_axis(rises, i) > 0 ? -1.F : 1.F);
        lowest = v3_add(lowest, down[i]);
    }
    Vec3 limits = v3_add(v3_add(seer->scale, v3_splat(tolerance)), v3_scale(v3_abs(normal), FLT_MAX / 2));
    // The face is the way out if the lowest corner is further in from its rim than deep.
    float rim = v3_max_component(v3_sub(v3_abs(lowest), limits));
    if (v3_max_component(facings) < BOXES_FACE_TO_FACE && rim > min_f(v3_axis(view->gaps, axis), 0)) return false;

    Vec3 middle = v3_add(view->centre, down[k]), u = down[(k + 1) % 3], v = down[(k + 2) % 3];
    ContactPoint buffers[2][MAX_CANDIDATES], *points = buffers[0];
    points[0].at = v3_add(v3_add(middle, u), v);
    points[1].at = v3_add(v3_sub(middle, u), v);
    points[2].at = v3_sub(v3_sub(middle, u), v);
    points[3].at = v3_sub(v3_add(middle, u), v);
    for (uint32_t i = 0; i < 4; i++) points[i].gap = v3_dot(points[i].at, normal) - v3_axis(seer->scale, axis);
    Vec3 spread = v3_add(v3_abs(u), v3_abs(v));
    uint32_t count = 4;
    for (uint32_t i = 0; i < 4 && count; i++) {
        uint32_t across = (axis + 1 + i / 2) % 3;
        Vec3 out = v3_scale(v3(across == 0, across == 1, across == 2), i % 2 ? -1.F : 1.F);
        if (v3_dot(middle, out) + v3_axis(spread, across) <= v3_axis(limits, across)) continue;
        ContactPoint *to = points == buffers[0] ? buffers[1] : buffers[0];
        count = clip_polygon(points, count, out, v3_axis(limits, across), to);
        points = to;
    }
    manifold_from_points(manifold, normal, points, count, margin, tolerance);
    manifold->normal = mat3_apply(&seer->axes, normal);
    for (uint32_t i = 0; i < manifold->count; i++)
        manifold->points[i] = v3_add(seer->position, mat3_apply(&seer->axes, manifold->points[i]));
    return true;
}

// The six faces settle stacks and most other pairs. Crossing edges are left to the general search and its hint.
static float collide_boxes(const Convex *a, const Convex *b, float margin, ManifoldHint *hint, Manifold *manifold) {
    Mat3 turn = {mat3_apply_transposed(&a->axes, b->axes.x), mat3_apply_transposed(&a->axes, b->axes.y),
                 mat3_apply_transposed(&a->axes, b->axes.z)};
    Mat3 turn_back = {{turn.x.x, turn.y.x, turn.z.x}, {turn.x.y, turn.y.y, turn.z.y}, {turn.x.z, turn.y.z, turn.z.z}};
    BoxView from_a = box_view(a, b, &turn), from_b = box_view(b, a, &turn_back);
    float gap_a = v3_max_component(from_a.gaps), gap_b = v3_max_component(from_b.gaps), gap = max_f(gap_a, gap_b);
    if (gap > margin) {
        manifold->count = 0;
        return gap;
    }

    uint32_t top = largest_axis(v3_abs(axes_upward(&a->axes)));
    bool slides = slides_onto_top(b, gap, v3_axis(from_a.gaps, top));
    bool b_clips = !slides && gap_b > gap_a + OWN_FACE_PREFERENCE * min_f(a->inner, b->inner);
    const BoxView *view = b_clips ? &from_b : &from_a;
    if (!box_face_manifold(b_clips ? b : a, b_clips ? a : b, view, slides ? top : largest_axis(view->gaps), margin,
                           manifold) ||
        (!manifold->count && !slides))
        return collide_solids(a, b, margin, hint, manifold);
    if (b_clips) manifold_flip(manifold);
    return max_f(gap, 0);
}

// Gives true, and the plane, if b is well within the rim of the box's nearest face, as on most floors.
ALWAYS_INLINE bool box_is_plane_to(const Convex *box, const Convex *b, Vec3 *normal, float *offset) {
    if (box->outer < 2 * b->outer) return false;
    Vec3 local = mat3_apply_transposed(&box->axes, v3_sub(b->centre, box->position));
    Vec3 beyond = v3_sub(v3_abs(local), box->scale);
    uint32_t axis = largest_axis(beyond);
    float rim = max_f(v3_axis(beyond, (axis + 1) % 3), v3_axis(beyond, (axis + 2) % 3));
    if (rim + b->outer > min_f(v3_axis(beyond, axis) - b->outer, 0)) return false;
    *normal = box_face_toward(box, axis, local);
    *offset = v3_dot(*normal, box->position) + v3_axis(box->scale, axis);
    return true;
}

// Only as much of a rotation as a capsule needs.
ALWAYS_INLINE Capsule capsule_from(PlacedShape placed, Vec3 centre) {
    Quat q = placed.transform->rotation;
    float scale = fabsf(placed.transform->scale.x);
    Vec3 axis = {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x)};
    return (Capsule){centre, axis, (placed.shape->size.y - placed.shape->size.x) / 2 * scale,
                     placed.shape->size.x / 2 * scale};
}

ALWAYS_INLINE bool is_capsule(PlacedShape placed) {
    return (placed.shape->kind == THUD_SHAPE_SPHERE || placed.shape->kind == THUD_SHAPE_CAPSULE) &&
           scale_is_uniform(placed.transform->scale);
}

// `a` is convex or a plane.
ALWAYS_INLINE float collide_convex(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifold *manifold) {
    Vec3 offset = v3_sub(a.transform->position, b.transform->position), normal;
    if (is_capsule(a) && is_capsule(b)) {
        Capsule capsule_a = capsule_from(a, offset), capsule_b = capsule_from(b, v3_splat(0));
        return collide_capsules(&capsule_a, &capsule_b, margin, manifold);
    }
    Convex solid_a, solid_b;
    convex_init(&solid_b, b.shape, b.transform->scale, mat3_from_quat(b.transform->rotation), v3_splat(0));
    if (a.shape->kind == THUD_SHAPE_PLANE) {
        normal = plane_normal(a.transform);
        return manifold_on_plane(normal, v3_dot(normal, offset), &solid_b, margin, manifold);
    }
    convex_init(&solid_a, a.shape, a.transform->scale, mat3_from_quat(a.transform->rotation), offset);
    bool a_is_box = a.shape->kind == THUD_SHAPE_BOX, b_is_box = b.shape->kind == THUD_SHAPE_BOX;
    if (a_is_box && solid_is_ball(&solid_b) && !solid_b.curved)
        return collide_box_sphere(&solid_a, &solid_b, true, margin, manifold);
    if (b_is_box && solid_is_ball(&solid_a) && !solid_a.curved)
        return collide_box_sphere(&solid_b, &solid_a, false, margin, manifold);
    float level = 0;
    if (a_is_box && box_is_plane_to(&solid_a, &solid_b, &normal, &level))
        return manifold_on_plane(normal, level, &solid_b, margin, manifold);
    if (a_is_box && b_is_box) return collide_boxes(&solid_a, &solid_b, margin, hint, manifold);
    return collide_solids(&solid_a, &solid_b, margin, hint, manifold);
}

#endif
