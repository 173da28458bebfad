// How much of the sky the surfaces near each pixel hide, after McGuire and others, "The Alchemy Screen-Space Ambient
// Obscurance Algorithm", 2011. Gives the open fraction and the depth.
#ifdef VERTEX
void main() { gl_Position = vec4(screen_corner(gl_VertexID), 0.0, 1.0); }
#else
uniform sampler2D depths;
out vec2 result;

const int TAPS = 12;
const float RADIUS = 1.1; // Metres.

vec3 seen_at(ivec2 pixel) {
    ivec2 size = textureSize(depths, 0);
    float depth = texelFetch(depths, clamp(pixel, ivec2(0), size - 1), 0).r;
    float ahead = near_plane * far_plane / (far_plane - depth * (far_plane - near_plane));
    return vec3(((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0) * vec2(half_width, half_height), 1.0) * ahead;
}

// Towards whichever neighbour lies on the same surface.
vec3 along_surface(vec3 here, ivec2 pixel, ivec2 way) {
    vec3 after = seen_at(pixel + way) - here, before = here - seen_at(pixel - way);
    return abs(after.z) < abs(before.z) ? after : before;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 here = seen_at(pixel);
    vec3 normal = normalize(cross(along_surface(here, pixel, ivec2(0, 1)), along_surface(here, pixel, ivec2(1, 0))));
    float height = float(textureSize(depths, 0).y);
    float pixels = min(RADIUS / (here.z * half_height) * 0.5, 0.14) * height;
    // Each of a 4 by 4 block of pixels takes other taps, and soften.glsl averages the block.
    float jitter = float(((pixel.x & 3) * 4 + (pixel.y & 3)) * 7 & 15) / 16.0;
    float hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = float(i) * 2.4 + jitter * 2.0 * PI, fraction = (float(i) + fract(jitter * 5.0) + 0.3) / float(TAPS);
        vec3 offset = seen_at(pixel + ivec2(round(vec2(cos(angle), sin(angle)) * fraction * pixels))) - here;
        float squared = dot(offset, offset) + 1e-4;
        float rise = dot(offset, normal) * inversesqrt(squared) - 0.12;
        hidden += max(rise, 0.0) * max(1.0 - squared / (2.5 * RADIUS * RADIUS), 0.0);
    }
    result = vec2(max(1.0 - 2.6 * hidden / float(TAPS), 0.15), min(here.z, 6e4)); // A half float holds no more.
}
#endif
