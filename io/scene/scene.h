// A scene, and the reader that makes one.
#ifndef IO_SCENE_SCENE_H
#define IO_SCENE_SCENE_H

#include "base/value.h"
#include "model/select.h"
#include "scene/timeline.h"

typedef struct SceneModel {
    thud_model_def def;
    const thud_model *model;
    thud_model *owned; // the same, unless it is the game's
} SceneModel;

typedef struct SceneJoint {
    thud_joint joint;
    const char *name;
} SceneJoint;

// A node's triangles, as a body carries them.
typedef struct Visual {
    const thud_model *model;
    const thud_node *node;
    Affine to_body;
    const bool *hidden;     // for each appearance's number
    const size_t *carriers; // for each triangle of a skinned mesh; it shows those whose entry is `carrier`
    size_t carrier;
} Visual;

typedef struct VisualRange {
    size_t first, count;
} VisualRange;

struct thud_scene {
    Arena arena;
    const char *path;
    thud_world *world;
    bool owns_world;
    thud_world_def game; // as the game gave it, for its callbacks
    thud_property properties;
    ARRAY(thud_entity) entities;
    const thud_entity **by_handle;
    ARRAY(SceneJoint) joints;
    SceneJoint *joints_by_handle;
    json_t *entity_names, *joint_names; // objects that give each name's index
    ARRAY(SceneModel) models;
    ARRAY(Visual) visuals, scenery;
    ARRAY(VisualRange) entity_visuals;
    Texts files, warnings;
    Timeline timeline;
};

// Prepares the look-ups and the timeline, once every entity is in. False if memory runs out.
INTERNAL bool scene_index(thud_scene *scene);
// Lists a model with its files and warnings. The scene takes `owned`, even when memory runs out.
INTERNAL bool scene_add_model(thud_scene *scene, SceneModel model);

// What a shape key gives.
typedef struct SceneShape {
    thud_shape shape;
    const thud_model *model;
    const thud_node *node; // if the shape is in that node's own space
    VisualRange visuals;
} SceneShape;

// A shape that owns geometry, kept until the end of reading so that equal ones can share it.
typedef struct CachedShape {
    SceneShape result;
    const char *key;
    json_t *json;
} CachedShape;

typedef struct Reader {
    thud_scene *scene;
    Arena scratch;
    double rate;
    ARRAY(CachedShape) shapes;
    json_t *shape_hashes;    // an object that gives each hash's index in `shapes`
    ARRAY(Value) entities;   // the keys of each, for those that name others
    json_t *made_keys;       // a list that keeps alive the keys which were made from a model's properties
    uint32_t filter_layers;  // how many layers the collision filters of models have taken
    thud_world *trial_world; // where each command is tried, so that a bad one is refused with the file
} Reader;

INTERNAL bool read_scene(Reader *reader, const Value *root, thud_world_def def);
INTERNAL bool read_entities(Reader *reader, const Value *bodies, const Value *characters);
// Makes a body whose plain keys are already in `def`. `shape_key` takes the blame for a fault in the shape.
INTERNAL bool add_body(Reader *reader, const Value *body, thud_body_def def, const Value *shape_key,
                       const SceneShape *shape);
// The keys of entities that name others, which may be anywhere in the file.
INTERNAL bool read_entity_references(Reader *reader);
INTERNAL bool read_joints(Reader *reader, const Value *joints);
// `object` has the joint's name, if any, and takes the blame for a fault.
INTERNAL bool add_joint(thud_scene *scene, const Value *object, const thud_joint_def *def);
// These add to the timeline; the first two for the entity that was made last.
INTERNAL bool read_moves(Reader *reader, const Value *body, thud_body_def def);
INTERNAL bool read_inputs(Reader *reader, const Value *character);
INTERNAL bool read_driver_inputs(Reader *reader, const Value *vehicle, size_t entity, thud_vehicle_def def);
INTERNAL bool read_explosions(Reader *reader, const Value *list);
INTERNAL bool read_vehicles(Reader *reader, const Value *list);
// After the bodies and models, whose materials it may name.
INTERNAL bool read_physics_materials(Reader *reader, const Value *list, const Value *bodies);

// Finds an object's one shape key. The reader keeps the shape's reference.
INTERNAL bool read_shape(Reader *reader, const Value *object, Value *key, SceneShape *result);
// One size, or a list of `count`.
INTERNAL bool read_sizes(const Value *value, size_t count, float *sizes);
// Any value of "mesh", as a mesh, its hull or a compound that follows it.
INTERNAL bool read_mesh(Reader *reader, const Value *mesh, thud_shape_kind kind, Arena *scratch, SceneShape *result);
INTERNAL bool read_height_field(Reader *reader, const Value *field, Arena *scratch, SceneShape *result);
// A path, or an object with `keys`: the model, and which part of it.
INTERNAL bool read_model_reference(Reader *reader, const Value *value, const Key *keys, const thud_model **model,
                                   Selected *selected);

// Enters an object's name, if it has one, in `names`, and gives a copy.
INTERNAL bool read_name(thud_scene *scene, const Value *object, json_t *names, size_t index, const char **copy);
INTERNAL bool read_reference(const thud_scene *scene, const Value *name, thud_body *body);
INTERNAL bool read_properties(thud_scene *scene, const Value *object, thud_property *properties);

#endif
