// Meshes, written out or from a model file, and height fields.
#include "base/file.h"
#include "base/suggest.h"
#include "scene/keys.h"
#include "scene/scene.h"

static bool read_integers(const Value *list, size_t count, uint64_t max, uint32_t *numbers) {
    if (!json_is_array(list->json) || json_array_size(list->json) != count)
        return value_fail(list, " must be a list of %zu whole numbers", count);
    for (size_t i = 0; i < count; i++) {
        Value item = value_item(list, i);
        uint64_t number;
        if (!value_read_integer(&item, max, &number)) return false;
        numbers[i] = (uint32_t)number;
    }
    return true;
}

static bool read_materials(const Value *object, size_t count, Arena *scratch, const uint32_t **materials) {
    Value list = value_member(object, "materials");
    if (!list.json) return true;
    uint32_t *read = arena_allocate(scratch, count, sizeof *read);
    *materials = read;
    return read ? read_integers(&list, count, UINT32_MAX, read) : value_fail_memory(object);
}

static bool read_triangles(const Value *list, Arena *scratch, thud_mesh_def *def) {
    def->triangle_count = json_array_size(list->json);
    uint32_t *indices = arena_allocate(scratch, def->triangle_count, 3 * sizeof *indices);
    def->indices = indices;
    if (!indices) return value_fail_memory(list);
    for (size_t i = 0; i < def->triangle_count; i++) {
        Value triangle = value_item(list, i);
        if (!read_integers(&triangle, 3, def->vertex_count - 1, indices + 3 * i)) return false;
    }
    return value_check_list(list);
}

static bool read_written_mesh(const Reader *reader, const Value *mesh, MeshUse use, Arena *scratch,
                              SceneShape *result) {
    thud_mesh_def def = thud_mesh_defaults();
    Value vertices = value_member(mesh, "vertices"), normals = value_member(mesh, "normals");
    Value triangles = value_member(mesh, "triangles");
    if (!value_read_keys(mesh, MESH_KEYS, &def) || !value_require(mesh, "vertices") ||
        !value_require(mesh, "triangles") || !value_read_points(&vertices, scratch, &def.vertices, &def.vertex_count) ||
        !value_read_points(&normals, scratch, &def.normals, &def.normal_count))
        return false;
    if (!def.vertex_count) return value_fail(&vertices, " is empty, but a triangle needs three");
    if (normals.json && def.normal_count != def.vertex_count)
        return value_fail(&normals, " is a list of %zu, but must have one for each of the %zu vertices",
                          def.normal_count, def.vertex_count);
    if (!read_triangles(&triangles, scratch, &def) ||
        !read_materials(mesh, def.triangle_count, scratch, &def.materials))
        return false;
    thud_error cause;
    result->shape = mesh_shape(&def, use, &reader->scene->game.allocator, &cause);
    return result->shape.kind || value_forward_def(mesh, MESH_KEYS, &cause);
}

static bool open_model(thud_scene *scene, const Value *file, thud_model_def def, const thud_model **model) {
    const char *relative;
    if (!value_read_text(file, &relative)) return false;
    if (!*relative) return value_fail(file, " is empty, but must be a model file's path");
    const char *path = path_beside(&scene->arena, scene->path, relative);
    if (!path) return value_fail_memory(file);
    for (size_t i = 0; i < scene->models.count; i++) {
        const SceneModel *known = &scene->models.items[i];
        *model = known->model;
        if (known->def.scale == def.scale && known->def.up == def.up && !strcmp(known->model->path, path)) return true;
    }
    thud_error cause;
    thud_model *loaded = thud_model_load(path, &def, &cause);
    *model = loaded;
    if (!loaded) return value_forward(file, &cause);
    return scene_add_model(scene, (SceneModel){def, loaded, loaded}) || value_fail_memory(file);
}

static bool read_node(const thud_model *model, const Value *name, const thud_node **node) {
    Suggestion suggestion = {0};
    if (!value_read_text(name, &suggestion.typed)) return false;
    *node = thud_model_find(model, suggestion.typed);
    if (*node) return true;
    for (size_t i = 0; thud_model_node(model, i); i++)
        suggestion_consider(&suggestion, thud_model_node(model, i)->name);
    if (!suggestion.best) return value_fail(name, " is \"%.100s\", but the model has no such node", suggestion.typed);
    return value_fail(name, " is \"%s\", but the model has no such node; did you mean \"%s\"?", suggestion.typed,
                      suggestion.best);
}

bool read_model_reference(Reader *reader, const Value *value, const Key *keys, const thud_model **model,
                          Selected *selected) {
    thud_model_def def = thud_model_defaults();
    Value file = json_is_string(value->json) ? *value : value_member(value, "file");
    Value node = value_member(value, "node"), without = value_member(value, "without");
    if (!json_is_string(value->json) && !(value_read_keys(value, keys, &def) && value_require(value, "file")))
        return false;
    thud_selection selection = {.without_count = json_array_size(without.json)};
    const char **names = arena_allocate(&reader->scratch, selection.without_count, sizeof(const char *));
    if (!names) return failed(value_fail_memory(value));
    for (size_t i = 0; i < selection.without_count; i++) {
        Value name = value_item(&without, i);
        if (!value_read_text(&name, &names[i])) return false;
    }
    selection.without = names;
    if (!value_check_list(&without) || !open_model(reader->scene, &file, def, model) ||
        (node.json && !read_node(*model, &node, &selection.node)))
        return false;
    thud_error cause;
    return select_parts(*model, &selection, &reader->scene->arena, selected, &cause) ||
           failed(value_forward_def(value, keys, &cause));
}

