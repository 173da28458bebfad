// Surfaces sorted by shape or mesh, so that all instances of one are a single draw call.
#ifndef RENDER_BATCHES_H
#define RENDER_BATCHES_H

#include "render/picture.h"

typedef struct Batch Batch;
typedef struct LoadedTexture LoadedTexture;

// Which pass draws a batch. Bits, so that a pass can take several.
typedef enum Layer {
    LAYER_PLAIN = 1,    // No material from a model.
    LAYER_TEXTURED = 2, // A model's colour and texture.
    LAYER_MASKED = 4,   // Likewise, with holes.
    LAYER_BLENDED = 8
} Layer;

typedef struct Batches {
    Batch *by_key; // stb_ds hash maps.
    LoadedTexture *textures;
} Batches;

// Sends the picture's surfaces to the graphics card, and forgets what it has stopped showing.
void batches_fill(Batches *batches, const Picture *picture);
// Draws some layers with the current program, which takes the inputs of shaders/solid.glsl.
void batches_draw(const Batches *batches, unsigned layers);
void batches_free(Batches *batches);

#endif
