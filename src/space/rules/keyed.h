// Arrays of records in the order of their first member, a uint32_t key. They hold what few bodies have.
#ifndef SPACE_RULES_KEYED_H
#define SPACE_RULES_KEYED_H

#include "base/memory.h"

static inline uint32_t keyed_key(const void *items, size_t size, uint32_t index) {
    uint32_t key = 0;
    memcpy(&key, (const char *)items + index * size, sizeof key);
    return key;
}

// Where the key is, or would go.
static inline uint32_t keyed_position(const void *items, uint32_t count, size_t size, uint32_t key) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (keyed_key(items, size, middle) < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static inline void *keyed_find(void *items, uint32_t count, size_t size, uint32_t key) {
    uint32_t at = keyed_position(items, count, size, key);
    return at < count && keyed_key(items, size, at) == key ? (char *)items + at * size : NULL;
}

static inline void *keyed_insert(void *items, uint32_t *count, size_t size, uint32_t key) {
    uint32_t at = keyed_position(items, *count, size, key);
    char *record = (char *)items + at * size;
    if (at < *count && keyed_key(items, size, at) == key) return record;
    memmove(record + size, record, ((*count)++ - at) * size);
    memset(record, 0, size);
    memcpy(record, &key, sizeof key);
    return record;
}

static inline void keyed_remove(void *items, uint32_t *count, size_t size, uint32_t key) {
    char *record = keyed_find(items, *count, size, key);
    if (record) memmove(record, record + size, --*count * size - (size_t)(record - (char *)items));
}

static inline bool keyed_is_sorted(const void *items, uint32_t count, size_t size) {
    for (uint32_t i = 1; i < count; i++)
        if (keyed_key(items, size, i - 1) >= keyed_key(items, size, i)) return false;
    return true;
}

// NULL if there is none.
#define KEYED_FIND(array, key) keyed_find((array).items, (array).count, sizeof *(array).items, key)
// The key's record, which is zeros if it is new. There must be room for one more.
#define KEYED_INSERT(array, key) keyed_insert((array).items, &(array).count, sizeof *(array).items, key)
#define KEYED_REMOVE(array, key) keyed_remove((array).items, &(array).count, sizeof *(array).items, key)
#define KEYED_IS_SORTED(array) keyed_is_sorted((array).items, (array).count, sizeof *(array).items)

#endif
