#include "base/suggest.h"
#include "scene/keys.h"
#include "scene/scene.h"

// Each model counts its materials from 1, so a name serves only if no other model has that id for something else.
static bool read_material_name(const thud_scene *scene, const Value *name, uint64_t *id) {
    Suggestion suggestion = {0};
    const char *known;
    if (!value_read_text(name, &suggestion.typed)) return false;
    for (size_t m = 0; m < scene->models.count; m++)
        for (uint32_t i = 1; (known = thud_model_material(scene->models.items[m].model, i)); i++) {
            suggestion_consider(&suggestion, known);
            if (strcmp(known, suggestion.typed) != 0) continue;
            if (*id && *id != i)
                return value_fail(name, " is \"%.100s\", which has more than one id: give each by its \"id\"", known);
            *id = i;
        }
    for (size_t m = 0; *id && m < scene->models.count; m++) {
        known = thud_model_material(scene->models.items[m].model, (uint32_t)*id);
        if (known && strcmp(known, suggestion.typed) != 0)
            return value_fail(name,
                              " is \"%.100s\", but another model has its id for \"%.100s\": export them as one file",
                              suggestion.typed, known);
    }
    if (*id) return true;
    if (!suggestion.best) return value_fail(name, " is \"%.100s\", but no model has such a material", suggestion.typed);
    return value_fail(name, " is \"%s\", but no model has such a material; did you mean \"%s\"?", suggestion.typed,
                      suggestion.best);
}

static bool is_defined(const json_t *defined, uint32_t id) {
    return json_object_getn(defined, (const char *)&id, sizeof id) != NULL;
}

static bool read_physics_material(const thud_scene *scene, const Value *material, json_t *defined) {
    thud_material_def def = thud_material_defaults();
    Value id = value_member(material, "id"), name = value_member(material, "name");
    uint64_t number = 0;
    if (!value_read_keys(material, MATERIAL_KEYS, &def)) return false;
    if (!id.json == !name.json)
        return value_fail(material, " needs either an \"id\", or the \"name\" of a model's material");
    if (!(id.json ? value_read_integer(&id, UINT32_MAX, &number) : read_material_name(scene, &name, &number)))
        return false;
    // In C, -1 leaves these to the body. Here that is said by leaving the key out.
    static const char *const OPTIONAL[] = {"friction", "bounce", "rolling_resistance"};
    for (size_t i = 0; i < LENGTH_OF(OPTIONAL); i++) {
        Value member = value_member(material, OPTIONAL[i]);
        if (json_number_value(member.json) < 0)
            return value_fail(&member, " is %g, but can't be negative", json_number_value(member.json));
    }
    uint32_t key = (uint32_t)number;
    if (is_defined(defined, key)) return value_fail(material, " has the id %u, but that id is taken", (unsigned)key);
    if (json_object_setn_new_nocheck(defined, (const char *)&key, sizeof key, json_true()))
        return value_fail_memory(material);
    return thud_world_set_material(scene->world, key, &def) == THUD_OK ||
           value_forward_world(material, scene->world, MATERIAL_KEYS);
}

// In a scene that lists its materials, an id that is not among them is a slip.
static bool check_material_of(const Value *object, const json_t *defined) {
    Value material = value_member(object, "material"), parts = value_member(object, "compound");
    uint32_t id = (uint32_t)json_number_value(material.json);
    if (id && !is_defined(defined, id))
        return value_fail(&material, " is %u, which is an unknown material: add {\"id\": %u} to \"materials\"",
                          (unsigned)id, (unsigned)id);
    for (size_t i = 0; i < json_array_size(parts.json); i++) {
        Value part = value_item(&parts, i);
        if (!check_material_of(&part, defined)) return false;
    }
    return true;
}

bool read_physics_materials(Reader *reader, const Value *list, const Value *bodies) {
    if (!json_array_size(list->json)) return value_check_list(list);
    json_t *defined = json_object();
    bool read = defined || value_fail_memory(list);
    for (size_t i = 0; read && i < json_array_size(list->json); i++) {
        Value material = value_item(list, i);
        read = read_physics_material(reader->scene, &material, defined);
    }
    for (size_t i = 0; read && i < json_array_size(bodies->json); i++) {
        Value body = value_item(bodies, i);
        read = check_material_of(&body, defined);
    }
    json_decref(defined);
    return read;
}
