// Surfaces, painted by code at start-up. Each is a tile of light and shade, which a solid's own colour tints.
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include <stdbool.h>
#include <stdint.h>

// shaders/common.glsl knows some by number.
typedef enum Material {
    MATERIAL_PLAIN,
    MATERIAL_GRID,
    MATERIAL_STONE,
    MATERIAL_PAVING,
    MATERIAL_GRASS,
    MATERIAL_WOOD,
    MATERIAL_METAL,
    MATERIAL_CRATE,   // One tile on each face, whatever its size.
    MATERIAL_STRIPES, // Wound round the y axis, as on a beach ball.
    MATERIAL_GEM,
    MATERIAL_CLOUD, // Noise for the sky.
    MATERIAL_WATER, // Ripples that drift.
    MATERIAL_ICE,
    MATERIAL_COUNT
} Material;

#define MATERIAL_TEXELS 512 // Along each side of a tile.

typedef struct MaterialInfo {
    const char *name; // As scene files give it.
    float metres;     // That one tile spans.
    float gloss;      // 0 to 1.
} MaterialInfo;

MaterialInfo material_info(Material material);
// False if no material has this name.
bool material_named(const char *name, Material *material);
// Fills a tile with four bytes a texel: half the brightness, the slope along u and v, and how much white is mixed in.
void material_paint(Material material, uint8_t *texels);

#endif
