/** @file
 * Frames: a position with its own front, right and up axes. A plain value that needs no world, for
 * ships and cameras alike.
 */
#ifndef THUD_FRAME_H
#define THUD_FRAME_H

#include "thud/math.h"

/** A place and a heading. The functions below keep its axes orthonormal. */
typedef struct thud_frame {
    thud_vec3 position; /**< In the world. */
    thud_vec3 front;    /**< Its own -z. */
    thud_vec3 right;    /**< Its own +x. */
    thud_vec3 up;       /**< Its own +y. */
    thud_vec3 scale;    /**< Along its own x, y and z. */
} thud_frame;

/** A frame at `position`, facing -z. */
THUD_API thud_frame thud_frame_at(thud_vec3 position);
/** The frame of a transform. */
THUD_API thud_frame thud_frame_from_transform(thud_transform transform);
/** The transform of a frame. */
THUD_API thud_transform thud_frame_transform(thud_frame frame);
/** The matrix from the frame's space to the world, column-major as OpenGL takes it. */
THUD_API void thud_frame_world_matrix(thud_frame frame, float matrix[16]);
/** The view matrix of a camera at the frame, column-major. Scale is left out. */
THUD_API void thud_frame_view_matrix(thud_frame frame, float matrix[16]);

#endif
