// Every solid: a material's tile laid on by its own axes, lit by sun, sky and lamp, and faded into the fog.
// With TEXTURED, a model's texture multiplies the colour, and the surface may be see-through.
PASS vec3 from_eye;
PASS vec3 normal;
centroid PASS vec3 local;
PASS vec4 tile;           // Where in the material's tile; then metres from the middle of a box's face.
flat PASS vec2 half_face; // Metres from there to its edges.
flat PASS vec3 along_u;
flat PASS vec3 along_v;
flat PASS vec3 colour;
flat PASS vec3 finish; // Material, gloss, glow.
#ifdef TEXTURED
PASS vec2 uv;
flat PASS vec2 alpha; // Opacity, and the AlphaMode of the texture.
#endif

#ifdef VERTEX
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_normal;
layout(location = 2) in vec3 face;
layout(location = 3) in vec2 corner_uv;
layout(location = 4) in vec3 position;
layout(location = 5) in vec4 rotation;
layout(location = 6) in vec3 scale;
layout(location = 7) in uint packed_colour;
layout(location = 8) in vec4 look; // Material, metres a tile, gloss, glow.
layout(location = 9) in vec3 traits; // Whether it is a box; then as `alpha`.
#define is_box traits.x

// Floors are tiled from above, along their longer side; walls from the nearest of eight sides.
mat2x3 tile_axes(vec3 facing) {
    if (abs(facing.y) > 0.6)
        return abs(scale.z) > abs(scale.x) ? mat2x3(0, 0, 1, 1, 0, 0) : mat2x3(1, 0, 0, 0, 0, 1);
    float angle = round(atan(facing.x, facing.z + 1e-6) * 4.0 / PI) * PI / 4.0;
    vec3 level = vec3(cos(angle), 0.0, -sin(angle));
    bool post = is_box > 0.0 && scale.y > 4.0 * max(scale.x, scale.z);
    return post ? mat2x3(vec3(0, 1, 0), level) : mat2x3(level, vec3(0, 1, 0));
}

void main() {
    vec3 scaled = corner * scale, facing = normalize(face / scale + 1e-20);
    from_eye = position - eye + rotate(rotation, scaled);
    gl_Position = to_screen * vec4(from_eye, 1.0);
    // Both sides of a triangle are its outside.
    float side = dot(rotate(rotation, facing), from_eye) > 0.0 ? -1.0 : 1.0;
    normal = side * rotate(rotation, normalize(corner_normal / scale + 1e-20));
    local = corner;

    mat2x3 axes = tile_axes(facing);
    vec2 metres = scaled * axes;
    half_face = is_box > 0.0 ? abs(scale * axes) / 2.0 : vec2(1e9);
    tile = vec4(look.x == CRATE && is_box > 0.0 ? metres / half_face * 0.498 + 0.5 : metres / look.y, metres);
    along_u = rotate(rotation, axes[0]);
    along_v = rotate(rotation, axes[1]);
    colour = pow(unpack_colour(packed_colour), vec3(2.2));
#ifdef TEXTURED
    uv = corner_uv;
    alpha = traits.yz;
#else
    // A bare mesh reads better with its walls and its floors told apart.
    if (look.x == GRID && is_box == 0.0) colour *= mix(vec3(1.2, 0.8, 0.52), vec3(0.8, 0.92, 0.86), step(0.64, side * rotate(rotation, facing).y));
#endif
    if (look.x == WATER) tile.xy += seconds * vec2(0.021, 0.013);
    finish = look.xzw;
}
#else
uniform sampler2DShadow shadows;
uniform sampler2D soft_shade;
uniform sampler2D base_colour;
out vec4 result;

const float BEVEL = 0.035; // Metres.
const vec3 SKYLIGHT = vec3(0.38, 0.48, 0.70);
const vec3 BOUNCED = vec3(0.36, 0.32, 0.24);

float sunlit(vec3 surface) {
    vec3 seen = (to_shadow * vec4(from_eye + surface * shadow_texel * 1.6, 1.0)).xyz;
    vec3 at = seen * 0.5 + 0.5;
    float texel = 1.0 / float(textureSize(shadows, 0).x), sum = 0.0;
#ifdef HIGH_QUALITY
    for (int i = 0; i < 9; i++) sum += texture(shadows, at + vec3(i % 3 - 1, i / 3 - 1, 0) * texel) / 9.0;
#else
    for (int i = 0; i < 2; i++) sum += texture(shadows, at + vec3(vec2(float(i) - 0.5), 0) * texel * 0.8) / 2.0;
#endif
    return mix(sum, 1.0, smoothstep(0.85, 1.0, max(max(abs(seen.x), abs(seen.y)), abs(seen.z))));
}

