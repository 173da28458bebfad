// The axis along which two solids are furthest apart, or overlap least.
//
// Apart, this is GJK, started from the last call's simplex. In overlap the origin is inside b - a, so the same search
// is aimed at a point just outside it along the best axis so far, and finds the face of b - a that is there: a
// proximal step, as in the depth refiner of Ross Nordby's BepuPhysics. A resting pair needs one support point.
#ifndef COLLISION_MANIFOLD_SAT_INL
#define COLLISION_MANIFOLD_SAT_INL

#include "collision/manifold/simplex.h"
#include "collision/manifold/support.inl"

// Of the thinner solid's inner radius: the search is done within this of the truth,
#define AXIS_ACCURACY 1e-4F
// aims this far outside b - a,
#define AXIS_STANDOFF 0.01F
// and trusts the last axis down to this depth.
#define AXIS_SHALLOW 0.1F
#define AXIS_MAX_STEPS 48
#define AXIS_MAX_AIMS 6
// Of each solid, tried as first axes in an overlap that no hint explains.
#define AXIS_MAX_FACES 64U
// For each vertex in a hint. A larger index is cut short, and only makes a poorer start.
#define AXIS_HINT_BITS 10

typedef struct PairAxis {
    Vec3 normal; // from a to b
    float gap;   // between the surfaces along it
    Vec3 on_b;   // where; not set if the gap is over the margin
} PairAxis;

typedef struct AxisSearch {
    const Solid *a, *b;
    float accuracy, standoff, shallow;
    float reach;          // the gap between the cores past which nothing more is wanted
    Vec3 normal;          // the best axis so far,
    float gap;            // and the gap between the cores along it
    PairSimplex *simplex; // the present one,
    PairSimplex *spare;   // and room for the next
    PairSimplex storage[2];
} AxisSearch;

ALWAYS_INLINE PairCorner pair_corner(const Solid *a, const Solid *b, uint32_t index_a, uint32_t index_b) {
    Vec3 on_b = solid_vertex(b, index_b);
    return (PairCorner){v3_sub(on_b, solid_vertex(a, index_a)), on_b, index_a, index_b};
}

// The lowest point of b - a along a unit direction.
ALWAYS_INLINE PairCorner pair_support(const Solid *a, const Solid *b, Vec3 direction) {
    Vec3 back = v3_negate(direction);
    PairCorner corner = pair_corner(a, b, solid_extreme(a, direction).index, solid_extreme(b, back).index);
    if (a->stretched) corner.at = v3_sub(corner.at, solid_swelling(a, direction));
    if (b->stretched) {
        Vec3 swelling = solid_swelling(b, back);
        corner.at = v3_add(corner.at, swelling);
        corner.on_b = v3_add(corner.on_b, swelling);
    }
    return corner;
}

ALWAYS_INLINE void axis_offer(AxisSearch *search, Vec3 normal, float gap) {
    if (gap > search->gap) {
        search->gap = gap;
        search->normal = normal;
    }
}

ALWAYS_INLINE void axis_swap_simplex(AxisSearch *search) { SWAP(PairSimplex *, search->simplex, search->spare); }

// Moves the simplex to the point of b - a that is nearest to the target. Gives false if the target is inside.
static bool axis_descend(AxisSearch *search, Vec3 target) {
    for (uint32_t step = 0; step < AXIS_MAX_STEPS; step++) {
        const PairSimplex *simplex = search->simplex;
        float length = v3_length(simplex->toward);
        if (!(simplex->square > search->accuracy * search->accuracy && length > 0)) return false;
        Vec3 normal = v3_scale(simplex->toward, 1 / length);
        PairCorner corner = pair_support(search->a, search->b, normal);
        float gap = v3_dot(normal, corner.at);
        if (gap > search->reach || v3_dot(normal, simplex->corners[0].at) - gap < search->accuracy) {
            search->normal = normal;
            search->gap = gap;
            return true;
        }
        axis_offer(search, normal, gap);
        if (!pair_simplex_grow(search->spare, simplex, &corner, target)) return false;
        // A step that rounding has made worse ends it. One that is no better may still have turned the normal.
        if (search->spare->square > simplex->square * 1.0001F) break;
        axis_swap_simplex(search);
    }
    return search->gap > v3_dot(search->normal, target);
}

ALWAYS_INLINE void axis_solve_again(AxisSearch *search, Vec3 target) {
    pair_simplex_of(search->spare, search->simplex->corners, search->simplex->count, target);
    axis_swap_simplex(search);
}

// Climbs from the best axis so far to the least overlap near it.
static void axis_climb(AxisSearch *search) {
    for (uint32_t aim = 0; aim < AXIS_MAX_AIMS; aim++) {
        Vec3 target = v3_scale(search->normal, min_f(search->gap - search->standoff, 0));
        axis_solve_again(search, target);
        if (!axis_descend(search, target) || search->gap > search->reach) return;
        bool on_face = search->simplex->count == 3 && search->gap > -search->shallow;
        float astray = v3_length_squared(v3_cross(target, search->normal));
        if (astray < (on_face ? search->standoff * search->standoff : search->accuracy * search->accuracy)) return;
    }
}

