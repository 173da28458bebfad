// The axis along which two convex shapes are furthest apart, or overlap least.
//
// Apart, this is GJK, started from the last call's simplex. In overlap the origin is inside b - a, so the same search
// is aimed at a point just outside it along the best axis so far, and finds the face of b - a that is there: a
// proximal step, as in the depth refiner of Ross Nordby's BepuPhysics. A resting pair needs one support point.
#ifndef COLLISION_MANIFOLD_SAT_INL
#define COLLISION_MANIFOLD_SAT_INL

#include "collision/gjk.h"
#include "collision/manifold/support.inl"
#include "shapes/mesh/layout.h"

// Of the thinner shape's inner radius: the search is done within this of the truth,
#define AXIS_ACCURACY 1e-4F
// aims this far outside b - a,
#define AXIS_STANDOFF 0.01F
// and trusts the last axis down to this depth.
#define AXIS_SHALLOW 0.1F
#define AXIS_MAX_AIMS 6
// Of each shape, tried as first axes in an overlap that no hint explains.
#define AXIS_MAX_FACES 64U
// For each vertex in a hint. A larger index is cut short, and only makes a poorer start.
#define AXIS_HINT_BITS 10
#define AXIS_HINT_MASK ((1U << AXIS_HINT_BITS) - 1)
// The cosine of the widest angle, 8 degrees, by which the search can miss the normal of a curved surface.
#define AXIS_SNAP_COSINE 0.99F

typedef struct PairAxis {
    Vec3 normal;      // from a to b
    float separation; // between the surfaces along it
    Vec3 on_b;        // where; not set if that is over the margin
} PairAxis;

typedef struct AxisSearch {
    const Convex *a, *b;
    float standoff, shallow;
    Gjk gjk; // its separation is that of the cores
} AxisSearch;

ALWAYS_INLINE void set_pair_vertex(GjkVertex *vertex, Vec3 on_a, Vec3 on_b, uint32_t index_a, uint32_t index_b) {
    vertex->point = d3_of(v3_sub(on_b, on_a));
    vertex->witness = d3_of(on_b);
    vertex->index_a = index_a;
    vertex->index_b = index_b;
}

static void pair_support(const void *context, DVec3 along, GjkVertex *lowest) {
    const AxisSearch *search = context;
    const Convex *a = search->a, *b = search->b;
    Vec3 direction = d3_rounded(along), back = v3_negate(direction);
    uint32_t index_a = convex_extreme(a, direction).index, index_b = convex_extreme(b, back).index;
    Vec3 on_a = convex_vertex(a, index_a), on_b = convex_vertex(b, index_b);
    if (a->curved) on_a = v3_add(on_a, convex_rounding(a, direction));
    if (b->curved) on_b = v3_add(on_b, convex_rounding(b, back));
    set_pair_vertex(lowest, on_a, on_b, index_a, index_b);
}

ALWAYS_INLINE void axis_offer(Gjk *gjk, DVec3 normal, double separation) {
    if (!(separation > gjk->separation)) return;
    gjk->separation = separation;
    gjk->normal = normal;
}

// Climbs from the best axis so far to the least overlap near it.
static void axis_climb(AxisSearch *search) {
    Gjk *gjk = &search->gjk;
    double standoff = (double)search->standoff;
    for (uint32_t aim = 0; aim < AXIS_MAX_AIMS; aim++) {
        DVec3 target = d3_scale(gjk->normal, gjk->separation < standoff ? gjk->separation - standoff : 0);
        if (!gjk_descend(gjk, target) || gjk->separation > gjk->reach) return;
        bool on_face = gjk->simplex.count == 3 && gjk->separation > -(double)search->shallow;
        double allowed = on_face ? standoff : gjk->tolerance;
        if (d3_length_squared(d3_cross(target, gjk->normal)) < allowed * allowed) return;
    }
}

ALWAYS_INLINE float core_separation_along(const Convex *a, const Convex *b, Vec3 normal) {
    return a->radius + b->radius - convex_reach(a, normal) - convex_reach(b, v3_negate(normal));
}

static void axis_try_faces(AxisSearch *search, const Convex *owner, float sign) {
    uint32_t count = convex_is_cylinder(owner) ? 2 : owner->core->face_count, stride = count / AXIS_MAX_FACES + 1;
    for (uint32_t face = 0; face < count; face += stride) {
        Vec3 normal = owner->curved ? v3_scale(owner->axes.y, face ? -1.F : 1.F) : convex_face_normal(owner, face);
        normal = v3_scale(normal, sign);
        axis_offer(&search->gjk, d3_of(normal), (double)core_separation_along(search->a, search->b, normal));
    }
}

