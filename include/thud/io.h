/** @file
 * libthud-io: scene files, model files and saved games. Link it beside libthud.
 *
 * Paths are UTF-8. `def` and `error` may be NULL. A message starts with the file's name, and has its
 * control characters escaped. Pointers that a scene or model gives stay valid until it is destroyed.
 * Load the models that need Assimp (see docs/levels.md) on one thread at a time: it keeps its last error in a global.
 */
#ifndef THUD_IO_H
#define THUD_IO_H

#include "thud/thud.h"

#define THUD_MAX_FILE_SIZE 2000000000 /**< Bytes in a scene, model or save file. */
#define THUD_MAX_SCENE_DEPTH 64       /**< Lists and objects inside each other in a scene. */
#define THUD_MAX_MODEL_DEPTH 1000     /**< Nodes inside each other in a model. */
#define THUD_MAX_MODEL_NODES 4000000  /**< In one model, each instance counted. */
#define THUD_MAX_FACE_CORNERS 4096    /**< In one polygon of a model. */

/** What a property holds. */
typedef enum thud_property_kind {
    THUD_PROPERTY_NULL = 0,    /**< Nothing. */
    THUD_PROPERTY_BOOLEAN = 1, /**< `number` is 0 or 1. */
    THUD_PROPERTY_NUMBER = 2,  /**< See `number`. */
    THUD_PROPERTY_TEXT = 3,    /**< See `text`. */
    THUD_PROPERTY_LIST = 4,    /**< See `items`. */
    THUD_PROPERTY_OBJECT = 5   /**< See `items`, each with a `key`. */
} thud_property_kind;

/** A value that a level's author left for the game. Thud gives it no meaning. */
typedef struct thud_property {
    thud_property_kind kind;           /**< What it holds. */
    const char *key;                   /**< Its name in an object; otherwise empty. */
    const char *text;                  /**< Empty unless it is text. */
    double number;                     /**< Zero unless it is a number or true. */
    const struct thud_property *items; /**< In the file's order. */
    size_t count;                      /**< How many. */
} thud_property;

/** The member `key` of an object, or NULL. Like the three below, it accepts a NULL object. */
THUD_API const thud_property *thud_property_find(const thud_property *object, const char *key);
/** A member that is a number, or true (1) or false (0); otherwise `fallback`. */
THUD_API double thud_property_number(const thud_property *object, const char *key, double fallback);
/** A member that is text; otherwise `fallback`. */
THUD_API const char *thud_property_text(const thud_property *object, const char *key, const char *fallback);
/** A member that is a list of three numbers; otherwise `fallback`. */
THUD_API thud_vec3 thud_property_vec3(const thud_property *object, const char *key, thud_vec3 fallback);

/** The axis that points up in a model file. */
typedef enum thud_up {
    THUD_UP_AUTO = 0, /**< What the file says, if its format can; otherwise y. */
    THUD_UP_X = 1,    /**< Its x becomes y, and its y becomes -x. */
    THUD_UP_Y = 2,    /**< As in Thud. */
    THUD_UP_Z = 3     /**< Its z becomes y, and its y becomes -z. */
} thud_up;

/** How to read a model. */
typedef struct thud_model_def {
    float scale;  /**< Multiplies every length, after the unit that an FBX file states. Default 1. */
    thud_up up;   /**< Default ::THUD_UP_AUTO. */
    uint32_t tag; /**< Set by thud_model_defaults(). */
} thud_model_def;

/** The nodes and materials of an OBJ, glTF, GLB, FBX, STL or PLY file. */
typedef struct thud_model thud_model;

/** A place on a texture: (0, 0) is the image's top left corner, (1, 1) its bottom right, and it repeats. */
typedef struct thud_uv {
    float u; /**< To the right. */
    float v; /**< Downwards. */
} thud_uv;

/** How one of a model's materials looks. */
typedef struct thud_appearance {
    const char *name;          /**< Empty if it has none. */
    uint32_t material;         /**< The id that hits report; zero if it has no name. */
    bool coloured;             /**< Whether the file gives it a colour. */
    thud_vec3 colour;          /**< Linear red, green and blue, which multiply the texture. Default white. */
    float alpha;               /**< 1 is opaque. */
    bool cut_out;              /**< Whether the texture's own alpha counts too. */
    const char *texture_path;  /**< The image file of its base colour, which may be missing; or NULL. */
    const void *texture_bytes; /**< That image as a PNG, JPEG or other file, if the model holds it; or NULL. */
    size_t texture_size;       /**< How many bytes. */
} thud_appearance;

