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

// All zero is empty.
typedef struct Arena {
    struct ArenaBlock *last;
} Arena;

// Zeros, or NULL if memory runs out. A count of zero is fine.
INTERNAL void *arena_allocate(Arena *arena, size_t count, size_t size);
INTERNAL char *arena_copy(Arena *arena, const char *text);
INTERNAL void arena_release(Arena *arena);

#endif
