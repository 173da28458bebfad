// A model's polygons, in the pose that the file's blend shapes and bones give them.
#include "model/formats/fbx/fbx.h"

#include <math.h>

typedef enum FbxMapping {
    MAPPED_NOWHERE,
    MAPPED_BY_CORNER,
    MAPPED_BY_POINT,
    MAPPED_BY_POLYGON,
    MAPPED_TO_ALL
} FbxMapping;

// Normals, texture coordinates or materials.
typedef struct FbxLayer {
    FbxMapping mapping;
    size_t width;
    FbxNumbers values, indices;
} FbxLayer;

typedef struct FbxMesh {
    Fbx *fbx;
    Arena arena;
    const FbxObject *geometry;
    ImportNode *node;
    DVec3 *points;
    size_t point_count;
    Blend *blends; // NULL without a skin
    FbxLayer normals, uvs, materials;
    ARRAY(uint32_t) appearances;
} FbxMesh;

static bool mesh_numbers(FbxMesh *mesh, const FbxRecord *record, const char *name, FbxNumbers *numbers) {
    return fbx_numbers(&mesh->fbx->file, record, name, &mesh->arena, numbers);
}

static bool read_fbx_layer(FbxMesh *mesh, const char *name, const char *values, const char *indices, FbxLayer *layer) {
    static const struct {
        const char *word;
        FbxMapping mapping;
    } MAPPINGS[] = {{"ByPolygonVertex", MAPPED_BY_CORNER}, {"ByVertice", MAPPED_BY_POINT},
                    {"ByVertex", MAPPED_BY_POINT},         {"ByControlPoint", MAPPED_BY_POINT},
                    {"ByPolygon", MAPPED_BY_POLYGON},      {"AllSame", MAPPED_TO_ALL}};
    const FbxFile *file = &mesh->fbx->file;
    const FbxRecord *record = fbx_child(file, mesh->geometry->record, name);
    Span mapping = fbx_value(file, fbx_child(file, record, "MappingInformationType"), 0).bytes;
    for (size_t i = 0; i < LENGTH_OF(MAPPINGS); i++)
        if (span_is(mapping, MAPPINGS[i].word)) layer->mapping = MAPPINGS[i].mapping;
    bool direct =
        !indices || span_is(fbx_value(file, fbx_child(file, record, "ReferenceInformationType"), 0).bytes, "Direct");
    return mesh_numbers(mesh, record, values, &layer->values) &&
           (direct || mesh_numbers(mesh, record, indices, &layer->indices));
}

// NULL where the layer has nothing, which exporters allow themselves.
static const double *layer_at(const FbxLayer *layer, size_t corner, size_t point, size_t polygon) {
    size_t places[] = {[MAPPED_NOWHERE] = SIZE_MAX,
                       [MAPPED_BY_CORNER] = corner,
                       [MAPPED_BY_POINT] = point,
                       [MAPPED_BY_POLYGON] = polygon,
                       [MAPPED_TO_ALL] = 0};
    size_t place = places[layer->mapping], count = layer->values.count / layer->width;
    double index = !layer->indices.count          ? (double)place
                   : place < layer->indices.count ? layer->indices.items[place]
                                                  : -1;
    return index >= 0 && index < (double)count ? layer->values.items + (size_t)index * layer->width : NULL;
}

// Blender puts a weight for each of a shape's vertices, in per cent, where FullWeights belong.
static bool add_blend_shape(FbxMesh *mesh, const FbxRecord *shape, double weight, FbxNumbers each) {
    FbxNumbers indices, offsets;
    if (!shape || weight == 0) return true;
    if (!mesh_numbers(mesh, shape, "Indexes", &indices) || !mesh_numbers(mesh, shape, "Vertices", &offsets))
        return false;
    for (size_t i = 0; i < indices.count && i < offsets.count / 3; i++) {
        const double *offset = offsets.items + 3 * i;
        if (!(indices.items[i] >= 0 && indices.items[i] < (double)mesh->point_count)) continue;
        double share = each.count == indices.count ? weight * each.items[i] / 100 : weight;
        DVec3 *point = &mesh->points[(size_t)indices.items[i]];
        *point = dvec3_add(*point, dvec3_scale((DVec3){offset[0], offset[1], offset[2]}, share));
    }
    return true;
}

