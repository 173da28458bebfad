/** @file
 * Frames: a position with its own front, right and up axes. A plain value that needs no world, for
 * ships and cameras alike.
 *
 * Angles are radians, by the right-hand rule. A function that changes a frame leaves it alone on
 * failure and fills `error`, which may be NULL.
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

/** Spherical linear interpolation (slerp) of unit quaternions, the short way: `from` at 0, `to` at 1, and on beyond. */
THUD_API thud_quat thud_quat_slerp(thud_quat from, thud_quat to, float fraction);
/** The same for the rotation, with the position and the scale along straight lines. */
THUD_API thud_transform thud_transform_lerp(thud_transform from, thud_transform to, float fraction);

/** The turns, in this order, that bring a new frame to some heading. */
typedef struct thud_heading {
    float yaw;   /**< From -pi to pi; zero faces -z. */
    float pitch; /**< From -pi/2 to pi/2. */
    float roll;  /**< From -pi to pi; zero when it faces straight up or down. */
} thud_heading;

/** The frame's angles: a character takes this yaw and pitch to face as a spawn marker does, or to aim. */
THUD_API thud_heading thud_frame_heading(thud_frame frame);

/** Moves it so many metres along its own axes, whatever its scale. */
THUD_API thud_result thud_frame_move(thud_frame *frame, float front, float right, float up, thud_error *error);
/** Turns it about its own up: positive looks left. */
THUD_API thud_result thud_frame_yaw(thud_frame *frame, float angle, thud_error *error);
/** Turns it about its own right: positive looks up. */
THUD_API thud_result thud_frame_pitch(thud_frame *frame, float angle, thud_error *error);
/** Turns it about its own front: positive banks to the right. */
THUD_API thud_result thud_frame_roll(thud_frame *frame, float angle, thud_error *error);
/** Turns it on the spot about a direction in the world, of any length but zero. */
THUD_API thud_result thud_frame_turn(thud_frame *frame, thud_vec3 axis, float angle, thud_error *error);
/** Swings it round an axis through `pivot`, as a camera circles what it watches. */
THUD_API thud_result thud_frame_orbit(thud_frame *frame, thud_vec3 pivot, thud_vec3 axis, float angle,
                                      thud_error *error);
/** Faces it towards a point, with its up as near to `up` as can be. Looking straight along `up`, it keeps its right. */
THUD_API thud_result thud_frame_look_at(thud_frame *frame, thud_vec3 target, thud_vec3 up, thud_error *error);
/** Multiplies its scale along its own x, y and z. No factor may be zero. */
THUD_API thud_result thud_frame_scale(thud_frame *frame, thud_vec3 factors, thud_error *error);

/** A point of the frame's own space (x right, y up, z back), scaled and placed in the world. */
THUD_API thud_vec3 thud_frame_point_to_world(thud_frame frame, thud_vec3 point);
/** A point of the world, in the frame's own space. */
THUD_API thud_vec3 thud_frame_point_to_local(thud_frame frame, thud_vec3 point);
/** A direction of the frame's own space, in the world. It keeps its length: scale is left out. */
THUD_API thud_vec3 thud_frame_direction_to_world(thud_frame frame, thud_vec3 direction);
/** A direction of the world, in the frame's own space. Likewise. */
THUD_API thud_vec3 thud_frame_direction_to_local(thud_frame frame, thud_vec3 direction);

/** The matrix from the frame's space to the world, column-major as OpenGL takes it. */
THUD_API void thud_frame_world_matrix(thud_frame frame, float matrix[16]);
/** The view matrix of a camera at the frame, column-major. Scale is left out. */
THUD_API void thud_frame_view_matrix(thud_frame frame, float matrix[16]);

#endif
