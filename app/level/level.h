// A world read from a scene or a model, with how each of its bodies looks.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "render/materials.h"

#include <thud/io.h>

typedef struct LevelSource {
    const char *path; // A scene (.json), a model, or the name of a built-in scene.
    thud_model_def model;
    thud_world_def world;
} LevelSource;

typedef struct Thing {
    thud_body body;
    const char *name;                // Or NULL.
    const thud_property *properties; // Or NULL.
    uint32_t colour;
    Material material;
} Thing;

typedef struct Level {
    LevelSource source;
    thud_world *world;
    thud_scene *scene; // NULL for a model.
    thud_model *model; // NULL for a scene.
    Thing *things;     // An stb_ds array.
    thud_aabb extent;  // Of all but endless planes, as it was loaded.
    bool built_in;
} Level;

LevelSource level_source(const char *path);
// On failure there is nothing to free.
bool level_load(Level *level, LevelSource source, thud_error *error);
void level_free(Level *level);

// The files that it was read from; NULL past the last.
const char *level_file(const Level *level, size_t index);
// Writes advice and gives true if the level is a model of an unlikely size, or seems to lie on its side.
bool level_size_warning(const Level *level, char *warning, size_t capacity);

// In any case. `wanted` is in lower case, with its dot.
bool has_extension(const char *path, const char *wanted);
// The box round a body as it stands.
thud_aabb body_bounds(const thud_world *world, thud_body body);

#endif
