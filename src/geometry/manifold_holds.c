#include "geometry/manifold_holds.h"

typedef struct HeightSpan {
    float low, high;
} HeightSpan;

static HeightSpan hold_span(const Hold *hold, Vec3 normal) {
    float a = v3_dot(hold->corners[0], normal), b = v3_dot(hold->corners[1], normal);
    float c = v3_dot(hold->corners[2], normal);
    return (HeightSpan){min_f(a, min_f(b, c)), max_f(a, max_f(b, c))};
}

static bool hold_is_trusted_more(const Hold *hold, const Hold *other) {
    return hold->kind != other->kind ? hold->kind > other->kind : hold->group.least < other->group.least;
}

// A triangle that lies wholly behind a plane that holds the body cannot be reached. This is what keeps the far side
// of a ridge, a seam that is not welded, or the wall under a ledge from standing in the way.
static bool hold_is_reachable(const Holds *holds, const Hold *hold) {
    bool vouched = hold->kind != HOLD_AHEAD;
    for (const Hold *shield = holds->items; shield < holds->items + holds->count; shield++) {
        Vec3 normal = shield->group.normal;
        if (!shield->shields || shield->kind == HOLD_DROPPED || v3_dot(normal, hold->group.normal) > SHARED_NORMAL)
            continue;
        float level = hold_span(shield, normal).high;
        HeightSpan span = hold_span(hold, normal);
        if (span.high > level + holds->graze) {
            vouched = vouched || (shield->group.count && span.low > level - holds->graze);
        } else if (!shield->group.count) {
            if (hold->kind == HOLD_HOLLOW && span.high > level - holds->graze) return false;
        } else {
            Vec3 own = hold->group.normal;
            bool mutual = hold->shields && hold_span(shield, own).high <= hold_span(hold, own).high + holds->graze;
            if (!mutual || hold_is_trusted_more(shield, hold)) return false;
        }
    }
    return vouched;
}

void holds_settle(Holds *holds) {
    bool all_agree = true;
    for (const Hold *hold = holds->items; hold < holds->items + holds->count; hold++)
        all_agree &= hold->kind != HOLD_AHEAD && v3_dot(hold->group.normal, holds->items->group.normal) > SHARED_NORMAL;
    for (Hold *hold = holds->items; hold < holds->items + holds->count; hold++) {
        if (!hold->group.count) continue;
        if (all_agree || hold_is_reachable(holds, hold))
            patches_add(&holds->patches, &hold->group);
        else
            hold->kind = HOLD_DROPPED;
    }
    holds->count = 0;
}