// FBX 7.1 has its shapes within the geometry, each with a property of its name.
static bool add_inner_shapes(FbxMesh *mesh) {
    const FbxFile *file = &mesh->fbx->file;
    FbxProperties properties = fbx_properties(mesh->fbx, mesh->geometry->record);
    for (const FbxRecord *shape = fbx_child(file, mesh->geometry->record, "Shape"); shape;
         shape = fbx_next(file, shape, "Shape")) {
        Span name = fbx_value(file, shape, 0).bytes;
        const char *key = arena_copy_span(&mesh->arena, name.start, name.length);
        if (!key) return import_fail_memory(mesh->fbx->import);
        if (!add_blend_shape(mesh, shape, fbx_number(properties, key, 0) / 100, (FbxNumbers){0})) return false;
    }
    return true;
}

typedef struct BlendKey {
    double percent;
    const FbxRecord *shape; // NULL for the mesh as it is
} BlendKey;

static int compare_blend_keys(const void *first, const void *second) {
    const BlendKey *a = first, *b = second;
    return a->percent != b->percent ? (a->percent > b->percent ? 1 : -1)
                                    : (a->shape > b->shape) - (a->shape < b->shape);
}

// A channel has no shape at zero, and each of its shapes at their FullWeights, in per cent. It runs straight between
// them, and on beyond the ends.
static bool add_blend_channel(FbxMesh *mesh, const FbxObject *channel) {
    const Fbx *fbx = mesh->fbx;
    double stated = fbx_value(&fbx->file, fbx_child(&fbx->file, channel->record, "DeformPercent"), 0).number;
    FbxProperties properties = fbx_properties(fbx, channel->record);
    properties.defaults = NULL;
    double percent = fbx_number(properties, "DeformPercent", stated);
    FbxNumbers reached;
    ARRAY(BlendKey) keys = {0};
    if (percent == 0) return true;
    if (!mesh_numbers(mesh, channel->record, "FullWeights", &reached)) return false;
    for (const FbxLink *link = NULL; (link = fbx_link(fbx, channel->id, link, "Geometry"));)
        if (!ARRAY_PUSH(&mesh->arena, keys, (BlendKey){100, link->child->record}))
            return import_fail_memory(fbx->import);
    for (size_t i = 0; i < keys.count && reached.count == keys.count; i++)
        if (isfinite(reached.items[i])) keys.items[i].percent = reached.items[i];
    if (!keys.count) return true;
    if (reached.count == keys.count) reached.count = 0;
    if (!ARRAY_PUSH(&mesh->arena, keys, (BlendKey){0, NULL})) return import_fail_memory(fbx->import);
    qsort(keys.items, keys.count, sizeof(BlendKey), compare_blend_keys);
    const BlendKey *low = keys.items;
    while (low + 2 < keys.items + keys.count && low[1].percent < percent) low++;
    double span = low[1].percent - low->percent, fraction = span > 0 ? (percent - low->percent) / span : 1;
    return add_blend_shape(mesh, low->shape, 1 - fraction, reached) &&
           add_blend_shape(mesh, low[1].shape, fraction, reached);
}

