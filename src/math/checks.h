// Checks of vectors, rotations and transforms that come from the game, in the manner of base/error.h.
#ifndef MATH_CHECKS_H
#define MATH_CHECKS_H

#include "base/error.h"
#include "math/vector.h"

// Each component within `limit` of zero.
INTERNAL bool check_vector(Vec3 v, float limit, const char *name, thud_error *error);
INTERNAL bool check_point(Vec3 point, const char *name, thud_error *error);
// These normalise their argument.
INTERNAL bool check_direction(Vec3 *direction, const char *name, thud_error *error);
INTERNAL bool check_rotation(Quat *rotation, const char *name, thud_error *error);
INTERNAL bool check_transform(Transform *transform, thud_error *error);
INTERNAL bool check_scale(Vec3 scale, const char *name, thud_error *error);

#endif
