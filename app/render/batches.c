#include "render/batches.h"

#include "render/gl.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdlib.h>

typedef struct Instance {
    thud_transform transform;
    uint32_t colour;
    float material, tile_metres, gloss, glow;
    float is_box, opacity, alpha_mode;
    float order; // The lowest is drawn first.
} Instance;

// Hashed as bytes, so it has no padding.
typedef struct BatchKey {
    thud_shape shape; // Retained, so that no other shape can take its address.
    uint64_t mesh, layer;
} BatchKey;

struct Batch {
    BatchKey key;
    GLuint vertex_array, vertices, instance_buffer, texture;
    uint64_t texture_id;
    GLsizei vertex_count;
    Instance *instances;
    int idle_frames;
};

struct LoadedTexture {
    uint64_t key;
    GLuint texture;
    size_t users;
};

#define SHARP_EDGE 0.95f // A cosine. Normals smoothed further than this make a bevelled wall look swollen.
#define MAX_IDLE_FRAMES 120
#define PLANE_WIDTH 4000.0f // Metres: out to where the fog has hidden it.

static GLuint use_texture(Batches *batches, const Texture *texture) {
    uint64_t id = texture->id;
    if (hmgeti(batches->textures, id) < 0) {
        LoadedTexture loaded = {id, gl_texture(UNIT_BASE_COLOUR, GL_TEXTURE_2D), 0};
        glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, texture->width, texture->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     texture->texels);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
        hmputs(batches->textures, loaded);
    }
    LoadedTexture *loaded = hmgetp(batches->textures, id);
    loaded->users++;
    return loaded->texture;
}

static void release_texture(Batches *batches, uint64_t id) {
    LoadedTexture *loaded = hmgetp(batches->textures, id);
    if (--loaded->users) return;
    glDeleteTextures(1, &loaded->texture);
    (void)hmdel(batches->textures, id);
}

static Vertex *vertices_of(thud_shape shape) {
    static const thud_uv no_uvs[3];
    thud_triangle *triangles = NULL;
    Vertex *vertices = NULL;
    arrsetlen(triangles, thud_shape_triangles(shape, NULL, 0));
    thud_shape_triangles(shape, triangles, arrlenu(triangles));
    for (size_t i = 0; i < arrlenu(triangles); i++)
        add_triangle(&vertices, triangles[i].corners, triangles[i].normals, no_uvs,
                     shape.kind == THUD_SHAPE_MESH ? SHARP_EDGE : 0);
    arrfree(triangles);
    return vertices;
}

static Batch batch_create(Batches *batches, BatchKey key, const Mesh *mesh) {
    static const Attribute per_vertex[] = {{3, offsetof(Vertex, position)},
                                           {3, offsetof(Vertex, normal)},
                                           {3, offsetof(Vertex, face_normal)},
                                           {2, offsetof(Vertex, uv)}};
    static const Attribute per_instance[] = {
        {3, offsetof(Instance, transform.position)}, {4, offsetof(Instance, transform.rotation)},
        {3, offsetof(Instance, transform.scale)},    {0, offsetof(Instance, colour)},
        {4, offsetof(Instance, material)},           {3, offsetof(Instance, is_box)}};
    static uint8_t white_texel[] = {255, 255, 255, 255};
    static const Texture white = {0, 1, 1, white_texel, ALPHA_OPAQUE};
    const Texture *texture = mesh && mesh->texture ? mesh->texture : &white;
    Batch batch = {.key = key, .texture = use_texture(batches, texture), .texture_id = texture->id};
    thud_shape_retain(key.shape);
    glGenVertexArrays(1, &batch.vertex_array);
    glBindVertexArray(batch.vertex_array);
    batch.vertices = gl_attributes(0, per_vertex, COUNT_OF(per_vertex), sizeof(Vertex), false);
    batch.instance_buffer = gl_attributes(4, per_instance, COUNT_OF(per_instance), sizeof(Instance), true);
    Vertex *vertices = mesh ? mesh->vertices : vertices_of(key.shape);
    batch.vertex_count = (GLsizei)arrlen(vertices);
    gl_upload(batch.vertices, vertices, arrlenu(vertices) * sizeof *vertices);
    if (!mesh) arrfree(vertices);
    return batch;
}

static void batch_remove(Batches *batches, Batch *batch) {
    BatchKey key = batch->key;
    release_texture(batches, batch->texture_id);
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    glDeleteBuffers(1, &batch->instance_buffer);
    arrfree(batch->instances);
    (void)hmdel(batches->by_key, key);
    thud_shape_release(&key.shape);
}

