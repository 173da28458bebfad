#include "base/value.h"

#include "base/suggest.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

// JSON numbers are doubles, which hold every whole number up to this.
static const uint64_t MAX_EXACT = ((uint64_t)1 << 53) - 1;

typedef struct Message {
    char text[400];
} Message;

static void message_add(Message *message, const char *format, ...) FORMATS(2, 3);
static void message_add(Message *message, const char *format, ...) {
    size_t used = strlen(message->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message->text + used, sizeof message->text - used, format, arguments);
    va_end(arguments);
}

static void add_location(Message *message, const Value *value) {
    if (!value->outer) return;
    add_location(message, value->outer);
    if (value->key)
        message_add(message, "%s%s", value->outer->outer ? "." : "", value->key);
    else
        message_add(message, "[%zu]", value->index);
}

bool value_fail(const Value *value, const char *format, ...) {
    Message place = {""}, cause;
    add_location(&place, value);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    return file_fail(value->source->error, THUD_ERROR_DATA, value->source->path, "%s%s",
                     value->outer ? place.text : "the scene", cause.text);
}

bool value_fail_memory(const Value *value) { return file_fail_memory(value->source->error, value->source->path); }

// A bad argument to the library is bad data in the file; other causes keep their code.
static bool keep_code(const Value *value, const thud_error *cause) {
    if (value->source->error && cause->code != THUD_ERROR_ARGUMENT) value->source->error->code = cause->code;
    return false;
}

bool value_forward(const Value *value, const thud_error *cause) {
    value_fail(value, ": %s", cause->message);
    return keep_code(value, cause);
}

bool value_forward_def(const Value *object, const Key *keys, const thud_error *cause) {
    size_t length = strcspn(cause->message, " .[:");
    for (const Key *key = keys; key->name; key++) {
        if (strlen(key->name) != length || strncmp(key->name, cause->message, length) != 0) continue;
        Value member = value_member(object, key->name);
        value_fail(&member, "%s%s", cause->message + length,
                   key->kind == KEY_ANGLE ? " (as radians; the file gives degrees)" : "");
        return keep_code(object, cause);
    }
    return value_forward(object, cause);
}

bool value_forward_world(const Value *object, const thud_world *world, const Key *keys) {
    thud_error cause = thud_world_error(world);
    return keys ? value_forward_def(object, keys, &cause) : value_forward(object, &cause);
}

static bool fail_kind(const Value *value, const char *wanted) {
    json_t *json = value->json;
    Message found = {""};
    if (json_is_string(json))
        message_add(&found, "the text \"%.60s\"", json_string_value(json));
    else if (json_is_number(json))
        message_add(&found, "%.15g", json_number_value(json));
    else if (json_is_array(json))
        message_add(&found, "a list of %zu", json_array_size(json));
    else if (json_is_boolean(json))
        message_add(&found, json_is_true(json) ? "true" : "false");
    else
        message_add(&found, !json ? "missing" : json_is_object(json) ? "an object" : "null");
    return value_fail(value, " is %s, but must be %s", found.text, wanted);
}

bool value_member_is(const Value *object, const char *key, const char *word) {
    const char *text = json_string_value(json_object_get(object->json, key));
    return text && !strcmp(text, word);
}

bool value_require(const Value *object, const char *key) {
    return value_has(object, key) || value_fail(object, " lacks the key \"%s\"", key);
}

bool value_check_list(const Value *value) {
    return !value->json || json_is_array(value->json) || fail_kind(value, "a list");
}

bool value_read_text(const Value *value, const char **text) {
    *text = json_string_value(value->json);
    if (!*text) fail_kind(value, "text");
    return *text != NULL;
}

bool value_read_number(const Value *value, double *number) {
    *number = json_number_value(value->json);
    if (!json_is_number(value->json)) return fail_kind(value, "a number");
    return fabs(*number) <= (double)FLT_MAX || fail_kind(value, "small enough for a 32-bit float");
}

bool value_read_integer(const Value *value, uint64_t max, uint64_t *number) {
    double real = json_number_value(value->json);
    bool fits = json_is_number(value->json) && real >= 0 && real <= (double)max && real == floor(real);
    *number = fits ? (uint64_t)real : 0;
    if (fits) return true;
    Message wanted = {""};
    message_add(&wanted, "a whole number from 0 to %.0f", (double)max);
    return fail_kind(value, wanted.text);
}

bool value_read_floats(const Value *value, size_t count, float *numbers) {
    if (!json_is_array(value->json) || json_array_size(value->json) != count) {
        Message wanted = {""};
        message_add(&wanted, "a list of %zu numbers", count);
        return fail_kind(value, wanted.text);
    }
    for (size_t i = 0; i < count; i++) {
        Value item = value_item(value, i);
        double number;
        if (!value_read_number(&item, &number)) return false;
        numbers[i] = (float)number;
    }
    return true;
}

