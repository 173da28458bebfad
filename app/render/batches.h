// Solids sorted by shape, so that all of one shape are a single draw call. Thud supplies the triangles.
#ifndef RENDER_BATCHES_H
#define RENDER_BATCHES_H

#include "render/picture.h"

typedef struct Batch Batch;

typedef struct Batches {
    Batch *by_shape; // An stb_ds hash map.
} Batches;

// Sends the picture's solids to the graphics card, and forgets the shapes that it has stopped showing.
void batches_fill(Batches *batches, const Picture *picture);
// Draws them with the current program, which takes the inputs of shaders/solid.glsl.
void batches_draw(const Batches *batches);
void batches_free(Batches *batches);

#endif
