#include "character/controller.h"
#include "character/contacts.h"
#include "character/coupling/ground_forces.h"
#include "character/move/air.h"
#include "character/move/crouch.h"
#include "character/move/free.h"
#include "character/move/ground.h"
#include "character/move/ladder.h"
#include "character/move/traction.h"
#include "character/move/walk.h"
#include "character/slide/depenetrate.h"
#include "character/slide/slide.h"
#include "character/up.h"

// Seconds: a longer move is made in parts, so that the chord of a flight stays near its parabola.
static const float MAX_MOVE_SUBSTEP = 0.04F;
// A jump from a ladder leaves it at this fraction of the jump's speed.
static const float LADDER_KICK = 0.5F;
// The eye closes this many times its distance from its place each second.
static const float EYE_SMOOTHING_RATE = 14;
// Metres from its place at which the eye has arrived.
static const float EYE_ARRIVED = 1e-5F;
// Radians a second at which it turns its up to follow gravity. Its head also swings by no more than half its radius
// in a substep, so that it cannot swing through anything.
static const float UP_TURN_RATE = 6;
// Radians. It turns for no less, since each turn empties its collision cache.
static const float MIN_UP_TURN = 1e-4F;

static void include_all_bodies(MoveContext *ctx) {
    QueryScope scope = scope_for(ctx, IN_KINEMATIC | IN_DYNAMIC | (ctx->solitary ? 0 : IN_CHARACTERS));
    query_set_scope(&ctx->query, &scope);
}

static void turn_up_towards(MoveContext *ctx, Vec3 up) {
    float radius = ctx->settings->radius, swing = radius / 2 / max_f(ctx->height - 2 * radius, radius);
    // One that was just put down stands the right way up at once.
    bool placed = ctx->state->flags & CHARACTER_PLACED;
    Quat rotation = rotation_towards_up(up, placed ? THUD_PI : min_f(UP_TURN_RATE * ctx->seconds, swing));
    character_rotate(ctx->character, rotation, placed ? 0 : radius);
    for (ContactPlane *plane = ctx->hits.items; plane < ctx->hits.items + ctx->hits.count; plane++) {
        plane->normal = quat_unrotate(rotation, plane->normal);
        plane->face = quat_unrotate(rotation, plane->face);
        plane->point = quat_unrotate(rotation, plane->point);
    }
    query_follow_rotation(&ctx->query);
}

static void feel_gravity(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    Vec3 gravity = character_gravity(ctx->character, ctx->query.space, ctx->step);
    ctx->gravity = gravity.y;
    if (!has_option(ctx->settings, CHARACTER_FOLLOWS_GRAVITY)) return;
    Vec3 up = v3_normalize_or(v3_negate(gravity), v3(0, 1, 0));
    if (up.y > 0 && v3_length(v3_horizontal(up)) <= MIN_UP_TURN) return;
    turn_up_towards(ctx, up);
    gravity = character_gravity(ctx->character, ctx->query.space, ctx->step);
    ctx->gravity = gravity.y;
    // It falls the right way while it is still turning.
    if (!is_supported(state) && !moves_freely(ctx->character))
        state->push_velocity = v3_add_scaled(state->push_velocity, v3_horizontal(gravity), ctx->seconds);
}

// Gives the velocity that it is after.
static Vec3 accelerate(MoveContext *ctx, const CharacterInput *input) {
    bool is_set = ctx->state->flags & CHARACTER_VELOCITY_SET, free = moves_freely(ctx->character);
    Vec3 desired = is_set ? ctx->state->own_velocity : desired_velocity(ctx->character, input);
    if (free) {
        accelerate_freely(ctx, desired);
        return desired;
    }
    accelerate_walker(ctx, v3_horizontal(desired));
    return v3_horizontal(desired);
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
    if (state->vertical_speed <= 0 && !moves_freely(ctx->character) &&
        find_landing(ctx, &near, &support) == THUD_ON_GROUND)
        set_ground(ctx, THUD_ON_GROUND, &support);
}

// Gives true if it leaves the ground.
static bool jump_if_asked(MoveContext *ctx, bool pressed, Vec3 desired) {
    CharacterState *state = ctx->state;
    const CharacterSettings *settings = ctx->settings;
    bool supported = is_supported(state), asked = pressed || state->jump_left > 0,
         swims = state->footing == THUD_IN_WATER;
    bool able = (supported || state->coyote_left > 0) && !has_option(settings, CHARACTER_FLIES);
    float speed = swims && asked ? water_jump_speed(ctx, desired) : settings->jump_speed;
    state->jump_left = pressed ? settings->jump_buffer : max_f(state->jump_left - ctx->seconds, 0);
    state->coyote_left = supported ? settings->coyote_time : max_f(state->coyote_left - ctx->seconds, 0);
    if (!asked || !(swims ? speed > 0 : able)) return false;
    if (state->footing == THUD_ON_LADDER)
        state->push_velocity = v3_scale(v3_horizontal(state->ground_normal), speed * LADDER_KICK);
    if (supported) push_off_ground(ctx->character, ctx->query.space, speed);
    state->vertical_speed = speed;
    state->jump_left = state->coyote_left = 0;
    if (!swims) leave_ground(ctx);
    return true;
}