bool value_follow(const Value *index, const Value *list, Value *entry) {
    uint64_t number;
    *entry = value_item(list, SIZE_MAX);
    if (!value_read_integer(index, UINT32_MAX, &number)) return false;
    *entry = value_item(list, (size_t)number);
    if (!entry->json)
        return value_fail(index, " is %zu, but \"%s\" has %zu entries", entry->index, list->key,
                          json_array_size(list->json));
    return json_is_object(entry->json) || value_fail(entry, " must be an object, in { }");
}

bool value_read_numbers(const Value *object, const char *key, size_t count, double *numbers) {
    Value list = value_member(object, key);
    if (!list.json) return true;
    if (count == 1) return value_read_number(&list, numbers);
    if (json_array_size(list.json) != count) return value_fail(&list, " must be a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++) {
        Value item = value_item(&list, i);
        if (!value_read_number(&item, &numbers[i])) return false;
    }
    return true;
}

bool value_read_vec3(const Value *value, thud_vec3 *v) {
    float parts[3] = {0};
    if (!value_read_floats(value, 3, parts)) return false;
    *v = (thud_vec3){parts[0], parts[1], parts[2]};
    return true;
}

bool value_read_points(const Value *list, Arena *arena, const thud_vec3 **points, size_t *count) {
    *count = json_array_size(list->json);
    thud_vec3 *read = arena_allocate(arena, *count, sizeof *read);
    *points = list->json ? read : NULL;
    if (!read) return value_fail_memory(list);
    for (size_t i = 0; i < *count; i++) {
        Value point = value_item(list, i);
        if (!value_read_vec3(&point, &read[i])) return false;
    }
    return value_check_list(list);
}

static bool read_word(const Value *value, const Word *words, uint32_t *number) {
    Suggestion suggestion = {.typed = json_is_string(value->json) ? json_string_value(value->json) : ""};
    for (const Word *word = words; word->name; word++) {
        *number = word->number;
        if (!strcmp(word->name, suggestion.typed)) return true;
    }
    Message wanted = {""};
    for (const Word *word = words; word->name; word++) {
        message_add(&wanted, "%s\"%s\"", word == words ? "" : word[1].name ? ", " : " or ", word->name);
        if (*suggestion.typed) suggestion_consider(&suggestion, word->name);
    }
    if (suggestion.best) message_add(&wanted, "; did you mean \"%s\"?", suggestion.best);
    return fail_kind(value, wanted.text);
}

static bool read_words(const Value *list, const Word *words, uint32_t *bits) {
    *bits = 0;
    for (size_t i = 0; i < json_array_size(list->json); i++) {
        Value item = value_item(list, i);
        uint32_t more = 0;
        if (!read_word(&item, words, &more)) return false;
        *bits |= more;
    }
    return value_check_list(list);
}

static bool read_key(const Value *value, const Key *key, void *member) {
    double number;
    uint64_t whole;
    float parts[4] = {0};
    switch (key->kind) {
    case KEY_FLOAT:
    case KEY_ANGLE:
        if (!value_read_number(value, &number)) return false;
        *(float *)member = key->kind == KEY_ANGLE ? radians_from(number) : (float)number;
        return true;
    case KEY_BOOL:
        *(bool *)member = json_is_true(value->json);
        return json_is_boolean(value->json) || fail_kind(value, "true or false");
    case KEY_U32:
        if (!value_read_integer(value, UINT32_MAX, &whole)) return false;
        *(uint32_t *)member = (uint32_t)whole;
        return true;
    case KEY_U64:
        return value_read_integer(value, MAX_EXACT, member);
    case KEY_VEC3:
        return value_read_vec3(value, member);
    case KEY_QUAT:
        if (!value_read_floats(value, 4, parts)) return false;
        *(thud_quat *)member = (thud_quat){parts[0], parts[1], parts[2], parts[3]};
        return true;
    case KEY_WORD:
        return read_word(value, key->words, member);
    case KEY_WORDS:
        return read_words(value, key->words, member);
    default:
        return true;
    }
}

bool value_read_key(const Value *value, const Key *key, void *target) {
    return key->kind == KEY_OTHER || read_key(value, key, (char *)target + key->offset);
}

const Key *key_named(const Key *keys, const char *name) {
    while (keys->name && strcmp(keys->name, name) != 0) keys++;
    return keys->name ? keys : NULL;
}

static bool fail_unknown_key(const Value *object, const char *name, const Key *keys) {
    Suggestion suggestion = {.typed = name};
    for (const Key *key = keys; key->name; key++) suggestion_consider(&suggestion, key->name);
    Message hint = {""};
    if (suggestion.best) message_add(&hint, "; did you mean \"%s\"?", suggestion.best);
    return value_fail(object, " has an unknown key \"%.100s\"%s", name, hint.text);
}

bool value_read_keys(const Value *object, const Key *keys, void *target) {
    if (!json_is_object(object->json)) return fail_kind(object, "an object, in { }");
    for (void *next = json_object_iter(object->json); next; next = json_object_iter_next(object->json, next)) {
        Value member = {json_object_iter_value(next), object->source, object, json_object_iter_key(next), 0};
        const Key *key = key_named(keys, member.key);
        if (!key) return fail_unknown_key(object, member.key, keys);
        if (!value_read_key(&member, key, target)) return false;
    }
    return true;
}
