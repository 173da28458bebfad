#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool refuse(thud_error *error, thud_result code, const char *format, ...) {
    if (!error) return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

bool refuse_memory(thud_error *error, const char *purpose) {
    return refuse(error, THUD_ERROR_MEMORY, "out of memory for %s", purpose);
}

bool check_given(const void *pointer, const char *name, thud_error *error) {
    return pointer || refuse(error, THUD_ERROR_ARGUMENT, "%s is NULL", name);
}

bool check_tag(uint32_t tag, const char *defaults_function, thud_error *error) {
    return tag == DEF_TAG || refuse(error, THUD_ERROR_ARGUMENT, "def must start from %s()", defaults_function);
}

bool check_range(float value, float low, float high, const char *name, thud_error *error) {
    if (value >= low && value <= high) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "%s is %g, but must be a number from %g to %g", name, (double)value,
                  (double)low, (double)high);
}
