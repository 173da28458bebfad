// Assimp's nodes and materials, as Thud's. We walk the nodes ourselves, since aiProcess_PreTransformVertices
// would sort the triangles by material.
#include "base/property.h"
#include "model/model.h"

#include <math.h>

typedef struct Converter {
    thud_model *model;
    const ModelFile *file;
    const struct aiScene *imported;
    Affine to_thud, from_thud; // the file's unit and axes
    uint32_t *material_ids;    // for each of Assimp's
    size_t nodes, triangles, vertices;
} Converter;

static bool converter_fail_memory(const Converter *converter) {
    return file_fail_memory(converter->file->error, converter->file->path);
}

// FBX counts in centimetres times this factor. Assimp's own exporter writes 1 whatever the numbers mean, so in its
// files that says nothing.
static double fbx_metres(const struct aiMetadata *metadata) {
    double factor = metadata_number(metadata, "UnitScaleFactor", 1);
    const char *creator = metadata_text(metadata, "SourceAsset_Generator");
    return (factor == 1 && strstr(creator, "Assimp")) || !(factor > 0) ? 1 : factor / 100;
}

static void choose_axes(Converter *converter, const thud_model_def *def) {
    static const Affine TURNS[] = {{{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}},
                                   {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                   {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}}};
    static const Affine UPSIDE_DOWN = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}}};
    const struct aiMetadata *stated = converter->file->format == FORMAT_FBX ? converter->imported->mMetaData : NULL;
    double axis = def->up == THUD_UP_AUTO ? metadata_number(stated, "UpAxis", 1) : (double)(def->up - THUD_UP_X);
    Affine turn = TURNS[axis == 0 ? 0 : axis == 2 ? 2 : 1];
    if (def->up == THUD_UP_AUTO && metadata_number(stated, "UpAxisSign", 1) < 0)
        turn = affine_after(&UPSIDE_DOWN, &turn);
    double scale = (double)def->scale * (stated ? fbx_metres(stated) : 1);
    Affine grow = affine_scaling(scale), shrink = affine_scaling(1 / scale), unturn = affine_transposed(&turn);
    converter->to_thud = affine_after(&turn, &grow);
    converter->from_thud = affine_after(&unturn, &shrink);
}

// Assimp adds a material for the faces that have none. Those get the id zero, which means the body's own.
static bool convert_materials(Converter *converter) {
    thud_model *model = converter->model;
    unsigned count = converter->imported->mNumMaterials;
    model->materials = arena_allocate(&model->arena, count, sizeof *model->materials);
    converter->material_ids = arena_allocate(&model->arena, count, sizeof(uint32_t));
    if (!model->materials || !converter->material_ids) return converter_fail_memory(converter);
    for (unsigned i = 0; i < count; i++) {
        struct aiString name = {0};
        aiGetMaterialString(converter->imported->mMaterials[i], AI_MATKEY_NAME, &name);
        if (!name.data[0] || !strcmp(name.data, AI_DEFAULT_MATERIAL_NAME)) continue;
        model->materials[model->material_count] = arena_copy(&model->arena, name.data);
        if (!model->materials[model->material_count]) return converter_fail_memory(converter);
        converter->material_ids[i] = ++model->material_count;
    }
    return true;
}

static size_t count_triangles(const struct aiMesh *mesh) {
    size_t count = 0;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++) count += mesh->mFaces[i].mNumIndices == 3;
    return count;
}

// A small file can use one large mesh in many nodes, so the limits come before any copying.
static bool measure_node(Converter *converter, const struct aiNode *node, int depth) {
    const ModelFile *file = converter->file;
    if (depth > THUD_MAX_MODEL_DEPTH)
        return file_fail(file->error, THUD_ERROR_LIMIT, file->path, "nodes nest more than %d deep",
                         THUD_MAX_MODEL_DEPTH);
    converter->nodes++;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= converter->imported->mNumMeshes) return model_fail(file, "a node's mesh is missing");
        const struct aiMesh *mesh = converter->imported->mMeshes[node->mMeshes[i]];
        converter->triangles += mesh->mNumFaces;
        converter->vertices += mesh->mNumVertices;
        if (converter->triangles > THUD_MAX_TRIANGLES || converter->vertices > 3 * (size_t)THUD_MAX_TRIANGLES)
            return file_fail(file->error, THUD_ERROR_LIMIT, file->path, "the model has more than %d triangles",
                             THUD_MAX_TRIANGLES);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (node->mChildren[i] && !measure_node(converter, node->mChildren[i], depth + 1)) return false;
    return true;
}