/** An object in a model, or an empty marker such as a spawn point. OBJ, STL and PLY files have no transforms, so
 * their nodes all stand at the origin. */
typedef struct thud_node {
    const char *name;               /**< As the artist gave it; may be empty. */
    const struct thud_node *parent; /**< NULL for the root. */
    thud_transform transform;       /**< In the whole model: its parents, the scale and the up axis are applied. */
    thud_mesh_def mesh;             /**< Its own triangles, which `transform` places; none if it is empty. */
    thud_property properties;       /**< An object: its custom properties. */
    const thud_uv *uvs;             /**< One for each vertex of `mesh`; NULL if the file has none. */
    const uint32_t *appearances;    /**< One for each triangle of `mesh`: see thud_model_appearance(). */
} thud_node;

/** A model as its file has it. */
THUD_API thud_model_def thud_model_defaults(void);
/** Reads a model, or gives NULL and fills `error`. */
THUD_API thud_model *thud_model_load(const char *path, const thud_model_def *def, thud_error *error);
/** Frees a model. Shapes made from it live on. NULL is harmless. */
THUD_API void thud_model_destroy(thud_model *model);

/** The nodes in the file's order, each before its children; NULL past the last. */
THUD_API const thud_node *thud_model_node(const thud_model *model, size_t index);
/** The first node of that name, or NULL. */
THUD_API const thud_node *thud_model_find(const thud_model *model, const char *name);
/** The name of a material id from a hit or a mesh. Ids count from 1; NULL for any other. */
THUD_API const char *thud_model_material(const thud_model *model, uint32_t material);
/** The materials that the triangles use, counting from 1; NULL for any other index. */
THUD_API const thud_appearance *thud_model_appearance(const thud_model *model, size_t index);
/** The node that marks where the player starts, or NULL: one named "spawn", "spawn point", "player start" or
 * "info_player_start", in any case, whatever its spaces and punctuation, and with any number after it. */
THUD_API const thud_node *thud_model_spawn(const thud_model *model);
/** The model's own path, then those of its buffers, material libraries and images; NULL past the last. */
THUD_API const char *thud_model_file(const thud_model *model, size_t index);
/** What the file holds that was left out or approximated, a sentence each; NULL past the last. */
THUD_API const char *thud_model_warning(const thud_model *model, size_t index);

/** One mesh of the whole model, node by node, without the `count` nodes in `without` and their
 * children: leave out a door, and make it a body of its own from its node. Release the shape. */
THUD_API thud_shape thud_model_shape(const thud_model *model, const thud_node *const *without, size_t count,
                                     const thud_allocator *allocator, thud_error *error);

/** Part of a model. All zero, or a NULL pointer to one, is the whole. */
typedef struct thud_selection {
    const thud_node *node;      /**< This node and its descendants, in its own space; NULL for the whole model. */
    const char *const *without; /**< What to leave out: the name of nodes, which take their descendants with them, or
                                     else of a material, or a pattern for both with `*` and `?`. "material:" in
                                     front looks among materials alone. One that matches nothing is an error. */
    size_t without_count;       /**< How many. */
} thud_selection;

/** A shape of part of a model. `kind` is ::THUD_SHAPE_MESH, ::THUD_SHAPE_HULL for its convex hull, or
 * ::THUD_SHAPE_COMPOUND for a convex decomposition. Release the shape. */
THUD_API thud_shape thud_model_select(const thud_model *model, const thud_selection *selection, thud_shape_kind kind,
                                      const thud_allocator *allocator, thud_error *error);

/** A world made from a scene file or a model, with the names, properties and timeline that the file gives it.
 *
 * Step or advance the world as any other: the timeline's moves and inputs are given before each
 * step. They depend on thud_world_step_count() alone, so they follow a rollback or a loaded save. */
typedef struct thud_scene thud_scene;

/** A body or a character of a scene. */
typedef struct thud_entity {
    const char *name;         /**< NULL if it has none. */
    thud_body body;           /**< For a character, see thud_character_of(). */
    const thud_model *model;  /**< The file that its shape came from, or NULL. */
    bool coloured;            /**< Whether the file gives it a colour. */
    thud_vec3 colour;         /**< Red, green and blue, from 0 to 1. */
    thud_property properties; /**< An object. */
    const thud_node *node;    /**< The node of `model` that it was made from; NULL if it was made from many. */
} thud_entity;

