#include "render/font.h"

#include "window/numbers.h"

#include <stdlib.h>
#include <string.h>

// Strokes are paths: "M x y" lifts the pen to a point, "L x y" draws to one, and "A x y rx ry from to" draws along an
// ellipse between two angles in degrees. "O" is "A" with the pen lifted to its start. Small letters are 10 high.
static const struct {
    float width;
    const char *strokes;
} glyphs[] = {
    {2, ""},
    {0, "M0 14L0 4.5M0 0L0 .3"},
    {3.5f, "M0 14L0 10.5M3.5 14L3.5 10.5"},
    {10, "M2 0L4 14M6 0L8 14M0 4.5L9.4 4.5M.6 9.5L10 9.5"},
    {8, "O4 10 3.6 3 30 270A4 4 4 3 90 -150M4 15L4 -1"},
    {12, "O2.3 11.3 2.3 2.7 0 360O9.7 2.7 2.3 2.7 0 360M1.5 0L10.5 14"},
    {11, "M10.5 0A4.5 11.2 2.8 2.8 215 -45A4 3.7 4 3.7 125 320L10.5 6"},
    {0, "M0 14L0 10.5"},
    {3, "O7 6 7 10 125 235"},
    {3, "O-4 6 7 10 55 -55"},
    {6, "M3 14L3 7M0 12.3L6 8.7M0 8.7L6 12.3"},
    {8, "M0 6L8 6M4 2L4 10"},
    {1, "M1 .5L0 -2.5"},
    {5, "M0 5.5L5 5.5"},
    {0, "M0 0L0 .3"},
    {6, "M0 -1L6 15"},
    {8, "O4 9.6 4 4.4 0 180A4 4.4 4 4.4 180 360L8 9.6"},
    {8, "M1 11L4.8 14L4.8 0"},
    {8, "O4 10.2 3.8 3.8 165 -35L0 0L8 0"},
    {8, "O3.9 10.7 3.5 3.3 155 -90A3.9 3.7 4.1 3.7 90 -155"},
    {8, "M6.3 0L6.3 14L-.3 3.8L8.5 3.8"},
    {8, "M7.3 14L1.5 14A3.7 4.4 4.3 4.4 130 -145"},
    {8, "O4 4.2 4 4.2 0 360M5.5 14L.55 6.3"},
    {8, "M0 14L8 14L2.5 0"},
    {8, "O4 10.8 3.3 3.2 0 360O4 3.8 4 3.8 0 360"},
    {8, "O4 9.8 4 4.2 0 360M2.5 0L7.45 7.7"},
    {0, "M0 1L0 1.3M0 8.7L0 9"},
    {1, "M1 .5L0 -2.5M1 8.7L1 9"},
    {6, "M6 11L0 6.5L6 2"},
    {8, "M0 4L8 4M0 8.5L8 8.5"},
    {6, "M0 11L6 6.5L0 2"},
    {7, "O3.5 10.6 3.5 3.4 165 -60L3.5 6L3.5 4.3M3.5 0L3.5 .3"},
    {14, "O6.8 6 2.7 3 0 360M9.5 9A11.7 5 2.2 2.2 180 360A7 6 7 7.3 0 295"},
    {11, "M0 0L5.5 14L11 0M1.8 4L9.2 4"},
    {9, "M0 7.5A4.8 10.75 3.3 3.25 -90 90L0 14L0 0A5.2 3.75 3.8 3.75 -90 90L0 7.5"},
    {11, "O6.6 7 6.6 7 48 312"},
    {10.5f, "M0 0L0 14A4 7 6.5 7 90 -90L0 0"},
    {8, "M8 14L0 14L0 0L8 0M0 7.2L7 7.2"},
    {7.5f, "M7.5 14L0 14L0 0M0 7L6.5 7"},
    {12.5f, "O6.5 7 6.5 7 50 335L12.5 6.5L7.5 6.5"},
    {10, "M0 0L0 14M10 0L10 14M0 7.2L10 7.2"},
    {0, "M0 0L0 14"},
    {6.5f, "M6.5 14A3.2 3.5 3.3 3.5 0 -165"},
    {9, "M0 0L0 14M8.5 14L0 5.5M3.2 8.4L9 0"},
    {7, "M0 14L0 0L7.3 0"},
    {13, "M0 0L0 14L6.5 3L13 14L13 0"},
    {10, "M0 0L0 14L10 0L10 14"},
    {13, "O6.5 7 6.5 7 0 360"},
    {8.5f, "M0 0L0 14A4.6 9.9 4.1 4.1 90 -90L0 5.8"},
    {13, "O6.5 7 6.5 7 0 360M8 4L13 -.5"},
    {9, "M0 0L0 14A4.7 10.1 3.9 3.9 90 -90L0 6.2M4.7 6.2L9 0"},
    {8.5f, "O4.3 10.6 3.9 3.4 30 255A4.2 3.6 4.3 3.6 75 -155"},
    {10, "M0 14L10 14M5 14L5 0"},
    {10, "M0 14A5 5 5 5 180 360L10 14"},
    {11, "M0 14L5.5 0L11 14"},
    {15, "M0 14L3.7 0L7.5 12.5L11.3 0L15 14"},
    {10, "M0 0L10 14M0 14L10 0"},
    {10, "M0 14L5 6.3L10 14M5 6.3L5 0"},
    {9, "M.3 14L9 14L0 0L9 0"},
    {3, "M3 15L0 15L0 -2L3 -2"},
    {6, "M0 15L6 -1"},
    {3, "M0 15L3 15L3 -2L0 -2"},
    {7, "M0 9L3.5 14L7 9"},
    {8, "M0 -2L8 -2"},
    {2, "M0 14.5L2 12"},
    {8.6f, "O4.3 5 4.3 5 0 360M8.6 10L8.6 0"},
    {8.6f, "O4.3 5 4.3 5 0 360M0 14.5L0 0"},
    {7.5f, "O4.6 5 4.6 5 50 310"},
    {8.6f, "O4.3 5 4.3 5 0 360M8.6 14.5L8.6 0"},
    {8.6f, "M0 5.2A4.4 5 4.4 5 2 318"},
    {5, "M1.7 0A4.5 11.7 2.8 2.8 180 70M-.3 9.8L5 9.8"},
    {8.6f, "O4.3 5.2 4.3 4.8 0 360M8.6 10A4.4 -.3 4.2 4 0 -145"},
    {8, "M0 14.5L0 0O4 6 4 4 180 0L8 0"},
    {0, "M0 0L0 10M0 14L0 14.2"},
    {1.5f, "M1.5 10A-1 -1.8 2.5 2.5 0 -90M1.5 14L1.5 14.2"},
    {7, "M0 14.5L0 0M6.5 10L0 4M2.6 6.2L7 0"},
    {0, "M0 0L0 14.5"},
    {13, "M0 10L0 0O3.25 6.7 3.25 3.3 180 0L6.5 0O9.75 6.7 3.25 3.3 180 0L13 0"},
    {8, "M0 10L0 0O4 6 4 4 180 0L8 0"},
    {9.2f, "O4.6 5 4.6 5 0 360"},
    {8.6f, "O4.3 5 4.3 5 0 360M0 10L0 -4.3"},
    {8.6f, "O4.3 5 4.3 5 0 360M8.6 10L8.6 -4.3"},
    {4.6f, "M0 10L0 0O4.2 5.6 4.2 4.4 180 80"},
    {6.6f, "O3.3 7.5 3.1 2.5 30 255A3.3 2.55 3.3 2.55 75 -155"},
    {5, "M1.6 13A4.2 2.6 2.6 2.6 180 290M-.4 9.8L5 9.8"},
    {8, "M0 10A4 4 4 4 180 360M8 10L8 0"},
    {8, "M0 10L4 0L8 10"},
    {12.6f, "M0 10L3.1 0L6.3 9L9.5 0L12.6 10"},
    {7.5f, "M0 0L7.5 10M0 10L7.5 0"},
    {8, "M0 10L4.1 .2M8 10L2.3 -4.3"},
    {7, "M.2 10L7 10L0 0L7 0"},
    {4, "M4 15L2 14L2 8L0 6.5L2 5L2 -1L4 -2"},
    {0, "M0 15L0 -3"},
    {4, "M0 15L2 14L2 8L4 6.5L2 5L2 -1L0 -2"},
    {8, "O2 6 2 1.5 180 0A6 6 2 1.5 180 360"},
};

