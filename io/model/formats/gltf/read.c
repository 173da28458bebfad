// The container, the version, the extensions that a file requires, and the tree of nodes.
#include "base/property.h"
#include "base/text.h"
#include "model/formats/gltf/gltf.h"

#include <stdio.h>

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

// Those that are read, and the starts of those that leave geometry alone.
static const char *const KNOWN_EXTENSIONS[] = {"KHR_mesh_quantization",
                                               "EXT_meshopt_compression",
                                               "KHR_meshopt_compression",
                                               "KHR_draco_mesh_compression",
                                               "EXT_mesh_gpu_instancing",
                                               "KHR_physics_rigid_bodies",
                                               "KHR_implicit_shapes",
                                               "KHR_materials_",
                                               "EXT_materials_",
                                               "KHR_texture_",
                                               "EXT_texture_",
                                               "MSFT_texture_",
                                               "MSFT_packing_",
                                               "KHR_lights_",
                                               "EXT_lights_",
                                               "KHR_technique",
                                               "KHR_animation_",
                                               "KHR_audio",
                                               "KHR_xmp",
                                               "KHR_node_",
                                               "KHR_interactivity"};

static bool fail_gltf_1(const Import *import) {
    return import_fail(import, "this is glTF 1.0, which Thud does not read: export it as glTF 2.0");
}

static bool split_glb(Gltf *gltf, Span *json) {
    Import *import = gltf->import;
    const Bytes *bytes = &import->bytes;
    uint64_t stated = bytes->size >= GLB_HEADER ? bytes_to_integer(bytes->data + 8, 4, false) : GLB_HEADER;
    if (bytes->size >= GLB_HEADER && bytes_to_integer(bytes->data + 4, 4, false) == 1) return fail_gltf_1(import);
    if (stated > bytes->size)
        return import_fail(import, "the file is cut off: it has %zu of its %.0f bytes", bytes->size, (double)stated);
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= stated;) {
        const char *head = bytes->data + at;
        Span chunk = {head + GLB_CHUNK_HEADER, (size_t)bytes_to_integer(head, 4, false)};
        if (chunk.length > bytes->size - at - GLB_CHUNK_HEADER)
            return import_fail(import, "the file is damaged: a chunk runs past its end");
        if (at == GLB_HEADER) *json = chunk;
        if (!memcmp(head + 4, "BIN", 4) && !gltf->binary.start) gltf->binary = chunk;
        at += GLB_CHUNK_HEADER + (chunk.length + 3) / 4 * 4;
    }
    return true;
}

static bool parse_gltf(Gltf *gltf) {
    Import *import = gltf->import;
    Span json = {"", 0};
    if (!strncmp(import->bytes.data, "glTF", 4)) {
        if (!split_glb(gltf, &json)) return false;
    } else if (path_has_extension(import->path, ".glb") &&
               import->bytes.data[strspn(import->bytes.data, " \t\r\n")] != '{') {
        return import_fail(import, "this is no GLB file: it does not start with \"glTF\"");
    } else {
        if (!text_decode(&import->bytes, import->path, import->error)) return false;
        json = (Span){import->bytes.data, import->bytes.size};
    }
    while (json.length && !json.start[json.length - 1]) json.length--;
    json_error_t problem = {0};
    gltf->root.json = json_loadb(json.start, json.length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    if (gltf->root.json) return true;
    if (!problem.text[0] || json_error_code(&problem) == json_error_out_of_memory) return import_fail_memory(import);
    bool cut = json_error_code(&problem) == json_error_premature_end_of_input;
    return import_fail(import, "the file is %s: line %d: %s", cut ? "cut off" : "no glTF JSON", problem.line,
                       problem.text);
}

static bool is_known_extension(const char *name) {
    for (size_t i = 0; i < LENGTH_OF(KNOWN_EXTENSIONS); i++)
        if (!strncmp(name, KNOWN_EXTENSIONS[i], strlen(KNOWN_EXTENSIONS[i]))) return true;
    return false;
}

static bool check_gltf_version(const Gltf *gltf) {
    const json_t *root = gltf->root.json, *required = json_object_get(root, "extensionsRequired");
    const json_t *stated = json_object_get(json_object_get(root, "asset"), "version");
    const char *version = json_string_value(stated);
    if ((version && *version == '1') || json_number_value(stated) == 1 ||
        (!version && json_is_object(json_object_get(root, "nodes"))))
        return fail_gltf_1(gltf->import);
    if (!stated) return import_fail(gltf->import, "this is no glTF file: it lacks \"asset\" with a \"version\"");
    if (version && *version != '2')
        return import_fail(gltf->import, "this is glTF %.20s, which Thud does not read: export it as glTF 2.0",
                           version);
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_known_extension(name))
            return import_fail(gltf->import,
                               "it requires the extension %.100s, which Thud does not read: export it without", name);
    }
    return true;
}