static void axis_try_faces(AxisSearch *search, const Solid *solid, float sign) {
    uint32_t count = solid->core->face_count, stride = count / AXIS_MAX_FACES + 1;
    for (uint32_t face = 0; face < count; face += stride) {
        Vec3 normal = v3_scale(solid_face_normal(solid, face), sign);
        float gap = search->a->radius + search->b->radius - solid_reach(search->a, normal) -
                    solid_reach(search->b, v3_negate(normal));
        axis_offer(search, normal, gap);
    }
}

static void axis_restart(AxisSearch *search, Vec3 normal) {
    PairCorner corner = pair_support(search->a, search->b, normal);
    axis_offer(search, normal, v3_dot(normal, corner.at));
    pair_simplex_point(search->simplex, &corner, v3_splat(0));
}

// Tries the face of b - a that the last call ended on. Gives true if that, or a climb from it, settles the search.
ALWAYS_INLINE bool axis_try_last_face(AxisSearch *search) {
    PairSimplex *simplex = search->simplex;
    const PairCorner *c = simplex->corners;
    Vec3 normal, weights = pair_triangle_weights(c[0].at, c[1].at, c[2].at, v3_splat(0), &normal);
    float length = v3_length(normal);
    if (!(length > 0)) return false;
    Vec3 inward = v3_sub(v3_sub(search->b->centre, search->a->centre), c[0].at);
    normal = v3_scale(normal, (v3_dot(normal, inward) < 0 ? -1.F : 1.F) / length);
    float gap = v3_dot(normal, pair_support(search->a, search->b, normal).at);
    search->normal = normal;
    search->gap = gap;
    if (gap > search->reach) return true;
    if (gap < -search->shallow) return false;
    if (v3_dot(normal, c[0].at) - gap < search->accuracy && v3_min_component(weights) > 0) {
        pair_simplex_weigh(simplex, weights);
        return true;
    }
    axis_climb(search);
    return true;
}

ALWAYS_INLINE void axis_read_hint(AxisSearch *search, ManifoldHint hint) {
    const Solid *a = search->a, *b = search->b;
    PairSimplex *simplex = search->simplex;
    // A corner on a curved surface has no index.
    simplex->count = a->stretched || b->stretched ? 0 : hint.words[0] >> 3 * AXIS_HINT_BITS;
    for (uint32_t k = 0; k < simplex->count; k++) {
        uint32_t index_a = hint.words[0] >> k * AXIS_HINT_BITS & ((1U << AXIS_HINT_BITS) - 1);
        uint32_t index_b = hint.words[1] >> k * AXIS_HINT_BITS & ((1U << AXIS_HINT_BITS) - 1);
        simplex->corners[k] =
            pair_corner(a, b, min_u32(index_a, a->core->vertex_count - 1), min_u32(index_b, b->core->vertex_count - 1));
    }
}

ALWAYS_INLINE ManifoldHint axis_hint(const PairSimplex *simplex) {
    ManifoldHint hint = {{simplex->count << 3 * AXIS_HINT_BITS, 0}};
    for (uint32_t k = 0; k < simplex->count; k++) {
        hint.words[0] |= (simplex->corners[k].index_a & ((1U << AXIS_HINT_BITS) - 1)) << k * AXIS_HINT_BITS;
        hint.words[1] |= (simplex->corners[k].index_b & ((1U << AXIS_HINT_BITS) - 1)) << k * AXIS_HINT_BITS;
    }
    return hint;
}

static void axis_search_afresh(AxisSearch *search) {
    if (search->simplex->count)
        axis_solve_again(search, v3_splat(0));
    else
        axis_restart(search, v3_normalize_or(v3_sub(search->b->centre, search->a->centre), v3(0, 1, 0)));
    if (search->gap > search->reach || axis_descend(search, v3_splat(0))) return;
    axis_try_faces(search, search->a, 1);
    axis_try_faces(search, search->b, -1);
    axis_restart(search, search->normal);
    axis_climb(search);
}

static PairAxis find_pair_axis(const Solid *a, const Solid *b, float margin, ManifoldHint *hint) {
    float size = min_f(a->inner, b->inner), radii = a->radius + b->radius;
    AxisSearch search;
    search.a = a;
    search.b = b;
    search.simplex = &search.storage[0];
    search.spare = &search.storage[1];
    search.accuracy =
        AXIS_ACCURACY * size + 2 * FLT_EPSILON * (a->outer + b->outer + v3_max_component(v3_abs(b->centre)));
    search.standoff = max_f(AXIS_STANDOFF * size, 16 * search.accuracy);
    search.shallow = AXIS_SHALLOW * size;
    search.reach = margin + radii;
    search.normal = v3(0, 1, 0);
    search.gap = -FLT_MAX;
    axis_read_hint(&search, *hint);
    if (search.simplex->count < 3 || !axis_try_last_face(&search)) axis_search_afresh(&search);

    const PairSimplex *simplex = search.simplex;
    *hint = axis_hint(simplex);
    PairAxis axis = {search.normal, search.gap - radii, v3_scale(search.normal, -b->radius)};
    if (search.gap > search.reach) return axis;
    for (uint32_t k = 0; k < simplex->count; k++)
        axis.on_b = v3_add_scaled(axis.on_b, simplex->corners[k].on_b, simplex->weights[k]);
    axis.gap = min_f(axis.gap, margin);
    return axis;
}

#endif
