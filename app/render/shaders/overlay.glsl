// Glyphs, panels and diamonds, each drawn from its distance to an outline.
PASS vec2 offset; // From the middle, in the overlay's units.
flat PASS vec2 half_size;
flat PASS vec4 style; // Cell, roundness, blur, opacity.
flat PASS vec3 colour;

#ifdef VERTEX
layout(location = 0) in vec4 area;
layout(location = 1) in vec4 quad_style;
layout(location = 2) in uint packed_colour;

void main() {
    half_size = area.zw / 2.0;
    style = quad_style;
    colour = unpack_colour(packed_colour);
    // A shape needs room for its soft edge; a glyph's cell has some already.
    offset = (quad_corner(gl_VertexID) * 2.0 - 1.0) * (half_size + (style.x < 0.0 ? 2.0 : 0.0));
    vec2 at = (area.xy + half_size + offset) / overlay_size * 2.0 - 1.0;
    gl_Position = vec4(at.x, -at.y, 0.0, 1.0);
}
#else
uniform sampler2D font;
out vec4 result;

// As in font.h.
const vec2 CELLS = vec2(16.0, 6.0);
const float CELL_WIDTH = 22.0, RANGE = 4.0;

void main() {
    float pixel = abs(dFdx(offset.x)), outside;
    if (style.x >= 0.0) {
        float row = floor((style.x + 0.5) / CELLS.x);
        vec2 at = (vec2(style.x - row * CELLS.x, row) + offset / half_size * 0.5 + 0.5) / CELLS;
        outside = textureLod(font, at, 0.0).r * RANGE - style.y;
        pixel *= CELL_WIDTH / (2.0 * half_size.x);
    } else if (style.x == -1.0) {
        vec2 past = abs(offset) - half_size + style.y;
        outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - style.y;
    } else {
        outside = (dot(abs(offset), 1.0 / half_size) - 1.0) / length(1.0 / half_size);
    }
    result = vec4(colour, 1.0) * style.w * clamp(0.5 - outside / min(max(pixel, style.z), RANGE), 0.0, 1.0);
}
#endif
