// What a game asks of a scene.
#include "scene/scene.h"

#include "model/model.h"
#include "scene/document.h"

static void before_scene_step(void *context, thud_world *world) {
    const thud_scene *scene = context;
    timeline_play(&scene->timeline, scene->entities, world);
    if (scene->game.before_step) scene->game.before_step(scene->game.step_context, world);
}

static int compare_handles(const void *first, const void *second) {
    uint64_t a = (*(const thud_entity *const *)first)->body.id, b = (*(const thud_entity *const *)second)->body.id;
    return (a > b) - (a < b);
}

static bool index_scene(thud_scene *scene) {
    scene->by_handle = arena_allocate(&scene->arena, scene->entity_count, sizeof(const thud_entity *));
    if (!scene->by_handle) return false;
    for (size_t i = 0; i < scene->entity_count; i++) scene->by_handle[i] = &scene->entities[i];
    qsort(scene->by_handle, scene->entity_count, sizeof(const thud_entity *), compare_handles);
    return timeline_arrange(&scene->timeline, &scene->arena, scene->entity_count);
}

static bool fill_scene(thud_scene *scene, const Value *root, const thud_world_def *game) {
    scene->game = game ? *game : thud_world_defaults();
    scene->path = arena_copy(&scene->arena, root->source->path);
    scene->entity_names = json_object();
    scene->joint_names = json_object();
    if (!scene->path || !scene->entity_names || !scene->joint_names) return value_refuse_memory(root);
    thud_world_def def = scene->game;
    def.before_step = before_scene_step;
    def.step_context = scene;
    if (!def.scene_id) def.scene_id = document_digest(root->json);
    return read_scene(scene, root, def) && (index_scene(scene) || value_refuse_memory(root));
}

// Frees the text.
static thud_scene *scene_from_text(Bytes text, const char *path, const thud_world_def *def, thud_error *error) {
    Source source = {path, error};
    Value root = {.json = document_parse(&text, path, error), .source = &source};
    free(text.data);
    if (!root.json) return NULL;
    thud_scene *scene = calloc(1, sizeof *scene);
    bool filled = scene ? fill_scene(scene, &root, def) : value_refuse_memory(&root);
    json_decref(root.json);
    if (filled) return scene;
    thud_scene_destroy(scene);
    return NULL;
}

// Thud's other files would be refused anyway, but for their syntax.
static bool check_is_scene_file(const Bytes *bytes, const char *path, thud_error *error) {
    if (!strncmp(bytes->data, "THUDSAVE", strlen("THUDSAVE")))
        return file_refuse(
            error, THUD_ERROR_DATA, path,
            "this is a save, not a scene: open the scene that it came from, and load the save into that");
    return !path_names_model(path) ||
           file_refuse(
               error, THUD_ERROR_DATA, path,
               "this is a model, not a scene: walk through it with `thud play`, or name it in a .json file, as in "
               "{\"bodies\": [{\"mesh\": \"level%s\"}]}",
               strrchr(path, '.'));
}

thud_scene *thud_scene_load(const char *path, const thud_world_def *def, thud_error *error) {
    Bytes text;
    if (!path) {
        file_refuse(error, THUD_ERROR_ARGUMENT, NULL, "path is NULL");
    } else if (file_read(path, NAMED_BY_USER, &text, error)) {
        if (check_is_scene_file(&text, path, error)) return scene_from_text(text, path, def, error);
        free(text.data);
    }
    return NULL;
}

thud_scene *thud_scene_parse(const void *text, size_t size, const char *path, const thud_world_def *def,
                             thud_error *error) {
    if (!path) path = "scene";
    if (!text || size > THUD_MAX_FILE_SIZE) {
        file_refuse(error, text ? THUD_ERROR_LIMIT : THUD_ERROR_ARGUMENT, path, "%s",
                    text ? "size is above THUD_MAX_FILE_SIZE" : "text is NULL");
        return NULL;
    }
    Bytes copy = {malloc(size + 1), size};
    if (!copy.data) {
        file_refuse_memory(error, path);
        return NULL;
    }
    memcpy(copy.data, text, size);
    copy.data[size] = 0;
    return scene_from_text(copy, path, def, error);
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
