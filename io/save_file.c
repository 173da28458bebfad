#include "base/file.h"

static bool check_save_arguments(const thud_world *world, const char *path, thud_error *error) {
    return (world && path) || file_fail(error, THUD_ERROR_ARGUMENT, NULL, "%s is NULL", world ? "path" : "world");
}

static bool forward_world_result(const thud_world *world, thud_result result, const char *path, thud_error *error) {
    thud_error cause = thud_world_error(world);
    return result == THUD_OK || file_fail(error, result, path, "%s", cause.message);
}

thud_result thud_world_save_file(const thud_world *world, const char *path, thud_error *error) {
    thud_error unwanted;
    if (!error) error = &unwanted;
    if (!check_save_arguments(world, path, error)) return error->code;
    size_t size = thud_world_save_size(world);
    if (size > THUD_MAX_FILE_SIZE) {
        file_fail(error, THUD_ERROR_LIMIT, path, "the save would pass the limit of %d bytes", THUD_MAX_FILE_SIZE);
        return error->code;
    }
    void *bytes = malloc(size);
    bool saved = bytes ? forward_world_result(world, thud_world_save(world, bytes, size), path, error) &&
                             file_replace(path, bytes, size, error)
                       : file_fail_memory(error, path);
    free(bytes);
    return saved ? THUD_OK : error->code;
}

thud_result thud_world_load_file(thud_world *world, const char *path, thud_error *error) {
    thud_error unwanted;
    if (!error) error = &unwanted;
    Bytes bytes;
    if (!check_save_arguments(world, path, error) || !file_read(path, NAMED_BY_USER, &bytes, error)) return error->code;
    bool loaded = forward_world_result(world, thud_world_load(world, bytes.data, bytes.size), path, error);
    free(bytes.data);
    return loaded ? THUD_OK : error->code;
}
