#include "render/overlay.h"

#include "render/font.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>

void overlay_begin(Overlay *overlay, int pixels_wide, int pixels_high) {
    float pixels_a_unit = fminf((float)pixels_wide / 1000, (float)pixels_high / 720);
    overlay->width = (float)pixels_wide / pixels_a_unit;
    overlay->height = (float)pixels_high / pixels_a_unit;
    list_clear(overlay->quads);
}

void overlay_panel(Overlay *overlay, Area area, float radius, uint32_t colour, float opacity) {
    Quad quad = {area, QUAD_PANEL, radius, 0, opacity, colour};
    arrput(overlay->quads, quad);
}

void overlay_diamond(Overlay *overlay, float x, float y, float height, uint32_t colour, float opacity) {
    Quad quad = {{x - height * 0.38f, y - height / 2, height * 0.76f, height}, QUAD_DIAMOND, 0, 0, opacity, colour};
    arrput(overlay->quads, quad);
}

// In font units, between the middles of neighbouring strokes.
static float letter_gap(TextStyle style) { return style.bold ? 4.7f : 3.9f; }

float overlay_text_width(TextStyle style, const char *text) {
    float units = 0;
    for (; *text; text++) units += font_width(*text) + letter_gap(style);
    return units * style.size / FONT_CAP_HEIGHT;
}

static void put_glyphs(Overlay *overlay, float x, float y, TextStyle style, Quad look, const char *text) {
    float unit = style.size / FONT_CAP_HEIGHT;
    for (; *text; text++) {
        look.cell = (float)font_cell(*text);
        look.area = (Area){x + (letter_gap(style) / 2 + FONT_CELL_LEFT) * unit,
                           y + style.size / 2 - FONT_CELL_TOP * unit, FONT_CELL_WIDTH * unit, FONT_CELL_HEIGHT * unit};
        if (*text != ' ') arrput(overlay->quads, look);
        x += (font_width(*text) + letter_gap(style)) * unit;
    }
}

float overlay_text(Overlay *overlay, float x, float y, TextStyle style, const char *text) {
    float width = overlay_text_width(style, text), opacity = 1 - style.fade;
    float stroke = style.bold ? 1.45f : 1.0f;
    x -= width * (float)style.align / 2;
    Quad shadow = {.round = stroke + 0.3f, .blur = 2, .opacity = 0.45f * opacity, .colour = INK_NAVY};
    if (style.shadow) put_glyphs(overlay, x, y + style.size / 16, style, shadow, text);
    put_glyphs(overlay, x, y, style, (Quad){.round = stroke, .opacity = opacity, .colour = style.colour}, text);
    return width;
}

float overlay_key(Overlay *overlay, float x, float y, float size, const char *name) {
    TextStyle style = {.size = size * 0.85f, .colour = INK_NAVY, .align = ALIGN_CENTRE, .bold = true};
    float width = fmaxf(overlay_text_width(style, name) + size, 2 * size);
    overlay_panel(overlay, (Area){x, y - size, width, 2 * size}, size * 0.4f, INK_WHITE, 0.92f);
    overlay_text(overlay, x + width / 2, y, style, name);
    return width;
}

// Copies as much of `text` as fits in `width`, up to a space if it can, and gives the rest.
static const char *take_line(const char *text, TextStyle style, float width, char *line, size_t capacity) {
    size_t length = 0, last_space = 0;
    line[0] = 0;
    while (text[length] && length + 1 < capacity && overlay_text_width(style, line) < width) {
        if (text[length] == ' ') last_space = length;
        line[length] = text[length];
        line[++length] = 0;
    }
    if (!text[length] || !last_space) return text + length;
    line[last_space] = 0;
    return text + last_space + 1;
}

float overlay_banner(Overlay *overlay, float top, uint32_t colour, float opacity, const char *text) {
    enum { MAX_LINES = 8 };
    const float leading = 27, margin = 11;
    TextStyle style = {.size = 14, .colour = INK_WHITE, .align = ALIGN_CENTRE, .fade = 1 - opacity};
    char lines[MAX_LINES][160];
    int count = 0;
    float width = 0;
    for (; *text && count < MAX_LINES; count++) {
        text = take_line(text, style, 880, lines[count], sizeof lines[count]);
        width = fmaxf(width, overlay_text_width(style, lines[count]) + 4 * margin);
    }
    Area area = {(overlay->width - width) / 2, top, width, (float)count * leading + 2 * margin};
    overlay_panel(overlay, area, 16, colour, 0.78f * opacity);
    for (int i = 0; i < count; i++)
        overlay_text(overlay, overlay->width / 2, top + margin + ((float)i + 0.5f) * leading, style, lines[i]);
    return top + area.height + margin;
}

bool area_holds(Area area, float x, float y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
