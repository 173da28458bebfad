// The triangles that draw a scene's models.
#include "scene/scene.h"

static thud_visual_triangle visual_triangle(const Visual *visual, size_t index) {
    const thud_node *node = visual->node;
    const uint32_t *corners = node->mesh.indices + 3 * index;
    thud_visual_triangle triangle = {.appearance = thud_model_appearance(visual->model, node->appearances[index])};
    for (size_t c = 0; c < 3; c++)
        triangle.corners[c] = affine_point(&visual->to_body, node->mesh.vertices[corners[c]]);
    thud_vec3 flat = thud_normalize(thud_cross(thud_sub(triangle.corners[1], triangle.corners[0]),
                                               thud_sub(triangle.corners[2], triangle.corners[0])));
    for (size_t c = 0; c < 3; c++) {
        triangle.normals[c] =
            node->mesh.normals ? affine_normal(&visual->to_body, node->mesh.normals[corners[c]]) : flat;
        if (node->uvs) triangle.uvs[c] = node->uvs[corners[c]];
    }
    return triangle;
}

size_t thud_scene_visuals(const thud_scene *scene, const thud_entity *entity, thud_visual_triangle *triangles,
                          size_t capacity) {
    if (!scene || (entity && thud_scene_entity_of(scene, entity->body) != entity)) return 0;
    VisualRange range =
        entity ? scene->entity_visuals.items[entity - scene->entities.items] : (VisualRange){0, scene->scenery.count};
    size_t count = 0;
    for (size_t v = range.first; v < range.first + range.count; v++) {
        const Visual *visual = entity ? &scene->visuals.items[v] : &scene->scenery.items[v];
        for (size_t i = 0; i < visual->node->mesh.triangle_count; i++) {
            if (visual->hidden[visual->node->appearances[i]] ||
                (visual->carriers && visual->carriers[i] != visual->carrier))
                continue;
            if (triangles && count < capacity) triangles[count] = visual_triangle(visual, i);
            count++;
        }
    }
    return count;
}
