#include "character/move/platform.h"
#include "character/move/ground.h"
#include "character/move/traction.h"
#include "character/slide/depenetrate.h"
#include "character/slide/slide.h"

// A body moves at most this fraction of the radius between two looks at it, so it can never reach the axis unseen.
static const float MAX_SUBSTEP_RADII = 0.5F;
// Metres a second squared: the most that a light body underfoot speeds it up by, before it slips.
static const float LIGHT_BODY_GRIP = 20;

enum { MAX_CARRY_SUBSTEPS = 4096 };

static bool has_moved(const Body *body) {
    return body->type != THUD_CHARACTER && (body->flags & BODY_AWAKE) &&
           !transform_equal(&body->previous, &body->transform);
}

static Vec3 point_translation(const Transform *from, const Transform *to, Vec3 point) {
    if (quat_equal(from->rotation, to->rotation) && v3_equal(from->scale, to->scale))
        return v3_sub(to->position, from->position);
    Vec3 local = inverse_transform_point(from, point);
    return v3_sub(transform_point(to, local), transform_point(from, local));
}

static Vec3 translation_with_body(const Body *body, const CharacterState *state, Vec3 point, float time) {
    Transform from = body_transform_at(body, state, 0), to = body_transform_at(body, state, time);
    return point_translation(&from, &to, point);
}

static float yaw_between(Quat from, Quat to) {
    if (quat_equal(from, to)) return 0;
    Quat rotation = quat_mul(to, quat_inverse(from));
    return yaw_wrapped(2 * thud_atan2(rotation.y, rotation.w));
}

// It is the centre of the lower cap that keeps its place on the ground, which so stays in touch however that tilts.
static Vec3 riding_point(const Character *character) {
    return v3_add(character->state.feet, v3(0, character->settings.radius + CHARACTER_SKIN, 0));
}

void rejoin_ground(Character *character, const Space *space, float time) {
    CharacterState *state = &character->state;
    uint32_t ground = space_find(space, state->ground);
    if (ground != NO_INDEX && is_supported(state)) {
        const Body *body = space_body(space, ground);
        Transform from = transform_to_local(state, state->ground_transform);
        Transform to = body_transform_at(body, state, has_moved(body) ? time : 1);
        if (body->type == THUD_KINEMATIC || body->type == THUD_DYNAMIC) {
            state->feet = v3_add(state->feet, point_translation(&from, &to, riding_point(character)));
            state->yaw = yaw_wrapped(state->yaw + yaw_between(from.rotation, to.rotation));
        }
    }
    state->flags &= ~(uint32_t)CHARACTER_RESTORED;
    state->ground_transform = transform_identity();
}

typedef struct Carry {
    MoveContext *ctx;
    const Body *ground; // NULL if it is carried in a straight line
    Vec3 point, carry;
    float closing; // the furthest that a kinematic body near moves, as the character sees it
    bool has_kinematics;
} Carry;

// As far as it slides or turns horizontally. One that rolls or tips under the character's weight goes from under it:
// carrying it along would speed both up without end.
static Vec3 velocity_of_light_ground(const CharacterState *state, const Body *ground, Vec3 point) {
    Vec3 arm = v3_sub(point, point_to_local(state, ground->centre));
    Vec3 linear = vector_to_local(state, ground->velocity), angular = vector_to_local(state, ground->angular_velocity);
    Vec3 sliding = v3_horizontal(v3_add(linear, v3_cross(v3(0, angular.y, 0), arm)));
    return v3_towards(sliding, v3_splat(0), v3_length(v3_horizontal(angular)) * fabsf(arm.y));
}

// One that was just put on a platform stands on it before that moves, or a lift would drop away from under it.
static void board_platform(MoveContext *ctx) {
    QueryScope scope = scope_for(ctx, IN_KINEMATIC);
    scope.time = 0;
    scope.early = true;
    query_set_scope(&ctx->query, &scope);
    PlaneView near = planes_at(ctx, ctx->state->feet, RESTING_GAP);
    Support support;
    if (ctx->state->vertical_speed > 0 || find_landing(ctx, &near, &support) != THUD_ON_GROUND) return;
    if (near.items[0].separation < -crushed_depth(ctx->settings->radius) ||
        !has_moved(context_body(ctx, support.plane.body)))
        return;
    set_ground(ctx, THUD_ON_GROUND, &support);
    ctx->has_support = false;
}

