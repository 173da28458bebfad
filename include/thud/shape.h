/** @file
 * Shapes. A shape is a small value that belongs to no world, and any number of bodies can share it.
 *
 * Boxes, spheres, capsules, cylinders and planes own nothing. The `thud_..._create` functions allocate: release
 * their shape once, at any time after making the bodies, which hold their own reference. On failure
 * they give a shape of kind ::THUD_SHAPE_NONE and fill `error`. `allocator` and `error` may be NULL.
 */
#ifndef THUD_SHAPE_H
#define THUD_SHAPE_H

#include "thud/math.h"

#define THUD_MAX_TRIANGLES 64000000   /**< In one mesh or height field. */
#define THUD_MAX_PARTS 4096           /**< In one compound. */
#define THUD_MAX_CONCAVE_PARTS 1024   /**< Of one convex decomposition. */
#define THUD_MAX_HULL_POINTS 64000000 /**< Given for one hull. */

/** What a shape is. */
typedef enum thud_shape_kind {
    THUD_SHAPE_NONE = 0,         /**< No shape: released, or never made. */
    THUD_SHAPE_SPHERE = 1,       /**< See thud_sphere(). */
    THUD_SHAPE_CAPSULE = 2,      /**< See thud_capsule(). */
    THUD_SHAPE_BOX = 3,          /**< See thud_box(). */
    THUD_SHAPE_HULL = 4,         /**< See thud_hull_create(). */
    THUD_SHAPE_COMPOUND = 5,     /**< See thud_compound_create(). */
    THUD_SHAPE_MESH = 6,         /**< See thud_mesh_create(). */
    THUD_SHAPE_HEIGHT_FIELD = 7, /**< See thud_height_field_create(). */
    THUD_SHAPE_PLANE = 8,        /**< See thud_plane(). */
    THUD_SHAPE_CYLINDER = 9      /**< See thud_cylinder(). */
} thud_shape_kind;

/** The shared data behind a hull, compound, mesh or height field. */
typedef struct thud_geometry thud_geometry;

/** A shape. Copy it freely; make it only with the functions below. */
typedef struct thud_shape {
    thud_shape_kind kind;    /**< What it is. */
    thud_vec3 size;          /**< Full width, height and depth. A radius is `size.x / 2`. */
    thud_geometry *geometry; /**< NULL for shapes that own nothing. */
} thud_shape;

/** A box of these full sizes, centred on its origin. */
THUD_API thud_shape thud_box(float width, float height, float depth);
/** A sphere about its origin. */
THUD_API thud_shape thud_sphere(float radius);
/** A capsule along y, centred on its origin. `height` includes both round ends. */
THUD_API thud_shape thud_capsule(float radius, float height);
/** A truly round cylinder along y, centred on its origin. */
THUD_API thud_shape thud_cylinder(float radius, float height);
/** Everything below y = 0, without end. For static bodies. */
THUD_API thud_shape thud_plane(void);

/** The convex hull of any points that have volume. */
THUD_API thud_shape thud_hull_create(const thud_vec3 *points, size_t count, const thud_allocator *allocator,
                                     thud_error *error);

/** One piece of a compound. */
typedef struct thud_part {
    thud_shape shape;         /**< A box, sphere, capsule, cylinder or hull. */
    thud_transform transform; /**< Where it sits in the compound. */
    uint32_t material;        /**< Reported by hits on it; zero for the body's own. */
} thud_part;

/** Convex parts that move as one. */
THUD_API thud_shape thud_compound_create(const thud_part *parts, size_t count, const thud_allocator *allocator,
                                         thud_error *error);

/** Writes up to `capacity` of a compound's parts, and gives how many there are in all: zero for another kind of shape.
 * Their shapes last as long as the compound does, and are not to be released. */
THUD_API size_t thud_compound_parts(thud_shape compound, thud_part *parts, size_t capacity);

/** Triangles as artists export them: welded or not, in any winding. Both sides collide. */
typedef struct thud_mesh_def {
    const thud_vec3 *vertices; /**< Copied, like all these arrays. */
    size_t vertex_count;       /**< How many. */
    const uint32_t *indices;   /**< Three for each triangle; NULL takes the vertices three at a time. */
    size_t triangle_count;     /**< Hits number the triangles in this order. */
    const thud_vec3 *normals;  /**< For smooth normals; NULL computes them with `crease_angle`. */
    size_t normal_count;       /**< Zero, or `vertex_count`. */
    const uint32_t *materials; /**< One for each triangle; NULL for the body's own. */
    float crease_angle;        /**< Computed normals are smooth across gentler folds. Default 60 degrees. */
    uint32_t tag;              /**< Set by thud_mesh_defaults(). */
    /** Set by libthud-io: takes the vertices into the space that saves of version 1 had them in. All zero if that is
     * the same. */
    thud_transform v1_space;
} thud_mesh_def;

