#include "character/move/ladder.h"
#include "character/move/ground.h"
#include "character/slide/slide.h"

// It takes hold of a ladder that it walks at with a cosine of more than this, and lets go beyond this many metres.
static const float LADDER_MIN_COSINE = 0.3F, LADDER_REACH = 0.03F;

static bool find_ladder(MoveContext *ctx, ContactPlane *ladder) {
    PlaneView near = planes_at(ctx, ctx->state->feet, max_f(ctx->reach, LADDER_REACH));
    float grip = ctx->state->footing == THUD_ON_LADDER ? LADDER_REACH : TOUCHING_GAP;
    for (uint32_t i = 0; i < near.count && near.items[i].separation <= grip; i++) {
        if (is_floor_or_ceiling(ctx, near.items[i].normal) ||
            !(context_body(ctx, near.items[i].body)->flags & BODY_LADDER))
            continue;
        *ladder = near.items[i];
        if (ctx->state->footing != THUD_ON_LADDER || is_on_face(ladder)) return true;
        // At an edge it faces the way that it did: over the top, or off the side.
        Vec3 facing = v3_normalize(v3_horizontal(ctx->state->ground_normal));
        if (!is_same_surface(facing, v3_normalize(v3_horizontal(ladder->normal)))) continue;
        ladder->normal = facing;
        return true;
    }
    return false;
}

bool climb_ladder(MoveContext *ctx, Vec3 desired) {
    CharacterState *state = ctx->state;
    ContactPlane ladder;
    if (!find_ladder(ctx, &ladder)) return false;
    Vec3 outward = v3_normalize(v3_horizontal(ladder.normal));
    float climb = -v3_dot(desired, outward);
    if (state->footing != THUD_ON_LADDER &&
        (climb <= LADDER_MIN_COSINE * v3_length(desired) || state->vertical_speed > climb))
        return false;

    // Up or down, and then in again, which follows a leaning ladder and rounds the top.
    Vec3 across = v3_add_scaled(desired, outward, climb - fabsf(climb));
    state->feet = slide_in_air(ctx, state->feet, v3(0, climb * ctx->seconds, 0), &ctx->hits);
    state->feet = slide_in_air(ctx, state->feet, v3_scale(across, ctx->seconds), &ctx->hits);
    state->vertical_speed = state->own_velocity.y = 0;
    state->push_velocity = v3_splat(0);

    PlaneView near = planes_at(ctx, state->feet, ctx->reach);
    Support support;
    if (find_landing(ctx, &near, &support) == THUD_ON_GROUND)
        set_ground(ctx, THUD_ON_GROUND, &support);
    else if (find_ladder(ctx, &ladder))
        set_ground(ctx, THUD_ON_LADDER, &(Support){ladder, state->feet.y});
    else
        leave_ground(ctx);
    return true;
}
