#include "base/common.h"

#include <stdarg.h>
#include <stdio.h>

// A longer path loses its start, so that the cause always fits.
enum { MAX_PATH_SHOWN = 160 };

bool file_fail(thud_error *error, thud_result code, const char *path, const char *format, ...) {
    if (!error) return false;
    char message[2 * sizeof error->message];
    int used = 0;
    if (path) {
        size_t length = strlen(path), skipped = length > MAX_PATH_SHOWN ? length - MAX_PATH_SHOWN : 0;
        while (skipped && (path[skipped] & 0xC0) == 0x80) skipped++;
        used = snprintf(message, sizeof message, "%s%s: ", skipped ? "..." : "", path + skipped);
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
    thud_printable(message, error->message, sizeof error->message);
    error->code = code;
    return false;
}

bool file_fail_memory(thud_error *error, const char *path) {
    return file_fail(error, THUD_ERROR_MEMORY, path, "out of memory");
}

typedef struct ArenaBlock {
    struct ArenaBlock *before;
    uint64_t data[];
} ArenaBlock;

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (count > (SIZE_MAX - sizeof(ArenaBlock)) / size) return NULL;
    ArenaBlock *block = calloc(1, sizeof(ArenaBlock) + count * size);
    if (!block) return NULL;
    block->before = arena->last;
    arena->last = block;
    return block->data;
}

char *arena_copy(Arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_release(Arena *arena) {
    while (arena->last) {
        ArenaBlock *block = arena->last;
        arena->last = block->before;
        free(block);
    }
}
