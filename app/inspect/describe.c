#include "inspect/inspect.h"

#include "command/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

json_t *describe_text(const char *text) {
    if (!text) return json_null();
    json_t *string = json_string(text);
    if (string) return string;
    size_t capacity = 6 * strlen(text) + 8;
    char *escaped = malloc(capacity);
    if (escaped) string = json_string(thud_printable(text, escaped, capacity));
    free(escaped);
    return string;
}

// With the digits that a float has, so that 0.1 is not 0.100000001.
static json_t *describe_float(float value) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.7g", (double)value + 0.0);
    return isfinite(value) ? json_real(strtod(digits, NULL)) : json_null();
}

static json_t *describe_vector(thud_vec3 v) {
    return json_pack("[ooo]", describe_float(v.x), describe_float(v.y), describe_float(v.z));
}

static json_t *describe_rotation(thud_quat q) {
    return appended(describe_vector(thud_xyz(q.x, q.y, q.z)), describe_float(q.w));
}

static json_t *describe_size(thud_aabb box) { return describe_vector(thud_sub(box.max, box.min)); }

static json_t *describe_property(const thud_property *property);

static json_t *describe_members(const thud_property *object) {
    json_t *members = json_object();
    for (size_t i = 0; members && i < object->count; i++) {
        json_t *key = describe_text(object->items[i].key);
        if (json_object_set_new(members, json_string_value(key), describe_property(&object->items[i])) != 0) {
            json_decref(members);
            members = NULL;
        }
        json_decref(key);
    }
    return members;
}

static json_t *describe_property(const thud_property *property) {
    double number = property->number;
    json_t *list;
    switch (property->kind) {
    case THUD_PROPERTY_NULL:
        break;
    case THUD_PROPERTY_BOOLEAN:
        return json_boolean(number != 0);
    case THUD_PROPERTY_NUMBER:
        if (fabs(number) < 1e15 && number == floor(number)) return json_integer((json_int_t)number);
        return isfinite(number) ? json_real(number) : json_null();
    case THUD_PROPERTY_TEXT:
        return describe_text(property->text);
    case THUD_PROPERTY_LIST:
        list = json_array();
        for (size_t i = 0; i < property->count; i++) list = appended(list, describe_property(&property->items[i]));
        return list;
    case THUD_PROPERTY_OBJECT:
        return describe_members(property);
    }
    return json_null();
}

// What the nodes so far have made of each material.
typedef struct MaterialUse {
    size_t triangles;
    const thud_node *last_node;
} MaterialUse;

static json_t *materials_of_node(const thud_model *model, const thud_node *node, MaterialUse *uses) {
    json_t *names = json_array();
    for (size_t i = 0; node->appearances && i < node->mesh.triangle_count; i++) {
        const thud_appearance *appearance = thud_model_appearance(model, node->appearances[i]);
        if (!appearance) continue;
        MaterialUse *use = &uses[node->appearances[i]];
        if (use->last_node != node) names = appended(names, describe_text(appearance->name));
        *use = (MaterialUse){use->triangles + 1, node};
    }
    return names;
}

static json_t *describe_nodes(const thud_model *model, MaterialUse *uses) {
    json_t *nodes = json_array();
    const thud_node *node;
    for (size_t i = 0; (node = thud_model_node(model, i)) != NULL; i++) {
        int depth = 0;
        for (const thud_node *above = node->parent; above; above = above->parent) depth++;
        Measure measure = measure_node(node);
        nodes = appended(
            nodes, json_pack("{so so si sI so so so so so so}", "name", describe_text(node->name), "parent",
                             describe_text(node->parent ? node->parent->name : NULL), "depth", depth, "triangles",
                             (json_int_t)measure.triangles, "size", describe_size(measure.box), "position",
                             describe_vector(node->transform.position), "rotation",
                             describe_rotation(node->transform.rotation), "scale",
                             describe_vector(node->transform.scale), "materials", materials_of_node(model, node, uses),
                             "properties", describe_members(&node->properties)));
    }
    return nodes;
}

static json_t *describe_materials(const thud_model *model, const MaterialUse *uses) {
    json_t *materials = json_array();
    const thud_appearance *each;
    for (size_t i = 1; (each = thud_model_appearance(model, i)) != NULL; i++)
        materials =
            appended(materials, json_pack("{so sI sI so so so}", "name", describe_text(each->name), "id",
                                          (json_int_t)each->material, "triangles", (json_int_t)uses[i].triangles,
                                          "colour", each->coloured ? describe_vector(each->colour) : json_null(),
                                          "alpha", describe_float(each->alpha), "texture",
                                          describe_text(each->texture_bytes ? "(embedded)" : each->texture_path)));
    return materials;
}

