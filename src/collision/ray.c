// Rays against each kind of shape. A ray is taken into the shape's own space without being normalised again, so that
// distances along it stay those of the world at any scale.
#include "collision/mesh_cast.h"
#include "math/double_vector.h"
#include "shapes/hull/hull.h"

// The stretch of a line that lies in a convex solid, and the normal where it enters.
typedef struct Chord {
    double entry, exit;
    DVec3 normal;
} Chord;

typedef struct OwnRay {
    DVec3 origin, direction;
} OwnRay;

static const Chord WHOLE_LINE = {-DBL_MAX, DBL_MAX, {0, 0, 0}}, NO_CHORD = {DBL_MAX, -DBL_MAX, {0, 0, 0}};

static Vec3 direction_back(const Transform *place, Vec3 direction) {
    return v3_div(quat_unrotate(place->rotation, direction), place->scale);
}

static inline void clip_chord(Chord *chord, const OwnRay *ray, DVec3 normal, double offset) {
    double height = d3_dot(normal, ray->origin) - offset, rate = d3_dot(normal, ray->direction);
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
        clip_chord(&chord, ray, (DVec3){side, 0, 0}, (double)size.x / 2);
        clip_chord(&chord, ray, (DVec3){0, side, 0}, (double)size.y / 2);
        clip_chord(&chord, ray, (DVec3){0, 0, side}, (double)size.z / 2);
    }
    return chord;
}

static Chord pass_hull(const OwnRay *ray, const Hull *hull) {
    Chord chord = WHOLE_LINE;
    for (uint32_t i = 0; i < hull->face_count && chord.entry <= chord.exit; i++)
        clip_chord(&chord, ray, d3_of(hull->faces[i].normal), (double)hull->faces[i].offset);
    return chord;
}

// Measured from the line's nearest point to the centre, which loses nothing when the origin is far away.
static Chord pass_ball(DVec3 origin, DVec3 direction, double radius) {
    double square = d3_length_squared(direction);
    if (square == 0) return d3_length_squared(origin) <= radius * radius ? WHOLE_LINE : NO_CHORD;
    double middle = -d3_dot(origin, direction) / square;
    double spare = radius * radius - d3_length_squared(d3_add_scaled(origin, direction, middle));
    if (spare < 0) return NO_CHORD;
    double half = sqrt(spare / square);
    return (Chord){middle - half, middle + half, d3_add_scaled(origin, direction, middle - half)};
}

static Chord pass_capsule(const OwnRay *ray, double radius, double half_length) {
    DVec3 o = ray->origin, d = ray->direction;
    Chord whole = pass_ball((DVec3){o.x, 0, o.z}, (DVec3){d.x, 0, d.z}, radius);
    if (whole.entry > whole.exit) return NO_CHORD;
    clip_chord(&whole, ray, (DVec3){0, 1, 0}, half_length);
    clip_chord(&whole, ray, (DVec3){0, -1, 0}, half_length);
    if (whole.entry > whole.exit) whole = NO_CHORD;
    for (int end = -1; end <= 1; end += 2) {
        Chord ball = pass_ball((DVec3){o.x, o.y - end * half_length, o.z}, d, radius);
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
        clip_chord(&chord, ray, (DVec3){0, 1, 0}, 0);
        return chord;
    }
}

// A ray that starts on the surface and leaves it has hit nothing.
static bool ray_at_solid(const Shape *shape, const Transform *place, const thud_ray *ray, uint32_t feature, Hit *hit) {
    OwnRay own = {d3_of(inverse_transform_point(place, ray->origin)), d3_of(direction_back(place, ray->direction))};
    Chord chord = pass_solid(shape, &own);
    if (chord.entry > chord.exit || chord.exit <= 0 || chord.entry > (double)min_f(ray->length, FLT_MAX)) return false;
    if (chord.entry < 0) {
        *hit = (Hit){ray->origin, v3_negate(ray->direction), 0, feature, true, v3_splat(0)};
        return true;
    }
    Vec3 point = d3_rounded(d3_add_scaled(d3_of(ray->origin), d3_of(ray->direction), chord.entry));
    *hit =
        (Hit){point,      transform_normal(place, d3_rounded(chord.normal)), fabsf((float)chord.entry), feature, false,
              v3_splat(0)};
    return true;
}

