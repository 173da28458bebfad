#include "character/move/air.h"
#include "character/move/ground.h"
#include "character/slide/slide.h"

// Metres a second: rising from a surface more slowly than this is landing on it.
static const float MAX_LANDING_ASCENT = 0.01F;

static float closing_speed_down(const MoveContext *ctx, const ContactPlane *plane, float vertical_speed) {
    return surface_velocity(ctx, plane).y - ctx->state->ground_velocity.y - vertical_speed;
}

static bool can_lift(const MoveContext *ctx, const Body *body) {
    return body->type == THUD_DYNAMIC && body->mass * fabsf(ctx->gravity) < ctx->settings->strength;
}

static void hit_ceiling(MoveContext *ctx, const Blockers *blockers) {
    for (const ContactPlane *plane = blockers->items; plane < blockers->items + blockers->count; plane++) {
        float closing = -closing_speed_down(ctx, plane, ctx->state->vertical_speed);
        if (plane->normal.y < 0 && closing > 0 && !can_lift(ctx, context_body(ctx, plane->body)))
            ctx->state->vertical_speed -= closing * plane->normal.y * plane->normal.y;
    }
}

// It came down on a floor early in the move, and has run on to where that floor falls away.
static bool land_in_passing(MoveContext *ctx, const Blockers *blockers, float stride, Support *support) {
    for (const ContactPlane *floor = blockers->items; floor < blockers->items + blockers->count; floor++) {
        if (!is_walkable(ctx, floor->normal) || closing_speed_down(ctx, floor, ctx->state->vertical_speed) <= 0)
            continue;
        GroundedMove end = {.feet = ctx->state->feet};
        ctx->ground_height = floor->point.y;
        ctx->ground_point = floor->point;
        ctx->gradient = v3_splat(0);
        ctx->on_slope = true;
        if (!snap_to_ground(ctx, end.feet, stride, &end)) {
            ctx->state->vertical_speed += closing_speed_down(ctx, floor, ctx->state->vertical_speed);
            return false;
        }
        ctx->state->feet = end.feet;
        *support = end.support;
        return true;
    }
    return false;
}

static void surf(MoveContext *ctx, const Blockers *blockers) {
    CharacterState *state = ctx->state;
    Blockers faces;
    faces.count = 0;
    for (uint32_t i = 0; i < blockers->count; i++)
        if (surfs_on(ctx, blockers->items[i].normal)) faces.items[faces.count++] = blockers->items[i];
    if (faces.count == 0) return;
    Vec3 before = v3_add(v3_add(state->own_velocity, state->push_velocity), v3(0, state->vertical_speed, 0));
    Vec3 change = v3_sub(velocity_along_planes(ctx, &faces, before), before);
    state->vertical_speed += change.y;
    // Instant air control would give back at once what the face took, and so climb it without end.
    bool lasts = ctx->settings->air_acceleration > 0 || (state->flags & CHARACTER_VELOCITY_SET);
    Vec3 *part = lasts ? &state->own_velocity : &state->push_velocity;
    *part = v3_add(*part, v3_horizontal(change));
}

void move_in_air(MoveContext *ctx, Vec3 velocity, float seconds) {
    CharacterState *state = ctx->state;
    float start = state->feet.y, start_speed = velocity.y + state->vertical_speed;
    Vec3 move = v3_scale(v3_add(velocity, v3(0, state->vertical_speed + ctx->gravity * seconds / 2, 0)), seconds);
    Blockers blockers;
    blockers.count = 0;
    state->feet = slide_in_air(ctx, state->feet, move, &blockers);
    state->vertical_speed += ctx->gravity * seconds;
    // What it hit, it met half way on average; what it only came near, at the end.
    ctx->incoming_velocity.y += ctx->gravity * (blockers.count > 0 ? seconds / 2 : seconds);
    hit_ceiling(ctx, &blockers);
    if (has_option(ctx->settings, CHARACTER_SURFS)) surf(ctx, &blockers);
    for (uint32_t i = 0; i < blockers.count; i++) add_blocker(&ctx->hits, &blockers.items[i]);

    PlaneView near = planes_at(ctx, state->feet, ctx->reach);
    Support support;
    thud_footing footing = find_landing(ctx, &near, &support);
    if (footing != THUD_IN_AIR && closing_speed_down(ctx, &support.plane, state->vertical_speed) < -MAX_LANDING_ASCENT)
        footing = THUD_IN_AIR;
    if (footing != THUD_ON_GROUND && land_in_passing(ctx, &blockers, v3_length(v3_horizontal(move)), &support))
        footing = THUD_ON_GROUND;
    if (footing == THUD_IN_AIR) {
        leave_ground(ctx);
        return;
    }
    if (footing == THUD_ON_GROUND) {
        // From the parabola at the height where it ended, so that it is the same at any rate.
        float fall = sqrtf(max_f(start_speed * start_speed + 2 * ctx->gravity * (state->feet.y - start), 0));
        ctx->landed = true;
        ctx->landing_speed = max_f(closing_speed_down(ctx, &support.plane, -fall - velocity.y), 0);
    }
    set_ground(ctx, footing, &support);
}
