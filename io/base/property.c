#include "base/property.h"

#include <math.h>

static bool copy_items(Arena *arena, json_t *json, thud_property *property) {
    property->count = json_is_array(json) ? json_array_size(json) : json_object_size(json);
    if (!property->count) return true;
    thud_property *items = arena_allocate(arena, property->count, sizeof *items);
    property->items = items;
    if (!items) return false;
    void *next = json_object_iter(json);
    for (size_t i = 0; i < property->count; i++) {
        if (!property_from_json(arena, next ? json_object_iter_value(next) : json_array_get(json, i), &items[i]))
            return false;
        if (!next) continue;
        items[i].key = arena_copy(arena, json_object_iter_key(next));
        if (!items[i].key) return false;
        next = json_object_iter_next(json, next);
    }
    return true;
}

bool property_from_json(Arena *arena, json_t *json, thud_property *property) {
    *property = property_of_kind(THUD_PROPERTY_NULL);
    if (!json || json_is_object(json) || json_is_array(json)) {
        property->kind = json_is_array(json) ? THUD_PROPERTY_LIST : THUD_PROPERTY_OBJECT;
        return copy_items(arena, json, property);
    }
    if (json_is_string(json)) {
        property->kind = THUD_PROPERTY_TEXT;
        property->text = arena_copy(arena, json_string_value(json));
    } else if (json_is_number(json)) {
        property->kind = THUD_PROPERTY_NUMBER;
        property->number = json_number_value(json);
    } else if (json_is_boolean(json)) {
        property->kind = THUD_PROPERTY_BOOLEAN;
        property->number = json_is_true(json);
    }
    return property->text != NULL;
}

bool property_from_numbers(Arena *arena, const double *numbers, size_t count, thud_property *property) {
    thud_property *items = arena_allocate(arena, count, sizeof *items);
    if (!items) return false;
    for (size_t i = 0; i < count; i++) {
        items[i] = property_of_kind(THUD_PROPERTY_NUMBER);
        items[i].number = numbers[i];
    }
    *property = property_of_kind(THUD_PROPERTY_LIST);
    property->items = items;
    property->count = count;
    return true;
}

json_t *property_to_json(const thud_property *property) {
    if (property->kind == THUD_PROPERTY_BOOLEAN) return json_boolean(property->number != 0);
    if (property->kind == THUD_PROPERTY_TEXT) return json_string_nocheck(property->text);
    if (property->kind == THUD_PROPERTY_NUMBER && isfinite(property->number)) return json_real(property->number);
    if (property->kind != THUD_PROPERTY_LIST && property->kind != THUD_PROPERTY_OBJECT) return json_null();
    json_t *json = property->kind == THUD_PROPERTY_LIST ? json_array() : json_object();
    for (size_t i = 0; json && i < property->count; i++) {
        json_t *item = property_to_json(&property->items[i]);
        if (!(json_is_array(json) ? json_array_append_new(json, item)
                                  : json_object_set_new_nocheck(json, property->items[i].key, item)))
            continue;
        json_decref(json);
        return NULL;
    }
    return json;
}

const thud_property *thud_property_find(const thud_property *object, const char *key) {
    if (!object || !key || object->kind != THUD_PROPERTY_OBJECT) return NULL;
    for (size_t i = 0; i < object->count; i++)
        if (!strcmp(object->items[i].key, key)) return &object->items[i];
    return NULL;
}

double thud_property_number(const thud_property *object, const char *key, double fallback) {
    const thud_property *found = thud_property_find(object, key);
    bool numeric = found && (found->kind == THUD_PROPERTY_NUMBER || found->kind == THUD_PROPERTY_BOOLEAN);
    return numeric ? found->number : fallback;
}

const char *thud_property_text(const thud_property *object, const char *key, const char *fallback) {
    const thud_property *found = thud_property_find(object, key);
    return found && found->kind == THUD_PROPERTY_TEXT ? found->text : fallback;
}

thud_vec3 thud_property_vec3(const thud_property *object, const char *key, thud_vec3 fallback) {
    const thud_property *found = thud_property_find(object, key);
    if (!found || found->kind != THUD_PROPERTY_LIST || found->count != 3) return fallback;
    const thud_property *parts = found->items;
    for (size_t i = 0; i < 3; i++)
        if (parts[i].kind != THUD_PROPERTY_NUMBER) return fallback;
    return thud_xyz((float)parts[0].number, (float)parts[1].number, (float)parts[2].number);
}
