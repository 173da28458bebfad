#include "motion/passage.h"

// Seen from a body that turns or grows, a straight path is a curve. It is followed in straight pieces that stray no
// further than this many metres, which a projectile's skin absorbs.
static const float PASSAGE_STRAY = 2.5e-4F;
// Past this the pieces stray further. Their ends are still exact, so no surface is crossed unseen.
enum { MAX_PIECES = 48 };

bool traffic_moves(const Body *body) {
    return (body->flags & BODY_AWAKE) && !transform_equal(&body->previous, &body->transform);
}

// A kinematic body's own move knows the arc and the whole turns that its two poses don't show.
static const Move *traffic_move(const Traffic *traffic, const Body *body) {
    bool planned = body->type == THUD_KINEMATIC && body->slot < traffic->motion->moving;
    return planned ? &traffic->motion->kinematics.items[body->slot] : NULL;
}

static MoveSpan last_span(const Traffic *traffic, const Move *move) {
    return (MoveSpan){move->elapsed - (double)traffic->step->seconds, traffic->step->seconds};
}

Transform traffic_pose(const Traffic *traffic, const Body *body, float time) {
    if (time >= 1 || !traffic_moves(body)) return body->transform;
    if (time <= 0) return body->previous;
    const Move *move = traffic_move(traffic, body);
    return move ? move_pose_within(move, last_span(traffic, move), time)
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

Vec3 traffic_carry(const Traffic *traffic, const Body *body, float start, float end, Vec3 point) {
    if (!traffic_moves(body)) return v3_splat(0);
    Transform from = traffic_pose(traffic, body, start), to = traffic_pose(traffic, body, end);
    return shift_between(&from, &to, point);
}

Vec3 traffic_velocity(const Traffic *traffic, const Body *body, float time, Vec3 point) {
    if (body->type == THUD_DYNAMIC)
        return body_velocity_at(body, v3_add(point, traffic_carry(traffic, body, time, 1, point)));
    const Move *move = traffic_move(traffic, body);
    if (move) return move_velocity_at(move, last_span(traffic, move), time, point);
    if (!traffic_moves(body)) return v3_splat(0);
    return v3_scale(v3_sub(body->transform.position, body->previous.position), 1 / traffic->step->seconds);
}

static uint32_t count_pieces(const Traffic *traffic, const Passage *passage, const Body *target) {
    const Transform *from = &target->previous, *to = &target->transform;
    bool same_size = v3_equal(from->scale, to->scale);
    const Move *move = traffic_move(traffic, target);
    float angle = move ? move_angle(move, last_span(traffic, move))
                  : quat_equal(from->rotation, to->rotation)
                      ? 0
                      : v3_length(quat_to_rotation_vector(quat_mul(to->rotation, quat_inverse(from->rotation))));
    if (angle == 0 && same_size) return 1;

    float share = passage->end - passage->start;
    Vec3 smaller = v3_min(v3_abs(from->scale), v3_abs(to->scale));
    float growth = share * v3_max_component(v3_div(v3_abs(v3_sub(to->scale, from->scale)), smaller));
    float change = share * angle + growth;
    float arm =
        v3_length(v3_sub(passage->mover.transform->position, from->position)) + (move ? v3_length(move->arm) : 0);
    float way = v3_length(passage->travel) + share * v3_length(v3_sub(to->position, from->position));
    float bend = change * (way / 4 + arm * change / 8);
    // The mover also seems to turn and shrink, which each piece leaves out. A turn does nothing to a ball.
    float size = v3_max_component(aabb_half(shape_bounds(passage->mover.shape, passage->mover.transform)));
    float warp = size * (passage->mover.shape->kind == THUD_SHAPE_SPHERE ? growth : change);
    return 1 + (uint32_t)min_f(max_f(sqrtf(bend / PASSAGE_STRAY), warp / (4 * PASSAGE_STRAY)), MAX_PIECES - 1);
}

static bool sweep_straight(thud_simd simd, const Passage *passage, PlacedShape mover, PlacedShape target, Vec3 travel,
                           Hit *hit) {
    float length = v3_length(travel);
    if (!(length > 1e-12F)) return false;
    Sweep sweep = {mover, v3_scale(travel, 1 / length), length, passage->skin, passage->pass_starts};
    if (!shape_sweep(simd, target, &sweep, hit)) return false;
    hit->distance = clamp_f(hit->distance / length, 0, 1);
    return true;
}

bool passage_hits(const Traffic *traffic, const Passage *passage, const Body *target, Hit *hit) {
    thud_simd simd = traffic->space->simd;
    if (!traffic_moves(target))
        return sweep_straight(simd, passage, passage->mover, body_placed_shape(target), passage->travel, hit);

    uint32_t count = count_pieces(traffic, passage, target);
    float piece = 1 / (float)count, span = passage->end - passage->start;
    Vec3 stride = v3_scale(passage->travel, piece);
    Transform mover = *passage->mover.transform, from = traffic_pose(traffic, target, passage->start);
    for (uint32_t i = 0; i < count; i++) {
        float end = i + 1 == count ? passage->end : passage->start + span * piece * (float)(i + 1);
        Transform to = traffic_pose(traffic, target, end);
        mover.position = v3_add_scaled(passage->mover.transform->position, stride, (float)i);
        // The target is held still, and the piece's end is carried back with it.
        Vec3 travel = v3_add(stride, shift_between(&to, &from, v3_add(mover.position, stride)));
        if (sweep_straight(simd, passage, (PlacedShape){passage->mover.shape, &mover},
                           (PlacedShape){&target->shape, &from}, travel, hit)) {
            hit->distance = min_f(((float)i + hit->distance) * piece, 1);
            Transform then = traffic_pose(traffic, target, passage->start + span * hit->distance);
            hit->point = v3_add(hit->point, shift_between(&from, &then, hit->point));
            hit->normal = transform_normal(&then, v3_mul(quat_unrotate(from.rotation, hit->normal), from.scale));
            return true;
        }
        from = to;
    }
    return false;
}