// A cluster's Transform takes the mesh's node into its bone's space, as they stood when they were bound.
static bool add_skin_cluster(FbxMesh *mesh, const FbxObject *cluster) {
    const FbxLink *bone = fbx_link(mesh->fbx, cluster->id, NULL, "Model");
    FbxNumbers indices, weights, cells;
    if (!mesh_numbers(mesh, cluster->record, "Indexes", &indices) ||
        !mesh_numbers(mesh, cluster->record, "Weights", &weights) ||
        !mesh_numbers(mesh, cluster->record, "Transform", &cells))
        return false;
    if (!bone || !bone->child->node || cells.count != 16) return true;
    if (!mesh->blends) mesh->blends = arena_allocate(&mesh->arena, mesh->point_count, sizeof(Blend));
    if (!mesh->blends) return import_fail_memory(mesh->fbx->import);
    Affine posed = mesh->fbx->import->nodes.items[bone->child->node].details.matrix;
    Affine matrix = affine_after(posed, affine_after(affine_of_cells(cells.items), mesh->node->geometry));
    for (size_t i = 0; i < indices.count && i < weights.count; i++)
        if (indices.items[i] >= 0 && indices.items[i] < (double)mesh->point_count)
            blend_add(&mesh->blends[(size_t)indices.items[i]], &matrix, weights.items[i]);
    return true;
}

static bool deform_fbx_mesh(FbxMesh *mesh) {
    const Fbx *fbx = mesh->fbx;
    for (const FbxLink *link = NULL; (link = fbx_link(fbx, mesh->geometry->id, link, "Deformer"));) {
        const FbxObject *deformer = link->child;
        bool skin = fbx_is(fbx, deformer, "Skin"), shapes = fbx_is(fbx, deformer, "BlendShape");
        Span method = fbx_value(&fbx->file, fbx_child(&fbx->file, deformer->record, "SkinningType"), 0).bytes;
        if (skin && mesh->blends) continue;
        if (!skin && !shapes &&
            !import_warn(fbx->import, "the vertex cache of \"%.100s\" is not applied", mesh->node->name))
            return false;
        if ((span_is(method, "DualQuaternion") || span_is(method, "Blend")) &&
            !import_warn(fbx->import, "\"%.100s\" is skinned linearly, and not by dual quaternions", mesh->node->name))
            return false;
        for (const FbxLink *part = NULL; (skin || shapes) && (part = fbx_link(fbx, deformer->id, part, "Deformer"));)
            if (!(skin ? add_skin_cluster(mesh, part->child) : add_blend_channel(mesh, part->child))) return false;
    }
    return true;
}

static Vertex fbx_vertex(const FbxMesh *mesh, size_t corner, size_t point, size_t polygon) {
    const double *normal = layer_at(&mesh->normals, corner, point, polygon),
                 *uv = layer_at(&mesh->uvs, corner, point, polygon);
    Vertex vertex = {.position = dvec3_round(mesh->points[point])};
    if (normal) vertex.normal = dvec3_round((DVec3){normal[0], normal[1], normal[2]});
    if (uv) vertex.uv = (thud_uv){(float)uv[0], (float)(1 - uv[1])};
    if (!mesh->blends) return vertex;
    Affine unweighted = affine_after(mesh->node->details.matrix, mesh->node->geometry);
    blend_apply(&mesh->blends[point], &unweighted, &vertex);
    return vertex;
}

// A polygon's last index is stored as -1 - index.
static bool add_fbx_polygons(FbxMesh *mesh, Surface *surface) {
    Import *import = mesh->fbx->import;
    FbxNumbers indices;
    if (!mesh_numbers(mesh, mesh->geometry->record, "PolygonVertexIndex", &indices)) return false;
    for (size_t corner = 0, polygon = 0; corner < indices.count; corner++) {
        double stored = indices.items[corner], point = stored < 0 ? -1 - stored : stored;
        if (!(point >= 0 && point < (double)mesh->point_count))
            return import_fail(import, "\"%.100s\" has the index %.0f, but %zu vertices", mesh->node->name, point,
                               mesh->point_count);
        if (!import_corner(import, surface->vertices.count) ||
            !import_vertex(import, surface, fbx_vertex(mesh, corner, (size_t)point, polygon)))
            return false;
        if (stored >= 0 && corner + 1 < indices.count) continue;
        const double *slot = layer_at(&mesh->materials, corner, (size_t)point, polygon++);
        size_t material = slot && *slot >= 0 && *slot < (double)mesh->appearances.count ? (size_t)*slot : 0;
        if (import->polygon.count < 3) surface->vertices.count -= import->polygon.count;
        if (!import_polygon(import, surface, mesh->appearances.count ? mesh->appearances.items[material] : 0))
            return false;
    }
    return true;
}