// The shade is at half size: of the four nearest values, trust those at this pixel's own depth.
float ambient_occlusion() {
#ifdef HIGH_QUALITY
    float depth = dot(from_eye, eye_front);
    ivec2 last = textureSize(soft_shade, 0) - 1, first = ivec2(gl_FragCoord.xy / 2.0 - 0.5);
    vec2 sum = vec2(0.02);
    for (int i = 0; i < 4; i++) {
        vec2 tap = texelFetch(soft_shade, min(first + ivec2(i & 1, i >> 1), last), 0).xy;
        sum += vec2(tap.x, 1.0) * step(abs(tap.y - depth), 0.04 * depth);
    }
    return sum.x / sum.y;
#else
    return 0.92;
#endif
}

vec3 gem_light(vec3 surface, vec3 view) {
    vec3 inward = refract(view, surface, 0.6);
    float fire = 0.5 + 0.5 * sin(dot(inward, vec3(5.0, 9.0, 7.0)) + local.y * 3.0);
    return colour * (0.1 + 0.9 * fire * fire) + clear_sky(reflect(view, surface)) * 0.25 * pow(fire, 6.0);
}

void main() {
    vec3 surface = normalize(normal), view = normalize(from_eye);
    vec4 texel = texture(materials, vec3(tile.xy, finish.x));
    float wave = sin(atan(local.x, local.z + 1e-6) * 5.0);
    float stripe = clamp(0.5 + wave / (fwidth(wave) + 1e-4), 0.0, 1.0);
    if (finish.x == STRIPES) texel = vec4(0.5, 0.5, 0.5, stripe);

    // Boxes get rounded, slightly worn edges, which fade out as they grow thinner than a pixel.
    vec2 blur = fwidth(tile.zw) + 1e-6, bevel = min(vec2(BEVEL), half_face * 0.3);
    vec2 edge = clamp((abs(tile.zw) - half_face) / max(bevel, blur) + 1.0, 0.0, 1.0) * min(bevel / blur, 1.0);
    vec2 lean = 1.0 - 2.0 * texel.gb + edge * sign(tile.zw);
    vec3 bumped = normalize(surface + along_u * lean.x + along_v * lean.y);
    vec3 albedo = mix(colour, vec3(0.85, 0.82, 0.76), texel.a) * texel.r * 2.0 * (1.0 + 0.22 * max(edge.x, edge.y));
    float opacity = 1.0;
#ifdef TEXTURED
    vec4 base = texture(base_colour, uv);
    if (alpha.y == 1.0 && base.a < 0.5) discard;
    albedo *= base.rgb;
    opacity = alpha.x * (alpha.y == 2.0 ? base.a : 1.0);
#endif

    float open = ambient_occlusion();
    float direct = sunlit(surface) * smoothstep(0.0, 0.12, dot(surface, sun));
    vec3 ambient = mix(BOUNCED, SKYLIGHT, bumped.y * 0.5 + 0.5) * (1.0 + 0.22 * dot(bumped.xz, vec2(0.45, 0.9)));
    vec3 to_lamp = (lamp - from_eye) / lamp_radius;
    float lamp_falloff = max(1.0 - dot(to_lamp, to_lamp), 0.0);
    vec3 light = ambient * open + SUNLIGHT * direct * max(dot(bumped, sun), 0.0) * mix(open, 1.0, 0.65) +
                 lamp_colour * lamp_falloff * lamp_falloff * max(dot(bumped, normalize(to_lamp)), 0.0);

    float gloss = finish.y, grazing = 1.0 - max(-dot(view, bumped), 0.0);
    float highlight = pow(max(dot(bumped, normalize(sun - view)), 1e-4), 12.0 + 110.0 * gloss);
    vec3 shine = SUNLIGHT * direct * highlight + HORIZON * open * 0.6 * grazing * grazing * grazing * grazing;
    vec3 total = albedo * (light + finish.z) + shine * gloss;
    if (finish.x == GEM) total = total * 0.6 + gem_light(surface, view) * (1.0 + finish.z);

    float foggy = 1.0 - exp(-max(length(from_eye) * fog - 0.06, 0.0));
    // Glass and water reflect more at a glancing angle.
    opacity = mix(opacity, 1.0, gloss * min(4.0 * opacity, 0.8) * grazing * grazing * grazing);
    result = vec4(tone_map(mix(total, air(view), foggy)), 1.0) * opacity;
}
#endif
