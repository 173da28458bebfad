// Any bytes are a scene that plays, or are refused with a message that is safe to print.
#include <stdlib.h>
#include <string.h>
#include <thud/io.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The fuzzer's paths are not meant to be opened. Relative ones lead into a folder that is not there, and this finds the
// others, in UTF-16 too.
static bool may_hold_absolute_path(const uint8_t *data, size_t size) {
    uint8_t before = 0;
    for (size_t i = 0; i < size; i++) {
        if (before == '"' && (data[i] == '/' || data[i] == '\\')) return true;
        if (data[i]) before = data[i];
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_hold_absolute_path(data, size)) return -1;
    thud_error error = {0};
    thud_scene *scene = thud_scene_parse(size ? data : (const uint8_t *)"", size, "no such folder/scene", NULL, &error);
    if (!scene) {
        char shown[sizeof error.message];
        if (error.code == THUD_OK || strcmp(thud_printable(error.message, shown, sizeof shown), error.message) != 0)
            abort();
        return 0;
    }
    for (int i = 0; i < 3; i++)
        if (thud_world_step(thud_scene_world(scene)) != THUD_OK) abort();

    // Whatever a scene can lead to, a save of it must load.
    thud_world *world = thud_scene_world(scene);
    size_t save_size = thud_world_save_size(world);
    void *save = malloc(save_size);
    uint64_t hash = thud_world_hash(world);
    if (thud_world_save(world, save, save_size) != THUD_OK || thud_world_load(world, save, save_size) != THUD_OK ||
        thud_world_hash(world) != hash)
        abort();
    free(save);
    thud_scene_destroy(scene);
    return 0;
}
