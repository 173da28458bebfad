// Errors, and the checks of arguments that many calls share. Each check gives true if all is well.
// `error` may be NULL. A message starts with the argument's name, so that a caller can put a path before it.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/core.h"
#include "thud/math.h"

// Fills the error and gives false.
INTERNAL bool refuse(thud_error *error, thud_result code, const char *format, ...) PRINTF_LIKE(3, 4);
INTERNAL bool refuse_memory(thud_error *error, const char *purpose);

INTERNAL bool check_given(const void *pointer, const char *name, thud_error *error);
INTERNAL bool check_tag(uint32_t tag, const char *defaults_function, thud_error *error);
// From `low` to `high`, both included.
INTERNAL bool check_range(float value, float low, float high, const char *name, thud_error *error);
// Each component within `limit` of zero.
INTERNAL bool check_vector(thud_vec3 v, float limit, const char *name, thud_error *error);
INTERNAL bool check_point(thud_vec3 point, const char *name, thud_error *error);
// These normalise their argument.
INTERNAL bool check_direction(thud_vec3 *direction, const char *name, thud_error *error);
INTERNAL bool check_rotation(thud_quat *rotation, const char *name, thud_error *error);
INTERNAL bool check_transform(thud_transform *transform, thud_error *error);
INTERNAL bool check_scale(thud_vec3 scale, const char *name, thud_error *error);

#endif
