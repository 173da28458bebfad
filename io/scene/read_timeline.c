// A body's moves and a character's inputs.
#include "scene/keys.h"
#include "scene/scene.h"

#include <math.h>

// Over thirty years, and few enough steps at any rate for a double to count them exactly.
static const double MAX_COMMAND_SECONDS = 1e9;

static bool read_steps(const Reader *reader, const Value *time, uint64_t *steps) {
    double seconds;
    if (!value_read_number(time, &seconds)) return false;
    if (seconds < 0 || seconds > MAX_COMMAND_SECONDS)
        return value_fail(time, " is %g, but must be from 0 to %g seconds", seconds, MAX_COMMAND_SECONDS);
    *steps = (uint64_t)floor(seconds * reader->rate + 0.5);
    return true;
}

static bool read_period(const Reader *reader, const Value *entity, const Value *list, uint64_t *period) {
    Value repeat = value_member(entity, "repeat");
    *period = 0;
    if (!value_check_list(list)) return false;
    if (!repeat.json) return true;
    if (!list->json) return value_fail(&repeat, " has nothing to repeat: add \"%s\"", list->key);
    return read_steps(reader, &repeat, period) && (*period || value_fail(&repeat, " must be at least one step"));
}

// The caller fills in the rest of the command.
static Command *add_command(Reader *reader, const Value *entry, uint64_t period) {
    Timeline *timeline = &reader->scene->timeline;
    Command *command = &timeline->commands[timeline->command_count++];
    *command = (Command){.period = period, .entity = reader->scene->entity_count - 1, .order = entry->index};
    Value at = value_member(entry, "at");
    if (at.json && !read_steps(reader, &at, &command->step)) return NULL;
    if (!period || command->step < period) return command;
    value_fail(&at, " must be at least a step less than \"repeat\"");
    return NULL;
}

static bool open_trial_world(Reader *reader, const Value *list) {
    if (reader->trial_world) return true;
    thud_world_def def = thud_world_defaults();
    def.rate = (float)reader->rate;
    thud_error cause;
    reader->trial_world = thud_world_create(&def, &cause);
    return reader->trial_world || value_forward(list, &cause);
}

static bool fail_command(const Reader *reader, const Value *entry, const Key *keys) {
    thud_error cause = thud_world_error(reader->trial_world);
    if (strncmp(cause.message, "seconds ", strlen("seconds ")) != 0) return value_forward_def(entry, keys, &cause);
    Value over = value_member(entry, "over");
    return value_fail(&over, "%s", cause.message + strlen("seconds"));
}

static bool read_move(const Value *entry, thud_move_def *move) {
    *move = thud_move_defaults();
    Value advance = value_member(entry, "advance");
    float along[3] = {0};
    if (!value_read_keys(entry, MOVE_KEYS, move) || !value_require(entry, "over") ||
        (value_has(entry, "axis") && !value_require(entry, "angle")) ||
        (advance.json && !value_read_floats(&advance, 3, along)))
        return false;
    move->front = along[0];
    move->right = along[1];
    move->up = along[2];
    move->to_position = value_has(entry, "position");
    move->to_rotation = value_has(entry, "rotation");
    move->to_scale = value_has(entry, "scale");
    move->about_pivot = value_has(entry, "pivot");
    return true;
}

bool read_moves(Reader *reader, const Value *body, thud_body_def def) {
    Value list = value_member(body, "moves");
    uint64_t period;
    if (!read_period(reader, body, &list, &period)) return false;
    size_t count = json_array_size(list.json);
    if (!count) return true;
    if (def.type != THUD_KINEMATIC && def.type != THUD_PROJECTILE)
        return value_fail(&list, " need a body whose \"type\" is \"kinematic\" or \"projectile\"");
    if (!open_trial_world(reader, &list)) return false;
    thud_move_def *moves = arena_allocate(&reader->scene->arena, count, sizeof *moves);
    thud_body proxy = thud_body_create(reader->trial_world, &def);
    if (!moves || !proxy.id) return value_fail_memory(&list);
    for (size_t i = 0; i < count; i++) {
        Value entry = value_item(&list, i);
        Command *command = read_move(&entry, &moves[i]) ? add_command(reader, &entry, period) : NULL;
        if (!command) return false;
        command->move = &moves[i];
        if (command_apply(command, reader->trial_world, proxy) != THUD_OK)
            return fail_command(reader, &entry, MOVE_KEYS);
    }
    thud_body_destroy(reader->trial_world, proxy);
    return true;
}

bool read_inputs(Reader *reader, const Value *character) {
    Value list = value_member(character, "input");
    uint64_t period;
    if (!read_period(reader, character, &list, &period)) return false;
    if (!json_array_size(list.json)) return true;
    if (!open_trial_world(reader, &list)) return false;
    thud_character_def def = thud_character_defaults();
    thud_body proxy = thud_character_create(reader->trial_world, &def).body;
    if (!proxy.id) return value_fail_memory(&list);
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        Value entry = value_item(&list, i), velocity = value_member(&entry, "move");
        thud_input input = {0};
        Command *command = value_read_keys(&entry, INPUT_KEYS, &input) ? add_command(reader, &entry, period) : NULL;
        if (!command || (velocity.json && !value_read_floats(&velocity, 2, command->velocity))) return false;
        command->jump = input.jump;
        command->crouch = input.crouch;
        command->sets_velocity = velocity.json != NULL;
        command->sets_crouch = value_has(&entry, "crouch");
        if (command_apply(command, reader->trial_world, proxy) != THUD_OK)
            return fail_command(reader, &entry, INPUT_KEYS);
    }
    thud_body_destroy(reader->trial_world, proxy);
    return true;
}
