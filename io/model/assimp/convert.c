// Assimp's nodes and materials, as Thud's.
#include "model/assimp/run.h"

#include <assimp/cimport.h>
#include <ctype.h>
#include <stdio.h>

enum { MAX_EXTENSION_LENGTH = 16 };

typedef struct Converter {
    Import *import;
    const struct aiScene *scene;
} Converter;

// Assimp adds a material for the faces that have none. It gets no name, and so the id zero, which means the body's own.
static bool convert_material(Import *import, const struct aiMaterial *material) {
    struct aiString name = {0}, texture = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    bool made_up = !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME);
    thud_appearance *appearance = import_appearance(import, span_of(made_up ? "" : name.data));
    if (!appearance || made_up) return appearance != NULL;
    struct aiColor4D colour;
    appearance->coloured = aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &colour) == aiReturn_SUCCESS;
    if (appearance->coloured) appearance->colour = (thud_vec3){colour.r, colour.g, colour.b};
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &appearance->alpha, &(unsigned){1});
    aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &texture);
    if (!texture.length || *texture.data == '*') return true; // that marks an embedded one
    appearance->texture_path = import_companion(import, texture.data);
    return appearance->texture_path != NULL;
}

static bool convert_node(const Converter *converter, const struct aiNode *from, size_t parent, int depth) {
    Import *import = converter->import;
    const struct aiScene *scene = converter->scene;
    size_t index = import->nodes.count;
    ImportNode *node =
        import_check_depth(import, depth) ? import_node(import, parent, span_of(from->mName.data)) : NULL;
    if (!node) return false;
    const struct aiMatrix4x4 *m = &from->mTransformation;
    const ai_real cells[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    Affine local;
    for (int i = 0; i < 12; i++) local.m[i / 4][i % 4] = (double)cells[i / 4][i % 4];
    node->details.matrix = parent == NO_NODE ? local : affine_after(import->nodes.items[parent].details.matrix, local);
    node->surface = import_allocate(import, 1, sizeof(Surface));
    if (!node->surface || !property_from_metadata(&import->model->arena, from->mMetaData, &node->properties))
        return import_fail_memory(import);
    for (unsigned i = 0; i < from->mNumMeshes; i++) {
        const struct aiMesh *mesh = from->mMeshes[i] < scene->mNumMeshes ? scene->mMeshes[from->mMeshes[i]] : NULL;
        uint32_t appearance = mesh && mesh->mMaterialIndex < scene->mNumMaterials ? mesh->mMaterialIndex + 1 : 0;
        if (!assimp_add_mesh(import, mesh, appearance, node->surface)) return false;
    }
    for (unsigned i = 0; i < from->mNumChildren; i++)
        if (from->mChildren[i] && !convert_node(converter, from->mChildren[i], index, depth + 1)) return false;
    return true;
}

static bool convert_scene(const Converter *converter) {
    if (!converter->scene->mRootNode) return import_fail(converter->import, "the model has no triangles");
    for (unsigned i = 0; i < converter->scene->mNumMaterials; i++)
        if (!convert_material(converter->import, converter->scene->mMaterials[i])) return false;
    return convert_node(converter, converter->scene->mRootNode, NO_NODE, 0);
}

bool read_with_assimp(Import *import) {
    const char *extension = strrchr(import->path, '.');
    // Assimp takes .json for one format, but here it is far likelier to be the wrong file.
    if (!extension || strlen(extension) > MAX_EXTENSION_LENGTH || strpbrk(extension, "/\\") ||
        path_has_extension(import->path, ".json") || !aiIsExtensionSupported(extension))
        return import_fail(import, "the extension names no model format: use .glb, .gltf, .obj, .fbx, .stl or .ply");
    char name[sizeof "model" + MAX_EXTENSION_LENGTH];
    (void)snprintf(name, sizeof name, "model%s", extension);
    for (char *c = name; *c; c++) *c = (char)tolower((unsigned char)*c);
    Converter converter = {import,
                           assimp_run(import, name, import->bytes, "Assimp can't read it, so export it as glTF 2.0")};
    if (!converter.scene) return false;
    bool converted = convert_scene(&converter);
    aiReleaseImport(converter.scene);
    return converted;
}