static void axis_restart(AxisSearch *search, DVec3 normal) {
    Simplex *simplex = &search->gjk.simplex;
    pair_support(search, normal, simplex->vertices);
    simplex->count = 1;
    simplex->weights[0] = 1;
    axis_offer(&search->gjk, normal, d3_dot(normal, simplex->vertices[0].point));
}

// Tries the face of b - a that the last call ended on. Gives true if that, or a climb from it, settles the search.
ALWAYS_INLINE bool axis_try_last_face(AxisSearch *search) {
    Gjk *gjk = &search->gjk;
    GjkVertex *v = gjk->simplex.vertices;
    DVec3 first = v[0].point, ab = d3_sub(v[1].point, first), ac = d3_sub(v[2].point, first), area = d3_cross(ab, ac);
    double square = d3_length_squared(area);
    if (!(square > 0)) return false;
    DVec3 inward = d3_sub(d3_of(v3_sub(search->b->centre, search->a->centre)), first);
    double inverse = 1 / square;
    gjk->normal = d3_scale(area, copysign(sqrt(square), d3_dot(area, inward)) * inverse);
    pair_support(search, gjk->normal, &v[3]);
    gjk->separation = d3_dot(gjk->normal, v[3].point);
    if (gjk->separation > gjk->reach) return true;
    if (gjk->separation < -(double)search->shallow) return false;
    double *weights = gjk->simplex.weights;
    weights[1] = d3_dot(area, d3_cross(ac, first)) * inverse;
    weights[2] = d3_dot(area, d3_cross(first, ab)) * inverse;
    weights[0] = 1 - weights[1] - weights[2];
    bool inside = weights[0] > 0 && weights[1] > 0 && weights[2] > 0;
    if (!inside || d3_dot(gjk->normal, first) - gjk->separation >= gjk->tolerance) axis_climb(search);
    return true;
}

// A point on a curved surface has no index, so such a pair keeps its normal.
ALWAYS_INLINE bool axis_try_last_normal(AxisSearch *search, ManifoldHint hint) {
    if (!hint.words[1]) return false;
    axis_restart(search, d3_of(normal_unpack(hint.words[1])));
    if (search->gjk.separation < -(double)search->shallow) return false;
    if (search->gjk.separation <= search->gjk.reach) axis_climb(search);
    return true;
}

ALWAYS_INLINE bool axis_try_last_simplex(AxisSearch *search, ManifoldHint hint) {
    const Convex *a = search->a, *b = search->b;
    Simplex *simplex = &search->gjk.simplex;
    simplex->count = hint.words[0] >> 3 * AXIS_HINT_BITS;
    for (uint32_t k = 0; k < simplex->count; k++) {
        uint32_t index_a = min_u32(hint.words[0] >> k * AXIS_HINT_BITS & AXIS_HINT_MASK, a->core->vertex_count - 1);
        uint32_t index_b = min_u32(hint.words[1] >> k * AXIS_HINT_BITS & AXIS_HINT_MASK, b->core->vertex_count - 1);
        set_pair_vertex(&simplex->vertices[k], convex_vertex(a, index_a), convex_vertex(b, index_b), index_a, index_b);
    }
    return simplex->count == 3 && axis_try_last_face(search);
}

ALWAYS_INLINE ManifoldHint hint_from_simplex(const Simplex *simplex) {
    uint32_t count = min_u32(simplex->count, 3);
    ManifoldHint hint = {{count << 3 * AXIS_HINT_BITS, 0}};
    for (uint32_t k = 0; k < count; k++) {
        hint.words[0] |= (simplex->vertices[k].index_a & AXIS_HINT_MASK) << k * AXIS_HINT_BITS;
        hint.words[1] |= (simplex->vertices[k].index_b & AXIS_HINT_MASK) << k * AXIS_HINT_BITS;
    }
    return hint;
}

