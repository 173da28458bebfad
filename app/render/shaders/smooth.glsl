// Cheap anti-aliasing for low quality: finds the run of an edge from the brightness round a pixel, and blurs along it.
// The idea is from Lottes, "FXAA", 2009.
#ifdef VERTEX
void main() { gl_Position = vec4(screen_corner(gl_VertexID), 0.0, 1.0); }
#else
uniform sampler2D jagged;
out vec4 result;

const float FAINTEST_EDGE = 0.04;

vec3 colour_at(vec2 offset) { return texture(jagged, (gl_FragCoord.xy + offset) / vec2(textureSize(jagged, 0))).rgb; }

float brightness_at(float x, float y) { return dot(colour_at(vec2(x, y)), vec3(0.35, 0.5, 0.15)); }

void main() {
    float rising = brightness_at(0.5, 0.5) - brightness_at(-0.5, -0.5);
    float falling = brightness_at(0.5, -0.5) - brightness_at(-0.5, 0.5);
    vec2 run = vec2(falling - rising, rising + falling);
    // The nearer an edge is to level or upright, the longer its steps.
    run = clamp(run / (min(abs(run.x), abs(run.y)) + FAINTEST_EDGE) * 0.4, -1.6, 1.6);
    result = vec4((colour_at(run) + colour_at(-run)) / 2.0, 1.0);
}
#endif
