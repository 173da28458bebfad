// Draws a picture's solids with Thud's rays, for machines with no OpenGL at all.
#ifndef RENDER_TRACER_H
#define RENDER_TRACER_H

#include "render/picture.h"

// Four bytes a pixel, from the top row down. False if memory ran out.
bool trace_picture(const Picture *picture, int width, int height, uint8_t *pixels);

#endif
