// The rule is that of collision/manifold/seams.inl. This finds the planes that other bodies hold b in front of.
#include "dynamics/contacts/seams.h"

#include "collision/manifold/reduce.h"

// Of a body's pairs: one that has more is in a heap, or is itself the ground.
enum { MAX_SEAM_PAIRS = 64, MAX_SEAM_NEIGHBOURS = 8 };

// The risk that is worth a search. Among loose bodies it must be likely, as most of a heap's contacts are at edges.
static SeamRisk risk_needed(const Body *body) { return body->type == THUD_DYNAMIC ? SEAM_LIKELY : SEAM_POSSIBLE; }

// Where a neighbour that covers the doubtful edges must reach, in the world.
static Aabb seam_region(const Body *a, const Body *b, const Manifolds *found, SeamRisk *risk) {
    Aabb region = aabb_empty();
    for (const Manifold *manifold = found->items; manifold < found->items + found->count; manifold++) {
        if (manifold->seam < risk_needed(a)) continue;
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

void close_seams(const StepContext *sim, const Pair *pair, float margin, Manifolds *found) {
    const Dynamics *dynamics = sim->dynamics;
    const Body *a = space_body(sim->space, pair->a), *b = space_body(sim->space, pair->b);
    SeamRisk risk = SEAM_NONE;
    Aabb region = seam_region(a, b, found, &risk);
    if (risk == SEAM_NONE) return;
    region = aabb_expanded(region, margin + rigid_of(sim, pair->b)->inner_radius);

    FacePlanes planes;
    planes.count = 0;
    uint32_t end = rigid_of(sim, pair->b)->first_pair, searched = 0;
    for (uint32_t seen = 0; end != NO_INDEX && seen < MAX_SEAM_PAIRS && searched < MAX_SEAM_NEIGHBOURS; seen++) {
        const Pair *other = &dynamics->pairs.items[end / 2];
        uint32_t index = other->a == pair->b ? other->b : other->a;
        end = dynamics->pair_ends.items[end].next;
        if (index == pair->a || (other->flags & PAIR_WITH_CHARACTER)) continue;
        if ((other->flags & PAIR_BOTH_DYNAMIC) && (risk < SEAM_LIKELY || !(other->flags & PAIR_TOUCHING))) continue;
        const Body *neighbour = space_body(sim->space, index);
        if (!aabb_overlaps(&neighbour->bounds, &region)) continue;
        DISPATCH(sim->space->simd, find_face_planes)
        (body_placed_shape(neighbour), body_placed_shape(b), margin, &planes);
        searched += planes.count > 0;
    }
    if (!hides_a_manifold(&planes, found)) return;
    DISPATCH(sim->space->simd, find_manifolds_among)
    (body_placed_shape(a), body_placed_shape(b), margin, &planes, found);
}
