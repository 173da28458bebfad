// Errors, and the checks of arguments that many calls share. Each check gives true if all is well.
// `error` may be NULL. A message starts with the argument's name, so that a caller can put a path before it.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/core.h"

// Fills the error and gives false.
INTERNAL bool refuse(thud_error *error, thud_result code, const char *format, ...) PRINTF_LIKE(3, 4);
INTERNAL bool refuse_memory(thud_error *error, const char *purpose);

INTERNAL bool check_given(const void *pointer, const char *name, thud_error *error);
INTERNAL bool check_tag(uint32_t tag, const char *defaults_function, thud_error *error);
// From `low` to `high`, both included.
INTERNAL bool check_range(float value, float low, float high, const char *name, thud_error *error);

#endif
