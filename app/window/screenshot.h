// Pictures saved to a file, with no display.
#ifndef WINDOW_SCREENSHOT_H
#define WINDOW_SCREENSHOT_H

#include "command/options.h"
#include "render/renderer.h"

// Saves a PNG of the options' size: drawn by OpenGL where EGL offers it without a display, and otherwise traced with
// Thud's rays. On failure it prints why.
bool screenshot_save(const Picture *picture, const Options *options, const char *path);
// Four bytes a pixel, from the top row down. False where there is no surfaceless EGL.
bool draw_with_egl(const Picture *picture, const Options *options, uint8_t *pixels);

#endif
