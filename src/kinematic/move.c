#include "kinematic/move.h"

// A fraction of the duration. A step's length and a duration are both rounded to floats, and without this slack a move
// of a whole number of steps could arrive one step late.
static const double ARRIVAL_SLACK = 2.5e-7;
static const double FOUR_PI = 12.566370614359172954;

// Whole turns are taken out in doubles, so a wheel is as exact after a day as after a second.
static Quat rotation_by(Vec3 turn, double amount) {
    if (v3_is_zero(turn)) return quat_identity();
    double angle = (double)v3_length(turn) * amount;
    return thud_quat_about(turn, (float)(angle - FOUR_PI * floor(angle / FOUR_PI + 0.5)));
}

static Vec3 add_amount(Vec3 start, Vec3 change, double amount) {
    return v3((float)((double)start.x + (double)change.x * amount),
              (float)((double)start.y + (double)change.y * amount),
              (float)((double)start.z + (double)change.z * amount));
}

bool move_is_over(const Move *move, double time) {
    return move->kind != MOVE_CONSTANT && time > 0 && time >= (double)move->seconds * (1 - ARRIVAL_SLACK);
}

// How much of the move's changes has been made.
static double amount_at(const Move *move, double time) {
    if (move->kind == MOVE_CONSTANT) return time;
    if (move_is_over(move, time)) return 1;
    if (time <= 0) return 0;
    double u = time / (double)move->seconds;
    return move->ease == THUD_EASE_SMOOTH ? u * u * (3 - 2 * u) : u;
}

static float amount_in(const Move *move, MoveSpan span) {
    return (float)(amount_at(move, span.start + (double)span.seconds) - amount_at(move, span.start));
}

static double amount_within(const Move *move, MoveSpan span, float fraction) {
    return amount_at(move, span.start) + (double)(amount_in(move, span) * fraction);
}

typedef struct RotationRate {
    Quat rotation;
    Vec3 rate; // the angular velocity for a unit of amount a second
} RotationRate;

static RotationRate compose_rotation(RotationRate outer, Vec3 turn, double amount) {
    if (v3_is_zero(turn)) return outer;
    return (RotationRate){quat_mul(outer.rotation, rotation_by(turn, amount)),
                          v3_add(outer.rate, quat_rotate(outer.rotation, turn))};
}

// From the outermost turn inwards: each one's axis is carried by those before it.
static RotationRate rotation_rate_at(const Move *move, double amount) {
    RotationRate rotating = {rotation_by(move->world_rotation, amount), move->world_rotation};
    rotating = compose_rotation(rotating, move->target_rotation, amount);
    rotating.rotation = quat_mul(rotating.rotation, move->from.rotation);
    rotating = compose_rotation(rotating, v3(0, move->local_angles.x, 0), amount);
    rotating = compose_rotation(rotating, v3(move->local_angles.y, 0, 0), amount);
    return compose_rotation(rotating, v3(0, 0, -move->local_angles.z), amount);
}

static Vec3 rotated_arm(const Move *move, Quat rotation) {
    return move->total_angle > 0 ? quat_rotate(rotation, quat_unrotate(move->from.rotation, move->arm)) : move->arm;
}

static Transform pose_after(const Move *move, double amount) {
    Transform pose = move->from;
    if (amount == 0) return pose;
    if (move->total_angle > 0) pose.rotation = quat_normalize(rotation_rate_at(move, amount).rotation);
    Vec3 swing = v3_sub(rotated_arm(move, pose.rotation), move->arm);
    pose.position = v3_add(add_amount(pose.position, move->translation, amount), swing);
    pose.scale = add_amount(pose.scale, v3_sub(move->to.scale, pose.scale), amount);
    return pose;
}

Transform move_pose(const Move *move, double time) {
    return move_is_over(move, time) ? move->to : pose_after(move, amount_at(move, time));
}

Transform move_pose_within(const Move *move, MoveSpan span, float fraction) {
    return pose_after(move, amount_within(move, span, fraction));
}

