// Makes a scene from a file, from text or from a model.
#include "base/property.h"
#include "scene/document.h"
#include "scene/level/level.h"

static void before_scene_step(void *context, thud_world *world) {
    const thud_scene *scene = context;
    timeline_play(&scene->timeline, scene->entities.items, world);
    if (scene->game.before_step) scene->game.before_step(scene->game.step_context, world);
}

static bool begin_reading(Reader *reader, const char *path, const thud_world_def *game, thud_error *error) {
    *reader =
        (Reader){.scene = calloc(1, sizeof(thud_scene)), .shape_hashes = json_object(), .made_keys = json_array()};
    thud_scene *scene = reader->scene;
    if (scene) {
        scene->game = game ? *game : thud_world_defaults();
        scene->path = arena_copy(&scene->arena, path);
        scene->properties = property_of_kind(THUD_PROPERTY_OBJECT);
        scene->entity_names = json_object();
        scene->joint_names = json_object();
        reader->rate = (double)scene->game.rate;
        if (scene->path && scene->entity_names && scene->joint_names && reader->shape_hashes && reader->made_keys &&
            ARRAY_PUSH(&scene->arena, scene->files, scene->path))
            return true;
    }
    file_fail_memory(error, path);
    return false;
}

// The world that a scene makes for itself.
static thud_world_def own_world_def(thud_scene *scene) {
    thud_world_def def = scene->game;
    def.before_step = before_scene_step;
    def.step_context = scene;
    scene->owns_world = true;
    return def;
}

static thud_scene *end_reading(Reader *reader, bool read, thud_error *error) {
    thud_scene *scene = reader->scene;
    read = read && (scene_index(scene) || file_fail_memory(error, scene->path));
    for (size_t i = 0; i < reader->shapes.count; i++) thud_shape_release(&reader->shapes.items[i].result.shape);
    json_decref(reader->shape_hashes);
    json_decref(reader->made_keys);
    thud_world_destroy(reader->trial_world);
    arena_release(&reader->scratch);
    if (read) return scene;
    for (size_t i = scene && !scene->owns_world ? scene->entities.count : 0; i--;)
        thud_body_destroy(scene->world, scene->entities.items[i].body);
    thud_scene_destroy(scene);
    return NULL;
}

// Frees the text.
static thud_scene *scene_from_text(Bytes text, const char *path, const thud_world_def *game, thud_error *error) {
    Source source = {path, error};
    Value root = {.json = document_parse(&text, path, error), .source = &source};
    free(text.data);
    if (!root.json) return NULL;
    Reader reader;
    bool read = begin_reading(&reader, path, game, error);
    if (read) {
        thud_world_def def = own_world_def(reader.scene);
        if (!def.scene_id) def.scene_id = document_hash(root.json);
        read = read_scene(&reader, &root, def);
    }
    thud_scene *scene = end_reading(&reader, read, error);
    document_release(root.json);
    return scene;
}

static bool add_model_level(Reader *reader, SceneModel model, const thud_selection *selection, thud_error *error) {
    Selected selected;
    return (scene_add_model(reader->scene, model) || file_fail_memory(error, reader->scene->path)) &&
           select_parts(model.model, selection, &reader->scene->arena, &selected, error) &&
           level_create(reader, model.model, &selected, error) && read_entity_references(reader);
}

thud_scene *thud_scene_load_model(const char *path, const thud_model_def *model_def, const thud_world_def *def,
                                  thud_error *error) {
    thud_model *model = thud_model_load(path, model_def, error);
    if (!model) return NULL;
    Reader reader;
    if (begin_reading(&reader, path, def, error)) {
        thud_world_def own = own_world_def(reader.scene);
        reader.scene->world = thud_world_create(&own, error);
    }
    bool opened = reader.scene && reader.scene->world;
    if (!opened) thud_model_destroy(model);
    return end_reading(
        &reader, opened && add_model_level(&reader, (SceneModel){.model = model, .owned = model}, NULL, error), error);
}

thud_scene *thud_model_instantiate(const thud_model *model, thud_world *world, const thud_selection *selection,
                                   thud_error *error) {
    if (!model || !world) {
        file_fail(error, THUD_ERROR_ARGUMENT, NULL, "%s is NULL", model ? "world" : "model");
        return NULL;
    }
    Reader reader;
    bool opened = begin_reading(&reader, model->path, NULL, error);
    if (opened) reader.scene->world = world;
    return end_reading(&reader, opened && add_model_level(&reader, (SceneModel){.model = model}, selection, error),
                       error);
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
