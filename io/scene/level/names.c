// The names by which artists mark collision: Unreal's prefixes and Godot's suffixes.
#include "base/parse.h"
#include "scene/level/level.h"

static const struct {
    const char *prefix;
    Fit fit;
} UNREAL_PREFIXES[] = {{"UCX_", FIT_HULL}, {"UBX_", FIT_BOX}, {"USP_", FIT_SPHERE}, {"UCP_", FIT_CAPSULE}};

static const struct {
    const char *suffix;
    Fit fit;
    bool invisible, rigid, skipped;
} GODOT_SUFFIXES[] = {{"col", FIT_MESH, false, false, false},     {"colonly", FIT_MESH, true, false, false},
                      {"convcol", FIT_HULL, false, false, false}, {"convcolonly", FIT_HULL, true, false, false},
                      {"rigid", FIT_NONE, false, true, false},    {"noimp", FIT_NONE, false, false, true}};

enum { UNREAL_PREFIX_LENGTH = 4 };

// "Crate.001" and "Crate_02" give "Crate"; so does "Crate 3".
static Span without_number(Span name) {
    size_t length = name.length;
    while (length && name.start[length - 1] >= '0' && name.start[length - 1] <= '9') length--;
    if (length == name.length) return name;
    return (Span){name.start, length - (length && strchr("._ ", name.start[length - 1]))};
}

// Gives the name before the suffix. Blender's OBJ has the mesh's name after it, as in "Crate-rigid_Cube.001".
static Span read_godot_suffix(Span whole, bool is_obj, Role *role) {
    Span name = without_number(whole);
    for (size_t at = 0; at < name.length; at++) {
        if (name.start[at] != '-' && name.start[at] != '_') continue;
        Span word = {name.start + at + 1, name.length - at - 1};
        if (is_obj && name.start[at] == '-' && strcspn(word.start, "._") < word.length)
            word.length = strcspn(word.start, "._");
        for (size_t i = 0; i < LENGTH_OF(GODOT_SUFFIXES); i++) {
            if (!span_is_caseless(word, GODOT_SUFFIXES[i].suffix)) continue;
            role->fit = GODOT_SUFFIXES[i].fit;
            role->stands_in = role->invisible = GODOT_SUFFIXES[i].invisible;
            role->is_body = role->rigid = GODOT_SUFFIXES[i].rigid;
            role->skipped = GODOT_SUFFIXES[i].skipped;
            return (Span){name.start, at};
        }
    }
    return whole;
}

static bool read_unreal_prefix(const char *name, Role *role) {
    for (size_t i = 0; i < LENGTH_OF(UNREAL_PREFIXES); i++) {
        if (strncmp(name, UNREAL_PREFIXES[i].prefix, UNREAL_PREFIX_LENGTH) != 0) continue;
        role->fit = UNREAL_PREFIXES[i].fit;
        role->stands_in = role->invisible = true;
        return true;
    }
    return false;
}

static bool enter_node_name(json_t *names, Span name, size_t node) {
    return json_object_getn(names, name.start, name.length) ||
           !json_object_setn_new_nocheck(names, name.start, name.length, json_integer((json_int_t)node));
}

// "UCX_Bush_00" collides for "Bush". A copy in Blender is "UCX_Bush_00.001", and collides for "Bush.001".
static bool find_unreal_target(Level *level, size_t node, const json_t *names) {
    const thud_node *collider = &level->model->nodes[node];
    Span full = span_of(collider->name + UNREAL_PREFIX_LENGTH), once = without_number(full),
         twice = without_number(once);
    const char *copy = arena_format(&level->arena, "%.*s%s", (int)twice.length, twice.start, full.start + once.length);
    if (!copy) return level_fail_memory(level);
    const Span candidates[] = {full, span_of(copy), once, twice};
    size_t *target = &level->roles[node].target;
    // Of several nodes with the name, its parent is the one that is meant.
    for (size_t i = 0; collider->parent && i < LENGTH_OF(candidates); i++)
        if (span_is(candidates[i], collider->parent->name)) *target = node_index(level->model, collider->parent);
    for (size_t i = 0; *target == NO_NODE && i < LENGTH_OF(candidates); i++) {
        const json_t *found = json_object_getn(names, candidates[i].start, candidates[i].length);
        if (found) *target = (size_t)json_integer_value(found);
    }
    if (*target != NO_NODE && level->roles[*target].stands_in) *target = NO_NODE;
    if (*target != NO_NODE) level->roles[*target].replaced = true;
    return *target != NO_NODE ||
           level_warn(level, node, "collides for no node, since none is named \"%.*s\"", SPAN_SHOWN(twice));
}

bool read_node_names(Level *level) {
    const thud_model *model = level->model;
    json_t *names = json_object();
    bool read = names != NULL;
    for (size_t i = 0; read && i < model->node_count; i++)
        read = enter_node_name(names, span_of(model->nodes[i].name), i);
    for (size_t i = 0; read && i < model->node_count; i++)
        if (!read_unreal_prefix(model->nodes[i].name, &level->roles[i]))
            read = enter_node_name(
                names, read_godot_suffix(span_of(model->nodes[i].name), model->names_are_lists, &level->roles[i]), i);
    read = read || level_fail_memory(level);
    for (size_t i = 0; read && i < model->node_count; i++)
        if (read_unreal_prefix(model->nodes[i].name, &level->roles[i]) && level->selected->nodes[i])
            read = find_unreal_target(level, i, names);
    json_decref(names);
    return read;
}
