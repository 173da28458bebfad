#include "level/level.h"

#include "window/embedded.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>
#include <string.h>

// A model outside these sizes, in metres, was probably made in another unit.
#define SMALLEST_LIKELY 4.0f
#define LARGEST_LIKELY 1000.0f

LevelSource level_source(const Options *options, const char *default_path) {
    LevelSource source = {options->path ? options->path : default_path, options->model, thud_world_defaults()};
    source.world.threads = options->threads;
    return source;
}

thud_aabb body_bounds(const thud_world *world, thud_body body) {
    return thud_shape_bounds(thud_body_get_def(world, body).shape, thud_body_transform(world, body));
}

static const char *built_in_scene(const char *name) {
    char file[64];
    snprintf(file, sizeof file, "%s.json", name);
    return embedded_text(file);
}

static uint32_t pack_colour(thud_vec3 colour) {
    return (uint32_t)lroundf(colour.x * 255) << 16 | (uint32_t)lroundf(colour.y * 255) << 8 |
           (uint32_t)lroundf(colour.z * 255);
}

// How a body looks when its scene doesn't say.
static Actor plain_actor(const thud_world *world, thud_body body, size_t index) {
    static const uint32_t bright[] = {0xe4572e, 0xf3a712, 0x29a19c, 0x3d7dd8, 0xefe6d2, 0x8e5bb5};
    thud_body_type type = thud_body_get_state(world, body).type;
    if (type == THUD_STATIC) return (Actor){.body = body, .colour = 0xbdb5a6, .material = MATERIAL_GRID};
    if (type == THUD_KINEMATIC) return (Actor){.body = body, .colour = 0xe58a2b, .material = MATERIAL_METAL};
    return (Actor){
        .body = body, .colour = bright[(size_t)(hash_unit((uint32_t)index) * 6)], .material = MATERIAL_PLAIN};
}

static void dress_scene(Level *level) {
    const thud_entity *entity;
    for (size_t i = 0; (entity = thud_scene_entity(level->scene, i)) != NULL; i++) {
        Actor actor = plain_actor(level->world, entity->body, i);
        actor.name = entity->name;
        actor.properties = &entity->properties;
        if (entity->coloured) actor.colour = pack_colour(entity->colour);
        // Properties are free for any game's use, so a look that this one doesn't know is no error.
        material_named(thud_property_text(actor.properties, "look", ""), &actor.material);
        arrput(level->actors, actor);
    }
}

static bool load_scene(Level *level, const char *text, thud_error *error) {
    const LevelSource *source = &level->source;
    if (source->model.scale != 1 || source->model.up != THUD_UP_AUTO) {
        *error = (thud_error){THUD_ERROR_ARGUMENT, "--scale and --up are for a model. In a scene, give them with the "
                                                   "mesh: {\"file\": \"level.obj\", \"scale\": 0.01, \"up\": \"z\"}"};
        return false;
    }
    level->scene = text ? thud_scene_parse(text, strlen(text), source->path, &source->world, error)
                        : thud_scene_load(source->path, &source->world, error);
    if (!level->scene) return false;
    level->world = thud_scene_world(level->scene);
    dress_scene(level);
    return true;
}

static bool load_model(Level *level, thud_error *error) {
    level->model = thud_model_load(level->source.path, &level->source.model, error);
    if (level->model) level->world = thud_world_create(&level->source.world, error);
    if (!level->world) return false;
    thud_body_def def = thud_body_defaults();
    def.shape = thud_model_shape(level->model, NULL, 0, NULL, error);
    if (def.shape.kind == THUD_SHAPE_NONE) return false;
    thud_body body = thud_body_create(level->world, &def);
    thud_shape_release(&def.shape);
    if (!body.id) {
        *error = thud_world_error(level->world);
        return false;
    }
    arrput(level->actors, plain_actor(level->world, body, 0));
    return true;
}

static thud_aabb measure(const Level *level) {
    thud_aabb all = {{-1, 0, -1}, {1, 1, 1}};
    bool first = true;
    for (size_t i = 0; i < arrlenu(level->actors); i++) {
        if (thud_body_get_def(level->world, level->actors[i].body).shape.kind == THUD_SHAPE_PLANE) continue;
        thud_aabb box = body_bounds(level->world, level->actors[i].body);
        all = first ? box : aabb_union(all, box);
        first = false;
    }
    return all;
}

bool level_load(Level *level, LevelSource source, thud_error *error) {
    const char *text = built_in_scene(source.path);
    *level = (Level){.source = source, .built_in = text != NULL};
    bool loaded =
        text || has_extension(source.path, ".json") ? load_scene(level, text, error) : load_model(level, error);
    if (loaded)
        level->extent = measure(level);
    else
        level_free(level);
    return loaded;
}

void level_free(Level *level) {
    if (!level->scene) thud_world_destroy(level->world);
    thud_scene_destroy(level->scene);
    thud_model_destroy(level->model);
    arrfree(level->actors);
    *level = (Level){0};
}

const char *level_file(const Level *level, size_t index) {
    if (level->built_in) return NULL;
    if (level->scene) return thud_scene_file(level->scene, index);
    return index == 0 ? level->source.path : NULL;
}

bool level_size_warning(const Level *level, char *warning, size_t capacity) {
    thud_vec3 size = thud_sub(level->extent.max, level->extent.min);
    float longest = fmaxf(size.x, fmaxf(size.y, size.z));
    const char *advice = NULL;
    if (size.y > 1.5f * size.z && size.x > 1.5f * size.z) advice = "It may be on its side: try --up z.";
    if (longest < SMALLEST_LIKELY) advice = "That is small for a player 1.8 m tall: try a larger --scale.";
    if (longest > LARGEST_LIKELY)
        advice = "That is huge: if it is in centimetres, try --scale 0.01; in inches, 0.0254.";
    if (!level->model || !advice) return false;
    snprintf(warning, capacity, "This model is %.4g m wide, %.4g m high and %.4g m deep. %s", (double)size.x,
             (double)size.y, (double)size.z, advice);
    return true;
}
