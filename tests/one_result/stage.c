#include "one_result/stage.h"

thud_body_def body_at(thud_body_type type, thud_shape shape, float x, float y, float z) {
    thud_body_def def = thud_body_defaults();
    def.type = type;
    def.shape = shape;
    def.position = thud_xyz(x, y, z);
    return def;
}

thud_body add_body(Stage *stage, thud_body_def def) {
    assert_true(stage->body_count < MOST_BODIES);
    def.material = stage->body_count;
    return stage->bodies[stage->body_count++] = thud_body_create(stage->world, &def);
}

thud_body add_owner(Stage *stage, thud_body_def def) {
    thud_body body = add_body(stage, def);
    thud_shape_release(&def.shape);
    return body;
}

static thud_shape any_hull(Stage *stage) {
    thud_vec3 points[24];
    for (int i = 0; i < 24; i++) points[i] = chance_vector(&stage->chance, 0.4F);
    return thud_hull_create(points, 24, NULL, NULL);
}

thud_shape any_solid(Stage *stage, uint32_t kind) {
    float size = chance_between(&stage->chance, 0.25F, 0.45F);
    if (kind % 5 == 0) return thud_box(2 * size, 0.5F, 0.7F);
    if (kind % 5 == 1) return thud_sphere(size);
    if (kind % 5 == 2) return thud_capsule(0.2F, 0.5F + size);
    if (kind % 5 == 3) return any_hull(stage);
    thud_part parts[] = {
        {.shape = thud_box(0.8F, 0.2F, 0.2F)}, {.shape = thud_sphere(0.2F)}, {.shape = any_hull(stage)}};
    for (int i = 0; i < 3; i++) {
        parts[i].transform = thud_transform_at(chance_vector(&stage->chance, 0.2F));
        parts[i].transform.rotation = chance_rotation(&stage->chance);
    }
    thud_shape compound = thud_compound_create(parts, 3, NULL, NULL);
    thud_shape_release(&parts[2].shape);
    return compound;
}

thud_shape terrain(Stage *stage) {
    enum { SIDE = 25 };
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) heights[i] = chance_between(&stage->chance, 0, 0.3F);
    thud_height_field_def def = thud_height_field_defaults();
    def.heights = heights;
    def.columns = def.rows = SIDE;
    return thud_height_field_create(&def, NULL, NULL);
}

static thud_vec3 bowl_point(int ring, int spoke) {
    float angle = (float)(spoke % 24) * THUD_PI / 12, radius = (float)ring;
    return thud_xyz(radius * thud_cos(angle), radius * radius / 20, radius * thud_sin(angle));
}

// Unwelded and of mixed winding, with triangles of no area at the centre.
thud_shape bowl(void) {
    thud_vec3 vertices[8 * 24 * 6];
    size_t count = 0;
    for (int ring = 0; ring < 8; ring++)
        for (int spoke = 0; spoke < 24; spoke++)
            for (int half = 0; half < 2; half++) {
                vertices[count++] = bowl_point(ring, spoke);
                vertices[count++] = bowl_point(ring + 1, spoke + 1);
                vertices[count++] = bowl_point(ring + half, spoke + 1 - half);
            }
    thud_mesh_def def = thud_mesh_defaults();
    def.vertices = vertices;
    def.vertex_count = count;
    def.triangle_count = count / 3;
    return thud_mesh_create(&def, NULL, NULL);
}
