#include "level/visuals.h"

#include "window/list.h"
#include "window/numbers.h"

#include <ctype.h>
#include <string.h>

static uint32_t srgb_of_linear(thud_vec3 colour) {
    const float exponent = 1 / 2.2f;   // As the shaders undo it.
    colour = thud_scale(colour, 0.6f); // Or this sun would burn out the light grey that editors start with.
    return pack_colour(thud_xyz(powf(colour.x, exponent), powf(colour.y, exponent), powf(colour.z, exponent)));
}

static bool contains_word(const char *name, const char *word) {
    char lower[128] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++) lower[i] = (char)tolower((unsigned char)name[i]);
    return strstr(lower, word) != NULL;
}

// A map editor often exports a material's name alone. Each name still gets a look of its own.
static void look_by_name(Visual *visual, const char *name) {
    static const struct {
        const char *word;
        uint32_t colour;
        Material material;
        float opacity;
    } known[] = {{"glass", 0xbfe3ee, MATERIAL_PLAIN, 0.3f},
                 {"water", WATER_COLOUR, MATERIAL_WATER, WATER_OPACITY},
                 {"trigger", TRIGGER_COLOUR, MATERIAL_PLAIN, TRIGGER_OPACITY},
                 {"clip", 0xc2409a, MATERIAL_PLAIN, TRIGGER_OPACITY},
                 {"lava", 0xff5a1f, MATERIAL_WATER, 1},
                 {"slime", 0x6fb52c, MATERIAL_WATER, 0.8f}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!contains_word(name, known[i].word)) continue;
        visual->colour = known[i].colour;
        visual->material = known[i].material;
        visual->opacity = known[i].opacity;
        return;
    }
    uint32_t hash = 0;
    for (; *name; name++) hash = 31 * hash + (unsigned char)*name;
    visual->colour = pack_colour(thud_xyz(lerp(0.6f, 0.8f, hash_unit(hash)), lerp(0.6f, 0.74f, hash_unit(hash + 1)),
                                          lerp(0.54f, 0.74f, hash_unit(hash + 2))));
}

static Visual start_visual(const thud_appearance *appearance, Visual visual, Textures *textures) {
    visual.mesh = (Mesh){.id = next_resource_id()};
    if (!appearance) return visual;
    const Texture *texture = textures_get(textures, appearance);
    // White beside a lost image is no choice of colour.
    bool lost = !texture && (appearance->texture_path || appearance->texture_bytes);
    bool white = appearance->colour.x > 0.99f && appearance->colour.y > 0.99f && appearance->colour.z > 0.99f;
    if (texture || (appearance->coloured && !(lost && white))) {
        visual.colour = srgb_of_linear(appearance->colour);
        if (texture || visual.material != MATERIAL_GRID) visual.material = MATERIAL_PLAIN;
    } else if (appearance->name[0]) {
        look_by_name(&visual, appearance->name);
    } else if (appearance->alpha >= 1) {
        return visual;
    }
    // Wholly clear glass would be a wall that no one can find.
    if (appearance->alpha < 1) visual.opacity = fmaxf(appearance->alpha, 0.1f);
    if (visual.opacity < 1 && visual.material == MATERIAL_GRID) visual.material = MATERIAL_PLAIN;
    visual.mesh.has_material = true;
    visual.mesh.texture = texture;
    visual.mesh.alpha = texture && appearance->cut_out ? texture->alpha : ALPHA_OPAQUE;
    return visual;
}

Visual *visuals_create(const thud_scene *scene, const thud_entity *entity, Visual plain, Textures *textures) {
    thud_visual_triangle *triangles = NULL;
    arrsetlen(triangles, thud_scene_visuals(scene, entity, NULL, 0));
    thud_scene_visuals(scene, entity, triangles, arrlenu(triangles));
    Visual *visuals = NULL;
    struct {
        const thud_appearance *key;
        size_t value;
    } *indices = NULL;
    for (size_t i = 0; i < arrlenu(triangles); i++) {
        const thud_visual_triangle *triangle = &triangles[i];
        const thud_appearance *appearance = textures ? triangle->appearance : NULL;
        if (hmgeti(indices, appearance) < 0) {
            hmput(indices, appearance, arrlenu(visuals));
            arrput(visuals, start_visual(appearance, plain, textures));
        }
        size_t index = hmget(indices, appearance);
        add_triangle(&visuals[index].mesh.vertices, triangle->corners, triangle->normals, triangle->uvs, 0);
    }
    hmfree(indices);
    arrfree(triangles);
    return visuals;
}

void visuals_free(Visual *visuals) {
    for (size_t i = 0; i < arrlenu(visuals); i++) arrfree(visuals[i].mesh.vertices);
    arrfree(visuals);
}
