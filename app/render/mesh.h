// A model's own triangles and images, as they are drawn.
#ifndef RENDER_MESH_H
#define RENDER_MESH_H

#include <thud/io.h>

typedef struct Vertex {
    thud_vec3 position, normal, face_normal;
    thud_uv uv;
} Vertex;

// How a texture's alpha is best drawn.
typedef enum AlphaMode {
    ALPHA_OPAQUE,
    ALPHA_MASK, // Mostly clear or solid, as on leaves and fences.
    ALPHA_BLEND // Mostly in between, as on glass.
} AlphaMode;

// The renderer keeps its own copy of each texture and mesh, by an id that is never used twice.
typedef struct Texture {
    uint64_t id;
    int width, height;
    uint8_t *texels; // sRGB and alpha, from the top row down.
    AlphaMode alpha;
} Texture;

typedef struct Mesh {
    uint64_t id;
    Vertex *vertices;       // An stb_ds array, three for each triangle.
    const Texture *texture; // Or NULL.
    AlphaMode alpha;
    bool has_material; // Without one, floors and walls are told apart by tints.
} Mesh;

uint64_t next_resource_id(void);
// Adds a triangle. A normal that leans further from the face than this cosine gives way to the face's own.
void add_triangle(Vertex **vertices, const thud_vec3 corners[3], const thud_vec3 normals[3], const thud_uv uvs[3],
                  float sharp_cosine);

#endif
