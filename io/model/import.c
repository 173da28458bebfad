#include "model/import.h"

#include "base/property.h"

#include <math.h>

void *import_allocate(Import *import, size_t count, size_t size) {
    void *memory = arena_allocate(&import->scratch, count, size);
    if (!memory) import_fail_memory(import);
    return memory;
}

bool import_check_depth(const Import *import, int depth) {
    return depth < THUD_MAX_MODEL_DEPTH || file_fail(import->error, THUD_ERROR_LIMIT, import->path,
                                                     "nodes nest more than %d deep", THUD_MAX_MODEL_DEPTH);
}

static bool check_model_size(const Import *import, size_t vertices, size_t faces) {
    return (faces <= THUD_MAX_TRIANGLES && vertices <= 3 * (size_t)THUD_MAX_TRIANGLES) ||
           file_fail(import->error, THUD_ERROR_LIMIT, import->path, "the model has more than %d triangles",
                     THUD_MAX_TRIANGLES);
}

ImportNode *import_node(Import *import, size_t parent, Span name) {
    if (import->nodes.count == THUD_MAX_MODEL_NODES) {
        file_fail(import->error, THUD_ERROR_LIMIT, import->path, "the model has more than %d nodes",
                  THUD_MAX_MODEL_NODES);
        return NULL;
    }
    ImportNode node = {.name = arena_copy_span(&import->model->arena, name.start, name.length),
                       .parent = parent,
                       .properties = property_of_kind(THUD_PROPERTY_OBJECT),
                       .geometry = affine_identity(),
                       .details.matrix = affine_identity()};
    if (node.name && ARRAY_PUSH(&import->scratch, import->nodes, node))
        return &import->nodes.items[import->nodes.count - 1];
    import_fail_memory(import);
    return NULL;
}

bool import_vertex(Import *import, Surface *surface, Vertex vertex) {
    return check_model_size(import, ++import->vertex_count, 0) &&
           (ARRAY_PUSH(&import->scratch, surface->vertices, vertex) || import_fail_memory(import));
}

bool import_triangle(Import *import, Surface *surface, Face face) {
    return check_model_size(import, 0, ++import->face_count) &&
           (ARRAY_PUSH(&import->scratch, surface->faces, face) || import_fail_memory(import));
}

bool import_corner(Import *import, size_t vertex) {
    if (import->polygon.count == THUD_MAX_FACE_CORNERS)
        return file_fail(import->error, THUD_ERROR_LIMIT, import->path,
                         "a face has more corners than the limit of %d: export it as triangles", THUD_MAX_FACE_CORNERS);
    return ARRAY_PUSH(&import->scratch, import->polygon, (uint32_t)vertex) || import_fail_memory(import);
}

bool import_polygon(Import *import, Surface *surface, uint32_t appearance) {
    size_t count = import->polygon.count;
    const uint32_t *vertices = import->polygon.items;
    import->polygon.count = 0;
    if (count < 3) return true;
    if (!ARRAY_RESERVE(&import->scratch, import->corners, count) ||
        !ARRAY_RESERVE(&import->scratch, import->triangles, 3 * count))
        return import_fail_memory(import);
    for (size_t i = 0; i < count; i++)
        import->corners.items[i].position = surface->vertices.items[vertices[i]].position;
    uint32_t(*triangles)[3] = (uint32_t(*)[3])import->triangles.items;
    triangulate(import->corners.items, (uint32_t)count, triangles);
    for (size_t i = 0; i < count - 2; i++) {
        Face face = {{vertices[triangles[i][0]], vertices[triangles[i][1]], vertices[triangles[i][2]]}, appearance};
        if (!import_triangle(import, surface, face)) return false;
    }
    return true;
}

thud_appearance *import_appearance(Import *import, Span name) {
    thud_model *model = import->model;
    thud_appearance added = {.name = arena_copy_span(&model->arena, name.start, name.length),
                             .material = name.length ? (uint32_t)model->materials.count + 1 : 0,
                             .colour = {1, 1, 1},
                             .alpha = 1};
    if (added.name && (!name.length || ARRAY_PUSH(&model->arena, model->materials, added.name)) &&
        ARRAY_PUSH(&model->arena, model->appearances, added))
        return &model->appearances.items[model->appearances.count - 1];
    import_fail_memory(import);
    return NULL;
}

