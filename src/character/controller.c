#include "character/controller.h"
#include "character/contacts.h"
#include "character/move/air.h"
#include "character/move/depenetrate.h"
#include "character/move/ground.h"
#include "character/move/ladder.h"
#include "character/move/slide.h"
#include "character/move/walk.h"

// Seconds: a longer move is made in parts, so that the chord of a flight stays near its parabola.
static const float MAX_MOVE_SUBSTEP = 0.04F;
// The ground takes this many metres a second off a push each second.
static const float PUSH_DECELERATION = 15;
// A jump from a ladder leaves it at this fraction of the jump's speed.
static const float LADDER_KICK = 0.5F;
// The eye closes this many times its distance from its place each second.
static const float EYE_SMOOTHING_RATE = 14;
// Metres from its place at which the eye has arrived.
static const float EYE_ARRIVED = 1e-5F;

static void include_all_bodies(MoveContext *ctx) {
    QueryScope scope = scope_for(ctx, IN_KINEMATIC | IN_DYNAMIC | (ctx->solitary ? 0 : IN_CHARACTERS));
    query_set_scope(&ctx->query, &scope);
}

static void accelerate(MoveContext *ctx, Vec3 desired) {
    CharacterState *state = ctx->state;
    bool held = is_supported(state);
    float acceleration = held ? ctx->settings->ground_acceleration : ctx->settings->air_acceleration;
    state->own_velocity =
        acceleration > 0 ? v3_towards(state->own_velocity, desired, acceleration * ctx->seconds) : desired;
    if (held && !v3_is_zero(state->push_velocity))
        state->push_velocity = v3_towards(state->push_velocity, v3_splat(0), PUSH_DECELERATION * ctx->seconds);
}

static void choose_reach(MoveContext *ctx) {
    const CharacterState *state = ctx->state;
    float length =
        v3_length(v3_add(v3_add(state->own_velocity, state->push_velocity), v3(0, state->vertical_speed, 0))) *
        ctx->seconds;
    ctx->reach = reach_for_move(is_supported(state) ? min_f(length, longest_stride(ctx->settings)) : length);
}

// One that was put on the ground can jump in its very first move.
static void find_first_ground(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    state->flags &= ~(uint32_t)CHARACTER_PLACED;
    PlaneView near = planes_at(ctx, state->feet, ctx->reach);
    Support support;
    if (state->vertical_speed <= 0 && find_landing(ctx, &near, &support) == THUD_ON_GROUND)
        set_ground(ctx, THUD_ON_GROUND, &support);
}

static void crouch_or_rise(MoveContext *ctx, bool crouch) {
    if (crouch)
        ctx->state->flags |= CHARACTER_CROUCHED;
    else if ((ctx->state->flags & CHARACTER_CROUCHED) && has_room_to_stand(ctx))
        ctx->state->flags &= ~(uint32_t)CHARACTER_CROUCHED;
    ctx->height = character_height(ctx->character);
}

// Gives true if it leaves the ground.
static bool jump_if_asked(MoveContext *ctx, bool pressed) {
    CharacterState *state = ctx->state;
    const CharacterSettings *settings = ctx->settings;
    bool held = is_supported(state), jumps = (pressed || state->jump_left > 0) && (held || state->coyote_left > 0);
    state->jump_left = pressed ? settings->jump_buffer : max_f(state->jump_left - ctx->seconds, 0);
    state->coyote_left = held ? settings->coyote_time : max_f(state->coyote_left - ctx->seconds, 0);
    if (!jumps) return false;
    if (state->footing == THUD_ON_LADDER)
        state->push_velocity = v3_scale(v3_horizontal(state->ground_normal), settings->jump_speed * LADDER_KICK);
    state->vertical_speed = settings->jump_speed;
    state->jump_left = state->coyote_left = 0;
    leave_ground(ctx);
    return true;
}

