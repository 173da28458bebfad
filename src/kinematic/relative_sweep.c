#include "kinematic/relative_sweep.h"

// Seen from a body that turns or grows, a straight path is a curve. It is followed in straight pieces that stray no
// further than this many metres, which a projectile's skin absorbs.
static const float MAX_CHORD_ERROR = 2.5e-4F;
// Past this the pieces stray further. Their ends are still exact, so no surface is crossed unseen.
enum { MAX_PIECES = 48 };

bool body_has_moved(const Body *body) {
    return (body->flags & BODY_AWAKE) && !transform_equal(&body->previous, &body->transform);
}

// A kinematic body's own move knows the arc and the whole turns that its two poses don't show.
static const Move *traffic_move(const StepMotion *motion, const Body *body) {
    bool planned = body->type == THUD_KINEMATIC && body->slot < motion->kinematics->moving;
    return planned ? &motion->kinematics->moves.items[body->slot] : NULL;
}

static MoveSpan last_span(const StepMotion *motion, const Move *move) {
    return (MoveSpan){move->elapsed - (double)motion->step->seconds, motion->step->seconds};
}

Transform body_pose_at(const StepMotion *motion, const Body *body, float time) {
    if (time >= 1 || !body_has_moved(body)) return body->transform;
    if (time <= 0) return body->previous;
    const Move *move = traffic_move(motion, body);
    return move ? move_pose_within(move, last_span(motion, move), time)
                : transform_interpolate(&body->previous, &body->transform, time);
}

// Where a point of a body in one pose is in another, less the point. Small differences stay exact far out.
static Vec3 shift_between(const Transform *from, const Transform *to, Vec3 point) {
    Vec3 shift = v3_sub(to->position, from->position);
    if (quat_equal(from->rotation, to->rotation) && v3_equal(from->scale, to->scale)) return shift;
    Vec3 arm = v3_sub(point, from->position);
    Vec3 grown = v3_mul(quat_unrotate(from->rotation, arm), v3_div(to->scale, from->scale));
    return v3_add(shift, v3_sub(quat_rotate(to->rotation, grown), arm));
}

Vec3 body_point_translation(const StepMotion *motion, const Body *body, float start, float end, Vec3 point) {
    if (!body_has_moved(body)) return v3_splat(0);
    Transform from = body_pose_at(motion, body, start), to = body_pose_at(motion, body, end);
    return shift_between(&from, &to, point);
}

Vec3 body_point_velocity(const StepMotion *motion, const Body *body, float time, Vec3 point) {
    if (body->type == THUD_DYNAMIC)
        return body_velocity_at(body, v3_add(point, body_point_translation(motion, body, time, 1, point)));
    const Move *move = traffic_move(motion, body);
    if (move) return move_velocity_at(move, last_span(motion, move), time, point);
    if (!body_has_moved(body)) return v3_splat(0);
    return v3_scale(v3_sub(body->transform.position, body->previous.position), 1 / motion->step->seconds);
}

static uint32_t count_pieces(const StepMotion *motion, const RelativeSweep *cast, const Body *target) {
    const Transform *from = &target->previous, *to = &target->transform;
    bool same_size = v3_equal(from->scale, to->scale);
    const Move *move = traffic_move(motion, target);
    float angle = move ? move_angle(move, last_span(motion, move))
                  : quat_equal(from->rotation, to->rotation)
                      ? 0
                      : v3_length(quat_to_rotation_vector(quat_mul(to->rotation, quat_inverse(from->rotation))));
    if (angle == 0 && same_size) return 1;

    float fraction = cast->end - cast->start;
    Vec3 smaller = v3_min(v3_abs(from->scale), v3_abs(to->scale));
    float growth = fraction * v3_max_component(v3_div(v3_abs(v3_sub(to->scale, from->scale)), smaller));
    float change = fraction * angle + growth;
    float arm = v3_length(v3_sub(cast->mover.transform->position, from->position)) + (move ? v3_length(move->arm) : 0);
    float way = v3_length(cast->translation) + fraction * v3_length(v3_sub(to->position, from->position));
    float bend = change * (way / 4 + arm * change / 8);
    // The mover also seems to turn and shrink, which each piece leaves out. A turn does nothing to a ball.
    float size = v3_max_component(aabb_half(shape_bounds(cast->mover.shape, cast->mover.transform)));
    float warp = size * (cast->mover.shape->kind == THUD_SHAPE_SPHERE ? growth : change);
    return 1 + (uint32_t)min_f(max_f(sqrtf(bend / MAX_CHORD_ERROR), warp / (4 * MAX_CHORD_ERROR)), MAX_PIECES - 1);
}

static bool sweep_straight(thud_simd simd, const RelativeSweep *cast, PlacedShape mover, PlacedShape target,
                           Vec3 translation, Hit *hit) {
    float length = v3_length(translation);
    if (!(length > 1e-12F)) return false;
    Sweep sweep = {mover, v3_scale(translation, 1 / length), length, cast->skin, cast->pass_starts};
    if (!shape_sweep(simd, target, &sweep, hit)) return false;
    hit->distance = clamp_f(hit->distance / length, 0, 1);
    return true;
}

bool relative_sweep_hits(const StepMotion *motion, const RelativeSweep *cast, const Body *target, Hit *hit) {
    thud_simd simd = motion->space->simd;
    if (!body_has_moved(target))
        return sweep_straight(simd, cast, cast->mover, body_placed_shape(target), cast->translation, hit);

    uint32_t count = count_pieces(motion, cast, target);
    float piece = 1 / (float)count, span = cast->end - cast->start;
    Vec3 stride = v3_scale(cast->translation, piece);
    Transform mover = *cast->mover.transform, from = body_pose_at(motion, target, cast->start);
    for (uint32_t i = 0; i < count; i++) {
        float end = i + 1 == count ? cast->end : cast->start + span * piece * (float)(i + 1);
        Transform to = body_pose_at(motion, target, end);
        mover.position = v3_add_scaled(cast->mover.transform->position, stride, (float)i);
        // The target is held still, and the piece's end is carried back with it.
        Vec3 translation = v3_add(stride, shift_between(&to, &from, v3_add(mover.position, stride)));
        if (sweep_straight(simd, cast, (PlacedShape){cast->mover.shape, &mover}, (PlacedShape){&target->shape, &from},
                           translation, hit)) {
            hit->distance = min_f(((float)i + hit->distance) * piece, 1);
            Transform then = body_pose_at(motion, target, cast->start + span * hit->distance);
            hit->point = v3_add(hit->point, shift_between(&from, &then, hit->point));
            hit->normal = transform_normal(&then, v3_mul(quat_unrotate(from.rotation, hit->normal), from.scale));
            return true;
        }
        from = to;
    }
    return false;
}
