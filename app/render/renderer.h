// Draws pictures with OpenGL 3.3: sun and shadow map, ambient occlusion, sky, fog and multisampling.
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/picture.h"
#include "render/quality.h"

typedef struct Renderer Renderer;

// Needs a current OpenGL context, until it is destroyed. On failure it prints why and gives NULL.
Renderer *renderer_create(Quality quality);
void renderer_destroy(Renderer *renderer);

// Draws into the window.
void renderer_draw(Renderer *renderer, const Picture *picture, int width, int height);
// Draws into memory instead: four bytes a pixel, from the top row down.
void renderer_capture(Renderer *renderer, const Picture *picture, int width, int height, uint8_t *pixels);

#endif
