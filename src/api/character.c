// Steering a character, and asking after it.
#include "api/character.h"

static const float MIN_MOVE_SECONDS = 1e-6F;

Character *world_find_character(const thud_world *world, thud_character character) {
    uint32_t index = world_find_body(world, character.body, "character");
    if (index == NO_INDEX) return NULL;
    const Body *body = space_body(&world->space, index);
    if (body->type == THUD_CHARACTER) return &world->characters.all.items[body->slot];
    world_refuse(world, THUD_ERROR_HANDLE, "character names a body that thud_character_create() did not make");
    return NULL;
}

void world_character_teleported(thud_world *world, Character *character) {
    character_teleported(character, &world->space);
    world_disturb(world, character->body);
}

thud_character thud_character_of(const thud_world *world, thud_body body) {
    uint32_t index = world ? space_find(&world->space, body) : NO_INDEX;
    bool is_one = index != NO_INDEX && space_body(&world->space, index)->type == THUD_CHARACTER;
    return (thud_character){{is_one ? body.id : 0}};
}

static bool check_input(const thud_input *input, thud_error *error) {
    return check_vector(input->move, THUD_MAX_SPEED, "input.move", error) &&
           check_range(input->forward, -THUD_MAX_SPEED, THUD_MAX_SPEED, "input.forward", error) &&
           check_range(input->right, -THUD_MAX_SPEED, THUD_MAX_SPEED, "input.right", error) &&
           check_range(input->speed, 0, THUD_MAX_SPEED, "input.speed", error);
}

static CharacterInput convert_input(const thud_input *input) {
    CharacterInput result = {.move = input->move, .jump = input->jump, .crouch = input->crouch};
    float scale = input->speed / max_f(sqrtf(input->forward * input->forward + input->right * input->right), 1);
    result.forward = input->forward * scale;
    result.right = input->right * scale;
    return result;
}

thud_result thud_character_steer(thud_world *world, thud_character character, thud_input input) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_input(&input, &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    input.jump |= found->input.jump != 0;
    found->input = convert_input(&input);
    float_mode_leave(mode);
    return THUD_OK;
}

static thud_result aim_character(thud_world *world, thud_character character, float yaw, float pitch, bool relative) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_range(yaw, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE, "yaw", &error) ||
        !check_range(pitch, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE, "pitch", &error))
        return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    CharacterState *state = &found->state;
    state->yaw = yaw_wrapped(relative ? state->yaw + yaw : yaw);
    state->pitch = clamp_f(relative ? state->pitch + pitch : pitch, -MAX_PITCH, MAX_PITCH);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_character_turn(thud_world *world, thud_character character, float yaw, float pitch) {
    return aim_character(world, character, yaw, pitch, true);
}

thud_result thud_character_look(thud_world *world, thud_character character, float yaw, float pitch) {
    return aim_character(world, character, yaw, pitch, false);
}

static thud_result move_character_now(thud_world *world, thud_character character, const thud_input *input,
                                      float seconds, bool replay) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_input(input, &error) || !check_range(seconds, 0, MAX_CHARACTER_SECONDS, "seconds", &error))
        return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    const Step *step = &world->settings.step;
    ManualMove move = {
        convert_input(input), {max_f(seconds, MIN_MOVE_SECONDS), step->gravity}, seconds / step->seconds, replay};
    bool moved = character_move_manually(&world->characters, &world->space, found, &move);
    float_mode_leave(mode);
    if (moved) return THUD_OK;
    refuse_memory(&error, "the triangles round the character");
    return world_fail(world, &error);
}

thud_result thud_character_move(thud_world *world, thud_character character, thud_input input, float seconds) {
    return move_character_now(world, character, &input, seconds, false);
}

thud_result thud_character_replay(thud_world *world, thud_character character, thud_input input, float seconds) {
    return move_character_now(world, character, &input, seconds, true);
}

