// What every source file of libthud-io starts from: errors, and memory that is freed all at once.
#ifndef IO_BASE_COMMON_H
#define IO_BASE_COMMON_H

// Scenes and models reach simulated state, so their arithmetic must round alike on every processor.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

#include "thud/io.h"

#include <stdlib.h>
#include <string.h>

#ifndef INTERNAL
#define INTERNAL
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define FORMATS(format_at, arguments_at) __attribute__((format(gnu_printf, format_at, arguments_at)))
#elif defined(__GNUC__)
#define FORMATS(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#else
#define FORMATS(format_at, arguments_at)
#endif

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

// Fills the error, which may be NULL, with "path: cause", and gives false. `path` may be NULL.
INTERNAL bool file_fail(thud_error *error, thud_result code, const char *path, const char *format, ...) FORMATS(4, 5);
INTERNAL bool file_fail_memory(thud_error *error, const char *path);

// Shows a static analyser, which can't see into another file, that such a call gives false.
static inline bool failed(bool result) {
    (void)result;
    return false;
}

// All zero is empty.
typedef struct Arena {
    struct ArenaBlock *last;
} Arena;

// Zeros, or NULL if memory runs out. A count of zero is fine.
INTERNAL void *arena_allocate(Arena *arena, size_t count, size_t size);
INTERNAL char *arena_copy(Arena *arena, const char *text);
INTERNAL char *arena_copy_span(Arena *arena, const char *text, size_t length);
INTERNAL char *arena_format(Arena *arena, const char *format, ...) FORMATS(2, 3);
INTERNAL void arena_release(Arena *arena);

// A list that grows within one arena. All zero is empty. Growing moves the items, and gives false if memory runs out.
#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }
#define ARRAY_RESERVE(arena, array, more)          \
    ((array).count + (more) <= (array).capacity || \
     arena_grow(arena, &(array).items, &(array).capacity, (array).count + (more), sizeof *(array).items))
#define ARRAY_PUSH(arena, array, ...) \
    (ARRAY_RESERVE(arena, array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

INTERNAL bool arena_grow(Arena *arena, void *items_pointer, size_t *capacity, size_t count, size_t size);

typedef ARRAY(const char *) Texts;

// Adds a sentence that is safe to print, after "path: ". Repeats are dropped, and so is all past the hundredth.
INTERNAL bool warnings_add(Texts *warnings, Arena *arena, const char *path, const char *format, ...) FORMATS(4, 5);

#endif
