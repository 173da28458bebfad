// Checks a mesh's definition, runs the stages of building it, and lays it out.
#include "base/float_mode.h"
#include "base/hash.h"
#include "math/checks.h"
#include "shapes/mesh/builder.h"
#include "shapes/mesh/bvh.h"

#include <stdio.h>

// Half-full leaves answer queries sooner, but past this many triangles their nodes' memory matters more.
enum { MAX_IN_SMALL_LEAVES = 400000 };

thud_mesh_def thud_mesh_defaults(void) { return (thud_mesh_def){.crease_angle = 60 * THUD_DEGREE, .tag = DEF_TAG}; }

static bool check_mesh_counts(const thud_mesh_def *def, thud_error *error) {
    if (def->triangle_count == 0)
        return refuse(error, THUD_ERROR_ARGUMENT, "triangle_count is 0, but a mesh needs at least one triangle");
    if (def->triangle_count > THUD_MAX_TRIANGLES)
        return refuse(error, THUD_ERROR_LIMIT, "triangle_count is %zu, but a mesh holds at most %d triangles",
                      def->triangle_count, THUD_MAX_TRIANGLES);
    if (def->vertex_count > 3 * (size_t)THUD_MAX_TRIANGLES)
        return refuse(error, THUD_ERROR_LIMIT, "vertex_count is %zu, but a mesh holds at most %d vertices",
                      def->vertex_count, 3 * THUD_MAX_TRIANGLES);
    if (!def->indices && def->vertex_count < 3 * def->triangle_count)
        return refuse(error, THUD_ERROR_ARGUMENT, "vertex_count is %zu, but %zu triangles with no indices need %zu",
                      def->vertex_count, def->triangle_count, 3 * def->triangle_count);
    if ((def->normals || def->normal_count) && def->normal_count != def->vertex_count)
        return refuse(error, THUD_ERROR_ARGUMENT, "normals has %zu entries, but must have one for each of %zu vertices",
                      def->normal_count, def->vertex_count);
    return def->normal_count == 0 || check_given(def->normals, "normals", error);
}

static bool check_vector_array(const Vec3 *vectors, size_t count, float limit, const char *name, thud_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (v3_within(vectors[i], limit)) continue;
        char path[48];
        (void)snprintf(path, sizeof path, "%s[%zu]", name, i);
        return check_vector(vectors[i], limit, path, error);
    }
    return true;
}

static bool check_mesh_def(const thud_mesh_def *def, thud_error *error) {
    if (!check_given(def, "def", error) || !check_tag(def->tag, "thud_mesh_defaults", error) ||
        !check_mesh_counts(def, error) || !check_given(def->vertices, "vertices", error) ||
        !check_range(def->crease_angle, 0, THUD_PI, "crease_angle", error) ||
        !check_vector_array(def->vertices, def->vertex_count, THUD_MAX_COORDINATE, "vertices", error) ||
        !check_vector_array(def->normals, def->normal_count, FLT_MAX, "normals", error))
        return false;
    Transform v1_space = def->v1_space;
    thud_error cause;
    if (!v3_is_zero(v1_space.scale) && !check_transform(&v1_space, &cause))
        return refuse(error, cause.code, "v1_space.%s", cause.message);
    for (size_t i = 0; def->indices && i < 3 * def->triangle_count; i++)
        if (def->indices[i] >= def->vertex_count)
            return refuse(error, THUD_ERROR_ARGUMENT,
                          "indices[%zu], in triangle %zu, is %lu, which is out of range for %zu vertices", i, i / 3,
                          (unsigned long)def->indices[i], def->vertex_count);
    return true;
}

static uint64_t hash_mesh_def(const thud_mesh_def *def) {
    uint64_t hash = hash_bytes(def->triangle_count, def->vertices, def->vertex_count * sizeof(Vec3));
    hash = hash_bytes(hash, def->indices, def->indices ? 3 * def->triangle_count * sizeof(uint32_t) : 0);
    hash = hash_bytes(hash, def->normals, def->normal_count * sizeof(Vec3));
    hash = hash_bytes(hash, def->materials, def->materials ? def->triangle_count * sizeof(uint32_t) : 0);
    return hash_bytes(hash, &def->crease_angle, sizeof def->crease_angle);
}

static void lay_out_leaf(Mesh *mesh, const MeshBuilder *builder, const BinaryNode *leaf, const uint32_t *order) {
    for (uint32_t slot = 0; slot < leaf->count; slot++) {
        uint32_t id = leaf->first + slot, kept = order[id], given = builder->kept.items[kept];
        float *rows = mesh->corners + (size_t)leaf->first * 9 + slot;
        MeshTriangle *triangle = &mesh->triangles[id];
        triangle->index = given;
        for (uint32_t k = 0; k < 3; k++) {
            Vec3 point = builder_point(builder, 3 * kept + k);
            for (uint32_t axis = 0; axis < 3; axis++, rows += leaf->count) *rows = v3_axis(point, axis);
            uint32_t flags = builder->edge_flags.items[3 * kept + k];
            mesh->edges[id] |= (uint8_t)((flags & EDGE_OPEN) << 2 * k | (flags & (HAS_SHARP_EDGE | HAS_HIDDEN_FOLD)));
            triangle->normals[k] = builder->normals.items[3 * kept + k];
        }
        mesh->leaf_slots[id] = (uint8_t)(slot * BLOCK + leaf->count - 1);
        if (mesh->materials) mesh->materials[id] = builder->def->materials[given];
    }
}

