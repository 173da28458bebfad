#include "render/materials.h"

#include "window/numbers.h"

#include <stb_perlin.h>
#include <string.h>

typedef struct Texel {
    float shade;  // Multiplies the colour.
    float height; // Metres.
    float white;
} Texel;

// From about -0.7 to 0.7, and seamless across tiles. The counts are powers of two.
static float noise(float u, float v, int across, int along) {
    return stb_perlin_noise3(u * (float)across, v * (float)along, 0.37f, across, along, 0);
}

static float fraction(float x) { return x - floorf(x); }

// How far x is from the nearest whole number.
static float from_seam(float x) { return fabsf(x - roundf(x)); }

static Texel plain(float u, float v) { return (Texel){.shade = 1 + 0.05f * noise(u, v, 4, 4)}; }

static Texel grid(float u, float v) {
    bool dark = (u < 0.5f) != (v < 0.5f);
    float line = smoothstep(0.006f, 0.014f, fminf(from_seam(2 * u), from_seam(2 * v)));
    return (Texel){.shade = (dark ? 0.88f : 1) * lerp(0.72f, 1, line)};
}

// Rows of blocks, each row shifted along, and each block of its own shade.
static Texel masonry(float u, float v, float columns, float rows, float joint) {
    float row = floorf(v * rows), x = u * columns + 0.5f * row + 0.25f * hash_unit((uint32_t)row);
    uint32_t block = (uint32_t)(fmodf(floorf(x), columns) + 16 * row);
    float rough = noise(u, v, 32, 32), fine = noise(u, v, 128, 128);
    float inset = fminf(from_seam(x) / columns, from_seam(v * rows) / rows) + 0.002f * rough;
    float face = smoothstep(joint * 0.3f, joint * 1.6f, inset);
    float shade = lerp(0.8f, 1.14f, hash_unit(block + 77)) + 0.1f * rough + 0.08f * fine;
    return (Texel){.shade = lerp(0.58f, shade, smoothstep(joint * 0.3f, joint, inset)),
                   .height = 0.014f * face + 0.007f * rough + 0.0012f * fine,
                   .white = 0.1f * face * hash_unit(block + 500) * hash_unit(block + 900)};
}

static Texel stone(float u, float v) { return masonry(u, v, 4, 8, 0.005f); }

static Texel paving(float u, float v) { return masonry(u, v, 5, 6, 0.005f); }

static Texel grass(float u, float v) {
    float blades = noise(u, v, 256, 256), tufts = noise(u, v, 64, 64);
    float mown = smoothstep(0.22f, 0.28f, from_seam(2 * u));
    return (Texel){.shade = 0.93f + 0.13f * mown + 0.14f * noise(u, v, 8, 8) + 0.16f * tufts + 0.3f * blades,
                   .height = 0.006f * blades + 0.012f * tufts};
}

// Boards side by side, with their grain along u.
static Texel boards(float u, float v, float count) {
    uint32_t board = (uint32_t)(v * count);
    float shifted = fraction(u + hash_unit(board));
    float grain = noise(shifted, v + 0.01f * noise(shifted, v, 4, 8), 4, 128) + 0.6f * noise(shifted, v, 2, 32);
    float face = smoothstep(0.01f, 0.05f, from_seam(v * count));
    return (Texel){.shade = lerp(0.42f, lerp(0.84f, 1.12f, hash_unit(board + 31)) + 0.2f * grain, face),
                   .height = 0.005f * face + 0.0007f * grain};
}

static Texel wood(float u, float v) { return boards(u, v, 8); }

// 1 on a round stud at (0, 0), falling to 0 at its rim.
static float stud(float u, float v, float radius) { return smoothstep(radius, radius * 0.4f, sqrtf(u * u + v * v)); }

static Texel metal(float u, float v) {
    float x = from_seam(2 * u), y = from_seam(2 * v);
    float plate = smoothstep(0.004f, 0.014f, fminf(x, y)), rivet = stud(x - 0.06f, y - 0.06f, 0.024f);
    return (Texel){.shade = lerp(0.55f, 1 + 0.07f * noise(u, v, 8, 8), plate),
                   .height = 0.005f * plate + 0.008f * rivet,
                   .white = 0.25f * rivet};
}