static void plan_carry(Carry *carrying, bool inherits) {
    MoveContext *ctx = carrying->ctx;
    CharacterState *state = ctx->state;
    if (!is_supported(state)) {
        if (inherits) carrying->carry = v3_scale(state->ground_velocity, ctx->seconds);
        return;
    }
    uint32_t index = space_find(ctx->query.space, state->ground);
    if (index == NO_INDEX || !has_moved(context_body(ctx, index))) {
        state->ground_velocity = v3_splat(0);
        return;
    }
    const Body *ground = context_body(ctx, index);
    carrying->carry = translation_with_body(ground, state, carrying->point, 1);
    Vec3 velocity = v3_scale(carrying->carry, 1 / ctx->seconds);
    if (is_too_light(ctx, ground)) {
        state->ground_velocity =
            v3_towards(v3_horizontal(state->ground_velocity), velocity_of_light_ground(state, ground, carrying->point),
                       LIGHT_BODY_GRIP * ctx->seconds);
        if (can_roll(state, ground))
            carrying->carry.y = vector_to_local(state, v3_sub(ground->transform.position, ground->previous.position)).y;
        carrying->carry =
            v3(state->ground_velocity.x * ctx->seconds, carrying->carry.y, state->ground_velocity.z * ctx->seconds);
        return;
    }
    carrying->ground = ground;
    state->ground_velocity = velocity;
    ctx->character->yaw_change =
        yaw_between(body_transform_at(ground, state, 0).rotation, body_transform_at(ground, state, 1).rotation);
    state->yaw = yaw_wrapped(state->yaw + ctx->character->yaw_change);
}

static bool measure_closing(void *context, const uint32_t *bodies, uint32_t count) {
    Carry *carrying = context;
    const MoveContext *ctx = carrying->ctx;
    Vec3 head = v3_add(carrying->point, v3(0, ctx->height, 0));
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = context_body(ctx, bodies[i]);
        if (!space_bodies_collide(ctx->query.space, ctx->character->body, bodies[i])) continue;
        Vec3 low = v3_sub(translation_with_body(body, ctx->state, carrying->point, 1), carrying->carry);
        Vec3 high = v3_sub(translation_with_body(body, ctx->state, head, 1), carrying->carry);
        carrying->closing = max_f(carrying->closing, sqrtf(max_f(v3_length_squared(low), v3_length_squared(high))));
        carrying->has_kinematics = true;
    }
    return true;
}

// In flight, the level takes away as much of the ground velocity as runs into it.
static void be_carried(MoveContext *ctx, Vec3 move) {
    CharacterState *state = ctx->state;
    Blockers blockers;
    blockers.count = 0;
    state->feet = slide_in_air(ctx, state->feet, move, &blockers);
    if (is_supported(state) || blockers.count == 0) return;
    state->vertical_speed += state->ground_velocity.y;
    state->ground_velocity = velocity_along_walls(ctx, &blockers, v3_horizontal(state->ground_velocity));
}

static void be_pushed(MoveContext *ctx, Vec3 move) {
    Blockers blockers;
    blockers.count = 0;
    bool walks = ctx->state->footing == THUD_ON_GROUND;
    if (walks) load_ground(ctx);
    ctx->state->feet = (walks ? slide_over_steps : slide_in_air)(ctx, ctx->state->feet, move, &blockers);
}

Vec3 move_with_platforms(MoveContext *ctx, bool inherits, Vec3 pushed) {
    CharacterState *state = ctx->state;
    const Space *space = ctx->query.space;
    Carry carrying = {.ctx = ctx, .point = riding_point(ctx->character)};
    if ((state->flags & CHARACTER_PLACED) && (space->broad.occupied & IN_KINEMATIC)) board_platform(ctx);
    Vec3 carried_before = state->ground_velocity;
    plan_carry(&carrying, inherits);
    slip_on_ground(ctx, v3_sub(state->ground_velocity, carried_before));
    Vec3 start = state->feet, with_ground = carrying.carry;
    bool moves = !v3_is_zero(with_ground) || !v3_is_zero(pushed);
    if (!moves && !(space->broad.occupied & IN_KINEMATIC)) return v3_splat(0);
    carrying.carry = v3_add(with_ground, pushed);
    QueryScope scope = scope_for(ctx, 0);
    Aabb path = aabb_swept(upright_bounds(&scope.start, ctx->settings->radius), carrying.carry);
    space_visit_box(space, IN_KINEMATIC, box_in_world(path, state), measure_closing, &carrying);

    uint32_t parts =
        (uint32_t)min_f(carrying.closing / (ctx->settings->radius * MAX_SUBSTEP_RADII), MAX_CARRY_SUBSTEPS) + 1;
    Vec3 carried = v3_splat(0);
    scope.early = true;
    ctx->reach = reach_for_move(0);
    for (uint32_t part = 1; part <= parts; part++) {
        scope.time = (float)part / (float)parts;
        if (moves) {
            Vec3 so_far = carrying.ground ? translation_with_body(carrying.ground, state, carrying.point, scope.time)
                                          : v3_scale(with_ground, scope.time);
            scope.trees = 0;
            query_set_scope(&ctx->query, &scope);
            if (!v3_is_zero(with_ground)) be_carried(ctx, v3_sub(so_far, carried));
            if (!v3_is_zero(pushed)) be_pushed(ctx, v3_scale(pushed, 1 / (float)parts));
            carried = so_far;
        }
        if (!carrying.has_kinematics) continue;
        scope.trees = IN_KINEMATIC;
        query_set_scope(&ctx->query, &scope);
        depenetrate(ctx);
    }
    return v3_sub(v3_sub(state->feet, start), with_ground);
}
