// What a game asks of a scene.
#include "scene/scene.h"

static int compare_handles(const void *first, const void *second) {
    uint64_t a = (*(const thud_entity *const *)first)->body.id, b = (*(const thud_entity *const *)second)->body.id;
    return (a > b) - (a < b);
}

static int compare_joint_handles(const void *first, const void *second) {
    uint64_t a = ((const SceneJoint *)first)->joint.id, b = ((const SceneJoint *)second)->joint.id;
    return (a > b) - (a < b);
}

bool scene_index(thud_scene *scene) {
    scene->by_handle = arena_allocate(&scene->arena, scene->entities.count, sizeof(const thud_entity *));
    scene->joints_by_handle = arena_allocate(&scene->arena, scene->joints.count, sizeof(SceneJoint));
    if (!scene->by_handle || !scene->joints_by_handle) return false;
    for (size_t i = 0; i < scene->joints.count; i++) scene->joints_by_handle[i] = scene->joints.items[i];
    qsort(scene->joints_by_handle, scene->joints.count, sizeof(SceneJoint), compare_joint_handles);
    for (size_t i = 0; i < scene->entities.count; i++) scene->by_handle[i] = &scene->entities.items[i];
    qsort(scene->by_handle, scene->entities.count, sizeof(const thud_entity *), compare_handles);
    return timeline_sort(&scene->timeline, &scene->arena, scene->entities.count);
}

bool scene_add_model(thud_scene *scene, SceneModel model) {
    if (!ARRAY_PUSH(&scene->arena, scene->models, model)) {
        thud_model_destroy(model.owned);
        return false;
    }
    const char *text;
    for (size_t i = 0; (text = thud_model_file(model.model, i)); i++)
        if (strcmp(text, scene->path) != 0 && !ARRAY_PUSH(&scene->arena, scene->files, text)) return false;
    for (size_t i = 0; (text = thud_model_warning(model.model, i)); i++)
        if (!warnings_add(&scene->warnings, &scene->arena, NULL, "%s", text)) return false;
    return true;
}

void thud_scene_destroy(thud_scene *scene) {
    if (!scene) return;
    if (scene->owns_world) thud_world_destroy(scene->world);
    for (size_t i = 0; i < scene->models.count; i++) thud_model_destroy(scene->models.items[i].owned);
    json_decref(scene->entity_names);
    json_decref(scene->joint_names);
    arena_release(&scene->arena);
    free(scene);
}

thud_world *thud_scene_world(const thud_scene *scene) { return scene ? scene->world : NULL; }
const thud_property *thud_scene_properties(const thud_scene *scene) { return scene ? &scene->properties : NULL; }

const char *thud_scene_file(const thud_scene *scene, size_t index) {
    return scene && index < scene->files.count ? scene->files.items[index] : NULL;
}

const thud_model *thud_scene_model(const thud_scene *scene, size_t index) {
    return scene && index < scene->models.count ? scene->models.items[index].model : NULL;
}

const char *thud_scene_warning(const thud_scene *scene, size_t index) {
    return scene && index < scene->warnings.count ? scene->warnings.items[index] : NULL;
}

const thud_entity *thud_scene_entity(const thud_scene *scene, size_t index) {
    return scene && index < scene->entities.count ? &scene->entities.items[index] : NULL;
}

const thud_entity *thud_scene_entity_of(const thud_scene *scene, thud_body body) {
    if (!scene) return NULL;
    const thud_entity *wanted = &(thud_entity){.body = body};
    const thud_entity *const *found =
        bsearch(&wanted, scene->by_handle, scene->entities.count, sizeof(const thud_entity *), compare_handles);
    return found ? *found : NULL;
}

thud_body thud_scene_find(const thud_scene *scene, const char *name) {
    const json_t *index = scene && name ? json_object_get(scene->entity_names, name) : NULL;
    return index ? scene->entities.items[json_integer_value(index)].body : (thud_body){0};
}

thud_joint thud_scene_find_joint(const thud_scene *scene, const char *name) {
    const json_t *index = scene && name ? json_object_get(scene->joint_names, name) : NULL;
    return index ? scene->joints.items[json_integer_value(index)].joint : (thud_joint){0};
}

const char *thud_scene_joint_name(const thud_scene *scene, thud_joint joint) {
    SceneJoint wanted = {.joint = joint};
    const SceneJoint *found =
        scene ? bsearch(&wanted, scene->joints_by_handle, scene->joints.count, sizeof wanted, compare_joint_handles)
              : NULL;
    return found ? found->name : NULL;
}

bool thud_scene_set_scripted(thud_scene *scene, thud_body body, bool scripted) {
    const thud_entity *entity = thud_scene_entity_of(scene, body);
    if (entity) scene->timeline.taken_over[entity - scene->entities.items] = !scripted;
    return entity != NULL;
}