enum { CELL_WIDTH = FONT_CELL_WIDTH * FONT_TEXELS, CELL_HEIGHT = FONT_CELL_HEIGHT * FONT_TEXELS };

typedef struct Pen {
    uint8_t *cell;
    float x, y; // In texels from the cell's top left.
} Pen;

int font_cell(char character) { return (character >= ' ' && character <= '~' ? character : '?') - ' '; }

float font_width(char character) { return glyphs[font_cell(character)].width; }

static void stroke(const Pen *from, const Pen *to) {
    const float range = FONT_RANGE * FONT_TEXELS;
    float dx = to->x - from->x, dy = to->y - from->y;
    int left = (int)fmaxf(fminf(from->x, to->x) - range, 0), top = (int)fmaxf(fminf(from->y, to->y) - range, 0);
    int right = (int)fminf(fmaxf(from->x, to->x) + range, CELL_WIDTH - 1);
    int bottom = (int)fminf(fmaxf(from->y, to->y) + range, CELL_HEIGHT - 1);
    for (int row = top; row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            float x = (float)column + 0.5f - from->x, y = (float)row + 0.5f - from->y;
            float along = clamp((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6f), 0, 1);
            float distance = hypotf(x - along * dx, y - along * dy) / range * 255;
            uint8_t *texel = &from->cell[row * FONT_ATLAS_WIDTH + column];
            if (distance < (float)*texel) *texel = (uint8_t)distance;
        }
    }
}