Move move_timed(uint32_t body, const Transform *from, const thud_move_def *def) {
    Move move = {.elapsed = (double)def->elapsed,
                 .from = *from,
                 .to = *from,
                 .local_angles = {def->yaw, def->pitch, def->roll},
                 .world_rotation = v3_scale(def->axis, def->angle),
                 .seconds = def->seconds,
                 .kind = MOVE_TIMED,
                 .ease = def->ease,
                 .body = body};
    if (def->about_pivot) move.arm = v3_sub(from->position, def->pivot);
    if (def->to_rotation)
        move.target_rotation = quat_to_rotation_vector(quat_mul(def->rotation, quat_inverse(from->rotation)));
    float added_turns = fabsf(def->yaw) + fabsf(def->pitch) + fabsf(def->roll) + fabsf(def->angle);
    move.total_angle = added_turns + v3_length(move.target_rotation);

    Transform swung = pose_after(&move, 1);
    Vec3 advance = quat_rotate(from->rotation, v3(def->right, def->up, -def->front));
    move.translation = def->to_position ? v3_add(v3_sub(def->position, swung.position), advance) : advance;
    move.to.position = v3_add(def->to_position ? def->position : swung.position, advance);
    move.to.rotation = def->to_rotation && added_turns == 0 ? def->rotation : swung.rotation;
    if (def->to_scale) move.to.scale = def->scale;
    return move;
}

Move move_constant(uint32_t index, const Body *body) {
    return (Move){.from = body->transform,
                  .to = body->transform,
                  .translation = body->velocity,
                  .arm = v3_negate(quat_rotate(body->transform.rotation, body->local_centre)),
                  .world_rotation = body->angular_velocity,
                  .total_angle = v3_length(body->angular_velocity),
                  .kind = MOVE_CONSTANT,
                  .body = index};
}

void move_shift(Move *move, Vec3 offset) {
    // It may have started far away, where the shift would round differently. The body has its velocity, to start again.
    if (move->kind == MOVE_CONSTANT) *move = (Move){.kind = MOVE_FRESH, .body = move->body};
    if (move->kind == MOVE_FRESH) return;
    move->from.position = v3_add(move->from.position, offset);
    move->to.position = v3_add(move->to.position, offset);
}

static float rate_in(const Move *move, MoveSpan span) {
    return move->kind == MOVE_CONSTANT ? 1 : amount_in(move, span) / span.seconds;
}

// Velocities come from the rates, not from a difference of poses, which rounding would swamp in a slow or far body.
Vec3 move_angular_velocity(const Move *move, MoveSpan span) {
    if (move->total_angle == 0) return v3_splat(0);
    return v3_scale(rotation_rate_at(move, amount_within(move, span, 0.5F)).rate, rate_in(move, span));
}

Vec3 move_velocity_at(const Move *move, MoveSpan span, float fraction, Vec3 point) {
    Vec3 growth = v3_sub(move->to.scale, move->from.scale), change = move->translation;
    if (move->total_angle > 0 || !v3_is_zero(growth)) {
        double amount = amount_within(move, span, fraction);
        Transform pose = pose_after(move, amount);
        Vec3 from_pivot = v3_add(v3_sub(point, pose.position), rotated_arm(move, pose.rotation));
        change = v3_add(change, v3_cross(rotation_rate_at(move, amount).rate, from_pivot));
        change = v3_add(change, quat_rotate(pose.rotation, v3_mul(inverse_transform_point(&pose, point), growth)));
    }
    return v3_scale(change, rate_in(move, span));
}

float move_angle(const Move *move, MoveSpan span) { return move->total_angle * amount_in(move, span); }

Aabb move_bounds(const Move *move, MoveSpan span, const Shape *shape) {
    Transform poses[2] = {move_pose(move, span.start), move_pose(move, span.start + (double)span.seconds)};
    Aabb box = aabb_empty(), pivots = aabb_empty();
    float radius = 0;
    for (size_t i = 0; i < 2; i++) {
        Aabb bounds = shape_bounds(shape, &poses[i]);
        Vec3 pivot = v3_sub(poses[i].position, rotated_arm(move, poses[i].rotation));
        radius = max_f(radius, v3_length(v3_add(v3_abs(v3_sub(aabb_centre(bounds), pivot)), aabb_half(bounds))));
        box = aabb_union(box, bounds);
        pivots = aabb_with_point(pivots, pivot);
    }
    float angle = move_angle(move, span);
    if (angle > 2) return aabb_expanded(pivots, radius + 2 * v3_length(move->arm));
    // A curve strays from its chord by an eighth of its second derivative, so a slow turn adds next to nothing.
    Vec3 larger = v3_max(v3_abs(poses[0].scale), v3_abs(poses[1].scale));
    float growth = v3_max_component(v3_div(v3_abs(v3_sub(poses[1].scale, poses[0].scale)), larger));
    return aabb_expanded(box, radius * angle * (angle + 2 * growth) / 8);
}