// The arrays of a node's mesh, while they are filled.
typedef struct NodeMesh {
    thud_vec3 *vertices, *normals;
    uint32_t *indices, *materials;
    size_t vertex_count, triangle_count;
    bool has_normals;
} NodeMesh;

static thud_vec3 from_assimp(struct aiVector3D v) { return (thud_vec3){v.x, v.y, v.z}; }

static bool append_mesh(const Converter *converter, const struct aiMesh *mesh, const Affine *bake, NodeMesh *out) {
    if (!count_triangles(mesh)) return true;
    bool known = mesh->mMaterialIndex < converter->imported->mNumMaterials;
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (mesh->mFaces[i].mNumIndices != 3) continue;
        for (size_t c = 0; c < 3; c++)
            out->indices[3 * out->triangle_count + c] = (uint32_t)out->vertex_count + mesh->mFaces[i].mIndices[c];
        out->materials[out->triangle_count++] = known ? converter->material_ids[mesh->mMaterialIndex] : 0;
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++, out->vertex_count++) {
        thud_vec3 vertex = affine_point(bake, from_assimp(mesh->mVertices[i]));
        if (!isfinite(vertex.x) || !isfinite(vertex.y) || !isfinite(vertex.z)) return false;
        out->vertices[out->vertex_count] = vertex;
        if (mesh->mNormals) out->normals[out->vertex_count] = affine_normal(bake, from_assimp(mesh->mNormals[i]));
        out->has_normals &= thud_length(out->normals[out->vertex_count]) > 0;
    }
    return true;
}

static bool convert_mesh(Converter *converter, const struct aiNode *node, const Affine *bake, thud_mesh_def *def) {
    struct aiMesh *const *meshes = converter->imported->mMeshes;
    size_t vertices = 0, triangles = 0;
    *def = thud_mesh_defaults();
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        vertices += meshes[node->mMeshes[i]]->mNumVertices;
        triangles += count_triangles(meshes[node->mMeshes[i]]);
    }
    if (!triangles) return true;
    Arena *arena = &converter->model->arena;
    // An STL's normals belong to its faces, and would make every curve faceted.
    NodeMesh out = {.vertices = arena_allocate(arena, vertices, sizeof(thud_vec3)),
                    .normals = arena_allocate(arena, vertices, sizeof(thud_vec3)),
                    .indices = arena_allocate(arena, triangles, 3 * sizeof(uint32_t)),
                    .materials = arena_allocate(arena, triangles, sizeof(uint32_t)),
                    .has_normals = converter->file->format != FORMAT_STL};
    if (!out.vertices || !out.normals || !out.indices || !out.materials) return converter_fail_memory(converter);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!append_mesh(converter, meshes[node->mMeshes[i]], bake, &out))
            return model_fail(converter->file, "node \"%.100s\" has a vertex that is not finite", node->mName.data);
    def->vertices = out.vertices;
    def->vertex_count = out.vertex_count;
    def->indices = out.indices;
    def->materials = out.materials;
    def->triangle_count = out.triangle_count;
    if (out.has_normals) {
        def->normals = out.normals;
        def->normal_count = out.vertex_count;
    }
    return true;
}

static json_t *gltf_node(const Converter *converter, const json_t *indices, size_t at) {
    const json_t *index = json_array_get(indices, at);
    json_t *nodes = json_object_get(converter->file->gltf, "nodes");
    return index ? json_array_get(nodes, (size_t)json_number_value(index)) : NULL;
}

// Assimp 5.2 drops a glTF node's extras, and later ones drop the lists in them, so the file's own tree is walked too.
typedef struct Visit {
    const struct aiNode *node;
    const thud_node *parent;
    const Affine *outer;
    json_t *gltf, *gltf_children;
} Visit;