static bool open_gltf_lists(Gltf *gltf) {
    const struct {
        Value *list;
        const char *key;
    } LISTS[] = {{&gltf->accessors, "accessors"}, {&gltf->buffers, "buffers"}, {&gltf->views, "bufferViews"},
                 {&gltf->meshes, "meshes"},       {&gltf->nodes, "nodes"},     {&gltf->materials, "materials"},
                 {&gltf->textures, "textures"},   {&gltf->images, "images"},   {&gltf->skins, "skins"}};
    for (size_t i = 0; i < LENGTH_OF(LISTS); i++) {
        *LISTS[i].list = value_member(&gltf->root, LISTS[i].key);
        if (!value_check_list(LISTS[i].list)) return false;
    }
    Import *import = gltf->import;
    size_t nodes = json_array_size(gltf->nodes.json);
    gltf->buffer_bytes = import_allocate(import, json_array_size(gltf->buffers.json), sizeof(Span));
    gltf->view_bytes = import_allocate(import, json_array_size(gltf->views.json), sizeof(Span));
    gltf->image_bytes = import_allocate(import, json_array_size(gltf->images.json), sizeof(Span));
    gltf->surfaces = import_allocate(import, json_array_size(gltf->meshes.json), sizeof(Surface *));
    gltf->appearances = import_allocate(import, json_array_size(gltf->materials.json), sizeof(uint32_t));
    gltf->matrices = import_allocate(import, nodes, sizeof(Affine));
    gltf->parents = import_allocate(import, nodes, sizeof(size_t));
    import->model->gltf_nodes = arena_allocate(&import->model->arena, nodes, sizeof(size_t));
    if (!gltf->buffer_bytes || !gltf->view_bytes || !gltf->image_bytes || !gltf->surfaces || !gltf->appearances ||
        !gltf->matrices || !gltf->parents || !import->model->gltf_nodes)
        return import_fail_memory(import);
    for (size_t i = 0; i < nodes; i++) gltf->parents[i] = import->model->gltf_nodes[i] = NO_NODE;
    return true;
}

static bool read_local_matrix(const Value *node, Affine *matrix) {
    double cells[16], t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (!value_read_numbers(node, "matrix", 16, cells) || !value_read_numbers(node, "translation", 3, t) ||
        !value_read_numbers(node, "rotation", 4, r) || !value_read_numbers(node, "scale", 3, s))
        return false;
    *matrix = value_has(node, "matrix") ? affine_of_cells(cells)
                                        : affine_compose((DVec3){t[0], t[1], t[2]}, r, (DVec3){s[0], s[1], s[2]});
    return true;
}

// Only for lists that link_gltf_nodes() has checked.
static size_t gltf_child(const Gltf *gltf, size_t index, size_t place) {
    const json_t *child = json_array_get(json_object_get(json_array_get(gltf->nodes.json, index), "children"), place);
    return child ? (size_t)json_number_value(child) : NO_NODE;
}

static bool place_gltf_node(Gltf *gltf, size_t index, const Affine *outer, int depth, size_t *placed) {
    Value node = value_item(&gltf->nodes, index);
    Affine local;
    if (!import_check_depth(gltf->import, depth) || !read_local_matrix(&node, &local)) return false;
    gltf->matrices[index] = affine_after(*outer, local);
    ++*placed;
    for (size_t i = 0, child; (child = gltf_child(gltf, index, i)) != NO_NODE; i++)
        if (!place_gltf_node(gltf, child, &gltf->matrices[index], depth + 1, placed)) return false;
    return true;
}

