// Pictures saved to a file, with no display.
#ifndef WINDOW_PHOTO_H
#define WINDOW_PHOTO_H

#include "window/options.h"

// Saves a PNG of the options' size: drawn by OpenGL where EGL offers it without a display, and otherwise traced with
// Thud's rays. On failure it prints why.
bool photo_save(const Picture *picture, const WindowOptions *options, const char *path);

#endif