const char *import_companion(Import *import, const char *relative) {
    thud_model *model = import->model;
    const char *path = path_beside(&model->arena, import->path, relative);
    for (size_t i = 0; path && i < model->files.count; i++)
        if (!strcmp(model->files.items[i], path)) return model->files.items[i];
    if (path && ARRAY_PUSH(&model->arena, model->files, path)) return path;
    import_fail_memory(import);
    return NULL;
}

void blend_add(Blend *blend, const Affine *matrix, double weight) {
    affine_accumulate(&blend->sum, matrix, weight);
    blend->weight += weight;
}

void blend_apply(const Blend *blend, const Affine *unweighted, Vertex *vertex) {
    Affine matrix = blend->weight > 0 ? affine_after(affine_scaling(1 / blend->weight), blend->sum) : *unweighted;
    vertex->position = affine_point(&matrix, vertex->position);
    vertex->normal = affine_normal(&matrix, vertex->normal);
}

Affine up_axis_rotation(thud_up up) {
    return up == THUD_UP_X ? affine_rotation(2, 90) : up == THUD_UP_Z ? affine_rotation(0, -90) : affine_identity();
}

static bool is_finite_point(thud_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

static bool bake_vertices(const Import *import, const Surface *surface, const Affine *bake, thud_node *node) {
    Arena *arena = &import->model->arena;
    size_t count = surface->vertices.count;
    bool has_normals = true;
    for (size_t i = 0; i < count && has_normals; i++)
        has_normals = thud_length(affine_normal(bake, surface->vertices.items[i].normal)) > 0;
    thud_vec3 *vertices = arena_allocate(arena, count, sizeof *vertices);
    thud_vec3 *normals = has_normals ? arena_allocate(arena, count, sizeof *normals) : NULL;
    if (!vertices || (has_normals && !normals)) return import_fail_memory(import);
    for (size_t i = 0; i < count; i++) {
        vertices[i] = affine_point(bake, surface->vertices.items[i].position);
        if (!is_finite_point(vertices[i]))
            return import_fail(import, "node \"%.100s\" has a vertex that is not finite", node->name);
        if (normals) normals[i] = affine_normal(bake, surface->vertices.items[i].normal);
    }
    node->mesh.vertices = vertices;
    node->mesh.vertex_count = count;
    node->mesh.normals = normals;
    node->mesh.normal_count = normals ? count : 0;
    return true;
}

static bool copy_faces(const Import *import, const Surface *surface, thud_node *node) {
    thud_model *model = import->model;
    size_t count = surface->faces.count;
    uint32_t *indices = arena_allocate(&model->arena, count, 5 * sizeof *indices);
    thud_uv *uvs = surface->has_uvs ? arena_allocate(&model->arena, surface->vertices.count, sizeof *uvs) : NULL;
    if (!indices || (surface->has_uvs && !uvs)) return import_fail_memory(import);
    uint32_t *materials = indices + 3 * count, *appearances = materials + count;
    for (size_t i = 0; i < count; i++) {
        const Face *face = &surface->faces.items[i];
        memcpy(indices + 3 * i, face->corners, sizeof face->corners);
        appearances[i] = face->appearance;
        materials[i] = face->appearance ? model->appearances.items[face->appearance - 1].material : 0;
    }
    for (size_t i = 0; uvs && i < surface->vertices.count; i++) {
        thud_uv uv = surface->vertices.items[i].uv;
        if (isfinite(uv.u) && isfinite(uv.v)) uvs[i] = uv;
    }
    node->mesh.indices = indices;
    node->mesh.materials = materials;
    node->mesh.triangle_count = count;
    node->appearances = appearances;
    node->uvs = uvs;
    return true;
}

// Instances share their arrays.
static bool bake_surface(const Import *import, Surface *surface, Affine bake, thud_node *node) {
    if (surface->baked) {
        thud_transform v1_space = node->mesh.v1_space;
        node->mesh = surface->baked->mesh;
        node->mesh.v1_space = v1_space;
        node->uvs = surface->baked->uvs;
        node->appearances = surface->baked->appearances;
        if (!memcmp(&bake, &surface->bake, sizeof bake)) return true;
    } else if (!copy_faces(import, surface, node)) {
        return false;
    }
    surface->baked = node;
    surface->bake = bake;
    return bake_vertices(import, surface, &bake, node);
}

static thud_transform v1_space_of(Affine v1, Affine now) {
    Affine change = affine_after(v1, affine_inverse(now));
    bool changed = memcmp(&v1, &now, sizeof now) != 0 && affine_is_finite(&change);
    return changed ? affine_decompose(&change).transform : thud_transform_at(thud_xyz(0, 0, 0));
}

static bool finish_node(Import *import, size_t index) {
    thud_model *model = import->model;
    const ImportNode *from = &import->nodes.items[index];
    Affine matrix =
        affine_after(affine_after(import->to_thud, from->details.matrix), affine_inverse(import->own_to_thud));
    if (from->parent == NO_NODE && !index && memcmp(&import->to_thud, &import->own_to_thud, sizeof matrix) != 0)
        matrix = affine_identity(); // the root stands for the file, and not for an object in it
    if (!affine_is_finite(&matrix))
        return import_fail(import, "node \"%.100s\" has a transform that is not finite", from->name);
    Decomposition split = affine_decompose(&matrix);
    thud_node *node = &model->nodes[index];
    *node = (thud_node){.name = from->name,
                        .parent = from->parent == NO_NODE ? NULL : &model->nodes[from->parent],
                        .transform = split.transform,
                        .mesh = thud_mesh_defaults(),
                        .properties = from->properties};
    model->details[index] = from->details;
    model->details[index].matrix = split.exact;
    model->details[index].rest = split.rest;
    DVec3 x = affine_column(&matrix, 0), y = affine_column(&matrix, 1), z = affine_column(&matrix, 2);
    model->details[index].vanishes = !from->skinned && dvec3_dot(x, x) + dvec3_dot(y, y) + dvec3_dot(z, z) == 0;
    Affine own = affine_after(import->own_to_thud, from->geometry);
    node->mesh.v1_space = v1_space_of(import->v1_to_thud, own);
    if (!from->surface || !from->surface->faces.count) return true;
    Affine bake =
        from->skinned ? affine_after(affine_inverse(split.exact), import->to_thud) : affine_after(split.rest, own);
    if (!bake_surface(import, from->surface, bake, node)) return false;
    uint32_t *joints =
        from->skinned && model->gltf ? arena_allocate(&model->arena, node->mesh.triangle_count, sizeof *joints) : NULL;
    if (from->skinned && model->gltf && !joints) return import_fail_memory(import);
    for (size_t i = 0; joints && i < node->mesh.triangle_count; i++)
        joints[i] = from->surface->vertices.items[node->mesh.indices[3 * i]].joint;
    model->details[index].joints = joints;
    return true;
}

bool import_finish(Import *import) {
    thud_model *model = import->model;
    // A small file can use one large mesh in many nodes, so the limit comes before any copying.
    size_t count = import->nodes.count, vertices = 0, faces = 0;
    for (size_t i = 0; i < count; i++) {
        const Surface *surface = import->nodes.items[i].surface;
        vertices += surface ? surface->vertices.count : 0;
        faces += surface ? surface->faces.count : 0;
        if (!check_model_size(import, vertices, faces)) return false;
    }
    model->nodes = arena_allocate(&model->arena, count, sizeof *model->nodes);
    model->details = arena_allocate(&model->arena, count, sizeof *model->details);
    if (!model->nodes || !model->details) return import_fail_memory(import);
    model->node_count = count - import->hidden_count;
    model->to_thud = import->to_thud;
    model->v1_space = v1_space_of(import->v1_to_thud, import->to_thud);
    for (size_t i = 0; i < count; i++)
        if (!finish_node(import, i)) return false;
    return true;
}
