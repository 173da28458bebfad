#include "world/def_checks.h"
#include "world/world.h"

// Seconds: about three years.
static const float MAX_MOVE_SECONDS = 1e8F;
// An eased move is this much faster at its middle than on average.
static const float EASED_PEAK = 1.5F;

thud_move_def thud_move_defaults(void) {
    return (thud_move_def){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .axis = {0, 1, 0}, .tag = DEF_TAG};
}

static bool check_can_follow_moves(const Body *body, thud_error *error) {
    if (body->type == THUD_KINEMATIC || body->type == THUD_PROJECTILE) return true;
    if (body->type == THUD_CHARACTER)
        return refuse(error, THUD_ERROR_ARGUMENT, "body is a character, which takes no timed move: steer it instead");
    return refuse(error, THUD_ERROR_ARGUMENT, "body is %s, but a timed move needs a kinematic body or a projectile",
                  body->type == THUD_STATIC ? "static" : "dynamic");
}

static bool check_own_axes(thud_steering values, float max_distance, float max_angle, thud_error *error) {
    return check_range(values.front, -max_distance, max_distance, "front", error) &&
           check_range(values.right, -max_distance, max_distance, "right", error) &&
           check_range(values.up, -max_distance, max_distance, "up", error) &&
           check_range(values.yaw, -max_angle, max_angle, "yaw", error) &&
           check_range(values.pitch, -max_angle, max_angle, "pitch", error) &&
           check_range(values.roll, -max_angle, max_angle, "roll", error);
}

static bool check_target_scale(const Body *body, Vec3 scale, thud_error *error) {
    if (!check_scale(scale, "scale", error)) return false;
    if (v3_min_component(v3_mul(scale, body->transform.scale)) < 0)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "scale changes sign, so the body would pass through size zero: mirror it with a teleport");
    return shape_check(&body->shape, scale, "scale", error);
}

static bool check_move_flags(const thud_move_def *def, thud_error *error) {
    thud_move_def usual = thud_move_defaults();
    return (def->to_position ||
            check_left_alone(v3_equal(def->position, usual.position), "position", "to_position", error)) &&
           (def->to_rotation ||
            check_left_alone(quat_equal(def->rotation, usual.rotation), "rotation", "to_rotation", error)) &&
           (def->to_scale || check_left_alone(v3_equal(def->scale, usual.scale), "scale", "to_scale", error)) &&
           (def->about_pivot || check_left_alone(v3_equal(def->pivot, usual.pivot), "pivot", "about_pivot", error));
}

// Normalises the rotation and the axis.
static bool check_move_def(const Body *body, thud_move_def *def, thud_error *error) {
    if (!check_tag(def->tag, "thud_move_defaults", error) || !check_move_flags(def, error)) return false;
    if (def->ease != THUD_EASE_STEADY && def->ease != THUD_EASE_SMOOTH)
        return refuse(error, THUD_ERROR_ARGUMENT, "ease is %d, which is no thud_ease", (int)def->ease);
    thud_steering own = {def->front, def->right, def->up, def->yaw, def->pitch, def->roll};
    return check_range(def->seconds, 0, MAX_MOVE_SECONDS, "seconds", error) &&
           check_range(def->elapsed, 0, def->seconds, "elapsed", error) &&
           (!def->to_position || check_point(def->position, "position", error)) &&
           (!def->to_rotation || check_rotation(&def->rotation, "rotation", error)) &&
           (!def->to_scale || check_target_scale(body, def->scale, error)) &&
           (!def->about_pivot || check_point(def->pivot, "pivot", error)) &&
           check_own_axes(own, 2 * THUD_MAX_COORDINATE, MAX_ANGLE, error) &&
           check_direction(&def->axis, "axis", error) && check_range(def->angle, -MAX_ANGLE, MAX_ANGLE, "angle", error);
}

