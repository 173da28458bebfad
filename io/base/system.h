// The file operations that differ between POSIX and Windows. Each leaves the cause of a failure in errno.
#ifndef IO_BASE_SYSTEM_H
#define IO_BASE_SYSTEM_H

#include "base/common.h"

#include <stdio.h>

#ifdef _WIN32
#define SYSTEM_SLASHES "/\\"
#else
#define SYSTEM_SLASHES "/"
#endif

typedef struct FileInfo {
    bool plain, folder;
    uint64_t size;
} FileInfo;

INTERNAL bool system_stat(const char *path, FileInfo *info);
INTERNAL FILE *system_open(const char *path, const char *mode);
// Returns once the stream's bytes are on the disk.
INTERNAL bool system_flush(FILE *stream);
INTERNAL void system_copy_permissions(const char *from, FILE *to);
// The file that a symbolic link leads to, from malloc; NULL if there is none.
INTERNAL char *system_follow_links(const char *path);
// Takes the place of `to` in one move.
INTERNAL bool system_rename(const char *from, const char *to);
INTERNAL void system_remove(const char *path);

#endif
