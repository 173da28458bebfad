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
    CharacterInput result = {
        .move_x = input->move.x, .move_z = input->move.z, .jump = input->jump, .crouch = input->crouch};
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
    CharacterState *state = &found->state;
    Vec3 sum = v3_add(v3(state->push_velocity.x, state->vertical_speed, state->push_velocity.z), velocity);
    sum = v3_max(v3_min(sum, v3_splat(THUD_MAX_SPEED)), v3_splat(-THUD_MAX_SPEED));
    state->push_velocity = v3(sum.x, 0, sum.z);
    if (velocity.y > 0 || state->footing == THUD_ON_LADDER) {
        clear_ground(state);
        state->coyote_left = 0;
    }
    if (state->footing != THUD_ON_GROUND) state->vertical_speed = sum.y;
    float_mode_leave(mode);
    return THUD_OK;
}

thud_character_state thud_character_get_state(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return (thud_character_state){0};
    const CharacterState *state = &found->state;
    return (thud_character_state){.position = character_position(found),
                                  .velocity = state->velocity,
                                  .yaw = state->yaw,
                                  .pitch = state->pitch,
                                  .height = character_height(found),
                                  .landing_speed = found->landing_speed,
                                  .footing = (thud_footing)state->footing,
                                  .ground_normal = state->ground_normal,
                                  .ground_material = state->ground_material,
                                  .ground = state->ground,
                                  .crushed_by = state->crushed_by,
                                  .grounded = state->footing == THUD_ON_GROUND,
                                  .crouched = state->flags & CHARACTER_CROUCHED};
}

thud_frame thud_character_eye(const thud_world *world, thud_character character) {
    const Character *found = world_find_character(world, character);
    if (!found) return thud_frame_at(v3_splat(0));
    const CharacterState *state = &found->state;
    float back = thud_world_blend(world) - 1, yaw = state->yaw + back * found->yaw_change;
    Vec3 offset = v3_add_scaled(state->feet, found->translation, back);
    offset.y += character_eye_height(found) + back * found->eye_change;
    thud_frame eye = thud_frame_at(v3_add(state->anchor, offset));
    float cosine = thud_cos(state->pitch);
    eye.right = v3(thud_cos(yaw), 0, -thud_sin(yaw));
    eye.front = v3(eye.right.z * cosine, thud_sin(state->pitch), -eye.right.x * cosine);
    eye.up = v3_cross(eye.right, eye.front);
    return eye;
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
