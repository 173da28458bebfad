// Bodies and characters, and the names, colours and properties that they share.
#include "base/property.h"
#include "base/suggest.h"
#include "scene/keys.h"
#include "scene/scene.h"

bool read_name(const Value *object, json_t *names, size_t index) {
    Value name = value_member(object, "name");
    const char *text;
    if (!name.json) return true;
    if (!value_read_text(&name, &text)) return false;
    if (json_object_get(names, text)) return value_fail(&name, " is \"%.100s\", but that name is taken", text);
    return !json_object_set_new_nocheck(names, text, json_integer((json_int_t)index)) || value_fail_memory(object);
}

bool read_reference(const thud_scene *scene, const Value *name, thud_body *body) {
    Suggestion suggestion = {0};
    if (!value_read_text(name, &suggestion.typed)) return false;
    *body = thud_scene_find(scene, suggestion.typed);
    if (body->id) return true;
    for (size_t i = 0; i < scene->entity_count; i++)
        if (scene->entities[i].name) suggestion_consider(&suggestion, scene->entities[i].name);
    if (!suggestion.best) return value_fail(name, " is \"%.100s\", but no body has that name", suggestion.typed);
    return value_fail(name, " is \"%s\", but no body has that name; did you mean \"%s\"?", suggestion.typed,
                      suggestion.best);
}

bool read_properties(thud_scene *scene, const Value *object, thud_property *properties) {
    Value value = value_member(object, "properties");
    if (value.json && !json_is_object(value.json)) return value_fail(&value, " must be an object, in { }");
    return property_from_json(&scene->arena, value.json, properties) || value_fail_memory(object);
}

static bool read_colour(const Value *object, thud_entity *entity) {
    Value colour = value_member(object, "colour");
    entity->coloured = colour.json != NULL;
    if (!entity->coloured) return true;
    if (!value_read_vec3(&colour, &entity->colour)) return false;
    thud_vec3 c = entity->colour;
    return (c.x >= 0 && c.x <= 1 && c.y >= 0 && c.y <= 1 && c.z >= 0 && c.z <= 1) ||
           value_fail(&colour, " must have red, green and blue from 0 to 1");
}

static bool add_entity(thud_scene *scene, const Value *object, thud_body body, const thud_model *model) {
    thud_entity *entity = &scene->entities[scene->entity_count];
    *entity = (thud_entity){.body = body, .model = model};
    if (!read_name(object, scene->entity_names, scene->entity_count++)) return false;
    const char *name = json_string_value(json_object_get(object->json, "name"));
    entity->name = name ? arena_copy(&scene->arena, name) : NULL;
    if (name && !entity->name) return value_fail_memory(object);
    return read_colour(object, entity) && read_properties(scene, object, &entity->properties);
}

// A node's mesh stands where the model has it, unless the body's own keys say otherwise.
static void place_as_node(const Value *body, const thud_node *node, thud_body_def *def) {
    if (!value_has(body, "position")) def->position = node->transform.position;
    if (!value_has(body, "rotation")) def->rotation = node->transform.rotation;
    if (!value_has(body, "scale")) def->scale = node->transform.scale;
}

static bool read_body(Reader *reader, const Value *body) {
    thud_body_def def = thud_body_defaults();
    Value shape_key;
    SceneShape result;
    if (!value_read_keys(body, BODY_KEYS, &def) || !read_shape(reader, body, &shape_key, &result)) return false;
    if (value_has(body, "mass") && value_has(body, "density"))
        return value_fail(body, " has both \"mass\" and \"density\", but may have only one");
    def.shape = result.shape;
    def.custom_centre = value_has(body, "centre");
    if (result.node) place_as_node(body, result.node, &def);

    thud_body handle = thud_body_create(reader->scene->world, &def);
    if (handle.id) return add_entity(reader->scene, body, handle, result.model) && read_moves(reader, body, def);
    thud_error cause = thud_world_error(reader->scene->world);
    if (!strncmp(cause.message, "shape", strlen("shape"))) return value_forward(&shape_key, &cause);
    return value_forward_def(body, BODY_KEYS, &cause);
}

static bool read_character(Reader *reader, const Value *character) {
    thud_character_def def = thud_character_defaults();
    if (!value_read_keys(character, CHARACTER_KEYS, &def)) return false;
    // A default that no longer suits the size in the file gives way to it.
    if (!value_has(character, "crouch_height")) {
        if (def.crouch_height < 2 * def.radius) def.crouch_height = 2 * def.radius;
        if (def.crouch_height > def.height) def.crouch_height = def.height;
    }
    thud_character handle = thud_character_create(reader->scene->world, &def);
    if (handle.body.id)
        return add_entity(reader->scene, character, handle.body, NULL) && read_inputs(reader, character);
    thud_error cause = thud_world_error(reader->scene->world);
    return value_forward_def(character, CHARACTER_KEYS, &cause);
}

// Comes last, since the owner may be anywhere in the file.
static bool read_owner(thud_scene *scene, const Value *body) {
    Value owner = value_member(body, "owner");
    if (!owner.json) return true;
    thud_body handle = scene->entities[body->index].body;
    thud_body_def def = thud_body_get_def(scene->world, handle);
    if (def.type != THUD_PROJECTILE) return value_fail(&owner, " is only for a body of type \"projectile\"");
    if (!read_reference(scene, &owner, &def.owner)) return false;
    if (thud_body_set_def(scene->world, handle, &def) == THUD_OK) return true;
    thud_error cause = thud_world_error(scene->world);
    return value_forward_def(body, BODY_KEYS, &cause);
}

bool read_entities(Reader *reader, const Value *bodies, const Value *characters) {
    for (size_t i = 0; i < json_array_size(bodies->json); i++) {
        Value body = value_item(bodies, i);
        if (!read_body(reader, &body)) return false;
    }
    for (size_t i = 0; i < json_array_size(characters->json); i++) {
        Value character = value_item(characters, i);
        if (!read_character(reader, &character)) return false;
    }
    for (size_t i = 0; i < json_array_size(bodies->json); i++) {
        Value body = value_item(bodies, i);
        if (!read_owner(reader->scene, &body)) return false;
    }
    return true;
}
