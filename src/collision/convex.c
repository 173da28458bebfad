#include "collision/convex.h"

#include "collision/gjk.h"
#include "shapes/hull/hull.h"

// Of the size of a pair: far above the rounding of doubles, and far below that of the floats that come in.
static const double CORE_RESOLUTION = 1e-11;

Convex convex_from_corners(const Vec3 *corners, uint32_t count, float radius) {
    Convex convex = {.kind = CORE_CORNERS, .count = count, .radius = radius};
    memcpy(convex.corners, corners, count * sizeof *corners);
    return convex;
}

void convex_place(Convex *convex, const Shape *shape, const Transform *transform, Vec3 origin) {
    *convex = (Convex){0};
    convex->position = v3_sub(transform->position, origin);
    convex->axes = scaled_axes(transform);
    float radius = shape->size.x / 2, half_length = shape_half_length(shape);
    if (shape->kind == THUD_SHAPE_BOX) {
        convex->kind = CORE_BOX;
        convex->axes = mat3_stretched(convex->axes, v3_scale(shape->size, 0.5F));
    } else if (shape->kind == THUD_SHAPE_HULL) {
        convex->kind = CORE_HULL;
        convex->count = shape_hull(shape)->vertex_count;
        convex->vertices = shape_hull(shape)->vertices;
    } else if (scale_is_uniform(transform->scale)) {
        convex->kind = CORE_CORNERS;
        convex->count = half_length > 0 ? 2 : 1;
        convex->radius = radius * fabsf(transform->scale.x);
        convex->corners[0] = v3_scale(convex->axes.y, -half_length);
        convex->corners[1] = v3_scale(convex->axes.y, half_length);
    } else {
        convex->kind = CORE_STRETCHED;
        convex->axes = mat3_stretched(convex->axes, v3_splat(radius));
        convex->half_length = half_length / radius;
    }
}

static DVec3 farthest_of_points(const Vec3 *points, uint32_t count, DVec3 direction) {
    uint32_t best = 0;
    double most = -DBL_MAX;
    for (uint32_t i = 0; i < count; i++) {
        double along = d3_dot(d3_of(points[i]), direction);
        if (along > most) {
            most = along;
            best = i;
        }
    }
    return d3_of(points[best]);
}

DVec3 core_support(const Convex *convex, DVec3 direction) {
    DVec3 position = d3_of(convex->position);
    if (convex->kind == CORE_CORNERS)
        return d3_add(position, farthest_of_points(convex->corners, convex->count, direction));

    DVec3 x = d3_of(convex->axes.x), y = d3_of(convex->axes.y), z = d3_of(convex->axes.z);
    DVec3 own = {d3_dot(x, direction), d3_dot(y, direction), d3_dot(z, direction)};
    if (convex->kind == CORE_BOX) {
        own = (DVec3){copysign(1, own.x), copysign(1, own.y), copysign(1, own.z)};
    } else if (convex->kind == CORE_HULL) {
        own = farthest_of_points(convex->vertices, convex->count, own);
    } else {
        own = d3_normalize(own);
        own.y += copysign((double)convex->half_length, own.y);
    }
    return d3_add_scaled(d3_add_scaled(d3_add_scaled(position, x, own.x), y, own.y), z, own.z);
}

Vec3 convex_support(const Convex *convex, Vec3 direction) {
    DVec3 along = d3_of(direction);
    return d3_rounded(d3_add_scaled(core_support(convex, along), d3_normalize(along), (double)convex->radius));
}

Aabb convex_bounds(const Convex *convex) {
    Aabb box = aabb_empty();
    if (convex->kind == CORE_CORNERS) {
        for (uint32_t i = 0; i < convex->count; i++)
            box = aabb_with_point(box, v3_add(convex->position, convex->corners[i]));
        return aabb_expanded(box, convex->radius);
    }
    const Vec3 directions[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) box = aabb_with_point(box, convex_support(convex, directions[i]));
    return box;
}

// Roughly the largest coordinate in it.
static float convex_magnitude(const Convex *convex) {
    Vec3 size = v3_add(v3_add(v3_abs(convex->axes.x), v3_abs(convex->axes.y)), v3_abs(convex->axes.z));
    if (convex->kind == CORE_HULL) size = v3_scale(size, v3_max_component(v3_abs(convex->vertices[0])));
    if (convex->kind == CORE_CORNERS) size = v3_max(v3_abs(convex->corners[0]), v3_abs(convex->corners[1]));
    return v3_max_component(size) + v3_max_component(v3_abs(convex->position)) + convex->radius;
}

static CorePair pair_of_cores(const Convex *a, const Convex *b) {
    double size = (double)(convex_magnitude(a) + convex_magnitude(b) + THUD_MIN_SIZE);
    return (CorePair){a, b, {0, 0, 0}, size * CORE_RESOLUTION};
}

static DVec3 guess_between(const Convex *a, const Convex *b) {
    Vec3 between = v3_sub(v3_add(b->position, b->corners[0]), v3_add(a->position, a->corners[0]));
    return v3_is_zero(between) ? (DVec3){0, 1, 0} : d3_of(between);
}

bool convex_separation(const Convex *a, const Convex *b, float reach, Separation *found) {
    CorePair pair = pair_of_cores(a, b);
    double radii = (double)a->radius + (double)b->radius;
    CoreGap gap = core_gap(&pair, guess_between(a, b), (double)max_f(reach, 0) + radii);
    DVec3 on_a = d3_add_scaled(gap.on_a, gap.normal, (double)a->radius);
    double distance = gap.distance - radii;
    *found = (Separation){d3_rounded(on_a), d3_rounded(d3_add_scaled(on_a, gap.normal, distance)),
                          d3_rounded(gap.normal), (float)distance};
    return distance <= (double)reach;
}

// Newton's method on the gap, which is convex along the path, so no step overshoots (Mirtich's conservative
// advancement). It aims a little past the skin and then backs up, so that what only grazes is no impact.
bool convex_sweep(const Convex *target, const Convex *mover, Vec3 direction, float length, float skin, Impact *impact) {
    CorePair pair = pair_of_cores(target, mover);
    double slack = (double)sweep_slack(min_f(convex_magnitude(target), convex_magnitude(mover)));
    double radii = (double)target->radius + (double)mover->radius, stop = radii + (double)skin, gone = 0;
    DVec3 heading = d3_of(direction);
    CoreGap gap = {.normal = guess_between(target, mover)};
    for (int round = 0;; round++) {
        pair.shift = d3_scale(heading, gone);
        gap = core_gap(&pair, gap.normal, stop + fabs((double)length - gone) + slack);
        double closing = -d3_dot(gap.normal, heading), clearance = gap.distance - stop;
        if (clearance <= -slack / 2 || round == MAX_SWEEP_ROUNDS) {
            if (gone > 0 && closing > 0 && clearance < 0) gone += clearance / closing;
            break;
        }
        if (closing <= 0 || clearance + slack / 2 > closing * ((double)length - gone)) return false;
        gone += (clearance + slack) / closing;
    }
    bool at_start = d3_length_squared(pair.shift) == 0;
    *impact = (Impact){d3_rounded(d3_add_scaled(gap.on_a, gap.normal, (double)target->radius)), d3_rounded(gap.normal),
                       clamp_f((float)gone, 0, length), at_start ? (float)(gap.distance - radii) : skin};
    return true;
}