static void axis_search_afresh(AxisSearch *search) {
    Gjk *gjk = &search->gjk;
    if (!gjk->simplex.count)
        axis_restart(search, d3_of(v3_normalize_or(v3_sub(search->b->centre, search->a->centre), search->b->axes.y)));
    if (gjk->separation > gjk->reach || gjk_descend(gjk, (DVec3){0, 0, 0})) return;
    Gjk inside = *gjk;
    axis_try_faces(search, search->a, 1);
    axis_try_faces(search, search->b, -1);
    axis_restart(search, gjk->normal);
    axis_climb(search);
    // The climb finds only the least overlap near where it starts. That is no matter for a slight one.
    if (gjk->separation > -(double)search->shallow / 4) return;
    CoreSeparation least = epa_penetration(&inside);
    if (least.distance < gjk->separation + (double)search->standoff / 4) return;
    axis_restart(search, least.normal);
    axis_climb(search);
}

// On a curved surface the search gives the separation closely, but the normal only to a degree or so. A barrel would
// not roll straight on that, so a face or a cylinder's side that separates them as well is taken in its place.
static void snap_curved_axis(const Convex *a, const Convex *b, float tolerance, PairAxis *axis) {
    Vec3 candidates[2 * 2];
    uint32_t count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const Convex *owner = side ? b : a;
        float sign = side ? -1.F : 1.F, along = v3_dot(axis->normal, owner->axes.y);
        if (convex_is_polyhedron(owner)) {
            uint32_t face = convex_face_along(owner, v3_scale(axis->normal, sign)).index;
            candidates[count++] = v3_scale(convex_face_normal(owner, face), sign);
        } else if (convex_is_cylinder(owner) && fabsf(along) > AXIS_SNAP_COSINE) {
            candidates[count++] = v3_scale(owner->axes.y, along < 0 ? -1.F : 1.F);
        }
    }
    if (!convex_is_polyhedron(a) && !convex_is_polyhedron(b)) {
        Vec3 across = v3_normalize(v3_cross(a->axes.y, b->axes.y)), between = v3_sub(b->position, a->position);
        Vec3 along = convex_is_cylinder(a) ? a->axes.y : b->axes.y;
        candidates[count++] = v3_scale(across, v3_dot(across, between) < 0 ? -1.F : 1.F);
        candidates[count++] = v3_normalize(v3_add_scaled(between, along, -v3_dot(between, along)));
    }
    Vec3 searched = axis->normal;
    float needed = axis->separation - tolerance;
    for (uint32_t i = 0; i < count; i++) {
        if (v3_dot(candidates[i], searched) < AXIS_SNAP_COSINE) continue;
        float gap = core_separation_along(a, b, candidates[i]) - a->radius - b->radius;
        if (gap <= needed) continue;
        axis->normal = candidates[i];
        axis->separation = needed = gap;
    }
}

static PairAxis find_pair_axis(const Convex *a, const Convex *b, float margin, ManifoldHint *hint) {
    float size = min_f(a->inner, b->inner), radii = a->radius + b->radius;
    float accuracy =
        AXIS_ACCURACY * size + 2 * FLT_EPSILON * (a->outer + b->outer + v3_max_component(v3_abs(b->centre)));
    bool curved = a->curved || b->curved;
    AxisSearch search;
    Gjk *gjk = &search.gjk;
    search.a = a;
    search.b = b;
    search.standoff = max_f(AXIS_STANDOFF * size, 16 * accuracy);
    search.shallow = AXIS_SHALLOW * size;
    gjk->support = pair_support;
    gjk->pair = &search;
    gjk->tolerance = (double)accuracy;
    gjk->reach = (double)(margin + radii);
    gjk->normal = d3_of(b->axes.y);
    gjk->separation = -(double)FLT_MAX;
    gjk->simplex.count = 0;
    if (!(curved ? axis_try_last_normal(&search, *hint) : axis_try_last_simplex(&search, *hint)))
        axis_search_afresh(&search);

    PairAxis axis = {d3_rounded(gjk->normal), (float)gjk->separation - radii, v3_splat(0)};
    *hint = curved ? (ManifoldHint){{0, normal_pack(axis.normal)}} : hint_from_simplex(&gjk->simplex);
    if (gjk->separation > gjk->reach) {
        axis.separation = max_f(axis.separation, margin * (1 + FLT_EPSILON) + FLT_MIN);
        return axis;
    }
    if (curved) snap_curved_axis(a, b, accuracy, &axis);
    axis.on_b = v3_add_scaled(d3_rounded(simplex_witness(&gjk->simplex)), axis.normal, -b->radius);
    axis.separation = min_f(axis.separation, margin);
    return axis;
}

#endif
