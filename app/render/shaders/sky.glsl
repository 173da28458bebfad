// Whatever no solid covers: the sun, drifting clouds and far hills.
PASS vec3 ray;

#ifdef VERTEX
void main() {
    vec2 corner = screen_corner(gl_VertexID);
    ray = eye_front + eye_right * corner.x * half_width + eye_up * corner.y * half_height;
    gl_Position = vec4(corner, 1.0, 1.0);
}
#else
out vec4 result;

float noise(vec2 at) { return textureLod(materials, vec3(at, CLOUD), 0.0).r; }

vec3 with_clouds(vec3 sky, vec3 direction) {
    vec2 at = direction.xz / (max(direction.y, 0.0) + 0.22) * 0.24 + seconds * vec2(0.0016, 0.0006);
    float density = noise(at), sunward = noise(at + sun.xz * 0.014);
    float cover = smoothstep(0.53, 0.64, density) * smoothstep(0.02, 0.2, direction.y);
    float lit = clamp(0.72 + 4.5 * (density - sunward) - 1.4 * (density - 0.6), 0.0, 1.0);
    return mix(sky, mix(vec3(0.7, 0.85, 1.2), vec3(2.6, 2.4, 2.1), lit * lit), cover * 0.92);
}

// A ring of hills, which melts into the fog at its foot.
vec3 with_hills(vec3 sky, vec3 direction, float ring, float height, vec3 tint) {
    float ridge = height * (noise(normalize(direction.xz + 1e-6) * ring + ring) * 1.9 - 0.35);
    float cover = clamp(0.5 + (ridge - direction.y) / (fwidth(direction.y) + 1e-6), 0.0, 1.0);
    return mix(sky, mix(air(direction), tint, smoothstep(-0.004, height * 0.8, direction.y)), cover);
}

void main() {
    vec3 direction = normalize(ray);
    float sunward = max(dot(direction, sun), 1e-4);
    vec3 sky = clear_sky(direction) + SUNLIGHT * (0.3 * pow(sunward, 90.0) + 9.0 * smoothstep(0.9992, 0.9997, sunward));
    sky = with_clouds(sky, direction);
    sky = with_hills(sky, direction, 0.33, 0.14, vec3(0.30, 0.50, 0.90));
    sky = with_hills(sky, direction, 0.26, 0.08, vec3(0.24, 0.46, 0.72));
    result = vec4(tone_map(sky), 1.0);
}
#endif
