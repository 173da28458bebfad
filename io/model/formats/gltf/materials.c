// A material's name, base colour and texture. Only the name means anything to collision, so the rest fails no model.
#include "model/formats/gltf/gltf.h"

static double number_at(const json_t *list, size_t index, double fallback) {
    const json_t *item = json_array_get(list, index);
    return json_is_number(item) ? json_number_value(item) : fallback;
}

// KHR_texture_transform, which quantised texture coordinates need.
static void read_uv_mapping(const json_t *texture, GltfMaterial *material) {
    const json_t *change = gltf_extension(texture, "KHR_texture_transform");
    const json_t *offset = json_object_get(change, "offset"), *scale = json_object_get(change, "scale");
    double set = json_number_value(json_object_get(json_object_get(change, "texCoord") ? change : texture, "texCoord"));
    double degrees = json_number_value(json_object_get(change, "rotation")) / (double)THUD_DEGREE;
    material->uv_set = set > 0 && set < 100 ? (size_t)set : 0;
    material->uv_transform =
        affine_after(affine_translation((DVec3){number_at(offset, 0, 0), number_at(offset, 1, 0), 0}),
                     affine_after(affine_rotation(2, -degrees),
                                  affine_stretch((DVec3){number_at(scale, 0, 1), number_at(scale, 1, 1), 1})));
}

static bool read_gltf_image(Gltf *gltf, const Value *reference, thud_appearance *appearance) {
    Value index = value_member(reference, "index"), texture, image;
    if (!value_follow(&index, &gltf->textures, &texture)) return false;
    Value source = value_member(&texture, "source");
    if (!source.json) return true;
    if (!value_follow(&source, &gltf->images, &image)) return false;
    Value uri = value_member(&image, "uri"), view = value_member(&image, "bufferView");
    Span *kept = &gltf->image_bytes[image.index], bytes = {0};
    if (!kept->start &&
        !(uri.json ? gltf_resolve_uri(gltf, &uri, &bytes, &appearance->texture_path) : gltf_view(gltf, &view, &bytes)))
        return false;
    if (bytes.length)
        *kept = (Span){arena_copy_span(&gltf->import->model->arena, bytes.start, bytes.length), bytes.length};
    if (bytes.length && !kept->start) return value_fail_memory(&image);
    appearance->texture_bytes = kept->start;
    appearance->texture_size = kept->length;
    return true;
}

static bool add_gltf_appearance(Gltf *gltf, const Value *object, const Value *factor, const Value *texture) {
    const char *name = json_string_value(json_object_get(object->json, "name"));
    const char *mode = json_string_value(json_object_get(object->json, "alphaMode"));
    thud_appearance *appearance = import_appearance(gltf->import, span_of(name ? name : ""));
    if (!appearance) return false;
    gltf->appearances[object->index] = (uint32_t)gltf->import->model->appearances.count;
    appearance->coloured = factor->json || texture->json;
    appearance->colour = dvec3_round(
        (DVec3){number_at(factor->json, 0, 1), number_at(factor->json, 1, 1), number_at(factor->json, 2, 1)});
    appearance->cut_out = mode && strcmp(mode, "OPAQUE") != 0;
    if (mode && !strcmp(mode, "BLEND")) appearance->alpha = (float)number_at(factor->json, 3, 1);
    // Clear glass is opaque to alpha and lets light through by this. Some of it must stay to be seen.
    double transmission = json_number_value(
        json_object_get(gltf_extension(object->json, "KHR_materials_transmission"), "transmissionFactor"));
    if (transmission > 0 && transmission <= 1) appearance->alpha *= (float)(1 - 0.7 * transmission);
    if (!texture->json || read_gltf_image(gltf, texture, appearance)) return true;
    return gltf->import->error->code != THUD_ERROR_MEMORY &&
           import_warn(gltf->import, "the texture of material \"%.100s\" can't be read", appearance->name);
}

bool gltf_material(Gltf *gltf, const Value *index, GltfMaterial *material) {
    *material = (GltfMaterial){.uv_transform = affine_identity()};
    Value object;
    if (!index->json) return true;
    if (!value_follow(index, &gltf->materials, &object)) return false;
    Value extensions = value_member(&object, "extensions"),
          glossy = value_member(&extensions, "KHR_materials_pbrSpecularGlossiness");
    Value metallic = value_member(&object, "pbrMetallicRoughness");
    Value factor = glossy.json ? value_member(&glossy, "diffuseFactor") : value_member(&metallic, "baseColorFactor");
    Value texture = glossy.json ? value_member(&glossy, "diffuseTexture") : value_member(&metallic, "baseColorTexture");
    if (!gltf->appearances[object.index] && !add_gltf_appearance(gltf, &object, &factor, &texture)) return false;
    material->appearance = gltf->appearances[object.index];
    read_uv_mapping(texture.json, material);
    return true;
}
