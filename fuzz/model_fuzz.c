// Any bytes are a model whose level can be made and drawn, or are refused with a message that is safe to print. The
// first byte chooses the format.
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thud/io.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) abort();
}

static bool holds(const uint8_t *data, size_t size, const char *text) {
    for (size_t i = 0; i + strlen(text) <= size; i++)
        if (!memcmp(data + i, text, strlen(text))) return true;
    return false;
}

// The fuzzer's paths are not meant to be opened, and Draco is Assimp's to decode. Escapes and UTF-16 could hide either.
static bool may_reach_outside(const uint8_t *data, size_t size) {
    static const char *const SIGNS[] = {"mtllib", "draco", "\\u", "\xFF\xFE", "\xFE\xFF"};
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (holds(data, size, SIGNS[i])) return true;
    for (size_t i = 0; i + 5 <= size; i++)
        if (!memcmp(data + i, "\"uri\"", 5) && (size - i < 13 || memcmp(data + i + 5, ": \"data:", 8) != 0))
            return true;
    return false;
}

static void check_message(const thud_error *error) {
    char shown[sizeof error->message];
    require(error->code != THUD_OK && !strcmp(thud_printable(error->message, shown, sizeof shown), error->message));
}

static void check_level(const thud_model *model) {
    thud_error error = {0};
    thud_world *world = thud_world_create(NULL, NULL);
    thud_scene *scene = thud_model_instantiate(model, world, NULL, &error);
    if (!scene) check_message(&error);
    require(scene || !thud_world_bodies(world, NULL, 0));
    thud_visual_triangle triangles[8];
    for (size_t i = 0; thud_scene_entity(scene, i); i++)
        thud_scene_visuals(scene, thud_scene_entity(scene, i), triangles, 8);
    require(thud_world_step(world) == THUD_OK);
    thud_scene_destroy(scene);
    thud_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const EXTENSIONS[] = {"obj", "gltf", "fbx", "stl", "ply"};
    if (!size || (data[0] % 5 < 2 && may_reach_outside(data, size))) return -1;
    char folder[] = "/tmp/thud-fuzz-XXXXXX", path[64];
    require(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/model.%s", folder, EXTENSIONS[data[0] % 5]);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data + 1, 1, size - 1, file) == size - 1 && !fclose(file));
    thud_error error = {0};
    thud_model *model = thud_model_load(path, NULL, &error);
    require(!remove(path) && !rmdir(folder));
    if (model)
        check_level(model);
    else
        check_message(&error);
    thud_model_destroy(model);
    return 0;
}
