/** @file
 * Rays, sweeps, overlaps and closest points: against a world, or against one shape with no world.
 *
 * A query with a bad argument finds nothing. To tell that from a miss, read `hit->failed`, or give the filter an
 * `error`; the cause is also left in thud_world_error().
 * `filter`, `hit` and `error` may be NULL. A mesh is a surface, so nothing is inside one.
 */
#ifndef THUD_QUERY_H
#define THUD_QUERY_H

#include "thud/shape.h"

/** The kinds of thing that a query can find. */
typedef enum thud_find {
    THUD_FIND_STATIC = 1,      /**< Static bodies. */
    THUD_FIND_KINEMATIC = 2,   /**< Kinematic bodies. */
    THUD_FIND_DYNAMIC = 4,     /**< Dynamic bodies. */
    THUD_FIND_PROJECTILES = 8, /**< Projectiles. */
    THUD_FIND_CHARACTERS = 16, /**< Characters. */
    THUD_FIND_SOLID = 31,      /**< All of the above: the default. */
    THUD_FIND_SENSORS = 32,    /**< Sensors. */
    THUD_FIND_BOUNDS = 64      /**< The walls of thud_world_set_bounds(). */
} thud_find;

/** What a query may find. All zero finds everything solid, so `{.ignore = shooter}` is a whole filter. */
typedef struct thud_filter {
    uint32_t mask;                /**< Only bodies on one of these layers. Zero is all layers. */
    uint32_t kinds;               /**< ::thud_find bits. Zero is ::THUD_FIND_SOLID. */
    thud_body ignore;             /**< Not this body. */
    const thud_body *ignore_more; /**< Nor these. */
    size_t ignore_more_count;     /**< How many. */
    thud_error *error;            /**< If given, each query sets it: to ::THUD_OK, or to why the query failed. */
} thud_filter;

/** A straight path. */
typedef struct thud_ray {
    thud_vec3 origin;    /**< Where it starts. */
    thud_vec3 direction; /**< Of any length but zero. */
    float length;        /**< Metres; INFINITY is allowed. Left at zero, the ray goes nowhere. */
} thud_ray;

/** The ray that starts at one point and ends at another: a line of sight. The points may be the same. */
THUD_API thud_ray thud_ray_between(thud_vec3 from, thud_vec3 to);

/** What a query found. */
typedef struct thud_hit {
    thud_body body;          /**< Null for a miss, and for a query with no world. */
    uint64_t user_data;      /**< The body's. */
    thud_vec3 point;         /**< On the surface that was found. */
    thud_vec3 normal;        /**< Out of that surface, towards the query. */
    thud_vec3 smooth_normal; /**< The same, interpolated from a mesh's vertex normals. */
    float distance;          /**< Along the path, or to the point (negative inside); minus an overlap's depth. */
    int32_t triangle;        /**< Of a mesh or height field, or -1. */
    int32_t part;            /**< Of a compound, or -1. */
    uint32_t material;       /**< The triangle's or part's, or else the body's. */
    bool started_inside;     /**< The query began within the solid. A path then has distance zero. */
    bool failed;             /**< This is no miss: the query had a bad argument, and did not run. */
} thud_hit;

/** The first thing on a ray. */
THUD_API bool thud_cast_ray(const thud_world *world, thud_ray ray, const thud_filter *filter, thud_hit *hit);
/** Whether anything is on a ray: the quickest test, for lines of sight. */
THUD_API bool thud_cast_ray_any(const thud_world *world, thud_ray ray, const thud_filter *filter);
/** Every solid entered and every mesh surface crossed. Writes the nearest `capacity` in order, and gives how many
 * there are in all. */
THUD_API size_t thud_cast_ray_all(const thud_world *world, thud_ray ray, const thud_filter *filter, thud_hit *hits,
                                  size_t capacity);
/** The first thing on each of `count` rays, in `hits[i]`. Gives how many rays hit. */
THUD_API size_t thud_cast_rays(const thud_world *world, const thud_ray *rays, size_t count, const thud_filter *filter,
                               thud_hit *hits);

/** The first thing that a convex shape or a compound meets, moved by `travel` without turning. */
THUD_API bool thud_sweep(const thud_world *world, thud_shape shape, thud_transform start, thud_vec3 travel,
                         const thud_filter *filter, thud_hit *hit);
/** One hit for each body that a convex shape or a compound overlaps. Writes the deepest `capacity` in order, and
 * gives how many there are in all. */
THUD_API size_t thud_overlap(const thud_world *world, thud_shape shape, thud_transform transform,
                             const thud_filter *filter, thud_hit *hits, size_t capacity);
/** The bodies whose bounding boxes (AABBs) overlap a box: the quickest way to ask what is near. Writes the `capacity`
 * that come first in the world's own order, and gives how many there are in all. */
THUD_API size_t thud_overlap_aabb(const thud_world *world, thud_aabb box, const thud_filter *filter, thud_body *bodies,
                                  size_t capacity);
/** The nearest surface within `reach` of a point. */
THUD_API bool thud_closest_point(const thud_world *world, thud_vec3 point, float reach, const thud_filter *filter,
                                 thud_hit *hit);

/** thud_cast_ray() against one placed shape. */
THUD_API bool thud_shape_cast_ray(thud_shape target, thud_transform place, thud_ray ray, thud_hit *hit,
                                  thud_error *error);
/** thud_sweep() against one placed shape. */
THUD_API bool thud_shape_sweep(thud_shape target, thud_transform place, thud_shape shape, thud_transform start,
                               thud_vec3 travel, thud_hit *hit, thud_error *error);
/** thud_overlap() against one placed shape. */
THUD_API bool thud_shape_overlap(thud_shape target, thud_transform place, thud_shape shape, thud_transform transform,
                                 thud_hit *hit, thud_error *error);
/** thud_closest_point() against one placed shape. */
THUD_API bool thud_shape_closest_point(thud_shape target, thud_transform place, thud_vec3 point, float reach,
                                       thud_hit *hit, thud_error *error);

#endif