/** Reads a scene, or gives NULL and fills `error`. The world is made from `def`, with the file's
 * keys taking the place of its members; a `scene_id` of zero becomes a digest of the scene. */
THUD_API thud_scene *thud_scene_load(const char *path, const thud_world_def *def, thud_error *error);
/** Likewise from memory. `path` names it in messages, and its models are found beside that path. */
THUD_API thud_scene *thud_scene_parse(const void *text, size_t size, const char *path, const thud_world_def *def,
                                      thud_error *error);
/** A new world with all the bodies and joints that a model file describes, as the scene key `models` makes them. */
THUD_API thud_scene *thud_scene_load_model(const char *path, const thud_model_def *model_def, const thud_world_def *def,
                                           thud_error *error);
/** Adds those bodies and joints to the game's own world, or gives NULL and leaves none behind. The scene only names
 * them: it owns neither the world nor the model, has no timeline, and must not outlive either. */
THUD_API thud_scene *thud_model_instantiate(const thud_model *model, thud_world *world, const thud_selection *selection,
                                            thud_error *error);
/** Destroys a scene, and its world if it made that. NULL is harmless. */
THUD_API void thud_scene_destroy(thud_scene *scene);

/** The scene's world. */
THUD_API thud_world *thud_scene_world(const thud_scene *scene);
/** The `properties` object of the scene itself. */
THUD_API const thud_property *thud_scene_properties(const thud_scene *scene);
/** The scene's own path, then each of its models' files, to watch for changes; NULL past the last. */
THUD_API const char *thud_scene_file(const thud_scene *scene, size_t index);
/** The models that the scene was made from; NULL past the last. */
THUD_API const thud_model *thud_scene_model(const thud_scene *scene, size_t index);
/** What its models hold or ask for that Thud has no match for, a sentence each; NULL past the last. */
THUD_API const char *thud_scene_warning(const thud_scene *scene, size_t index);

/** The bodies in the file's order, then the characters, then the bodies of `models`; NULL past the last. */
THUD_API const thud_entity *thud_scene_entity(const thud_scene *scene, size_t index);
/** The entity behind a body from a hit or an event; NULL if the scene did not make it. */
THUD_API const thud_entity *thud_scene_entity_of(const thud_scene *scene, thud_body body);
/** The body or character of that name; null if there is none. A destroyed one still gives its old handle. */
THUD_API thud_body thud_scene_find(const thud_scene *scene, const char *name);
/** The joint of that name; null if there is none. */
THUD_API thud_joint thud_scene_find_joint(const thud_scene *scene, const char *name);
/** The name of a joint; NULL if it has none, or the scene did not make it. */
THUD_API const char *thud_scene_joint_name(const thud_scene *scene, thud_joint joint);

/** A triangle of a model, as the artist meant it to be seen. */
typedef struct thud_visual_triangle {
    thud_vec3 corners[3];              /**< In the body's own space, as those of its shape are. */
    thud_vec3 normals[3];              /**< The file's, or else the triangle's own. */
    thud_uv uvs[3];                    /**< Zero if the file has none. */
    const thud_appearance *appearance; /**< NULL if it has no material. */
} thud_visual_triangle;

/** Writes up to `capacity` triangles that draw an entity which has a `model`, and gives how many there are in all:
 * none for an invisible collider. A NULL `entity` gives the scenery that belongs to no body, in the world. */
THUD_API size_t thud_scene_visuals(const thud_scene *scene, const thud_entity *entity, thud_visual_triangle *triangles,
                                   size_t capacity);

/** Stops or resumes the timeline for one body or character, so that the game can take it over.
 * What it was last told still holds. False if the scene did not make it. */
THUD_API bool thud_scene_set_scripted(thud_scene *scene, thud_body body, bool scripted);

/** Writes thud_world_save() to a file. If that fails or the program is killed, an older file stays whole. */
THUD_API thud_result thud_world_save_file(const thud_world *world, const char *path, thud_error *error);
/** thud_world_load() from a file. */
THUD_API thud_result thud_world_load_file(thud_world *world, const char *path, thud_error *error);

/** Copies text for printing, with control characters and bytes that are not UTF-8 escaped, cut to
 * fit `capacity` with its terminator. Gives `buffer`. */
THUD_API const char *thud_printable(const char *text, char *buffer, size_t capacity);

#endif
