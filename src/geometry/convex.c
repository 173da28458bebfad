#include "geometry/convex.h"

#include "geometry/gjk.h"
#include "geometry/hull.h"

// Of the size of a pair: far above the rounding of doubles, and far below that of the floats that come in.
static const double CORE_RESOLUTION = 1e-11;

Convex convex_from_corners(const Vec3 *corners, uint32_t count, float radius) {
    Convex convex = {.kind = CORE_CORNERS, .count = count, .radius = radius};
    memcpy(convex.corners, corners, count * sizeof *corners);
    return convex;
}

void convex_place(Convex *convex, const Shape *shape, const Transform *place, Vec3 origin) {
    *convex = (Convex){0};
    convex->position = v3_sub(place->position, origin), convex->axes = scaled_axes(place);
    float radius = shape->size.x / 2, half_length = shape_half_length(shape);
    if (shape->kind == THUD_SHAPE_BOX) {
        convex->kind = CORE_BOX;
        convex->axes = mat3_stretched(convex->axes, v3_scale(shape->size, 0.5F));
    } else if (shape->kind == THUD_SHAPE_HULL) {
        convex->kind = CORE_HULL;
        convex->count = shape_hull(shape)->vertex_count, convex->vertices = shape_hull(shape)->vertices;
    } else if (scale_is_uniform(place->scale)) {
        convex->kind = CORE_CORNERS;
        convex->count = half_length > 0 ? 2 : 1;
        convex->radius = radius * fabsf(place->scale.x);
        convex->corners[0] = v3_scale(convex->axes.y, -half_length);
        convex->corners[1] = v3_scale(convex->axes.y, half_length);
    } else {
        convex->kind = CORE_STRETCHED;
        convex->axes = mat3_stretched(convex->axes, v3_all(radius));
        convex->half_length = half_length / radius;
    }
}

static Precise farthest_of_points(const Vec3 *points, uint32_t count, Precise direction) {
    uint32_t best = 0;
    double most = -DBL_MAX;
    for (uint32_t i = 0; i < count; i++) {
        double along = p3_dot(p3_of(points[i]), direction);
        if (along > most) most = along, best = i;
    }
    return p3_of(points[best]);
}

Precise core_support(const Convex *convex, Precise direction) {
    Precise position = p3_of(convex->position);
    if (convex->kind == CORE_CORNERS)
        return p3_add(position, farthest_of_points(convex->corners, convex->count, direction));

    Precise x = p3_of(convex->axes.x), y = p3_of(convex->axes.y), z = p3_of(convex->axes.z);
    Precise own = {p3_dot(x, direction), p3_dot(y, direction), p3_dot(z, direction)};
    if (convex->kind == CORE_BOX) {
        own = (Precise){copysign(1, own.x), copysign(1, own.y), copysign(1, own.z)};
    } else if (convex->kind == CORE_HULL) {
        own = farthest_of_points(convex->vertices, convex->count, own);
    } else {
        own = p3_unit(own);
        own.y += copysign((double)convex->half_length, own.y);
    }
    return p3_add_scaled(p3_add_scaled(p3_add_scaled(position, x, own.x), y, own.y), z, own.z);
}

Vec3 convex_support(const Convex *convex, Vec3 direction) {
    Precise along = p3_of(direction);
    return p3_rounded(p3_add_scaled(core_support(convex, along), p3_unit(along), (double)convex->radius));
}

Aabb convex_bounds(const Convex *convex) {
    Aabb box = aabb_empty();
    if (convex->kind == CORE_CORNERS) {
        for (uint32_t i = 0; i < convex->count; i++)
            box = aabb_with_point(box, v3_add(convex->position, convex->corners[i]));
        return aabb_grown(box, convex->radius);
    }
    const Vec3 directions[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) box = aabb_with_point(box, convex_support(convex, directions[i]));
    return box;
}

// Roughly the largest coordinate in it.
static float convex_magnitude(const Convex *convex) {
    Vec3 size = v3_add(v3_add(v3_abs(convex->axes.x), v3_abs(convex->axes.y)), v3_abs(convex->axes.z));
    if (convex->kind == CORE_HULL) size = v3_scale(size, v3_largest(v3_abs(convex->vertices[0])));
    if (convex->kind == CORE_CORNERS) size = v3_max(v3_abs(convex->corners[0]), v3_abs(convex->corners[1]));
    return v3_largest(size) + v3_largest(v3_abs(convex->position)) + convex->radius;
}

static CorePair pair_of_cores(const Convex *a, const Convex *b) {
    double size = (double)(convex_magnitude(a) + convex_magnitude(b) + THUD_MIN_SIZE);
    return (CorePair){a, b, {0, 0, 0}, size * CORE_RESOLUTION};
}

static Precise guess_between(const Convex *a, const Convex *b) {
    Vec3 between = v3_sub(v3_add(b->position, b->corners[0]), v3_add(a->position, a->corners[0]));
    return v3_is_zero(between) ? (Precise){0, 1, 0} : p3_of(between);
}

bool convex_separation(const Convex *a, const Convex *b, float reach, Separation *found) {
    CorePair pair = pair_of_cores(a, b);
    double radii = (double)a->radius + (double)b->radius;
    CoreGap gap = core_gap(&pair, guess_between(a, b), (double)max_f(reach, 0) + radii);
    Precise on_a = p3_add_scaled(gap.on_a, gap.normal, (double)a->radius);
    double distance = gap.distance - radii;
    *found = (Separation){p3_rounded(on_a), p3_rounded(p3_add_scaled(on_a, gap.normal, distance)),
                          p3_rounded(gap.normal), (float)distance};
    return distance <= (double)reach;
}

// Newton's method on the gap, which is convex along the path, so no step overshoots (Mirtich's conservative
// advancement). It aims a little past the skin and then backs up, so that what only grazes is no impact.
bool convex_sweep(const Convex *target, const Convex *mover, Vec3 direction, float length, float skin, Impact *impact) {
    CorePair pair = pair_of_cores(target, mover);
    double slack = (double)sweep_slack(min_f(convex_magnitude(target), convex_magnitude(mover)));
    double radii = (double)target->radius + (double)mover->radius, stop = radii + (double)skin, gone = 0;
    Precise heading = p3_of(direction);
    CoreGap gap = {.normal = guess_between(target, mover)};
    for (int round = 0;; round++) {
        pair.shift = p3_scale(heading, gone);
        gap = core_gap(&pair, gap.normal, stop + fabs((double)length - gone) + slack);
        double closing = -p3_dot(gap.normal, heading), room = gap.distance - stop;
        if (room <= -slack / 2 || round == MOST_SWEEP_ROUNDS) {
            if (gone > 0 && closing > 0 && room < 0) gone += room / closing;
            break;
        }
        if (closing <= 0 || room + slack / 2 > closing * ((double)length - gone)) return false;
        gone += (room + slack) / closing;
    }
    bool at_start = p3_square(pair.shift) == 0;
    *impact = (Impact){p3_rounded(p3_add_scaled(gap.on_a, gap.normal, (double)target->radius)), p3_rounded(gap.normal),
                       clamp_f((float)gone, 0, length), at_start ? (float)(gap.distance - radii) : skin};
    return true;
}