/** An empty mesh definition. */
THUD_API thud_mesh_def thud_mesh_defaults(void);
/** A triangle mesh, for static and kinematic bodies. */
THUD_API thud_shape thud_mesh_create(const thud_mesh_def *def, const thud_allocator *allocator, thud_error *error);

/** A grid of heights. Sample (column, row) lies at x = column * spacing_x, z = row * spacing_z. */
typedef struct thud_height_field_def {
    const float *heights;      /**< `rows * columns` of them, row after row. Copied. */
    size_t columns;            /**< Samples along x, at least 2. */
    size_t rows;               /**< Samples along z, at least 2. */
    float spacing_x;           /**< Default 1. */
    float spacing_z;           /**< Default 1. */
    const uint32_t *materials; /**< One for each cell; NULL for the body's own. */
    const bool *holes;         /**< One for each cell; NULL for none. */
    uint32_t tag;              /**< Set by thud_height_field_defaults(). */
} thud_height_field_def;

/** An empty height field definition. */
THUD_API thud_height_field_def thud_height_field_defaults(void);
/** Terrain, for static and kinematic bodies. Cell `c` holds triangles `2c` and `2c + 1`. */
THUD_API thud_shape thud_height_field_create(const thud_height_field_def *def, const thud_allocator *allocator,
                                             thud_error *error);

/** A change to a rectangle of a height field. Its arrays are laid out like those of a field of that size. */
typedef struct thud_height_field_edit {
    size_t column;        /**< Of its first sample. */
    size_t row;           /**< Of its first sample. */
    size_t columns;       /**< Samples along x. */
    size_t rows;          /**< Samples along z. */
    const float *heights; /**< `rows * columns` of them; NULL leaves the heights as they are. */
    const bool *holes;    /**< One for each cell between those samples; NULL leaves the holes as they are. */
} thud_height_field_edit;

/** Changes the heights and holes of one body's height field, and wakes what lies there. Other holders of the shape keep
 * it as it was: the body takes a copy at its first edit, and at the first after each snapshot. */
THUD_API thud_result thud_body_edit_height_field(thud_world *world, thud_body body, const thud_height_field_edit *edit);

/** A solid to be cut into convex parts. Its triangles may be in any winding, and its pieces may overlap. */
typedef struct thud_concave_def {
    const thud_vec3 *vertices; /**< Read only during the call. */
    size_t vertex_count;       /**< How many. */
    const uint32_t *indices;   /**< Three for each triangle; NULL takes the vertices three at a time. */
    size_t triangle_count;     /**< They must close the solid, but for small holes and cracks. */
    float tolerance;           /**< Metres that a part may stand out from it. Zero is 1/100 of its box's diagonal. */
    uint32_t max_parts;        /**< Cutting stops at this many, whatever the tolerance. Default 32. */
    uint32_t tag;              /**< Set by thud_concave_defaults(). */
} thud_concave_def;

/** An empty definition of a concave solid. */
THUD_API thud_concave_def thud_concave_defaults(void);
/** A compound of hulls that follows a closed mesh (approximate convex decomposition), for any type of body. */
THUD_API thud_shape thud_concave_create(const thud_concave_def *def, const thud_allocator *allocator,
                                        thud_error *error);

/** Takes one more reference, to be released in its turn. Gives the shape back. */
THUD_API thud_shape thud_shape_retain(thud_shape shape);
/** Gives up a reference, and empties `*shape`. Harmless for shapes that own nothing. */
THUD_API void thud_shape_release(thud_shape *shape);

/** The box round a placed shape; all zero for an invalid one. */
THUD_API thud_aabb thud_shape_bounds(thud_shape shape, thud_transform transform);

/** One triangle of a shape's surface, for drawing. */
typedef struct thud_triangle {
    thud_vec3 corners[3]; /**< In the shape's own space; anticlockwise from outside on a solid. */
    thud_vec3 normals[3]; /**< The smooth normal at each corner. */
    uint32_t material;    /**< Of the triangle or part; zero where it has none. */
    int32_t index;        /**< As hits number it; -1 outside meshes and height fields. */
} thud_triangle;

/** Writes up to `capacity` triangles that draw the shape, and gives how many there are in all. */
THUD_API size_t thud_shape_triangles(thud_shape shape, thud_triangle *triangles, size_t capacity);

#endif
