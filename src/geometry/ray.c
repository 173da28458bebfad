// Rays against each kind of shape. A ray is taken into the shape's own space without being normalised again, so that
// distances along it stay those of the world at any scale.
#include "geometry/hull.h"
#include "geometry/mesh_cast.h"
#include "geometry/precise.h"

// The stretch of a line that lies in a convex solid, and the normal where it enters.
typedef struct Chord {
    double entry, exit;
    Precise normal;
} Chord;

typedef struct OwnRay {
    Precise origin, direction;
} OwnRay;

static const Chord WHOLE_LINE = {-DBL_MAX, DBL_MAX, {0, 0, 0}}, NO_CHORD = {DBL_MAX, -DBL_MAX, {0, 0, 0}};

static Vec3 direction_back(const Transform *place, Vec3 direction) {
    return v3_div(quat_unrotate(place->rotation, direction), place->scale);
}

static inline void clip_chord(Chord *chord, const OwnRay *ray, Precise normal, double offset) {
    double height = p3_dot(normal, ray->origin) - offset, rate = p3_dot(normal, ray->direction);
    if (rate == 0) {
        if (height > 0) *chord = NO_CHORD;
        return;
    }
    double crossing = -height / rate;
    if (rate < 0 && crossing > chord->entry) chord->entry = crossing, chord->normal = normal;
    if (rate > 0 && crossing < chord->exit) chord->exit = crossing;
}

static Chord pass_box(const OwnRay *ray, Vec3 size) {
    Chord chord = WHOLE_LINE;
    for (int side = -1; side <= 1; side += 2) {
        clip_chord(&chord, ray, (Precise){side, 0, 0}, (double)size.x / 2);
        clip_chord(&chord, ray, (Precise){0, side, 0}, (double)size.y / 2);
        clip_chord(&chord, ray, (Precise){0, 0, side}, (double)size.z / 2);
    }
    return chord;
}

static Chord pass_hull(const OwnRay *ray, const Hull *hull) {
    Chord chord = WHOLE_LINE;
    for (uint32_t i = 0; i < hull->face_count && chord.entry <= chord.exit; i++)
        clip_chord(&chord, ray, p3_of(hull->faces[i].normal), (double)hull->faces[i].offset);
    return chord;
}

// Measured from the line's nearest point to the centre, which loses nothing when the origin is far away.
static Chord pass_ball(Precise origin, Precise direction, double radius) {
    double square = p3_square(direction);
    if (square == 0) return p3_square(origin) <= radius * radius ? WHOLE_LINE : NO_CHORD;
    double middle = -p3_dot(origin, direction) / square;
    double spare = radius * radius - p3_square(p3_add_scaled(origin, direction, middle));
    if (spare < 0) return NO_CHORD;
    double half = sqrt(spare / square);
    return (Chord){middle - half, middle + half, p3_add_scaled(origin, direction, middle - half)};
}

static Chord pass_capsule(const OwnRay *ray, double radius, double half_length) {
    Precise o = ray->origin, d = ray->direction;
    Chord whole = pass_ball((Precise){o.x, 0, o.z}, (Precise){d.x, 0, d.z}, radius);
    if (whole.entry > whole.exit) return NO_CHORD;
    clip_chord(&whole, ray, (Precise){0, 1, 0}, half_length);
    clip_chord(&whole, ray, (Precise){0, -1, 0}, half_length);
    if (whole.entry > whole.exit) whole = NO_CHORD;
    for (int end = -1; end <= 1; end += 2) {
        Chord ball = pass_ball((Precise){o.x, o.y - end * half_length, o.z}, d, radius);
        if (ball.entry < whole.entry) whole.entry = ball.entry, whole.normal = ball.normal;
        if (ball.exit > whole.exit) whole.exit = ball.exit;
    }
    return whole;
}

static Chord pass_solid(const Shape *shape, const OwnRay *ray) {
    Chord chord = WHOLE_LINE;
    switch (shape->kind) {
    case THUD_SHAPE_SPHERE:
        return pass_ball(ray->origin, ray->direction, (double)shape->size.x / 2);
    case THUD_SHAPE_CAPSULE:
        return pass_capsule(ray, (double)shape->size.x / 2, (double)shape_half_length(shape));
    case THUD_SHAPE_BOX:
        return pass_box(ray, shape->size);
    case THUD_SHAPE_HULL:
        return pass_hull(ray, shape_hull(shape));
    default:
        clip_chord(&chord, ray, (Precise){0, 1, 0}, 0);
        return chord;
    }
}

// A ray that starts on the surface and leaves it has hit nothing.
static bool ray_at_solid(const Shape *shape, const Transform *place, const thud_ray *ray, uint32_t feature, Hit *hit) {
    OwnRay own = {p3_of(transform_point_back(place, ray->origin)), p3_of(direction_back(place, ray->direction))};
    Chord chord = pass_solid(shape, &own);
    if (chord.entry > chord.exit || chord.exit <= 0 || chord.entry > (double)min_f(ray->length, FLT_MAX)) return false;
    if (chord.entry < 0) {
        *hit = (Hit){ray->origin, v3_negate(ray->direction), 0, feature, true, v3_all(0)};
        return true;
    }
    Vec3 point = p3_rounded(p3_add_scaled(p3_of(ray->origin), p3_of(ray->direction), chord.entry));
    *hit = (Hit){point,    transform_normal(place, p3_rounded(chord.normal)), fabsf((float)chord.entry), feature, false,
                 v3_all(0)};
    return true;
}

