// Bodies and characters, and the names, colours and properties that they share.
#include "base/property.h"
#include "scene/keys.h"
#include "scene/scene.h"

bool read_name(thud_scene *scene, const Value *object, json_t *names, size_t index, const char **copy) {
    Value name = value_member(object, "name");
    const char *text;
    if (!name.json) return true;
    if (!value_read_text(&name, &text)) return false;
    if (json_object_get(names, text)) return value_fail(&name, " is \"%.100s\", but that name is taken", text);
    *copy = arena_copy(&scene->arena, text);
    return (*copy && !json_object_set_new_nocheck(names, text, json_integer((json_int_t)index))) ||
           value_fail_memory(object);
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

// Takes the body, even when memory runs out.
static bool add_entity(Reader *reader, const Value *object, thud_body body, const SceneShape *shape) {
    thud_scene *scene = reader->scene;
    if (!ARRAY_PUSH(&reader->scratch, reader->entities, *object) ||
        !ARRAY_PUSH(&scene->arena, scene->entity_visuals, shape->visuals) ||
        !ARRAY_PUSH(&scene->arena, scene->entities,
                    (thud_entity){.body = body, .model = shape->model, .node = shape->node})) {
        thud_body_destroy(scene->world, body);
        return value_fail_memory(object);
    }
    thud_entity *entity = &scene->entities.items[scene->entities.count - 1];
    return read_name(scene, object, scene->entity_names, scene->entities.count - 1, &entity->name) &&
           read_colour(object, entity) && read_properties(scene, object, &entity->properties);
}

static bool read_water(thud_world *world, const Value *water, thud_body body) {
    thud_water_def def = thud_water_defaults();
    return !water->json ||
           (value_read_keys(water, WATER_KEYS, &def) &&
            (thud_body_set_water(world, body, &def) == THUD_OK || value_forward_world(water, world, WATER_KEYS)));
}

static bool read_field(thud_world *world, const Value *field, thud_body body) {
    thud_field_def def = thud_field_defaults();
    Value priority = value_member(field, "priority");
    double rank = 0;
    if (!field->json) return true;
    if (!value_read_keys(field, FIELD_KEYS, &def) || (priority.json && !value_read_number(&priority, &rank)))
        return false;
    if (!(rank >= INT32_MIN && rank <= INT32_MAX) || rank != (int32_t)rank)
        return value_fail(&priority, " must be a whole number of 32 bits");
    def.priority = (int32_t)rank;
    return thud_body_set_field(world, body, &def) == THUD_OK || value_forward_world(field, world, FIELD_KEYS);
}

bool add_body(Reader *reader, const Value *body, thud_body_def def, const Value *shape_key, const SceneShape *shape) {
    if (value_has(body, "mass") && value_has(body, "density"))
        return value_fail(body, " has both \"mass\" and \"density\", but may have only one");
    def.shape = shape->shape;
    def.custom_centre |= value_has(body, "centre");
    thud_body handle = thud_body_create(reader->scene->world, &def);
    Value water = value_member(body, "water"), field = value_member(body, "field");
    if (handle.id)
        return add_entity(reader, body, handle, shape) && read_moves(reader, body, def) &&
               read_water(reader->scene->world, &water, handle) && read_field(reader->scene->world, &field, handle);
    thud_error cause = thud_world_error(reader->scene->world);
    if (!strncmp(cause.message, "shape", strlen("shape"))) return value_forward(shape_key, &cause);
    return value_forward_def(body, BODY_KEYS, &cause);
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
    if (result.node) place_as_node(body, result.node, &def);
    return add_body(reader, body, def, &shape_key, &result);
}

static bool read_character(Reader *reader, const Value *character) {
    thud_character_def def = thud_character_defaults();
    if (!value_read_keys(character, CHARACTER_KEYS, &def)) return false;
    Value up = value_member(character, "up");
    def.follow_gravity = json_is_string(up.json);
    if (def.follow_gravity && strcmp(json_string_value(up.json), "gravity") != 0)
        return value_fail(&up, " must be a list of 3 numbers, or \"gravity\"");
    if (up.json && !def.follow_gravity && !value_read_vec3(&up, &def.up)) return false;
    // A default that no longer suits the size in the file gives way to it.
    if (!value_has(character, "eye_depth") && def.eye_depth > def.height) def.eye_depth = def.height / 12;
    if (!value_has(character, "step_height") && def.step_height > def.height) def.step_height = def.height / 5;
    if (!value_has(character, "crouch_height")) {
        if (def.crouch_height < 2 * def.radius) def.crouch_height = 2 * def.radius;
        if (def.crouch_height > def.height) def.crouch_height = def.height;
    }
    thud_character handle = thud_character_create(reader->scene->world, &def);
    if (handle.body.id)
        return add_entity(reader, character, handle.body, &(SceneShape){0}) && read_inputs(reader, character);
    return value_forward_world(character, reader->scene->world, CHARACTER_KEYS);
}

static bool read_owner(thud_scene *scene, const Value *body, thud_body handle) {
    Value owner = value_member(body, "owner");
    if (!owner.json) return true;
    thud_body_def def = thud_body_get_def(scene->world, handle);
    if (def.type != THUD_PROJECTILE) return value_fail(&owner, " is only for a body of type \"projectile\"");
    if (!read_reference(scene, &owner, &def.owner)) return false;
    if (thud_body_set_def(scene->world, handle, &def) == THUD_OK) return true;
    return value_forward_world(body, scene->world, BODY_KEYS);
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
    return true;
}

static bool read_parent(const thud_scene *scene, const Value *body, thud_body handle) {
    Value name = value_member(body, "parent");
    thud_body parent;
    return !name.json ||
           (read_reference(scene, &name, &parent) && (thud_body_attach(scene->world, handle, parent) == THUD_OK ||
                                                      value_forward_world(&name, scene->world, NULL)));
}

static bool read_ignored(const thud_scene *scene, const Value *object, thud_body handle) {
    Value list = value_member(object, "ignore");
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        Value name = value_item(&list, i);
        thud_body other;
        if (!read_reference(scene, &name, &other)) return false;
        if (other.id == handle.id) return value_fail(&name, " is its own name, but must be another's");
        if (thud_body_set_ignored(scene->world, handle, other, true) != THUD_OK)
            return value_forward_world(&name, scene->world, NULL);
    }
    return value_check_list(&list);
}

bool read_entity_references(Reader *reader) {
    thud_scene *scene = reader->scene;
    for (size_t i = 0; i < reader->entities.count; i++) {
        const Value *object = &reader->entities.items[i];
        thud_body handle = scene->entities.items[i].body;
        if (!read_owner(scene, object, handle) || !read_parent(scene, object, handle) ||
            !read_ignored(scene, object, handle))
            return false;
    }
    return true;
}
