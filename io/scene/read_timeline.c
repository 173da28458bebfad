// A body's moves, the inputs of characters and vehicles, and explosions.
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

// Adds a command for each entry, and gives them in order of time for the caller to fill in. NULL on failure.
static Command *add_commands(Reader *reader, const Value *list, Command model) {
    Timeline *timeline = &reader->scene->timeline;
    size_t count = json_array_size(list->json);
    if (!ARRAY_RESERVE(&reader->scene->arena, timeline->commands, count)) {
        value_fail_memory(list);
        return NULL;
    }
    Command *commands = timeline->commands.items + timeline->commands.count;
    for (size_t i = 0; i < count; i++) {
        Value entry = value_item(list, i), at = value_member(&entry, "at");
        commands[i] = model;
        commands[i].order = i;
        if (at.json && !read_steps(reader, &at, &commands[i].step)) return NULL;
        if (!model.period || commands[i].step < model.period) continue;
        value_fail(&at, " must be at least a step less than \"repeat\"");
        return NULL;
    }
    qsort(commands, count, sizeof(Command), compare_commands);
    timeline->commands.count += count;
    return commands;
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
    Command *commands = add_commands(
        reader, &list, (Command){.period = period, .entity = reader->scene->entities.count - 1, .kind = COMMAND_MOVE});
    for (size_t i = 0; commands && i < count; i++) {
        Value entry = value_item(&list, commands[i].order);
        commands[i].move = &moves[i];
        if (!read_move(&entry, &moves[i])) return false;
        if (command_apply(&commands[i], reader->trial_world, proxy) != THUD_OK)
            return fail_command(reader, &entry, MOVE_KEYS);
    }
    thud_body_destroy(reader->trial_world, proxy);
    return commands != NULL;
}

// All but the jump holds until it is changed.
static bool read_walk(const Value *entry, thud_input *input) {
    Value move = value_member(entry, "move");
    float flat[2];
    input->jump = false;
    if (!value_read_keys(entry, INPUT_KEYS, input)) return false;
    if (!move.json || json_array_size(move.json) == 3) return !move.json || value_read_vec3(&move, &input->move);
    if (json_array_size(move.json) != 2) return value_fail(&move, " must be a list of 2 numbers, [x, z], or of 3");
    if (!value_read_floats(&move, 2, flat)) return false;
    input->move = thud_xyz(flat[0], 0, flat[1]);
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
    Command *commands = add_commands(
        reader, &list, (Command){.period = period, .entity = reader->scene->entities.count - 1, .kind = COMMAND_WALK});
    thud_input held = {0};
    for (size_t i = 0; commands && i < json_array_size(list.json); i++) {
        Value entry = value_item(&list, commands[i].order);
        if (!read_walk(&entry, &held)) return false;
        commands[i].walk = held;
        if (command_apply(&commands[i], reader->trial_world, proxy) != THUD_OK)
            return fail_command(reader, &entry, INPUT_KEYS);
    }
    thud_body_destroy(reader->trial_world, proxy);
    return commands != NULL;
}

bool read_driver_inputs(Reader *reader, const Value *vehicle, size_t entity, thud_vehicle_def def) {
    Value list = value_member(vehicle, "input");
    uint64_t period;
    if (!read_period(reader, vehicle, &list, &period)) return false;
    if (!json_array_size(list.json)) return true;
    if (!open_trial_world(reader, &list)) return false;
    thud_body_def chassis = thud_body_get_def(reader->scene->world, def.body);
    def.body = thud_body_create(reader->trial_world, &chassis);
    if (!thud_vehicle_create(reader->trial_world, &def).body.id) return value_fail_memory(&list);
    Command *commands =
        add_commands(reader, &list, (Command){.period = period, .entity = entity, .kind = COMMAND_DRIVE});
    thud_vehicle_input held = {0};
    for (size_t i = 0; commands && i < json_array_size(list.json); i++) {
        Value entry = value_item(&list, commands[i].order);
        if (!value_read_keys(&entry, DRIVER_KEYS, &held)) return false;
        commands[i].drive = held;
        if (command_apply(&commands[i], reader->trial_world, def.body) != THUD_OK)
            return fail_command(reader, &entry, DRIVER_KEYS);
    }
    thud_body_destroy(reader->trial_world, def.body);
    return commands != NULL;
}

bool read_explosions(Reader *reader, const Value *list) {
    if (!json_array_size(list->json)) return value_check_list(list);
    Command model = {.entity = NO_ENTITY, .kind = COMMAND_EXPLODE, .explosion = thud_explosion_defaults()};
    Command *commands = open_trial_world(reader, list) ? add_commands(reader, list, model) : NULL;
    for (size_t i = 0; commands && i < json_array_size(list->json); i++) {
        Value entry = value_item(list, commands[i].order), ignore = value_member(&entry, "ignore");
        if (!value_read_keys(&entry, EXPLOSION_KEYS, &commands[i].explosion) || !value_require(&entry, "centre"))
            return false;
        if (command_apply(&commands[i], reader->trial_world, (thud_body){0}) != THUD_OK)
            return fail_command(reader, &entry, EXPLOSION_KEYS);
        if (ignore.json && !read_reference(reader->scene, &ignore, &commands[i].explosion.ignore)) return false;
    }
    return commands != NULL;
}
