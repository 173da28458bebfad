#include "render/batches.h"

#include "render/gl.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdlib.h>

typedef struct Vertex {
    thud_vec3 position, normal, face;
} Vertex;

typedef struct Instance {
    thud_transform transform;
    uint32_t colour;
    float material, tile_metres, gloss, glow;
    float is_box;
    float far_side; // About how far it reaches from the camera.
} Instance;

struct Batch {
    thud_shape key; // Retained, so that no other shape can take its address.
    GLuint vertex_array, vertices, instance_buffer;
    GLsizei vertex_count;
    Instance *instances;
    int idle_frames;
};

#define SHARP_EDGE 0.95f // A cosine. Normals smoothed further than this make a bevelled wall look swollen.
#define MAX_IDLE_FRAMES 120
#define PLANE_WIDTH 4000.0f // Metres: out to where the fog has hidden it.

static Vertex *vertices_of(thud_shape shape) {
    thud_triangle *triangles = NULL;
    Vertex *vertices = NULL;
    arrsetlen(triangles, thud_shape_triangles(shape, NULL, 0));
    thud_shape_triangles(shape, triangles, arrlenu(triangles));
    for (size_t i = 0; i < arrlenu(triangles); i++) {
        const thud_vec3 *corners = triangles[i].corners, *normals = triangles[i].normals;
        thud_vec3 face = thud_normalize(thud_cross(thud_sub(corners[1], corners[0]), thud_sub(corners[2], corners[0])));
        for (int k = 0; k < 3; k++) {
            float agreement = thud_dot(normals[k], face);
            Vertex vertex = {corners[k], thud_scale(normals[k], agreement < 0 ? -1.0f : 1.0f), face};
            if (shape.kind == THUD_SHAPE_MESH && fabsf(agreement) < SHARP_EDGE) vertex.normal = face;
            arrput(vertices, vertex);
        }
    }
    arrfree(triangles);
    return vertices;
}

static Batch batch_create(thud_shape shape) {
    static const Attribute per_vertex[] = {
        {3, offsetof(Vertex, position)}, {3, offsetof(Vertex, normal)}, {3, offsetof(Vertex, face)}};
    static const Attribute per_instance[] = {
        {3, offsetof(Instance, transform.position)}, {4, offsetof(Instance, transform.rotation)},
        {3, offsetof(Instance, transform.scale)},    {0, offsetof(Instance, colour)},
        {4, offsetof(Instance, material)},           {1, offsetof(Instance, is_box)}};
    Batch batch = {.key = thud_shape_retain(shape)};
    glGenVertexArrays(1, &batch.vertex_array);
    glBindVertexArray(batch.vertex_array);
    batch.vertices = gl_attributes(0, per_vertex, COUNT_OF(per_vertex), sizeof(Vertex), false);
    batch.instance_buffer = gl_attributes(3, per_instance, COUNT_OF(per_instance), sizeof(Instance), true);
    Vertex *vertices = vertices_of(shape);
    batch.vertex_count = (GLsizei)arrlen(vertices);
    gl_upload(batch.vertices, vertices, arrlenu(vertices) * sizeof *vertices);
    arrfree(vertices);
    return batch;
}

static void batch_remove(Batches *batches, Batch *batch) {
    thud_shape shape = batch->key;
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    glDeleteBuffers(1, &batch->instance_buffer);
    arrfree(batch->instances);
    (void)hmdel(batches->by_shape, shape);
    thud_shape_release(&shape);
}

// Boxes of every size share one mesh, and so do spheres: their size moves into their scale.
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
    solid->shape = solid->shape.kind == THUD_SHAPE_BOX ? thud_box(1, 1, 1) : thud_sphere(0.5f);
}

static int nearer_first(const void *first, const void *second) {
    float a = ((const Instance *)first)->far_side, b = ((const Instance *)second)->far_side;
    return (a > b) - (a < b);
}

static void add_solid(Batches *batches, Solid solid, thud_vec3 camera) {
    share_mesh(&solid);
    if (hmgeti(batches->by_shape, solid.shape) < 0) {
        Batch batch = batch_create(solid.shape);
        hmputs(batches->by_shape, batch);
    }
    MaterialInfo info = material_info(solid.material);
    Instance instance = {solid.transform,
                         solid.colour,
                         (float)solid.material,
                         info.metres,
                         info.gloss,
                         solid.glow,
                         solid.shape.kind == THUD_SHAPE_BOX,
                         distance_between(solid.transform.position, camera) + thud_length(solid.transform.scale) / 2};
    Batch *batch = hmgetp(batches->by_shape, solid.shape);
    arrput(batch->instances, instance);
}

void batches_fill(Batches *batches, const Picture *picture) {
    for (ptrdiff_t i = 0; i < hmlen(batches->by_shape); i++) list_clear(batches->by_shape[i].instances);
    for (size_t i = 0; i < arrlenu(picture->solids); i++)
        add_solid(batches, picture->solids[i], picture->camera.position);
    for (ptrdiff_t i = hmlen(batches->by_shape) - 1; i >= 0; i--) {
        Batch *batch = &batches->by_shape[i];
        size_t count = arrlenu(batch->instances);
        batch->idle_frames = count ? 0 : batch->idle_frames + 1;
        // What is hidden then fails the depth test before it is shaded.
        if (count) qsort(batch->instances, count, sizeof(Instance), nearer_first);
        if (count) gl_upload(batch->instance_buffer, batch->instances, count * sizeof(Instance));
        if (batch->idle_frames > MAX_IDLE_FRAMES) batch_remove(batches, batch);
    }
}

void batches_draw(const Batches *batches) {
    for (ptrdiff_t i = 0; i < hmlen(batches->by_shape); i++) {
        const Batch *batch = &batches->by_shape[i];
        if (!arrlen(batch->instances)) continue;
        // A mesh may be wound either way, and a hull may be mirrored.
        if (batch->key.geometry)
            glDisable(GL_CULL_FACE);
        else
            glEnable(GL_CULL_FACE);
        glBindVertexArray(batch->vertex_array);
        glDrawArraysInstanced(GL_TRIANGLES, 0, batch->vertex_count, (GLsizei)arrlen(batch->instances));
    }
    glDisable(GL_CULL_FACE);
}

void batches_free(Batches *batches) {
    while (hmlen(batches->by_shape)) batch_remove(batches, &batches->by_shape[0]);
    hmfree(batches->by_shape);
}
