#include "character/up.h"

// With a smaller sine, an up is too near straight down to give an axis.
static const float MIN_AXIS_SINE = 1e-6F;

Quat rotation_towards_up(Vec3 up, float max_angle) {
    Vec3 axis = v3(up.z, 0, -up.x);
    float sine = v3_length(axis);
    if (sine == 0 && up.y > 0) return quat_identity();
    if (sine < MIN_AXIS_SINE && up.y < 0) axis = v3(0, 0, 1);
    return thud_quat_about(axis, min_f(thud_atan2(sine, up.y), max_angle));
}

void character_rotate(Character *character, Quat rotation, float pivot) {
    CharacterState *state = &character->state;
    Vec3 lift = v3(0, pivot, 0);
    state->rotation = quat_normalize(quat_mul(state->rotation, rotation));
    state->feet = v3_sub(quat_unrotate(rotation, v3_add(state->feet, lift)), lift);
    state->velocity = quat_unrotate(rotation, state->velocity);
    state->ground_velocity = quat_unrotate(rotation, state->ground_velocity);
    if (state->footing != THUD_IN_AIR && state->footing != THUD_IN_WATER) {
        Vec3 point = v3_add(quat_unrotate(rotation, v3_sub(state->ground_point, lift)), lift);
        state->ground_height += point.y - state->ground_point.y;
        state->ground_point = point;
        state->ground_normal = quat_unrotate(rotation, state->ground_normal);
    }
    if (is_supported(state)) return;
    Vec3 flight = quat_unrotate(rotation, v3_add(state->push_velocity, v3(0, state->vertical_speed, 0)));
    state->push_velocity = v3_horizontal(flight);
    state->vertical_speed = clamp_f(flight.y, -THUD_MAX_SPEED, THUD_MAX_SPEED);
}
