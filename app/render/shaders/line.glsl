// Debug lines.
flat PASS vec3 colour;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in uint packed_colour;

void main() {
    colour = unpack_colour(packed_colour);
    // A little towards the eye, so that an edge wins against its own faces.
    gl_Position = to_screen * vec4((position - eye) * 0.995, 1.0);
}
#else
uniform float opacity;
out vec4 result;

void main() { result = vec4(colour, 1.0) * opacity; }
#endif
