// The rule is that of collision/manifold/seams.inl. This finds the planes that other bodies hold b in front of.
#include "dynamics/contacts/seams.h"

#include "collision/manifold/points.h"
#include "dynamics/contacts/pairs.h"

// Of the bodies round an edge, only this many are asked for their faces: those nearest to b's centre.
enum { MAX_SEAM_NEIGHBOURS = 8 };

// Where a neighbour that covers the doubtful edges must reach, in the world.
static Aabb seam_region(const Pair *pair, const Body *b, const Manifolds *found, SeamRisk *risk) {
    Aabb region = aabb_empty();
    for (const Manifold *manifold = found->items; manifold < found->items + found->count; manifold++) {
        if (manifold->seam < seam_risk_needed(pair)) continue;
        *risk = manifold->seam > *risk ? manifold->seam : *risk;
        for (uint32_t i = 0; i < manifold->count; i++)
            region = aabb_with_point(region, v3_add(b->transform.position, manifold->points[i]));
    }
    return region;
}

// A manifold of several pieces may be behind the plane with only some of its points.
static bool manifold_reaches_behind(const Manifold *manifold, const FacePlane *plane) {
    if (v3_dot(manifold->normal, plane->normal) >= PARALLEL_NORMAL) return false;
    for (uint32_t i = 0; i < manifold->count; i++)
        if (v3_dot(manifold_point_on_a(manifold, i), plane->normal) <= plane->offset + GRAZE_DEPTH) return true;
    return false;
}

static bool hides_a_manifold(const FacePlanes *planes, const Manifolds *found) {
    for (const Manifold *manifold = found->items; manifold < found->items + found->count; manifold++) {
        for (const FacePlane *plane = planes->items; plane < planes->items + planes->count; plane++)
            if (manifold->seam != SEAM_NONE && manifold_reaches_behind(manifold, plane)) return true;
    }
    return false;
}

// By the box of its core. A rounded body has no faces.
static bool may_have_face_in(const Body *body, const Rigid *rigid, Aabb region) {
    if (rigid->rounding > 0) return false;
    Vec3 local = quat_unrotate(body->transform.rotation, v3_sub(aabb_centre(region), body->centre));
    Vec3 outside = v3_max(v3_sub(v3_abs(v3_sub(local, rigid->core_centre)), rigid->core_half), v3_splat(0));
    return v3_length_squared(outside) <= v3_length_squared(aabb_half(region));
}

typedef struct SeamSearch {
    const StepContext *sim;
    const Pair *pair;
    Aabb region;
    uint32_t count;
    uint64_t nearest[MAX_SEAM_NEIGHBOURS + 1]; // in order: a body, below the bits of its squared distance
} SeamSearch;

static void keep_if_near(SeamSearch *search, uint32_t index) {
    const Aabb *box = &space_body(search->sim->space, index)->bounds;
    Vec3 centre = space_body(search->sim->space, search->pair->b)->centre;
    float square = v3_length_squared(v3_sub(v3_min(v3_max(centre, box->min), box->max), centre));
    uint64_t key = (uint64_t)float_bits(square) << 32 | index;
    uint32_t at = search->count;
    for (; at > 0 && search->nearest[at - 1] > key; at--) search->nearest[at] = search->nearest[at - 1];
    search->nearest[at] = key;
    search->count = min_u32(search->count + 1, MAX_SEAM_NEIGHBOURS);
}

static bool list_seam_neighbours(void *context, const uint32_t *bodies, uint32_t count) {
    SeamSearch *search = context;
    const StepContext *sim = search->sim;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = bodies[i];
        if (index == search->pair->a || index == search->pair->b) continue;
        const Body *body = space_body(sim->space, index);
        if (body->type == THUD_DYNAMIC && !may_have_face_in(body, rigid_of(sim, index), search->region)) continue;
        if (pair_is_wanted(sim, search->pair->b, index)) keep_if_near(search, index);
    }
    return true;
}

void close_seams(const StepContext *sim, const Pair *pair, float margin, Manifolds *found) {
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    SeamRisk risk = SEAM_NONE;
    Aabb region = seam_region(pair, b, found, &risk);
    if (risk == SEAM_NONE) return;
    SeamSearch search;
    search.sim = sim;
    search.pair = pair;
    search.count = 0;
    // A round body is within the margin of an edge while its lowest point is still some way off. Loose bodies are flush
    // only if they meet at the edge.
    float radius = a->type == THUD_DYNAMIC ? 0 : rigid_of(sim, pair->b)->inner_radius;
    search.region = aabb_expanded(region, margin + min_f(radius, sqrtf(2 * radius * margin)));
    uint32_t trees = IN_STATIC | IN_KINEMATIC | (risk == SEAM_LIKELY ? IN_DYNAMIC : 0);
    space_visit_box(sim->space, trees, search.region, list_seam_neighbours, &search);

    FacePlanes planes;
    planes.count = 0;
    for (uint32_t i = 0; i < search.count; i++) {
        PlacedShape neighbour = body_placed_shape(space_body(sim->space, (uint32_t)search.nearest[i]));
        DISPATCH(sim->space->simd, find_face_planes)(neighbour, body_placed_shape(b), margin, &planes);
    }
    if (!hides_a_manifold(&planes, found)) return;
    DISPATCH(sim->space->simd, find_manifolds_among)
    (body_placed_shape(a), body_placed_shape(b), margin, &planes, found);
}
