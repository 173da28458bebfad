#include "character/slide/depenetrate.h"
#include "character/move/ground.h"
#include "character/move/step_probe.h"
#include "character/query/solid_planes.h"
#include "character/slide/slide.h"

// A way out more than this many times as long as the overlap is deep would squirt it from a wedge.
static const float MAX_LEVERAGE = 4;
// Other characters and dynamic bodies ease it aside by at most this fraction of its radius in a move.
static const float MAX_SOFT_PUSH_RADII = 0.5F;
// Each ring of places tried for a buried character is this much wider than the last.
static const float SEARCH_GROWTH = 1.4F;

enum { DEPENETRATION_ITERATIONS = 6, SEARCH_RINGS = 14, ESCAPE_SPEEDS = 61 };

// How far the plane must be backed away from; zero if the character may stay.
static float depth_to_resolve(const MoveContext *ctx, const ContactPlane *plane) {
    float depth = -plane->separation, radius = ctx->settings->radius;
    if (depth <= KINEMATIC_SLOP) return 0;
    const Body *body = context_body(ctx, plane->body);
    if (body->type == THUD_KINEMATIC) return depth;
    // The solver keeps dynamic bodies out of it, all but its ground. It never gives way to a light one, but climbs it.
    if (body->type == THUD_DYNAMIC && !is_own_ground(ctx, plane)) {
        if (is_too_light(ctx, body) && !is_walkable(ctx, plane->normal)) return 0;
        depth -= dynamic_slop(radius);
    }
    if (depth <= PENETRATION_SLOP) return 0;
    return body->type == THUD_STATIC ? depth : min_f(depth, radius * MAX_SOFT_PUSH_RADII);
}

// NULL if it may stay.
static const ContactPlane *deepest_overlap(const MoveContext *ctx, const PlaneView *near, bool immovable_only) {
    for (uint32_t i = 0; i < near->count && near->items[i].separation < -KINEMATIC_SLOP; i++)
        if (depth_to_resolve(ctx, &near->items[i]) > 0 && (!immovable_only || is_immovable(ctx, &near->items[i])))
            return &near->items[i];
    return NULL;
}

static bool find_separating_move(const MoveContext *ctx, const PlaneView *near, bool immovable_only, Vec3 *move) {
    ClipPlanes limits;
    limits.count = 0;
    float deepest = 0;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        if (immovable_only && !is_immovable(ctx, plane)) continue;
        float depth = depth_to_resolve(ctx, plane);
        limits.items[limits.count++] = depth > 0 ? (ClipPlane){plane->normal, depth} : clip_at_contact(plane);
        deepest = max_f(deepest, depth);
    }
    return try_clip_move(&limits, v3_splat(0), move) && v3_length(*move) <= MAX_LEVERAGE * deepest;
}

// With no way out, it gives way as far as it can without going further into anything immovable. Among other characters
// it evens out the overlaps, which passes them on to the edge of a crowd.
static Vec3 partial_separation(const MoveContext *ctx, const PlaneView *near) {
    ClipPlanes limits;
    limits.count = 0;
    Vec3 sum = v3_splat(0);
    float overlaps = 0;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++) {
        float depth = depth_to_resolve(ctx, plane);
        if (is_immovable(ctx, plane)) limits.items[limits.count++] = clip_at_contact(plane);
        sum = v3_add_scaled(sum, plane->normal, depth);
        overlaps += depth > 0;
    }
    const ContactPlane *immovable = deepest_overlap(ctx, near, true);
    return clip_move(&limits, immovable ? v3_scale(immovable->normal, -immovable->separation)
                                        : v3_scale(sum, 1 / max_f(overlaps, 1)));
}

// Pushed along the ground against a step, it goes up that as if it walked. Gives false if it has not moved.
static bool find_step_out(MoveContext *ctx, const PlaneView *near) {
    const ContactPlane *pusher = deepest_overlap(ctx, near, true);
    if (!pusher || ctx->state->footing != THUD_ON_GROUND || is_floor_or_ceiling(ctx, pusher->normal)) return false;
    Blockers behind;
    behind.count = 0;
    for (const ContactPlane *plane = near->items; plane < near->items + near->count; plane++)
        if (!is_floor_or_ceiling(ctx, plane->normal) &&
            plane->separation < v3_dot(plane->normal, pusher->normal) * pusher->separation)
            add_blocker(&behind, plane);
    load_ground(ctx);
    float lift = highest_step_top(ctx, &behind) + CHARACTER_SKIN - ctx->state->feet.y;
    if (lift <= HEIGHT_TOLERANCE) return false;
    Vec3 lifted = slide_in_air(ctx, ctx->state->feet, v3(0, lift, 0), &behind);
    ctx->state->ground_height -= lifted.y - ctx->state->feet.y;
    ctx->state->feet = lifted;
    return true;
}

