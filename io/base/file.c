#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#endif
#include "base/file.h"

#include "base/system.h"

#include <errno.h>

enum { FIRST_READ = 1 << 16, MAX_TEMPORARY_NAMES = 1000 };

static bool fail_errno(thud_error *error, const char *path, const char *action) {
    return file_fail(error, THUD_ERROR_SYSTEM, path, "cannot %s the file: %s", action, strerror(errno));
}

static bool fail_size(thud_error *error, const char *path) {
    return file_fail(error, THUD_ERROR_LIMIT, path, "the file is larger than the limit of %d bytes",
                     THUD_MAX_FILE_SIZE);
}

// `expected` is only a hint: a pipe has no size.
static bool read_stream(FILE *stream, size_t expected, const char *path, Bytes *bytes, thud_error *error) {
    for (size_t capacity = expected + FIRST_READ;; capacity += capacity / 2) {
        char *grown = realloc(bytes->data, capacity + 1);
        if (!grown) return file_fail_memory(error, path);
        bytes->data = grown;
        bytes->size += fread(grown + bytes->size, 1, capacity - bytes->size, stream);
        grown[bytes->size] = 0;
        if (ferror(stream)) return fail_errno(error, path, "read");
        if (bytes->size > THUD_MAX_FILE_SIZE) return fail_size(error, path);
        if (bytes->size < capacity) return true;
    }
}

bool file_read(const char *path, FileSource source, Bytes *bytes, thud_error *error) {
    *bytes = (Bytes){0};
    FileInfo info;
    if (!system_stat(path, &info)) return fail_errno(error, path, "open");
    if (info.folder) return file_fail(error, THUD_ERROR_SYSTEM, path, "this is a folder, not a file");
    if (!info.plain && source == NAMED_BY_FILE)
        return file_fail(error, THUD_ERROR_SYSTEM, path, "this is a device or a pipe, not a file");
    if (info.size > THUD_MAX_FILE_SIZE) return fail_size(error, path);
    FILE *stream = system_open(path, "rb");
    if (!stream) return fail_errno(error, path, "open");
    bool read = read_stream(stream, (size_t)info.size, path, bytes, error);
    (void)fclose(stream);
    if (read) return true;
    free(bytes->data);
    *bytes = (Bytes){0};
    return false;
}

// Closes the stream. On failure, errno has the first cause.
static bool write_stream(FILE *stream, const void *bytes, size_t size, bool to_disk) {
    bool written = fwrite(bytes, 1, size, stream) == size && !fflush(stream) && (!to_disk || system_flush(stream));
    int cause = errno;
    bool closed = !fclose(stream);
    if (!written) errno = cause;
    return written && closed;
}

// Leaves the cause in errno.
static bool write_beside(const char *path, char *temporary, size_t capacity, const void *bytes, size_t size) {
    FILE *stream = NULL;
    for (int attempt = 0; !stream; attempt++) {
        (void)snprintf(temporary, capacity, "%s.%d.part", path, attempt);
        stream = system_open(temporary, "wbx");
        if (!stream && (errno != EEXIST || attempt == MAX_TEMPORARY_NAMES)) return false;
    }
    system_copy_permissions(path, stream);
    if (write_stream(stream, bytes, size, true) && system_rename(temporary, path)) return true;
    int cause = errno;
    system_remove(temporary);
    errno = cause;
    return false;
}

bool file_replace(const char *path, const void *bytes, size_t size, thud_error *error) {
    FileInfo info;
    if (system_stat(path, &info) && !info.plain) {
        // A device or a pipe must be written to, never replaced.
        FILE *stream = system_open(path, "wb");
        return (stream && write_stream(stream, bytes, size, false)) || fail_errno(error, path, "write");
    }
    char *linked = system_follow_links(path);
    const char *target = linked ? linked : path;
    size_t capacity = strlen(target) + sizeof ".1000.part";
    char *temporary = malloc(capacity);
    bool replaced = temporary
                        ? write_beside(target, temporary, capacity, bytes, size) || fail_errno(error, path, "write")
                        : file_fail_memory(error, path);
    free(temporary);
    free(linked);
    return replaced;
}

char *path_beside(Arena *arena, const char *file, const char *relative) {
    bool absolute = relative[0] == '/' || relative[0] == '\\' || (relative[0] && relative[1] == ':');
    size_t folder = absolute ? 0 : strlen(file), length = strlen(relative);
    while (folder && !strchr(SYSTEM_SLASHES, file[folder - 1])) folder--;
    char *path = arena_allocate(arena, folder + length + 1, 1);
    if (!path) return NULL;
    for (size_t i = 0; i < folder; i++) path[i] = file[i];
    for (size_t i = 0; i < length; i++) path[folder + i] = (char)(relative[i] == '\\' ? '/' : relative[i]);
    return path;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    if (!dot || strlen(dot) != strlen(extension)) return false;
    for (size_t i = 1; dot[i]; i++)
        if ((dot[i] >= 'A' ? dot[i] | 0x20 : dot[i]) != extension[i]) return false;
    return true;
}
