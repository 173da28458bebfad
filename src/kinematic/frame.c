#include "thud/frame.h"

#include "base/float_mode.h"
#include "kinematic/move.h"
#include "math/checks.h"

// The sine of the angle under which two directions count as one line: nearer, their cross product is mostly rounding.
static const float FRAME_PARALLEL = 1e-4F;

static Mat3 frame_axes(const thud_frame *frame) { return (Mat3){frame->right, frame->up, v3_negate(frame->front)}; }

// The axes are rebuilt from two of them after every turn, so that rounding never builds up.
static void frame_aim(thud_frame *frame, Vec3 front, Vec3 up) {
    frame->front = v3_normalize(front);
    frame->right = v3_normalize(v3_cross(frame->front, up));
    frame->up = v3_cross(frame->right, frame->front);
}

static bool frame_check(const thud_frame *frame, thud_error *error) {
    if (!check_given(frame, "frame", error) || !check_vector(frame->position, FLT_MAX, "frame.position", error))
        return false;
    float area = v3_length(v3_cross(frame->front, frame->up));
    return (area > FRAME_PARALLEL && area < FLT_MAX) ||
           refuse(error, THUD_ERROR_ARGUMENT, "frame has no axes: start from thud_frame_at()");
}

thud_frame thud_frame_at(Vec3 position) { return (thud_frame){position, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1}}; }

thud_frame thud_frame_from_transform(Transform transform) {
    if (!check_rotation(&transform.rotation, "rotation", NULL)) transform.rotation = quat_identity();
    Mat3 axes = mat3_from_quat(transform.rotation);
    return (thud_frame){transform.position, v3_negate(axes.z), axes.x, axes.y, transform.scale};
}

Transform thud_frame_transform(thud_frame frame) {
    return (Transform){frame.position, quat_from_axes(frame_axes(&frame)), frame.scale};
}

Quat thud_quat_slerp(Quat from, Quat to, float fraction) {
    if (fraction == 0 || fraction == 1) return fraction == 0 ? from : to;
    FloatMode mode = float_mode_enter();
    Vec3 rotation = quat_to_rotation_vector(quat_mul(to, quat_inverse(from)));
    Quat between = quat_mul(quat_from_rotation_vector(v3_scale(rotation, fraction)), from);
    float_mode_leave(mode);
    return between;
}

Transform thud_transform_lerp(Transform from, Transform to, float fraction) {
    if (fraction == 1) return to;
    FloatMode mode = float_mode_enter();
    Transform between = {v3_lerp(from.position, to.position, fraction),
                         thud_quat_slerp(from.rotation, to.rotation, fraction),
                         v3_lerp(from.scale, to.scale, fraction)};
    float_mode_leave(mode);
    return between;
}

thud_heading thud_frame_heading(thud_frame frame) {
    float level = sqrtf(frame.front.x * frame.front.x + frame.front.z * frame.front.z);
    float pitch = thud_atan2(frame.front.y, level);
    if (level < FRAME_PARALLEL) return (thud_heading){thud_atan2(-frame.right.z, frame.right.x), pitch, 0};
    return (thud_heading){thud_atan2(-frame.front.x, -frame.front.z), pitch, thud_atan2(-frame.right.y, frame.up.y)};
}

static bool check_distance(float distance, const char *name, thud_error *error) {
    return check_range(distance, -2 * THUD_MAX_COORDINATE, 2 * THUD_MAX_COORDINATE, name, error);
}

