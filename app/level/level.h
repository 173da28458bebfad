// A world read from a scene or a model, with how each of its bodies looks.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "command/options.h"
#include "level/visuals.h"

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
    Visual *visuals; // An stb_ds array: drawn in place of its shape, unless it is empty.
    bool hidden;     // A model's collider that has nothing to draw.
    bool trigger;    // A model's sensor, which its designer wants to see.
} Actor;

typedef struct Level {
    LevelSource source;
    thud_world *world;
    thud_scene *scene;
    Textures textures;
    Visual *backdrop; // An stb_ds array of what is drawn but has no body.
    Actor *actors;    // An stb_ds array.
    thud_aabb extent; // Of all but endless planes, as it was loaded.
    bool built_in, is_model;
} Level;

LevelSource level_source(const Options *options, const char *default_path);
// On failure there is nothing to free.
bool level_load(Level *level, LevelSource source, thud_error *error);
void level_free(Level *level);

// The files that it was read from; NULL past the last.
const char *level_file(const Level *level, size_t index);
// Prints all that is amiss with the level, and writes what matters most for the screen; empty if all is well.
void level_report(const Level *level, char *warning, size_t capacity);

// A body's bounding box in the world.
thud_aabb body_bounds(const thud_world *world, thud_body body);
// Half the diagonal of its bounding box, along its own axes.
float body_radius(const thud_world *world, thud_body body);

#endif