// Boards behind a frame and a diagonal brace.
static Texel crate(float u, float v) {
    const float frame = 0.12f;
    float x = from_seam(u), y = from_seam(v);
    float past_frame = fminf(x, y) - frame, past_brace = fabsf(u - v) * 0.707f - frame / 2;
    float past = fminf(past_frame, past_brace);
    Texel texel = boards(v, u, 6);
    texel.shade *= lerp(0.5f, 0.84f, smoothstep(0, 0.035f, past));
    if (past < 0) {
        float grain = past_frame >= 0 ? noise(u + v, u - v + 1, 2, 64)
                      : y < frame     ? noise(u, v, 4, 128)
                                      : noise(u, v, 128, 4);
        texel = (Texel){.shade = 1.1f + 0.2f * grain, .height = 0.005f + 0.0005f * grain, .white = 0.02f};
    }
    float nail = stud(x - frame / 2, y - frame / 2, 0.02f);
    texel.height += 0.008f * smoothstep(0.004f, -0.008f, past) * (past_frame < 0 ? 1.3f : 1) + 0.003f * nail;
    texel.shade *= 1 - 0.7f * nail;
    return texel;
}

static Texel stripes(float u, float v) {
    (void)v;
    return (Texel){.shade = 1, .white = smoothstep(0.24f, 0.26f, from_seam(u))};
}

static Texel cloud(float u, float v) {
    float sum = 0;
    for (int octave = 4; octave <= 128; octave *= 2) sum += noise(u, v, octave, octave) * 4 / (float)octave;
    return (Texel){.shade = 1 + sum};
}

static Texel water(float u, float v) {
    float swell = noise(u, v, 8, 8) + 0.4f * noise(u, v, 16, 32);
    return (Texel){
        .shade = 1 + 0.15f * swell, .height = 0.07f * swell, .white = 0.12f * smoothstep(0.06f, 0, fabsf(swell))};
}

static Texel ice(float u, float v) {
    float frost = noise(u, v, 8, 8),
          crack = smoothstep(0.012f, 0, fabsf(noise(u, v, 4, 4) + 0.12f * noise(u, v, 32, 32)));
    return (Texel){.shade = 1 + 0.12f * frost, .white = 0.2f + 0.3f * frost + 0.6f * crack};
}

static const struct {
    MaterialInfo info;
    Texel (*paint)(float u, float v);
} materials[MATERIAL_COUNT] = {
    [MATERIAL_PLAIN] = {{"plain", 2, 0.25f}, plain},
    [MATERIAL_GRID] = {{"grid", 2, 0.05f}, grid},
    [MATERIAL_STONE] = {{"stone", 3.6f, 0.03f}, stone},
    [MATERIAL_PAVING] = {{"paving", 3.6f, 0.08f}, paving},
    [MATERIAL_GRASS] = {{"grass", 8, 0}, grass},
    [MATERIAL_WOOD] = {{"wood", 2, 0.1f}, wood},
    [MATERIAL_METAL] = {{"metal", 2.4f, 0.5f}, metal},
    [MATERIAL_CRATE] = {{"crate", 1, 0.1f}, crate},
    [MATERIAL_STRIPES] = {{"stripes", 1, 0.45f}, stripes},
    [MATERIAL_GEM] = {{"gem", 1, 1}, plain},
    [MATERIAL_CLOUD] = {{"cloud", 4, 0}, cloud},
    [MATERIAL_WATER] = {{"water", 6, 1}, water},
    [MATERIAL_ICE] = {{"ice", 8, 0.9f}, ice},
};

MaterialInfo material_info(Material material) { return materials[material].info; }

bool material_named(const char *name, Material *material) {
    for (Material each = 0; each < MATERIAL_COUNT; each++) {
        if (strcmp(materials[each].info.name, name) != 0) continue;
        *material = each;
        return true;
    }
    return false;
}

static uint8_t to_byte(float value) { return (uint8_t)(clamp(value, 0, 1) * 255 + 0.5f); }

static Texel texel_at(Material material, int column, int row) {
    return materials[material].paint(((float)column + 0.5f) / MATERIAL_TEXELS, ((float)row + 0.5f) / MATERIAL_TEXELS);
}

void material_paint(Material material, uint8_t *texels) {
    const int last = MATERIAL_TEXELS - 1;
    float per_metre = MATERIAL_TEXELS / materials[material].info.metres;
    float row_before[MATERIAL_TEXELS];
    for (int column = 0; column <= last; column++) row_before[column] = texel_at(material, column, last).height;
    for (int row = 0; row <= last; row++) {
        float column_before = texel_at(material, last, row).height;
        for (int column = 0; column <= last; column++) {
            Texel texel = texel_at(material, column, row);
            *texels++ = to_byte(texel.shade / 2);
            *texels++ = to_byte(0.5f + (texel.height - column_before) * per_metre / 2);
            *texels++ = to_byte(0.5f + (texel.height - row_before[column]) * per_metre / 2);
            *texels++ = to_byte(texel.white);
            column_before = row_before[column] = texel.height;
        }
    }
}