static bool read_model_mesh(Reader *reader, const Value *mesh, MeshUse use, SceneShape *result) {
    thud_scene *scene = reader->scene;
    Selected selected;
    if (!read_model_reference(reader, mesh, MODEL_KEYS, &result->model, &selected)) return false;
    const thud_model *model = result->model;
    result->node = thud_model_node(model, selected.root);
    result->visuals.first = scene->visuals.count;
    for (size_t i = 0; i < model->node_count; i++) {
        if (!selected.nodes[i] || !model->nodes[i].mesh.triangle_count) continue;
        Visual visual = {.model = model,
                         .node = &model->nodes[i],
                         .to_body = selected_matrix(model, &selected, i),
                         .hidden = selected.hidden};
        if (!ARRAY_PUSH(&scene->arena, scene->visuals, visual)) return value_fail_memory(mesh);
        result->visuals.count++;
    }
    thud_error cause;
    result->shape = selected_shape(model, &selected, use, &scene->game.allocator, &cause);
    return result->shape.kind || value_forward(mesh, &cause);
}

static bool read_mesh_use(const Value *mesh, MeshUse *use) {
    static const Key KEYS[] = {MEMBER(MeshUse, tolerance, KEY_FLOAT), MEMBER(MeshUse, max_parts, KEY_U32)};
    for (size_t i = 0; i < LENGTH_OF(KEYS); i++) {
        Value member = value_member(mesh, KEYS[i].name);
        if (!member.json) continue;
        if (use->kind != THUD_SHAPE_COMPOUND) return value_fail(&member, " is only for \"concave\"");
        if (!value_read_key(&member, &KEYS[i], use)) return false;
        if (!(json_number_value(member.json) > 0)) return value_fail(&member, " must be above zero");
    }
    return true;
}

bool read_mesh(Reader *reader, const Value *mesh, thud_shape_kind kind, Arena *scratch, SceneShape *result) {
    MeshUse use = {.kind = kind};
    if (!read_mesh_use(mesh, &use)) return false;
    if (json_is_string(mesh->json) || value_has(mesh, "file")) return read_model_mesh(reader, mesh, use, result);
    if (json_is_object(mesh->json)) return read_written_mesh(reader, mesh, use, scratch, result);
    return value_fail(mesh, " must be a model file's path, or an object with \"vertices\" and \"triangles\"");
}

static bool read_heights(const Value *rows, Arena *scratch, thud_height_field_def *def) {
    def->rows = json_array_size(rows->json);
    def->columns = json_array_size(json_array_get(rows->json, 0));
    if (def->rows < 2 || def->columns < 2)
        return value_fail(rows, " must be a list of at least 2 rows, each a list of at least 2 numbers");
    // Checked first, so that one long row can't ask for more memory than the file's size warrants.
    for (size_t i = 0; i < def->rows; i++) {
        Value row = value_item(rows, i);
        if (json_array_size(row.json) != def->columns)
            return value_fail(&row, " must be a list of %zu numbers, like the first row", def->columns);
    }
    float *heights = arena_allocate(scratch, def->rows * def->columns, sizeof *heights);
    def->heights = heights;
    if (!heights) return value_fail_memory(rows);
    for (size_t i = 0; i < def->rows; i++) {
        Value row = value_item(rows, i);
        if (!value_read_floats(&row, def->columns, heights + i * def->columns)) return false;
    }
    return true;
}

static bool read_holes(const Value *list, size_t cells, Arena *scratch, const bool **holes) {
    if (!list->json) return true;
    bool *read = arena_allocate(scratch, cells, sizeof *read);
    *holes = read;
    if (!read) return value_fail_memory(list);
    for (size_t i = 0; i < json_array_size(list->json); i++) {
        Value item = value_item(list, i);
        uint64_t cell;
        if (!value_read_integer(&item, cells - 1, &cell)) return false;
        read[cell] = true;
    }
    return value_check_list(list);
}

bool read_height_field(Reader *reader, const Value *field, Arena *scratch, SceneShape *result) {
    thud_height_field_def def = thud_height_field_defaults();
    Value heights = value_member(field, "heights"), holes = value_member(field, "holes");
    Value spacing = value_member(field, "spacing");
    float distances[2] = {def.spacing_x, def.spacing_z};
    if (!value_read_keys(field, HEIGHT_FIELD_KEYS, NULL) || !read_heights(&heights, scratch, &def) ||
        (spacing.json && !value_read_floats(&spacing, 2, distances)))
        return false;
    def.spacing_x = distances[0];
    def.spacing_z = distances[1];
    size_t cells = (def.rows - 1) * (def.columns - 1);
    if (!read_materials(field, cells, scratch, &def.materials) || !read_holes(&holes, cells, scratch, &def.holes))
        return false;
    thud_error cause;
    result->shape = thud_height_field_create(&def, &reader->scene->game.allocator, &cause);
    return result->shape.kind || value_forward(field, &cause);
}
