// What a game asks of a model.
#include "model/model.h"

#include <assimp/cimport.h>

enum { MODEL_DEF_TAG = 0x4D6F646C };
static const float MIN_MODEL_SCALE = 1e-6F, MAX_MODEL_SCALE = 1e6F;

thud_model_def thud_model_defaults(void) { return (thud_model_def){.scale = 1, .tag = MODEL_DEF_TAG}; }

static bool check_model_def(const char *path, const thud_model_def *def, thud_error *error) {
    if (!path) return file_fail(error, THUD_ERROR_ARGUMENT, NULL, "path is NULL");
    if (def->tag != MODEL_DEF_TAG)
        return file_fail(error, THUD_ERROR_ARGUMENT, path, "def must start from thud_model_defaults()");
    if (!(def->scale >= MIN_MODEL_SCALE && def->scale <= MAX_MODEL_SCALE))
        return file_fail(error, THUD_ERROR_ARGUMENT, path, "scale is %g, but must be a number from %g to %g",
                         (double)def->scale, (double)MIN_MODEL_SCALE, (double)MAX_MODEL_SCALE);
    return (unsigned)def->up <= THUD_UP_Z ||
           file_fail(error, THUD_ERROR_ARGUMENT, path, "up is %d, which is no thud_up", (int)def->up);
}

static thud_model *model_from_file(ModelFile *file, const thud_model_def *def) {
    const struct aiScene *imported = model_check(file) ? model_import(file) : NULL;
    if (!imported) return NULL;
    thud_model *model = calloc(1, sizeof *model);
    bool converted = model ? model_convert(model, file, imported, def) : file_fail_memory(file->error, file->path);
    aiReleaseImport(imported);
    if (converted) return model;
    thud_model_destroy(model);
    return NULL;
}

thud_model *thud_model_load(const char *path, const thud_model_def *def, thud_error *error) {
    thud_model_def chosen = def ? *def : thud_model_defaults();
    ModelFile file = {.path = path, .error = error};
    if (!check_model_def(path, &chosen, error) || !file_read(path, NAMED_BY_FILE, &file.bytes, error)) return NULL;
    thud_model *model = model_from_file(&file, &chosen);
    free(file.bytes.data);
    json_decref(file.gltf);
    return model;
}

void thud_model_destroy(thud_model *model) {
    if (!model) return;
    arena_release(&model->arena);
    free(model);
}

const thud_node *thud_model_node(const thud_model *model, size_t index) {
    return model && index < model->node_count ? &model->nodes[index] : NULL;
}

const thud_node *thud_model_find(const thud_model *model, const char *name) {
    for (size_t i = 0; model && name && i < model->node_count; i++)
        if (!strcmp(model->nodes[i].name, name)) return &model->nodes[i];
    return NULL;
}

const char *thud_model_material(const thud_model *model, uint32_t material) {
    return model && material >= 1 && material <= model->material_count ? model->materials[material - 1] : NULL;
}

static bool mark_skipped(const thud_model *model, const thud_node *const *without, size_t count, bool *skipped,
                         thud_error *error) {
    for (size_t i = 0; i < count; i++) {
        size_t index = without ? ((uintptr_t)without[i] - (uintptr_t)model->nodes) / sizeof(thud_node) : SIZE_MAX;
        if (index >= model->node_count)
            return file_fail(error, THUD_ERROR_ARGUMENT, model->path, "without[%zu] is no node of this model", i);
        skipped[index] = true;
    }
    for (size_t i = 1; i < model->node_count; i++) skipped[i] |= skipped[model->nodes[i].parent - model->nodes];
    return true;
}

// A mesh takes normals for all its vertices or for none.
static bool join_nodes(const thud_model *model, const bool *skipped, Arena *scratch, thud_mesh_def *whole) {
    bool has_normals = true;
    for (size_t i = 0; i < model->node_count; i++) {
        const thud_mesh_def *part = &model->nodes[i].mesh;
        if (skipped[i]) continue;
        whole->vertex_count += part->vertex_count;
        whole->triangle_count += part->triangle_count;
        has_normals &= part->normal_count == part->vertex_count;
    }
    whole->normal_count = has_normals ? whole->vertex_count : 0;
    thud_vec3 *vertices = arena_allocate(scratch, whole->vertex_count, sizeof *vertices);
    thud_vec3 *normals = arena_allocate(scratch, whole->normal_count, sizeof *normals);
    uint32_t *indices = arena_allocate(scratch, whole->triangle_count, 3 * sizeof *indices);
    uint32_t *materials = arena_allocate(scratch, whole->triangle_count, sizeof *materials);
    if (!vertices || !normals || !indices || !materials) return false;
    whole->vertices = vertices;
    whole->normals = has_normals ? normals : NULL;
    whole->indices = indices;
    whole->materials = materials;
    for (size_t i = 0; i < model->node_count; i++) {
        const thud_mesh_def *part = &model->nodes[i].mesh;
        if (skipped[i]) continue;
        uint32_t first = (uint32_t)(vertices - whole->vertices);
        for (size_t k = 0; k < 3 * part->triangle_count; k++) *indices++ = first + part->indices[k];
        for (size_t k = 0; k < part->triangle_count; k++) *materials++ = part->materials[k];
        for (size_t k = 0; k < part->vertex_count; k++) {
            *vertices++ = affine_point(&model->matrices[i], part->vertices[k]);
            if (has_normals) *normals++ = affine_normal(&model->matrices[i], part->normals[k]);
        }
    }
    return true;
}

static bool build_model_shape(const thud_model *model, const bool *skipped, Arena *scratch,
                              const thud_allocator *allocator, thud_shape *shape, thud_error *error) {
    thud_mesh_def whole = thud_mesh_defaults();
    if (!join_nodes(model, skipped, scratch, &whole)) return file_fail_memory(error, model->path);
    if (!whole.triangle_count) return file_fail(error, THUD_ERROR_DATA, model->path, "the model has no triangles");
    thud_error cause;
    *shape = thud_mesh_create(&whole, allocator, &cause);
    return shape->kind || file_fail(error, cause.code, model->path, "%s", cause.message);
}

thud_shape thud_model_shape(const thud_model *model, const thud_node *const *without, size_t count,
                            const thud_allocator *allocator, thud_error *error) {
    thud_shape shape = {THUD_SHAPE_NONE, {0, 0, 0}, NULL};
    Arena scratch = {0};
    bool *skipped = model ? arena_allocate(&scratch, model->node_count, sizeof *skipped) : NULL;
    if (!model)
        file_fail(error, THUD_ERROR_ARGUMENT, NULL, "model is NULL");
    else if (!skipped)
        file_fail_memory(error, model->path);
    else if (mark_skipped(model, without, count, skipped, error))
        build_model_shape(model, skipped, &scratch, allocator, &shape, error);
    arena_release(&scratch);
    return shape;
}
