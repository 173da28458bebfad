#include "character/character.h"

#include "math/double_vector.h"
#include "space/rules/volumes.h"

// Metres from its anchor at which a character takes a new one.
static const float ANCHOR_RANGE = 8;
// A velocity whose upward part is a smaller fraction of it is horizontal, but for the rounding of a tilted space.
static const float MIN_RISING_SINE = 1e-5F;

Vec3 tilted_to_world(const CharacterState *state, Vec3 v) { return quat_rotate(state->rotation, v); }
Vec3 tilted_to_local(const CharacterState *state, Vec3 v) { return quat_unrotate(state->rotation, v); }

static Vec3 whole_metres(Vec3 v) { return v3(floorf(v.x + 0.5F), floorf(v.y + 0.5F), floorf(v.z + 0.5F)); }

void renew_anchor(CharacterState *state) {
    if (v3_within(state->feet, ANCHOR_RANGE)) return;
    Vec3 whole = whole_metres(vector_to_world(state, state->feet));
    state->anchor = v3_add(state->anchor, whole);
    state->feet = v3_sub(state->feet, vector_to_local(state, whole));
}

void character_place(Character *character, Vec3 position) {
    CharacterState *state = &character->state;
    *state = (CharacterState){.anchor = whole_metres(position),
                              .flags = (state->flags & CHARACTER_CROUCHED) | CHARACTER_PLACED,
                              .yaw = state->yaw,
                              .pitch = state->pitch,
                              .eye_height = character_height(character) - character->settings.eye_depth,
                              .ground_transform = transform_identity(),
                              .rotation = state->rotation};
    state->feet = point_to_local(state, position);
}

void character_shift(Character *character, Vec3 offset) {
    CharacterState *state = &character->state;
    DVec3 exact = d3_add(d3_of(state->anchor), d3_of(offset));
    state->anchor = whole_metres(d3_rounded(exact));
    state->feet = v3_add(state->feet, vector_to_local(state, d3_rounded(d3_sub(exact, d3_of(state->anchor)))));
    if (state->flags & CHARACTER_RESTORED)
        state->ground_transform.position = v3_add(state->ground_transform.position, offset);
    for (uint32_t i = 0; i < character->contact_count; i++)
        character->contacts[i].point = v3_add(character->contacts[i].point, offset);
}

Vec3 desired_velocity(const Character *character, const CharacterInput *input) {
    const CharacterState *state = &character->state;
    bool free = moves_freely(character);
    Vec3 velocity = vector_to_local(state, input->move);
    if (!free) velocity.y = 0;
    if (input->forward == 0 && input->right == 0) return velocity;
    float sine = thud_sin(state->yaw), cosine = thud_cos(state->yaw);
    float ahead = free ? input->forward * thud_cos(state->pitch) : input->forward;
    float up = free ? input->forward * thud_sin(state->pitch) : 0;
    return v3_add(velocity, v3(input->right * cosine - ahead * sine, up, -input->right * sine - ahead * cosine));
}

// It is taken at the centre of the lower cap, which stays where it is as the character turns its up.
Vec3 character_gravity(const Character *character, const Space *space, const Step *step) {
    const CharacterState *state = &character->state;
    Vec3 point = point_to_world(state, v3_add(state->feet, v3(0, character->settings.radius, 0)));
    return v3_scale(vector_to_local(state, space_gravity_at(space, step, character->body, point)),
                    character->settings.gravity_scale);
}

static void take_off(CharacterState *state) {
    clear_ground(state);
    state->coyote_left = 0;
}

void character_set_velocity(Character *character, Vec3 own, Vec3 push) {
    CharacterState *state = &character->state;
    bool free = moves_freely(character);
    state->own_velocity = free ? own : v3_horizontal(own);
    state->push_velocity = v3_horizontal(push);
    state->flags |= CHARACTER_VELOCITY_SET;
    float rise = clamp_f(free ? push.y : own.y + push.y, -THUD_MAX_SPEED, THUD_MAX_SPEED);
    if (!free && rise > MIN_RISING_SINE * (v3_length(own) + v3_length(push))) take_off(state);
    if (!is_supported(state)) state->vertical_speed = rise;
}

void character_push(Character *character, Vec3 velocity) {
    CharacterState *state = &character->state;
    Vec3 before = state->push_velocity;
    Vec3 sum = v3_clamp(v3_add(v3(before.x, state->vertical_speed, before.z), velocity), THUD_MAX_SPEED);
    state->push_velocity = v3_horizontal(sum);
    Vec3 felt = v3_add(character->balance.relative, v3_sub(state->push_velocity, before));
    character->balance.relative = v3_clamp(felt, THUD_MAX_SPEED);
    bool rises = velocity.y > MIN_RISING_SINE * v3_length(velocity);
    if (!moves_freely(character) && (rises || state->footing == THUD_ON_LADDER)) take_off(state);
    if (state->footing != THUD_ON_GROUND) state->vertical_speed = sum.y;
}
