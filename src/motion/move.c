#include "motion/move.h"

// A share of the duration. A step's length and a duration are both rounded to floats, and without this slack a move
// of a whole number of steps could arrive one step late.
static const double ARRIVAL_SLACK = 2.5e-7;
static const double TWO_TURNS = 12.566370614359172954;

// Whole turns are taken out in doubles, so a wheel is as exact after a day as after a second.
static Quat turn_by(Vec3 turn, double amount) {
    if (v3_is_zero(turn)) return quat_identity();
    double angle = (double)v3_length(turn) * amount;
    return thud_quat_about(turn, (float)(angle - TWO_TURNS * floor(angle / TWO_TURNS + 0.5)));
}

static Vec3 add_amount(Vec3 start, Vec3 change, double amount) {
    return v3((float)((double)start.x + (double)change.x * amount),
              (float)((double)start.y + (double)change.y * amount),
              (float)((double)start.z + (double)change.z * amount));
}

bool move_is_over(const Move *move, double time) {
    return move->kind != MOVE_ENDLESS && time > 0 && time >= (double)move->seconds * (1 - ARRIVAL_SLACK);
}

// How much of the move's changes has been made.
static double amount_at(const Move *move, double time) {
    if (move->kind == MOVE_ENDLESS) return time;
    if (move_is_over(move, time)) return 1;
    if (time <= 0) return 0;
    double u = time / (double)move->seconds;
    return move->ease == THUD_EASE_SMOOTH ? u * u * (3 - 2 * u) : u;
}

static float amount_in(const Move *move, MoveSpan span) {
    return (float)(amount_at(move, span.start + (double)span.seconds) - amount_at(move, span.start));
}

static double amount_within(const Move *move, MoveSpan span, float share) {
    return amount_at(move, span.start) + (double)(amount_in(move, span) * share);
}

typedef struct Turning {
    Quat rotation;
    Vec3 rate; // the spin for a unit of amount a second
} Turning;

static Turning turn_further(Turning outer, Vec3 turn, double amount) {
    if (v3_is_zero(turn)) return outer;
    return (Turning){quat_mul(outer.rotation, turn_by(turn, amount)),
                     v3_add(outer.rate, quat_rotate(outer.rotation, turn))};
}

// From the outermost turn inwards: each one's axis is carried by those before it.
static Turning turning_at(const Move *move, double amount) {
    Turning turning = {turn_by(move->last_turn, amount), move->last_turn};
    turning = turn_further(turning, move->short_turn, amount);
    turning.rotation = quat_mul(turning.rotation, move->from.rotation);
    turning = turn_further(turning, v3(0, move->own_turn.x, 0), amount);
    turning = turn_further(turning, v3(move->own_turn.y, 0, 0), amount);
    return turn_further(turning, v3(0, 0, -move->own_turn.z), amount);
}

static Vec3 arm_when_turned(const Move *move, Quat rotation) {
    return move->sweep > 0 ? quat_rotate(rotation, quat_unrotate(move->from.rotation, move->arm)) : move->arm;
}

static Transform pose_after(const Move *move, double amount) {
    Transform pose = move->from;
    if (amount == 0) return pose;
    if (move->sweep > 0) pose.rotation = quat_normalize(turning_at(move, amount).rotation);
    Vec3 swing = v3_sub(arm_when_turned(move, pose.rotation), move->arm);
    pose.position = v3_add(add_amount(pose.position, move->travel, amount), swing);
    pose.scale = add_amount(pose.scale, v3_sub(move->to.scale, pose.scale), amount);
    return pose;
}

Transform move_pose(const Move *move, double time) {
    return move_is_over(move, time) ? move->to : pose_after(move, amount_at(move, time));
}

Transform move_pose_within(const Move *move, MoveSpan span, float share) {
    return pose_after(move, amount_within(move, span, share));
}

Move move_timed(uint32_t body, const Transform *from, const thud_move_def *def) {
    Move move = {.elapsed = (double)def->elapsed,
                 .from = *from,
                 .to = *from,
                 .own_turn = {def->yaw, def->pitch, def->roll},
                 .last_turn = v3_scale(def->axis, def->angle),
                 .seconds = def->seconds,
                 .kind = MOVE_TIMED,
                 .ease = def->ease,
                 .body = body};
    if (def->about_pivot) move.arm = v3_sub(from->position, def->pivot);
    if (def->to_rotation)
        move.short_turn = quat_to_rotation_vector(quat_mul(def->rotation, quat_inverse(from->rotation)));
    float added_turns = fabsf(def->yaw) + fabsf(def->pitch) + fabsf(def->roll) + fabsf(def->angle);
    move.sweep = added_turns + v3_length(move.short_turn);

    Transform swung = pose_after(&move, 1);
    Vec3 advance = quat_rotate(from->rotation, v3(def->right, def->up, -def->front));
    move.travel = def->to_position ? v3_add(v3_sub(def->position, swung.position), advance) : advance;
    move.to.position = v3_add(def->to_position ? def->position : swung.position, advance);
    move.to.rotation = def->to_rotation && added_turns == 0 ? def->rotation : swung.rotation;
    if (def->to_scale) move.to.scale = def->scale;
    return move;
}

Move move_endless(uint32_t index, const Body *body) {
    return (Move){.from = body->transform,
                  .to = body->transform,
                  .travel = body->velocity,
                  .arm = v3_negate(quat_rotate(body->transform.rotation, body->local_centre)),
                  .last_turn = body->angular_velocity,
                  .sweep = v3_length(body->angular_velocity),
                  .kind = MOVE_ENDLESS,
                  .body = index};
}

static float rate_in(const Move *move, MoveSpan span) {
    return move->kind == MOVE_ENDLESS ? 1 : amount_in(move, span) / span.seconds;
}

// Velocities come from the rates, not from a difference of poses, which rounding would swamp in a slow or far body.
Vec3 move_spin(const Move *move, MoveSpan span) {
    if (move->sweep == 0) return v3_splat(0);
    return v3_scale(turning_at(move, amount_within(move, span, 0.5F)).rate, rate_in(move, span));
}

Vec3 move_velocity_at(const Move *move, MoveSpan span, float share, Vec3 point) {
    Vec3 growth = v3_sub(move->to.scale, move->from.scale), change = move->travel;
    if (move->sweep > 0 || !v3_is_zero(growth)) {
        double amount = amount_within(move, span, share);
        Transform pose = pose_after(move, amount);
        Vec3 from_pivot = v3_add(v3_sub(point, pose.position), arm_when_turned(move, pose.rotation));
        change = v3_add(change, v3_cross(turning_at(move, amount).rate, from_pivot));
        change = v3_add(change, quat_rotate(pose.rotation, v3_mul(inverse_transform_point(&pose, point), growth)));
    }
    return v3_scale(change, rate_in(move, span));
}

float move_angle(const Move *move, MoveSpan span) { return move->sweep * amount_in(move, span); }

Aabb move_bounds(const Move *move, MoveSpan span, const Shape *shape) {
    Transform poses[2] = {move_pose(move, span.start), move_pose(move, span.start + (double)span.seconds)};
    Aabb box = aabb_empty(), pivots = aabb_empty();
    float radius = 0;
    for (size_t i = 0; i < 2; i++) {
        Aabb bounds = shape_bounds(shape, &poses[i]);
        Vec3 pivot = v3_sub(poses[i].position, arm_when_turned(move, poses[i].rotation));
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
