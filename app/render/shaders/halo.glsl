// Soft spots of light.
PASS vec2 offset;
flat PASS vec4 light;

#ifdef VERTEX
layout(location = 0) in vec4 sphere;
layout(location = 1) in uint packed_colour;
layout(location = 2) in float strength;

void main() {
    offset = quad_corner(gl_VertexID) * 2.0 - 1.0;
    vec3 centre = sphere.xyz - eye;
    // Fading out close to the eye keeps one from filling the screen.
    light = vec4(unpack_colour(packed_colour), 0.4) * strength * smoothstep(0.3, 1.2, length(centre));
    gl_Position = to_screen * vec4(centre + (eye_right * offset.x + eye_up * offset.y) * sphere.w, 1.0);
}
#else
out vec4 result;

void main() {
    float fraction = max(1.0 - length(offset), 0.0);
    float core = fraction * fraction * fraction;
    result = light * fraction * fraction + vec4(light.a * core * core * vec3(2.5), 0.0);
}
#endif
