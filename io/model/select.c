#include "model/select.h"

#include "base/suggest.h"

static const char MATERIAL_PREFIX[] = "material:";

// `?` is one character of UTF-8. Only the last `*` need ever take more, so the time is at most the lengths' product.
static bool pattern_matches(const char *name, const char *pattern) {
    const char *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?' || *pattern == *name) {
            for (name++; *pattern == '?' && (*name & 0xC0) == 0x80;) name++;
            pattern++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool name_equals(const char *name, const char *other) { return !strcmp(name, other); }

typedef bool NameTest(const char *name, const char *wanted);

static bool drop_nodes(const thud_model *model, NameTest *test, const char *wanted, bool *dropped) {
    bool found = false;
    for (size_t i = 0; i < model->node_count; i++)
        if (*model->nodes[i].name && test(model->nodes[i].name, wanted)) found = dropped[i] = true;
    return found;
}

static bool hide_materials(const thud_model *model, NameTest *test, const char *wanted, bool *hidden) {
    bool found = false;
    for (size_t i = 0; i < model->appearances.count; i++)
        if (model->appearances.items[i].material && test(model->appearances.items[i].name, wanted))
            found = hidden[i + 1] = true;
    return found;
}

// A node's whole name comes first, so that leaving out "Door" spares the frame that shares the door's material.
static bool leave_out(const thud_model *model, const char *entry, bool *dropped, bool *hidden) {
    if (drop_nodes(model, name_equals, entry, dropped)) return true;
    bool materials_only = !strncmp(entry, MATERIAL_PREFIX, strlen(MATERIAL_PREFIX));
    const char *name = entry + (materials_only ? strlen(MATERIAL_PREFIX) : 0);
    if (hide_materials(model, name_equals, name, hidden)) return true;
    bool found = hide_materials(model, pattern_matches, name, hidden);
    if (materials_only) return found;
    return drop_nodes(model, pattern_matches, name, dropped) || found ||
           (model->names_are_lists && drop_nodes(model, name_lists, name, dropped));
}

static bool fail_unmatched(const thud_model *model, size_t index, const char *entry, thud_error *error) {
    Suggestion suggestion = {.typed = entry};
    for (size_t i = 0; i < model->node_count; i++) suggestion_consider(&suggestion, model->nodes[i].name);
    for (size_t i = 0; i < model->materials.count; i++) suggestion_consider(&suggestion, model->materials.items[i]);
    return file_fail(error, THUD_ERROR_ARGUMENT, NULL,
                     "without[%zu] is \"%.100s\", but the model has no such node or material%s%s%s", index, entry,
                     suggestion.best ? "; did you mean \"" : "", suggestion.best ? suggestion.best : "",
                     suggestion.best ? "\"?" : "");
}

static bool find_own_node(const thud_model *model, const thud_node *node, size_t *index) {
    *index = ((uintptr_t)node - (uintptr_t)model->nodes) / sizeof(thud_node);
    return *index < model->node_count;
}

// Starts with `nodes` as those that are dropped, for keep_descendants() to turn round.
static bool begin_selection(const thud_model *model, Arena *arena, Selected *selected, thud_error *error) {
    *selected = (Selected){.root = NO_NODE, .to_root = affine_identity()};
    if (!model) {
        file_fail(error, THUD_ERROR_ARGUMENT, NULL, "model is NULL");
        return false;
    }
    selected->nodes = arena_allocate(arena, model->node_count, sizeof(bool));
    selected->hidden = arena_allocate(arena, model->appearances.count + 1, sizeof(bool));
    if (selected->nodes && selected->hidden) return true;
    file_fail_memory(error, model->path);
    return false;
}

static void keep_descendants(const thud_model *model, Selected *selected) {
    for (size_t i = 0; i < model->node_count; i++) {
        size_t parent = node_index(model, model->nodes[i].parent);
        bool reached = i == selected->root || (parent == NO_NODE ? selected->root == NO_NODE : selected->nodes[parent]);
        selected->nodes[i] = reached && !selected->nodes[i];
    }
}

bool select_parts(const thud_model *model, const thud_selection *selection, Arena *arena, Selected *selected,
                  thud_error *error) {
    if (!begin_selection(model, arena, selected, error)) return false;
    if (selection && selection->node) {
        if (!find_own_node(model, selection->node, &selected->root))
            return file_fail(error, THUD_ERROR_ARGUMENT, model->path, "node is no node of this model");
        selected->to_root = affine_inverse(model->details[selected->root].matrix);
    }
    for (size_t i = 0; selection && i < selection->without_count; i++) {
        if (!selection->without || !selection->without[i])
            return file_fail(error, THUD_ERROR_ARGUMENT, NULL, "without[%zu] is NULL", i);
        if (!leave_out(model, selection->without[i], selected->nodes, selected->hidden))
            return fail_unmatched(model, i, selection->without[i], error);
    }
    keep_descendants(model, selected);
    return true;
}

Affine selected_matrix(const thud_model *model, const Selected *selected, size_t node) {
    return node == selected->root ? affine_identity() : affine_after(selected->to_root, model->details[node].matrix);
}

static bool soup_reserve(Soup *soup, size_t vertices, size_t triangles) {
    return ARRAY_RESERVE(&soup->arena, soup->vertices, vertices) &&
           ARRAY_RESERVE(&soup->arena, soup->normals, vertices) &&
           ARRAY_RESERVE(&soup->arena, soup->indices, 3 * triangles) &&
           ARRAY_RESERVE(&soup->arena, soup->materials, triangles);
}

// Vertices that no triangle uses are left out, since they would stretch a hull.
bool soup_add_node(Soup *soup, const thud_node *node, const Affine *matrix, const bool *hidden) {
    const thud_mesh_def *mesh = &node->mesh;
    if (!mesh->triangle_count) return true;
    uint32_t *places = calloc(mesh->vertex_count, sizeof *places);
    bool reserved = places && soup_reserve(soup, mesh->vertex_count, mesh->triangle_count);
    for (size_t k = 0; reserved && k < 3 * mesh->triangle_count; k++)
        places[mesh->indices[k]] |= !(hidden && hidden[node->appearances[k / 3]]);
    for (size_t k = 0; reserved && k < mesh->vertex_count; k++) {
        if (!places[k]) continue;
        places[k] = (uint32_t)soup->vertices.count;
        soup->vertices.items[soup->vertices.count++] = affine_point(matrix, mesh->vertices[k]);
        if (mesh->normals) soup->normals.items[soup->normals.count++] = affine_normal(matrix, mesh->normals[k]);
    }
    for (size_t k = 0; reserved && k < mesh->triangle_count; k++) {
        if (hidden && hidden[node->appearances[k]]) continue;
        for (size_t c = 0; c < 3; c++) soup->indices.items[soup->indices.count++] = places[mesh->indices[3 * k + c]];
        soup->materials.items[soup->materials.count++] = mesh->materials[k];
    }
    free(places);
    return reserved;
}

bool soup_add_shape(Soup *soup, thud_shape shape, const Affine *matrix, uint32_t material) {
    size_t count = thud_shape_triangles(shape, NULL, 0);
    thud_triangle *triangles = calloc(count + 1, sizeof *triangles);
    bool reserved = triangles && soup_reserve(soup, 3 * count, count);
    if (reserved) thud_shape_triangles(shape, triangles, count);
    for (size_t k = 0; reserved && k < count; k++) {
        for (size_t c = 0; c < 3; c++) {
            soup->indices.items[soup->indices.count++] = (uint32_t)soup->vertices.count;
            soup->vertices.items[soup->vertices.count++] = affine_point(matrix, triangles[k].corners[c]);
        }
        soup->materials.items[soup->materials.count++] = material;
    }
    free(triangles);
    return reserved;
}

thud_mesh_def soup_mesh(const Soup *soup) {
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = soup->vertices.items;
    def.vertex_count = soup->vertices.count;
    def.indices = soup->indices.items;
    def.materials = soup->materials.items;
    def.triangle_count = soup->materials.count;
    if (soup->normals.count != soup->vertices.count) return def;
    def.normals = soup->normals.items;
    def.normal_count = soup->normals.count;
    return def;
}

thud_shape mesh_shape(const thud_mesh_def *mesh, MeshUse use, const thud_allocator *allocator, thud_error *error) {
    if (use.kind == THUD_SHAPE_MESH) return thud_mesh_create(mesh, allocator, error);
    if (use.kind == THUD_SHAPE_HULL) return thud_hull_create(mesh->vertices, mesh->vertex_count, allocator, error);
    thud_concave_def def = thud_concave_defaults();
    def.vertices = mesh->vertices;
    def.vertex_count = mesh->vertex_count;
    def.indices = mesh->indices;
    def.triangle_count = mesh->triangle_count;
    def.tolerance = use.tolerance;
    if (use.max_parts) def.max_parts = use.max_parts;
    return thud_concave_create(&def, allocator, error);
}

thud_shape selected_shape(const thud_model *model, const Selected *selected, MeshUse use,
                          const thud_allocator *allocator, thud_error *error) {
    Soup soup = {0};
    bool gathered = true;
    for (size_t i = 0; gathered && i < model->node_count; i++) {
        if (!selected->nodes[i]) continue;
        Affine matrix = selected_matrix(model, selected, i);
        gathered = soup_add_node(&soup, &model->nodes[i], &matrix, selected->hidden);
    }
    thud_mesh_def mesh = soup_mesh(&soup);
    mesh.v1_space = selected->root == NO_NODE ? model->v1_space : model->nodes[selected->root].mesh.v1_space;
    thud_shape shape = {0};
    thud_error cause;
    if (!gathered)
        file_fail_memory(error, model->path);
    else if (!mesh.triangle_count && selected->root != NO_NODE)
        file_fail(error, THUD_ERROR_DATA, model->path, "node \"%.100s\" has no triangles",
                  model->nodes[selected->root].name);
    else if (!mesh.triangle_count)
        file_fail(error, THUD_ERROR_DATA, model->path, "the model has no triangles");
    else if (!(shape = mesh_shape(&mesh, use, allocator, &cause)).kind)
        file_fail(error, cause.code, model->path, "%s", cause.message);
    arena_release(&soup.arena);
    return shape;
}

thud_shape thud_model_select(const thud_model *model, const thud_selection *selection, thud_shape_kind kind,
                             const thud_allocator *allocator, thud_error *error) {
    thud_shape shape = {0};
    Arena scratch = {0};
    Selected selected;
    if (kind != THUD_SHAPE_MESH && kind != THUD_SHAPE_HULL && kind != THUD_SHAPE_COMPOUND)
        file_fail(error, THUD_ERROR_ARGUMENT, NULL, "kind is %d, but must be a mesh, a hull or a compound", (int)kind);
    else if (select_parts(model, selection, &scratch, &selected, error))
        shape = selected_shape(model, &selected, (MeshUse){.kind = kind}, allocator, error);
    arena_release(&scratch);
    return shape;
}

thud_shape thud_model_shape(const thud_model *model, const thud_node *const *without, size_t count,
                            const thud_allocator *allocator, thud_error *error) {
    thud_shape shape = {0};
    Arena scratch = {0};
    Selected selected;
    bool sound = begin_selection(model, &scratch, &selected, error);
    for (size_t i = 0, index = 0; sound && i < count; i++) {
        sound = (without && find_own_node(model, without[i], &index)) ||
                file_fail(error, THUD_ERROR_ARGUMENT, model->path, "without[%zu] is no node of this model", i);
        if (sound) selected.nodes[index] = true;
    }
    if (sound) {
        keep_descendants(model, &selected);
        shape = selected_shape(model, &selected, (MeshUse){.kind = THUD_SHAPE_MESH}, allocator, error);
    }
    arena_release(&scratch);
    return shape;
}
