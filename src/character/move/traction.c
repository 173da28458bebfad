#include "character/move/traction.h"

#include "space/rules/materials.h"

// NULL unless it stands on a material that the world describes.
static const Body *ground_with_material(const MoveContext *ctx) {
    const CharacterState *state = ctx->state;
    if (state->footing != THUD_ON_GROUND || !space_material(ctx->query.space, state->ground_material)) return NULL;
    uint32_t ground = space_find(ctx->query.space, state->ground);
    return ground == NO_INDEX ? NULL : context_body(ctx, ground);
}

float ground_traction(const MoveContext *ctx) {
    const Body *ground = ground_with_material(ctx);
    return ground ? surface_properties(ctx->query.space, ground, ctx->state->ground_material).traction : FLT_MAX;
}

void accelerate_walker(MoveContext *ctx, Vec3 desired) {
    CharacterState *state = ctx->state;
    state->vertical_speed += state->own_velocity.y; // left from flying or swimming
    state->own_velocity.y = 0;
    bool supported = is_supported(state);
    float acceleration = supported ? ctx->settings->ground_acceleration : ctx->settings->air_acceleration;
    Vec3 own = acceleration > 0 ? v3_towards(state->own_velocity, desired, acceleration * ctx->seconds) : desired;
    Vec3 push = state->push_velocity;
    if (supported && !v3_is_zero(push)) push = v3_towards(push, v3_splat(0), PUSH_DECELERATION * ctx->seconds);

    float traction = ground_traction(ctx);
    if (traction < FLT_MAX) {
        // Both changes come through the same feet.
        Vec3 change = v3_add(v3_sub(own, state->own_velocity), v3_sub(push, state->push_velocity));
        float needed = v3_length(change), available = traction * ctx->seconds;
        if (needed > available) {
            own = v3_lerp(state->own_velocity, own, available / needed);
            push = v3_lerp(state->push_velocity, push, available / needed);
        }
    }
    state->own_velocity = own;
    state->push_velocity = push;
}

void slip_on_ground(MoveContext *ctx, Vec3 change) {
    if (v3_is_zero(change) || ground_traction(ctx) >= FLT_MAX) return;
    ctx->state->push_velocity = v3_clamp(v3_sub(ctx->state->push_velocity, v3_horizontal(change)), THUD_MAX_SPEED);
}

// Knocked along by a car, and then landing on it, it must not have the car's velocity twice.
static void count_push_as_carried(MoveContext *ctx, Vec3 change) {
    float square = v3_length_squared(change);
    if (square == 0) return;
    Vec3 shared = v3_scale(change, clamp_f(v3_dot(ctx->state->push_velocity, change) / square, 0, 1));
    Balance *balance = &ctx->character->balance;
    ctx->state->push_velocity = v3_sub(ctx->state->push_velocity, shared);
    balance->relative = v3_sub(balance->relative, shared);
    balance->base = v3_add(balance->base, shared);
}

void take_up_surface(MoveContext *ctx, Vec3 carried) {
    CharacterState *state = ctx->state;
    const Body *ground = ground_with_material(ctx);
    state->belt_velocity = v3_splat(0);
    if (ground) {
        Vec3 belt = surface_properties(ctx->query.space, ground, state->ground_material).velocity;
        state->belt_velocity = v3_horizontal(vector_to_local(state, belt));
    }
    if (!ground && !ctx->landed) return;
    Vec3 change = v3_horizontal(v3_sub(v3_add(state->ground_velocity, state->belt_velocity), carried));
    if (ground_traction(ctx) < FLT_MAX)
        slip_on_ground(ctx, change);
    else if (ctx->landed)
        count_push_as_carried(ctx, change);
}