// `belt` is that of the ground on which the substep began.
static void walk_fall_or_fly(MoveContext *ctx, Vec3 belt, bool inherits) {
    CharacterState *state = ctx->state;
    Vec3 velocity =
        ctx->solved ? v3_sub(state->own_velocity, ctx->solved->own) : v3_add(state->own_velocity, state->push_velocity);
    float airborne = 1;
    if (state->footing == THUD_ON_GROUND && ctx->gravity <= 0) {
        load_ground(ctx);
        airborne = walk_on_ground(ctx, v3_scale(v3_horizontal(v3_add(velocity, belt)), ctx->seconds));
    }
    if (airborne == 0) return;
    ctx->added_ground_velocity = inherits;
    velocity = v3_add(velocity, inherits ? state->ground_velocity : belt);
    if (moves_freely(ctx->character))
        move_freely(ctx, velocity);
    else
        move_in_air(ctx, velocity, airborne * ctx->seconds);
}

static void lose_speed_to_walls(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    if (ctx->hits.count == 0 || moves_freely(ctx->character)) return;
    if (!v3_is_zero(state->push_velocity))
        state->push_velocity = velocity_along_walls(ctx, &ctx->hits, state->push_velocity);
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
    feel_gravity(ctx);
    find_water(ctx);
    Vec3 desired = accelerate(ctx, input);
    choose_reach(ctx);
    include_all_bodies(ctx);
    depenetrate(ctx);
    if (ctx->overcrowded) leave_overcrowding(ctx);
    if (state->flags & CHARACTER_PLACED) find_first_ground(ctx);
    crouch_or_stand(ctx, input->crouch);
    Vec3 start = state->feet, ground_velocity = state->ground_velocity, belt = state->belt_velocity;
    bool jumped = jump_if_asked(ctx, jump, desired);

    bool was_airborne = state->footing != THUD_ON_GROUND;
    ctx->desired = v3_add(v3_add(desired, state->push_velocity), belt);
    ctx->incoming_velocity =
        v3_add(v3_add(v3_add(state->own_velocity, state->push_velocity), v3_add(ground_velocity, belt)),
               v3(0, state->vertical_speed, 0));
    ctx->stepped = 0;
    ctx->added_ground_velocity = false;
    bool may_climb = !jumped && !has_option(ctx->settings, CHARACTER_FLIES);
    if (!may_climb || !climb_ladder(ctx, v3_horizontal(desired))) walk_fall_or_fly(ctx, belt, inherits);
    lose_speed_to_walls(ctx);
    follow_with_eye(ctx);

    Vec3 translation = v3_sub(v3_sub(state->feet, start), v3(0, ctx->stepped, 0));
    state->velocity =
        v3_add(v3_scale(translation, 1 / ctx->seconds), ctx->added_ground_velocity ? v3_splat(0) : ground_velocity);
    if (ctx->solved) state->velocity = v3_add(state->velocity, v3_add(ctx->solved->own, state->push_velocity));
    bool falls = state->footing == THUD_IN_AIR && !moves_freely(ctx->character);
    if (falls || (was_airborne && state->footing == THUD_ON_GROUND))
        state->velocity.y = state->vertical_speed + state->ground_velocity.y;
}

void controller_move(MoveContext *ctx, const CharacterInput *input, bool inherits) {
    uint32_t substeps = 1 + (uint32_t)(ctx->seconds * (1 / MAX_MOVE_SUBSTEP));
    if (substeps > 1) ctx->seconds /= (float)substeps;
    Vec3 carried = v3_add(ctx->state->ground_velocity, ctx->state->belt_velocity);
    for (uint32_t i = 0; i < substeps; i++) move_substep(ctx, input, input->jump && i == 0, inherits);
    ctx->state->flags &= ~(uint32_t)CHARACTER_VELOCITY_SET;
    record_contacts(ctx);
    take_up_surface(ctx, carried);
    if (ctx->landed) ctx->character->landing_speed = max_f(ctx->character->landing_speed, ctx->landing_speed);
}

void controller_find_contacts(MoveContext *ctx) {
    ctx->reach = reach_for_move(0);
    include_all_bodies(ctx);
    ctx->incoming_velocity = ctx->state->velocity;
    ctx->desired = v3_splat(0);
    record_contacts(ctx);
}
