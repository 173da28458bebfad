// The images of a level's materials, each decoded once.
#ifndef LEVEL_TEXTURES_H
#define LEVEL_TEXTURES_H

#include "render/mesh.h"

typedef struct TextureEntry TextureEntry;

// All zero is empty.
typedef struct Textures {
    TextureEntry *entries; // An stb_ds hash map, by path or address.
    size_t failures;
    char first_failure[200]; // The image's name, and the cause.
} Textures;

// NULL if the material has no image, or it can't be read.
const Texture *textures_get(Textures *textures, const thud_appearance *appearance);
void textures_free(Textures *textures);

#endif
