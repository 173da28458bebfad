// What a game asks of a scene.
#include "scene/scene.h"

static int compare_handles(const void *first, const void *second) {
    uint64_t a = (*(const thud_entity *const *)first)->body.id, b = (*(const thud_entity *const *)second)->body.id;
    return (a > b) - (a < b);
}

bool scene_index(thud_scene *scene) {
    scene->by_handle = arena_allocate(&scene->arena, scene->entity_count, sizeof(const thud_entity *));
    if (!scene->by_handle) return false;
    for (size_t i = 0; i < scene->entity_count; i++) scene->by_handle[i] = &scene->entities[i];
    qsort(scene->by_handle, scene->entity_count, sizeof(const thud_entity *), compare_handles);
    return timeline_sort(&scene->timeline, &scene->arena, scene->entity_count);
}

void thud_scene_destroy(thud_scene *scene) {
    if (!scene) return;
    thud_world_destroy(scene->world);
    for (size_t i = 0; i < scene->model_count; i++) thud_model_destroy(scene->models[i].model);
    json_decref(scene->entity_names);
    json_decref(scene->joint_names);
    arena_release(&scene->arena);
    free(scene);
}

thud_world *thud_scene_world(const thud_scene *scene) { return scene ? scene->world : NULL; }
const thud_property *thud_scene_properties(const thud_scene *scene) { return scene ? &scene->properties : NULL; }

const char *thud_scene_file(const thud_scene *scene, size_t index) {
    if (!scene || index > scene->model_count) return NULL;
    return index ? scene->models[index - 1].path : scene->path;
}

const thud_entity *thud_scene_entity(const thud_scene *scene, size_t index) {
    return scene && index < scene->entity_count ? &scene->entities[index] : NULL;
}

const thud_entity *thud_scene_entity_of(const thud_scene *scene, thud_body body) {
    if (!scene) return NULL;
    const thud_entity *wanted = &(thud_entity){.body = body};
    const thud_entity *const *found =
        bsearch(&wanted, scene->by_handle, scene->entity_count, sizeof(const thud_entity *), compare_handles);
    return found ? *found : NULL;
}

thud_body thud_scene_find(const thud_scene *scene, const char *name) {
    const json_t *index = scene && name ? json_object_get(scene->entity_names, name) : NULL;
    return index ? scene->entities[json_integer_value(index)].body : (thud_body){0};
}

thud_joint thud_scene_find_joint(const thud_scene *scene, const char *name) {
    const json_t *index = scene && name ? json_object_get(scene->joint_names, name) : NULL;
    return index ? scene->joints[json_integer_value(index)] : (thud_joint){0};
}

bool thud_scene_set_scripted(thud_scene *scene, thud_body body, bool scripted) {
    const thud_entity *entity = thud_scene_entity_of(scene, body);
    if (entity) scene->timeline.taken_over[entity - scene->entities] = !scripted;
    return entity != NULL;
}
