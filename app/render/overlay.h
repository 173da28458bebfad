// Text and panels over the picture. Places are in units that grow with the window, from its top left, so one layout
// suits every size and density: the overlay is always at least 1000 by 720 units.
#ifndef RENDER_OVERLAY_H
#define RENDER_OVERLAY_H

#include <stdbool.h>
#include <stdint.h>

#define INK_WHITE 0xffffffU
#define INK_PALE 0xc9d6e6U
#define INK_GOLD 0xffc93cU
#define INK_NAVY 0x121c30U
#define INK_RED 0xb3261eU

typedef struct Area {
    float x, y, width, height;
} Area;

typedef struct Quad {
    Area area;
    float cell;  // Of the font; or one of the two values below.
    float round; // A panel's corner radius, or half a stroke's width in font units.
    float blur;  // In the same units.
    float opacity;
    uint32_t colour;
} Quad;

#define QUAD_PANEL (-1.0f)
#define QUAD_DIAMOND (-2.0f)

typedef struct Overlay {
    float width, height;
    Quad *quads; // An stb_ds array.
} Overlay;

typedef enum Align { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct TextStyle {
    float size; // The height of a capital.
    uint32_t colour;
    Align align;
    float fade; // 0 is solid, 1 gone.
    bool bold;
    bool shadow; // For text with no panel behind it.
} TextStyle;

void overlay_begin(Overlay *overlay, int pixels_wide, int pixels_high);
void overlay_panel(Overlay *overlay, Area area, float radius, uint32_t colour, float opacity);
void overlay_diamond(Overlay *overlay, float x, float y, float height, uint32_t colour, float opacity);
// Draws one line with its capitals centred on y, and gives its width.
float overlay_text(Overlay *overlay, float x, float y, TextStyle style, const char *text);
float overlay_text_width(TextStyle style, const char *text);
// A key's name on a key cap, from x rightwards. Gives its width.
float overlay_key(Overlay *overlay, float x, float y, float size, const char *name);
// A message on a centred panel, broken into lines that fit. Gives the y below it.
float overlay_banner(Overlay *overlay, float top, uint32_t colour, float opacity, const char *text);

bool area_holds(Area area, float x, float y);

#endif