static void ray_at_parts(Placed target, const thud_ray *ray, HitVisitor visit, void *context) {
    const Compound *compound = shape_compound(target.shape);
    Vec3 origin = transform_point_back(target.place, ray->origin), along = direction_back(target.place, ray->direction);
    float rounding = 16 * FLT_EPSILON * (v3_largest(v3_abs(origin)) + v3_largest(target.shape->size));
    for (uint32_t i = 0; i < compound->count; i++) {
        // The line misses a box if they lie apart across the line and one of the axes.
        Vec3 across = v3_abs(v3_cross(v3_sub(aabb_centre(compound->boxes[i]), origin), along));
        Vec3 h = v3_add(aabb_half(compound->boxes[i]), v3_all(rounding)), a = v3_abs(along);
        if (across.x > h.y * a.z + h.z * a.y || across.y > h.z * a.x + h.x * a.z || across.z > h.x * a.y + h.y * a.x)
            continue;
        Transform part = part_transform(&compound->parts[i], target.place);
        Hit hit;
        if (ray_at_solid(&compound->parts[i].shape, &part, ray, i, &hit)) visit(context, &hit);
    }
}

static void keep_nearest_part(void *context, const Hit *hit) {
    Hit *nearest = context;
    if (hit->distance < nearest->distance) *nearest = *hit;
}

ALWAYS_INLINE void ray_in_mesh(const Transform *place, const thud_ray *ray, MeshRay *own) {
    own->start = 0, own->end = ray->length, own->any = false;
    if (transform_only_moves(place))
        own->origin = v3_sub(ray->origin, place->position), own->direction = ray->direction;
    else
        own->origin = transform_point_back(place, ray->origin), own->direction = direction_back(place, ray->direction);
}

// The distance is found again from the plane, in doubles, as a huge triangle blurs the first one.
ALWAYS_INLINE void hit_from_crossing(const Transform *place, const thud_ray *ray, const MeshRay *own,
                                     const MeshCrossing *crossing, Hit *hit) {
    Precise area = p3_area(crossing->corners);
    double rate = p3_dot(area, p3_of(own->direction)), square = p3_square(area);
    float distance = crossing->distance;
    if (rate * rate > 1e-8 * square * (double)v3_square(own->direction))
        distance = (float)(p3_dot(area, p3_sub(p3_of(crossing->corners[0]), p3_of(own->origin))) / rate);
    hit->distance = min_f(max_f(distance, 0), ray->length);
    hit->point = v3_add_scaled(ray->origin, ray->direction, hit->distance);
    hit->normal = p3_rounded(p3_scale(area, copysign(1 / sqrt(square), -rate)));
    Vec3 weights = v3_abs(crossing->weights);
    hit->shares = v3_scale(weights, copysignf(1, (float)-rate) / (weights.x + weights.y + weights.z + FLT_MIN));
    hit->feature = crossing->id, hit->started_inside = false;
    if (!transform_only_moves(place)) hit->normal = transform_normal(place, hit->normal);
}

static bool ray_at_solids(Placed target, const thud_ray *ray, Hit *hit) {
    Hit nearest = {.distance = INFINITY};
    shape_ray_all(THUD_SIMD_SCALAR, target, ray, keep_nearest_part, &nearest);
    if (nearest.distance == INFINITY) return false;
    if (hit) *hit = nearest;
    return true;
}

bool shape_first_hit(thud_simd simd, Placed target, const thud_ray *ray, Hit *hit) {
    if (!shape_has_triangles(target.shape)) return ray_at_solids(target, ray, hit);
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.place, ray, &own);
    own.any = !hit;
    if (!DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) return false;
    if (hit) hit_from_crossing(target.place, ray, &own, &crossing, hit);
    return true;
}

// Each search starts just past the last surface: further than rounding can set two triangles of it apart.
static void ray_through_mesh(thud_simd simd, Placed target, const thud_ray *ray, HitVisitor visit, void *context) {
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.place, ray, &own);
    while (DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) {
        Hit hit;
        hit_from_crossing(target.place, ray, &own, &crossing, &hit);
        visit(context, &hit);
        Vec3 size = v3_abs(own.origin);
        for (int k = 0; k < 3; k++) size = v3_max(size, v3_abs(crossing.corners[k]));
        Precise face = p3_unit(p3_area(crossing.corners));
        float steepness = max_f(fabsf((float)p3_dot(face, p3_of(own.direction))), 0.01F * v3_length(own.direction));
        own.start = crossing.distance * (1 + 8 * FLT_EPSILON) + 16 * FLT_EPSILON * v3_largest(size) / steepness;
    }
}

void shape_ray_all(thud_simd simd, Placed target, const thud_ray *ray, HitVisitor visit, void *context) {
    Hit hit;
    if (shape_has_triangles(target.shape))
        ray_through_mesh(simd, target, ray, visit, context);
    else if (target.shape->kind == THUD_SHAPE_COMPOUND)
        ray_at_parts(target, ray, visit, context);
    else if (ray_at_solid(target.shape, target.place, ray, NO_INDEX, &hit))
        visit(context, &hit);
}