static bool is_pierced(const MoveContext *ctx, const ContactPlane *plane) {
    return plane->separation <= -ctx->settings->radius;
}

// A crusher that has reached the axis goes on through: any way out of it now would cross its surface.
static bool let_crusher_pass(MoveContext *ctx, const PlaneView *near) {
    for (uint32_t i = 0; i < near->count && near->items[i].separation < -crushed_depth(ctx->settings->radius); i++) {
        if (near->items[i].body != ctx->crusher || !(ctx->engulfed || is_pierced(ctx, &near->items[i]))) continue;
        ctx->engulfed = true;
        ctx->state->flags |= CHARACTER_ENGULFED;
        query_ignore_body(&ctx->query, ctx->crusher);
        ctx->state->crushed_by = space_handle(ctx->query.space, ctx->crusher);
        return true;
    }
    return false;
}

static void note_crush(MoveContext *ctx, const PlaneView *near) {
    for (uint32_t i = 0; i < near->count && near->items[i].separation < -crushed_depth(ctx->settings->radius); i++) {
        if (context_body(ctx, near->items[i].body)->type != THUD_KINEMATIC) continue;
        ctx->crusher = near->items[i].body;
        ctx->state->crushed_by = space_handle(ctx->query.space, ctx->crusher);
        return;
    }
}

static bool is_buried_at(MoveContext *ctx, Vec3 feet, bool placed) {
    PlaneView near = planes_at(ctx, feet, 0);
    const ContactPlane *deepest = deepest_overlap(ctx, &near, true);
    if (!deepest) return false;
    if (placed) return deepest->separation < -crushed_depth(ctx->settings->radius);
    return is_pierced(ctx, deepest) && context_body(ctx, deepest->body)->type == THUD_STATIC;
}

// The last resort, for one that was put where things overlap it from all sides: the nearest clear place of many.
static void search_for_free_place(MoveContext *ctx) {
    static const Vec3 ways[] = {{0, 1, 0},          {1, 0.1F, 0},       {-1, 0.1F, 0},        {0, 0.1F, 1},
                                {0, 0.1F, -1},      {0.7F, 0.1F, 0.7F}, {-0.7F, 0.1F, -0.7F}, {0.7F, 0.1F, -0.7F},
                                {-0.7F, 0.1F, 0.7F}};
    float distance = ctx->settings->radius / 2;
    for (uint32_t ring = 0; ring < SEARCH_RINGS; ring++) {
        for (uint32_t i = 0; i < COUNT_OF(ways); i++) {
            Vec3 feet = v3_add_scaled(ctx->state->feet, ways[i], distance);
            PlaneView near = planes_at(ctx, feet, 0);
            if (deepest_overlap(ctx, &near, true)) continue;
            ctx->state->feet = feet;
            return;
        }
        distance *= SEARCH_GROWTH;
    }
}

void depenetrate(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    PlaneView near = planes_at(ctx, state->feet, ctx->reach);
    if (!deepest_overlap(ctx, &near, false)) return;
    if (let_crusher_pass(ctx, &near)) near = planes_at(ctx, state->feet, ctx->reach);

    for (uint32_t round = 0; round < DEPENETRATION_ITERATIONS; round++) {
        const ContactPlane *deepest = deepest_overlap(ctx, &near, round > 0);
        if (!deepest) return;
        near = planes_at(ctx, state->feet, reach_for_move(-deepest->separation));
        Vec3 move;
        bool found = (round == 0 && find_separating_move(ctx, &near, false, &move)) ||
                     (deepest_overlap(ctx, &near, true) && find_separating_move(ctx, &near, true, &move));
        if (!found && round == 0 && find_step_out(ctx, &near)) {
            near = planes_at(ctx, state->feet, ctx->reach);
            continue;
        }
        if (!found) move = partial_separation(ctx, &near);
        float length = v3_length(move);
        if (length < KINEMATIC_SLOP) break;
        state->feet = v3_add_scaled(state->feet, move, min_f(1, near.reach / length));
        near = planes_at(ctx, state->feet, ctx->reach);
    }
    if (is_buried_at(ctx, state->feet, state->flags & CHARACTER_PLACED)) search_for_free_place(ctx);
    near = planes_at(ctx, state->feet, 0);
    note_crush(ctx, &near);
}

void leave_overcrowding(MoveContext *ctx) {
    // Each at its own pace, spread as for an even disc.
    uint32_t body = ctx->character->body;
    float pace = sqrtf((float)(body % ESCAPE_SPEEDS + 1) / ESCAPE_SPEEDS) * ctx->settings->radius * MAX_SOFT_PUSH_RADII;
    Blockers blockers;
    blockers.count = 0;
    ctx->state->feet = slide_in_air(ctx, ctx->state->feet, v3_scale(escape_direction(body), pace), &blockers);
}