thud_result thud_frame_move(thud_frame *frame, float front, float right, float up, thud_error *error) {
    if (!frame_check(frame, error) || !check_distance(front, "front", error) ||
        !check_distance(right, "right", error) || !check_distance(up, "up", error))
        return THUD_ERROR_ARGUMENT;
    FloatMode mode = float_mode_enter();
    frame->position = v3_add(frame->position, thud_frame_direction_to_world(*frame, v3(right, up, -front)));
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_frame_turn(thud_frame *frame, Vec3 axis, float angle, thud_error *error) {
    FloatMode mode = float_mode_enter();
    bool valid = frame_check(frame, error) && check_direction(&axis, "axis", error) &&
                 check_range(angle, -MAX_ANGLE, MAX_ANGLE, "angle", error);
    if (valid) {
        Quat turn = thud_quat_about(axis, angle);
        frame_aim(frame, quat_rotate(turn, frame->front), quat_rotate(turn, frame->up));
    }
    float_mode_leave(mode);
    return valid ? THUD_OK : THUD_ERROR_ARGUMENT;
}

thud_result thud_frame_yaw(thud_frame *frame, float angle, thud_error *error) {
    return frame_check(frame, error) ? thud_frame_turn(frame, frame->up, angle, error) : THUD_ERROR_ARGUMENT;
}

thud_result thud_frame_pitch(thud_frame *frame, float angle, thud_error *error) {
    return frame_check(frame, error) ? thud_frame_turn(frame, frame->right, angle, error) : THUD_ERROR_ARGUMENT;
}

thud_result thud_frame_roll(thud_frame *frame, float angle, thud_error *error) {
    return frame_check(frame, error) ? thud_frame_turn(frame, frame->front, angle, error) : THUD_ERROR_ARGUMENT;
}

thud_result thud_frame_orbit(thud_frame *frame, Vec3 pivot, Vec3 axis, float angle, thud_error *error) {
    if (!check_point(pivot, "pivot", error) || thud_frame_turn(frame, axis, angle, error)) return THUD_ERROR_ARGUMENT;
    FloatMode mode = float_mode_enter();
    check_direction(&axis, "axis", NULL);
    frame->position = v3_add(pivot, quat_rotate(thud_quat_about(axis, angle), v3_sub(frame->position, pivot)));
    float_mode_leave(mode);
    return THUD_OK;
}

static bool frame_face(thud_frame *frame, Vec3 target, Vec3 up, thud_error *error) {
    if (!frame_check(frame, error) || !check_point(target, "target", error) || !check_direction(&up, "up", error))
        return false;
    Vec3 front = v3_sub(target, frame->position);
    if (!check_direction(&front, "target", NULL))
        return refuse(error, THUD_ERROR_ARGUMENT, "target is the frame's own position, so it gives no direction");
    if (v3_length(v3_cross(front, up)) < FRAME_PARALLEL) up = v3_cross(frame->right, front);
    if (v3_length(v3_cross(front, up)) < FRAME_PARALLEL) up = frame->up;
    frame_aim(frame, front, up);
    // Once more, since a cross product of near neighbours is not quite square to them.
    frame_aim(frame, frame->front, frame->up);
    return true;
}

thud_result thud_frame_look_at(thud_frame *frame, Vec3 target, Vec3 up, thud_error *error) {
    FloatMode mode = float_mode_enter();
    bool valid = frame_face(frame, target, up, error);
    float_mode_leave(mode);
    return valid ? THUD_OK : THUD_ERROR_ARGUMENT;
}

thud_result thud_frame_scale(thud_frame *frame, Vec3 factors, thud_error *error) {
    FloatMode mode = float_mode_enter();
    bool valid = frame_check(frame, error) && check_scale(factors, "factors", error) &&
                 check_scale(v3_mul(frame->scale, factors), "frame.scale times factors", error);
    if (valid) frame->scale = v3_mul(frame->scale, factors);
    float_mode_leave(mode);
    return valid ? THUD_OK : THUD_ERROR_ARGUMENT;
}

Vec3 thud_frame_direction_to_world(thud_frame frame, Vec3 direction) {
    Mat3 axes = frame_axes(&frame);
    return mat3_apply(&axes, direction);
}

Vec3 thud_frame_direction_to_local(thud_frame frame, Vec3 direction) {
    Mat3 axes = frame_axes(&frame);
    return mat3_apply_transposed(&axes, direction);
}

Vec3 thud_frame_point_to_world(thud_frame frame, Vec3 point) {
    return v3_add(frame.position, thud_frame_direction_to_world(frame, v3_mul(point, frame.scale)));
}

Vec3 thud_frame_point_to_local(thud_frame frame, Vec3 point) {
    return v3_div(thud_frame_direction_to_local(frame, v3_sub(point, frame.position)), frame.scale);
}

static void write_matrix(float matrix[16], Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
    float columns[16] = {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
    if (matrix) memcpy(matrix, columns, sizeof columns);
}

void thud_frame_world_matrix(thud_frame frame, float matrix[16]) {
    write_matrix(matrix, v3_scale(frame.right, frame.scale.x), v3_scale(frame.up, frame.scale.y),
                 v3_scale(frame.front, -frame.scale.z), frame.position);
}

void thud_frame_view_matrix(thud_frame frame, float matrix[16]) {
    Mat3 m = frame_axes(&frame);
    write_matrix(matrix, v3(m.x.x, m.y.x, m.z.x), v3(m.x.y, m.y.y, m.z.y), v3(m.x.z, m.y.z, m.z.z),
                 v3_negate(mat3_apply_transposed(&m, frame.position)));
}
