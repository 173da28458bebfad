#include "collision/manifold/internal_edges.h"

// The greatest cosine between the top of a ledge and the inner side of the wall under it, which may overhang.
static const float LEDGE_FACING = 0.75F;

typedef struct HeightSpan {
    float low, high;
} HeightSpan;

static HeightSpan hold_span(const Hold *hold, Vec3 normal) {
    float a = v3_dot(hold->corners[0], normal), b = v3_dot(hold->corners[1], normal);
    float c = v3_dot(hold->corners[2], normal);
    return (HeightSpan){min_f(a, min_f(b, c)), max_f(a, max_f(b, c))};
}

// Of two triangles that are each behind the other, the one with the lower rank holds the body.
static float hold_rank(const Holds *holds, const Hold *hold) {
    return hold->group.least + (hold->kind == HOLD_RIDGE ? holds->graze / 4 : 0);
}

// Whether `shield` is near enough, and different enough, to stand in for `hold`.
static bool may_shield(const Holds *holds, const Hold *shield, const Hold *hold) {
    if (!shield->shields || shield->kind == HOLD_DROPPED) return false;
    float cosine = v3_dot(shield->group.normal, hold->group.normal);
    if (!shield->group.count) return cosine < LEDGE_FACING;
    if (cosine > SHARED_NORMAL)
        return hold->kind == HOLD_RIDGE && shield->kind != HOLD_RIDGE && shield->group.least <= hold->group.least;
    return shield->group.least <= max_f(hold->group.least, 0) + holds->graze;
}

// The sides and rim of a floor that the body is level with must not trip it on its way there from the tile before.
// A polyhedron passes the sides, and a round body sinks a little into the rim before that holds it.
static void give_way_at_rims(const Holds *holds, Hold *hold) {
    if (hold->give > 0 || (holds->round && hold->kind != HOLD_RIDGE)) return;
    float give = 0;
    for (const Hold *floor = holds->items; floor < holds->items + holds->count; floor++) {
        Vec3 up = floor->group.normal;
        if (floor->give <= give || hold_span(hold, up).high > hold_span(floor, up).high + holds->graze) continue;
        // A side that it is already in must hold it, unless the floor does.
        bool passes = v3_dot(up, hold->group.normal) < LEDGE_FACING && (hold->group.least > 0 || floor->group.count);
        if (holds->round || passes) give = floor->give;
    }
    if (give == 0) return;
    hold->group.least += give;
    for (uint32_t i = 0; i < hold->group.count; i++) hold->group.points[i].gap += give;
    if (!holds->round || hold->group.least > 0) hold->kind = HOLD_DROPPED;
}

// A triangle that lies wholly behind a plane that holds the body cannot be reached. This is what keeps the far side
// of a ridge, a seam that is not welded, or the wall under a ledge from standing in the way.
static bool hold_is_reachable(const Holds *holds, const Hold *hold) {
    bool vouched = hold->kind != HOLD_AHEAD;
    for (const Hold *shield = holds->items; shield < holds->items + holds->count; shield++) {
        Vec3 normal = shield->group.normal;
        if (!may_shield(holds, shield, hold)) continue;
        float level = hold_span(shield, normal).high;
        HeightSpan span = hold_span(hold, normal);
        if (span.high > level + holds->graze) {
            vouched = vouched || (shield->group.count && span.low > level - holds->graze);
        } else if (!shield->group.count) {
            if (hold->kind == HOLD_HOLLOW && span.high > level - holds->graze) return false;
        } else {
            Vec3 own = hold->group.normal;
            bool mutual = hold->shields && hold_span(shield, own).high <= hold_span(hold, own).high + holds->graze;
            if (!mutual || hold_rank(holds, shield) < hold_rank(holds, hold)) return false;
        }
    }
    return vouched;
}

void holds_settle(Holds *holds) {
    for (Hold *hold = holds->items; hold < holds->items + holds->count; hold++)
        if (hold->group.count) give_way_at_rims(holds, hold);
    bool all_agree = true;
    for (const Hold *hold = holds->items; hold < holds->items + holds->count; hold++)
        all_agree &=
            hold->kind >= HOLD_HOLLOW && v3_dot(hold->group.normal, holds->items->group.normal) > SHARED_NORMAL;
    for (Hold *hold = holds->items; hold < holds->items + holds->count; hold++) {
        if (!hold->group.count || hold->kind == HOLD_DROPPED) continue;
        if (all_agree || hold_is_reachable(holds, hold))
            clusters_add(&holds->clusters, &hold->group);
        else
            hold->kind = HOLD_DROPPED;
    }
    holds->count = 0;
}
