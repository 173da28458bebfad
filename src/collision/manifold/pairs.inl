// One convex shape against another. Each function fills a manifold, and gives a lower bound on the separation if that
// has no points.
#ifndef COLLISION_MANIFOLD_PAIRS_INL
#define COLLISION_MANIFOLD_PAIRS_INL

#include "collision/manifold/boxes.inl"
#include "collision/manifold/seams.inl"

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
    bool middle_is_deeper =
        min_f(points[0].separation, points[1].separation) > min_f(points[2].separation + tolerance, margin);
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
    if (distance - radii > margin) return manifold_of_none(manifold, distance - radii);
    manifold->seam = SEAM_NONE;
    Vec3 normal = distance > AXIS_ACCURACY * radii ? v3_scale(between, 1 / distance)
                  : skew > FLT_EPSILON             ? v3_normalize(across)
                                                   : v3_perpendicular(a->half > 0 ? a->axis : b->axis);
    manifold_of_one(manifold, normal, v3_add_scaled(on_b, normal, -b->radius), distance - radii, margin);
    if ((skew < SEGMENTS_ALONGSIDE) & (min_f(a->half, b->half) > 0)) add_capsule_ends(a, b, margin, manifold);
    return 0;
}

ALWAYS_INLINE Capsule capsule_of_convex(const Convex *c) {
    return (Capsule){c->position, c->axes.y, c->scale.y, c->radius};
}

// `sphere_is_b` tells which way round the pair is. The cylinder's caps are circles.
static float collide_cylinder_sphere(const Convex *cylinder, const Convex *sphere, bool sphere_is_b, float margin,
                                     Manifold *manifold) {
    Vec3 offset = v3_sub(sphere->position, cylinder->position), axis = cylinder->axes.y;
    float along = v3_dot(offset, axis);
    Vec3 across = v3_add_scaled(offset, axis, -along), outward = v3_normalize_or(across, cylinder->axes.x);
    float past_cap = fabsf(along) - cylinder->scale.y, past_side = v3_length(across) - cylinder->semi_axes.x;
    Vec3 cap = v3_scale(axis, along < 0 ? -1.F : 1.F), normal = past_cap > past_side ? cap : outward;
    float distance = max_f(past_cap, past_side);
    if (past_cap > 0 && past_side > 0) {
        Vec3 from_rim = v3_add_scaled(v3_scale(cap, past_cap), outward, past_side);
        distance = v3_length(from_rim);
        normal = v3_normalize_or(from_rim, normal);
    }
    Vec3 at = v3_add_scaled(sphere->position, normal, sphere_is_b ? -sphere->radius : -distance);
    manifold->seam = SEAM_NONE;
    return manifold_of_one(manifold, sphere_is_b ? normal : v3_negate(normal), at, distance - sphere->radius, margin);
}

ALWAYS_INLINE bool is_round_cylinder(const Convex *c) {
    return convex_is_cylinder(c) && c->semi_axes.x == c->semi_axes.z;
}

// The pairs that have a quicker routine, and then any two convex shapes.
static float collide_convex(const Convex *a, const Convex *b, float margin, ManifoldHint *hint, Manifold *manifold) {
    if (convex_is_box(a)) {
        Vec3 normal;
        float offset = 0;
        if (convex_is_sphere(b)) return collide_box_sphere(a, b, true, margin, manifold);
        if (box_is_plane_to(a, b, &normal, &offset)) return manifold_on_plane(normal, offset, b, margin, manifold);
        if (convex_is_box(b)) return collide_boxes(a, b, margin, hint, manifold);
    } else if (convex_is_sphere(a) && convex_is_box(b)) {
        return collide_box_sphere(b, a, false, margin, manifold);
    } else if (convex_is_capsule(a) && convex_is_capsule(b)) {
        Capsule first = capsule_of_convex(a), second = capsule_of_convex(b);
        return collide_capsules(&first, &second, margin, manifold);
    } else if (is_round_cylinder(a) && convex_is_sphere(b)) {
        return collide_cylinder_sphere(a, b, true, margin, manifold);
    } else if (convex_is_sphere(a) && is_round_cylinder(b)) {
        return collide_cylinder_sphere(b, a, false, margin, manifold);
    }
    PairAxis axis = find_pair_axis(a, b, margin, hint);
    if (axis.separation > margin) return manifold_of_none(manifold, axis.separation);
    manifold_along_axis(a, b, &axis, margin, manifold);
    manifold->seam = seam_risk(a, b, manifold);
    return 0;
}

// Only as much of a rotation as a capsule needs.
ALWAYS_INLINE Capsule capsule_of_shape(PlacedShape placed, Vec3 centre) {
    Quat q = placed.transform->rotation;
    float scale = fabsf(placed.transform->scale.x);
    Vec3 axis = {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x)};
    return (Capsule){centre, axis, shape_half_length(placed.shape) * scale, placed.shape->size.x / 2 * scale};
}

ALWAYS_INLINE bool is_capsule(PlacedShape placed) {
    return (placed.shape->kind == THUD_SHAPE_SPHERE || placed.shape->kind == THUD_SHAPE_CAPSULE) &&
           scale_is_uniform(placed.transform->scale);
}

// `a` is convex or a plane, and `b` is convex.
ALWAYS_INLINE float collide_shapes(PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifold *manifold) {
    Vec3 offset = v3_sub(a.transform->position, b.transform->position);
    if (is_capsule(a) && is_capsule(b)) {
        Capsule first = capsule_of_shape(a, offset), second = capsule_of_shape(b, v3_splat(0));
        return collide_capsules(&first, &second, margin, manifold);
    }
    Convex first, second;
    convex_init(&second, b.shape, b.transform->scale, mat3_from_quat(b.transform->rotation), v3_splat(0));
    if (a.shape->kind == THUD_SHAPE_PLANE) {
        Vec3 normal = plane_normal(a.transform);
        return manifold_on_plane(normal, v3_dot(normal, offset), &second, margin, manifold);
    }
    convex_init(&first, a.shape, a.transform->scale, mat3_from_quat(a.transform->rotation), offset);
    return collide_convex(&first, &second, margin, hint, manifold);
}

#endif
