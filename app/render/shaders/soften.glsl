// Smooths the grain out of occlusion.glsl's result, without crossing from one surface to another.
#ifdef VERTEX
void main() { gl_Position = vec4(screen_corner(gl_VertexID), 0.0, 1.0); }
#else
uniform sampler2D raw_shade;
out vec2 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(raw_shade, 0) - 1;
    float depth = texelFetch(raw_shade, pixel, 0).y;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        vec2 tap = texelFetch(raw_shade, clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), last), 0).xy;
        sum += vec2(tap.x, 1.0) * step(abs(tap.y - depth), 0.06 * depth);
    }
    result = vec2(sum.x / sum.y, depth);
}
#endif
