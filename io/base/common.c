#include "base/common.h"

#include <stdarg.h>
#include <stdio.h>

// A longer path loses its start, so that the cause always fits.
enum { MAX_PATH_SHOWN = 160 };

enum { MAX_WARNINGS = 100 };

static void compose(thud_error *error, const char *path, const char *format, va_list arguments) FORMATS(3, 0);
static void compose(thud_error *error, const char *path, const char *format, va_list arguments) {
    char message[2 * sizeof error->message];
    int used = 0;
    if (path) {
        size_t length = strlen(path), skipped = length > MAX_PATH_SHOWN ? length - MAX_PATH_SHOWN : 0;
        while (skipped && (path[skipped] & 0xC0) == 0x80) skipped++;
        used = snprintf(message, sizeof message, "%s%s: ", skipped ? "..." : "", path + skipped);
    }
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    thud_printable(message, error->message, sizeof error->message);
}

bool file_fail(thud_error *error, thud_result code, const char *path, const char *format, ...) {
    if (!error) return false;
    va_list arguments;
    va_start(arguments, format);
    compose(error, path, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

bool file_fail_memory(thud_error *error, const char *path) {
    return file_fail(error, THUD_ERROR_MEMORY, path, "out of memory");
}

bool warnings_add(Texts *warnings, Arena *arena, const char *path, const char *format, ...) {
    if (warnings->count > MAX_WARNINGS) return true;
    thud_error warning;
    va_list arguments;
    va_start(arguments, format);
    compose(&warning, path, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < warnings->count; i++)
        if (!strcmp(warnings->items[i], warning.message)) return true;
    const char *copy = warnings->count < MAX_WARNINGS ? arena_copy(arena, warning.message) : "there are more warnings";
    return copy && ARRAY_PUSH(arena, *warnings, copy);
}

typedef struct ArenaBlock {
    struct ArenaBlock *before, *after;
    uint64_t data[];
} ArenaBlock;

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (count > (SIZE_MAX - sizeof(ArenaBlock)) / size) return NULL;
    ArenaBlock *block = calloc(1, sizeof(ArenaBlock) + count * size);
    if (!block) return NULL;
    block->before = arena->last;
    if (block->before) block->before->after = block;
    arena->last = block;
    return block->data;
}

bool arena_grow(Arena *arena, void *items_pointer, size_t *capacity, size_t count, size_t size) {
    char *items;
    memcpy(&items, items_pointer, sizeof items);
    if (count < 2 * *capacity) count = 2 * *capacity;
    if (count > (SIZE_MAX - sizeof(ArenaBlock)) / size) return false;
    if (items) {
        ArenaBlock *block = realloc(items - offsetof(ArenaBlock, data), sizeof(ArenaBlock) + count * size);
        if (!block) return false;
        if (block->before) block->before->after = block;
        *(block->after ? &block->after->before : &arena->last) = block;
        items = (char *)block->data;
    } else {
        items = arena_allocate(arena, count, size);
        if (!items) return false;
    }
    memcpy(items_pointer, &items, sizeof items);
    *capacity = count;
    return true;
}

char *arena_copy_span(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *arena_copy(Arena *arena, const char *text) { return arena_copy_span(arena, text, strlen(text)); }

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_allocate(arena, (size_t)length + 1, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_release(Arena *arena) {
    while (arena->last) {
        ArenaBlock *block = arena->last;
        arena->last = block->before;
        free(block);
    }
}
