/** @file
 * Vectors, rotations and transforms. These functions give the same bits on every platform, so game
 * logic that must stay in step across machines can use them too.
 */
#ifndef THUD_MATH_H
#define THUD_MATH_H

#include "thud/base.h"

#define THUD_PI 3.14159265358979323846f /**< Half a turn. */
#define THUD_DEGREE (THUD_PI / 180.0f)  /**< One degree in radians: write `90 * THUD_DEGREE`. */

/** A point or a direction. */
typedef struct thud_vec3 {
    float x; /**< Right. */
    float y; /**< Up. */
    float z; /**< Back. */
} thud_vec3;

/** A rotation, as a quaternion. Any length but zero is accepted, and normalised. */
typedef struct thud_quat {
    float x; /**< Axis x times the sine of half the angle. */
    float y; /**< Likewise y. */
    float z; /**< Likewise z. */
    float w; /**< The cosine of half the angle. */
} thud_quat;

/** Places a shape: scale first, then rotation, then position. */
typedef struct thud_transform {
    thud_vec3 position; /**< Of the shape's origin. */
    thud_quat rotation; /**< About the shape's origin. */
    thud_vec3 scale;    /**< Along the shape's own axes. Not zero; negative mirrors. */
} thud_transform;

/** A box along the world's axes. */
typedef struct thud_aabb {
    thud_vec3 min; /**< The lowest corner. */
    thud_vec3 max; /**< The highest corner. */
} thud_aabb;

/** The vector (x, y, z), for C++ and other places without compound literals. */
THUD_API thud_vec3 thud_xyz(float x, float y, float z);
/** a + b. */
THUD_API thud_vec3 thud_add(thud_vec3 a, thud_vec3 b);
/** a - b. */
THUD_API thud_vec3 thud_sub(thud_vec3 a, thud_vec3 b);
/** v times a number. */
THUD_API thud_vec3 thud_scale(thud_vec3 v, float factor);
/** The dot product. */
THUD_API float thud_dot(thud_vec3 a, thud_vec3 b);
/** The cross product. */
THUD_API thud_vec3 thud_cross(thud_vec3 a, thud_vec3 b);
/** The length. */
THUD_API float thud_length(thud_vec3 v);
/** v at length one, or zero if it has no length. */
THUD_API thud_vec3 thud_normalize(thud_vec3 v);

/** The sine. */
THUD_API float thud_sin(float angle);
/** The cosine. */
THUD_API float thud_cos(float angle);
/** The angle of the point (x, y), from -pi to pi. */
THUD_API float thud_atan2(float y, float x);

/** A turn about an axis by the right-hand rule. A zero axis gives no turn. */
THUD_API thud_quat thud_quat_about(thud_vec3 axis, float angle);
/** The rotation `second` after the rotation `first`. */
THUD_API thud_quat thud_quat_multiply(thud_quat second, thud_quat first);
/** The rotation that undoes a unit quaternion. */
THUD_API thud_quat thud_quat_inverse(thud_quat q);
/** v turned by a unit quaternion. */
THUD_API thud_vec3 thud_rotate(thud_quat q, thud_vec3 v);

/** A transform at `position`, unturned and unscaled. */
THUD_API thud_transform thud_transform_at(thud_vec3 position);
/** A point of the shape, in the world. */
THUD_API thud_vec3 thud_transform_point(thud_transform transform, thud_vec3 point);
/** The model matrix, column-major as OpenGL takes it. */
THUD_API void thud_transform_matrix(thud_transform transform, float matrix[16]);

#endif
