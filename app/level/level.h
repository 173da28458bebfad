// A world read from a scene or a model, with how each of its bodies looks.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "command/options.h"
#include "render/materials.h"

#include <thud/io.h>

typedef struct LevelSource {
    const char *path; // A scene (.json), a model, or the name of a built-in scene.
    thud_model_def model;
    thud_world_def world;
} LevelSource;

typedef struct Actor {
    thud_body body;
    const char *name;                // Or NULL.
    const thud_property *properties; // Or NULL.
    uint32_t colour;
    Material material;
} Actor;

typedef struct Level {
    LevelSource source;
    thud_world *world;
    thud_scene *scene; // NULL for a model.
    thud_model *model; // NULL for a scene.
    Actor *actors;     // An stb_ds array.
    thud_aabb extent;  // Of all but endless planes, as it was loaded.
    bool built_in;
} Level;

LevelSource level_source(const Options *options, const char *default_path);
// On failure there is nothing to free.
bool level_load(Level *level, LevelSource source, thud_error *error);
void level_free(Level *level);

// The files that it was read from; NULL past the last.
const char *level_file(const Level *level, size_t index);
// Writes advice and gives true if the level is a model of an unlikely size, or seems to lie on its side.
bool level_size_warning(const Level *level, char *warning, size_t capacity);

// A body's bounding box in the world.
thud_aabb body_bounds(const thud_world *world, thud_body body);

#endif
