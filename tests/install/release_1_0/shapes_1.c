#include <stdio.h>
#include <thud/thud.h>

int main(void) {
    const thud_vec3 vertices[] = {{-5, 0, -5}, {-5, 0, 5}, {5, 0, 5}, {5, 0, -5}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3}, materials[] = {7, 8};
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = vertices, mesh.vertex_count = 4;
    mesh.indices = indices, mesh.triangle_count = 2;
    mesh.materials = materials;

    thud_error error;
    thud_body_def def = thud_body_defaults();
    def.shape = thud_mesh_create(&mesh, NULL, &error);
    if (def.shape.kind == THUD_SHAPE_NONE) {
        puts(error.message);
        return 1;
    }

    thud_world *world = thud_world_create(NULL, NULL);
    for (int storey = 0; storey < 3; storey++) {
        def.position.y = 3.0f * (float)storey;
        thud_body_create(world, &def);
    }
    thud_shape_release(&def.shape); // the three bodies keep it alive
    thud_world_destroy(world);
    return 0;
}