// Boxes of every size share one mesh, and so do spheres and cylinders: their size moves into their scale.
static void share_mesh(Solid *solid) {
    thud_transform *transform = &solid->transform;
    if (solid->shape.kind == THUD_SHAPE_PLANE) {
        transform->position = thud_transform_point(*transform, thud_xyz(0, -0.5f, 0));
        solid->shape = thud_box(PLANE_WIDTH, 1, PLANE_WIDTH);
    }
    if (solid->shape.geometry) return;
    // These shapes are their own mirror images, and a mirror would turn their faces inside out.
    transform->scale = thud_xyz(fabsf(transform->scale.x), fabsf(transform->scale.y), fabsf(transform->scale.z));
    if (solid->shape.kind == THUD_SHAPE_CAPSULE) return;
    thud_vec3 size = solid->shape.size;
    transform->scale = thud_xyz(transform->scale.x * size.x, transform->scale.y * size.y, transform->scale.z * size.z);
    solid->shape.size = thud_xyz(1, 1, 1);
}

static int by_order(const void *first, const void *second) {
    float a = ((const Instance *)first)->order, b = ((const Instance *)second)->order;
    return (a > b) - (a < b);
}

static Layer layer_of(const Surface *surface) {
    const Mesh *mesh = surface->mesh;
    if (surface->opacity < 1 || (mesh && mesh->alpha == ALPHA_BLEND)) return LAYER_BLENDED;
    if (!mesh || !mesh->has_material) return LAYER_PLAIN;
    return mesh->alpha == ALPHA_MASK ? LAYER_MASKED : LAYER_TEXTURED;
}

static void add_surface(Batches *batches, const Surface *surface, thud_vec3 camera) {
    Solid solid = surface->solid;
    const Mesh *mesh = surface->mesh;
    if (mesh)
        solid.shape = (thud_shape){0};
    else
        share_mesh(&solid);
    BatchKey key = {solid.shape, mesh ? mesh->id : 0, layer_of(surface)};
    if (hmgeti(batches->by_key, key) < 0) {
        Batch batch = batch_create(batches, key, mesh);
        hmputs(batches->by_key, batch);
    }
    MaterialInfo info = material_info(solid.material);
    // Near to far, so that what is hidden fails the depth test before it is shaded; but far to near for blending.
    float far_side = distance_between(solid.transform.position, camera) + thud_length(solid.transform.scale) / 2;
    Instance instance = {.transform = solid.transform,
                         .colour = solid.colour,
                         .material = (float)solid.material,
                         .tile_metres = info.metres,
                         .gloss = info.gloss,
                         .glow = solid.glow,
                         .is_box = solid.shape.kind == THUD_SHAPE_BOX,
                         .opacity = surface->opacity,
                         .alpha_mode = mesh ? (float)mesh->alpha : 0,
                         .order = key.layer == LAYER_BLENDED ? -far_side : far_side};
    Batch *batch = hmgetp(batches->by_key, key);
    arrput(batch->instances, instance);
}

void batches_fill(Batches *batches, const Picture *picture) {
    for (ptrdiff_t i = 0; i < hmlen(batches->by_key); i++) list_clear(batches->by_key[i].instances);
    for (size_t i = 0; i < arrlenu(picture->surfaces); i++)
        add_surface(batches, &picture->surfaces[i], picture->camera.position);
    for (ptrdiff_t i = hmlen(batches->by_key) - 1; i >= 0; i--) {
        Batch *batch = &batches->by_key[i];
        size_t count = arrlenu(batch->instances);
        batch->idle_frames = count ? 0 : batch->idle_frames + 1;
        if (count) qsort(batch->instances, count, sizeof(Instance), by_order);
        if (count) gl_upload(batch->instance_buffer, batch->instances, count * sizeof(Instance));
        if (batch->idle_frames > MAX_IDLE_FRAMES) batch_remove(batches, batch);
    }
}

void batches_draw(const Batches *batches, unsigned layers) {
    glActiveTexture(GL_TEXTURE0 + UNIT_BASE_COLOUR);
    for (ptrdiff_t i = 0; i < hmlen(batches->by_key); i++) {
        const Batch *batch = &batches->by_key[i];
        if (!arrlen(batch->instances) || !(batch->key.layer & layers)) continue;
        // A mesh may be wound either way, a hull may be mirrored, and water is seen from inside too.
        if (batch->key.mesh || batch->key.shape.geometry || batch->key.layer == LAYER_BLENDED)
            glDisable(GL_CULL_FACE);
        else
            glEnable(GL_CULL_FACE);
        glBindTexture(GL_TEXTURE_2D, batch->texture);
        glBindVertexArray(batch->vertex_array);
        glDrawArraysInstanced(GL_TRIANGLES, 0, batch->vertex_count, (GLsizei)arrlen(batch->instances));
    }
    glDisable(GL_CULL_FACE);
}

void batches_free(Batches *batches) {
    while (hmlen(batches->by_key)) batch_remove(batches, &batches->by_key[0]);
    hmfree(batches->by_key);
    hmfree(batches->textures);
}
