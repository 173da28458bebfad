// A scratch folder for a test program, and scenes written in place.
#ifndef IO_FILES_H
#define IO_FILES_H

#include "support/check.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <thud/io.h>
#include <unistd.h>

// Lets JSON be written without escapes.
#define JSON(...) #__VA_ARGS__

static inline int enter_scratch_folder(void **state) {
    static char folder[4096];
    const char *root = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/thud-test-XXXXXX", root ? root : "/tmp");
    *state = folder;
    return !mkdtemp(folder) || chdir(folder);
}

static inline int leave_scratch_folder(void **state) {
    DIR *folder = opendir(*state);
    if (!folder) return 1;
    for (const struct dirent *entry; (entry = readdir(folder));) (void)remove(entry->d_name);
    closedir(folder);
    return chdir("/") || rmdir(*state);
}

static inline const char *write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

static inline const char *write_text(const char *path, const char *text) {
    return write_bytes(path, text, strlen(text));
}

// Gives the size, and ends the bytes with a zero.
static inline size_t read_bytes(const char *path, char *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, capacity - 1, file);
    assert_true(size < capacity - 1);
    assert_int_equal(fclose(file), 0);
    bytes[size] = 0;
    return size;
}

static inline thud_scene *open_scene_file(const char *path) {
    thud_error error;
    thud_scene *scene = thud_scene_load(path, NULL, &error);
    if (!scene) fail_msg("%s", error.message);
    return scene;
}

static inline thud_scene *open_scene(const char *text) { return open_scene_file(write_text("scene.json", text)); }

static inline thud_error scene_error(const char *text) {
    thud_error error = {0};
    thud_scene *scene = thud_scene_parse(text, strlen(text), "scene.json", NULL, &error);
    if (scene) fail_msg("this was accepted: %s", text);
    return error;
}

static inline thud_model *open_model(const char *path, const thud_model_def *def) {
    thud_error error;
    thud_model *model = thud_model_load(path, def, &error);
    if (!model) fail_msg("%s", error.message);
    return model;
}

static inline thud_error model_error(const char *path) {
    thud_error error = {0};
    if (thud_model_load(path, NULL, &error)) fail_msg("this was accepted: %s", path ? path : "NULL");
    return error;
}

// What a ray straight down from y = 50 meets.
static inline thud_hit model_hit_below(const thud_model *model, const thud_node *without, float x, float z) {
    thud_shape shape = thud_model_shape(model, &without, without != NULL, NULL, NULL);
    assert_int_equal(shape.kind, THUD_SHAPE_MESH);
    thud_hit hit = {.triangle = -1};
    thud_shape_cast_ray(shape, thud_transform_at(thud_xyz(0, 0, 0)), (thud_ray){{x, 50, z}, {0, -1, 0}, 100}, &hit,
                        NULL);
    thud_shape_release(&shape);
    return hit;
}

#endif