static Mesh *lay_out_mesh(const MeshBuilder *builder, const BvhBuilder *tree, thud_error *error) {
    uint64_t count = tree->count, corner_floats = 9 * count + BLOCK,
             material_count = builder->def->materials ? count : 0;
    uint64_t bytes = (corner_floats + material_count) * 4 + count * (sizeof(MeshTriangle) + 2);
    unsigned char *rest = NULL;
    Mesh *mesh = mesh_from_bvh(tree, THUD_SHAPE_MESH, bytes, &rest, error);
    if (!mesh) return NULL;
    mesh->count = tree->count;
    mesh->v1_space = builder->def->v1_space;
    mesh->triangles = (MeshTriangle *)rest;
    mesh->corners = (float *)(mesh->triangles + count);
    uint32_t *materials = (uint32_t *)(mesh->corners + corner_floats);
    mesh->materials = material_count ? materials : NULL;
    mesh->leaf_slots = (uint8_t *)(materials + material_count);
    mesh->edges = mesh->leaf_slots + count;
    for (uint32_t i = 0; i < tree->binary_nodes.count; i++)
        if (!tree->binary_nodes.items[i].left) lay_out_leaf(mesh, builder, &tree->binary_nodes.items[i], tree->items);
    mesh_close_seams(mesh, builder, tree->items);
    mesh->geometry.hash = hash_mesh_def(builder->def);
    return mesh;
}

static Mesh *mesh_from_builder(const MeshBuilder *builder, thud_error *error) {
    uint32_t count = builder->kept.count;
    ARRAY(PaddedBox) boxes = {0};
    Indices order = {0};
    bool allocated = ARRAY_RESERVE(builder->allocator, boxes, count) && ARRAY_RESERVE(builder->allocator, order, count);
    for (uint32_t t = 0; allocated && t < count; t++) {
        Vec3 a = builder_point(builder, 3 * t), b = builder_point(builder, 3 * t + 1),
             c = builder_point(builder, 3 * t + 2);
        boxes.items[t] = padded_box(aabb_with_point(aabb_with_point((Aabb){a, a}, b), c));
        order.items[t] = t;
    }
    BvhBuilder tree = {.allocator = builder->allocator,
                       .boxes = boxes.items,
                       .items = order.items,
                       .count = count,
                       .item_triangles = 1};
    tree.leaf_size = count <= MAX_IN_SMALL_LEAVES ? BLOCK / 2 : BLOCK;
    allocated = allocated && bvh_build_binary(&tree);
    ARRAY_RELEASE(builder->allocator, boxes);
    allocated = (allocated && bvh_collapse(&tree)) || refuse_memory(error, "the mesh's tree");
    Mesh *mesh = allocated ? lay_out_mesh(builder, &tree, error) : NULL;
    bvh_builder_release(&tree);
    ARRAY_RELEASE(builder->allocator, order);
    return mesh;
}

static bool prepare_mesh(MeshBuilder *builder, thud_error *error) {
    if (!mesh_weld(builder)) return refuse_memory(error, "welding the mesh");
    if (builder->kept.count == 0)
        return refuse(error, THUD_ERROR_ARGUMENT, "triangles all have zero area, so the mesh has no surface");
    return (mesh_find_active_edges(builder) && mesh_find_normals(builder)) || refuse_memory(error, "the mesh's edges");
}

Shape thud_mesh_create(const thud_mesh_def *def, const thud_allocator *allocator, thud_error *error) {
    if (!check_mesh_def(def, error) || !allocator_check(allocator, error)) return (Shape){0};
    FloatMode mode = float_mode_enter();
    Allocator scratch = allocator_from(allocator);
    MeshBuilder builder = {.def = def, .allocator = &scratch};
    bool prepared = prepare_mesh(&builder, error);
    ARRAY_RELEASE(&scratch, builder.twins);
    Mesh *mesh = prepared ? mesh_from_builder(&builder, error) : NULL;
    Shape shape = mesh ? shape_from_geometry(&mesh->geometry) : (Shape){0};
    ARRAY_RELEASE(&scratch, builder.kept);
    ARRAY_RELEASE(&scratch, builder.vertices);
    ARRAY_RELEASE(&scratch, builder.faces);
    ARRAY_RELEASE(&scratch, builder.edge_flags);
    ARRAY_RELEASE(&scratch, builder.normals);
    float_mode_leave(mode);
    return shape;
}
