// A rounded stroke font for printable ASCII, turned into a distance field so that it is crisp at any size.
#ifndef RENDER_FONT_H
#define RENDER_FONT_H

#include <stdint.h>

// Lengths are in font units: y runs up from the baseline, and capitals are 14 high.
#define FONT_CAP_HEIGHT 14.0f
#define FONT_CELL_LEFT (-4.0f) // Where a glyph's cell starts, from the glyph's origin.
#define FONT_CELL_TOP 19.0f
#define FONT_CELL_WIDTH 22
#define FONT_CELL_HEIGHT 28
#define FONT_TEXELS 3 // For each unit.
#define FONT_COLUMNS 16
#define FONT_ROWS 6
#define FONT_ATLAS_WIDTH (FONT_COLUMNS * FONT_CELL_WIDTH * FONT_TEXELS)
#define FONT_ATLAS_HEIGHT (FONT_ROWS * FONT_CELL_HEIGHT * FONT_TEXELS)
#define FONT_RANGE 4.0f // The distance that a texel of 255 stands for; shaders/overlay.glsl knows it too.

// The cell of a character in the atlas, counted row by row. Unknown ones get the question mark's.
int font_cell(char character);
// The width of a character's strokes.
float font_width(char character);
// Writes each texel's distance from the middle of the nearest stroke.
void font_paint(uint8_t *atlas);

#endif