json_t *describe_model(const thud_model *model) {
    size_t end = 1;
    while (thud_model_appearance(model, end)) end++;
    MaterialUse *uses = calloc(end, sizeof *uses);
    if (!uses) return NULL;
    json_t *nodes = describe_nodes(model, uses), *materials = describe_materials(model, uses);
    free(uses);
    Measure measure = measure_model(model);
    const thud_node *spawn = thud_model_spawn(model);
    return json_pack("{so sI so so so so so so}", "file", describe_text(thud_model_file(model, 0)), "triangles",
                     (json_int_t)measure.triangles, "size", describe_size(measure.box), "min",
                     describe_vector(measure.box.min), "max", describe_vector(measure.box.max), "spawn",
                     describe_text(spawn ? spawn->name : NULL), "nodes", nodes, "materials", materials);
}

static const char *type_name(thud_body_type type) {
    switch (type) {
    case THUD_STATIC:
        return "static";
    case THUD_KINEMATIC:
        return "kinematic";
    case THUD_DYNAMIC:
        return "dynamic";
    case THUD_PROJECTILE:
        return "projectile";
    case THUD_CHARACTER:
        return "character";
    }
    return "unknown";
}

#define NAME_IN(names, index) ((size_t)(index) < sizeof(names) / sizeof *(names) ? (names)[index] : "other")

static json_t *describe_body(const thud_world *world, const thud_entity *entity) {
    static const char *const shapes[] = {"none",     "sphere", "capsule",      "box",   "hull",
                                         "compound", "mesh",   "height field", "plane", "cylinder"};
    thud_body_def def = thud_body_get_def(world, entity->body);
    thud_body_state state = thud_body_get_state(world, entity->body);
    thud_transform unrotated = thud_transform_at(thud_xyz(0, 0, 0));
    unrotated.scale = state.scale;
    json_t *size =
        def.shape.kind == THUD_SHAPE_PLANE ? json_null() : describe_size(thud_shape_bounds(def.shape, unrotated));
    bool has_triangles = def.shape.kind == THUD_SHAPE_MESH || def.shape.kind == THUD_SHAPE_HEIGHT_FIELD;
    return json_pack("{so so ss ss sI so so so so sb sb so}", "name", describe_text(entity->name), "node",
                     describe_text(entity->node ? entity->node->name : NULL), "type", type_name(state.type), "shape",
                     NAME_IN(shapes, def.shape.kind), "triangles",
                     (json_int_t)(has_triangles ? thud_shape_triangles(def.shape, NULL, 0) : 0), "size", size,
                     "position", describe_vector(state.position), "rotation", describe_rotation(state.rotation), "mass",
                     describe_float(state.mass), "sensor", def.sensor, "ladder", def.ladder, "properties",
                     describe_members(&entity->properties));
}

json_t *describe_bodies(const thud_scene *scene) {
    json_t *bodies = json_array();
    const thud_entity *entity;
    for (size_t i = 0; (entity = thud_scene_entity(scene, i)) != NULL; i++)
        bodies = appended(bodies, describe_body(thud_scene_world(scene), entity));
    return bodies;
}

// Null for the world.
static json_t *name_of_body(const thud_scene *scene, thud_body body) {
    const thud_entity *entity = body.id ? thud_scene_entity_of(scene, body) : NULL;
    return describe_text(!body.id ? NULL : entity && entity->name ? entity->name : "");
}

json_t *describe_joints(const thud_scene *scene) {
    static const char *const types[] = {"ball", "hinge", "slider", "distance", "fixed",
                                        "free", "wheel", "gear",   "pulley"};
    const thud_world *world = thud_scene_world(scene);
    size_t count = thud_world_joints(world, NULL, 0);
    thud_joint *handles = calloc(count + 1, sizeof *handles);
    if (!handles) return NULL;
    thud_world_joints(world, handles, count);
    json_t *joints = json_array();
    for (size_t i = 0; i < count; i++) {
        thud_joint_state state = thud_joint_get_state(world, handles[i]);
        joints = appended(joints, json_pack("{so ss so so so so}", "name",
                                            describe_text(thud_scene_joint_name(scene, handles[i])), "type",
                                            NAME_IN(types, state.type), "a", name_of_body(scene, state.a), "b",
                                            name_of_body(scene, state.b), "anchor", describe_vector(state.anchor_a),
                                            "axis", describe_vector(state.axis)));
    }
    free(handles);
    return joints;
}
