// Opens the file that a command was given.
#ifndef COMMAND_OPEN_H
#define COMMAND_OPEN_H

#include <thud/io.h>

// Any file that is not a scene is taken for a model.
bool is_scene_file(const char *path);
// A scene, or the whole level that a model describes. `text` stands in for a scene's file, unless it is NULL.
thud_scene *open_scene(const char *path, const char *text, const thud_model_def *model, const thud_world_def *world,
                       thud_error *error);

#endif
