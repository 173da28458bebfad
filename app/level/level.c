#include "level/level.h"

#include "command/open.h"
#include "command/report.h"
#include "window/embedded.h"
#include "window/list.h"
#include "window/numbers.h"

#include <stdio.h>

#define STATIC_COLOUR 0xbdb5a6U

LevelSource level_source(const Options *options, const char *default_path) {
    LevelSource source = {options->path ? options->path : default_path, options->model, thud_world_defaults()};
    source.world.threads = options->threads;
    return source;
}

thud_aabb body_bounds(const thud_world *world, thud_body body) {
    return thud_shape_bounds(thud_body_get_def(world, body).shape, thud_body_transform(world, body));
}

float body_radius(const thud_world *world, thud_body body) {
    thud_body_def def = thud_body_get_def(world, body);
    thud_aabb box = thud_shape_bounds(def.shape, (thud_transform){{0, 0, 0}, {0, 0, 0, 1}, def.scale});
    return distance_between(box.min, box.max) / 2;
}

static const char *built_in_scene(const char *name) {
    char file[64];
    snprintf(file, sizeof file, "%s.json", name);
    return embedded_text(file);
}

// How a body looks when its scene doesn't say.
static Actor plain_actor(const thud_world *world, thud_body body, size_t index) {
    static const uint32_t bright[] = {0xe4572e, 0xf3a712, 0x29a19c, 0x3d7dd8, 0xefe6d2, 0x8e5bb5};
    thud_body_type type = thud_body_get_state(world, body).type;
    if (type == THUD_STATIC) return (Actor){.body = body, .colour = STATIC_COLOUR, .material = MATERIAL_GRID};
    if (type == THUD_KINEMATIC) return (Actor){.body = body, .colour = 0xe58a2b, .material = MATERIAL_METAL};
    return (Actor){
        .body = body, .colour = bright[(size_t)(hash_unit((uint32_t)index) * 6)], .material = MATERIAL_PLAIN};
}

static Actor create_actor(Level *level, const thud_entity *entity, size_t index) {
    Actor actor = plain_actor(level->world, entity->body, index);
    actor.name = entity->name;
    actor.properties = &entity->properties;
    if (entity->coloured) actor.colour = pack_colour(entity->colour);
    // Properties are free for any game's use, so a look that this one doesn't know is no error.
    bool has_look = material_named(thud_property_text(actor.properties, "look", ""), &actor.material);
    if (!entity->model) return actor;
    actor.trigger = thud_body_get_def(level->world, entity->body).sensor;
    Visual plain = {.colour = actor.trigger ? TRIGGER_COLOUR : actor.colour,
                    .material = actor.trigger ? MATERIAL_PLAIN : actor.material,
                    .opacity = 1};
    actor.visuals = visuals_create(level->scene, entity, plain, entity->coloured || has_look ? NULL : &level->textures);
    return actor;
}

static void create_actors(Level *level) {
    Visual plain = {.colour = STATIC_COLOUR, .material = MATERIAL_GRID, .opacity = 1};
    level->backdrop = visuals_create(level->scene, NULL, plain, &level->textures);
    bool has_visuals = level->backdrop != NULL;
    const thud_entity *entity;
    for (size_t i = 0; (entity = thud_scene_entity(level->scene, i)) != NULL; i++) {
        arrput(level->actors, create_actor(level, entity, i));
        has_visuals |= arrlast(level->actors).visuals != NULL;
    }
    // A file of nothing but colliders shows those.
    for (size_t i = 0; i < arrlenu(level->actors); i++) {
        Actor *actor = &level->actors[i];
        actor->hidden = has_visuals && thud_scene_entity(level->scene, i)->model && !actor->visuals && !actor->trigger;
    }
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
    *level = (Level){.source = source, .built_in = text != NULL, .is_model = !text && !is_scene_file(source.path)};
    level->scene = open_scene(source.path, text, &source.model, &source.world, error);
    if (!level->scene) return false;
    level->world = thud_scene_world(level->scene);
    create_actors(level);
    level->extent = measure(level);
    return true;
}

void level_free(Level *level) {
    for (size_t i = 0; i < arrlenu(level->actors); i++) visuals_free(level->actors[i].visuals);
    arrfree(level->actors);
    visuals_free(level->backdrop);
    textures_free(&level->textures);
    thud_scene_destroy(level->scene);
    *level = (Level){0};
}

const char *level_file(const Level *level, size_t index) {
    return level->built_in ? NULL : thud_scene_file(level->scene, index);
}

void level_report(const Level *level, char *warning, size_t capacity) {
    const Textures *textures = &level->textures;
    warning[0] = 0;
    if (textures->failures) {
        snprintf(warning, capacity, "Left out %zu texture%s that could not be read. %s", textures->failures,
                 textures->failures == 1 ? "" : "s", textures->first_failure);
        report("warning: %s", warning);
    }
    size_t count = 0;
    for (const char *text; (text = thud_scene_warning(level->scene, count)) != NULL; count++)
        report("warning: %s", text);
    if (count == 1) thud_printable(thud_scene_warning(level->scene, 0), warning, capacity);
    if (count > 1)
        snprintf(warning, capacity, "%zu things were left out or changed: `thud inspect` lists them.", count);
}