static void ray_at_parts(PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    const Compound *compound = shape_compound(target.shape);
    Vec3 origin = inverse_transform_point(target.transform, ray->origin),
         along = direction_back(target.transform, ray->direction);
    float rounding = 16 * FLT_EPSILON * (v3_max_component(v3_abs(origin)) + v3_max_component(target.shape->size));
    for (uint32_t i = 0; i < compound->count; i++) {
        // The line misses a box if they lie apart across the line and one of the axes.
        Vec3 across = v3_abs(v3_cross(v3_sub(aabb_centre(compound->boxes[i]), origin), along));
        Vec3 h = v3_add(aabb_half(compound->boxes[i]), v3_splat(rounding)), a = v3_abs(along);
        if (across.x > h.y * a.z + h.z * a.y || across.y > h.z * a.x + h.x * a.z || across.z > h.x * a.y + h.y * a.x)
            continue;
        Transform part = part_transform(&compound->parts[i], target.transform);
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
    if (transform_is_translation(place))
        own->origin = v3_sub(ray->origin, place->position), own->direction = ray->direction;
    else
        own->origin = inverse_transform_point(place, ray->origin),
        own->direction = direction_back(place, ray->direction);
}

// The distance is found again from the plane, in doubles, as a huge triangle blurs the first one.
ALWAYS_INLINE void hit_from_crossing(const Transform *place, const thud_ray *ray, const MeshRay *own,
                                     const MeshCrossing *crossing, Hit *hit) {
    DVec3 area = d3_area(crossing->corners);
    double rate = d3_dot(area, d3_of(own->direction)), square = d3_length_squared(area);
    float distance = crossing->distance;
    if (rate * rate > 1e-8 * square * (double)v3_length_squared(own->direction))
        distance = (float)(d3_dot(area, d3_sub(d3_of(crossing->corners[0]), d3_of(own->origin))) / rate);
    hit->distance = min_f(max_f(distance, 0), ray->length);
    hit->point = v3_add_scaled(ray->origin, ray->direction, hit->distance);
    hit->normal = d3_rounded(d3_scale(area, copysign(1 / sqrt(square), -rate)));
    Vec3 weights = v3_abs(crossing->weights);
    hit->barycentric = v3_scale(weights, copysignf(1, (float)-rate) / (weights.x + weights.y + weights.z + FLT_MIN));
    hit->feature = crossing->id, hit->started_inside = false;
    if (!transform_is_translation(place)) hit->normal = transform_normal(place, hit->normal);
}

static bool ray_at_solids(PlacedShape target, const thud_ray *ray, Hit *hit) {
    Hit nearest = {.distance = INFINITY};
    shape_ray_all(THUD_SIMD_SCALAR, target, ray, keep_nearest_part, &nearest);
    if (nearest.distance == INFINITY) return false;
    if (hit) *hit = nearest;
    return true;
}

bool shape_first_hit(thud_simd simd, PlacedShape target, const thud_ray *ray, Hit *hit) {
    if (!shape_has_triangles(target.shape)) return ray_at_solids(target, ray, hit);
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.transform, ray, &own);
    own.any = !hit;
    if (!DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) return false;
    if (hit) hit_from_crossing(target.transform, ray, &own, &crossing, hit);
    return true;
}

// Each search starts just past the last surface: further than rounding can set two triangles of it apart.
static void ray_through_mesh(thud_simd simd, PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    MeshRay own;
    MeshCrossing crossing;
    ray_in_mesh(target.transform, ray, &own);
    while (DISPATCH(simd, mesh_ray)(shape_mesh(target.shape), &own, &crossing)) {
        Hit hit;
        hit_from_crossing(target.transform, ray, &own, &crossing, &hit);
        visit(context, &hit);
        Vec3 size = v3_abs(own.origin);
        for (int k = 0; k < 3; k++) size = v3_max(size, v3_abs(crossing.corners[k]));
        DVec3 face = d3_normalize(d3_area(crossing.corners));
        float steepness = max_f(fabsf((float)d3_dot(face, d3_of(own.direction))), 0.01F * v3_length(own.direction));
        own.start = crossing.distance * (1 + 8 * FLT_EPSILON) + 16 * FLT_EPSILON * v3_max_component(size) / steepness;
    }
}

void shape_ray_all(thud_simd simd, PlacedShape target, const thud_ray *ray, HitVisitor visit, void *context) {
    Hit hit;
    if (shape_has_triangles(target.shape))
        ray_through_mesh(simd, target, ray, visit, context);
    else if (target.shape->kind == THUD_SHAPE_COMPOUND)
        ray_at_parts(target, ray, visit, context);
    else if (ray_at_solid(target.shape, target.transform, ray, NO_INDEX, &hit))
        visit(context, &hit);
}
