#include "command/open.h"

#include "command/options.h"

#include <string.h>

bool is_scene_file(const char *path) { return has_extension(path, ".json"); }

thud_scene *open_scene(const char *path, const char *text, const thud_model_def *model, const thud_world_def *world,
                       thud_error *error) {
    if (!text && !is_scene_file(path)) return thud_scene_load_model(path, model, world, error);
    if (model->scale != 1 || model->up != THUD_UP_AUTO) {
        *error = (thud_error){THUD_ERROR_ARGUMENT, "--scale and --up are for a model. In a scene, give them with its "
                                                   "file: {\"file\": \"level.obj\", \"scale\": 0.01, \"up\": \"z\"}"};
        return NULL;
    }
    return text ? thud_scene_parse(text, strlen(text), path, world, error) : thud_scene_load(path, world, error);
}