thud_result thud_character_teleport(thud_world *world, thud_character character, thud_vec3 position) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_point(position, "position", &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    character_place(found, position);
    world_character_teleported(world, found);
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_character_push(thud_world *world, thud_character character, thud_vec3 velocity) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_vector(velocity, THUD_MAX_SPEED, "velocity", &error)) return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    character_push(found, vector_to_local(&found->state, velocity));
    float_mode_leave(mode);
    return THUD_OK;
}

thud_result thud_character_set_velocity(thud_world *world, thud_character character, thud_vec3 own, thud_vec3 push) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_vector(own, THUD_MAX_SPEED, "own", &error) || !check_vector(push, THUD_MAX_SPEED, "push", &error))
        return world_fail(world, &error);
    FloatMode mode = float_mode_enter();
    character_set_velocity(found, vector_to_local(&found->state, own), vector_to_local(&found->state, push));
    float_mode_leave(mode);
    return THUD_OK;
}

thud_character_state thud_character_get_state(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return (thud_character_state){0};
    const CharacterState *state = &found->state;
    FloatMode mode = float_mode_enter();
    Vec3 own = state->own_velocity, push = state->push_velocity;
    (moves_freely(found) ? &push : &own)->y += state->vertical_speed;
    thud_character_state result = {.position = character_position(found),
                                   .velocity = vector_to_world(state, state->velocity),
                                   .yaw = state->yaw,
                                   .pitch = state->pitch,
                                   .height = character_height(found),
                                   .landing_speed = found->landing_speed,
                                   .footing = (thud_footing)state->footing,
                                   .ground_normal = vector_to_world(state, state->ground_normal),
                                   .ground_material = state->ground_material,
                                   .ground = state->ground,
                                   .crushed_by = state->crushed_by,
                                   .grounded = state->footing == THUD_ON_GROUND,
                                   .crouched = state->flags & CHARACTER_CROUCHED,
                                   .up = character_up(found),
                                   .own_velocity = vector_to_world(state, own),
                                   .push_velocity = vector_to_world(state, push),
                                   .ground_velocity =
                                       vector_to_world(state, v3_add(state->ground_velocity, state->belt_velocity))};
    float_mode_leave(mode);
    return result;
}

// Between the last two steps. `height` is above the feet, and changed by `change` in the last one.
static thud_frame blended_frame(const thud_world *world, const Character *character, float height, float change,
                                float pitch) {
    const CharacterState *state = &character->state;
    float back = thud_world_blend(world) - 1, yaw = state->yaw + back * character->yaw_change;
    Quat rotation = quat_mul(quat_from_rotation_vector(v3_scale(character->rotation_change, back)), state->rotation);
    Vec3 offset = v3_add_scaled(vector_to_world(state, state->feet), character->translation, back);
    offset = v3_add(offset, quat_rotate(rotation, v3(0, height + back * change, 0)));
    thud_frame frame = thud_frame_at(v3_add(state->anchor, offset));
    Vec3 right = v3(thud_cos(yaw), 0, -thud_sin(yaw));
    frame.right = quat_rotate(rotation, right);
    frame.front = quat_rotate(rotation, v3(right.z * thud_cos(pitch), thud_sin(pitch), -right.x * thud_cos(pitch)));
    frame.up = v3_cross(frame.right, frame.front);
    return frame;
}

thud_frame thud_character_eye(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return thud_frame_at(v3_splat(0));
    return blended_frame(world, found, character_eye_height(found), found->eye_change, found->state.pitch);
}

thud_frame thud_character_pose(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return thud_frame_at(v3_splat(0));
    return blended_frame(world, found, found->state.step_smoothing, found->smoothing_change, 0);
}

size_t thud_character_touches(const thud_world *world, thud_character character, thud_touch *touches, size_t capacity) {
    const Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return 0;
    if (capacity > 0 && !check_given(touches, "touches", &error)) {
        world_fail(world, &error);
        return 0;
    }
    for (size_t i = 0; i < found->contact_count && i < capacity; i++) {
        const CharacterContact *touch = &found->contacts[i];
        touches[i] = (thud_touch){.body = touch->body,
                                  .point = touch->point,
                                  .normal = touch->normal,
                                  .triangle = touch->triangle,
                                  .material = touch->material};
    }
    return found->contact_count;
}
