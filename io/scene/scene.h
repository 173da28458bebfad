// A scene, and the reader that makes one.
#ifndef IO_SCENE_SCENE_H
#define IO_SCENE_SCENE_H

#include "base/value.h"
#include "scene/timeline.h"

typedef struct SceneModel {
    const char *path;
    thud_model_def def;
    thud_model *model;
} SceneModel;

struct thud_scene {
    Arena arena;
    const char *path;
    thud_world *world;
    thud_world_def game; // as the game gave it, for its callbacks
    thud_property properties;
    thud_entity *entities;
    const thud_entity **by_handle;
    size_t entity_count;
    thud_joint *joints;
    json_t *entity_names, *joint_names; // objects that give each name's index
    SceneModel *models;
    size_t model_count;
    Timeline timeline;
};

// Prepares the look-ups and the timeline, once every entity is in. False if memory runs out.
INTERNAL bool scene_index(thud_scene *scene);

// What a shape key gives.
typedef struct SceneShape {
    thud_shape shape;
    const thud_model *model;
    const thud_node *node; // if the shape is one node of the model, in that node's own space
} SceneShape;

// A shape that owns geometry, kept until the end of reading so that equal ones can share it.
typedef struct CachedShape {
    SceneShape result;
    const char *key;
    json_t *json;
} CachedShape;

typedef struct Reader {
    thud_scene *scene;
    double rate;
    CachedShape *shapes;
    size_t shape_count, shape_capacity;
    json_t *shape_hashes;    // an object that gives each hash's index in `forms`
    thud_world *trial_world; // where each command is tried, so that a bad one is refused with the file
} Reader;

INTERNAL bool read_scene(thud_scene *scene, const Value *root, thud_world_def def);
INTERNAL bool read_entities(Reader *reader, const Value *bodies, const Value *characters);
INTERNAL bool read_joints(Reader *reader, const Value *joints);
// These add to the timeline, for the entity that was made last.
INTERNAL bool read_moves(Reader *reader, const Value *body, thud_body_def def);
INTERNAL bool read_inputs(Reader *reader, const Value *character);

// Finds an object's one shape key. The reader keeps the shape's reference.
INTERNAL bool read_shape(Reader *reader, const Value *object, Value *key, SceneShape *result);
INTERNAL bool read_mesh(const Reader *reader, const Value *mesh, Arena *scratch, SceneShape *result);
INTERNAL bool read_height_field(const Reader *reader, const Value *field, Arena *scratch, SceneShape *result);
INTERNAL void release_shapes(Reader *reader);

// Enters an object's name, if it has one, in `names`.
INTERNAL bool read_name(const Value *object, json_t *names, size_t index);
INTERNAL bool read_reference(const thud_scene *scene, const Value *name, thud_body *body);
INTERNAL bool read_properties(thud_scene *scene, const Value *object, thud_property *properties);

#endif
