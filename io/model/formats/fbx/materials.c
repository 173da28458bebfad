// A material's name, diffuse colour, opacity and texture.
#include "model/formats/fbx/fbx.h"

// Text holds an embedded image as strings of Base64. One that is damaged is left out.
static bool read_fbx_content(const Fbx *fbx, FbxObject *video) {
    const FbxRecord *content = fbx_child(&fbx->file, video->record, "Content");
    size_t capacity = 0, size = 0;
    for (size_t i = 0; content && i < content->value_count; i++)
        capacity += fbx_value(&fbx->file, content, i).bytes.length;
    if (!capacity || video->content.start) return true;
    char *bytes = arena_allocate(&fbx->import->model->arena, capacity, 1);
    if (!bytes) return import_fail_memory(fbx->import);
    video->content.start = bytes;
    for (size_t i = 0; i < content->value_count; i++) {
        Span piece = fbx_value(&fbx->file, content, i).bytes;
        size_t length = piece.length;
        if (fbx->file.binary)
            memcpy(bytes + size, piece.start, length);
        else if (!base64_decode(piece, bytes + size, &length))
            return true;
        size += length;
    }
    video->content.length = size;
    return true;
}

static bool read_fbx_texture(const Fbx *fbx, const FbxObject *texture, thud_appearance *appearance) {
    const FbxLink *video = fbx_link(fbx, texture->id, NULL, "Video");
    if (video && !read_fbx_content(fbx, video->child)) return false;
    if (video && video->child->content.length) {
        appearance->texture_bytes = video->child->content.start;
        appearance->texture_size = video->child->content.length;
        return true;
    }
    Span path = fbx_value(&fbx->file, fbx_child(&fbx->file, texture->record, "RelativeFilename"), 0).bytes;
    if (!path.length) path = fbx_value(&fbx->file, fbx_child(&fbx->file, texture->record, "FileName"), 0).bytes;
    if (!path.length) return true;
    const char *relative = arena_copy_span(&fbx->import->scratch, path.start, path.length);
    if (!relative) return import_fail_memory(fbx->import);
    appearance->texture_path = import_companion(fbx->import, relative);
    return appearance->texture_path != NULL;
}

bool fbx_material(Fbx *fbx, FbxObject *material) {
    if (material->appearance) return true;
    thud_appearance *appearance = import_appearance(fbx->import, fbx_name(fbx, material));
    if (!appearance) return false;
    material->appearance = (uint32_t)fbx->import->model->appearances.count;
    FbxProperties properties = fbx_properties(fbx, material->record), own = {properties.file, properties.own, NULL};
    appearance->coloured = fbx_property(properties, "DiffuseColor") != NULL;
    appearance->colour = dvec3_round(fbx_vector(properties, "DiffuseColor", 1));
    // Exporters state Opacity beside the two that it is worked out from; templates only have it at 1.
    DVec3 tint = fbx_vector(properties, "TransparentColor", 0);
    double alpha = fbx_number(own, "Opacity",
                              1 - fbx_number(properties, "TransparencyFactor", 0) * (tint.x + tint.y + tint.z) / 3);
    if (alpha >= 0 && alpha < 1) appearance->alpha = (float)alpha;
    for (const FbxLink *link = NULL; (link = fbx_link(fbx, material->id, link, "Texture"));) {
        appearance->cut_out |=
            span_is(link->property, "TransparentColor") || span_is(link->property, "TransparencyFactor");
        if (!span_is(link->property, "DiffuseColor")) continue;
        appearance->colour = (thud_vec3){1, 1, 1}; // a texture takes the colour's place
        if (!read_fbx_texture(fbx, link->child, appearance)) return false;
    }
    return true;
}
