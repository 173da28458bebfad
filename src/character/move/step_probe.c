#include "character/move/step_probe.h"

// The ball's radius, as a fraction of the character's. A ledge narrower than that is no step.
static const float PROBE_BALL_RADII = 1.0F / 6;
// Metres: the radius of a ball that stands for a point.
static const float PIN_RADIUS = 0.002F;
// Metres before an edge at which the ground at its foot is sought.
static const float FOOT_OF_EDGE = 0.01F;

// Normals with a greater cosine belong to one wall, not to one beside it.
static const float FACING_COSINE = 0.7F;

enum { BALL_DROPS = 10, BALL_HOPS = 10 };

typedef enum BallResult { BALL_FELL, BALL_LANDED, BALL_BURIED } BallResult;

static BallResult drop_ball(MoveContext *ctx, UprightCapsule ball, float depth, ContactPlane *landing) {
    PlaneSet set;
    for (uint32_t i = 0; i < BALL_DROPS; i++) {
        PlaneView near = query_probe(&ctx->query, &ball, depth + RESTING_GAP, &set);
        if (i == 0 && near.count > 0 && near.items[0].separation < 0) return BALL_BURIED;
        for (const ContactPlane *plane = near.items; plane < near.items + near.count; plane++) {
            if (plane->separation > RESTING_GAP || plane->normal.y < MIN_SUPPORT_Y) continue;
            *landing = *plane;
            return BALL_LANDED;
        }
        float fraction = free_fraction(&near, v3(0, -depth, 0));
        if (fraction == 1) break;
        ball.low.y -= depth * fraction;
        depth -= depth * fraction;
    }
    return BALL_FELL;
}

bool has_ground_below(MoveContext *ctx, Vec3 point, float depth) {
    ContactPlane landing;
    return drop_ball(ctx, (UprightCapsule){point, 0, PIN_RADIUS}, depth, &landing) != BALL_FELL;
}

bool is_floor(MoveContext *ctx, const ContactPlane *plane) {
    float step = ctx->settings->step_height;
    if (!is_walkable(ctx, plane->normal)) return false;
    if (plane->point.y <= highest_step_at(ctx, plane->point) + HEIGHT_TOLERANCE) return true;
    // A wide character would roll over an edge higher than its step. A slope that leads up there is another matter.
    Vec3 outward = v3_normalize(v3_horizontal(plane->normal));
    if (v3_is_zero(outward) || is_on_face(plane)) return true;
    Vec3 foot = v3_add_scaled(plane->point, outward, FOOT_OF_EDGE);
    float depth = step + FOOT_OF_EDGE * max_gradient(ctx->settings);
    ContactPlane below;
    BallResult result = drop_ball(ctx, (UprightCapsule){foot, 0, PIN_RADIUS}, depth, &below);
    if (result != BALL_LANDED) return result == BALL_BURIED;
    return v3_dot(below.normal, v3_sub(plane->point, below.point)) <= (step + HEIGHT_TOLERANCE) * below.normal.y;
}

// Most of what blocks a character is a wall or hillside, and one look higher up shows that: there it has not fallen
// back from the plane of this face by enough for a step.
static bool face_goes_on_up(MoveContext *ctx, const ContactPlane *plane, float highest, float min_depth) {
    Vec3 face = plane->face;
    if (is_floor_or_ceiling(ctx, face) || face.y < -MIN_SUPPORT_Y) return false;
    Vec3 uphill = v3_add_scaled(v3(0, 1, 0), face, -face.y);
    Vec3 climb = v3_scale(uphill, (highest + min_depth - plane->point.y) / uphill.y);
    float out = v3_length(v3_horizontal(climb)) + min_depth;
    UprightCapsule pin = {v3_add_scaled(v3_add(plane->point, climb), face, out), 0, 0};
    PlaneSet set;
    PlaneView near = query_probe(&ctx->query, &pin, out + min_depth * uphill.y, &set);
    for (const ContactPlane *found = near.items; found < near.items + near.count; found++)
        if (found->point.y > highest && v3_dot(found->normal, face) > FACING_COSINE) return true;
    return false;
}

bool find_step_top(MoveContext *ctx, const ContactPlane *plane, float highest, float *top) {
    float radius = ctx->settings->radius * PROBE_BALL_RADII;
    highest += HEIGHT_TOLERANCE;
    if (plane->point.y > highest || face_goes_on_up(ctx, plane, highest, radius)) return false;
    // Each hop is to above the last landing, which leads up a slanted or rounded side to its top.
    ContactPlane landing = *plane;
    for (uint32_t hop = 0; hop < BALL_HOPS; hop++) {
        UprightCapsule ball = {v3(landing.point.x, highest + 2 * radius, landing.point.z), 0, radius};
        if (drop_ball(ctx, ball, ball.low.y - landing.point.y, &landing) != BALL_LANDED) return false;
        if (landing.point.y > highest) return false;
        *top = landing.point.y;
        if (is_walkable(ctx, landing.normal)) return true;
    }
    return false;
}

float highest_step_top(MoveContext *ctx, const Blockers *blockers) {
    float highest = -FLT_MAX;
    for (const ContactPlane *plane = blockers->items; plane < blockers->items + blockers->count; plane++) {
        float top = 0;
        if (find_step_top(ctx, plane, highest_step_at(ctx, plane->point), &top)) highest = max_f(highest, top);
    }
    return highest;
}
