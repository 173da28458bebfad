#include "collision/convex.h"

#include "collision/gjk.h"

// Of the size of a pair: far above the rounding of doubles, and far below that of the floats that come in.
static const double CORE_RESOLUTION = 1e-11;

static DVec3 farthest_vertex(const Hull *core, DVec3 direction) {
    if (core->geometry.kind == THUD_SHAPE_BOX)
        return (DVec3){copysign(1, direction.x), copysign(1, direction.y), copysign(1, direction.z)};
    uint32_t best = 0;
    double most = -DBL_MAX;
    for (uint32_t i = 0; i < core->vertex_count; i++) {
        double along = d3_dot(d3_of(core->vertices[i]), direction);
        best = along > most ? i : best;
        most = along > most ? along : most;
    }
    return d3_of(core->vertices[best]);
}

static DVec3 d3_times(DVec3 a, Vec3 b) { return (DVec3){a.x * (double)b.x, a.y * (double)b.y, a.z * (double)b.z}; }

// The farthest point of all but the radius. In doubles, since a query may set a small shape against a huge one.
static DVec3 core_support(const Convex *convex, DVec3 direction) {
    DVec3 x = d3_of(convex->axes.x), y = d3_of(convex->axes.y), z = d3_of(convex->axes.z);
    DVec3 local = {d3_dot(x, direction), d3_dot(y, direction), d3_dot(z, direction)};
    DVec3 own = d3_times(farthest_vertex(convex->core, d3_times(local, convex->scale)), convex->scale);
    if (convex->curved)
        own = d3_add(own, d3_times(d3_normalize(d3_times(local, convex->semi_axes)), convex->semi_axes));
    return d3_add_scaled(d3_add_scaled(d3_add_scaled(d3_of(convex->position), x, own.x), y, own.y), z, own.z);
}

Vec3 convex_support(const Convex *convex, Vec3 direction) {
    DVec3 along = d3_of(direction), point = core_support(convex, along);
    return d3_rounded(convex->radius > 0 ? d3_add_scaled(point, d3_normalize(along), (double)convex->radius) : point);
}

Aabb convex_bounds(const Convex *convex) {
    Aabb box = aabb_empty();
    if (!convex->curved) {
        for (uint32_t i = 0; i < convex->core->vertex_count; i++) box = aabb_with_point(box, convex_vertex(convex, i));
        return aabb_expanded(box, convex->radius);
    }
    const Vec3 directions[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) box = aabb_with_point(box, convex_support(convex, directions[i]));
    return box;
}

// Roughly the largest coordinate in it.
static float convex_magnitude(const Convex *convex) {
    return v3_max_component(v3_max(v3_abs(convex->position), v3_abs(convex->centre))) + convex->outer;
}

typedef struct CorePair {
    const Convex *a, *b;
    DVec3 shift; // of b, along a sweep
} CorePair;

static void core_pair_support(const void *context, DVec3 direction, GjkVertex *lowest) {
    const CorePair *pair = context;
    DVec3 on_a = core_support(pair->a, direction);
    *lowest = (GjkVertex){d3_sub(d3_add(core_support(pair->b, d3_negate(direction)), pair->shift), on_a), on_a, 0, 0};
}

// `guess` is roughly from a to b. Past `reach`, the distance is only a lower bound and the witness is not set.
static CoreSeparation core_separation(const CorePair *pair, DVec3 guess, double reach) {
    Gjk gjk;
    gjk.support = core_pair_support;
    gjk.pair = pair;
    gjk.tolerance = CORE_RESOLUTION * (double)(convex_magnitude(pair->a) + convex_magnitude(pair->b) + THUD_MIN_SIZE);
    gjk.reach = reach;
    gjk.separation = -DBL_MAX;
    gjk.simplex.count = 1;
    core_pair_support(pair, guess, gjk.simplex.vertices);
    if (!gjk_descend(&gjk, (DVec3){0, 0, 0})) return epa_penetration(&gjk);
    if (gjk.separation > reach) return (CoreSeparation){.normal = gjk.normal, .distance = gjk.separation};
    double distance = d3_length(gjk.closest);
    return (CoreSeparation){simplex_witness(&gjk.simplex), d3_scale(gjk.closest, 1 / distance), distance};
}

static DVec3 guess_between(const Convex *a, const Convex *b) {
    Vec3 between = v3_sub(b->centre, a->centre);
    return v3_is_zero(between) ? (DVec3){0, 1, 0} : d3_of(between);
}

bool convex_separation(const Convex *a, const Convex *b, float reach, Separation *found) {
    double radii = (double)a->radius + (double)b->radius;
    CoreSeparation cores =
        core_separation(&(CorePair){a, b, {0, 0, 0}}, guess_between(a, b), (double)max_f(reach, 0) + radii);
    DVec3 on_a = d3_add_scaled(cores.witness, cores.normal, (double)a->radius);
    double distance = cores.distance - radii;
    *found = (Separation){d3_rounded(on_a), d3_rounded(d3_add_scaled(on_a, cores.normal, distance)),
                          d3_rounded(cores.normal), (float)distance};
    return distance <= (double)reach;
}

// Newton's method on the separation, which is convex along the path, so no step overshoots (Mirtich's conservative
// advancement). It aims a little past the skin and then backs up, so that what only grazes is no impact.
bool convex_sweep(const Convex *target, const Convex *mover, const ConvexSweep *sweep, Impact *impact) {
    CorePair pair = {target, mover, {0, 0, 0}};
    double slack = (double)(sweep_slack(min_f(convex_magnitude(target), convex_magnitude(mover))) + sweep->rounding);
    double radii = (double)target->radius + (double)mover->radius, stop = radii + (double)sweep->skin;
    double length = (double)sweep->length, gone = 0;
    DVec3 heading = d3_of(sweep->direction);
    CoreSeparation cores = {.normal = guess_between(target, mover)};
    for (int round = 0;; round++) {
        pair.shift = d3_scale(heading, gone);
        cores = core_separation(&pair, cores.normal, stop + fabs(length - gone) + slack);
        double closing = -d3_dot(cores.normal, heading), clearance = cores.distance - stop;
        if (clearance <= -slack / 2 || round == MAX_SWEEP_ROUNDS) {
            if (gone > 0 && closing > 0 && clearance < 0) gone += clearance / closing;
            break;
        }
        if (closing <= 0 || clearance + slack / 2 > closing * (length - gone)) return false;
        gone += (clearance + slack) / closing;
    }
    bool at_start = d3_length_squared(pair.shift) == 0;
    *impact = (Impact){d3_rounded(d3_add_scaled(cores.witness, cores.normal, (double)target->radius)),
                       d3_rounded(cores.normal), clamp_f((float)gone, 0, sweep->length),
                       at_start ? (float)(cores.distance - radii) : sweep->skin};
    return true;
}
