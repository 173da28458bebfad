// A JSON value that knows its place in the file, so that whatever reads it can say what is wrong, and where.
#ifndef IO_BASE_VALUE_H
#define IO_BASE_VALUE_H

#include "base/common.h"

#include <jansson.h>

typedef struct Source {
    const char *path;
    thud_error *error;
} Source;

typedef struct Value {
    json_t *json; // NULL for a key that is absent
    const Source *source;
    const struct Value *outer;
    const char *key; // NULL in a list
    size_t index;
} Value;

static inline Value value_member(const Value *object, const char *key) {
    return (Value){json_object_get(object->json, key), object->source, object, key, 0};
}
static inline Value value_item(const Value *list, size_t index) {
    return (Value){json_array_get(list->json, index), list->source, list, NULL, index};
}
static inline bool value_has(const Value *object, const char *key) { return json_object_get(object->json, key); }

// These fill the error, and give false. The message follows the place: start it with " is" or with ":".
INTERNAL bool value_fail(const Value *value, const char *format, ...) FORMATS(2, 3);
INTERNAL bool value_fail_memory(const Value *value);
INTERNAL bool value_forward(const Value *value, const thud_error *cause);

typedef enum KeyKind {
    KEY_OTHER, // the caller reads it
    KEY_FLOAT,
    KEY_ANGLE, // degrees in the file, radians in the member
    KEY_BOOL,
    KEY_U32,
    KEY_U64,
    KEY_VEC3,
    KEY_QUAT,
    KEY_WORD, // one of `words`, into an enum
    KEY_WORDS // a list of them, into bits
} KeyKind;

// Tables of both end with a NULL name.
typedef struct Word {
    const char *name;
    uint32_t number;
} Word;

typedef struct Key {
    const char *name;
    KeyKind kind;
    size_t offset;
    const Word *words;
} Key;

// Reads an object's keys into the members of `target`, and refuses any that the table lacks.
INTERNAL bool value_read_keys(const Value *object, const Key *keys, void *target);
INTERNAL bool value_read_key(const Value *value, const Key *key, void *target);
INTERNAL const Key *key_named(const Key *keys, const char *name);
// Passes on the library's refusal of a definition, at the key that its first word names.
INTERNAL bool value_forward_def(const Value *object, const Key *keys, const thud_error *cause);
// Likewise the last error of a world. `keys` may be NULL.
INTERNAL bool value_forward_world(const Value *object, const thud_world *world, const Key *keys);

INTERNAL bool value_member_is(const Value *object, const char *key, const char *word);
INTERNAL bool value_require(const Value *object, const char *key);
// Passes an absent value, as an empty list.
INTERNAL bool value_check_list(const Value *value);
INTERNAL bool value_read_text(const Value *value, const char **text);
INTERNAL bool value_read_number(const Value *value, double *number);
INTERNAL bool value_read_integer(const Value *value, uint64_t max, uint64_t *number);
INTERNAL bool value_read_floats(const Value *value, size_t count, float *numbers);
// A member that is a list of `count` numbers, or one number. If it is absent, they stay as they are.
INTERNAL bool value_read_numbers(const Value *object, const char *key, size_t count, double *numbers);
// Finds the object in `list` that an index names.
INTERNAL bool value_follow(const Value *index, const Value *list, Value *entry);
INTERNAL bool value_read_vec3(const Value *value, thud_vec3 *v);
INTERNAL bool value_read_points(const Value *list, Arena *arena, const thud_vec3 **points, size_t *count);

static inline float radians_from(double degrees) { return (float)(degrees * (3.14159265358979323846 / 180)); }

#endif
