// What the artist drew for a body, which may differ from what collides.
#ifndef LEVEL_VISUALS_H
#define LEVEL_VISUALS_H

#include "level/textures.h"
#include "render/materials.h"

#define WATER_COLOUR 0x1f8fc4U
#define WATER_OPACITY 0.55f
#define TRIGGER_COLOUR 0xffa41fU
#define TRIGGER_OPACITY 0.2f

// The triangles of one material.
typedef struct Visual {
    Mesh mesh;
    uint32_t colour;
    Material material;
    float opacity;
} Visual;

// An stb_ds array, for an entity that has a model; or for NULL, of the scenery that has no body. `plain` gives the look
// of triangles that have no material, and of all of them if `textures` is NULL.
Visual *visuals_create(const thud_scene *scene, const thud_entity *entity, Visual plain, Textures *textures);
void visuals_free(Visual *visuals);

#endif