// Skins and colliders may name nodes outside the scene, so every node is checked and placed.
static bool link_gltf_nodes(Gltf *gltf) {
    size_t count = json_array_size(gltf->nodes.json), placed = 0;
    for (size_t i = 0; i < count; i++) {
        Value node = value_item(&gltf->nodes, i), children = value_member(&node, "children"), child;
        if (!value_check_list(&children)) return false;
        for (size_t k = 0; k < json_array_size(children.json); k++) {
            Value item = value_item(&children, k);
            if (!value_follow(&item, &gltf->nodes, &child)) return false;
            if (gltf->parents[child.index] != NO_NODE)
                return import_fail(gltf->import, "the file is damaged: node %zu has two parents", child.index);
            gltf->parents[child.index] = i;
        }
    }
    Affine origin = affine_identity();
    for (size_t i = 0; i < count; i++)
        if (gltf->parents[i] == NO_NODE && !place_gltf_node(gltf, i, &origin, 0, &placed)) return false;
    return placed == count ||
           import_fail(gltf->import, "the file is damaged: a node has two parents, or is its own ancestor");
}

// EXT_mesh_gpu_instancing. Each instance is a child with its node's name and properties.
static bool add_instances(Gltf *gltf, const Value *attributes) {
    static const char *const NAMES[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    Import *import = gltf->import;
    Accessor parts[3];
    size_t count = 0, parent = import->nodes.count - 1;
    for (size_t k = 0; k < 3; k++) {
        Value index = value_member(attributes, NAMES[k]);
        if (!gltf_accessor(gltf, &index, k == 1 ? 4 : 3, &parts[k])) return false;
        if (count && index.json && parts[k].count != count) return value_fail(attributes, " differ in their counts");
        if (index.json) count = parts[k].count;
    }
    ImportNode original = import->nodes.items[parent];
    if (count) import->nodes.items[parent].surface = NULL;
    for (size_t i = 0; i < count; i++) {
        double v[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t k = 0; k < 3; k++)
            if (parts[k].count) accessor_read(&parts[k], i, v[k]);
        ImportNode *instance = import_node(import, parent, span_of(""));
        if (!instance) return false;
        *instance = original;
        instance->parent = parent;
        Affine local = affine_compose((DVec3){v[0][0], v[0][1], v[0][2]}, v[1], (DVec3){v[2][0], v[2][1], v[2][2]});
        instance->details = (NodeDetails){.matrix = affine_after(original.details.matrix, local)};
    }
    return true;
}

// gltfpack moves a named node's mesh to an unnamed child, whose transform undoes the quantisation.
static bool is_gltfpack_child(const Gltf *gltf, size_t index) {
    const char *generator = json_string_value(json_object_get(json_object_get(gltf->root.json, "asset"), "generator"));
    return generator && !strncmp(generator, "gltfpack", strlen("gltfpack")) && gltf->parents[index] != NO_NODE;
}

// With `frame`, it adds a hidden copy that stands there.
static bool add_gltf_node(Gltf *gltf, size_t index, size_t parent, const Affine *frame) {
    Import *import = gltf->import;
    Value object = value_item(&gltf->nodes, index), mesh = value_member(&object, "mesh"),
          extensions = value_member(&object, "extensions");
    Value instancing = value_member(&extensions, "EXT_mesh_gpu_instancing"),
          attributes = value_member(&instancing, "attributes");
    const char *name = json_string_value(json_object_get(object.json, "name"));
    char numbered[32];
    (void)snprintf(numbered, sizeof numbered, "nodes[%zu]", index);
    size_t added = import->nodes.count;
    ImportNode *node = import_node(import, parent, span_of(name && *name ? name : numbered));
    if (!node || (mesh.json && !gltf_surface(gltf, &mesh, &object, &node->surface))) return false;
    node->skinned = value_has(&object, "skin");
    node->details.matrix = frame ? *frame : gltf->matrices[index];
    if (!frame) {
        json_t *extras = json_object_get(object.json, "extras");
        if (json_is_object(extras) && !property_from_json(&import->model->arena, extras, &node->properties))
            return import_fail_memory(import);
        node->details.physics = json_object_get(extensions.json, "KHR_physics_rigid_bodies");
        node->details.is_piece = !name && is_gltfpack_child(gltf, index);
        import->model->gltf_nodes[index] = added;
    }
    if (attributes.json && mesh.json && !add_instances(gltf, &attributes)) return false;
    for (size_t i = 0, child; (child = gltf_child(gltf, index, i)) != NO_NODE; i++) {
        Value child_object = value_item(&gltf->nodes, child);
        Affine inner;
        if (frame && !read_local_matrix(&child_object, &inner)) return false;
        if (frame) inner = affine_after(*frame, inner);
        if (!add_gltf_node(gltf, child, added, frame ? &inner : NULL)) return false;
    }
    return true;
}

// A scene's only node is the root; several go under one without a name. A file without scenes shows all its nodes.
static bool add_gltf_scene(Gltf *gltf) {
    Import *import = gltf->import;
    Value scenes = value_member(&gltf->root, "scenes"), chosen = value_member(&gltf->root, "scene"),
          scene = value_item(&scenes, 0), node;
    if (!value_check_list(&scenes) || (chosen.json && !value_follow(&chosen, &scenes, &scene))) return false;
    Value roots = value_member(&scene, "nodes");
    size_t count = json_array_size(scene.json ? roots.json : gltf->nodes.json);
    if (!value_check_list(&roots) || (count != 1 && !import_node(import, NO_NODE, span_of("")))) return false;
    for (size_t i = 0; i < count; i++) {
        Value item = value_item(&roots, i);
        node.index = i;
        if (scene.json && !value_follow(&item, &gltf->nodes, &node)) return false;
        if (!scene.json && gltf->parents[i] != NO_NODE) continue;
        if (gltf->parents[node.index] != NO_NODE || import->model->gltf_nodes[node.index] != NO_NODE)
            return import_fail(import, "the file is damaged: node %zu has two parents", node.index);
        if (!add_gltf_node(gltf, node.index, count == 1 ? NO_NODE : 0, NULL)) return false;
    }
    return json_array_size(scenes.json) < 2 ||
           import_warn(import, "it has %zu scenes, of which only number %zu is read", json_array_size(scenes.json),
                       scene.index);
}

// The triangles of a collider or trigger are those of a mesh, or of a node and its descendants, in the collider's
// space.
static bool add_physics_geometry(Gltf *gltf, size_t index, const char *key, NodeRange *range) {
    Import *import = gltf->import;
    Value node = value_item(&gltf->nodes, index), extensions = value_member(&node, "extensions");
    Value physics = value_member(&extensions, "KHR_physics_rigid_bodies"), part = value_member(&physics, key);
    Value geometry = value_member(&part, "geometry"), other = value_member(&geometry, "node"),
          mesh = value_member(&geometry, "mesh"), entry;
    Affine frame = gltf->matrices[index];
    range->first = import->nodes.count;
    if (other.json &&
        !(value_follow(&other, &gltf->nodes, &entry) && add_gltf_node(gltf, entry.index, NO_NODE, &frame)))
        return false;
    if (mesh.json) {
        ImportNode *hidden =
            import_node(import, NO_NODE, span_of(import->nodes.items[import->model->gltf_nodes[index]].name));
        if (!hidden || !gltf_surface(gltf, &mesh, NULL, &hidden->surface)) return false;
        hidden->details.matrix = frame;
    }
    range->count = import->nodes.count - range->first;
    import->hidden_count += range->count;
    return true;
}

static bool add_physics(Gltf *gltf) {
    Import *import = gltf->import;
    for (size_t i = 0; i < json_array_size(gltf->nodes.json); i++) {
        size_t node = import->model->gltf_nodes[i];
        NodeRange collider, trigger;
        if (node == NO_NODE || !import->nodes.items[node].details.physics) continue;
        if (!import->model->gltf) import->model->gltf = json_incref(gltf->root.json);
        if (!add_physics_geometry(gltf, i, "collider", &collider) ||
            !add_physics_geometry(gltf, i, "trigger", &trigger))
            return false;
        import->nodes.items[node].details.collider = collider;
        import->nodes.items[node].details.trigger = trigger;
    }
    const json_t *used = json_object_get(gltf->root.json, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (name && !is_known_extension(name) &&
            (strstr(name, "physics") || strstr(name, "colli") || strstr(name, "rigid")) &&
            !import_warn(import, "the extension %.100s is not read: export physics as KHR_physics_rigid_bodies", name))
            return false;
    }
    return true;
}

bool read_gltf(Import *import) {
    Gltf gltf = {.import = import, .source = {import->path, import->error}, .byte_count = import->bytes.size};
    gltf.root.source = &gltf.source;
    bool read = parse_gltf(&gltf) && check_gltf_version(&gltf) && open_gltf_lists(&gltf) && link_gltf_nodes(&gltf) &&
                add_gltf_scene(&gltf) && add_physics(&gltf);
    json_decref(gltf.root.json);
    return read;
}