static bool check_move_limits(const Move *move, float step_seconds, thud_error *error) {
    float rate = min_f((move->ease == THUD_EASE_SMOOTH ? EASED_PEAK : 1) / move->seconds, 1 / step_seconds);
    float speed = rate * (v3_length(move->translation) + move->total_angle * v3_length(move->arm));
    if (speed > THUD_MAX_SPEED || rate * move->total_angle > THUD_MAX_SPIN)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "seconds is %g, which is too short: the body would pass %g m/s or %g rad/s. Teleport it instead",
                      (double)move->seconds, (double)THUD_MAX_SPEED, (double)THUD_MAX_SPIN);
    return check_point(move->to.position, "position at the end of the move", error);
}

static thud_result start_checked_move(thud_world *world, uint32_t index, thud_move_def def, uint32_t flags) {
    thud_error error;
    const Body *body = space_body(&world->space, index);
    if (!check_can_follow_moves(body, &error) || !check_move_def(body, &def, &error)) return world_fail(world, &error);
    Move move = move_timed(index, &body->transform, &def);
    move.flags = flags;
    if (!check_move_limits(&move, world->settings.step.seconds, &error)) return world_fail(world, &error);
    if (!motion_reserve_move(&world->motion, &world->space, index))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for a timed move");
    if (def.elapsed > 0) {
        thud_result result =
            thud_body_teleport(world, space_handle(&world->space, index), move_pose(&move, move.elapsed));
        if (result != THUD_OK) return result;
    }
    motion_start_move(&world->motion, &world->space, &move);
    return THUD_OK;
}

static thud_result start_move(thud_world *world, thud_body body, const thud_move_def *def, uint32_t flags) {
    if (!world) return THUD_ERROR_ARGUMENT;
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    if (!def) return world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL");
    FloatMode mode = float_mode_enter();
    thud_result result = start_checked_move(world, index, *def, flags);
    float_mode_leave(mode);
    return result;
}

thud_result thud_move_start(thud_world *world, thud_body body, const thud_move_def *def) {
    return start_move(world, body, def, 0);
}

thud_result thud_body_follow(thud_world *world, thud_body body, thud_transform pose, float seconds) {
    thud_move_def def = thud_move_defaults();
    def.seconds = seconds;
    def.to_position = def.to_rotation = def.to_scale = true;
    def.position = pose.position;
    def.rotation = pose.rotation;
    def.scale = pose.scale;
    return start_move(world, body, &def, MOVE_SILENT);
}

thud_result thud_move_cancel(thud_world *world, thud_body body) {
    if (!world) return THUD_ERROR_ARGUMENT;
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    if (!motion_timed_move(&world->motion, &world->space, index)) return THUD_OK;
    return thud_body_set_velocity(world, body, v3_splat(0), v3_splat(0));
}

thud_move_state thud_move_get_state(const thud_world *world, thud_body body) {
    uint32_t index = world ? world_find_body(world, body, "body") : NO_INDEX;
    if (index == NO_INDEX) return (thud_move_state){0};
    const Move *move = motion_timed_move(&world->motion, &world->space, index);
    if (!move) return (thud_move_state){.progress = 1, .target = thud_body_transform(world, body)};
    return (thud_move_state){.moving = true,
                             .progress = move->seconds > 0 ? (float)(move->elapsed / (double)move->seconds) : 0,
                             .seconds_left = (float)((double)move->seconds - move->elapsed),
                             .target = move->to};
}

thud_result thud_body_steer(thud_world *world, thud_body body, thud_steering steering) {
    if (!world) return THUD_ERROR_ARGUMENT;
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    thud_error error;
    if (!check_own_axes(steering, THUD_MAX_SPEED, THUD_MAX_SPIN, &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    Quat rotation = space_body(&world->space, index)->transform.rotation;
    thud_result result =
        thud_body_set_velocity(world, body, quat_rotate(rotation, v3(steering.right, steering.up, -steering.front)),
                               quat_rotate(rotation, v3(steering.pitch, steering.yaw, -steering.roll)));
    float_mode_leave(mode);
    return result;
}