static void walk_or_fall(MoveContext *ctx, bool inherits) {
    CharacterState *state = ctx->state;
    Vec3 velocity = v3_add(state->own_velocity, state->push_velocity);
    float airborne = 1;
    if (state->footing == THUD_ON_GROUND && ctx->gravity <= 0) {
        load_ground(ctx);
        airborne = walk_on_ground(ctx, v3_scale(velocity, ctx->seconds));
    }
    ctx->added_ground_velocity = inherits && airborne > 0;
    if (airborne > 0)
        move_in_air(ctx, inherits ? v3_add(velocity, state->ground_velocity) : velocity, airborne * ctx->seconds);
}

static void lose_speed_to_walls(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    if (ctx->hits.count == 0) return;
    if (!v3_is_zero(state->push_velocity))
        state->push_velocity = velocity_along_walls(ctx, &ctx->hits, state->push_velocity);
    if (ctx->settings->ground_acceleration > 0 || ctx->settings->air_acceleration > 0)
        state->own_velocity = velocity_along_walls(ctx, &ctx->hits, state->own_velocity);
}

static float ease_eye(float distance, float seconds) {
    if (fabsf(distance) < EYE_ARRIVED) return 0;
    // Near to exp(-x), so that the eye moves alike at every rate.
    float x = EYE_SMOOTHING_RATE * seconds;
    return distance / (1 + x + x * x / 2);
}

static void follow_with_eye(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    const CharacterSettings *settings = ctx->settings;
    float target = ctx->height - settings->eye_depth, furthest = max_f(settings->step_height, settings->radius);
    state->eye_height = target + ease_eye(state->eye_height - target, ctx->seconds);
    state->step_smoothing = clamp_f(ease_eye(state->step_smoothing, ctx->seconds), -furthest, furthest);
}

static void move_substep(MoveContext *ctx, const CharacterInput *input, bool jump, bool inherits) {
    CharacterState *state = ctx->state;
    Vec3 desired = desired_velocity(input, state->yaw);
    accelerate(ctx, desired);
    choose_reach(ctx);
    include_all_bodies(ctx);
    depenetrate(ctx);
    if (ctx->overcrowded) leave_overcrowding(ctx);
    if (state->flags & CHARACTER_PLACED) find_first_ground(ctx);
    crouch_or_rise(ctx, input->crouch);
    bool jumped = jump_if_asked(ctx, jump);

    Vec3 start = state->feet, ground_velocity = state->ground_velocity;
    bool was_airborne = state->footing != THUD_ON_GROUND;
    ctx->desired = v3_add(desired, state->push_velocity);
    ctx->incoming_velocity = v3_add(v3_add(v3_add(state->own_velocity, state->push_velocity), ground_velocity),
                                    v3(0, state->vertical_speed, 0));
    ctx->stepped = 0;
    ctx->added_ground_velocity = false;
    if (jumped || !climb_ladder(ctx, desired)) walk_or_fall(ctx, inherits);
    lose_speed_to_walls(ctx);
    follow_with_eye(ctx);

    Vec3 translation = v3_sub(v3_sub(state->feet, start), v3(0, ctx->stepped, 0));
    state->velocity =
        v3_add(v3_scale(translation, 1 / ctx->seconds), ctx->added_ground_velocity ? v3_splat(0) : ground_velocity);
    if (state->footing == THUD_IN_AIR || (was_airborne && state->footing == THUD_ON_GROUND))
        state->velocity.y = state->vertical_speed + state->ground_velocity.y;
}

void controller_move(MoveContext *ctx, const CharacterInput *input, bool inherits) {
    uint32_t substeps = 1 + (uint32_t)(ctx->seconds * (1 / MAX_MOVE_SUBSTEP));
    if (substeps > 1) ctx->seconds /= (float)substeps;
    for (uint32_t i = 0; i < substeps; i++) move_substep(ctx, input, input->jump && i == 0, inherits);
    record_contacts(ctx);
    if (ctx->landed) ctx->character->landing_speed = max_f(ctx->character->landing_speed, ctx->landing_speed);
}

void controller_find_contacts(MoveContext *ctx) {
    ctx->reach = reach_for_move(0);
    include_all_bodies(ctx);
    ctx->incoming_velocity = ctx->state->velocity;
    ctx->desired = v3_splat(0);
    record_contacts(ctx);
}
