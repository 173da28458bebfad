/** @file
 * Debug drawing, as coloured lines through the game's own renderer.
 */
#ifndef THUD_DEBUG_H
#define THUD_DEBUG_H

#include "thud/query.h"

/** What to draw. */
typedef enum thud_draw_flag {
    THUD_DRAW_SHAPES = 1,          /**< Each shape's edges, wheels, the flow of water and the gravity of fields. */
    THUD_DRAW_BOUNDS = 2,          /**< Each body's box, and the world's walls. */
    THUD_DRAW_SWEEPS = 4,          /**< The paths of projectiles and characters in the last step. */
    THUD_DRAW_CONTACTS = 8,        /**< Contact points and their normals, those of wheels too. */
    THUD_DRAW_NORMALS = 16,        /**< The flat normals of triangles. */
    THUD_DRAW_SMOOTH_NORMALS = 32, /**< Their vertex normals. */
    THUD_DRAW_JOINTS = 64,         /**< Anchors and axes. */
    THUD_DRAW_ALL = 127            /**< All of the above. */
} thud_draw_flag;

/** Where lines go, and which. */
typedef struct thud_draw {
    /** Draws one line. `colour` is 0xRRGGBB. */
    void (*line)(void *context, thud_vec3 from, thud_vec3 to, uint32_t colour);
    void *context;    /**< Passed to `line`. */
    uint32_t flags;   /**< ::thud_draw_flag bits. */
    thud_vec3 centre; /**< With `reach`, keeps a large level's lines to those near the camera. */
    float reach;      /**< Metres from `centre`; zero is everywhere. */
    thud_body ignore; /**< Leaves out this body's shape, box and path: the player's own, in first person. */
} thud_draw;

/** Draws the world as it is after the last step. */
THUD_API thud_result thud_world_draw(const thud_world *world, const thud_draw *draw);
/** Draws one placed shape, with its normals if the flags ask for them. Here and below, `error` may be NULL. */
THUD_API thud_result thud_draw_shape(const thud_draw *draw, thud_shape shape, thud_transform transform, uint32_t colour,
                                     thud_error *error);
/** Draws a ray, and its hit unless that is NULL. */
THUD_API thud_result thud_draw_ray(const thud_draw *draw, thud_ray ray, const thud_hit *hit, thud_error *error);
/** Draws a sweep, and its hit unless that is NULL. */
THUD_API thud_result thud_draw_sweep(const thud_draw *draw, thud_shape shape, thud_transform start, thud_vec3 travel,
                                     const thud_hit *hit, thud_error *error);

#endif
