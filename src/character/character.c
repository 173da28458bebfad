#include "character/character.h"

// Metres from its anchor at which a character takes a new one.
static const float ANCHOR_RANGE = 8;

static void move_anchor(CharacterState *state, Vec3 offset) {
    Vec3 whole = v3(floorf(offset.x + 0.5F), floorf(offset.y + 0.5F), floorf(offset.z + 0.5F));
    state->anchor = v3_add(state->anchor, whole);
    state->feet = v3_sub(offset, whole);
}

void renew_anchor(CharacterState *state) {
    if (!v3_within(state->feet, ANCHOR_RANGE)) move_anchor(state, state->feet);
}

void character_place(Character *character, Vec3 position) {
    CharacterState *state = &character->state;
    *state = (CharacterState){.flags = (state->flags & CHARACTER_CROUCHED) | CHARACTER_PLACED,
                              .yaw = state->yaw,
                              .pitch = state->pitch,
                              .eye_height = character_height(character) - character->settings.eye_depth,
                              .ground_transform = transform_identity()};
    move_anchor(state, position);
}

Vec3 desired_velocity(const CharacterInput *input, float yaw) {
    Vec3 velocity = v3(input->move_x, 0, input->move_z);
    if (input->forward == 0 && input->right == 0) return velocity;
    float sine = thud_sin(yaw), cosine = thud_cos(yaw);
    return v3_add(velocity,
                  v3(input->right * cosine - input->forward * sine, 0, -input->right * sine - input->forward * cosine));
}
