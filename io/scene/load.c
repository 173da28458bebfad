// Makes a scene from a file or from text.
#include "model/model.h"
#include "scene/document.h"
#include "scene/scene.h"

static void before_scene_step(void *context, thud_world *world) {
    const thud_scene *scene = context;
    timeline_play(&scene->timeline, scene->entities, world);
    if (scene->game.before_step) scene->game.before_step(scene->game.step_context, world);
}

static bool fill_scene(thud_scene *scene, const Value *root, const thud_world_def *game) {
    scene->game = game ? *game : thud_world_defaults();
    scene->path = arena_copy(&scene->arena, root->source->path);
    scene->entity_names = json_object();
    scene->joint_names = json_object();
    if (!scene->path || !scene->entity_names || !scene->joint_names) return value_fail_memory(root);
    thud_world_def def = scene->game;
    def.before_step = before_scene_step;
    def.step_context = scene;
    if (!def.scene_id) def.scene_id = document_hash(root->json);
    return read_scene(scene, root, def) && (scene_index(scene) || value_fail_memory(root));
}

// Frees the text.
static thud_scene *scene_from_text(Bytes text, const char *path, const thud_world_def *def, thud_error *error) {
    Source source = {path, error};
    Value root = {.json = document_parse(&text, path, error), .source = &source};
    free(text.data);
    if (!root.json) return NULL;
    thud_scene *scene = calloc(1, sizeof *scene);
    bool filled = scene ? fill_scene(scene, &root, def) : value_fail_memory(&root);
    json_decref(root.json);
    if (filled) return scene;
    thud_scene_destroy(scene);
    return NULL;
}

// Thud's other files would be refused anyway, but for their syntax.
static bool check_is_scene_file(const Bytes *bytes, const char *path, thud_error *error) {
    if (!strncmp(bytes->data, "THUDSAVE", strlen("THUDSAVE")))
        return file_fail(error, THUD_ERROR_DATA, path,
                         "this is a save, not a scene: open the scene that it came from, and load the save into that");
    return !path_names_model(path) ||
           file_fail(
               error, THUD_ERROR_DATA, path,
               "this is a model, not a scene: walk through it with `thud play`, or name it in a .json file, as in "
               "{\"bodies\": [{\"mesh\": \"level%s\"}]}",
               strrchr(path, '.'));
}

thud_scene *thud_scene_load(const char *path, const thud_world_def *def, thud_error *error) {
    Bytes text;
    if (!path) {
        file_fail(error, THUD_ERROR_ARGUMENT, NULL, "path is NULL");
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
        file_fail(error, text ? THUD_ERROR_LIMIT : THUD_ERROR_ARGUMENT, path, "%s",
                  text ? "size is above THUD_MAX_FILE_SIZE" : "text is NULL");
        return NULL;
    }
    Bytes copy = {malloc(size + 1), size};
    if (!copy.data) {
        file_fail_memory(error, path);
        return NULL;
    }
    memcpy(copy.data, text, size);
    copy.data[size] = 0;
    return scene_from_text(copy, path, def, error);
}
