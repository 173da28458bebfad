// What the capsule's round end cannot tell: how high the thing that it touches really is. A small ball is dropped
// on it to find out, so the answer is the same at any speed and angle, and for any kind of shape.
#include "character/walker.h"

// The ball's radius, as a share of the character's. A ledge narrower than that is no tread.
static const float TREAD_BALL = 1.0F / 6;
// Metres: the radius of a ball that stands for a point.
static const float PIN_RADIUS = 0.002F;
// Metres before an edge at which the ground at its foot is sought.
static const float FOOT_OF_EDGE = 0.01F;

// Normals with a greater cosine belong to one wall, not to one beside it.
static const float FACING_COSINE = 0.7F;

enum { BALL_DROPS = 10, BALL_HOPS = 10 };

typedef enum BallFate { BALL_FELL, BALL_LANDED, BALL_BURIED } BallFate;

static BallFate drop_ball(Walker *walker, Upright ball, float depth, Barrier *landing) {
    Survey survey;
    for (uint32_t i = 0; i < BALL_DROPS; i++) {
        Barriers near = scenery_probe(&walker->scenery, &ball, depth + RESTING_GAP, &survey);
        if (i == 0 && near.count > 0 && near.items[0].gap < 0) return BALL_BURIED;
        for (const Barrier *barrier = near.items; barrier < near.items + near.count; barrier++) {
            if (barrier->gap > RESTING_GAP || barrier->normal.y < MIN_BEARING) continue;
            *landing = *barrier;
            return BALL_LANDED;
        }
        float share = clear_share(&near, v3(0, -depth, 0));
        if (share == 1) break;
        ball.low.y -= depth * share;
        depth -= depth * share;
    }
    return BALL_FELL;
}

bool has_ground_below(Walker *walker, Vec3 point, float depth) {
    Barrier landing;
    return drop_ball(walker, (Upright){point, 0, PIN_RADIUS}, depth, &landing) != BALL_FELL;
}

bool is_floor(Walker *walker, const Barrier *barrier) {
    float step = walker->physique->step_height;
    if (!is_gentle(walker, barrier->normal)) return false;
    if (barrier->point.y <= highest_step_at(walker, barrier->point) + LEVEL_ROUNDING) return true;
    // A wide character would roll over an edge higher than its step. A slope that leads up there is another matter.
    Vec3 outward = v3_normalize(v3_level(barrier->normal));
    if (v3_is_zero(outward) || is_on_face(barrier)) return true;
    Vec3 foot = v3_add_scaled(barrier->point, outward, FOOT_OF_EDGE);
    float depth = step + FOOT_OF_EDGE * steepest_grade(walker->physique);
    Barrier below;
    BallFate fate = drop_ball(walker, (Upright){foot, 0, PIN_RADIUS}, depth, &below);
    if (fate != BALL_LANDED) return fate == BALL_BURIED;
    return v3_dot(below.normal, v3_sub(barrier->point, below.point)) <= (step + LEVEL_ROUNDING) * below.normal.y;
}

// Most of what blocks a character is a wall or hillside, and one look higher up shows that: there it has not fallen
// back from the plane of this face by enough for a tread.
static bool face_goes_on_up(Walker *walker, const Barrier *barrier, float highest, float least_tread) {
    Vec3 face = barrier->face;
    if (is_lying(walker, face) || face.y < -MIN_BEARING) return false;
    Vec3 uphill = v3_add_scaled(v3(0, 1, 0), face, -face.y);
    Vec3 climb = v3_scale(uphill, (highest + least_tread - barrier->point.y) / uphill.y);
    float out = v3_length(v3_level(climb)) + least_tread;
    Upright pin = {v3_add_scaled(v3_add(barrier->point, climb), face, out), 0, 0};
    Survey survey;
    Barriers near = scenery_probe(&walker->scenery, &pin, out + least_tread * uphill.y, &survey);
    for (const Barrier *found = near.items; found < near.items + near.count; found++)
        if (found->point.y > highest && v3_dot(found->normal, face) > FACING_COSINE) return true;
    return false;
}

bool find_tread(Walker *walker, const Barrier *barrier, float highest, float *tread) {
    float radius = walker->physique->radius * TREAD_BALL;
    highest += LEVEL_ROUNDING;
    if (barrier->point.y > highest || face_goes_on_up(walker, barrier, highest, radius)) return false;
    // Each hop is to above the last landing, which leads up a slanted or rounded side to its top.
    Barrier landing = *barrier;
    for (uint32_t hop = 0; hop < BALL_HOPS; hop++) {
        Upright ball = {v3(landing.point.x, highest + 2 * radius, landing.point.z), 0, radius};
        if (drop_ball(walker, ball, ball.low.y - landing.point.y, &landing) != BALL_LANDED) return false;
        if (landing.point.y > highest) return false;
        *tread = landing.point.y;
        if (is_gentle(walker, landing.normal)) return true;
    }
    return false;
}

float highest_tread(Walker *walker, const Blockers *blockers) {
    float highest = -FLT_MAX;
    for (const Barrier *barrier = blockers->items; barrier < blockers->items + blockers->count; barrier++) {
        float tread = 0;
        if (find_tread(walker, barrier, highest_step_at(walker, barrier->point), &tread))
            highest = max_f(highest, tread);
    }
    return highest;
}
