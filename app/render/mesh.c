#include "render/mesh.h"

#include "window/list.h"

#include <math.h>

uint64_t next_resource_id(void) {
    static uint64_t last;
    return ++last;
}

void add_triangle(Vertex **vertices, const thud_vec3 corners[3], const thud_vec3 normals[3], const thud_uv uvs[3],
                  float sharp_cosine) {
    thud_vec3 face = thud_normalize(thud_cross(thud_sub(corners[1], corners[0]), thud_sub(corners[2], corners[0])));
    for (int k = 0; k < 3; k++) {
        float cosine = thud_dot(normals[k], face);
        Vertex vertex = {corners[k], thud_scale(normals[k], cosine < 0 ? -1.0f : 1.0f), face, uvs[k]};
        if (!(fabsf(cosine) > sharp_cosine)) vertex.normal = face;
        arrput(*vertices, vertex);
    }
}