static void pen_move(Pen *pen, float x, float y, bool down) {
    Pen next = {pen->cell, (x - FONT_CELL_LEFT) * FONT_TEXELS, (FONT_CELL_TOP - y) * FONT_TEXELS};
    if (down) stroke(pen, &next);
    *pen = next;
}

static void trace_strokes(Pen pen, const char *strokes) {
    const int arc_pieces = 28;
    while (*strokes) {
        char verb = *strokes++;
        bool arc = verb == 'A' || verb == 'O';
        float n[6];
        for (int i = 0; i < (arc ? 6 : 2); i++) {
            char *end;
            n[i] = strtof(strokes, &end);
            strokes = end;
        }
        if (!arc) pen_move(&pen, n[0], n[1], verb == 'L');
        for (int i = 0; arc && i <= arc_pieces; i++) {
            float angle = lerp(n[4], n[5], (float)i / (float)arc_pieces) * THUD_DEGREE;
            pen_move(&pen, n[0] + n[2] * cosf(angle), n[1] + n[3] * sinf(angle), i > 0 || verb == 'A');
        }
    }
}

void font_paint(uint8_t *atlas) {
    memset(atlas, 255, (size_t)FONT_ATLAS_WIDTH * FONT_ATLAS_HEIGHT);
    for (int cell = 0; cell <= font_cell('~'); cell++) {
        int offset = cell / FONT_COLUMNS * CELL_HEIGHT * FONT_ATLAS_WIDTH + cell % FONT_COLUMNS * CELL_WIDTH;
        trace_strokes((Pen){.cell = atlas + offset}, glyphs[cell].strokes);
    }
}
