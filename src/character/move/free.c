#include "character/move/free.h"

#include "character/move/ground.h"
#include "character/slide/slide.h"
#include "space/rules/volumes.h"

// The height of its chest, as a fraction of its own.
static const float CHEST_HEIGHT = 0.7F;
// Swimming up, it keeps its chest this fraction of its radius under the surface, or it would bob in and out.
static const float SURFACE_RADII = 0.1F;
// A jump out of open water has this fraction of the speed of one from the ground.
static const float OPEN_WATER_JUMP = 0.5F;

void find_water(MoveContext *ctx) {
    CharacterState *state = ctx->state;
    if (state->footing == THUD_IN_WATER) state->footing = THUD_IN_AIR;
    if (has_option(ctx->settings, CHARACTER_FLIES)) {
        leave_ground(ctx);
        return;
    }
    if (!space_has_volumes(ctx->query.space) || state->footing == THUD_ON_LADDER) return;
    WaterSample water;
    Vec3 chest = point_to_world(state, v3_add(state->feet, v3(0, CHEST_HEIGHT * ctx->height, 0)));
    if (!space_water_at(ctx->query.space, ctx->step, ctx->character->body, chest, &water)) return;
    leave_ground(ctx);
    state->footing = THUD_IN_WATER;
    state->coyote_left = 0;
    state->water_depth = clamp_f(water.depth, 0, THUD_MAX_COORDINATE);
    ctx->flow = vector_to_local(state, water.flow);
}

void accelerate_freely(MoveContext *ctx, Vec3 desired) {
    CharacterState *state = ctx->state;
    float acceleration = ctx->settings->air_acceleration, braking = PUSH_DECELERATION * ctx->seconds;
    bool swims = state->footing == THUD_IN_WATER;
    state->own_velocity =
        acceleration > 0 ? v3_towards(state->own_velocity, desired, acceleration * ctx->seconds) : desired;
    if (swims) {
        float headroom = max_f(state->water_depth - SURFACE_RADII * ctx->settings->radius, 0);
        state->own_velocity.y = min_f(state->own_velocity.y, headroom / ctx->seconds);
    }
    Vec3 push = v3_towards(v3_add(state->push_velocity, v3(0, state->vertical_speed, 0)), v3_splat(0), braking);
    state->push_velocity = v3_horizontal(push);
    state->vertical_speed = push.y;
    state->ground_velocity = v3_towards(state->ground_velocity, swims ? ctx->flow : v3_splat(0), braking);
}

static bool presses_on_wall(const MoveContext *ctx, Vec3 desired) {
    const Character *character = ctx->character;
    for (uint32_t i = 0; i < character->contact_count; i++) {
        Vec3 normal = vector_to_local(ctx->state, character->contacts[i].normal);
        if (!is_floor_or_ceiling(ctx, normal) && v3_dot(normal, desired) < 0) return true;
    }
    return false;
}

float water_jump_speed(const MoveContext *ctx, Vec3 desired) {
    const CharacterSettings *settings = ctx->settings;
    if (ctx->state->water_depth > settings->radius) return 0;
    if (!presses_on_wall(ctx, desired)) return OPEN_WATER_JUMP * settings->jump_speed;
    // At a bank, enough to bring its feet a step above the surface: v^2 = 2 a s, through the water and then the air.
    float height = CHEST_HEIGHT * ctx->height + settings->step_height;
    return sqrtf(2 * PUSH_DECELERATION * ctx->state->water_depth + 2 * fabsf(ctx->gravity) * height);
}

void move_freely(MoveContext *ctx, Vec3 velocity) {
    CharacterState *state = ctx->state;
    Vec3 move = v3_scale(v3_add(velocity, v3(0, state->vertical_speed, 0)), ctx->seconds);
    Blockers blockers;
    blockers.count = 0;
    // A swimmer could not rise over the steps out of a pool, whose tops leave its chest in the air.
    ctx->ground_height = state->feet.y;
    ctx->ground_point = state->feet;
    ctx->gradient = v3_splat(0);
    state->feet =
        (state->footing == THUD_IN_WATER ? slide_over_steps : slide_in_air)(ctx, state->feet, move, &blockers);
    if (blockers.count == 0) return;
    for (uint32_t i = 0; i < blockers.count; i++) add_blocker(&ctx->hits, &blockers.items[i]);
    state->own_velocity = velocity_along_planes(ctx, &blockers, state->own_velocity);
    Vec3 push = velocity_along_planes(ctx, &blockers, v3_add(state->push_velocity, v3(0, state->vertical_speed, 0)));
    state->push_velocity = v3_horizontal(push);
    state->vertical_speed = push.y;
}
