// The bodies and joints that a model describes. Each node gets a role from its name, its custom properties and its
// KHR_physics_rigid_bodies; the roles give each body its colliders; and the colliders become one shape.
#ifndef IO_SCENE_LEVEL_LEVEL_H
#define IO_SCENE_LEVEL_LEVEL_H

#include "scene/scene.h"

// How a collider is made of its triangles.
typedef enum Fit {
    FIT_NONE,
    FIT_MESH,
    FIT_HULL,
    FIT_CONCAVE,
    FIT_BOX,
    FIT_BOUNDS,
    FIT_SPHERE,
    FIT_CAPSULE,
    FIT_CYLINDER
} Fit;

// A shape that is given by its sizes. The round ones lie along y, and may taper.
typedef struct ImplicitShape {
    thud_shape_kind kind;
    thud_vec3 size;    // of a box or a plane; a plane has no end where it is zero, and two sides if y is not
    float top, bottom; // radii
    float height;      // between their centres
} ImplicitShape;

typedef struct Collider {
    size_t node;
    Fit fit;             // FIT_NONE for `shape`
    ImplicitShape shape; // in the space that `turn` takes to the node's
    Affine turn;
    NodeRange geometry;   // hidden nodes; if there are none, the node and its pieces
    json_t *material;     // of KHR_physics_rigid_bodies
    uint32_t material_id; // for that, if it is not the body's
    uint32_t layers, mask;
    struct Collider *next;
} Collider;

typedef struct ColliderList {
    Collider *first, *last;
} ColliderList;

typedef struct Role {
    // What the node says of itself.
    Fit fit;             // by its name or a property
    ImplicitShape shape; // by a property
    bool skipped, invisible;
    bool stands_in; // it is a collider for another node, or for its body
    bool replaced;  // another node collides for it
    bool is_body;   // it takes its descendants with it
    bool rigid;
    json_t *keys; // its properties that are body keys; NULL for none
    // What follows.
    size_t target;     // the node that it stands in for
    size_t scope;      // the nearest node at or above it that `is_body`
    size_t owner;      // the node whose body it is part of; the node count for the level's own mesh; or NO_NODE
    size_t next_piece; // after it or after its parent
    bool is_piece;
    // As an owner.
    thud_body_def def;
    bool has_stand_ins;
    ColliderList colliders, triggers;
    ARRAY(Visual) visuals;
    const uint32_t *last_skin; // the joints of the last skinned mesh among those
    thud_body body;
} Role;

typedef struct Level {
    Reader *reader;
    const thud_model *model;
    const Selected *selected;
    Arena arena;
    Value *root;                   // outlives the level, as the keys of its bodies do
    Role *roles;                   // one for each node, and one for the level's own mesh
    uint32_t (*filters)[2];        // the layers and mask of each glTF collision filter
    thud_combine friction_combine; // for the glTF materials that name none
} Level;

// Adds them to the reader's scene. `selected` must last as long as that.
INTERNAL bool level_create(Reader *reader, const thud_model *model, const Selected *selected, thud_error *error);

#define level_warn(level, node, format, ...)                                                               \
    (warnings_add(&(level)->reader->scene->warnings, &(level)->reader->scene->arena, (level)->model->path, \
                  "\"%.60s\" " format, (level)->model->nodes[node].name, __VA_ARGS__) ||                   \
     level_fail_memory(level))

static inline bool level_fail_memory(const Level *level) { return failed(value_fail_memory(level->root)); }

// For messages, in which it has the node's name.
static inline Value level_value(const Level *level, size_t node, json_t *json) {
    return (Value){json, level->root->source, level->root,
                   node < level->model->node_count ? level->model->nodes[node].name : "the level", 0};
}

static inline bool is_moving(const thud_body_def *def) { return def->type != THUD_STATIC; }
static inline bool needs_volume(const thud_body_def *def) {
    return def->type == THUD_DYNAMIC || def->type == THUD_PROJECTILE || def->sensor;
}

// names.c
INTERNAL bool read_node_names(Level *level);
// properties.c
INTERNAL bool read_node_properties(Level *level, size_t node);
// shapes.c
// A node's position and rotation, which are its body's. Its scale goes into the shape.
INTERNAL thud_transform level_frame(const Level *level, size_t node);
INTERNAL Collider *add_collider(Level *level, ColliderList *list, size_t node);
// Of the colliders in the list that have the layers and mask of the first. Its kind is zero if they hold nothing.
INTERNAL bool build_collider_shape(Level *level, const Collider *first, thud_body_def *def, thud_shape *shape);
// Gives an object of keys a name that `names` lacks, and keeps it for the reader. NULL if memory runs out.
INTERNAL json_t *level_named_keys(Level *level, json_t *keys, const json_t *names, const char *name, size_t node);
// gltf_bodies.c
INTERNAL bool read_gltf_motion(Level *level, size_t node);
INTERNAL bool read_gltf_colliders(Level *level);
INTERNAL bool apply_gltf_material(Level *level, Collider *first, thud_body_def *body);
// gltf_joints.c
INTERNAL bool create_gltf_joints(Level *level);

#endif
