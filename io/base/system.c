#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#endif
#include "base/system.h"

#include <errno.h>
#include <sys/stat.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

typedef struct WidePath {
    wchar_t text[4096];
} WidePath;

// Empty, which names no file, if it is too long.
static const wchar_t *widen(const char *path, WidePath *wide) {
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide->text, (int)LENGTH_OF(wide->text))) wide->text[0] = 0;
    return wide->text;
}

bool system_stat(const char *path, FileInfo *info) {
    WidePath wide;
    struct _stat64 status;
    if (_wstat64(widen(path, &wide), &status)) return false;
    int type = status.st_mode & _S_IFMT;
    *info = (FileInfo){type == _S_IFREG, type == _S_IFDIR, (uint64_t)status.st_size};
    return true;
}

FILE *system_open(const char *path, const char *mode) {
    WidePath wide_path, wide_mode;
    return _wfopen(widen(path, &wide_path), widen(mode, &wide_mode));
}

bool system_flush(FILE *stream) { return !_commit(_fileno(stream)); }

// A new file takes its folder's permissions, as the old one did.
void system_copy_permissions(const char *from, FILE *to) {
    (void)from;
    (void)to;
}

char *system_follow_links(const char *path) {
    (void)path;
    return NULL;
}

bool system_rename(const char *from, const char *to) {
    WidePath wide_from, wide_to;
    if (MoveFileExW(widen(from, &wide_from), widen(to, &wide_to), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return true;
    errno = EACCES;
    return false;
}

void system_remove(const char *path) {
    WidePath wide;
    (void)_wremove(widen(path, &wide));
}

#else
#include <unistd.h>

bool system_stat(const char *path, FileInfo *info) {
    struct stat status;
    if (stat(path, &status)) return false;
    *info = (FileInfo){S_ISREG(status.st_mode), S_ISDIR(status.st_mode), (uint64_t)status.st_size};
    return true;
}

FILE *system_open(const char *path, const char *mode) { return fopen(path, mode); }
bool system_flush(FILE *stream) { return !fsync(fileno(stream)); }

void system_copy_permissions(const char *from, FILE *to) {
    struct stat status;
    if (!stat(from, &status)) (void)fchmod(fileno(to), status.st_mode & 0777);
}

char *system_follow_links(const char *path) { return realpath(path, NULL); }
bool system_rename(const char *from, const char *to) { return !rename(from, to); }
void system_remove(const char *path) { (void)remove(path); }
#endif
