// Comes before every other shader. Each of those holds both its stages: VERTEX is defined for the first, and PASS marks
// what it hands to the second. Positions are relative to the eye, and light is linear until tone_map().

layout(std140) uniform Frame {
    mat4 to_screen;
    mat4 to_shadow;
    vec3 eye;
    float seconds;
    vec3 eye_right;
    float half_width;
    vec3 eye_up;
    float half_height;
    vec3 eye_front;
    float near_plane;
    vec3 sun;
    float far_plane;
    vec3 lamp;
    float lamp_radius;
    vec3 lamp_colour;
    float fog;
    vec2 overlay_size;
    float shadow_texel;
    float rewinding;
    float brightness;
};

uniform sampler2DArray materials;

const float PI = 3.14159265;
const float GRID = 1.0, CRATE = 7.0, STRIPES = 8.0, GEM = 9.0, CLOUD = 10.0, WATER = 11.0;
const vec3 SUNLIGHT = vec3(1.62, 1.34, 0.98);
const vec3 ZENITH = vec3(0.035, 0.19, 0.72);
const vec3 HORIZON = vec3(0.52, 0.78, 1.15);

vec3 unpack_colour(uint colour) { return vec3(uvec3(colour >> 16, colour >> 8, colour) & 255u) / 255.0; }

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// The corners of a strip of two triangles, from (0, 0) to (1, 1).
vec2 quad_corner(int vertex) { return vec2(vertex & 1, vertex >> 1); }

// The corners of one triangle that covers the screen.
vec2 screen_corner(int vertex) { return quad_corner(vertex) * 4.0 - 1.0; }

// The colour of far air, warmer towards the sun.
vec3 air(vec3 direction) {
    float sunward = max(dot(direction, sun), 0.0);
    return mix(HORIZON, vec3(1.25, 1.05, 0.8), 0.7 * sunward * sunward * sunward);
}

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - clamp(direction.y, 0.0, 1.0);
    return mix(ZENITH, air(direction), low * low * low * 0.92 + 0.08 * low);
}

// From light to the screen's values: bright things roll off to white, as on film.
vec3 tone_map(vec3 light) {
    return brightness * sqrt(light * inversesqrt(0.62 + light * light) * (0.7 + 0.38 * light / (light + 0.25)));
}
