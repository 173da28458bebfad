// Puts the scene on the screen, darker in the corners, and like an old tape while time runs back.
PASS vec2 at;

#ifdef VERTEX
void main() {
    at = screen_corner(gl_VertexID);
    gl_Position = vec4(at, 0.0, 1.0);
}
#else
uniform sampler2D scene;
out vec4 result;

void main() {
    vec2 source = at * 0.5 + 0.5;
    float outward = dot(at, at), wave = 0.0;
    if (rewinding > 0.0) wave = sin(at.y * 26.0 + seconds * 30.0) * rewinding;
    vec3 colour = texture(scene, source + vec2(0.0012 * wave * outward, 0.0)).rgb;
    vec3 drained = dot(colour, vec3(0.3, 0.55, 0.15)) * vec3(0.8, 0.98, 1.22) + 0.012 * wave;
    colour = mix(colour, drained, 0.75 * rewinding);
    result = vec4(colour * (1.0 - (0.045 + 0.08 * rewinding) * outward * outward), 1.0);
}
#endif
