// A body's moves and a character's inputs.
#include "scene/keys.h"
#include "scene/scene.h"

#include <math.h>

// Over thirty years, and few enough steps at any rate for a double to count them exactly.
static const double LATEST_CUE_SECONDS = 1e9;

static bool read_steps(const Reader *reader, const Value *time, uint64_t *steps) {
    double seconds;
    if (!value_read_number(time, &seconds)) return false;
    if (seconds < 0 || seconds > LATEST_CUE_SECONDS)
        return value_refuse(time, " is %g, but must be from 0 to %g seconds", seconds, LATEST_CUE_SECONDS);
    *steps = (uint64_t)floor(seconds * reader->rate + 0.5);
    return true;
}

static bool read_period(const Reader *reader, const Value *entity, const Value *list, uint64_t *period) {
    Value repeat = value_member(entity, "repeat");
    *period = 0;
    if (!value_check_list(list)) return false;
    if (!repeat.json) return true;
    if (!list->json) return value_refuse(&repeat, " has nothing to repeat: add \"%s\"", list->key);
    return read_steps(reader, &repeat, period) && (*period || value_refuse(&repeat, " must be at least one step"));
}

// The caller fills in the rest of the cue.
static Cue *add_cue(Reader *reader, const Value *entry, uint64_t period) {
    Timeline *timeline = &reader->scene->timeline;
    Cue *cue = &timeline->cues[timeline->cue_count++];
    *cue = (Cue){.period = period, .entity = reader->scene->entity_count - 1, .order = entry->index};
    Value at = value_member(entry, "at");
    if (at.json && !read_steps(reader, &at, &cue->step)) return NULL;
    if (!period || cue->step < period) return cue;
    value_refuse(&at, " must be at least a step less than \"repeat\"");
    return NULL;
}

static bool open_rehearsal(Reader *reader, const Value *list) {
    if (reader->rehearsal) return true;
    thud_world_def def = thud_world_defaults();
    def.rate = (float)reader->rate;
    thud_error cause;
    reader->rehearsal = thud_world_create(&def, &cause);
    return reader->rehearsal || value_relay(list, &cause);
}

static bool refuse_cue(const Reader *reader, const Value *entry, const Key *keys) {
    thud_error cause = thud_world_error(reader->rehearsal);
    if (strncmp(cause.message, "seconds ", strlen("seconds ")) != 0) return value_relay_def(entry, keys, &cause);
    Value over = value_member(entry, "over");
    return value_refuse(&over, "%s", cause.message + strlen("seconds"));
}

static bool read_move(const Value *entry, thud_move_def *move) {
    *move = thud_move_defaults();
    Value advance = value_member(entry, "advance");
    float along[3] = {0};
    if (!value_read_keys(entry, MOVE_KEYS, move) || !value_require(entry, "over") ||
        (value_has(entry, "axis") && !value_require(entry, "angle")) ||
        (advance.json && !value_read_floats(&advance, 3, along)))
        return false;
    move->front = along[0], move->right = along[1], move->up = along[2];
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
        return value_refuse(&list, " need a body whose \"type\" is \"kinematic\" or \"projectile\"");
    if (!open_rehearsal(reader, &list)) return false;
    thud_move_def *moves = arena_allocate(&reader->scene->arena, count, sizeof *moves);
    thud_body stand_in = thud_body_create(reader->rehearsal, &def);
    if (!moves || !stand_in.id) return value_refuse_memory(&list);
    for (size_t i = 0; i < count; i++) {
        Value entry = value_item(&list, i);
        Cue *cue = read_move(&entry, &moves[i]) ? add_cue(reader, &entry, period) : NULL;
        if (!cue) return false;
        cue->move = &moves[i];
        if (cue_give(cue, reader->rehearsal, stand_in) != THUD_OK) return refuse_cue(reader, &entry, MOVE_KEYS);
    }
    thud_body_destroy(reader->rehearsal, stand_in);
    return true;
}

bool read_inputs(Reader *reader, const Value *character) {
    Value list = value_member(character, "input");
    uint64_t period;
    if (!read_period(reader, character, &list, &period)) return false;
    if (!json_array_size(list.json)) return true;
    if (!open_rehearsal(reader, &list)) return false;
    thud_character_def def = thud_character_defaults();
    thud_body stand_in = thud_character_create(reader->rehearsal, &def).body;
    if (!stand_in.id) return value_refuse_memory(&list);
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        Value entry = value_item(&list, i), wish = value_member(&entry, "move");
        thud_input input = {0};
        Cue *cue = value_read_keys(&entry, INPUT_KEYS, &input) ? add_cue(reader, &entry, period) : NULL;
        if (!cue || (wish.json && !value_read_floats(&wish, 2, cue->wish))) return false;
        cue->jump = input.jump, cue->crouch = input.crouch;
        cue->sets_wish = wish.json != NULL, cue->sets_crouch = value_has(&entry, "crouch");
        if (cue_give(cue, reader->rehearsal, stand_in) != THUD_OK) return refuse_cue(reader, &entry, INPUT_KEYS);
    }
    thud_body_destroy(reader->rehearsal, stand_in);
    return true;
}
