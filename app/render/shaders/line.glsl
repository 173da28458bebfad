// Debug lines, as thin quads: OpenGL's own are one pixel wide, which is lost on a dense screen.
flat PASS vec3 colour;

#ifdef VERTEX
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in uint packed_colour;

const float WIDTH = 1.7; // In the overlay's units.

void main() {
    vec2 corner = quad_corner(gl_VertexID);
    // A little towards the eye, so that an edge wins against its own faces.
    vec3 from_eye = (mix(from, to, corner.x) - eye) * 0.993;
    vec3 across = normalize(cross(to - from, from - eye) + 1e-12);
    float unit = 2.0 * half_height * dot(from_eye, eye_front) / overlay_size.y;
    gl_Position = to_screen * vec4(from_eye + across * (corner.y - 0.5) * WIDTH * unit, 1.0);
    colour = unpack_colour(packed_colour);
}
#else
uniform float opacity;
out vec4 result;

void main() { result = vec4(colour, 1.0) * opacity; }
#endif
