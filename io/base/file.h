// Whole files, by UTF-8 paths.
#ifndef IO_BASE_FILE_H
#define IO_BASE_FILE_H

#include "base/common.h"

// From malloc, with a zero after the last byte.
typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

// A path that a file names must lead to a plain file, since a pipe or a device could keep the reader for ever.
typedef enum FileSource { NAMED_BY_USER, NAMED_BY_FILE } FileSource;

// Leaves nothing to free on failure.
INTERNAL bool file_read(const char *path, FileSource source, Bytes *bytes, thud_error *error);
// All of it or none: the bytes go to a new file, which takes the old one's name once they are on the disk.
INTERNAL bool file_replace(const char *path, const void *bytes, size_t size, thud_error *error);

// `relative`, with either kind of slash, as seen from the folder that holds `file`. NULL if memory runs out.
INTERNAL char *path_beside(Arena *arena, const char *file, const char *relative);
// In any case. `extension` is in lower case, with its dot.
INTERNAL bool path_has_extension(const char *path, const char *extension);

#endif