static bool read_fbx_mesh(FbxMesh *mesh, const FbxObject *model, Surface *surface) {
    Fbx *fbx = mesh->fbx;
    for (const FbxLink *link = NULL; (link = fbx_link(fbx, model->id, link, "Material"));) {
        if (!fbx_material(fbx, link->child)) return false;
        if (!ARRAY_PUSH(&mesh->arena, mesh->appearances, link->child->appearance))
            return import_fail_memory(fbx->import);
    }
    FbxNumbers xyz;
    if (!mesh_numbers(mesh, mesh->geometry->record, "Vertices", &xyz)) return false;
    if (xyz.count % 3)
        return import_fail(fbx->import, "the file is damaged: a vertex of \"%.100s\" lacks a coordinate",
                           mesh->node->name);
    mesh->point_count = xyz.count / 3;
    mesh->points = arena_allocate(&mesh->arena, mesh->point_count, sizeof(DVec3));
    if (!mesh->points) return import_fail_memory(fbx->import);
    for (size_t i = 0; i < mesh->point_count; i++)
        mesh->points[i] = (DVec3){xyz.items[3 * i], xyz.items[3 * i + 1], xyz.items[3 * i + 2]};
    if (!add_inner_shapes(mesh) || !deform_fbx_mesh(mesh) ||
        !read_fbx_layer(mesh, "LayerElementNormal", "Normals", "NormalsIndex", &mesh->normals) ||
        !read_fbx_layer(mesh, "LayerElementUV", "UV", "UVIndex", &mesh->uvs) ||
        !read_fbx_layer(mesh, "LayerElementMaterial", "Materials", NULL, &mesh->materials))
        return false;
    surface->has_uvs = mesh->uvs.values.count > 0;
    mesh->node->skinned = mesh->blends != NULL;
    return add_fbx_polygons(mesh, surface);
}

static bool have_same_materials(const Fbx *fbx, const FbxObject *a, const FbxObject *b) {
    for (const FbxLink *first = NULL, *second = NULL;;) {
        first = fbx_link(fbx, a->id, first, "Material");
        second = fbx_link(fbx, b->id, second, "Material");
        if (!first || !second) return first == second;
        if (first->child != second->child) return false;
    }
}

bool fbx_surface(Fbx *fbx, const FbxObject *model) {
    ImportNode *node = &fbx->import->nodes.items[model->node];
    const FbxLink *link = fbx_link(fbx, model->id, NULL, "Geometry");
    if (!link || fbx_is(fbx, link->child, "Line") || fbx_is(fbx, link->child, "NurbsCurve")) return true;
    FbxObject *geometry = link->child;
    if (!fbx_is(fbx, geometry, "Mesh"))
        return import_warn(fbx->import, "\"%.100s\" is a curved surface, and is left out: convert it to polygons",
                           node->name);
    bool shared = geometry->user && have_same_materials(fbx, geometry->user, model);
    node->surface = shared ? geometry->surface : import_allocate(fbx->import, 1, sizeof(Surface));
    if (shared || !node->surface) return shared;
    FbxMesh mesh = {
        .fbx = fbx, .geometry = geometry, .node = node, .normals.width = 3, .uvs.width = 2, .materials.width = 1};
    bool read = read_fbx_mesh(&mesh, model, node->surface);
    arena_release(&mesh.arena);
    geometry->surface = node->surface;
    geometry->user = node->skinned ? NULL : model;
    return read;
}