static bool convert_own_parts(Converter *converter, const Visit *visit, Affine *matrix) {
    thud_model *model = converter->model;
    const struct aiMatrix4x4 *m = &visit->node->mTransformation;
    const ai_real cells[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    Affine own = affine_scaling(1);
    // An FBX root has no transform of its own. Assimp 5.4 puts the unit and axes there, which `to_thud` has already.
    for (int i = 0; i < 12 && (visit->parent || converter->file->format != FORMAT_FBX); i++) {
        own.m[i / 4][i % 4] = (double)cells[i / 4][i % 4];
        if (!isfinite(own.m[i / 4][i % 4]))
            return model_fail(converter->file, "node \"%.100s\" has a transform that is not finite",
                              visit->node->mName.data);
    }
    *matrix = affine_after(visit->outer, &own);
    Affine in_thud = affine_after(matrix, &converter->from_thud);
    in_thud = affine_after(&converter->to_thud, &in_thud);
    Decomposition split = affine_decompose(&in_thud);
    Affine bake = affine_after(&split.rest, &converter->to_thud);

    model->matrices[model->node_count] = split.exact;
    thud_node *node = &model->nodes[model->node_count++];
    const char *name = converter->file->format == FORMAT_OBJ && !visit->parent ? "" : visit->node->mName.data;
    *node = (thud_node){.name = arena_copy(&model->arena, name), .parent = visit->parent, .transform = split.transform};
    json_t *extras = json_object_get(visit->gltf, "extras");
    bool copied = converter->file->gltf
                      ? property_from_json(&model->arena, json_is_object(extras) ? extras : NULL, &node->properties)
                      : property_from_metadata(&model->arena, visit->node->mMetaData, &node->properties);
    if (!copied || !node->name) return converter_fail_memory(converter);
    if (!convert_mesh(converter, visit->node, &bake, &node->mesh)) return false;
    return node->mesh.triangle_count >= gltf_triangles_of(converter->file, visit->gltf) ||
           model_fail(converter->file, "node \"%.100s\" has a triangle whose index is out of range", node->name);
}

static bool convert_node(Converter *converter, const Visit *visit) {
    const thud_node *node = &converter->model->nodes[converter->model->node_count];
    Affine matrix;
    if (!convert_own_parts(converter, visit, &matrix)) return false;
    for (unsigned i = 0; i < visit->node->mNumChildren; i++) {
        json_t *gltf = gltf_node(converter, visit->gltf_children, i);
        Visit child = {visit->node->mChildren[i], node, &matrix, gltf, json_object_get(gltf, "children")};
        if (child.node && !convert_node(converter, &child)) return false;
    }
    return true;
}

// Assimp makes a glTF scene's only node the root, and puts several under a root of its own.
static void find_gltf_root(const Converter *converter, Visit *root) {
    const json_t *gltf = converter->file->gltf;
    size_t chosen = (size_t)json_number_value(json_object_get(gltf, "scene"));
    root->gltf_children = json_object_get(json_array_get(json_object_get(gltf, "scenes"), chosen), "nodes");
    if (json_array_size(root->gltf_children) != 1) return;
    root->gltf = gltf_node(converter, root->gltf_children, 0);
    root->gltf_children = json_object_get(root->gltf, "children");
}

bool model_convert(thud_model *model, const ModelFile *file, const struct aiScene *imported,
                   const thud_model_def *def) {
    Converter converter = {.model = model, .file = file, .imported = imported};
    choose_axes(&converter, def);
    if (!convert_materials(&converter) || !measure_node(&converter, imported->mRootNode, 0)) return false;
    model->path = arena_copy(&model->arena, file->path);
    model->nodes = arena_allocate(&model->arena, converter.nodes, sizeof *model->nodes);
    model->matrices = arena_allocate(&model->arena, converter.nodes, sizeof *model->matrices);
    if (!model->path || !model->nodes || !model->matrices) return converter_fail_memory(&converter);
    Affine none = affine_scaling(1);
    Visit root = {.node = imported->mRootNode, .outer = &none};
    find_gltf_root(&converter, &root);
    return convert_node(&converter, &root);
}
