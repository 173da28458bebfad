// Custom properties that are named as a scene's body keys. A game may use those names for its own ends, as in
// "type": "enemy", so one whose value doesn't suit is passed over with a warning.
#include "base/parse.h"
#include "base/property.h"
#include "scene/keys.h"
#include "scene/level/level.h"

static const struct {
    const char *key;
    Fit fit;
    thud_shape_kind kind; // if it can be given by its sizes
    size_t size_count;
} SHAPE_PROPERTIES[] = {
    {"box", FIT_BOUNDS, THUD_SHAPE_BOX, 3},          {"sphere", FIT_SPHERE, THUD_SHAPE_SPHERE, 1},
    {"capsule", FIT_CAPSULE, THUD_SHAPE_CAPSULE, 2}, {"cylinder", FIT_CYLINDER, THUD_SHAPE_CYLINDER, 2},
    {"hull", FIT_HULL, THUD_SHAPE_NONE, 0},          {"concave", FIT_CONCAVE, THUD_SHAPE_NONE, 0},
    {"mesh", FIT_MESH, THUD_SHAPE_NONE, 0}};

// The node itself gives these, or they mean nothing without the scene's other entries.
static const char FOREIGN_KEYS[] =
    "name position rotation scale colour properties owner parent sweep_dynamic compound height_field plane";

// Editors lack some of JSON's kinds: Blender 3.4 has no booleans, and FBX no lists or objects. So 0 and 1 serve as
// booleans, and text is read as JSON if it can be. A new reference.
static json_t *property_as_meant(const thud_property *property, bool boolean) {
    json_t *json = NULL;
    if (property->kind == THUD_PROPERTY_TEXT) {
        Span text = span_of(property->text);
        if (span_is_caseless(text, "true") || span_is_caseless(text, "false"))
            return json_boolean(span_is_caseless(text, "true"));
        json = json_loads(property->text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    }
    if (!json) json = property_to_json(property);
    double number = json_number_value(json);
    if (!boolean || !json_is_number(json) || (number != 0 && number != 1)) return json;
    json_decref(json);
    return json_boolean(number != 0);
}

// On a node without triangles, `true` is the shape that Blender draws for an empty: 2 across, times the node's scale.
static bool read_shape_property(const Value *value, size_t which, bool has_triangles, Role *role) {
    if (json_is_false(value->json)) return true;
    if (has_triangles && json_is_true(value->json)) {
        role->fit = SHAPE_PROPERTIES[which].fit;
        return true;
    }
    size_t count = SHAPE_PROPERTIES[which].size_count;
    float sizes[3] = {count == 3 ? 2.0F : 1.0F, 2, 2};
    if (!count) return value_fail(value, " must be true or false, on a node with triangles");
    if (!json_is_true(value->json) && !read_sizes(value, count, sizes)) return false;
    thud_shape_kind kind = SHAPE_PROPERTIES[which].kind;
    float height = count != 2 ? 0 : kind == THUD_SHAPE_CAPSULE ? sizes[1] - 2 * sizes[0] : sizes[1];
    role->shape = (ImplicitShape){kind, {sizes[0], sizes[1], sizes[2]}, sizes[0], sizes[0], height};
    return true;
}

// The values that the scene's reader takes on later must at least be of the right kind.
static bool check_other_key(const Level *level, size_t node, const Value *value) {
    if (name_lists("water field", value->key))
        return json_is_object(value->json) || value_fail(value, " must be an object, in { }");
    if (!strcmp(value->key, "repeat"))
        return thud_property_find(&level->model->nodes[node].properties, "moves") ||
               value_fail(value, " has no \"moves\" to repeat");
    if (!value_check_list(value)) return false;
    return strcmp(value->key, "moves") != 0 || level->reader->scene->owns_world ||
           value_fail(value, " need a world that the scene made");
}

static bool has_own_triangles(const thud_model *model, size_t node) {
    bool has_piece = node + 1 < model->node_count && model->details[node + 1].is_piece;
    return model->nodes[node].mesh.triangle_count || has_piece;
}

static bool read_node_property(Level *level, size_t node, const thud_property *property) {
    Role *role = &level->roles[node];
    const Key *key = key_named(BODY_KEYS, property->key);
    size_t shape = 0;
    while (shape < LENGTH_OF(SHAPE_PROPERTIES) && strcmp(SHAPE_PROPERTIES[shape].key, property->key) != 0) shape++;
    bool is_shape = shape < LENGTH_OF(SHAPE_PROPERTIES), has_triangles = has_own_triangles(level->model, node);
    if (!key || name_lists(FOREIGN_KEYS, key->name)) return true;
    bool is_water = !strcmp(key->name, "water");
    json_t *json = property_as_meant(property, key->kind == KEY_BOOL || is_shape || is_water);
    if (is_water && json_is_false(json)) return true;
    if (is_water && json_is_true(json)) json = json_object();
    if (!json) return level_fail_memory(level);

    thud_error cause;
    Source source = {NULL, &cause};
    Value root = {.source = &source}, value = {json, &source, &root, key->name, 0};
    thud_body_def def = role->def;
    bool suits = is_shape                 ? read_shape_property(&value, shape, has_triangles, role)
                 : key->kind == KEY_OTHER ? check_other_key(level, node, &value)
                                          : value_read_key(&value, key, &def);
    if (!suits || is_shape) {
        json_decref(json);
        return suits || level_warn(level, node, "has a property that is passed over: %s", cause.message);
    }
    role->def = def;
    role->is_body = true;
    if (!role->keys) role->keys = json_object();
    return !json_object_set_new_nocheck(role->keys, key->name, json) || level_fail_memory(level);
}

bool read_node_properties(Level *level, size_t node) {
    const thud_property *properties = &level->model->nodes[node].properties;
    Role *role = &level->roles[node];
    for (size_t i = 0; i < properties->count; i++)
        if (!read_node_property(level, node, &properties->items[i])) return false;
    // Water and fields are volumes, and water is a box.
    if (json_object_get(role->keys, "water") && !role->fit) role->fit = FIT_BOUNDS;
    if (json_object_get(role->keys, "water") || json_object_get(role->keys, "field")) role->def.sensor = true;
    bool has_mass = json_object_get(role->keys, "mass") || json_object_get(role->keys, "density");
    return !has_mass || is_moving(&role->def) || json_object_get(role->keys, "type") ||
           level_warn(level, node, "has a mass but is static: %s", "give it the property \"type\", as \"dynamic\"");
}
